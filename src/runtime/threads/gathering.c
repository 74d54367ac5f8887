#include "runtime/threads/gathering.h"

#include "runtime/core/arithmetic.h"
#include "runtime/core/memory.h"
#include "runtime/threads/chain.h"
#include "runtime/threads/folding.h"
#include "runtime/threads/job.h"
#include "runtime/threads/pool.h"

enum {
    UNITS_PER_WORKER = 8, // with fewer, whole blocks of costly processes would not balance
    CHEAP_PROCESS = 32,   // operations
    SCAN_COST = 2,        // of finishing one element
    LONG_LINK = 8,        // blocks; two such links fit any second-level cache
};

typedef struct {
    ParCollective collective;
    char *elements;     // one for each process; NULL if each block is folded from a buffer
    ParPartial *totals; // one for each block; in the end, the carry into it
    ParPartial carry;   // of the blocks whose totals have been used
} Gathered;

// What a unit of the job is.
typedef enum {
    BY_PROCESS, // the totals are found after the join
    BY_BLOCK,
    BY_LINK, // any unit stands for the next link of the chain
} Units;

typedef struct ParGathering {
    Units units;
    uint64_t link_length; // in blocks
    ParChain *chain;      // if there is a scan
    int count;
    Gathered items[];
} Gathering;

// The blocks [from, to).
typedef struct {
    uint64_t from, to;
} Blocks;

static uint64_t parts_needed(uint64_t count, uint64_t part) {
    return (count + part - 1) / part;
}

static size_t processes_in(const ParJob *job, Blocks blocks) {
    uint64_t end = blocks.to * PAR_BLOCK;
    return (end < job->count ? end : job->count) - blocks.from * PAR_BLOCK;
}

static Blocks blocks_of_link(const ParJob *job, uint64_t link) {
    uint64_t length = job->gathering->link_length;
    uint64_t all = parts_needed(job->count, PAR_BLOCK);
    return (Blocks){link * length, (link + 1) * length < all ? (link + 1) * length : all};
}

static void *element_at(const Gathered *item, uint64_t position) {
    return item->elements + position * par_element_size(&item->collective);
}

// ---- Running blocks

typedef uint64_t Buffer[PAR_BLOCK]; // for a block of any elements

static void run_block(const ParJob *job, uint64_t block, Buffer *buffers) {
    const Gathering *gathering = job->gathering;
    uint64_t from = block * PAR_BLOCK;
    size_t length = processes_in(job, (Blocks){block, block + 1});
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
        if (!collective->is_scan)
            gathering->items[k].totals[block] = collective->parts == PAR_FOLDED
                                                    ? par_load(collective, parts[k])
                                                    : par_fold(collective, parts[k], length);
    }
}

static void start_scans(const ParJob *job, Blocks blocks) {
    for (int k = 0; k < job->gathering->count; k++) {
        const Gathered *item = &job->gathering->items[k];
        if (item->collective.is_scan)
            par_start_scan(&item->collective, element_at(item, blocks.from * PAR_BLOCK),
                           processes_in(job, blocks), &item->totals[blocks.from]);
    }
}

static void run_blocks(const ParJob *job, Blocks blocks) {
    par_enter_job(job);
    Buffer *buffers = par_scratch((size_t)job->gathering->count * sizeof *buffers, job->plan->site);
    for (uint64_t block = blocks.from; block < blocks.to; block++)
        run_block(job, block, buffers);
    par_release(buffers);
    start_scans(job, blocks);
}

void par_run_gathered(const ParJob *job, uint64_t from, uint64_t to) {
    const Gathering *gathering = job->gathering;
    if (gathering->units == BY_BLOCK) {
        run_blocks(job, (Blocks){from, to});
    } else if (gathering->units == BY_LINK) {
        for (uint64_t unit = from; unit < to; unit++)
            par_run_link(gathering->chain, job);
    } else {
        void *parts[gathering->count];
        for (int k = 0; k < gathering->count; k++)
            parts[k] = element_at(&gathering->items[k], from);
        job->plan->body(&(ParWork){job->ranges, from, to, parts});
    }
}

// ---- The stages of a link

static void produce_link(const ParJob *job, uint64_t link) {
    run_blocks(job, blocks_of_link(job, link));
}

static void carry_through(const ParJob *job, Blocks blocks) {
    for (int k = 0; k < job->gathering->count; k++) {
        Gathered *item = &job->gathering->items[k];
        for (uint64_t block = blocks.from; block < blocks.to; block++) {
            ParPartial total = item->totals[block];
            item->totals[block] = item->carry;
            item->carry = par_join(&item->collective, item->carry, total);
        }
    }
}

