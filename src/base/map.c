#include "base/map.h"

#include <stdint.h>

struct MapEntry {
    const void *key;
    const void *value;
};

static struct MapEntry *find(const Map *map, const void *key) {
    size_t at = (size_t)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        struct MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = NEW_ARRAY(arena, struct MapEntry, map->capacity);
    for (size_t k = 0; k < old.capacity; k++)
        if (old.entries[k].key)
            *find(map, old.entries[k].key) = old.entries[k];
}

void *map_get(const Map *map, const void *key) {
    return map->capacity ? (void *)find(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    struct MapEntry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct MapEntry){key, value};
}
