#include "base/names.h"

#include <stdint.h>
#include <string.h>

static const char **find(const Names *names, const char *text, size_t length) {
    uint32_t hash = 2166136261U; // FNV-1a
    for (size_t k = 0; k < length; k++)
        hash = (hash ^ (unsigned char)text[k]) * 16777619U;
    for (size_t at = hash;; at++) {
        const char **slot = &names->slots[at & (names->capacity - 1)];
        if (!*slot || (strncmp(*slot, text, length) == 0 && (*slot)[length] == '\0'))
            return slot;
    }
}

static void grow(Arena *arena, Names *names) {
    Names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 256;
    names->slots = NEW_ARRAY(arena, const char *, names->capacity);
    for (size_t k = 0; k < old.capacity; k++)
        if (old.slots[k])
            *find(names, old.slots[k], strlen(old.slots[k])) = old.slots[k];
}

const char *intern(Arena *arena, Names *names, const char *text, size_t length) {
    if (2 * names->count >= names->capacity)
        grow(arena, names);
    const char **slot = find(names, text, length);
    if (!*slot) {
        *slot = arena_string(arena, text, length);
        names->count++;
    }
    return *slot;
}
