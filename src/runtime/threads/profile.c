#include "runtime/threads/profile.h"

#include "runtime/core/clock.h"
#include "runtime/core/failure.h"
#include "runtime/core/memory.h"
#include "runtime/threads/pool.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// All times are nanoseconds.
typedef struct {
    ParSite site;
    uint64_t phases, time;
    uint64_t wait;    // the mean of the workers that took part
    uint64_t staffed; // the time, multiplied by their number
} Row;

typedef struct {
    PAR_APART _Atomic uint64_t busy; // added to by its worker, and emptied by worker 0
} Clock;

bool par_is_profiling;
static Clock *clocks;
static PAR_PER_THREAD uint64_t busy_since; // 0 while the worker waits

// Written by worker 0 in serial code. It stays in its phase if another worker ends the program.
static void *rows; // a tree, in the order of the text
static Row unplaced, *latest;
static uint64_t program_start, phase_start;
static int depth, widest_site;

void par_start_profile(void) {
    size_t bytes = (size_t)par_pool.size * sizeof(Clock);
    clocks = aligned_alloc(_Alignof(Clock), bytes);
    if (!clocks)
        par_fail_memory(NULL);
    memset(clocks, 0, bytes);
    par_is_profiling = true;
    program_start = par_nanoseconds();
}

// ---- Measuring

// Relaxed: a statistic. One that arrives late counts towards the next phase.
static void stop_clock(uint64_t time) {
    atomic_fetch_add_explicit(&clocks[par_worker->number].busy, time - busy_since,
                              memory_order_relaxed);
    busy_since = 0;
}

void par_profile_busy(bool is_busy) {
    if (is_busy && !busy_since)
        busy_since = par_nanoseconds();
    else if (!is_busy && busy_since)
        stop_clock(par_nanoseconds());
}

void par_profile_begin(ParSite site) {
    if (depth++ > 0)
        return;
    unplaced.site = site ? site : par_self.library_call;
    busy_since = phase_start = par_nanoseconds();
}

static int by_site(const void *left, const void *right) {
    ParSite a = ((const Row *)left)->site;
    ParSite b = ((const Row *)right)->site;
    return a == b ? 0 : strverscmp(a, b);
}

static Row *row_for(ParSite site) {
    Row **found = tfind(&(Row){.site = site}, &rows, by_site);
    if (found)
        return *found;
    Row *row = par_zeroed(sizeof *row, site);
    row->site = site;
    if (!tsearch(row, &rows, by_site))
        par_fail_memory(site);
    if ((int)strlen(site) > widest_site)
        widest_site = (int)strlen(site);
    return row;
}

static void add_to(Row *sum, const Row *part) {
    sum->phases += part->phases;
    sum->time += part->time;
    sum->wait += part->wait;
    sum->staffed += part->staffed;
}

static void close_phase(uint64_t end, bool is_barrier) {
    uint64_t time = end - phase_start;
    uint64_t workers = 0;
    uint64_t wait = 0;
    for (int k = 0; k < par_pool.size; k++) {
        uint64_t busy = atomic_exchange_explicit(&clocks[k].busy, 0, memory_order_relaxed);
        workers += busy > 0;
        wait += busy > 0 && busy < time ? time - busy : 0;
    }
    workers += workers == 0;
    add_to(&unplaced, &(Row){NULL, is_barrier, time, wait / workers, time * workers});
    if (!unplaced.site)
        return;
    latest = is_barrier || !latest ? row_for(unplaced.site) : latest;
    add_to(latest, &unplaced);
    unplaced = (Row){0};
}

void par_profile_end(bool is_barrier) {
    if (--depth > 0)
        return;
    uint64_t end = par_nanoseconds();
    stop_clock(end);
    close_phase(end, is_barrier);
}

// ---- The table

typedef struct {
    uint64_t whole;
    Row foralls;
} Totals;

static void print_time(const char *name, uint64_t time, const Totals *totals) {
    fprintf(stderr, "%-*s %12.3f %6.1f%%", widest_site, name, (double)time / 1e6,
            100 * (double)time / (double)totals->whole);
}

static void print_row(const void *node, VISIT visit, void *context) {
    if (visit != postorder && visit != leaf)
        return;
    const Row *row = *(const Row *const *)node;
    Totals *totals = context;
    add_to(&totals->foralls, row);
    print_time(row->site, row->time, totals);
    fprintf(stderr, " %18.3f %10" PRIu64 " %8.1f\n", (double)row->wait / 1e6, row->phases,
            row->time ? (double)row->staffed / (double)row->time : 1);
}

void par_print_profile(void) {
    static const char SERIAL[] = "serial code";
    uint64_t end = par_nanoseconds();
    if (depth > 0)
        close_phase(end, true);
    Totals totals = {.whole = end - program_start};
    if (widest_site < (int)strlen(SERIAL))
        widest_site = (int)strlen(SERIAL);
    fprintf(stderr, "%-*s %12s %7s %18s %10s %8s\n", widest_site, "FORALL", "time (ms)", "share",
            "barrier wait (ms)", "phases", "threads");
    twalk_r(rows, print_row, &totals);
    print_time(SERIAL, totals.whole - totals.foralls.time, &totals);
    fputc('\n', stderr);
    print_time("total", totals.whole, &totals);
    fprintf(stderr, " %18.3f %10" PRIu64 "\n", (double)totals.foralls.wait / 1e6,
            totals.foralls.phases);
}
