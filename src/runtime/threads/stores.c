// Each worker sorts its posts into buckets by address. A bucket is a list of runs, in each of which
// the ranks never fall. Delivery merges the runs of a bucket by rank, so the winner is simply
// stored last. Buckets are delivered in parallel, and the targets of one fit the cache.
#include "runtime/threads/stores.h"

#include "runtime/core/memory.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/runs.h"

#include <string.h>

enum {
    STORE_COST = 8,     // operations
    RUNS_COUNTED = 8,   // in a bucket; that many are enough work for a worker
    DELIVER_AHEAD = 24, // entries whose targets are fetched early
    LOG_AHEAD = 1024,   // bytes of a run, likewise
};

// ---- Posting

void *par_open_stores(ParSite site) {
    ParStores *stores = par_zeroed(sizeof *stores + (size_t)par_pool.size * sizeof(ParLog *), site);
    stores->site = site;
    stores->barriers = &par_pool.workers[0].counters[PAR_BARRIERS];
    return stores;
}

static void close_runs(ParLog *log) {
    while (log->open_count > 0) {
        uint8_t bucket = log->open[--log->open_count];
        log->newest[bucket]->end = log->cursors[bucket].end;
        log->cursors[bucket].end = log->cursors[bucket].limit = NULL;
    }
}

static void open_run(ParStores *stores, ParLog *log, size_t bucket, size_t size) {
    ParRun *older = log->newest[bucket];
    char *full_end = log->cursors[bucket].end;
    if (full_end)
        older->end = full_end;
    else
        log->open[log->open_count++] = (uint8_t)bucket;
    if (!older)
        log->used[log->used_count++] = (uint8_t)bucket;
    ParRun *run = log->newest[bucket] = par_new_run(full_end ? older : NULL, size, stores->site);
    run->format = log->format;
    run->older = older;
    // Relaxed: the numbers need only rise.
    run->serial = atomic_fetch_add_explicit(&stores->runs, 1, memory_order_relaxed);
    log->cursors[bucket].end = run->first;
    log->cursors[bucket].limit = (char *)run + run->bytes - (sizeof(uint64_t) + size) + 1;
}

// Where many processes store to one place, only the last entry can win. True if that frees the
// whole of a full run.
static bool drop_losers(ParLog *log, size_t bucket, const void *target) {
    const ParRun *run = log->newest[bucket];
    char *end = log->cursors[bucket].end;
    if (!end)
        return false;
    for (const char *entry = run->first; entry < end; entry += sizeof(uint64_t) + run->value_size)
        if (par_target_at(run, entry) != target)
            return false;
    log->cursors[bucket].end = run->first;
    return true;
}

ParLog *par_make_room(ParStores *stores, int64_t rank, const void *target, size_t size) {
    if (!stores->logs[par_worker_number])
        stores->logs[par_worker_number] = par_zeroed(sizeof(ParLog), stores->site);
    ParLog *log = stores->logs[par_worker_number];
    if (!par_fits_format(stores, log, rank, target, size)) {
        close_runs(log);
        uintptr_t below = UINT64_C(1) << (PAR_ADDRESS_BITS - 1);
        log->format = (ParFormat){(uintptr_t)target - below, rank, size, *stores->barriers};
        if (__builtin_add_overflow(rank, (1 << PAR_RANK_BITS) - 1, &log->top_rank))
            log->top_rank = INT64_MAX;
    }
    if (!drop_losers(log, par_bucket_of(target), target))
        open_run(stores, log, par_bucket_of(target), size);
    return log;
}

void par_post_string(void *stores, int64_t rank, void *target, size_t size, const char *text,
                     size_t length) {
    PAR_SCOPED char *padded = par_scratch(size, ((const ParStores *)stores)->site);
    par_copy_string(padded, size, text, length);
    par_post(stores, rank, target, padded, size);
}

// ---- Delivery

// Whether a rank in one run is to be stored before the next entry of another.
static inline bool goes_before(const ParRun *run, int64_t rank, const ParRun *other) {
    int64_t other_rank = par_rank_at(other, other->first);
    return rank < other_rank || (rank == other_rank && run->serial < other->serial);
}

static bool starts_before(const ParRun *run, const ParRun *other) {
    return goes_before(run, par_rank_at(run, run->first), other);
}

