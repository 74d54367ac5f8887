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

// NULL if the place has no name of its own.
static Ledger *own_ledger(Timing *timing, const Expr *place) {
    if (!is_named_place(place))
        return NULL;
    Arena *arena = timing->group->arena;
    const Var *var = root_variable(place);
    if (!map_get(&timing->by_variable, var))
        map_put(arena, &timing->by_variable, var, NEW_ARRAY(arena, Ledger, 1));
    return map_get(&timing->by_variable, var);
}

// The earlier accesses that may touch the same memory as this one.
static TimedAccesses before(Timing *timing, const TimedAccess *timed) {
    Arena *arena = timing->group->arena;
    Ledger *own = own_ledger(timing, timed->access.place);
    timing->candidates.count = 0;
    ledger_recall(arena, own ? &timing->indirect : &timing->all, &timing->candidates);
    if (own)
        ledger_recall(arena, own, &timing->candidates);
    return timing->candidates;
}

// And the later ones.
static TimedAccesses after(Timing *timing, const TimedAccess *timed) {
    Arena *arena = timing->group->arena;
    Ledger *own = own_ledger(timing, timed->access.place);
    timing->candidates.count = 0;
    ledger_foresee(arena, own ? &timing->indirect : &timing->all, timed->order,
                   &timing->candidates);
    if (own)
        ledger_foresee(arena, own, timed->order, &timing->candidates);
    return timing->candidates;
}

static void record(Timing *timing, TimedAccess *timed) {
    Ledger *own = own_ledger(timing, timed->access.place);
    ledger_add(timing->group->arena, &timing->all, timed);
    ledger_add(timing->group->arena, own ? own : &timing->indirect, timed);
}

static bool depends(const Timing *timing, const TimedAccess *first, const TimedAccess *second,
                    Parties parties) {
    if (!first->node || !second->node)
        return (first->access.use | second->access.use) & USE_CHANGE;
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
    return (Cut){first->time, reason};
}

static void note_cut(Arena *arena, Timeline *timeline, const Cut *cut, int to) {
    while (timeline->cuts.count < (size_t)to)
        PUSH(arena, &timeline->cuts, NULL);
    for (const Cut **at = timeline->cuts.items + cut->from; at < timeline->cuts.items + to; at++)
        if (!*at || cut->from > (*at)->from)
            *at = cut;
}

int timing_enter(Timing *timing, TimedAccesses accesses, int ready, int (*round_up)(int)) {
    Arena *arena = timing->group->arena;
    int time = round_up(ready);
    Cut cut = {.from = -1};
    FOR_EACH (timed, accesses) {
        TimedAccesses earlier = before(timing, *timed);
        FOR_EACH (each, earlier) {
            const TimedAccess *first = *each;
            if (is_phase(first->time) && first->time >= time - (cut.from < 0 && !is_phase(time)) &&
                depends(timing, first, *timed, BY_TWO_PROCESSES)) {
                time = round_up(first->time + 1);
                cut = cut_for(timing, first, *timed);
            } else if (first->time > time && must_follow(timing, first, *timed)) {
                time = round_up(first->time);
                cut = is_phase(first->time) ? cut : cut_for(timing, first, *timed);
            }
        }
    }
    if (cut.from >= 0)
        note_cut(arena, timing->timeline, arena_copy(arena, &cut, sizeof cut), time);
    timing->count++;
    FOR_EACH (timed, accesses) {
        (*timed)->time = time;
        (*timed)->order = timing->count;
        record(timing, *timed);
    }
    return time;
}

int timing_deadline(Timing *timing, TimedAccesses accesses) {
    int deadline = INT_MAX;
    FOR_EACH (timed, accesses) {
        TimedAccesses later = after(timing, *timed);
        FOR_EACH (second, later) {
            int time = (*second)->time;
            if (time > deadline)
                continue;
            // An ordered step lets one process store before the next has read.
            bool interleaves = is_phase(time) || (*second)->node == (*timed)->node;
            if (interleaves && depends(timing, *timed, *second, BY_TWO_PROCESSES))
                deadline = time - 1;
            else if (time < deadline && must_follow(timing, *timed, *second))
                deadline = time;
        }
        // An answer may be more cautious than the one that showed its present time to be safe.
        deadline = (int)wide_max(deadline, (*timed)->time);
    }
    return deadline;
}
