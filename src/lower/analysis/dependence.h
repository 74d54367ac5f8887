// Whether two accesses in a FORALL may touch the same memory in a way that fixes their order.
#pragma once

#include "lower/analysis/region.h"

// Two accesses are by the same process if they agree in the indices of all the FORALLs that stand
// around both. So a parent and its own children count as one, as a fork or join orders them.
typedef enum { BY_ONE_PROCESS, BY_TWO_PROCESSES } Parties;

// The loops in `shared` are at the same iteration for both.
bool may_conflict(const Region *region, const Scope *shared, const Access *a, const Access *b,
                  Parties parties);

// Whether, in one step, two processes that differ within the first `levels` FORALLs may make the
// access to the same place.
bool may_collide(const Region *region, const Access *access, int levels);

// Whether the kinds of use rule out swapping two accesses to one place.
bool uses_conflict(unsigned a, unsigned b);

// Finds two accesses that conflict between processes, if there may be any.
bool find_conflict(const Region *region, const Scope *scope, const Footprint *footprint,
                   Access pair[2]);
