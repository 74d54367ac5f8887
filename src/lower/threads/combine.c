// Decides how INC, DEC, INCL and EXCL combine: as plain updates where no two processes can meet,
// through a sum for each strip where all meet at one place, and otherwise atomically.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/dependence.h"
#include "lower/analysis/interval.h"

typedef struct {
    Lowering *lowering;
    const Region *region;
    Footprint footprint;
    Vars sums;
    Body totals; // add the sums to their targets
} Combiner;

static bool others_may_change(const Combiner *combiner, const Expr *target) {
    FOR_EACH (access, combiner->footprint.accesses) {
        if (access->place != target)
            continue;
        Access update = {target, USE_WRITE, access->scope, access->span};
        FOR_EACH (other, combiner->footprint.accesses)
            if (other->use & USE_CHANGE &&
                may_conflict(combiner->region, NULL, &update, other, BY_TWO_PROCESSES))
                return true;
    }
    return false;
}

static bool mark_contended(Stmt *stmt, void *combiner) {
    if (stmt->kind == STMT_COMBINE && !stmt->combine.atomic)
        stmt->combine.atomic = others_may_change(combiner, stmt->combine.target);
    return false;
}

// Nobody can tell when an amount arrives if all that anybody does to the target is add to it.
static bool can_wait(const Combiner *combiner, const Stmt *stmt) {
    const Expr *target = stmt->combine.target;
    if (!stmt->combine.atomic || target->type->kind != TYPE_WHOLE || may_fail(target) ||
        type_base(stmt->combine.value->type) == &type_longcard ||
        !region_is_one_place(combiner->region, target))
        return false;
    FOR_EACH (access, combiner->footprint.accesses)
        if (uses_conflict(USE_ADD, access->use) &&
            overlap_of(combiner->lowering->aliases, access->place, target) != OVERLAP_NONE)
            return false;
    return true;
}

static Var *sum_for(Combiner *combiner, const Stmt *stmt) {
    Arena *arena = combiner->lowering->arena;
    for (size_t k = 0; k < combiner->sums.count; k++)
        if (expr_equal(combiner->totals.items[k]->combine.target, stmt->combine.target))
            return combiner->sums.items[k];
    Var *sum = var_new(arena, VAR_LOCAL, "sum", &type_longint);
    Stmt *total = stmt_copy_node(arena, stmt);
    total->combine.op = COMBINE_INC;
    total->combine.value = expr_var(arena, sum);
    PUSH(arena, &combiner->sums, sum);
    PUSH(arena, &combiner->totals, total);
    return sum;
}

static void sum_locally(Combiner *combiner, Body body) {
    Arena *arena = combiner->lowering->arena;
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                sum_locally(combiner, *inner);
        if (stmt->kind != STMT_COMBINE || !can_wait(combiner, stmt))
            continue;
        Var *sum = sum_for(combiner, stmt);
        Expr *amount = stmt->combine.value;
        Expr *more = expr_binary(arena, stmt->combine.op == COMBINE_INC ? OP_ADD : OP_SUBTRACT,
                                 expr_var(arena, sum), amount);
        // It takes more than 2^31 amounts of 32 bits to overflow 64.
        Range limit = {-(Wide)UINT32_MAX, UINT32_MAX};
        more->checked = stmt->checked && !range_within(range_of(&(Known){0}, amount), limit);
        more->span = stmt->span;
        *slot = stmt_set(arena, sum, more);
    }
}

static Combiner combiner_for(Lowering *lowering, Stmt *forall) {
    return (Combiner){lowering, region_of(lowering, forall), footprint_of(lowering, forall),
                      .sums = {0}};
}

static bool has_combining(const Stmt *stmt) {
    return stmt->kind == STMT_FORALL && stmt->forall.mode == FORALL_PARALLEL &&
           stmt_has_kind(stmt, STMT_COMBINE);
}

static void find_contention(Lowering *lowering, const Proc *proc, Stmt **slot) {
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_COMBINE && summary_of(lowering->effects, proc)->runs_in_process) {
        const Expr *target = stmt->combine.target;
        stmt->combine.atomic = !is_named_place(target) || root_variable(target)->kind == VAR_GLOBAL;
    } else if (has_combining(stmt)) {
        Combiner combiner = combiner_for(lowering, stmt);
        search_stmt(&(Search){.stmt = mark_contended, .context = &combiner}, stmt);
    }
}

static void add_sums(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if (!has_combining(*slot))
        return;
    Combiner combiner = combiner_for(lowering, *slot);
    if (combiner.footprint.traits & (TRAIT_WAITS | TRAIT_SIGNALS))
        return;
    Body *body = &(*slot)->forall.body;
    sum_locally(&combiner, *body);
    body_append(lowering->arena, body, combiner.totals);
    if (combiner.sums.count)
        *body = body_of(lowering->arena, stmt_block(lowering->arena, combiner.sums, *body));
}

void plan_combining(Lowering *lowering) {
    transform_statements(lowering, find_contention);
    transform_statements(lowering, add_sums);
}
