// The blocking of columns that pivots.h describes.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/box.h"
#include "lower/optimise/pivots.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *forall, *rounds;
    Var *row, *k;
    Stmt **sweep;        // the FORALL along the row
    bool is_conditional; // a row may leave it out in some round
    Stmt *deferred;      // a copy of it, to be taken apart
    const Region *in_rounds, *in_sweep;
    Box box;
    Var *top, *bottom; // the rows of the tables; none if nothing is deferred
    Vars tables;
    Body records; // fill them
} Deferrer;

#define VAR(var) expr_var(deferrer->arena, var)
#define NUMBER(value) expr_whole(deferrer->arena, value)
#define COPY(expr) expr_copy(deferrer->arena, expr)

static const ForallIndex *columns_of(const Stmt *sweep) {
    return &sweep->forall.indices.items[0];
}

// ---- The shape

static bool holds_forall(Body body) {
    FOR_EACH (stmt, body)
        if (stmt_has_kind(*stmt, STMT_FORALL))
            return true;
    return false;
}

// False unless the code has one FORALL, with only blocks and IFs around it.
static bool find_sweep(Deferrer *deferrer, Body body, const Stmt *branch) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (!stmt_has_kind(stmt, STMT_FORALL))
            continue;
        if (stmt->kind == STMT_FORALL && !deferrer->sweep) {
            deferrer->sweep = slot;
            deferrer->is_conditional |= branch && !expr_equal(branch->branch.condition,
                                                              has_processes(deferrer->arena, stmt));
            continue;
        }
        if (stmt->kind != STMT_IF && (stmt->kind != STMT_BLOCK || stmt->block.label))
            return false;
        bool is_branch = stmt->kind == STMT_IF;
        deferrer->is_conditional |= is_branch && (branch || holds_forall(stmt->branch.otherwise));
        FOR_EACH_BODY (inner, stmt)
            if (!find_sweep(deferrer, *inner, is_branch ? stmt : branch))
                return false;
    }
    return true;
}

// Whether a bound leaves the same range outside the block in every round.
static bool is_steady(const Deferrer *deferrer, const Expr *bound, BinaryOp inwards) {
    if (bound->kind == EXPR_BINARY && bound->binary.op == inwards &&
        bound->binary.right->kind == EXPR_NUMBER && bound->binary.right->number == 1 &&
        is_variable(bound->binary.left, deferrer->k))
        return true;
    return is_variable(bound, deferrer->k) ||
           (is_harmless(bound) && region_is_invariant(deferrer->box.region, bound));
}

static bool has_steady_range(const Deferrer *deferrer, const ForallIndex *index) {
    return is_steady(deferrer, index->low, OP_ADD) && is_steady(deferrer, index->high, OP_SUBTRACT);
}

// For `array[row][column]`: the array. Else NULL.
static const Expr *matrix_at(const Deferrer *deferrer, const Expr *place, const Var *column) {
    if (!place || place->kind != EXPR_INDEX || place->type->kind > TYPE_REAL ||
        !is_variable(place->index.index, column))
        return NULL;
    const Expr *row = place->index.array;
    return row->kind == EXPR_INDEX && is_variable(row->index.index, deferrer->row) &&
                   region_is_one_place(deferrer->box.region, row->index.array)
               ? row->index.array
               : NULL;
}

// A column that the sweep changes must matter only to itself, unless it is the pivot's.
static bool keeps_columns_apart(Deferrer *deferrer) {
    const Var *column = columns_of(*deferrer->sweep)->var;
    Footprint sweep = footprint_of_elements(deferrer->lowering, *deferrer->sweep);
    Footprint all = footprint_of_elements(deferrer->lowering, deferrer->rounds);
    FOR_EACH (change, sweep.accesses) {
        if (!(change->use & USE_CHANGE))
            continue;
        const Expr *matrix = matrix_at(deferrer, change->place, column);
        if (!matrix || !box_covers(&deferrer->box, change->place->index.array))
            return false;
        FOR_EACH (other, all.accesses) {
            const Expr *same = matrix_at(deferrer, other->place, column);
            same = same ? same : matrix_at(deferrer, other->place, deferrer->k);
            if (overlap_of(deferrer->lowering->aliases, other->place, matrix) != OVERLAP_NONE &&
                !(same && expr_equal(same, matrix)))
                return false;
        }
    }
    return deferrer->box.is_safe;
}

// ---- What the rounds read of their rows

