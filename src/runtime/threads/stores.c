// Each worker sorts its posts into buckets by address. A bucket is a list of runs, in each of which
// the ranks never fall. Delivery merges the runs of a bucket by rank, so the winner is simply
// stored last, and different buckets are delivered in parallel.
#include "runtime/threads/stores.h"

#include "runtime/core/memory.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"

#include <pthread.h>
#include <string.h>

enum {
    MOST_BUCKETS = 32,
    OWNED_SHIFT = 12,       // an owner has whole pages, so that owners share no cache line
    FIRST_RUN = 256,        // bytes; each run that fills up is followed by one twice as long,
    LONGEST_RUN = 64 << 10, // up to this
    STORE_COST = 4,         // operations
    // An entry is the target's address, its rank less the run's base, and the value.
    RANK_AT = sizeof(void *),
    VALUE_AT = RANK_AT + sizeof(uint32_t),
};

typedef struct Run {
    struct Run *older;
    uint64_t serial; // runs that were started later have higher ones
    uint64_t phase;  // the outermost FORALL that wrote it
    int64_t base, last_rank;
    size_t value_size, bytes; // the latter with this header
    char *first, *end;        // the entries that are not delivered yet
} Run;

// One worker's newest run in each bucket.
typedef struct {
    Run *buckets[MOST_BUCKETS];
} Log;

typedef struct {
    ParSite site;
    uint64_t bucket_count; // a power of two
    _Atomic uint64_t runs;
    Log *logs[]; // each is written by its worker alone
} Stores;

// Runs of the longest size are kept, as they are written by one worker and freed by another.
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static Run *spare_runs;

static Run *allocate_run(size_t bytes, ParSite site) {
    Run *run = NULL;
    if (bytes == LONGEST_RUN) {
        pthread_mutex_lock(&spare_lock);
        run = spare_runs;
        spare_runs = run ? run->older : NULL;
        pthread_mutex_unlock(&spare_lock);
    }
    return run ? run : par_scratch(bytes, site);
}

static void free_run(Run *run) {
    if (run->bytes != LONGEST_RUN) {
        par_release(run);
        return;
    }
    pthread_mutex_lock(&spare_lock);
    run->older = spare_runs;
    spare_runs = run;
    pthread_mutex_unlock(&spare_lock);
}

static inline void copy_value(void *target, const void *value, size_t size) {
    if (size == sizeof(uint32_t))
        memcpy(target, value, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        memcpy(target, value, sizeof(uint64_t));
    else
        memcpy(target, value, size);
}

static inline void *target_of(const char *entry) {
    void *target;
    memcpy(&target, entry, sizeof target);
    return target;
}

static inline int64_t rank_of(const Run *run, const char *entry) {
    uint32_t offset;
    memcpy(&offset, entry + RANK_AT, sizeof offset);
    return run->base + offset;
}

// ---- Posting

void *par_open_stores(ParSite site) {
    Stores *stores = par_zeroed(sizeof *stores + (size_t)par_pool.size * sizeof(Log *), site);
    stores->site = site;
    stores->bucket_count = 1;
    while (stores->bucket_count < (uint64_t)par_pool.size && stores->bucket_count < MOST_BUCKETS)
        stores->bucket_count *= 2;
    return stores;
}

// Relaxed: it changes only while no process runs.
static uint64_t current_phase(void) {
    return atomic_load_explicit(&par_pool.workers[0].counters[PAR_BARRIERS], memory_order_relaxed);
}

static inline bool has_room(const Run *run) {
    return (size_t)((const char *)run + run->bytes - run->end) >= VALUE_AT + run->value_size;
}

static inline bool continues(const Run *run, int64_t rank, size_t size) {
    return run && rank >= run->last_rank && (uint64_t)rank - (uint64_t)run->base <= UINT32_MAX &&
           size == run->value_size && run->phase == current_phase();
}

static Run *start_run(Stores *stores, Run *older, int64_t rank, size_t size) {
    size_t bytes = older && !has_room(older) ? 2 * older->bytes : FIRST_RUN;
    bytes = bytes < LONGEST_RUN ? bytes : LONGEST_RUN;
    if (bytes < sizeof(Run) + VALUE_AT + size)
        bytes = sizeof(Run) + VALUE_AT + size;
    Run *run = allocate_run(bytes, stores->site);
    // Relaxed: the numbers need only rise.
    *run = (Run){.older = older,
                 .serial = atomic_fetch_add_explicit(&stores->runs, 1, memory_order_relaxed),
                 .phase = current_phase(),
                 .base = rank,
                 .value_size = size,
                 .bytes = bytes,
                 .first = (char *)(run + 1),
                 .end = (char *)(run + 1)};
    return run;
}

static inline Run **bucket_for(Stores *stores, const void *target) {
    Log **log = &stores->logs[par_worker->number];
    if (PAR_UNLIKELY(!*log))
        *log = par_zeroed(sizeof(Log), stores->site);
    return &(*log)->buckets[(uintptr_t)target >> OWNED_SHIFT & (stores->bucket_count - 1)];
}

void par_post(void *stores, int64_t rank, void *target, const void *value, size_t size) {
    Run **bucket = bucket_for(stores, target);
    Run *run = *bucket;
    size_t stride = VALUE_AT + size;
    bool goes_on = continues(run, rank, size);
    if (goes_on && target_of(run->end - stride) == target)
        run->end -= stride; // the entry before can no longer win
    else if (PAR_UNLIKELY(!goes_on || !has_room(run)))
        run = *bucket = start_run(stores, run, rank, size);
    char *entry = run->end;
    uint32_t offset = (uint32_t)(rank - run->base);
    run->end += stride;
    run->last_rank = rank;
    memcpy(entry, &target, sizeof target);
    memcpy(entry + RANK_AT, &offset, sizeof offset);
    copy_value(entry + VALUE_AT, value, size);
}

void par_post_string(void *stores, int64_t rank, void *target, size_t size, const char *text,
                     size_t length) {
    PAR_SCOPED char *padded = par_scratch(size, ((const Stores *)stores)->site);
    par_copy_string(padded, size, text, length);
    par_post(stores, rank, target, padded, size);
}

// ---- Delivery

// Whether an entry of one run is to be stored before the next one of another.
static inline bool goes_before(const Run *run, const char *entry, const Run *other) {
    int64_t rank = rank_of(run, entry);
    int64_t other_rank = rank_of(other, other->first);
    return rank < other_rank || (rank == other_rank && run->serial < other->serial);
}

// The runs form a binary heap, with the next to be delivered on top.
static void sift_down(Run **heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && goes_before(heap[child + 1], heap[child + 1]->first, heap[child]))
            child++;
        if (goes_before(heap[at], heap[at]->first, heap[child]))
            return;
        Run *sinking = heap[at];
        heap[at] = heap[child];
        heap[child] = sinking;
    }
}

