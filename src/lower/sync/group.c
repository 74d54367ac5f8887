// The pass that lowers lock-step: finds each outermost SYNC, and takes it through the stages.
#include "lower/sync/group.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"
#include "lower/sync/group_call.h"
#include "lower/sync/inline.h"

#include <limits.h>

Node *new_node(Arena *arena, NodeKind kind, Stmt *stmt, const Scope *scope) {
    return NEW(arena, Node, .kind = kind, .stmt = stmt, .scope = scope, .first = INT_MAX,
               .last = -1);
}

Node *enclosing(const Node *node, NodeKind kind) {
    Node *outer = node->parent;
    while (outer && outer->kind != kind)
        outer = outer->parent;
    return outer;
}

Private *add_private(Group *group, Var *var, Node *level, Node *loop) {
    Private *private = NEW(group->arena, Private, .var = var, .level = level, .loop = loop);
    PUSH(group->arena, &group->privates, private);
    map_put(group->arena, &group->private_of, var, private);
    return private;
}

Reason reason_for(Arena *arena, const Access *from, const Access *to) {
    const Expr *place = to->place ? to->place : from->place;
    const Var *var = place ? root_variable(place) : NULL;
    const Expr *root = place ? designator_root(place) : NULL;
    const char *name = var                         ? var->name
                       : root && root->span.source ? span_text(arena, root->span)
                                                   : "the heap";
    ReasonKind kind = !(from->use & USE_CHANGE) ? REASON_ANTI
                      : to->use & USE_CHANGE    ? REASON_OUTPUT
                                                : REASON_FLOW;
    return (Reason){kind, name, from->span, to->span};
}

// The group's bounds are evaluated once, before it starts.
static void save_bounds(Group *group) {
    const Region *region = region_of(group->lockstep->lowering, group->forall);
    bool is_needed = false;
    FOR_EACH_EXPR (bound, group->forall)
        is_needed |= may_fail(*bound) || !region_is_invariant(region, *bound);
    Saved saved = {.arena = group->arena};
    FOR_EACH_EXPR (bound, group->forall)
        if (is_needed)
            *bound = save_value(&saved, bound_at % 2 ? "high" : "low", *bound);
    group->bounds = saved.vars;
    group->preamble = saved.body;
}

static Body lower_inside(Lockstep *lockstep, Body body, Group *outer);

Body lower_group(Group *group) {
    Lowering *lowering = group->lockstep->lowering;
    save_bounds(group);
    expand_calls(lowering, group->forall);
    group->region = region_of(lowering, group->forall);
    find_barrier_loops(group);
    share_uniform_variables(group);
    build_steps(group);
    schedule_steps(group);
    Phased phased = write_phases(group);
    Body body = group->preamble;
    body_append(group->arena, &body,
                lower_inside(group->lockstep, add_temporaries(group, &phased), group));
    Body scoped = {0};
    append_scoped(group->arena, &scoped, group->bounds, body);
    return scoped;
}

// ---- Finding the groups

static bool claim_nested(Stmt *stmt, void *context) {
    const Group *group = context;
    if (stmt->kind != STMT_FORALL || stmt == group->forall)
        return false;
    const Lowering *lowering = group->lockstep->lowering;
    if (stmt->forall.mode == FORALL_SYNC)
        report_for(group->arena, lowering->report, stmt->forall.origin)->part_of =
            group->forall->forall.origin;
    return false;
}

static Body lower_sync(Lockstep *lockstep, const Stmt *forall, Group *outer) {
    Arena *arena = lockstep->lowering->arena;
    Group *group = NEW(arena, Group, lockstep, arena, clone_stmt(arena, forall), .listed = NULL);
    if (!outer)
        search_stmt(&(Search){.stmt = claim_nested, .context = group}, group->forall);
    Body body = lower_group(group);
    if (outer) {
        report_merge(arena, &outer->report, &group->report);
        FOR_EACH (callee, group->callees)
            PUSH(arena, &outer->callees, *callee);
        return body;
    }
    report_group_procs(group);
    ForallReport *report = report_for(arena, lockstep->lowering->report, forall->forall.origin);
    if (lockstep->keeps_barriers)
        report->sync_points = group->report.barriers.count;
    if (lockstep->keeps_barriers == lockstep->lowering->options->keep_barriers)
        report_merge(arena, report, &group->report);
    return body;
}

// Outside lock-step, REDUCE and SCAN are errors. They stand in procedures that a group may call.
static Stmt *refuse_collective(Arena *arena, const Stmt *stmt) {
    const Expr *value = stmt->kind == STMT_ASSIGN ? stmt->assign.value : NULL;
    if (!value || value->kind != EXPR_COLLECTIVE)
        return NULL;
    return stmt_trap(arena, value->span,
                     value->collective.is_scan ? "SCAN outside lock-step"
                                               : "REDUCE outside lock-step");
}

// A copy in which every SYNC is lowered. The original stays as it is, to be inlined elsewhere.
static Body lower_inside(Lockstep *lockstep, Body body, Group *outer) {
    Arena *arena = lockstep->lowering->arena;
    Body out = {0};
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_FORALL && (*stmt)->forall.mode == FORALL_SYNC) {
            body_append(arena, &out, lower_sync(lockstep, *stmt, outer));
            continue;
        }
        Stmt *copy = stmt_copy_node(arena, *stmt);
        FOR_EACH_BODY (inner, copy)
            *inner = lower_inside(lockstep, *inner, outer);
        Stmt *trap = refuse_collective(arena, copy);
        PUSH(arena, &out, trap ? trap : copy);
    }
    return out;
}

void lower_lockstep(Lowering *lowering) {
    Program *program = lowering->program;
    if (lowering->report->counts_sync_points && !lowering->options->keep_barriers) {
        Lockstep literal = {lowering, .keeps_barriers = true};
        FOR_EACH (proc, program->procs)
            lower_inside(&literal, (*proc)->body, NULL);
    }
    Lockstep lockstep = {lowering, .keeps_barriers = lowering->options->keep_barriers};
    Body *bodies = NEW_ARRAY(lowering->arena, Body, program->procs.count);
    for (size_t k = 0; k < program->procs.count; k++)
        bodies[k] = lower_inside(&lockstep, program->procs.items[k]->body, NULL);
    for (size_t k = 0; k < program->procs.count; k++)
        program->procs.items[k]->body = bodies[k];
    FOR_EACH (proc, lockstep.new_procs)
        PUSH(lowering->arena, &program->procs, *proc);
}
