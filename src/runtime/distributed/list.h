// Growing arrays for the distributed runtime. A zeroed list is empty.
#pragma once

#include <stddef.h>

#define PAR_LIST(T)                                                                                \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

// Storage that holds the items and has room for `wanted` in all. Without memory the program stops.
void *par_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define PAR_RESERVE(list, wanted)                                                                  \
    ((list)->capacity < (wanted)                                                                   \
         ? (void)((list)->items = par_grow((list)->items, &(list)->capacity, wanted,               \
                                           sizeof(__typeof__(*(list)->items))))                    \
         : (void)0)

#define PAR_PUSH(list, ...)                                                                        \
    (PAR_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = (__VA_ARGS__))

#define PAR_LAST(list) ((list).items[(list).count - 1])

// Makes p point to each item in turn. The list must not grow meanwhile.
#define PAR_EACH(p, list)                                                                          \
    for (__typeof__(*(list).items) *p = (list).items, *p##_end = p ? p + (list).count : p;         \
         p != p##_end; p++)
