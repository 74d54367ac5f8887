// Runs: the blocks of memory that hold posted stores, and reading their entries.
#pragma once

#include "runtime/threads/stores.h"

typedef struct ParRun {
    ParFormat format;
    size_t value_size;
    char *first, *end;    // the entries that are not delivered yet; `end` is set when it is closed
    struct ParRun *older; // in its bucket
    uint64_t serial;      // runs that were started later have higher ones
    size_t bytes;         // with this header
} ParRun;

// An empty run with room for one entry at least. It is longer than `full`, unless that is NULL.
ParRun *par_new_run(const ParRun *full, size_t value_size, ParSite site);
void par_free_run(ParRun *run);

static inline uint64_t par_key_at(const char *entry) {
    uint64_t key;
    __builtin_memcpy(&key, entry, sizeof key);
    return key;
}

static inline void *par_target_at(const ParRun *run, const char *entry) {
    return (void *)(run->format.base_address + (par_key_at(entry) >> PAR_RANK_BITS));
}

static inline int64_t par_rank_at(const ParRun *run, const char *entry) {
    return run->format.base_rank + (int64_t)(par_key_at(entry) & ((1U << PAR_RANK_BITS) - 1));
}
