// Group procedures: how a group calls a procedure that could not be inlined.
//
// The active processes are numbered, and each fills in a record with its arguments and with who it
// is. The group procedure takes the list of records, and is itself a lock-step FORALL over them.
#pragma once

#include "lower/sync/group.h"

// Adds the barriers and temporaries of the group procedures that a group can reach to its report.
void report_group_procs(Group *group);
