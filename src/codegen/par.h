// Prints a program, after lower_to_async, as one module in the Modula notation. The text compiles
// again and gives the same output. It holds only what `main` reaches, imports the standard library
// and C functions, and keeps the user's names where they do not clash.
#pragma once

#include "ir/ir.h"

#include <stdio.h>

typedef VEC(Span) LineOrigins;

void print_par(const Program *program, FILE *out);
// Also gives, for each line, the statement or declaration that it comes from.
LineOrigins print_par_with_origins(const Program *program, FILE *out);
