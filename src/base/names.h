// Interned names: equal texts become one pointer, so names compare with == and key a Map.
#pragma once

#include "base/arena.h"

// A zeroed table is empty.
typedef struct {
    const char **slots;
    size_t count, capacity;
} Names;

const char *intern(Arena *arena, Names *names, const char *text, size_t length);
