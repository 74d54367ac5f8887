// Who waits where, and the message that says so when nobody else can run.
#pragma once

#include "runtime/core/failure.h"

typedef struct ParWaiter {
    struct ParWaiter *next, **link; // `link` is the pointer that leads to this one
    ParSite site;
    ParProcess process;
} ParWaiter;

void par_add_waiter(ParWaiter **list, ParWaiter *waiter);
void par_remove_waiter(ParWaiter *waiter);

PAR_STOPS void par_fail_deadlock(const ParWaiter *list);
