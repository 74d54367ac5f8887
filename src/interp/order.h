// Which accesses are ordered before the present: by program order, by the start and the end of a
// FORALL, and by each SIGNAL before the WAIT that takes its count (the oldest count is taken).
//
// A strand is the history of one task. The tree of FORALLs answers for itself; vector clocks are
// made only once a semaphore is used.
#pragma once

#include "base/map.h"
#include "interp/clock.h"

#include <stdbool.h>

typedef struct Strand Strand;
typedef struct StrandFamily StrandFamily; // the strands that one FORALL starts

typedef struct {
    Pool *pool;
    Arena *arena;
    bool may_wait;   // otherwise no clock is needed
    LogicalTime now; // starts at 1
    uint64_t strands;
    Map semaphores;
} Order;

// The parent is NULL for the serial task.
StrandFamily *order_fork(Order *order, Strand *parent);
Strand *order_start(StrandFamily *family);
// A strand counts as running while its children do.
void order_switch(Strand *strand, bool runs);
void order_end(Strand *strand);
void order_join(StrandFamily *family);

// `count` is the semaphore's, before the operation.
void order_signal(Strand *strand, const void *semaphore, int64_t count, int64_t added);
void order_wait(Strand *strand, const void *semaphore, int64_t count);

// Whether what one strand did at some time comes before all that the running one does from now on.
bool order_precedes(const Strand *earlier, LogicalTime time, const Strand *running);
