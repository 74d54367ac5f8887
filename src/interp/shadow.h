// A record of fixed size for each unit of the program's memory, made when it is first asked for.
#pragma once

#include "interp/machine.h"

typedef struct {
    Pool *pool;
    Arena *arena;
    size_t record_size;
    Map pages;
} Shadow;

// Units are numbered by their address divided by their size. A new record is zeroed.
void *shadow_record(Shadow *shadow, uintptr_t unit);
// NULL if no record near that one was ever asked for.
void *shadow_peek(const Shadow *shadow, uintptr_t unit);