// The runs form a binary heap, with the next to be delivered on top.
static void sift_down(ParRun **heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && starts_before(heap[child + 1], heap[child]))
            child++;
        if (starts_before(heap[at], heap[child]))
            return;
        ParRun *sinking = heap[at];
        heap[at] = heap[child];
        heap[child] = sinking;
    }
}

// Inlined where the size is a constant.
static PAR_INLINE void store_entries(const ParRun *run, const char *end, size_t size) {
    const ParRun own = *run; // which the stores cannot change
    size_t stride = sizeof(uint64_t) + size;
    for (const char *entry = own.first; entry < end; entry += stride) {
        if ((size_t)(end - entry) > DELIVER_AHEAD * stride)
            __builtin_prefetch(par_target_at(&own, entry + DELIVER_AHEAD * stride), 1);
        __builtin_prefetch(entry + LOG_AHEAD);
        memcpy(par_target_at(&own, entry), entry + sizeof(uint64_t), size);
    }
}

// Stores the entries that go before those of `rival`, which may be NULL.
static void deliver_some(ParRun *run, const ParRun *rival) {
    size_t size = run->value_size;
    char *end = run->end;
    if (rival && !goes_before(run, par_rank_at(run, end - sizeof(uint64_t) - size), rival))
        for (end = run->first; goes_before(run, par_rank_at(run, end), rival);)
            end += sizeof(uint64_t) + size;
    if (size == sizeof(uint64_t))
        store_entries(run, end, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        store_entries(run, end, sizeof(uint32_t));
    else
        store_entries(run, end, size);
    run->first = end;
}

static void merge(ParRun **heap, size_t count) {
    for (size_t at = count / 2; at-- > 0;)
        sift_down(heap, count, at);
    while (count > 0) {
        const ParRun *rival = count > 1 ? heap[1] : NULL;
        if (count > 2 && starts_before(heap[2], heap[1]))
            rival = heap[2];
        deliver_some(heap[0], rival);
        if (heap[0]->first == heap[0]->end) {
            par_free_run(heap[0]);
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
    }
}

// The buckets that have runs.
typedef struct {
    ParRange range;
    const ParStores *stores;
    uint8_t buckets[PAR_BUCKETS];
} Delivery;

static void deliver_buckets(const ParWork *work) {
    const Delivery *delivery = work->captures;
    const ParStores *stores = delivery->stores;
    ParRun **heap = par_scratch(stores->runs * sizeof(ParRun *), stores->site);
    for (uint64_t k = work->from; k < work->to; k++) {
        size_t count = 0;
        for (int worker = 0; worker < par_pool.size; worker++) {
            const ParLog *log = stores->logs[worker];
            for (ParRun *run = log ? log->newest[delivery->buckets[k]] : NULL; run;
                 run = run->older)
                heap[count++] = run;
        }
        merge(heap, count);
    }
    par_release(heap);
}

// Closes the runs and lists the buckets in use. Returns about how many entries they have.
static uint64_t survey(Delivery *delivery) {
    bool is_listed[PAR_BUCKETS] = {false};
    uint64_t entries = 0;
    for (int worker = 0; worker < par_pool.size; worker++) {
        ParLog *log = delivery->stores->logs[worker];
        if (!log)
            continue;
        close_runs(log);
        for (int k = 0; k < log->used_count; k++) {
            uint8_t bucket = log->used[k];
            if (!is_listed[bucket])
                delivery->buckets[delivery->range.count++] = bucket;
            is_listed[bucket] = true;
            const ParRun *run = log->newest[bucket];
            for (int counted = 0; run && counted < RUNS_COUNTED; run = run->older, counted++)
                entries += (size_t)(run->end - run->first) / (sizeof(uint64_t) + run->value_size);
        }
    }
    return entries;
}

void par_deliver(void *stores) {
    ParStores *all = stores;
    Delivery delivery = {.stores = all};
    uint64_t entries = survey(&delivery);
    ParPlan plan = {.body = deliver_buckets,
                    .site = all->site,
                    .rank = 1,
                    .captures_size = sizeof delivery,
                    .cost = entries * STORE_COST / (delivery.range.count + 1) + 1,
                    .schedule = PAR_DYNAMIC,
                    .is_internal = true};
    par_forall(&plan, &delivery);
    for (int worker = 0; worker < par_pool.size; worker++)
        if (all->logs[worker])
            par_release(all->logs[worker]);
    par_release(all);
}
