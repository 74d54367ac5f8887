// The IR as text, for `parc emit --stage ir` and for debugging a pass. It hides nothing:
//   x.2            the second variable that is called x
//   a +! b, p^!    an operation that can fail, and is checked
//   index!(e, lo..hi), range!(...), length!(...)    an EXPR_CHECK; `!?` if it is deferred
//   {...}          Plan fields
#pragma once

#include "ir/ir.h"

#include <stdio.h>

// Leaves out the standard library.
void print_ir(const Program *program, FILE *out);
