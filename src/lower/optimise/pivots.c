#include "lower/optimise/pivots.h"

#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"
#include "lower/rewrite.h"

// Enough rounds to pay for loading a tile of registers; the rows of a block are the slow part.
enum { PIVOTS_PER_BLOCK = 32, SIZE_LIMIT = 600 };

typedef struct {
    Expr *array;
    Var *rows; // as they were when they were the pivot
} Kept;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *loop; // a copy, to be taken apart
    const Region *region;
    Body preludes; // what a round first does to the pivot row alone
    Body phases, asides;
    Vars temporaries;
    Exprs pivot_reads; // `array[k]`
    VEC(Kept) kept;
    bool has_matrix;
} Blocker;

static const ForallIndex *row_index(const Stmt *phase) {
    return &phase->forall.indices.items[0];
}

// The selection that a place's first subscript makes; NULL if there is none.
static Expr *first_selection(const Expr *place) {
    if (!place || place == designator_root(place))
        return NULL;
    while (*expr_operand(place, 0) != designator_root(place))
        place = *expr_operand(place, 0);
    return place->kind == EXPR_INDEX ? (Expr *)place : NULL;
}

static bool has_other_name(const Blocker *blocker, const Footprint *footprint, const Expr *array) {
    FOR_EACH (other, footprint->accesses)
        if (overlap_of(blocker->lowering->aliases, other->place, array) != OVERLAP_NONE &&
            !(other->place && expr_equal(designator_root(other->place), array)))
            return true;
    return false;
}

// Whether a statement changes row k, and uses no other row of what the loop changes.
static bool is_prelude(const Blocker *blocker, Stmt *stmt) {
    Footprint footprint = footprint_of_elements(blocker->lowering, stmt);
    Footprint all = footprint_of_elements(blocker->lowering, blocker->loop);
    FOR_EACH (access, footprint.accesses) {
        if (!(access->use & USE_CHANGE) && !region_changes(blocker->region, access->place))
            continue;
        const Expr *row = first_selection(access->place);
        if (!row || !is_variable(row->index.index, blocker->loop->count.var) ||
            !region_is_one_place(blocker->region, row->index.array) ||
            has_other_name(blocker, &all, row->index.array))
            return false;
    }
    return footprint_changes_memory(&footprint) &&
           !search_stmt(&(Search){.stmt = finds_jump}, stmt);
}

static bool find_phases(Blocker *blocker) {
    const Region *region = blocker->region;
    Body rest = {0};
    bool has_begun = false;
    FOR_EACH (stmt, blocker->loop->count.body) {
        Body *part = !has_begun && is_prelude(blocker, *stmt) ? &blocker->preludes : &rest;
        has_begun |= part == &rest && stmt_has_kind(*stmt, STMT_FORALL);
        PUSH(blocker->arena, part, *stmt);
    }
    Leaves leaves = leaves_of(blocker->arena, rest);
    FOR_EACH (var, leaves.vars)
        if (!(*var)->is_scratch || (*var)->is_exposed || (*var)->type->kind != TYPE_ARRAY)
            return false;
    blocker->temporaries = leaves.vars;
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        if (is_aside(region, blocker->loop, stmt)) {
            PUSH(blocker->arena, &blocker->asides, stmt);
            continue;
        }
        if (!is_phase(stmt) || stmt_has_kind(stmt, STMT_CONTRIBUTE) || has_intrinsic(stmt))
            return false;
        const ForallIndex *rows =
            row_index(blocker->phases.count ? blocker->phases.items[0] : stmt);
        FOR_EACH_EXPR (bound, stmt)
            if (!region_is_stable(region, *bound) ||
                (bound_at < 2 && !expr_equal(*bound, bound_at ? rows->high : rows->low)))
                return false;
        PUSH(blocker->arena, &blocker->phases, stmt);
    }
    return blocker->phases.count > 0;
}

// The kept row is what the round began with, so nothing in the round may have changed it by then.
static bool sees_earlier_store(const Blocker *blocker, const Footprint *round, const Access *read,
                               const Scope *scope) {
    bool is_in_loop = false;
    for (const Scope *around = read->scope; around != scope; around = around->outer)
        is_in_loop |= around->stmt && stmt_is_loop(around->stmt);
    FOR_EACH (other, round->accesses)
        if ((other < read || is_in_loop) &&
            may_conflict(blocker->region, scope, other, read, BY_ONE_PROCESS))
            return true;
    return false;
}