static void carry_link(const ParJob *job, uint64_t link) {
    carry_through(job, blocks_of_link(job, link));
}

static void finish_link(const ParJob *job, uint64_t link) {
    // An overflow is the parent's, whoever finds it.
    ParProcess finder = par_self;
    par_self = job->parent;
    Blocks blocks = blocks_of_link(job, link);
    for (int k = 0; k < job->gathering->count; k++) {
        const Gathered *item = &job->gathering->items[k];
        for (uint64_t block = blocks.from; item->collective.is_scan && block < blocks.to; block++)
            par_finish_scan(&item->collective, element_at(item, block * PAR_BLOCK),
                            processes_in(job, (Blocks){block, block + 1}), item->totals[block]);
    }
    par_self = finder;
}

static const ParStages stages = {produce_link, carry_link, finish_link};

// ---- The parent's part

static Units choose_units(const ParJob *job, bool has_scan) {
    uint64_t blocks = parts_needed(job->count, PAR_BLOCK);
    uint64_t enough = par_pool.grain ? UNITS_PER_WORKER * (uint64_t)par_pool.size : 2;
    if (job->leftovers || job->plan->may_wait)
        return BY_PROCESS;
    if (has_scan && blocks >= enough * LONG_LINK)
        return BY_LINK;
    bool is_cheap = par_pool.grain && job->plan->cost && job->plan->cost <= CHEAP_PROCESS;
    return par_pool.size == 1 || is_cheap || blocks >= enough ? BY_BLOCK : BY_PROCESS;
}

static Gathered gather(const ParJob *job, const ParCollective *collective, ParPartial *totals) {
    Gathered item = {
        .collective = *collective, .totals = totals, .carry = par_identity(collective)};
    if (collective->is_scan)
        item.elements = collective->target;
    if (job->gathering->units != BY_PROCESS)
        return item;
    if (!collective->is_scan)
        item.elements =
            par_scratch(par_times(job->count, par_element_size(collective)), job->plan->site);
    if (collective->parts != PAR_EVERY)
        par_fill_identity(collective, item.elements, job->count);
    return item;
}

void par_open_gathering(ParJob *job, const ParCollective *collectives, int count) {
    bool has_scan = false;
    for (int k = 0; k < count; k++)
        has_scan |= collectives[k].is_scan;
    uint64_t blocks = parts_needed(job->count, PAR_BLOCK);
    size_t head = sizeof(Gathering) + (size_t)count * sizeof(Gathered);
    Gathering *gathering = job->gathering =
        par_scratch(head + (size_t)count * blocks * sizeof(ParPartial), job->plan->site);
    Units units = choose_units(job, has_scan);
    uint64_t link_length = units == BY_LINK ? LONG_LINK : 1;
    uint64_t links = parts_needed(blocks, link_length);
    *gathering = (Gathering){.units = units, .link_length = link_length, .count = count};
    ParPartial *totals = (ParPartial *)&gathering->items[count];
    for (int k = 0; k < count; k++)
        gathering->items[k] = gather(job, &collectives[k], totals + (size_t)k * blocks);
    if (has_scan)
        gathering->chain =
            par_open_chain(&stages, links, SCAN_COST * PAR_BLOCK * link_length, job->plan->site);
    if (units != BY_PROCESS) {
        job->units = links;
        job->unit_cost = par_times(job->unit_cost, processes_in(job, (Blocks){0, link_length}));
    }
}

static void find_totals(const ParJob *job, Blocks all) {
    start_scans(job, all);
    for (int k = 0; k < job->gathering->count; k++) {
        const Gathered *item = &job->gathering->items[k];
        if (item->collective.is_scan)
            continue;
        for (uint64_t block = 0; block < all.to; block++)
            item->totals[block] = par_fold(&item->collective, element_at(item, block * PAR_BLOCK),
                                           processes_in(job, (Blocks){block, block + 1}));
        par_release(item->elements);
    }
}

void par_close_gathering(const ParJob *job) {
    Gathering *gathering = job->gathering;
    Blocks all = {0, parts_needed(job->count, PAR_BLOCK)};
    if (gathering->units == BY_PROCESS)
        find_totals(job, all);
    if (gathering->chain)
        par_close_chain(gathering->chain, job);
    else
        carry_through(job, all);
    for (int k = 0; k < gathering->count; k++) {
        const Gathered *item = &gathering->items[k];
        if (!item->collective.is_scan)
            par_store(&item->collective, item->collective.target, item->carry);
    }
    par_release(gathering);
}
