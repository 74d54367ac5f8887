// REDUCE and SCAN over the processes of all nodes. Where the order cannot matter, each node sends
// one partial result to node 0. Otherwise the language's blocks of positions are folded whole: the
// *leader* of a block, which has its first process, collects the values that other nodes have.
// Node 0 combines the blocks' totals in order, and for a scan all of this then runs backwards.
#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/run.h"
#include "runtime/threads/folding.h"

#include <stdlib.h>
#include <string.h>

// A block that a node leads.
typedef struct {
    uint64_t number;
    bool is_own;      // all of it
    char *values;     // of a scan that is not the node's own, once they are collected
    ParPartial total; // and later the carry into it
} Led;

typedef struct {
    ParPartial partial; // where the order does not matter
    PAR_LIST(Led) blocks;
} Part;

// What the crew that is running has made of a collective.
typedef struct {
    ParPartial
        *partials;   // for each share; or, for each 1024 processes, of the block that starts there
    bool *is_folded; // whether there is such a block
    char *values;    // the others, for each process
} Harvest;

static PAR_LIST(Part) parts; // for each crew and each collective
static PAR_LIST(Harvest) harvests;

static bool is_ordered(const ParCollective *collective) {
    return collective->is_scan || (par_combines_reals(collective) && collective->op <= PAR_PRODUCT);
}

static size_t partial_size(const ParCollective *collective) {
    return par_combines_reals(collective) ? sizeof(double) : sizeof(ParWide);
}

static Part *part_of(const ParPhaseRun *run, const ParCrew *crew, int collective) {
    return &parts.items[(crew - run->route->crews.items) * run->collective_count + collective];
}

static uint64_t end_of_block(const ParPhaseRun *run, uint64_t position) {
    uint64_t end = (position / PAR_BLOCK + 1) * PAR_BLOCK;
    return end < run->job.count ? end : run->job.count;
}

// The front of a span, as far as it stays in one block.
static ParSpan take_chunk(const ParPhaseRun *run, ParSpan *span) {
    uint64_t end = end_of_block(run, span->from);
    ParSpan chunk = {span->from, end < span->to ? end : span->to, span->before};
    *span = (ParSpan){chunk.to, span->to, span->before + chunk.to - chunk.from};
    return chunk;
}

static bool is_whole_block(const ParPhaseRun *run, ParSpan chunk) {
    return chunk.from % PAR_BLOCK == 0 && chunk.to == end_of_block(run, chunk.from);
}

// The node of a process, and how many of the next, up to `end`, it has too.
static int node_at(const ParPhaseRun *run, uint64_t position, uint64_t end, uint64_t *count) {
    ParStretch stretch = par_stretch(&run->route->description->placement, (int64_t)position, 1);
    *count = (uint64_t)stretch.count < end - position ? (uint64_t)stretch.count : end - position;
    return run->route->nodes[stretch.place];
}

static int leader_of(const ParPhaseRun *run, uint64_t block) {
    return node_at(run, block * PAR_BLOCK, run->job.count, &(uint64_t){0});
}

static char *scanned_at(const ParCollective *collective, uint64_t position) {
    return (char *)collective->target + position * par_element_size(collective);
}

// ---- While the processes run

void par_open_collectives(const ParPhaseRun *run) {
    size_t count = run->route->crews.count * (size_t)run->collective_count;
    while (parts.count < count)
        PAR_PUSH(&parts, (Part){0});
    PAR_RESERVE(&harvests, (size_t)run->collective_count);
}

void par_begin_contributions(const ParPhaseRun *run, const ParCrew *crew) {
    uint64_t count = par_processes_in(&crew->outer);
    ParSite site = run->job.plan->site;
    for (int k = 0; k < run->collective_count; k++) {
        const ParCollective *collective = &run->collectives[k];
        size_t partials =
            is_ordered(collective) ? count / PAR_BLOCK + 1 : (size_t)par_most_shares();
        bool keeps_values = is_ordered(collective) && !collective->is_scan;
        harvests.items[k] =
            (Harvest){par_scratch(partials * sizeof(ParPartial), site), par_zeroed(partials, site),
                      par_scratch(keeps_values ? count * par_element_size(collective) : 0, site)};
        for (size_t p = 0; p < partials; p++)
            harvests.items[k].partials[p] = par_identity(collective);
    }
}

// NULL if the chunk's values can be folded at once.
static void *lasting_place(const ParPhaseRun *run, int k, ParSpan chunk) {
    const ParCollective *collective = &run->collectives[k];
    if (par_present_stage > 0 || !is_ordered(collective))
        return NULL;
    if (collective->is_scan)
        return scanned_at(collective, chunk.from);
    return is_whole_block(run, chunk)
               ? NULL
               : harvests.items[k].values + chunk.before * par_element_size(collective);
}

