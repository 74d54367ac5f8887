// The accesses of a group's steps in the order of the text, each with a time, and the bounds that
// their dependences put on those times.
#pragma once

#include "lower/sync/group.h"

typedef struct {
    Access access;
    const Node *node;
    size_t order;
    int time;
} TimedAccess;

typedef VEC(TimedAccess *) TimedAccesses;

typedef struct {
    const Group *group;
    const Scope *shared; // the loops that are at one iteration throughout
    Timeline *timeline;  // gets a cut for each dependence that delayed an access
    size_t count;
    TimedAccesses all, indirect;
    Map by_variable;
} Timing;

// Those accesses of a footprint that can be in a dependence.
TimedAccesses timing_select(const Timing *timing, const Node *node, const Footprint *footprint);
// Appends accesses that happen together, at the first time from `ready` on that all earlier ones
// allow and that `round_up` accepts. Returns that time.
int timing_enter(Timing *timing, TimedAccesses accesses, int ready, int (*round_up)(int));
// The latest time for accesses that the later ones allow; INT_MAX if any time will do.
int timing_deadline(const Timing *timing, TimedAccesses accesses);
