// Decides which loops of a group need barriers. A loop in which no process depends on another is
// one step, which each process runs at its own pace. The others are brought into one of two forms:
// a FOR whose index the whole group shares, or a WHILE or REPEAT without exits.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sync/exits.h"
#include "lower/sync/group.h"
#include "lower/sync/inline.h"

static bool is_uniform(const Group *group, const Stmt *stmt) {
    FOR_EACH_EXPR (expr, stmt)
        if (region_expr_level(group->region, *expr) > 0)
            return false;
    return true;
}

static bool is_harmless_and_invariant(const Group *group, const Stmt *stmt) {
    FOR_EACH_EXPR (expr, stmt)
        if (may_fail(*expr) || !region_is_invariant(group->region, *expr))
            return false;
    return !stmt->checked;
}

// NULL if the processes can run the loop independently.
static const Reason *reason_for_barriers(const Group *group, const Stmt *loop, const Scope *scope) {
    Arena *arena = group->arena;
    if (group->lockstep->keeps_barriers)
        return NEW(arena, Reason, REASON_KEPT, "", loop->span, loop->span);
    Footprint footprint = {arena, .effects = group->lockstep->lowering->effects};
    footprint_add_stmt(&footprint, loop, scope);
    Access pair[2];
    if (find_conflict(group->region, scope, &footprint, pair)) {
        Reason reason = reason_for(arena, &pair[0], &pair[1]);
        return arena_copy(arena, &reason, sizeof reason);
    }
    bool needs_group = footprint.traits & (TRAIT_NEEDS_GROUP | TRAIT_ORDERS);
    return needs_group ? NEW(arena, Reason, REASON_CONTROL, "", loop->span, loop->span) : NULL;
}

static void adopt_new_variables(Group *group, const Stmt *stmt, int level) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (!region_declares(group->region, *var))
                region_adopt(group->region, *var, level);
    if (stmt->kind != STMT_FORALL)
        FOR_EACH_BODY (body, stmt)
            FOR_EACH (inner, *body)
                adopt_new_variables(group, *inner, level);
}

// Returns the loop in its new form; `*slot` may become a block around it.
static Stmt *reshape(Group *group, Stmt **slot, const Scope *scope, bool all_active) {
    Stmt *loop = *slot;
    if (loop->kind == STMT_LOOP)
        *slot = loop_as_repeat(group->arena, loop);
    else if (loop->kind != STMT_FOR)
        return loop;
    else if (all_active ? is_uniform(group, loop) : is_harmless_and_invariant(group, loop))
        region_adopt(group->region, loop->count.var, 0);
    else
        *slot = for_as_while(group->arena, loop, &loop);
    adopt_new_variables(group, *slot, scope_level(scope));
    return loop;
}

// The result of a REDUCE is the same for all siblings, so their parent holds it.
static void hand_up_result(Group *group, const Stmt *stmt, int level) {
    if (stmt->kind != STMT_ASSIGN || stmt->assign.value->kind != EXPR_COLLECTIVE)
        return;
    const Expr *value = stmt->assign.value;
    bool is_private = value->collective.is_scan || (group->listed && level == 1);
    region_adopt(group->region, stmt->assign.target->var,
                 value->collective.op == OP_FIRST ? 0
                 : is_private                     ? level
                                                  : level - 1);
}

static void visit(Group *group, Stmt **slot, const Scope *scope, bool all_active) {
    Stmt *stmt = *slot;
    hand_up_result(group, stmt, scope_level(scope));
    if (stmt->kind == STMT_FORALL && stmt->forall.mode != FORALL_SYNC)
        return;
    if (stmt_is_loop(stmt)) {
        const Reason *reason = reason_for_barriers(group, stmt, scope);
        if (!reason)
            return;
        stmt = reshape(group, slot, scope, all_active);
        map_put(group->arena, &group->loop_reasons, stmt, reason);
    }
    FOR_EACH_EXPR (expr, stmt)
        all_active &= stmt->kind == STMT_FORALL ? region_is_invariant(group->region, *expr)
                                                : region_expr_level(group->region, *expr) == 0;
    FOR_EACH_BODY (body, stmt) {
        const Scope *inner = scope_of_arm(group->arena, scope, stmt, body_at);
        FOR_EACH (each, *body)
            visit(group, each, inner, all_active);
    }
}

void find_barrier_loops(Group *group) {
    visit(group, &group->forall, NULL, true);
}
