#include "interp/pool.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 * 1024, REUSED_SIZE = 32 * 1024 * 1024 };

typedef struct PoolBlock {
    struct PoolBlock *next, *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
} PoolBlock;

Pool pool_create(void (*exhausted)(void *context), void *context) {
    // A large group's columns come and go with every operation, and new pages each time are slow.
    mallopt(M_MMAP_THRESHOLD, REUSED_SIZE);
    mallopt(M_TOP_PAD, 2 * REUSED_SIZE);
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return (Pool){.budget = memory, .exhausted = exhausted, .context = context};
}

void pool_destroy(Pool *pool) {
    for (PoolBlock *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

// calloc leaves the pages of a huge block untouched, so a sparse array costs little.
static char *add_block(Pool *pool, size_t size, bool is_zeroed) {
    size_t total = sizeof(PoolBlock) + size;
    PoolBlock *block = size > pool->budget ? NULL : is_zeroed ? calloc(1, total) : malloc(total);
    if (!block) {
        pool->exhausted(pool->context);
        abort();
    }
    *block = (PoolBlock){.next = pool->blocks, .size = size};
    if (block->next)
        block->next->previous = block;
    pool->blocks = block;
    pool->budget -= size;
    return block->bytes;
}

void pool_give_large(Pool *pool, void *bytes) {
    PoolBlock *block = (PoolBlock *)((char *)bytes - offsetof(PoolBlock, bytes));
    *(block->previous ? &block->previous->next : &pool->blocks) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    pool->budget += block->size;
    free(block);
}

void *pool_take_new(Pool *pool, size_t size) {
    if (size > POOL_SMALL_LIMIT)
        return add_block(pool, size, false);
    size = pool_grains(size) * POOL_GRAIN;
    if (size > pool->room) {
        pool->next = add_block(pool, CHUNK_SIZE, false);
        pool->room = CHUNK_SIZE;
    }
    pool->next += size;
    pool->room -= size;
    return pool->next - size;
}

void *pool_take_zeroed(Pool *pool, size_t size) {
    return size > POOL_SMALL_LIMIT ? add_block(pool, size, true)
                                   : memset(pool_take(pool, size), 0, size);
}

void *pool_reserve(Pool *pool, void *items, size_t needed, size_t *capacity, size_t item_size) {
    if (needed <= *capacity)
        return items;
    void *larger = pool_take(pool, 2 * needed * item_size);
    if (items)
        memcpy(larger, items, *capacity * item_size);
    pool_give(pool, items, *capacity * item_size);
    *capacity = 2 * needed;
    return larger;
}