// Stores the entries that go before those of `rival`, which may be NULL.
static void deliver_some(Run *run, const Run *rival) {
    size_t size = run->value_size;
    char *entry = run->first;
    char *end = run->end;
    if (rival && goes_before(run, end - VALUE_AT - size, rival))
        rival = NULL;
    for (; entry < end && (!rival || goes_before(run, entry, rival)); entry += VALUE_AT + size)
        copy_value(target_of(entry), entry + VALUE_AT, size);
    run->first = entry;
}

static void merge(Run **heap, size_t count) {
    for (size_t at = count / 2; at-- > 0;)
        sift_down(heap, count, at);
    while (count > 0) {
        const Run *rival = count > 1 ? heap[1] : NULL;
        if (count > 2 && goes_before(heap[2], heap[2]->first, heap[1]))
            rival = heap[2];
        deliver_some(heap[0], rival);
        if (heap[0]->first == heap[0]->end) {
            free_run(heap[0]);
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
    }
}

typedef struct {
    ParRange buckets;
    const Stores *stores;
} DeliveryCaptures;

static void deliver_buckets(const ParWork *work) {
    const Stores *stores = ((const DeliveryCaptures *)work->captures)->stores;
    Run **heap = par_scratch(stores->runs * sizeof(Run *), stores->site);
    for (uint64_t bucket = work->from; bucket < work->to; bucket++) {
        size_t count = 0;
        for (int worker = 0; worker < par_pool.size; worker++)
            if (stores->logs[worker])
                for (Run *run = stores->logs[worker]->buckets[bucket]; run; run = run->older)
                    heap[count++] = run;
        merge(heap, count);
    }
    par_release(heap);
}

static uint64_t count_entries(const Stores *stores) {
    uint64_t count = 0;
    for (int worker = 0; worker < par_pool.size; worker++)
        for (uint64_t bucket = 0; stores->logs[worker] && bucket < stores->bucket_count; bucket++)
            for (const Run *run = stores->logs[worker]->buckets[bucket]; run; run = run->older)
                count += (size_t)(run->end - run->first) / (VALUE_AT + run->value_size);
    return count;
}

void par_deliver(void *stores) {
    Stores *all = stores;
    ParPlan plan = {.body = deliver_buckets,
                    .site = all->site,
                    .rank = 1,
                    .captures_size = sizeof(DeliveryCaptures),
                    .cost = count_entries(all) * STORE_COST / all->bucket_count + 1,
                    .is_internal = true};
    par_forall(&plan, &(DeliveryCaptures){{0, all->bucket_count}, all});
    for (int worker = 0; worker < par_pool.size; worker++)
        if (all->logs[worker])
            par_release(all->logs[worker]);
    par_release(all);
}