static void fold_chunk(const ParPhaseRun *run, int k, int share, ParSpan chunk,
                       const void *values) {
    const ParCollective *collective = &run->collectives[k];
    ParPartial total = collective->parts == PAR_FOLDED
                           ? par_load(collective, values)
                           : par_fold(collective, values, chunk.to - chunk.from);
    Harvest *harvest = &harvests.items[k];
    if (is_ordered(collective)) {
        harvest->partials[chunk.before / PAR_BLOCK] = total;
        harvest->is_folded[chunk.before / PAR_BLOCK] = true;
    } else {
        harvest->partials[share] = par_join(collective, harvest->partials[share], total);
    }
}

void par_run_contributing(const ParPhaseRun *run, int share, ParSpan span) {
    int count = run->collective_count;
    uint64_t buffers[count][PAR_BLOCK];
    void *places[count];
    while (span.from < span.to) {
        ParSpan chunk = take_chunk(run, &span);
        for (int k = 0; k < count; k++) {
            const ParCollective *collective = &run->collectives[k];
            places[k] = lasting_place(run, k, chunk);
            places[k] = places[k] ? places[k] : buffers[k];
            if (collective->parts != PAR_EVERY)
                par_fill_identity(collective, places[k],
                                  collective->parts == PAR_FOLDED ? 1 : chunk.to - chunk.from);
        }
        run->job.plan->body(&(ParWork){run->job.ranges, chunk.from, chunk.to, places});
        for (int k = 0; k < count && par_present_stage == 0; k++)
            if (places[k] == buffers[k])
                fold_chunk(run, k, share, chunk, buffers[k]);
    }
}

static ParPartial total_of(const ParCollective *collective, void *values, size_t count) {
    if (!collective->is_scan)
        return par_fold(collective, values, count);
    ParPartial total;
    par_start_scan(collective, values, count, &total);
    return total;
}

static void sort_out_chunk(const ParPhaseRun *run, int k, ParSpan chunk, Part *part) {
    const ParCollective *collective = &run->collectives[k];
    const Harvest *harvest = &harvests.items[k];
    size_t count = chunk.to - chunk.from;
    size_t size = par_element_size(collective);
    char *values = collective->is_scan ? scanned_at(collective, chunk.from)
                                       : harvest->values + chunk.before * size;
    Led led = {chunk.from / PAR_BLOCK, .is_own = is_whole_block(run, chunk)};
    if (!led.is_own)
        memcpy(par_mail_to(leader_of(run, led.number), count * size), values, count * size);
    else if (harvest->is_folded[chunk.before / PAR_BLOCK])
        led.total = harvest->partials[chunk.before / PAR_BLOCK];
    else
        led.total = total_of(collective, values, count);
    if (chunk.from % PAR_BLOCK == 0)
        PAR_PUSH(&part->blocks, led);
}

void par_end_contributions(const ParPhaseRun *run, const ParCrew *crew) {
    for (int k = 0; k < run->collective_count; k++) {
        const ParCollective *collective = &run->collectives[k];
        const Harvest *harvest = &harvests.items[k];
        Part *part = part_of(run, crew, k);
        part->blocks.count = 0;
        part->partial = par_identity(collective);
        for (int share = 0; !is_ordered(collective) && share < par_most_shares(); share++)
            part->partial = par_join(collective, part->partial, harvest->partials[share]);
        for (size_t s = 0; is_ordered(collective) && s < crew->outer.count; s++)
            for (ParSpan span = crew->outer.items[s]; span.from < span.to;)
                sort_out_chunk(run, k, take_chunk(run, &span), part);
        par_release(harvest->partials);
        par_release(harvest->is_folded);
        par_release(harvest->values);
    }
    par_seal_mail(crew->node);
}

// ---- The rounds. In each, what a node reads from another comes in the order in which it was
// written.

typedef void Step(const ParPhaseRun *run, const ParCollective *collective, const ParCrew *crew,
                  Part *part, const ParInbox *inbox);

static void step_all_crews(const ParPhaseRun *run, Step *step) {
    PAR_EACH (crew, run->route->crews) {
        ParInbox inbox = par_inbox(crew->node);
        for (int k = 0; k < run->collective_count; k++)
            step(run, &run->collectives[k], crew, part_of(run, crew, k), &inbox);
        par_seal_mail(crew->node);
    }
}

