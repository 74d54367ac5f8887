// Counting semaphores. Waiting processes are served in the order in which they came.
#pragma once

#include "interp/machine.h"

void semaphore_wait(const Group *group, const Expr *call);
void semaphore_signal(const Group *group, const Expr *call);
