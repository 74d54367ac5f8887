// Checks the invariants that ir.h states: operands have the right types, every variable is used
// inside its scope, every exit has its label around it, and no node is shared. It holds before and
// after each pass, so a broken pass is caught where it breaks, and not in the generated C.
#pragma once

#include "ir/ir.h"

// The first violation, with its procedure and place, or NULL.
const char *verify_program(const Program *program);
