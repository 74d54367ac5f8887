#include "lower/count/cost.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/count/count.h"
#include "lower/query.h"

enum {
    C_FUNCTION_COST = 20,
    WORD = 8,            // bytes that one operation copies
    BRANCHING_LEAF = 32, // the most operations of a leaf with an IF
    NO_LEAF = -1,
};

static bool note_values(Expr *expr, void *context) {
    Costs *costs = context;
    FOR_EACH_OPERAND (operand, expr)
        if ((*operand)->kind == EXPR_PROC && (expr->kind != EXPR_CALL || operand_at > 0))
            map_put(costs->arena, &costs->is_value, (*operand)->proc, *operand);
    return false;
}

static bool note_stored_values(Stmt *stmt, void *context) {
    Costs *costs = context;
    FOR_EACH_EXPR (expr, stmt)
        if ((*expr)->kind == EXPR_PROC)
            map_put(costs->arena, &costs->is_value, (*expr)->proc, *expr);
    return false;
}

Costs costs_of(const Program *program) {
    Costs costs = {.arena = program->arena};
    FOR_EACH (proc, program->procs)
        search_body(&(Search){note_stored_values, note_values, &costs, false}, (*proc)->body);
    return costs;
}

// ---- Leaves

static Wide longest_path(Costs *costs, Body body) {
    Wide cost = 0;
    FOR_EACH (stmt, body) {
        Wide longest = 0;
        FOR_EACH_BODY (inner, *stmt)
            longest = wide_max(longest, longest_path(costs, *inner));
        cost += head_cost(costs, *stmt) + longest;
    }
    return cost;
}

static bool is_beyond_leaves(Stmt *stmt, void *context) {
    Costs *costs = context;
    return stmt_is_loop(stmt) || stmt->kind == STMT_FORALL || stmt->kind == STMT_CASE ||
           varying_cost(costs->arena, stmt);
}

static bool calls_no_leaf(Expr *expr, void *costs) {
    const Proc *callee = named_callee(expr);
    if (expr->kind != EXPR_CALL)
        return expr->kind == EXPR_INTRINSIC;
    return !callee || (callee->foreign ? callee->foreign != FOREIGN_PURE : !is_leaf(costs, callee));
}

static bool is_branch(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_IF;
}

static Wide leaf_cost(Costs *costs, const Proc *proc) {
    Wide *cost = map_get(&costs->leaves, proc);
    if (cost)
        return *cost;
    cost = NEW(costs->arena, Wide, NO_LEAF); // which recursion will find
    map_put(costs->arena, &costs->leaves, proc, cost);
    if (!proc->type->proc.result || map_get(&costs->is_value, proc) ||
        search_body(&(Search){is_beyond_leaves, calls_no_leaf, costs, false}, proc->body))
        return NO_LEAF;
    Wide longest = longest_path(costs, proc->body);
    bool branches = search_body(&(Search){.stmt = is_branch}, proc->body);
    if (longest <= (branches ? BRANCHING_LEAF : INT32_MAX))
        *cost = longest;
    return *cost;
}

bool is_leaf(Costs *costs, const Proc *proc) {
    return !proc->foreign && leaf_cost(costs, proc) != NO_LEAF;
}

// ---- Statements

static Wide call_cost(Costs *costs, const Proc *callee) {
    if (callee && callee->foreign)
        return is_runtime_proc(callee) ? 0 : C_FUNCTION_COST;
    return 1 + (callee && is_leaf(costs, callee) ? leaf_cost(costs, callee) : 0);
}

static Wide expr_cost(Costs *costs, const Expr *expr) {
    if (expr->kind == EXPR_CHECK)
        return expr_cost(costs, expr->check.value);
    Wide cost = expr->kind == EXPR_CALL ? call_cost(costs, named_callee(expr))
                                        : expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY ||
                                              expr->kind == EXPR_BINARY || expr->kind == EXPR_SET;
    FOR_EACH_OPERAND (operand, expr)
        cost += expr_cost(costs, *operand);
    return cost;
}

static bool is_net_intrinsic(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic.which >= INTRINSIC_OPEN_NET;
}

// The compiler's own scalars stand for registers.
static Wide store_cost(const Expr *target) {
    if (target->kind == EXPR_VAR && target->var->is_scratch && !type_is_aggregate(target->type))
        return 0;
    if (!type_is_aggregate(target->type) || type_is_dynamic(target->type))
        return 1;
    return wide_max((Wide)target->type->size / WORD, 1);
}

static Wide action_cost(const Stmt *stmt) {
    if (head_has(stmt, is_net_intrinsic, NULL))
        return 0;
    switch (stmt->kind) {
    case STMT_ASSIGN: return store_cost(stmt->assign.target);
    case STMT_COMBINE:
    case STMT_CONTRIBUTE:
    case STMT_IF:
    case STMT_CASE:
    case STMT_WHILE:
    case STMT_REPEAT: return 1;
    case STMT_EVAL: return is_intrinsic(stmt->value, INTRINSIC_POST);
    case STMT_LOOP:
    case STMT_FOR:
    case STMT_BLOCK:
    case STMT_EXIT:
    case STMT_RETURN:
    case STMT_FORALL:
    case STMT_TRAP: break;
    }
    return 0;
}

Wide head_cost(Costs *costs, const Stmt *stmt) {
    const Proc *callee = stmt_call(stmt) ? named_callee(stmt_call(stmt)) : NULL;
    if (callee && is_runtime_proc(callee))
        return 0;
    Wide cost = action_cost(stmt);
    FOR_EACH_EXPR (expr, stmt)
        cost += expr_cost(costs, *expr);
    return cost;
}

Expr *varying_cost(Arena *arena, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || !type_is_dynamic(stmt->assign.target->type))
        return NULL;
    return expr_binary(arena, OP_DIV, expr_size(arena, stmt->assign.target->type),
                       expr_whole(arena, WORD));
}
