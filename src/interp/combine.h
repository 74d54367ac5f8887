// INC, DEC, INCL and EXCL. Every process's contribution counts, and a range is checked on the
// total alone: the step's, or, for a variable that asynchronous processes share, their FORALL's.
#pragma once

#include "interp/machine.h"

// The variables of one task whose running total has left their range at some time.
typedef struct Excesses Excesses;

void combine_execute(const Group *group, const Stmt *stmt);
// Ends the run if a total in a variable of the group's task is out of range.
void combine_check_totals(const Group *group);
