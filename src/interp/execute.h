// Statements, by the table of lock-step rules. For a group of one those are the usual rules.
#pragma once

#include "interp/machine.h"

// Members that EXIT or RETURN are dropped from the group, and keep their `leaving` mark until the
// statement or call that they leave ends.
void execute_body(Group *group, Body body);
