// The accesses of a group's steps in the order of the text, each with a time, and the bounds that
// their dependences put on those times.
#pragma once

#include "lower/sync/ledger.h"

typedef struct {
    const Group *group;
    const Scope *shared; // the loops that are at one iteration throughout
    Timeline *timeline;  // gets a cut for each dependence that delayed an access
    size_t count;
    Ledger all, indirect;
    Map by_variable;
    TimedAccesses candidates; // for the access at hand
} Timing;

// Those accesses of a footprint that can be in a dependence.
TimedAccesses timing_select(const Timing *timing, const Node *node, const Footprint *footprint);
// Appends accesses that happen together, at the first time from `ready` on that all earlier ones
// allow and that `round_up` accepts. Returns that time.
int timing_enter(Timing *timing, TimedAccesses accesses, int ready, int (*round_up)(int));
// The latest time for accesses that the later ones allow; INT_MAX if any time will do. It is never
// before their present time.
int timing_deadline(Timing *timing, TimedAccesses accesses);
