#include "interp/cost.h"

#include "interp/shadow.h"
#include "interp/task.h"

#include <inttypes.h>
#include <stdio.h>

// Counts the subgroups that have started, so it tells in which one an access was made.
typedef uint64_t Stamp;

typedef struct {
    Stamp read, stored;
} ByteHistory;

struct Cost {
    Machine *machine;
    int64_t work;
    Stamp now;
    Shadow bytes; // kept only while a group is split
};

struct Split {
    Cost *cost;
    Task *task;
    Split *outer;
    Split *outer_with_past; // the next one out that has had an earlier subgroup
    Stamp first, current;   // of its first subgroup and of the running one; 0 before the first
    int64_t start, end;     // steps when it split, and when the subgroups so far have all ended
    bool must_wait;         // the running subgroup depends on an earlier one
};

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

Effort effort_of_child(const Effort *parent) {
    return (Effort){.steps = parent->steps, .split = parent->split};
}

void effort_gather(Effort *children, const Effort *child) {
    children->steps = later(children->steps, child->steps);
    children->peak += 1 + child->peak;
}

void effort_join(Effort *parent, const Effort *children) {
    parent->steps = children->steps;
    parent->peak = later(parent->peak, parent->alive + children->peak);
}

Cost *cost_create(Machine *machine) {
    return NEW(machine->arena, Cost, .machine = machine,
               .bytes = {&machine->pool, machine->arena, sizeof(ByteHistory)});
}

void cost_step(Cost *cost, const Group *group) {
    group->task->effort.steps++;
    cost->work += (int64_t)group->count;
}

// The split in one of whose earlier subgroups an access was made, or NULL.
static Split *split_that_saw(Split *split, Stamp stamp) {
    while (split && stamp < split->first)
        split = split->outer_with_past;
    return split && stamp < split->current ? split : NULL;
}

static void depend_on(Split *innermost, Stamp stamp) {
    Split *split = stamp ? split_that_saw(innermost, stamp) : NULL;
    if (split)
        split->must_wait = true;
}

void cost_access(Cost *cost, const Group *group, AccessKind kind, const Value *places) {
    Split *split = group->task->effort.split;
    for (size_t k = 0; split && k < group->count; k++)
        for (size_t at = 0; at < places[k].size; at++) {
            ByteHistory *history = shadow_record(&cost->bytes, (uintptr_t)places[k].bytes + at);
            depend_on(split, history->stored);
            if (kind != ACCESS_READ) {
                depend_on(split, history->read);
                history->stored = cost->now;
            } else if (!split_that_saw(split, history->read)) { // which a store may yet meet
                history->read = cost->now;
            }
        }
}

void cost_release(Cost *cost, Value place) {
    for (size_t at = 0; at < place.size && cost->now > 0; at++) {
        ByteHistory *history = shadow_peek(&cost->bytes, (uintptr_t)place.bytes + at);
        if (history)
            *history = (ByteHistory){0};
    }
}

Split *cost_split(Cost *cost, Task *task) {
    Split *outer = task->effort.split;
    bool outer_has_past = outer && outer->first < outer->current;
    return task->effort.split =
               TAKE(&cost->machine->pool, Split, .cost = cost, .task = task, .outer = outer,
                    .outer_with_past = outer_has_past || !outer ? outer : outer->outer_with_past,
                    .start = task->effort.steps, .end = task->effort.steps);
}

static void end_subgroup(Split *split) {
    int64_t length = split->task->effort.steps - split->start;
    split->end = later(split->end, (split->must_wait ? split->end : split->start) + length);
    split->must_wait = false;
}

void cost_subgroup(Split *split) {
    end_subgroup(split);
    split->task->effort.steps = split->start;
    split->current = ++split->cost->now;
    if (!split->first)
        split->first = split->current;
}

void cost_join(Split *split) {
    end_subgroup(split);
    split->task->effort.steps = split->end;
    split->task->effort.split = split->outer;
    pool_give(&split->cost->machine->pool, split, sizeof(Split));
}

void cost_print(const Cost *cost) {
    const Effort *effort = &cost->machine->serial->effort;
    fprintf(stderr, "steps: %" PRId64 "\nwork: %" PRId64 "\nprocesses: %" PRId64 "\n",
            effort->steps, cost->work, later(effort->peak, 1));
}