static void mail_partial(const ParCollective *collective, int to, ParPartial partial) {
    memcpy(par_mail_to(to, partial_size(collective)), &partial, partial_size(collective));
}

static ParPartial read_partial(const ParCollective *collective, const ParInbox *inbox, int from) {
    ParPartial partial = {0};
    memcpy(&partial, par_read_mail(inbox, from, partial_size(collective)),
           partial_size(collective));
    return partial;
}

static void collect_block(const ParPhaseRun *run, const ParCollective *collective, Led *led,
                          const ParInbox *inbox) {
    uint64_t first = led->number * PAR_BLOCK;
    uint64_t end = end_of_block(run, first);
    size_t size = par_element_size(collective);
    led->values = par_scratch(PAR_BLOCK * size, collective->site);
    for (uint64_t position = first, count; position < end; position += count) {
        int node = node_at(run, position, end, &count);
        memcpy(led->values + (position - first) * size, par_read_mail(inbox, node, count * size),
               count * size);
    }
    led->total = total_of(collective, led->values, end - first);
    if (!collective->is_scan)
        par_release(led->values);
}

static void report_totals(const ParPhaseRun *run, const ParCollective *collective,
                          const ParCrew *crew, Part *part, const ParInbox *inbox) {
    (void)crew;
    if (!is_ordered(collective))
        mail_partial(collective, 0, part->partial);
    PAR_EACH (led, part->blocks) {
        if (!led->is_own)
            collect_block(run, collective, led, inbox);
        mail_partial(collective, 0, led->total);
    }
}

static void combine_totals(const ParPhaseRun *run, ParPartial *results) {
    ParInbox inbox = par_inbox(0);
    for (int k = 0; k < run->collective_count; k++) {
        const ParCollective *collective = &run->collectives[k];
        ParPartial carry = par_identity(collective);
        for (size_t m = 0; !is_ordered(collective) && m < inbox.count; m++)
            carry =
                par_join(collective, carry, read_partial(collective, &inbox, inbox.items[m].from));
        for (uint64_t block = 0; is_ordered(collective) && block * PAR_BLOCK < run->job.count;
             block++) {
            int leader = leader_of(run, block);
            if (collective->is_scan)
                mail_partial(collective, leader, carry);
            carry = par_join(collective, carry, read_partial(collective, &inbox, leader));
        }
        results[k] = carry;
    }
    par_seal_mail(0);
}

static void finish_blocks(const ParPhaseRun *run, const ParCollective *collective,
                          const ParCrew *crew, Part *part, const ParInbox *inbox) {
    (void)crew;
    size_t size = par_element_size(collective);
    for (size_t b = 0; collective->is_scan && b < part->blocks.count; b++) {
        const Led *led = &part->blocks.items[b];
        uint64_t first = led->number * PAR_BLOCK;
        uint64_t end = end_of_block(run, first);
        par_finish_scan(collective, led->is_own ? scanned_at(collective, first) : led->values,
                        end - first, read_partial(collective, inbox, 0));
        if (led->is_own)
            continue;
        for (uint64_t position = first, count; position < end; position += count) {
            int node = node_at(run, position, end, &count);
            memcpy(par_mail_to(node, count * size), led->values + (position - first) * size,
                   count * size);
        }
        par_release(led->values);
    }
}

static void take_results(const ParPhaseRun *run, const ParCollective *collective,
                         const ParCrew *crew, Part *part, const ParInbox *inbox) {
    (void)part;
    for (size_t s = 0; collective->is_scan && s < crew->outer.count; s++)
        for (ParSpan span = crew->outer.items[s]; span.from < span.to;) {
            ParSpan chunk = take_chunk(run, &span);
            size_t size = (chunk.to - chunk.from) * par_element_size(collective);
            if (!is_whole_block(run, chunk))
                memcpy(scanned_at(collective, chunk.from),
                       par_read_mail(inbox, leader_of(run, chunk.from / PAR_BLOCK), size), size);
        }
}

void par_close_collectives(const ParPhaseRun *run, ParPartial *results) {
    ParSite site = run->job.plan->site;
    bool has_order = false;
    bool has_scan = false;
    for (int k = 0; k < run->collective_count; k++) {
        has_order |= is_ordered(&run->collectives[k]);
        has_scan |= run->collectives[k].is_scan;
    }
    if (has_order)
        par_swap_mail(site);
    step_all_crews(run, report_totals);
    par_swap_mail(site);
    if (par_is_hosted(0))
        combine_totals(run, results);
    if (!has_scan)
        return;
    par_swap_mail(site);
    step_all_crews(run, finish_blocks);
    par_swap_mail(site);
    step_all_crews(run, take_results);
}
