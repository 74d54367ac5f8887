#include "runtime/distributed/hosts.h"

#include "runtime/core/failure.h"
#include "runtime/core/text.h"
#include "runtime/distributed/blocks.h"
#include "runtime/distributed/files.h"
#include "runtime/threads/start.h"

#include <stdatomic.h>

typedef struct {
    _Alignas(16) ParTask *task;
    ParSite library_call; // where an error inside the library is reported
} OrderHead;

ParHost par_host;
bool par_has_open_orders, par_is_everywhere;

static void (*main_program)(void);

// Release: whoever sees the count then sees the order's steps back at 0.
static void carry_out(ParTask *task, const void *data, size_t size) {
    task(data, size);
    uint64_t done = atomic_load_explicit(&par_orders_done, memory_order_relaxed);
    atomic_store_explicit(&par_orders_done, done + par_has_other_hosts(), memory_order_release);
}

void par_on_all_hosts(ParTask *task, const void *data, size_t size) {
    if (par_has_other_hosts()) {
        static ParText order;
        order.length = 0;
        par_text_append(&order, &(OrderHead){task, par_self.library_call}, sizeof(OrderHead));
        par_text_append(&order, data, size);
        par_transport_order(order.bytes, order.length);
        par_has_open_orders = true;
    }
    carry_out(task, data, size);
}

static void run_host(void) {
    if (par_host.first == 0) {
        main_program();
        return;
    }
    for (;;) {
        size_t size;
        const OrderHead *head = par_transport_await(&size);
        par_self.library_call = head->library_call;
        carry_out(head->task, head + 1, size - sizeof *head);
    }
}

static ParWorkforce open_host(void) {
    par_host = par_transport_open();
    return (ParWorkforce){par_host.threads, .is_fixed = par_host.is_timed,
                          .stack = par_open_serial_stack};
}

void par_run_distributed(void (*program)(void), const char *path, int argument_count,
                         char **arguments) {
    main_program = program;
    par_lib_spread_arrays = &par_spread_arrays;
    par_run_host(open_host, run_host, path, argument_count, arguments);
}
