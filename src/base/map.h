// A hash table from pointers to pointers, in an arena. Interned names are keys like any other.
// A zeroed map is empty. There is no iteration, because its order would differ between runs.
#pragma once

#include "base/arena.h"

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);
