// Growable arrays in an arena. A zeroed vector is empty.
#pragma once

#include "base/arena.h"

#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

// Appends to *vec. The item is computed first, so computing it may itself append.
#define PUSH(arena, vec, ...)                                                                      \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_item = __VA_ARGS__;                                       \
        __typeof__(vec) pushed_to = (vec);                                                         \
        pushed_to->items = vec_reserve(arena, pushed_to->items, pushed_to->count,                  \
                                       &pushed_to->capacity, sizeof(pushed_item));                 \
        pushed_to->items[pushed_to->count++] = pushed_item;                                        \
    } while (0)

#define LAST(vec) ((vec).items[(vec).count - 1])

// FOR_EACH (p, vec) makes p point to each item in turn. The vector must not grow meanwhile.
#define FOR_EACH(p, vec)                                                                           \
    for (__typeof__(*(vec).items) *p = (vec).items, *p##_end = p ? p + (vec).count : p;            \
         p != p##_end; p++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Returns storage that holds the items and has room for one more.
void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);
