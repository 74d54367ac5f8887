// --cost: the steps, work and processes of a run on an ideal machine with a processor for each
// process. Asynchronous processes overlap, and so do subgroups unless one touches what an earlier
// one stored to, or stores to what an earlier one touched.
#pragma once

#include "interp/observe.h"

// What one task has used so far.
typedef struct {
    int64_t steps;       // from the start of the program
    int64_t alive, peak; // processes below it
    Split *split;        // the innermost that it runs in
} Effort;

static inline void effort_add_processes(Effort *effort, int64_t count) {
    effort->alive += count;
    if (effort->alive > effort->peak)
        effort->peak = effort->alive;
}

Effort effort_of_child(const Effort *parent);
// Adds an ended child to those of its FORALL, and then all of those to their parent.
void effort_gather(Effort *children, const Effort *child);
void effort_join(Effort *parent, const Effort *children);

typedef struct Cost Cost;

Cost *cost_create(Machine *machine);
void cost_step(Cost *cost, const Group *group);
void cost_access(Cost *cost, const Group *group, AccessKind kind, const Value *places);
void cost_release(Cost *cost, Value place);
Split *cost_split(Cost *cost, Task *task);
void cost_subgroup(Split *split);
void cost_join(Split *split);
void cost_print(const Cost *cost);
