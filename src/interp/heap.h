// Variables made by NEW and ALLOCATE. Disposed ones are not used again at once, so that a stale
// pointer is an error and not a wrong result.
#pragma once

#include "interp/machine.h"

// Zeroed.
Value heap_allocate(const Group *group, size_t size);
void heap_dispose(const Group *group, size_t member, const Expr *pointer, void *address);
// Whether the place starts a variable that is not disposed, and lies within it.
bool heap_holds(const Machine *machine, Value place);
bool heap_is_disposed(const Machine *machine, const void *address);
// Whether the process belongs to a node, and the variable was made outside that.
bool heap_is_foreign_to(const Machine *machine, const Process *process, const void *address);
