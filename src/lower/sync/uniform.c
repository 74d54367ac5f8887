// A private variable that all processes always give the same value need exist only once. Sharing
// those that steer a loop with barriers turns it into an ordinary loop around the phases, with no
// mask and no vote. Other variables stay private, since a shared one can cost a barrier.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sync/group.h"

typedef struct {
    Group *group;
    VarSet varying; // private variables that may differ between processes
    VarSet steering;
    bool grew;
} Analysis;

static bool is_varying_node(Expr *expr, void *context) {
    const Analysis *analysis = context;
    const Region *region = analysis->group->region;
    if (expr->kind == EXPR_VAR)
        return region_level(region, expr->var) > 0 &&
               (expr->var->kind != VAR_LOCAL || var_set_has(&analysis->varying, expr->var));
    return expr->kind >= EXPR_CALL && region_expr_level(region, expr) > 0;
}

static bool is_varying(Analysis *analysis, const Expr *expr) {
    return search_expr(&(Search){.expr = is_varying_node, .context = analysis}, (Expr *)expr);
}

static void mark_varying(Analysis *analysis, Var *var) {
    if (var)
        analysis->grew |= var_set_add(analysis->group->arena, &analysis->varying, var);
}

static bool note_named(Expr *expr, void *analysis) {
    if (!expr_is_designator(expr))
        FOR_EACH_OPERAND (operand, expr)
            if (operand_is_place(expr, operand_at))
                mark_varying(analysis, root_variable(*operand));
    return false;
}

static bool is_one_step(const Group *group, const Stmt *stmt) {
    return stmt_is_loop(stmt) ? !map_get(&group->loop_reasons, stmt)
                              : stmt->kind == STMT_FORALL && stmt->forall.mode != FORALL_SYNC;
}

static bool has_target(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE;
}

static void find_varying(Analysis *analysis, const Stmt *stmt, int level, bool all_active) {
    const Region *region = analysis->group->region;
    all_active &= !is_one_step(analysis->group, stmt);
    FOR_EACH_EXPR (expr, stmt) {
        search_expr(&(Search){.expr = note_named, .context = analysis}, *expr);
        all_active &= stmt->kind == STMT_FORALL ? region_is_invariant(region, *expr)
                                                : !is_varying(analysis, *expr);
    }
    if (has_target(stmt)) {
        Var *var = root_variable(*stmt_expr(stmt, 0));
        if (var && (!all_active || region_level(region, var) != level))
            mark_varying(analysis, var);
    }
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (!all_active || (*var)->is_exposed ||
                ((*var)->type->kind != TYPE_WHOLE && (*var)->type->kind != TYPE_BOOLEAN &&
                 (*var)->type->kind != TYPE_REAL))
                mark_varying(analysis, *var);
    FOR_EACH_BODY (body, stmt)
        FOR_EACH (inner, *body)
            find_varying(analysis, *inner, level + (stmt->kind == STMT_FORALL), all_active);
}

static bool note_steering(Expr *expr, void *context) {
    Analysis *analysis = context;
    if (expr->kind == EXPR_VAR && region_level(analysis->group->region, expr->var) > 0 &&
        !is_varying(analysis, expr))
        analysis->grew |= var_set_add(analysis->group->arena, &analysis->steering, expr->var);
    return false;
}

// Returns whether the statement holds a loop with barriers, or changes a steering variable.
static bool find_steering(Analysis *analysis, const Stmt *stmt) {
    bool steers = map_get(&analysis->group->loop_reasons, stmt);
    if (has_target(stmt) && (*stmt_expr(stmt, 0))->kind == EXPR_VAR)
        steers = var_set_has(&analysis->steering, (*stmt_expr(stmt, 0))->var);
    FOR_EACH_BODY (body, stmt)
        FOR_EACH (inner, *body)
            steers |= find_steering(analysis, *inner);
    FOR_EACH_EXPR (expr, stmt)
        if (steers && !is_varying(analysis, *expr))
            search_expr(&(Search){.expr = note_steering, .context = analysis}, *expr);
    return steers;
}

// Once it is shared, a variable must be set where it used to begin, and INC must not add up.
static bool adapt(Stmt *stmt, void *context) {
    Analysis *analysis = context;
    Arena *arena = analysis->group->arena;
    if (stmt->kind == STMT_BLOCK) {
        Body body = {0};
        FOR_EACH (var, stmt->block.vars)
            if (var_set_has(&analysis->steering, *var) &&
                !region_assigns_first(analysis->group->region, *var))
                PUSH(arena, &body, stmt_set(arena, *var, initial_value(arena, (*var)->type)));
        body_append(arena, &body, stmt->block.body);
        stmt->block.body = body;
    } else if (stmt->kind == STMT_COMBINE && stmt->combine.target->kind == EXPR_VAR &&
               var_set_has(&analysis->steering, stmt->combine.target->var)) {
        *stmt = *combining_as_assignment(arena, stmt);
    }
    return false;
}

void share_uniform_variables(Group *group) {
    Analysis analysis = {.group = group};
    if (!group->loop_reasons.count || group->lockstep->keeps_barriers)
        return;
    do {
        analysis.grew = false;
        find_varying(&analysis, group->forall, 0, true);
    } while (analysis.grew);
    do {
        analysis.grew = false;
        find_steering(&analysis, group->forall);
    } while (analysis.grew);

    search_stmt(&(Search){.stmt = adapt, .context = &analysis}, group->forall);
    FOR_EACH (var, analysis.steering.list)
        region_adopt(group->region, *var, 0);
}
