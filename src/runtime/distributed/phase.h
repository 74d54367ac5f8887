// A distributed FORALL as compiled code sees it. Serial code describes what the processes access.
// From that the runtime works out where they run, and what must travel before and after.
#pragma once

#include "runtime/distributed/list.h"
#include "runtime/threads/collective.h"

enum { PAR_MOST_INDICES = 4 };

// The values that a subscript may have in one process. They start as [from..to] plus `by` times the
// process's indices, and then go through each further step that is given, in order. Values outside
// the array do not count. Neither this struct nor the next has gaps, so both compare as bytes.
typedef struct {
    int64_t stride, low, high; // of the array's dimension
    int64_t from, to;
    int64_t by[PAR_MOST_INDICES];
    int64_t divisor;                 // DIV
    int64_t is_wrapped, modulus;     // MOD; 2 for REM, which is the same on values from 0 on
    int64_t shift;                   // +
    int64_t is_clamped, least, most; // MAX and MIN
} ParSubscript;

typedef enum {
    PAR_GUIDES, // no access, but the processes might run there
    // The subscripts say what travels.
    PAR_READS,
    PAR_MAY_STORE,
    PAR_STORES, // every element that they describe
    // The processes say it themselves, by the functions below.
    PAR_GATHERS,
    PAR_PUTS,
    PAR_POSTS,
    PAR_ADDS,
    PAR_INCLUDES,
    PAR_EXCLUDES,
} ParUse;

// What INC and DEC must know of their target.
typedef struct {
    ParWide low, high;
    bool is_unsigned;
    const char *subject; // NULL if the total is not checked
    ParSite site;
} ParCounting;

typedef struct {
    int64_t use;
    void *base;
    int64_t offset, size; // of an element: past its subscripts, and in all; -1 for a whole array
    int64_t unit;         // of a store: the size of the scalars that it writes, or 1
    int64_t extent; // unless 0, the bytes from the base on, of which subscripts may claim more
    int64_t claim;  // the processes run at the elements of the access with the highest
    int64_t stage;  // that finds the elements to gather
    int64_t
        after_leader; // unless 0, the access so far before it wants the same elements of its array
    const ParCounting *counting;
    const void *stores; // to which it posts
    int64_t rank;
    const ParSubscript *subscripts;
} ParAccess;

// What each host remembers of a FORALL's last runs.
typedef struct ParRoutes ParRoutes;

typedef struct {
    const ParPlan *plan;
    ParRoutes **routes;
    const void *captures;
    const ParAccess *accesses;
    int access_count;
    const ParCollective *collectives;
    int collective_count;
} ParPhase;

void par_phase(const ParPhase *phase);
// Has every host run all the processes, on its own copy of what they read. If some of that is the
// first host's alone, they run only there.
void par_run_everywhere(const ParPhase *phase);
// Runs them all on node 0, which borrows what they access.
void par_run_at_home(const ParPhase *phase);

// ---- For the processes. The first argument is the number of an access.

// The body runs once for each stage from 1 on, only to say what it will want. Stage 0 is the real
// run. Every stage meets the wishes of an access in the same order.
extern int par_present_stage;

static inline int64_t par_stage(void) {
    return par_present_stage;
}

// What one share of a node's processes wants by one access.
typedef struct {
    PAR_LIST(uint64_t) wishes;
    PAR_LIST(uint32_t) slots; // for each wish, where its value is
    PAR_LIST(struct ParBatch) batches;
    PAR_LIST(char) values; // batch after batch
    const uint32_t *next_slot;
} ParGathered;

extern PAR_PER_THREAD ParGathered *par_gathered;

static inline void par_want(int64_t access, const void *place) {
    PAR_PUSH(&par_gathered[access].wishes, (uintptr_t)place);
}

// The value at the next place that was wanted.
static inline void *par_take(int64_t access, int64_t size) {
    ParGathered *gathered = &par_gathered[access];
    return gathered->values.items + *gathered->next_slot++ * size;
}

// These two give room for a value, which goes to the place after the phase, or by
// par_deliver_posts.
void *par_put(int64_t access, void *place);
void *par_put_ranked(int64_t access, void *place, int64_t rank);
// INC by an amount, or INCL or EXCL of a bit.
void par_contribute(ParWide amount, int64_t access, void *place);

// Serial code calls this in place of par_deliver.
void par_deliver_posts(void *stores);