static bool is_by_rows(Blocker *blocker, const Footprint *round, const Access *access,
                       const Stmt *phase, const Scope *scope) {
    const Region *region = blocker->region;
    if (!(access->use & USE_CHANGE) && !region_changes(region, access->place))
        return true;
    Expr *row = first_selection(access->place);
    if (!row || !contains(phase, row))
        return false;
    const Expr *array = row->index.array;
    if (has_other_name(blocker, round, array))
        return false;
    bool is_temporary = region_declares(region, root_variable(array));
    if (!is_temporary && !region_is_one_place(region, array))
        return false;
    if (is_variable(row->index.index, row_index(phase)->var))
        return true;
    if (is_temporary || !expr_exists(blocker->arena, array) || access->use != USE_READ ||
        !is_variable(row->index.index, blocker->loop->count.var) ||
        sees_earlier_store(blocker, round, access, scope))
        return false;
    PUSH(blocker->arena, &blocker->pivot_reads, row);
    blocker->has_matrix |= row->type->kind == TYPE_ARRAY;
    return true;
}

static bool works_by_rows(Blocker *blocker) {
    const Scope *scope = scope_of_arm(blocker->arena, NULL, blocker->loop, 0);
    Footprint round = {blocker->arena, .effects = blocker->lowering->effects};
    VEC(const Stmt *) owners = {0};
    FOR_EACH (phase, blocker->phases) {
        footprint_add_stmt(&round, *phase, scope);
        drop_viewings(&round, *phase);
        while (owners.count < round.accesses.count)
            PUSH(blocker->arena, &owners, *phase);
    }
    for (size_t k = 0; k < owners.count; k++)
        if (!is_by_rows(blocker, &round, &round.accesses.items[k], owners.items[k], scope))
            return false;
    return blocker->has_matrix;
}

// ---- The new loops

static Var *kept_rows(Blocker *blocker, Expr *array, const Var *lead) {
    Arena *arena = blocker->arena;
    FOR_EACH (kept, blocker->kept)
        if (expr_equal(kept->array, array))
            return kept->rows;
    Expr *low = expr_var(arena, (Var *)lead);
    const Type *type =
        type_array(arena, low,
                   expr_plus(arena, expr_copy(arena, low), expr_whole(arena, PIVOTS_PER_BLOCK - 1)),
                   type_of_copy(arena, array->type->array.element));
    PUSH(arena, &blocker->kept, (Kept){array, new_scratch(arena, "pivots", type)});
    LAST(blocker->kept).rows->span = blocker->loop->span;
    LAST(blocker->kept).rows->is_table = true;
    return LAST(blocker->kept).rows;
}

static bool drop_row_subscript(Expr *expr, void *context) {
    const Map *rows = context;
    Var *row = expr->kind == EXPR_INDEX && expr->index.array->kind == EXPR_VAR
                   ? map_get(rows, expr->index.array->var)
                   : NULL;
    if (row)
        *expr = (Expr){.kind = EXPR_VAR, .type = row->type, .span = expr->span, .var = row};
    return false;
}

static bool keep_on_worker(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind == STMT_FORALL)
        stmt->forall.schedule = SCHEDULE_INLINE;
    return false;
}

// One round for one row, in terms of `row`.
static Stmt *round_for_row(Blocker *blocker, Var *row) {
    Arena *arena = blocker->arena;
    Map rows = {0};
    Vars vars = {0};
    FOR_EACH (var, blocker->temporaries) {
        PUSH(arena, &vars, new_scratch(arena, (*var)->name, (*var)->type->array.element));
        LAST(vars)->span = (*var)->span;
        map_put(arena, &rows, *var, LAST(vars));
    }
    Body body = {0};
    FOR_EACH (phase, blocker->phases) {
        search_stmt(&(Search){keep_on_worker, drop_row_subscript, &rows, false}, *phase);
        Rewriter rewriter = {.arena = arena};
        rewrite_as(&rewriter, row_index(*phase)->var, expr_var(arena, row));
        Stmt *rest = rewrite_stmt(&rewriter, *phase);
        rest->forall.indices.items++;
        rest->forall.indices.capacity = --rest->forall.indices.count;
        PUSH(arena, &body,
             rest->forall.indices.count ? rest : stmt_block(arena, (Vars){0}, rest->forall.body));
    }
    Stmt *round = stmt_block(arena, vars, body);
    fuse_body(blocker->lowering, round->block.body);
    shrink_block(blocker->lowering, round);
    return round;
}

static Stmt *widen(Arena *arena, BinaryOp op, Var *limit, const Expr *bound) {
    return stmt_set(arena, limit,
                    expr_binary(arena, op, expr_var(arena, limit), expr_copy(arena, bound)));
}

static Stmt *rows_in(Arena *arena, const Stmt *phase, Var *row, Expr *low, Expr *high, Stmt *body) {
    Stmt *forall = new_forall(arena, phase, body_of(arena, body));
    forall->forall.schedule = SCHEDULE_BLOCKS; // to be chosen
    PUSH(arena, &forall->forall.indices, (ForallIndex){row, low, high});
    return forall;
}

