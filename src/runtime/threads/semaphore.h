// Counting semaphores. Zero bytes are a semaphore at 0. Neither operation takes a lock unless a
// process has to wait.
#pragma once

#include "runtime/threads/parking.h"

typedef struct {
    _Atomic uint64_t state; // twice the count, plus 1 if the queue is not empty
    ParQueue queue;
} ParSemaphore;

void par_wait(ParSemaphore *semaphore, ParSite site);
void par_signal(ParSemaphore *semaphore, uint64_t count);
