// Tidies a group's finished phases, and tells why each barrier between them is there.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sync/group.h"

static bool is_empty(const Phased *phased, const Stmt *stmt) {
    FOR_EACH_BODY (body, stmt)
        if (body->count)
            return false;
    if (stmt->kind == STMT_FORALL)
        FOR_EACH_EXPR (bound, stmt)
            if (may_fail(*bound))
                return false;
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_FORALL ||
           map_get(&phased->optional, stmt);
}

// The statements that can stand in place of one that adds nothing to them; else NULL.
static const Body *contents_alone(const Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK && !stmt->block.vars.count && !stmt->block.label)
        return &stmt->block.body;
    if (stmt->kind == STMT_IF && stmt->branch.condition->kind == EXPR_NUMBER)
        return stmt->branch.condition->number ? &stmt->branch.then : &stmt->branch.otherwise;
    return NULL;
}

static void tidy(Arena *arena, const Phased *phased, Body *body) {
    Body out = {0};
    FOR_EACH (each, *body) {
        Stmt *stmt = *each;
        FOR_EACH_BODY (inner, stmt)
            tidy(arena, phased, inner);
        if (stmt->kind == STMT_IF && !stmt->branch.then.count && stmt->branch.otherwise.count) {
            stmt->branch.condition = expr_not(arena, stmt->branch.condition);
            stmt->branch.then = stmt->branch.otherwise;
            stmt->branch.otherwise = (Body){0};
        }
        if (contents_alone(stmt))
            body_append(arena, &out, *contents_alone(stmt));
        else if (!is_empty(phased, stmt))
            PUSH(arena, &out, stmt);
    }
    *body = out;
}

static bool is_delivery(const Phase *phase) {
    return phase && phase->step && is_intrinsic(stmt_call(phase->step->stmt), INTRINSIC_DELIVER);
}

static Reason reason_for_gap_phase(Arena *arena, const Phase *phase) {
    const Node *step = phase->step;
    Span span = step->stmt->span;
    if (is_delivery(phase)) {
        const Access *store = &LAST(step->step.footprint.accesses);
        return reason_for(arena, store, store);
    }
    if (step->stmt->kind != STMT_ASSIGN || stmt_call(step->stmt))
        return (Reason){REASON_CALL, "", span, span};
    Access store = {step->stmt->assign.target, USE_WRITE, NULL, span};
    return reason_for(arena, &store, &store);
}

static const Cut *cut_after(const Timeline *timeline, const Phase *phase) {
    return (size_t)phase->time < timeline->cuts.count ? timeline->cuts.items[phase->time] : NULL;
}

static Reason reason_after(const Group *group, const Phase *phase, const Phase *next) {
    Span whole = group->forall->span;
    if (group->lockstep->keeps_barriers)
        return (Reason){REASON_KEPT, "", whole, whole};
    if (next && next->step)
        return reason_for_gap_phase(group->arena, next);
    bool ends_round = phase->loop && (!next || next->loop != phase->loop);
    const Cut *cut = cut_after(phase->loop ? &phase->loop->loop.timeline : &group->timeline, phase);
    if (phase->step && !(cut && is_delivery(phase)))
        return reason_for_gap_phase(group->arena, phase);
    if (cut && cut->reason.from.source && cut->reason.to.source)
        return cut->reason;
    const Node *loop = ends_round || !next || !next->loop ? phase->loop : next->loop;
    return loop ? loop->loop.reason : (Reason){REASON_CONTROL, "", whole, whole};
}

void settle_phases(Group *group, Phased *phased) {
    tidy(group->arena, phased, &phased->body);
    const Phase *previous = NULL;
    FOR_EACH (phase, phased->phases) {
        if ((*phase)->stmt->kind == STMT_BLOCK && !(*phase)->stmt->block.body.count)
            continue;
        if (previous)
            PUSH(group->arena, &group->report.barriers, reason_after(group, previous, *phase));
        previous = *phase;
    }
    if (previous && previous->loop) // otherwise it is the join at the end
        PUSH(group->arena, &group->report.barriers, reason_after(group, previous, NULL));
}
