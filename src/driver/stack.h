// The checker, the passes and the interpreter recurse over trees, so they get a stack of their own.
#pragma once

#include <stddef.h>

// Calls the function on a thread that receives all signals meanwhile, and gives its exit status.
int call_on_stack(size_t size, int (*function)(void *), void *argument);
