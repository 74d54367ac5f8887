// String constants as arguments of C functions, which are read as GNU Modula-2 reads them.
#pragma once

#include "sema/checker.h"

// Decodes C's escapes. Under "...", a constant of one character becomes a string where the format
// before it says %s. Arguments may be NULL.
void prepare_c_strings(Checker *c, const Proc *function, Exprs args);
