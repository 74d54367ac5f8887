#include "lower/sync/timing.h"

#include <limits.h>

TimedAccesses timing_select(const Timing *timing, const Node *node, const Footprint *footprint) {
    const Group *group = timing->group;
    TimedAccesses selected = {0};
    FOR_EACH (access, footprint->accesses)
        if (access->use & USE_CHANGE ||
            (access->use & USE_READ && region_changes(group->region, access->place)))
            PUSH(group->arena, &selected, NEW(group->arena, TimedAccess, .access = *access, node));
    return selected;
}

typedef struct {
    TimedAccesses lists[2];
} Candidates;

// The accesses that may touch the same memory as this one.
static Candidates candidates_for(const Timing *timing, const TimedAccess *timed) {
    if (!is_named_place(timed->access.place))
        return (Candidates){{timing->all}};
    const TimedAccesses *same = map_get(&timing->by_variable, root_variable(timed->access.place));
    return (Candidates){{timing->indirect, same ? *same : (TimedAccesses){0}}};
}

static void record(Timing *timing, TimedAccess *timed) {
    Arena *arena = timing->group->arena;
    PUSH(arena, &timing->all, timed);
    if (!is_named_place(timed->access.place)) {
        PUSH(arena, &timing->indirect, timed);
        return;
    }
    const Var *var = root_variable(timed->access.place);
    if (!map_get(&timing->by_variable, var))
        map_put(arena, &timing->by_variable, var, NEW(arena, TimedAccesses, 0));
    PUSH(arena, (TimedAccesses *)map_get(&timing->by_variable, var), timed);
}

// A reduction's or scan's result exists only when its FORALL has ended.
static bool is_contribution(const TimedAccess *timed) {
    const Stmt *stmt = timed->node->stmt;
    return stmt->kind == STMT_CONTRIBUTE && timed->access.place == stmt->contribute.target;
}

static bool depends(const Timing *timing, const TimedAccess *first, const TimedAccess *second,
                    Parties parties) {
    if (!is_contribution(first))
        return may_conflict(timing->group->region, timing->shared, &first->access, &second->access,
                            parties);
    return second->access.place &&
           root_variable(second->access.place) == root_variable(first->access.place) &&
           (parties == BY_ONE_PROCESS ||
            scope_level(second->access.scope) >= scope_level(first->access.scope));
}

// Sums may share a phase, whose total is checked. In another order, a total could be out of range.
static bool add_to_one_place(const Timing *timing, const Access *first, const Access *second) {
    Access update = *first;
    update.use = USE_WRITE;
    return first->use & second->use & (USE_ADD | USE_TAKE) &&
           (may_conflict(timing->group->region, timing->shared, &update, second, BY_ONE_PROCESS) ||
            may_conflict(timing->group->region, timing->shared, &update, second, BY_TWO_PROCESSES));
}

// Whether the second may not have an earlier time.
static bool must_follow(const Timing *timing, const TimedAccess *first, const TimedAccess *second) {
    return depends(timing, first, second, BY_ONE_PROCESS) ||
           depends(timing, first, second, BY_TWO_PROCESSES) ||
           add_to_one_place(timing, &first->access, &second->access);
}

static bool is_phase(int time) {
    return time % 2 == 1;
}

static Cut cut_for(const Timing *timing, const TimedAccess *first, const TimedAccess *second) {
    Reason reason = reason_for(timing->group->arena, &first->access, &second->access);
    if (is_contribution(first))
        reason =
            (Reason){REASON_COLLECTIVE, first->node->stmt->contribute.is_scan ? "SCAN" : "REDUCE",
                     first->node->stmt->span, first->node->stmt->span};
    return (Cut){first->time, 0, reason};
}

int timing_enter(Timing *timing, TimedAccesses accesses, int ready, int (*round_up)(int)) {
    int time = round_up(ready);
    Cut cut = {.from = -1};
    FOR_EACH (timed, accesses) {
        Candidates candidates = candidates_for(timing, *timed);
        for (size_t list = 0; list < COUNT_OF(candidates.lists); list++) {
            for (size_t k = candidates.lists[list].count; k-- > 0;) {
                const TimedAccess *first = candidates.lists[list].items[k];
                if (is_phase(first->time) &&
                    first->time >= time - (cut.from < 0 && !is_phase(time)) &&
                    depends(timing, first, *timed, BY_TWO_PROCESSES)) {
                    time = round_up(first->time + 1);
                    cut = cut_for(timing, first, *timed);
                } else if (first->time > time && must_follow(timing, first, *timed)) {
                    time = round_up(first->time);
                    cut = is_phase(first->time) ? cut : cut_for(timing, first, *timed);
                }
            }
        }
    }
    cut.to = time;
    if (cut.from >= 0)
        PUSH(timing->group->arena, &timing->timeline->cuts, cut);
    timing->count++;
    FOR_EACH (timed, accesses) {
        (*timed)->time = time;
        (*timed)->order = timing->count;
        record(timing, *timed);
    }
    return time;
}

int timing_deadline(const Timing *timing, TimedAccesses accesses) {
    int deadline = INT_MAX;
    FOR_EACH (timed, accesses) {
        Candidates candidates = candidates_for(timing, *timed);
        for (size_t list = 0; list < COUNT_OF(candidates.lists); list++) {
            FOR_EACH (second, candidates.lists[list]) {
                int time = (*second)->time;
                if ((*second)->order <= (*timed)->order || time > deadline)
                    continue;
                // An ordered step lets one process store before the next has read.
                bool interleaves = is_phase(time) || (*second)->node == (*timed)->node;
                if (interleaves && depends(timing, *timed, *second, BY_TWO_PROCESSES))
                    deadline = time - 1;
                else if (time < deadline && must_follow(timing, *timed, *second))
                    deadline = time;
            }
        }
    }
    return deadline;
}
