// Orders go down a tree of ranks, and the answers to a join come up it. A rank passes an order on
// before it carries it out.
#pragma once

#include <stdint.h>

// By rank 0.
extern _Atomic uint64_t par_orders_given;

// With the lock held: withdraws the wait for the next order.
void par_mpi_await_no_more(void);
