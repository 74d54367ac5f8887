#include "runtime/distributed/list.h"

#include "runtime/core/memory.h"

#include <stdlib.h>

void *par_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    items = reallocarray(items, *capacity, item_size);
    if (!items)
        par_fail_memory(NULL);
    par_use_huge_pages(items, *capacity * item_size);
    return items;
}
