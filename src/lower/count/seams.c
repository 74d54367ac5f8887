// Finds the seams of a program: the places where a stretch must end, because control leaves it or
// the simulator may look at the counters.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/count/count.h"
#include "lower/rewrite.h"

#include <string.h>

typedef struct {
    const Lowering *lowering;
    Map labels; // of the statement itself
} Inspection;

const Proc *named_callee(const Expr *expr) {
    bool is_named = expr->kind == EXPR_CALL && expr->call.callee->kind == EXPR_PROC;
    return is_named ? expr->call.callee->proc : NULL;
}

bool is_runtime_proc(const Proc *proc) {
    return proc->foreign && strncmp(proc->name, "par_", strlen("par_")) == 0;
}

static bool may_see_clock(Expr *expr, void *context) {
    const Inspection *inspection = context;
    const Proc *callee = named_callee(expr);
    if (callee && callee->foreign) // which may be newer than the analysis
        return callee->foreign == FOREIGN_ANYTHING || callee->foreign == FOREIGN_INPUT;
    return (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC) &&
           call_traits(inspection->lowering->effects, expr) &
               (TRAIT_FOREIGN | TRAIT_WAITS | TRAIT_HALTS | TRAIT_FORALL);
}

static bool leaves_or_forks(Stmt *stmt, void *context) {
    Inspection *inspection = context;
    const Label *label = stmt->kind == STMT_BLOCK  ? stmt->block.label
                         : stmt->kind == STMT_LOOP ? stmt->loop.label
                                                   : NULL;
    if (label)
        map_put(inspection->lowering->arena, &inspection->labels, label, label);
    return stmt->kind == STMT_RETURN || stmt->kind == STMT_FORALL ||
           (stmt->kind == STMT_EXIT && !map_get(&inspection->labels, stmt->exit));
}

bool is_seamless(const Lowering *lowering, const Stmt *stmt) {
    Inspection inspection = {.lowering = lowering};
    return !search_stmt(&(Search){leaves_or_forks, may_see_clock, &inspection, false},
                        (Stmt *)stmt);
}

bool head_has(const Stmt *stmt, bool (*test)(Expr *expr, void *context), void *context) {
    FOR_EACH_EXPR (expr, stmt)
        if (search_expr(&(Search){.expr = test, .context = context}, *expr))
            return true;
    return false;
}

void precede_head(Arena *arena, Stmt *stmt, const Stmt *note, Body *out) {
    if (stmt->kind != STMT_REPEAT)
        PUSH(arena, out, clone_stmt(arena, note));
    if (stmt->kind == STMT_WHILE || stmt->kind == STMT_REPEAT)
        PUSH(arena, &stmt->loop.body, clone_stmt(arena, note));
}