static Expr *new_table(Deferrer *deferrer, Expr *value) {
    Arena *arena = deferrer->arena;
    const Stmt *rounds = deferrer->rounds;
    const Type *row =
        type_array(arena, COPY(rounds->count.from), COPY(rounds->count.to), value->type);
    Var *table = var_new(arena, VAR_LOCAL, "factors",
                         type_array(arena, VAR(deferrer->top), VAR(deferrer->bottom), row));
    table->is_scratch = !deferrer->is_conditional;
    table->span = rounds->span;
    PUSH(arena, &deferrer->tables, table);
    Expr *entry =
        expr_index(arena, expr_index(arena, VAR(table), VAR(deferrer->row)), VAR(deferrer->k));
    PUSH(arena, &deferrer->records, stmt_assign(arena, COPY(entry), value));
    return entry;
}

static Expr *entry_for(Deferrer *deferrer, Expr *value) {
    FOR_EACH (record, deferrer->records)
        if (expr_equal((*record)->assign.value, value))
            return COPY((*record)->assign.target);
    return new_table(deferrer, value);
}

// A variable or element, or real arithmetic on those, that is the same for the whole sweep.
static bool is_row_value(const Deferrer *deferrer, const Expr *expr) {
    if (expr->kind == EXPR_REAL || expr_is_designator(expr))
        return expr->type->kind <= TYPE_REAL && region_expr_level(deferrer->in_sweep, expr) == 0;
    if (expr->type->kind != TYPE_REAL || (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY))
        return false;
    FOR_EACH_OPERAND (operand, expr)
        if (!is_row_value(deferrer, *operand))
            return false;
    return true;
}

static bool may_not_exist(Expr *expr, void *box) {
    return expr_is_designator(expr) && !box_covers(box, expr);
}

// Reads from a table what a later round would have changed. True if that cannot be done.
static bool keep_row_value(Expr *expr, void *context) {
    Deferrer *deferrer = context;
    if (!expr->type || expr->type->kind > TYPE_REAL ||
        region_is_stable(deferrer->in_rounds, expr) ||
        (expr->kind == EXPR_VAR && region_declares(deferrer->in_sweep, expr->var)))
        return false;
    if (!is_row_value(deferrer, expr))
        return expr->kind == EXPR_CALL ||
               (expr_is_designator(expr) &&
                !(matrix_at(deferrer, expr, columns_of(deferrer->deferred)->var) &&
                  region_changes(deferrer->in_sweep, expr)));
    Stmt *value = stmt_eval(deferrer->arena, COPY(expr));
    hoist_to_corners(&deferrer->box, body_of(deferrer->arena, value));
    if (may_fail(value->value) ||
        search_expr(&(Search){.expr = may_not_exist, .context = &deferrer->box}, value->value))
        return true;
    Span span = expr->span;
    *expr = *entry_for(deferrer, value->value);
    expr->span = span;
    return false;
}

// ---- The new code

static Expr *defers(const Deferrer *deferrer) {
    return expr_binary(deferrer->arena, OP_LESS_EQUAL, VAR(deferrer->top), VAR(deferrer->bottom));
}

static Stmt *sweep_of_block(const Deferrer *deferrer, Stmt *sweep) {
    Arena *arena = deferrer->arena;
    ForallIndex *columns = &sweep->forall.indices.items[0];
    Saved ends = {.arena = arena};
    Var *low =
        keep_value(&ends, "low", expr_convert(arena, &type_longint, COPY(columns->low)))->var;
    Var *high =
        keep_value(&ends, "high", expr_convert(arena, &type_longint, COPY(columns->high)))->var;
    low->type = high->type = &type_longint;
    Body narrowing = deferrer->records;
    PUSH(arena, &narrowing, stmt_set(arena, low, COPY(deferrer->rounds->count.from)));
    PUSH(arena, &narrowing, stmt_set(arena, high, COPY(deferrer->rounds->count.to)));
    PUSH(arena, &ends.body, stmt_if(arena, defers(deferrer), narrowing, (Body){0}));
    columns->low = expr_binary(arena, OP_MAX, columns->low, VAR(low));
    columns->high = expr_binary(arena, OP_MIN, columns->high, VAR(high));
    PUSH(arena, &ends.body, sweep);
    return stmt_block(arena, ends.vars, ends.body);
}

