// The checker, the passes and the interpreter recurse over trees, so they get a stack of their own.
#pragma once

#include <stddef.h>

// The size wanted, or less if the address space is limited, as it is on many clusters.
size_t affordable_stack(size_t wanted);

// Calls the function on a thread that receives all signals meanwhile, and gives its exit status.
int call_on_stack(size_t size, int (*function)(void *), void *argument);
