// Small rewrites inside processes that let the other passes see more.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/leaves.h"
#include "lower/rewrite.h"
#include "lower/sync/exits.h"

// Enough for the neighbourhood of a stencil. The size is in IR nodes, over all the copies.
enum { TRIP_LIMIT = 7, UNROLLED_SIZE_LIMIT = 600, FORMULA_SIZE_LIMIT = 40 };

// The value of a function that is one RETURN of plain arithmetic on its parameters; else NULL.
static const Expr *formula_of(Arena *arena, const Proc *proc) {
    Leaves leaves = leaves_of(arena, proc->body);
    const Stmt *only =
        leaves.slots.count == 1 && !leaves.vars.count ? *leaves.slots.items[0] : NULL;
    if (!only || only->kind != STMT_RETURN || !only->value ||
        type_is_aggregate(only->value->type) || has_expr_kind(only->value, EXPR_CALL) ||
        has_expr_kind(only->value, EXPR_INTRINSIC) || has_expr_kind(only->value, EXPR_ADDRESS) ||
        body_size(proc->body) > FORMULA_SIZE_LIMIT)
        return NULL;
    FOR_EACH (param, proc->params)
        if ((*param)->kind != VAR_VALUE || type_is_aggregate((*param)->type))
            return NULL;
    return only->value;
}

static bool is_short_circuit(Expr *expr, void *arena) {
    return scope_of_right_operand(arena, NULL, expr) != NULL;
}

// Writes such a function's formula in place of its call, where its checks can be proved away.
static void substitute_formulas(Arena *arena, Expr *call) {
    FOR_EACH_OPERAND (operand, call)
        substitute_formulas(arena, *operand);
    const Proc *proc = call->kind == EXPR_CALL && call->call.callee->kind == EXPR_PROC
                           ? call->call.callee->proc
                           : NULL;
    const Expr *formula = proc ? formula_of(arena, proc) : NULL;
    if (!formula)
        return;
    bool may_skip =
        search_expr(&(Search){.expr = is_short_circuit, .context = arena}, (Expr *)formula);
    Rewriter rewriter = {.arena = arena, .moved_to = call->span};
    for (size_t k = 0; k < proc->params.count; k++) {
        Expr *arg = call->call.args.items[k];
        size_t uses = count_uses(proc->body, proc->params.items[k]);
        if (((may_skip || uses == 0) && may_fail(arg)) || (uses > 1 && expr_operand(arg, 0)))
            return;
        rewrite_as(&rewriter, proc->params.items[k], arg);
    }
    Expr *value = rewrite_expr(&rewriter, formula);
    *call = *(call->type->kind == TYPE_WHOLE ? expr_convert(arena, call->type, value) : value);
}

static Stmt *unrolled(Arena *arena, Stmt *loop) {
    const Expr *from = loop->count.from;
    const Expr *to = loop->count.to;
    if (from->kind != EXPR_NUMBER || to->kind != EXPR_NUMBER || loop->checked)
        return loop;
    Wide step = loop->count.step;
    Wide trips = wide_div(step > 0 ? to->number - from->number : from->number - to->number,
                          wide_max(step, -step)) +
                 1;
    if (trips < 1 || trips > TRIP_LIMIT ||
        trips * body_size(loop->count.body) > UNROLLED_SIZE_LIMIT ||
        stmt_has_kind(loop, STMT_FORALL))
        return loop;
    Body copies = {0};
    for (Wide k = 0; k < trips; k++) {
        Rewriter rewriter = {.arena = arena, .renames = true};
        rewrite_as(&rewriter, loop->count.var,
                   expr_number(arena, loop->count.var->type, from->number + k * step));
        body_append(arena, &copies, rewrite_body(&rewriter, loop->count.body));
    }
    return stmt_block(arena, (Vars){0}, copies);
}

static bool is_foreign_jump(Stmt *stmt, void *loop) {
    return stmt != loop && (stmt_is_loop(stmt) ||
                            (stmt->kind == STMT_EXIT && stmt->exit != ((Stmt *)loop)->loop.label));
}

// An innermost LOOP, which can run under a mask once it is a REPEAT.
static bool is_innermost_loop(Stmt *stmt) {
    return stmt->kind == STMT_LOOP && !stmt_has_kind(stmt, STMT_FORALL) &&
           !search_stmt(&(Search){.stmt = is_foreign_jump, .context = stmt}, stmt);
}

// The sum must not overflow where INC would only have found it out of range.
static bool is_private_count(const Stmt *stmt, const VarSet *own) {
    if (stmt->kind != STMT_COMBINE || stmt->combine.target->kind != EXPR_VAR)
        return false;
    const Var *var = stmt->combine.target->var;
    Range amounts = range_of(&(Known){0}, stmt->combine.value);
    return var->type->kind == TYPE_WHOLE && var->type->size < sizeof(int64_t) && !var->is_exposed &&
           var_set_has(own, var) && type_base(stmt->combine.value->type) != &type_longcard &&
           range_within(amounts, (Range){INT64_MIN / 2, INT64_MAX / 2});
}

// `own` gathers the process's variables.
static void simplify_body(Arena *arena, Body body, VarSet *own) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        FOR_EACH_EXPR (expr, stmt)
            substitute_formulas(arena, *expr);
        if (stmt->kind == STMT_BLOCK)
            FOR_EACH (var, stmt->block.vars)
                var_set_add(arena, own, *var);
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                simplify_body(arena, *inner, own);
        if (stmt->kind == STMT_FOR)
            *slot = unrolled(arena, stmt);
        else if (is_innermost_loop(stmt))
            *slot = loop_as_repeat(arena, stmt);
        else if (is_private_count(stmt, own))
            *slot = combining_as_assignment(arena, stmt);
    }
}

static void simplify(Lowering *lowering, const Proc *proc, Stmt **slot) {
    if (is_phase(*slot))
        count_in_privates(lowering->arena, *slot);
    if ((*slot)->kind == STMT_FORALL)
        simplify_body(lowering->arena, (*slot)->forall.body, &(VarSet){0});
    else if ((*slot)->kind == STMT_FOR && summary_of(lowering->effects, proc)->runs_in_process)
        *slot = unrolled(lowering->arena, *slot);
}

void simplify_processes(Lowering *lowering) {
    transform_statements(lowering, simplify);
}
