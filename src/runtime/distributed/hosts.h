// The hosts of a distributed program. The first runs the serial code, and the others its orders.
// All run one executable that is not position-independent, so code and globals have one address.
#pragma once

#include "runtime/distributed/transport.h"

extern ParHost par_host;

static inline bool par_is_hosted(int node) {
    return node >= par_host.first && node <= par_host.last;
}

// False if all nodes share this host's memory.
static inline bool par_has_other_hosts(void) {
    return par_host.last - par_host.first + 1 < par_host.nodes;
}

typedef void ParTask(const void *data, size_t size);

// Serial code has every host, its own included, run a task on a copy of the data. It returns when
// its own host is done.
void par_on_all_hosts(ParTask *task, const void *data, size_t size);

// Whether some host may still be at work, and so may yet fail.
extern bool par_has_open_orders;

// Serial code calls this before it does anything that can be seen from outside.
static inline void par_join_hosts(void) {
    if (PAR_UNLIKELY(par_has_open_orders) && !par_in_forall()) {
        par_has_open_orders = false;
        par_transport_join();
    }
}

// Set on all hosts while each of them runs its own copy of one process.
extern bool par_is_everywhere;

// In place of par_run.
__attribute__((noreturn)) void par_run_distributed(void (*program)(void), const char *path,
                                                   int argument_count, char **arguments);