static Stmt *block_of_rounds(Blocker *blocker, Var *lead, const Expr *last_round) {
    Arena *arena = blocker->arena;
    FOR_EACH (read, blocker->pivot_reads)
        (*read)->index.array = expr_var(arena, kept_rows(blocker, (*read)->index.array, lead));
    const Stmt *phase = blocker->phases.items[0];
    const ForallIndex *rows = row_index(phase);
    Var *k = blocker->loop->count.var;
    Var *row = var_new(arena, VAR_INDEX, rows->var->name, &type_longint);
    Var *tail = new_scratch(arena, "tail", &type_longint);
    Var *lowest = new_scratch(arena, "lowest", &type_longint);
    Var *highest = new_scratch(arena, "highest", &type_longint);
    Stmt *round = round_for_row(blocker, row);

    Vars vars = {0};
    Body panel = blocker->preludes;
    body_append(arena, &panel, blocker->asides);
    FOR_EACH (kept, blocker->kept) {
        Expr *pivot = without_checks(
            arena, expr_index(arena, expr_copy(arena, kept->array), expr_var(arena, k)));
        Stmt *keep = stmt_assign(
            arena, expr_index(arena, expr_var(arena, kept->rows), expr_var(arena, k)), pivot);
        PUSH(arena, &panel, stmt_when(arena, expr_exists(arena, pivot), keep));
        PUSH(arena, &vars, kept->rows);
    }
    PUSH(arena, &panel, widen(arena, OP_MIN, lowest, rows->low));
    PUSH(arena, &panel, widen(arena, OP_MAX, highest, rows->high));
    PUSH(arena, &panel,
         rows_in(arena, phase, row,
                 expr_binary(arena, OP_MAX, expr_copy(arena, rows->low), expr_var(arena, lead)),
                 expr_binary(arena, OP_MIN, expr_copy(arena, rows->high), expr_var(arena, tail)),
                 clone_stmt(arena, round)));

    Stmt *if_active =
        stmt_when(arena, expr_within(arena, expr_var(arena, row), rows->low, rows->high), round);
    Stmt *rounds =
        stmt_for(arena, k, expr_var(arena, lead), expr_var(arena, tail), body_of(arena, if_active));
    Expr *is_outside = expr_not(arena, expr_within(arena, expr_var(arena, row),
                                                   expr_var(arena, lead), expr_var(arena, tail)));

    Body body = body_of(
        arena, stmt_set(arena, tail, end_of_block(arena, lead, last_round, PIVOTS_PER_BLOCK)));
    PUSH(arena, &body, stmt_set(arena, lowest, expr_whole(arena, INT64_MAX)));
    PUSH(arena, &body, stmt_set(arena, highest, expr_whole(arena, INT64_MIN)));
    PUSH(arena, &body, stmt_for(arena, k, expr_var(arena, lead), expr_var(arena, tail), panel));
    Stmt *others = rows_in(arena, phase, row, expr_var(arena, lowest), expr_var(arena, highest),
                           stmt_when(arena, is_outside, rounds));
    PUSH(arena, &body, defer_columns(blocker->lowering, others, rounds, rows));
    PUSH(arena, &vars, tail);
    PUSH(arena, &vars, lowest);
    PUSH(arena, &vars, highest);
    return stmt_block(arena, vars, body);
}

static void block_loop(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    if (!is_plain_time_loop(*slot) || (*slot)->count.step != 1 ||
        (*slot)->count.var->type->size > sizeof(int32_t) ||
        body_size((*slot)->count.body) > SIZE_LIMIT)
        return;
    Stmt *loop = clone_stmt(arena, *slot);
    Blocker blocker = {lowering, arena, loop, region_of(lowering, loop), .has_matrix = false};
    if (region_traits(blocker.region) & ~(unsigned)TRAIT_FORALL ||
        !region_is_invariant(blocker.region, loop->count.to) || !find_phases(&blocker) ||
        !works_by_rows(&blocker))
        return;
    FOR_EACH (phase, blocker.phases)
        note_optimisation(lowering, *phase, OPTIMISATION_PIVOTS_BLOCKED);
    Var *lead = var_new(arena, VAR_INDEX, "lead", &type_longint);
    *slot = stmt_for(arena, lead, loop->count.from, loop->count.to,
                     body_of(arena, block_of_rounds(&blocker, lead, loop->count.to)));
    (*slot)->count.step = PIVOTS_PER_BLOCK;
    (*slot)->span = loop->span;
}

void block_pivots(Lowering *lowering) {
    transform_statements(lowering, block_loop);
}
