// One run of a phase on one host, and the parts of the runtime that take a share in it.
#pragma once

#include "runtime/distributed/mail.h"
#include "runtime/distributed/route.h"
#include "runtime/threads/folding.h"

typedef struct {
    ParJob job;
    ParRoute *route;
    const ParCollective *collectives;
    int collective_count;
    int stage_count;
} ParPhaseRun;

// ---- crews.c

// Runs some of a node's processes, on all the host's workers. They take equal shares, the same
// ones each time.
void par_run_crew(const ParPhaseRun *run, const ParCrew *crew, const ParSpans *spans);
// How many shares a crew can have.
int par_most_shares(void);

// ---- gathers.c

// Runs the stages, after which each share's streams are full.
void par_gather(const ParPhaseRun *run);
// Makes a share's streams the thread's, at their beginnings.
void par_use_gathered(const ParPhaseRun *run, const ParCrew *crew, int share);

// A place and the number of the access that it belongs to, in one word.
enum { PAR_ACCESS_SHIFT = 48 };

static inline uint64_t par_label(int64_t access, const void *place) {
    return (uint64_t)access << PAR_ACCESS_SHIFT | (uintptr_t)place;
}

static inline char *par_labelled_place(uint64_t label) {
    return (char *)(uintptr_t)(label & (((uint64_t)1 << PAR_ACCESS_SHIFT) - 1)); // NOLINT
}

// The owner of an element. A pattern with one axis, which is usual, needs no call.
static inline int par_owner_of(const ParBlock *block, const char *place) {
    if (!block)
        return 0;
    const ParLayout *layout = &block->layout;
    uint64_t offset = (uint64_t)(place - block->start);
    if (layout->axis_count != 1 || layout->rank > 0 || layout->axes->is_random ||
        offset >= (uint64_t)layout->axes->wrap)
        return block->nodes[par_stretch(layout, (int64_t)offset, 0).place];
    uint64_t piece = offset / (uint64_t)layout->axes->width;
    return block
        ->nodes[piece < (uint64_t)layout->axes->nodes ? piece
                                                      : piece % (uint64_t)layout->axes->nodes];
}

// ---- stores.c

// Before the processes run; after those of a node have; after all have.
void par_open_remote_stores(const ParPhaseRun *run);
void par_set_stores_aside(const ParCrew *crew);
void par_send_stores(const ParPhaseRun *run);
// On the first host: notes that delivering those stores will change the block.
void par_expect_posts(const void *handle, const ParBlock *block);

// ---- collectives.c. The same three moments, and in between each span of a share.

void par_open_collectives(const ParPhaseRun *run);
void par_begin_contributions(const ParPhaseRun *run, const ParCrew *crew);
void par_run_contributing(const ParPhaseRun *run, int share, ParSpan span);
void par_end_contributions(const ParPhaseRun *run, const ParCrew *crew);
// Completes the scans. On the first host, the results of the reductions go to `results`.
void par_close_collectives(const ParPhaseRun *run, ParPartial *results);