// Gives the FORALL an index over the part of a range before the block, and then over that after it.
static Stmt *on_both_sides(const Deferrer *deferrer, Stmt *forall, const ForallIndex *index,
                           Stmt *inside) {
    Arena *arena = deferrer->arena;
    const Stmt *rounds = deferrer->rounds;
    Rewriter at_lead = {.arena = arena};
    rewrite_as(&at_lead, deferrer->k, rounds->count.from);
    Expr *low = rewrite_expr(&at_lead, index->low);
    Expr *high = rewrite_expr(&at_lead, index->high);
    Var *side = var_new(arena, VAR_INDEX, "side", &type_longint);
    Var *from = new_scratch(arena, "from", &type_longint);
    Var *to = new_scratch(arena, "to", &type_longint);
    Body before = body_of(arena, stmt_set(arena, from, COPY(low)));
    PUSH(arena, &before,
         stmt_set(arena, to, expr_minus(arena, COPY(rounds->count.from), NUMBER(1))));
    Body after =
        body_of(arena, stmt_set(arena, from, expr_plus(arena, COPY(rounds->count.to), NUMBER(1))));
    PUSH(arena, &after, stmt_set(arena, to, COPY(high)));
    Body body = body_of(
        arena, stmt_if(arena, expr_binary(arena, OP_EQUAL, VAR(side), NUMBER(0)), before, after));
    PUSH(arena, &body, inside);
    PUSH(arena, &forall->forall.indices,
         (ForallIndex){index->var, expr_binary(arena, OP_MAX, low, VAR(from)),
                       expr_binary(arena, OP_MIN, high, VAR(to))});
    Stmt *block = stmt_declare(arena, from, body_of(arena, stmt_declare(arena, to, body)));
    return stmt_for(arena, side, NUMBER(0), NUMBER(1), body_of(arena, block));
}

static Stmt *deferred_sweeps(Deferrer *deferrer, const ForallIndex *rows) {
    Arena *arena = deferrer->arena;
    Body round = deferrer->deferred->forall.body;
    if (deferrer->is_conditional)
        round = body_of(arena, stmt_if(arena, new_table(deferrer, expr_boolean(arena, true)), round,
                                       (Body){0}));
    Stmt *forall = new_forall(arena, deferrer->deferred,
                              body_of(arena, with_body(arena, deferrer->rounds, round)));
    forall->forall.schedule = SCHEDULE_BLOCKS; // to be chosen
    Stmt *inner = stmt_block(arena, (Vars){0}, (Body){0});
    Stmt *outer = on_both_sides(deferrer, forall,
                                &(ForallIndex){deferrer->row, rows->low, rows->high}, inner);
    *inner = *on_both_sides(deferrer, forall, columns_of(deferrer->deferred), forall);
    return clone_stmt(arena, stmt_when(arena, defers(deferrer), outer));
}

static bool can_defer(Deferrer *deferrer, Body round, const ForallIndex *rows) {
    Lowering *lowering = deferrer->lowering;
    deferrer->box = box_of(region_of(lowering, deferrer->forall), deferrer->forall);
    if (!box_add_loop(&deferrer->box, deferrer->rounds) || !find_sweep(deferrer, round, NULL) ||
        !deferrer->sweep)
        return false;
    Stmt *sweep = *deferrer->sweep;
    if (!is_phase(sweep) || sweep->forall.indices.count != 1 || !is_innermost(sweep) ||
        !has_steady_range(deferrer, rows) || !has_steady_range(deferrer, columns_of(sweep)) ||
        !keeps_columns_apart(deferrer))
        return false;
    deferrer->deferred = clone_stmt(deferrer->arena, sweep);
    deferrer->in_sweep = region_of(lowering, deferrer->deferred);
    *deferrer->sweep = deferrer->deferred;
    deferrer->in_rounds = region_of(lowering, deferrer->rounds);
    *deferrer->sweep = sweep;
    return !search_body(&(Search){.expr = keep_row_value, .context = deferrer},
                        deferrer->deferred->forall.body);
}

Stmt *defer_columns(Lowering *lowering, Stmt *forall, Stmt *rounds, const ForallIndex *rows) {
    Arena *arena = lowering->arena;
    const ForallIndex *all_rows = &forall->forall.indices.items[0];
    Deferrer deferrer = {lowering,
                         arena,
                         forall,
                         rounds,
                         all_rows->var,
                         rounds->count.var,
                         .top = new_scratch(arena, "top", &type_longint),
                         .bottom = new_scratch(arena, "bottom", &type_longint)};
    if (!can_defer(&deferrer, rounds->count.body.items[0]->branch.then, rows))
        return forall;
    Stmt *rest = deferred_sweeps(&deferrer, rows);
    *deferrer.sweep = sweep_of_block(&deferrer, *deferrer.sweep);

    Body all = body_of(arena, stmt_set(arena, deferrer.top, expr_copy(arena, all_rows->low)));
    PUSH(arena, &all, stmt_set(arena, deferrer.bottom, expr_copy(arena, all_rows->high)));
    Body none = body_of(arena, stmt_set(arena, deferrer.top, expr_whole(arena, 1)));
    PUSH(arena, &none, stmt_set(arena, deferrer.bottom, expr_whole(arena, 0)));
    Body body = body_of(arena, stmt_if(arena, deferrer.box.is_safe, all, none));
    Body passes = body_of(arena, forall);
    PUSH(arena, &passes, rest);
    PUSH(arena, &body, stmt_block(arena, deferrer.tables, passes));
    return stmt_declare(arena, deferrer.top,
                        body_of(arena, stmt_declare(arena, deferrer.bottom, body)));
}
