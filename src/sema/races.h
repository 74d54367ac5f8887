// Races that the text of a FORALL IN PARALLEL makes certain.
//
// Only accesses that every process makes are compared, and a race is claimed only with two
// processes to show for it. So some races are missed, and none is made up. Semaphores are left to
// the caller.
#pragma once

#include "sema/checker.h"

typedef struct {
    const Stmt *stmt; // that stores; NULL if no race was found
    const Expr *store, *other;
    const char *process; // that stores, such as "process i = 1"
    bool other_is_store;
    bool is_one_place; // all processes store to the same place
    bool is_certain;   // false if it depends on a range having more than one value
} Race;

// Passes over the statements that are keys of `ignored`.
Race find_race(Checker *c, const Stmt *forall, const Map *ignored);
