// Ranges prove most checks. Inside a FORALL the solver gets the rest, such as a[i + s] under
// IF i + s < n.
#include "lower/prove.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/affine.h"

typedef struct {
    Arena *arena;
    Known *known;
    const Lowering *lowering; // NULL to do without the solver
    const Region *procedure;  // may be NULL
    const Region *forall;     // the outermost around this point, if the solver is used
} Prover;

static bool solver_proves(const Prover *prover, const Expr *check, const Scope *scope) {
    if (!prover->forall)
        return false;
    Question *question = question_begin(prover->forall, NULL, false);
    if (assume_outside(question, check->check.value, check->check.low, check->check.high))
        assume_reached(question, 0, scope);
    return !question_is_possible(question);
}

// Returns what stands for the expression.
static Expr *prove_expr(const Prover *prover, Expr *expr, const Scope *scope, Range *range) {
    Range operands[3] = {range_of_type(NULL), range_of_type(NULL), range_of_type(NULL)};
    FOR_EACH_OPERAND (operand, expr) {
        const Scope *at =
            operand_at == 1 ? scope_of_right_operand(prover->arena, scope, expr) : scope;
        Range *into = &operands[operand_at < 2 ? operand_at : 2];
        replace_operand(prover->arena, expr, operand_at, prove_expr(prover, *operand, at, into));
    }
    *range = range_of_node(prover->known, expr, operands);
    bool is_idle = check_is_idle(expr, operands);
    if (expr->kind == EXPR_CHECK && (is_idle || solver_proves(prover, expr, scope)))
        return expr->check.value;
    expr->checked &= !is_idle;
    return expr;
}

static void prove_stmt(Prover prover, Stmt *stmt, const Scope *scope) {
    Range ranges[2] = {0};
    FOR_EACH_EXPR (expr, stmt)
        *expr = prove_expr(&prover, *expr, scope, &ranges[expr_at % 2]);
    if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR && prover.procedure &&
        region_definition(prover.procedure, stmt->assign.target->var))
        know(prover.arena, prover.known, stmt->assign.target->var, ranges[1]);
    if (stmt->kind == STMT_FOR) {
        bool is_up = stmt->count.step > 0;
        Range values = {ranges[!is_up].low, ranges[is_up].high};
        stmt->checked &= !range_within(values, range_of_type(stmt->count.var->type));
    }
    know_indices(prover.arena, prover.known, stmt);

    if (stmt->kind == STMT_FORALL && prover.lowering && !prover.forall) {
        prover.forall = region_of(prover.lowering, stmt);
        scope = NULL;
    }
    FOR_EACH_BODY (body, stmt) {
        const Scope *inner = scope_of_arm(prover.arena, scope, stmt, body_at);
        FOR_EACH (each, *body)
            prove_stmt(prover, *each, inner);
    }
}

void prove_checks_in(Arena *arena, Known *known, const Region *region, Stmt *stmt) {
    prove_stmt((Prover){arena, known, .procedure = region}, stmt, NULL);
}

static void prove_program(Lowering *lowering, bool uses_solver) {
    FOR_EACH (proc, lowering->program->procs) {
        Stmt *whole = stmt_block(lowering->arena, (Vars){0}, (*proc)->body);
        prove_stmt((Prover){lowering->arena, &(Known){0}, uses_solver ? lowering : NULL,
                            .procedure = region_of(lowering, whole)},
                   whole, NULL);
    }
}

void prove_checks_by_range(Lowering *lowering) {
    prove_program(lowering, false);
}

void prove_checks_by_solver(Lowering *lowering) {
    prove_program(lowering, true);
}

static void drop_checks_of(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    (*slot)->checked = false;
    FOR_EACH_EXPR (expr, *slot)
        *expr = without_checks(lowering->arena, *expr);
}

void drop_checks(Lowering *lowering) {
    if (lowering->options->unchecked)
        transform_statements(lowering, drop_checks_of);
}
