// Prints a program as C for the threads runtime. The input is the IR after lower_for_c, and
// the printer decides nothing: it follows the Plan fields. The output includes only "par.h", keeps
// the source's names and shape, and compiles with gcc or clang without a message.
#pragma once

#include "ir/ir.h"

#include <stdio.h>

void print_c(const Program *program, FILE *out);
