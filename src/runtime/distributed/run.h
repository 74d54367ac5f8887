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
    uint64_t lot, lot_count; // the processes of each crew run in so many equal lots, in turn
} ParPhaseRun;

// ---- crews.c

// Runs the present lot of some of a node's processes, on all the host's workers. They take equal
// shares, the same ones each time.
void par_run_crew(const ParPhaseRun *run, const ParCrew *crew, const ParSpans *spans);
// How many shares a crew can have.
int par_most_shares(void);

// ---- gathers.c

// How many lots a phase takes.
uint64_t par_count_lots(const ParPhaseRun *run);
// Runs the stages of a lot, after which each share's streams are full.
void par_gather(const ParPhaseRun *run);
// Makes a share's streams the thread's, at their beginnings.
void par_use_gathered(const ParPhaseRun *run, const ParCrew *crew, int share);

// ---- stores.c

// Before the processes run; after those of a node have; after all have.
void par_open_remote_stores(const ParPhaseRun *run);
void par_set_stores_aside(const ParCrew *crew);
void par_send_stores(const ParPhaseRun *run);
// On the first host: notes that delivering those stores will change the block.
void par_expect_posts(const void *handle, ParBlock *block);

// ---- collectives.c. The same three moments, and in between each span of a share.

void par_open_collectives(const ParPhaseRun *run);
void par_begin_contributions(const ParPhaseRun *run, const ParCrew *crew);
void par_run_contributing(const ParPhaseRun *run, int share, ParSpan span);
void par_end_contributions(const ParPhaseRun *run, const ParCrew *crew);
// Completes the scans. On the first host, the results of the reductions go to `results`.
void par_close_collectives(const ParPhaseRun *run, ParPartial *results);
