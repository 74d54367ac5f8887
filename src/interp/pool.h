// The interpreter's memory. Unlike an arena it takes blocks back, because a program may run for
// long; like one it is destroyed as a whole, so a run-time error can abandon any work.
#pragma once

#include <stddef.h>

enum { POOL_GRAIN = 16, POOL_SMALL_LIMIT = 2048 };

typedef struct PoolSpare {
    struct PoolSpare *next;
} PoolSpare;

typedef struct {
    PoolSpare *spare[POOL_SMALL_LIMIT / POOL_GRAIN + 1]; // small blocks, by their number of grains
    struct PoolBlock *blocks;                            // all that came from the C library
    char *next;
    size_t room;
    size_t budget;                    // how many more bytes the pool may take
    void (*exhausted)(void *context); // does not return
    void *context;
} Pool;

// A pool that may grow to the size of the machine's memory.
Pool pool_create(void (*exhausted)(void *context), void *context);
void pool_destroy(Pool *pool);

void *pool_take_new(Pool *pool, size_t size);
void pool_give_large(Pool *pool, void *bytes);

static inline size_t pool_grains(size_t size) {
    return size ? (size + POOL_GRAIN - 1) / POOL_GRAIN : 1;
}

// Aligned for any type, and not zeroed.
static inline void *pool_take(Pool *pool, size_t size) {
    PoolSpare *spare = size <= POOL_SMALL_LIMIT ? pool->spare[pool_grains(size)] : NULL;
    if (!spare)
        return pool_take_new(pool, size);
    pool->spare[pool_grains(size)] = spare->next;
    return spare;
}

// The size is the one that the block was taken with. NULL does nothing.
static inline void pool_give(Pool *pool, void *bytes, size_t size) {
    if (!bytes)
        return;
    if (size > POOL_SMALL_LIMIT) {
        pool_give_large(pool, bytes);
        return;
    }
    PoolSpare *spare = bytes;
    spare->next = pool->spare[pool_grains(size)];
    pool->spare[pool_grains(size)] = spare;
}

void *pool_take_zeroed(Pool *pool, size_t size);
// Returns storage that holds the items and has room for `needed` of them.
void *pool_reserve(Pool *pool, void *items, size_t needed, size_t *capacity, size_t item_size);

// TAKE(pool, Point, .x = 1) is a Point in the pool, whose other fields are zero.
#define TAKE(pool, T, ...)                                                                         \
    ((T *)__builtin_memcpy(pool_take(pool, sizeof(T)), &(T){__VA_ARGS__}, sizeof(T)))

// These two are for a VEC whose items are in a pool.
#define POOL_PUSH(pool, vec, ...)                                                                  \
    do {                                                                                           \
        (vec)->items = pool_reserve(pool, (vec)->items, (vec)->count + 1, &(vec)->capacity,        \
                                    sizeof(*(vec)->items));                                        \
        (vec)->items[(vec)->count++] = __VA_ARGS__;                                                \
    } while (0)
#define POOL_RELEASE(pool, vec) pool_give(pool, (vec).items, (vec).capacity * sizeof(*(vec).items))
