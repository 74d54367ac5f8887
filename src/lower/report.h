// What lowering did to each FORALL of the source, and why: the facts behind `parc explain`.
#pragma once

#include "base/map.h"
#include "ir/ir.h"

typedef enum {
    REASON_FLOW,       // a store, then another process's read
    REASON_ANTI,       // a read, then another process's store
    REASON_OUTPUT,     // two processes' stores
    REASON_COLLECTIVE, // REDUCE or SCAN needs everyone's value
    REASON_CONTROL,    // the group has to agree whether a loop goes on
    REASON_CALL,       // the group calls a procedure together, or a C function in order
    REASON_KEPT,       // --no-elim
} ReasonKind;

typedef struct {
    ReasonKind kind;
    const char *variable;
    Span from, to; // the two accesses
} Reason;

typedef struct {
    const char *name;
    const Type *type; // of one element
    Span holds;       // the value that it carries across a barrier
} Temporary;

typedef struct {
    const char *name;
    const Type *type;
} ArrayUse;

// An innermost loop of the generated code.
typedef struct {
    int line;
    const char *obstacle; // NULL if it is written to be vectorised
} LoopNote;

typedef enum {
    OPTIMISATION_REORDERED,
    OPTIMISATION_FUSED,
    OPTIMISATION_SNAPSHOT,
    OPTIMISATION_DIRECT_SCAN,
    OPTIMISATION_LOOP_SUNK,
    OPTIMISATION_IN_PLACE,
    OPTIMISATION_TIME_TILED,
    OPTIMISATION_ROTATED,
    OPTIMISATION_PIVOTS_BLOCKED,
    OPTIMISATION_REGISTER_TILED,
    OPTIMISATION_ROWS_JAMMED,
    OPTIMISATION_BYTE_CELLS,
    OPTIMISATION_GANGED,
    OPTIMISATION_MASKED,
    OPTIMISATION_EDGES_SPLIT,
    OPTIMISATION_CHECKS_HOISTED,
    OPTIMISATION_BUTTERFLY,
    OPTIMISATION_NARROW_LANES,
    OPTIMISATION_LOCAL_SUMS,
    OPTIMISATION_LOCAL_HISTOGRAM,
    OPTIMISATION_PREFETCHED,
    OPTIMISATION_SIEVED,
    OPTIMISATION_COUNT,
} Optimisation;

// How the processes of a distributed FORALL get at a variable.
typedef enum {
    TRAVEL_HOME,     // they run where its elements are
    TRAVEL_SECTION,  // what is elsewhere, such as a halo, is known beforehand and sent ahead
    TRAVEL_WHOLE,    // the same, but a subscript is unknown, so all along it is sent
    TRAVEL_GATHERED, // a first pass finds the elements, and asks their owners in one batch
    TRAVEL_SENT,     // stores and contributions go to the owners in one batch
} TravelKind;

typedef struct {
    const char *name;
    TravelKind kind;
} Travel;

typedef struct {
    const ForallOrigin *origin;
    const ForallOrigin *part_of; // the outer SYNC that this one's figures count towards, or NULL
    size_t sync_points;          // the barriers of --no-elim
    VEC(Reason) barriers;        // those left, in the order of the lowered text
    VEC(Temporary) temporaries;
    VEC(ArrayUse) arrays;
    Map array_names; // of those and of the temporaries
    VEC(LoopNote) loops;
    unsigned optimisations;          // a bit for each
    const ForallOrigin *merged_into; // the outer FORALL that shares its loops with it, or NULL
    bool is_scheduled;               // false if no code was made for it on its own
    Schedule schedule;
    // On a distributed target. A FORALL that has neither is nested, and runs where its parent does.
    bool is_distributed;  // some phase of it is
    const char *obstacle; // why some phase runs on node 0 alone, as "it prints"; or NULL
    VEC(Travel) travels;
} ForallReport;

typedef struct Counting Counting;

// A zeroed report is empty.
typedef struct {
    bool counts_sync_points; // which takes a second lowering
    Map foralls;
    Counting *counting; // for the simulator: what its counters of operations stand for
} Report;

// Counts the barriers and temporaries of a part towards the whole.
void report_merge(Arena *arena, ForallReport *whole, const ForallReport *part);

// Makes the entry if there is none yet.
ForallReport *report_for(Arena *arena, Report *report, const ForallOrigin *origin);
