// Stores that may collide. Processes post them, and their parent delivers them after the join:
// at each place the highest rank wins, and among equal ranks the latest. Any schedule will do.
#pragma once

#include "runtime/core/process.h"

enum {
    PAR_BUCKETS = 256,
    PAR_REGION_SHIFT = 19, // 512 KB of targets in a row share a bucket
    PAR_RANK_BITS = 24,
    PAR_ADDRESS_BITS = 64 - PAR_RANK_BITS,
    PAR_POST_AHEAD = 64, // bytes fetched early: the processor cannot follow so many streams
};

// An entry is a 64-bit key and then the value. The key holds the target's address and the rank,
// each as its distance from a base.
typedef struct {
    uintptr_t base_address;
    int64_t base_rank;
    size_t value_size;
    uint64_t barriers; // tells the outermost FORALL that posts them
} ParFormat;

// One worker's posts. The open runs have one format, and their ranks never fall.
typedef struct {
    ParFormat format;
    int64_t last_rank;
    int64_t top_rank; // that the format can hold
    struct {
        char *end, *limit; // the open run has room for an entry while `end` is below `limit`
    } cursors[PAR_BUCKETS];
    struct ParRun *newest[PAR_BUCKETS];
    int open_count, used_count;
    uint8_t open[PAR_BUCKETS], used[PAR_BUCKETS]; // lists of buckets
} ParLog;

typedef struct {
    ParSite site;
    const _Atomic uint64_t *barriers; // so far; it changes only while no process runs
    _Atomic uint64_t runs;
    ParLog *logs[]; // each is written by its worker alone
} ParStores;

void *par_open_stores(ParSite site);
// Sees to it that an open run takes such a post.
ParLog *par_make_room(ParStores *stores, int64_t rank, const void *target, size_t size);

static inline size_t par_bucket_of(const void *target) {
    return (uintptr_t)target >> PAR_REGION_SHIFT & (PAR_BUCKETS - 1);
}

// Separate tests, which never fail, take fewer instructions than one of them all.
static PAR_INLINE bool par_fits_format(const ParStores *stores, const ParLog *log, int64_t rank,
                                       const void *target, size_t size) {
    return !PAR_UNLIKELY(rank < log->last_rank) && !PAR_UNLIKELY(rank > log->top_rank) &&
           !PAR_UNLIKELY(((uintptr_t)target - log->format.base_address) >> PAR_ADDRESS_BITS) &&
           !PAR_UNLIKELY(size != log->format.value_size) &&
           !PAR_UNLIKELY(*stores->barriers != log->format.barriers);
}

// Two targets are the same place, or do not overlap.
static PAR_INLINE void par_post(void *stores, int64_t rank, void *target, const void *value,
                                size_t size) {
    ParLog *log = ((ParStores *)stores)->logs[par_worker_number];
    size_t bucket = par_bucket_of(target);
    size_t stride = sizeof(uint64_t) + size;
    if (PAR_UNLIKELY(!log || !par_fits_format(stores, log, rank, target, size) ||
                     log->cursors[bucket].end >= log->cursors[bucket].limit))
        log = par_make_room(stores, rank, target, size);
    uint64_t key = ((uintptr_t)target - log->format.base_address) << PAR_RANK_BITS |
                   (uint64_t)(rank - log->format.base_rank);
    char *entry = log->cursors[bucket].end;
    log->cursors[bucket].end = entry + stride;
    log->last_rank = rank;
    __builtin_memcpy(entry, &key, sizeof key);
    __builtin_memcpy(entry + sizeof key, value, size);
    __builtin_prefetch(entry + PAR_POST_AHEAD, 1);
}

// The text is padded with zeros to `size` bytes.
void par_post_string(void *stores, int64_t rank, void *target, size_t size, const char *text,
                     size_t length);
// Also closes the stores.
void par_deliver(void *stores);

#define PAR_POST(T, stores, rank, target, ...)                                                     \
    par_post(stores, rank, target, (T[]){__VA_ARGS__}, sizeof(T))
