// Finds the C functions and variables that a program uses, before it starts.
#pragma once

#include "interp/machine.h"

// Makes the C variables globals. Ends the run if a library or a symbol is missing.
void linker_resolve(const Group *serial);
// The address of a C function; NULL for one that the interpreter provides itself.
void *linker_function(const Machine *machine, const Proc *proc);
