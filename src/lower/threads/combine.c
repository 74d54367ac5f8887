// Decides how INC, DEC, INCL and EXCL combine: as plain updates where no two processes can meet,
// through sums or bins that each strip keeps for itself where that cannot show, and otherwise
// atomically.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/leaves.h"
#include "lower/sequence.h"
#include "lower/threads/strips.h"

enum { PROCESSES_PER_BIN = 2, HISTOGRAM_RUN = 1 << 22 };

typedef struct {
    Lowering *lowering;
    const Region *region;
    Footprint footprint;
    Vars sums;
    Body totals;          // add the sums to their targets
    const Stmt *counting; // the first update of the array that has bins
    Var *bins;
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

// It takes more than 2^31 such amounts to overflow a LONGINT.
static bool has_small_amount(const Stmt *stmt) {
    return range_within(range_of(&(Known){0}, stmt->combine.value),
                        (Range){-(Wide)UINT32_MAX, UINT32_MAX});
}

// Nobody can tell when an amount arrives in `place` if all that anybody does there is add.
static bool can_wait(const Combiner *combiner, const Stmt *stmt, const Expr *place) {
    if (stmt->kind != STMT_COMBINE || !stmt->combine.atomic ||
        stmt->combine.target->type->kind != TYPE_WHOLE || may_fail(place) ||
        type_base(stmt->combine.value->type) == &type_longcard ||
        !region_is_one_place(combiner->region, place))
        return false;
    if (type_base(stmt->combine.target->type) == &type_longcard && !has_small_amount(stmt))
        return false;
    FOR_EACH (access, combiner->footprint.accesses)
        if (access->use & ~(unsigned)(USE_ADD | USE_TAKE | USE_NAMED) &&
            overlap_of(combiner->lowering->aliases, access->place, place) != OVERLAP_NONE)
            return false;
    return true;
}

// `sum := sum + amount` in place of INC or DEC.
static Stmt *add_locally(Arena *arena, const Stmt *stmt, Expr *sum) {
    Expr *amount = stmt->combine.value;
    Expr *more = expr_binary(arena, stmt->combine.op == COMBINE_INC ? OP_ADD : OP_SUBTRACT,
                             expr_copy(arena, sum), amount);
    more->checked = stmt->checked && !has_small_amount(stmt);
    more->span = sum->span = stmt->span;
    return stmt_assign(arena, sum, more);
}

static Stmt *add_total(Arena *arena, const Stmt *stmt, Expr *target, Expr *sum) {
    Stmt *total = stmt_copy_node(arena, stmt);
    total->combine.op = COMBINE_INC;
    total->combine.target = target;
    total->combine.value = sum;
    return stmt_when(
        arena, expr_binary(arena, OP_UNEQUAL, expr_copy(arena, sum), expr_whole(arena, 0)), total);
}

static Var *sum_for(Combiner *combiner, const Stmt *stmt) {
    Arena *arena = combiner->lowering->arena;
    for (size_t k = 0; k < combiner->sums.count; k++)
        if (expr_equal(combiner->totals.items[k]->branch.then.items[0]->combine.target,
                       stmt->combine.target))
            return combiner->sums.items[k];
    Var *sum = var_new(arena, VAR_LOCAL, "sum", &type_longint);
    PUSH(arena, &combiner->sums, sum);
    PUSH(arena, &combiner->totals,
         add_total(arena, stmt, stmt->combine.target, expr_var(arena, sum)));
    return sum;
}

static void sum_locally(Combiner *combiner, Body body) {
    Arena *arena = combiner->lowering->arena;
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                sum_locally(combiner, *inner);
        if (stmt->kind == STMT_COMBINE && can_wait(combiner, stmt, stmt->combine.target))
            *slot = add_locally(arena, stmt, expr_var(arena, sum_for(combiner, stmt)));
    }
}

// ---- Histograms

// Counts into bins of the strip's own. Only one array gets them.
static void count_locally(Combiner *combiner, Body body) {
    Arena *arena = combiner->lowering->arena;
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                count_locally(combiner, *inner);
        Expr *target = stmt->kind == STMT_COMBINE ? stmt->combine.target : NULL;
        if (!target || target->kind != EXPR_INDEX ||
            !can_wait(combiner, stmt, target->index.array) ||
            (combiner->counting &&
             !expr_equal(combiner->counting->combine.target->index.array, target->index.array)))
            continue;
        if (!combiner->counting) {
            const Type *type = target->index.array->type;
            combiner->counting = stmt;
            combiner->bins =
                var_new(arena, VAR_LOCAL, "bins",
                        type_array(arena, type->array.low, type->array.high, &type_longint));
            combiner->bins->span = stmt->span;
            combiner->bins->is_tally = true;
        }
        Saved saved = {.arena = arena};
        Expr *bin =
            keep_value(&saved, "bin", expr_convert(arena, &type_longint, target->index.index));
        PUSH(arena, &saved.body,
             add_locally(arena, stmt, expr_index(arena, expr_var(arena, combiner->bins), bin)));
        *slot = stmt_block(arena, saved.vars, saved.body);
    }
}

// The bins pay where a strip has several processes for each.
static Stmt *with_own_bins(Combiner *combiner, const Stmt *forall, Stmt *loop) {
    Arena *arena = combiner->lowering->arena;
    Stmt *counting = renamed_copy(arena, loop);
    combiner->region =
        region_of(combiner->lowering, with_body(arena, forall, body_of(arena, counting)));
    count_locally(combiner, counting->count.body);
    if (!combiner->counting)
        return loop;
    const Expr *array = combiner->counting->combine.target->index.array;
    Var *bin = var_new(arena, VAR_INDEX, "bin", &type_longint);
    Stmt *total = add_total(
        arena, combiner->counting, expr_index(arena, expr_copy(arena, array), expr_var(arena, bin)),
        expr_index(arena, expr_var(arena, combiner->bins), expr_var(arena, bin)));
    Saved ends = {.arena = arena};
    Expr *high = keep_value(&ends, "high", expr_copy(arena, array->type->array.high));
    PUSH(arena, &ends.body, counting);
    PUSH(arena, &ends.body,
         stmt_for(arena, bin, expr_copy(arena, array->type->array.low), high,
                  body_of(arena, total)));
    PUSH(arena, &ends.vars, combiner->bins);
    Expr *pays = expr_binary(
        arena, OP_GREATER_EQUAL, expr_extent(arena, loop->count.from, loop->count.to),
        expr_times(arena, expr_length(arena, array->type), expr_whole(arena, PROCESSES_PER_BIN)));
    return stmt_if(arena, pays, body_of(arena, stmt_block(arena, ends.vars, ends.body)),
                   body_of(arena, loop));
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
    if (is_phase(*slot) && !stmt_has_kind(*slot, STMT_CONTRIBUTE) && !has_inner_forall(*slot))
        body->items[0] = with_own_bins(&combiner, *slot, body->items[0]);
    if (combiner.counting) {
        (*slot)->forall.least_run = HISTOGRAM_RUN;
        note_optimisation(lowering, *slot, OPTIMISATION_LOCAL_HISTOGRAM);
    }
    if (!combiner.sums.count)
        return;
    note_optimisation(lowering, *slot, OPTIMISATION_LOCAL_SUMS);
    body_append(lowering->arena, body, combiner.totals);
    *body = body_of(lowering->arena, stmt_block(lowering->arena, combiner.sums, *body));
}

void plan_combining(Lowering *lowering) {
    transform_statements(lowering, find_contention);
    transform_statements(lowering, add_sums);
}
