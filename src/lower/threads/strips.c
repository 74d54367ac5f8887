#include "lower/threads/strips.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/query.h"
#include "lower/sequence.h"

Stmt *process_loop(Arena *arena, const Stmt *forall, Expr *from, Expr *to, Body body) {
    Stmt *loop = stmt_for(arena, LAST(forall->forall.indices).var, from, to, body);
    loop->span = forall->span;
    loop->count.is_process_loop = true;
    return loop;
}

Stmt **find_process_loop(const Stmt *forall) {
    Stmt **slot = forall->forall.body.items;
    while ((*slot)->kind == STMT_BLOCK)
        slot = (*slot)->block.body.items;
    return (*slot)->kind == STMT_FOR ? slot : NULL;
}

static bool is_settled(const Expr *bound) {
    return bound->kind == EXPR_NUMBER || (bound->kind == EXPR_VAR && is_fixed(bound));
}

// Evaluates a loop's bounds before it, into variables.
static void settle_bounds(Arena *arena, Stmt **slot) {
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_FOR && is_settled(stmt->count.to))
        return;
    Saved saved = {.arena = arena};
    FOR_EACH_EXPR (bound, stmt)
        if (!is_settled(*bound))
            *bound = keep_bound(&saved, bound_at % 2 ? "high" : "low", *bound);
    PUSH(arena, &saved.body, stmt);
    if (saved.vars.count)
        *slot = stmt_block(arena, saved.vars, saved.body);
}

static void cut(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_FORALL)
        settle_bounds(arena, slot);
    if (stmt->kind != STMT_FORALL)
        return;
    Forall *forall = &stmt->forall;
    const Type *type = LAST(forall->indices).var->type;
    forall->first = var_new(arena, VAR_INDEX, "first", type);
    forall->last = var_new(arena, VAR_INDEX, "last", type);
    forall->body = body_of(arena, process_loop(arena, stmt, expr_var(arena, forall->first),
                                               expr_var(arena, forall->last), forall->body));
}

void cut_into_strips(Lowering *lowering) {
    transform_statements(lowering, cut);
}
