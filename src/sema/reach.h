// What a statement can come to do, through any chain of calls.
#pragma once

#include "sema/checker.h"

typedef struct {
    Map waiters;      // the procedures that may WAIT
    Map readers;      // those that may read input
    bool values_wait; // some procedure that is used as a value may WAIT
} Reach;

// Takes time in proportion to the program.
Reach find_reach(Checker *c);
bool reaches_wait(const Reach *reach, Stmt *stmt);
