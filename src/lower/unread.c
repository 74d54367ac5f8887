// Removes scalar variables that nothing reads, with the assignments to them. Above all these are
// the source's FOR variables, whose loops use an index of their own.
#include "ir/walk.h"
#include "lower/passes.h"
#include "lower/query.h"

typedef struct {
    Arena *arena;
    VarSet needed;
    const Expr *idle_target; // of the assignment that is being searched
} Usage;

static bool is_idle_assignment(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
           !type_is_aggregate(stmt->assign.target->type) && !may_fail(stmt->assign.value) &&
           !has_expr_kind(stmt->assign.value, EXPR_COLLECTIVE);
}

static bool note_assignment(Stmt *stmt, void *context) {
    ((Usage *)context)->idle_target = is_idle_assignment(stmt) ? stmt->assign.target : NULL;
    return false;
}

static bool note_use(Expr *expr, void *context) {
    Usage *usage = context;
    if (expr->kind == EXPR_VAR && expr != usage->idle_target)
        var_set_add(usage->arena, &usage->needed, expr->var);
    return false;
}

static bool is_needed(const Usage *usage, const Var *var) {
    bool is_hidden = var->kind == VAR_LOCAL || (var->kind == VAR_GLOBAL && !var->exported_by);
    return !is_hidden || type_is_aggregate(var->type) || var_set_has(&usage->needed, var);
}

static void keep_needed(const Usage *usage, Vars *vars) {
    size_t kept = 0;
    FOR_EACH (var, *vars)
        if (is_needed(usage, *var))
            vars->items[kept++] = *var;
    vars->count = kept;
}

static bool is_useless(const Usage *usage, const Stmt *stmt) {
    if (stmt->kind != STMT_IF)
        return is_idle_assignment(stmt) && !is_needed(usage, stmt->assign.target->var);
    const Expr *condition = stmt->branch.condition;
    return !stmt->branch.then.count && !stmt->branch.otherwise.count &&
           condition->kind == EXPR_UNARY &&
           is_intrinsic(condition->unary.operand, INTRINSIC_IN_FORALL);
}

static void sweep(const Usage *usage, Body *body) {
    size_t kept = 0;
    FOR_EACH (stmt, *body) {
        FOR_EACH_BODY (inner, *stmt)
            sweep(usage, inner);
        if ((*stmt)->kind == STMT_BLOCK)
            keep_needed(usage, &(*stmt)->block.vars);
        if (!is_useless(usage, *stmt))
            body->items[kept++] = *stmt;
    }
    body->count = kept;
}

void drop_unread_variables(Lowering *lowering) {
    Program *program = lowering->program;
    Usage usage = {.arena = lowering->arena};
    FOR_EACH (proc, program->procs)
        search_body(&(Search){note_assignment, note_use, &usage, .into_types = true},
                    (*proc)->body);
    FOR_EACH (proc, program->procs)
        sweep(&usage, &(*proc)->body);
    keep_needed(&usage, &program->globals);
}
