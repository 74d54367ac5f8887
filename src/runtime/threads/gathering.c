#include "runtime/threads/gathering.h"

#include "runtime/core/memory.h"
#include "runtime/threads/folding.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"

enum {
    BLOCKS_PER_WORKER = 8, // with fewer, whole blocks of costly processes would not balance
    CHEAP_PROCESS = 32,    // operations
    SCAN_COST = 2,         // of the second pass, for each element
};

typedef struct {
    _Alignas(ParPartial) ParCollective collective; // the totals follow the last of these
    char *elements;     // one for each process; NULL if each block is folded from a buffer
    ParPartial *totals; // one for each block
} Gathered;

typedef struct ParGathering {
    bool is_by_block; // a unit is a block, which is folded as soon as it has run
    int count;
    Gathered items[];
} Gathering;

static uint64_t block_count(uint64_t processes) {
    return (processes + PAR_BLOCK - 1) / PAR_BLOCK;
}

static size_t block_length(uint64_t processes, uint64_t block) {
    uint64_t left = processes - block * PAR_BLOCK;
    return left < PAR_BLOCK ? left : PAR_BLOCK;
}

static void *element_at(const Gathered *item, uint64_t position) {
    return item->elements + position * par_element_size(&item->collective);
}

static ParPartial total_of(const ParCollective *collective, void *elements, size_t count) {
    return collective->is_scan ? par_start_scan(collective, elements, count)
                               : par_fold(collective, elements, count);
}

static bool goes_by_block(const ParJob *job) {
    if (job->leftovers || job->plan->may_wait)
        return false;
    if (par_pool.size == 1)
        return true;
    if (par_pool.grain == 0)
        return job->count > PAR_BLOCK;
    return (job->plan->cost && job->plan->cost <= CHEAP_PROCESS) ||
           block_count(job->count) >= BLOCKS_PER_WORKER * (uint64_t)par_pool.size;
}

void par_open_gathering(ParJob *job, const ParCollective *collectives, int count) {
    ParSite site = job->plan->site;
    uint64_t blocks = block_count(job->count);
    size_t head = sizeof(Gathering) + (size_t)count * sizeof(Gathered);
    Gathering *gathering = par_scratch(head + (size_t)count * blocks * sizeof(ParPartial), site);
    *gathering = (Gathering){goes_by_block(job), count};
    for (int k = 0; k < count; k++) {
        const ParCollective *collective = &collectives[k];
        Gathered *item = &gathering->items[k];
        *item =
            (Gathered){*collective, NULL, (ParPartial *)((char *)gathering + head) + k * blocks};
        if (collective->is_scan)
            item->elements = collective->target;
        else if (!gathering->is_by_block)
            item->elements = par_scratch(par_times(job->count, par_element_size(collective)), site);
        if (!gathering->is_by_block && collective->parts != PAR_EVERY)
            par_fill_identity(collective, item->elements, job->count);
    }
    job->gathering = gathering;
    if (gathering->is_by_block) {
        job->units = blocks;
        job->unit_cost = par_times(job->unit_cost, block_length(job->count, 0));
    }
}

// ---- While the processes run

typedef uint64_t Buffer[PAR_BLOCK]; // for a block of any elements

static void run_block(const ParJob *job, uint64_t block, Buffer *buffers) {
    const Gathering *gathering = job->gathering;
    uint64_t from = block * PAR_BLOCK;
    size_t length = block_length(job->count, block);
    int count = gathering->count;
    void *parts[count];
    for (int k = 0; k < count; k++) {
        const Gathered *item = &gathering->items[k];
        parts[k] = item->elements ? element_at(item, from) : buffers[k];
        if (item->collective.parts != PAR_EVERY)
            par_fill_identity(&item->collective, parts[k],
                              item->collective.parts == PAR_FOLDED ? 1 : length);
    }
    job->plan->body(&(ParWork){job->ranges, from, from + length, parts});
    for (int k = 0; k < count; k++) {
        const ParCollective *collective = &gathering->items[k].collective;
        gathering->items[k].totals[block] = collective->parts == PAR_FOLDED
                                                ? par_load(collective, parts[k])
                                                : total_of(collective, parts[k], length);
    }
}

void par_run_gathered(const ParJob *job, uint64_t from, uint64_t to) {
    const Gathering *gathering = job->gathering;
    int count = gathering->count;
    if (!gathering->is_by_block) {
        void *parts[count];
        for (int k = 0; k < count; k++)
            parts[k] = element_at(&gathering->items[k], from);
        job->plan->body(&(ParWork){job->ranges, from, to, parts});
        return;
    }
    Buffer *buffers = par_scratch((size_t)count * sizeof *buffers, job->plan->site);
    for (uint64_t block = from; block < to; block++)
        run_block(job, block, buffers);
    par_release(buffers);
}

// ---- After the join

typedef struct {
    ParRange blocks;
    const Gathered *item; // its totals have become carries
    uint64_t processes;
} ScanCaptures;

static void finish_scan_blocks(const ParWork *work) {
    const ScanCaptures *scan = work->captures;
    for (uint64_t block = work->from; block < work->to; block++)
        par_finish_scan(&scan->item->collective, element_at(scan->item, block * PAR_BLOCK),
                        block_length(scan->processes, block), scan->item->totals[block]);
}

static const ParPlan second_pass = {.body = finish_scan_blocks,
                                    .rank = 1,
                                    .captures_size = sizeof(ScanCaptures),
                                    .cost = (uint64_t)SCAN_COST * PAR_BLOCK,
                                    .is_internal = true};

static void finish(const Gathered *item, uint64_t processes, bool has_totals) {
    const ParCollective *collective = &item->collective;
    uint64_t blocks = block_count(processes);
    ParPartial carry = par_identity(collective);
    for (uint64_t block = 0; block < blocks; block++) {
        ParPartial total = has_totals ? item->totals[block]
                                      : total_of(collective, element_at(item, block * PAR_BLOCK),
                                                 block_length(processes, block));
        item->totals[block] = carry;
        carry = par_join(collective, carry, total);
    }
    if (collective->is_scan) {
        par_forall(&second_pass, &(ScanCaptures){{0, blocks}, item, processes});
        return;
    }
    par_store(collective, collective->target, carry);
    if (item->elements)
        par_release(item->elements);
}

void par_close_gathering(const ParJob *job) {
    Gathering *gathering = job->gathering;
    for (int k = 0; k < gathering->count; k++)
        finish(&gathering->items[k], job->count, gathering->is_by_block);
    par_release(gathering);
}
