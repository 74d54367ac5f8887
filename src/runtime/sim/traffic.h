// Messages on their way. They travel while the nodes work on, and cost a node time only from when
// it waits for them. The clocks must be settled for each of these calls.
#pragma once

#include "runtime/distributed/transport.h"

void par_open_traffic(void);
// A round begins when the one before it has ended. One without messages takes no time.
void par_send_round(const ParMessage *messages, size_t count, ParSite site);
void par_send_errand(const ParMessage *messages, size_t count, ParSite site);
// All nodes wait until the rounds have ended. Only the running one waits for others' errands.
void par_await_messages(void);

// These two are over when they return.
void par_send_broadcast(size_t size, ParSite site);
void par_use_disks(const uint64_t *sizes, bool is_writing, ParSite site);
