// Register tiles, for FORALLs in the shape of a matrix product: each process (i, j) runs one FOR
// over k that reads some elements by (i, k) and others by (k, j).
//
// A few rows of a few neighbouring processes take each k together. Their variables fit the vector
// registers, and each element that is loaded serves a whole row or column of them. The elements
// that depend on j are first packed into a panel, which many rows then use from the cache. Each
// process still does its own operations in its own order. The rows and columns that are left over
// run as before; so does everything if a subscript could be out of range.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/leaves.h"
#include "lower/rewrite.h"
#include "lower/threads/vector.h"

enum {
    ROW_BYTES = 64,   // of a tile: two AVX2 registers
    ACCUMULATORS = 5, // rows times carried variables: what 16 registers hold beside the operands
    TILES_PER_BLOCK = 48,  // tiles below each other that share a packed panel
    SIZE_LIMIT = 150,      // in IR nodes
    DEPTH_LIMIT = 1 << 20, // of the loop, which a panel has a row for each round of
};

typedef struct {
    Expr *element;
    Var *panel;
} Packed;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *forall; // a copy, to be taken apart
    Region *region;
    const ForallIndex *rows, *columns;
    Vars privates;
    Body before, after;
    Stmt *loop;
    Expr *is_safe;
    VEC(Packed) packed;
    Var *lane;
    bool is_reused; // some element in the loop depends on i and not on j
    int height, width;
} Jammer;

// ---- Checks, for the whole range at once

static const Expr *end_of_range(const Jammer *jammer, const Var *var, bool is_upper) {
    const Stmt *loop = jammer->loop;
    if (var == loop->count.var)
        return is_upper ? loop->count.to : loop->count.from;
    const ForallIndex *index = var == jammer->rows->var      ? jammer->rows
                               : var == jammer->columns->var ? jammer->columns
                                                             : NULL;
    return index ? is_upper ? index->high : index->low : NULL;
}

// The least or greatest value of a sum of indices and invariants; NULL for anything else.
static Expr *extreme(const Jammer *jammer, const Expr *expr, bool is_upper) {
    if (expr->kind == EXPR_VAR && end_of_range(jammer, expr->var, is_upper))
        expr = end_of_range(jammer, expr->var, is_upper);
    if (expr->type->kind != TYPE_WHOLE || type_base(expr->type) == &type_longcard || may_fail(expr))
        return NULL;
    if (is_fixed(expr) || expr->kind == EXPR_VAR)
        if (region_is_invariant(jammer->region, expr))
            return range_is_modest(range_of(&(Known){0}, expr)) ? expr_copy(jammer->arena, expr)
                                                                : NULL;
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_SUBTRACT)
        return NULL;
    Expr *left = extreme(jammer, expr->binary.left, is_upper);
    Expr *right = extreme(jammer, expr->binary.right, is_upper == (expr->binary.op == OP_ADD));
    return left && right ? expr_binary(jammer->arena, expr->binary.op, left, right) : NULL;
}

static bool require_within(Jammer *jammer, const Expr *value, const Expr *low, const Expr *high) {
    Expr *ends[] = {extreme(jammer, low, true), extreme(jammer, value, false),
                    extreme(jammer, value, true), extreme(jammer, high, false)};
    if (!ends[0] || !ends[1] || !ends[2] || !ends[3])
        return false;
    for (size_t k = 0; k < COUNT_OF(ends); k += 2)
        jammer->is_safe =
            expr_both(jammer->arena, jammer->is_safe,
                      expr_binary(jammer->arena, OP_LESS_EQUAL, ends[k], ends[k + 1]));
    return true;
}

static bool stays_checked(Expr *expr, void *jammer) {
    if (expr->kind == EXPR_CHECK &&
        !require_within(jammer, expr->check.value, expr->check.low, expr->check.high))
        return true;
    return expr->checked || expr->kind == EXPR_INTRINSIC ||
           (expr->kind == EXPR_CALL && !is_leaf_call(expr));
}

static bool drop_checks_of(Stmt *stmt, void *arena) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = without_checks(arena, *expr);
    return false;
}

static bool hoist_all_checks(Jammer *jammer) {
    Arena *arena = jammer->arena;
    Stmt *loop = jammer->loop;
    const Type *counted = loop->count.var->type;
    if (loop->checked && !require_within(jammer, expr_var(arena, loop->count.var),
                                         expr_whole(arena, counted->ordinal.low),
                                         expr_whole(arena, counted->ordinal.high)))
        return false;
    if (search_body(&(Search){.expr = stays_checked, .context = jammer},
                    jammer->forall->forall.body))
        return false;
    loop->checked = false;
    search_stmt(&(Search){.stmt = drop_checks_of, .context = arena}, jammer->forall);
    return true;
}

// ---- The shape

static bool split_body(Jammer *jammer) {
    Arena *arena = jammer->arena;
    Leaves leaves = leaves_of(arena, jammer->forall->forall.body);
    jammer->privates = leaves.vars;
    FOR_EACH (slot, leaves.slots) {
        if ((**slot)->kind == STMT_FOR && !jammer->loop)
            jammer->loop = **slot;
        else if ((**slot)->kind == STMT_ASSIGN)
            PUSH(arena, jammer->loop ? &jammer->after : &jammer->before, **slot);
        else
            return false;
    }
    const Stmt *loop = jammer->loop;
    if (!loop || loop->count.step != 1 || !has_invariant_head(jammer->region, loop) ||
        may_fail(loop->count.from) || may_fail(loop->count.to))
        return false;
    FOR_EACH (var, leaves.vars)
        if ((*var)->type->kind != TYPE_REAL)
            return false;
    Leaves inner = leaves_of(arena, loop->count.body);
    FOR_EACH (slot, inner.slots)
        if ((**slot)->kind != STMT_ASSIGN || (**slot)->assign.target->type->kind != TYPE_REAL)
            return false;
    return true;
}

// In `c[i,j] := c[i,j] + ...`, the element becomes a variable for the time of the loop.
static bool promote_targets(Jammer *jammer) {
    Arena *arena = jammer->arena;
    for (;;) {
        Footprint footprint = footprint_of(jammer->lowering, jammer->loop);
        const Expr *target = NULL;
        FOR_EACH (access, footprint.accesses)
            if (access->use & USE_CHANGE &&
                !(access->place && region_declares(jammer->region, root_variable(access->place))))
                target = access->place ? access->place : jammer->loop->count.to;
        if (!target)
            return true;
        const Expr *array = array_at_indices(target, jammer->forall);
        if (!array || !region_is_one_place(jammer->region, array))
            return false;
        FOR_EACH (access, footprint.accesses)
            if (overlap_of(jammer->lowering->aliases, access->place, target) != OVERLAP_NONE &&
                !(access->place && expr_equal(access->place, target)))
                return false;
        Expr *place = expr_copy(arena, target);
        Var *var = new_scratch(arena, "element", target->type);
        region_adopt(jammer->region, var, 1);
        replace_by_variable(jammer->loop->count.body, place, var);
        PUSH(arena, &jammer->privates, var);
        PUSH(arena, &jammer->before, stmt_set(arena, var, expr_copy(arena, place)));
        Body after =
            body_of(arena, stmt_assign(arena, expr_copy(arena, place), expr_var(arena, var)));
        body_append(arena, &after, jammer->after);
        jammer->after = after;
    }
}

static Var *panel_for(Jammer *jammer, const Expr *element) {
    Arena *arena = jammer->arena;
    FOR_EACH (packed, jammer->packed)
        if (expr_equal(packed->element, element))
            return packed->panel;
    const Type *row = type_array(arena, expr_whole(arena, 0), expr_whole(arena, jammer->width - 1),
                                 element->type);
    Var *panel = new_scratch(arena, "panel",
                             type_array(arena, as_bound(arena, jammer->loop->count.from),
                                        as_bound(arena, jammer->loop->count.to), row));
    panel->span = element->span;
    PUSH(arena, &jammer->packed, (Packed){expr_copy(arena, element), panel});
    return panel;
}

// False if an element depends on both i and j, so that nothing would be shared.
static bool pack_elements(Jammer *jammer, Expr *expr) {
    if (!expr_is_designator(expr) || expr->kind == EXPR_VAR) {
        FOR_EACH_OPERAND (operand, expr)
            if (!pack_elements(jammer, *operand))
                return false;
        return true;
    }
    bool by_row = mentions(expr, jammer->rows->var);
    jammer->is_reused |= by_row;
    if (!region_is_stable(jammer->region, expr) || !mentions(expr, jammer->columns->var))
        return region_is_stable(jammer->region, expr);
    if (by_row || expr->type->kind != TYPE_REAL)
        return false;
    Arena *arena = jammer->arena;
    Expr *row = expr_index(arena, expr_var(arena, panel_for(jammer, expr)),
                           expr_var(arena, jammer->loop->count.var));
    *expr = *expr_index(arena, row, expr_var(arena, jammer->lane));
    return true;
}

static bool has_shape(Jammer *jammer) {
    if (!split_body(jammer) || !hoist_all_checks(jammer) || !promote_targets(jammer))
        return false;
    int carried = 0;
    FOR_EACH (var, jammer->privates) {
        if (count_uses(jammer->loop->count.body, *var) &&
            (count_uses(jammer->before, *var) || count_uses(jammer->after, *var))) {
            jammer->width = ROW_BYTES / (int)(*var)->type->size;
            carried++;
        }
    }
    jammer->height = carried ? ACCUMULATORS / carried : 0;
    Leaves inner = leaves_of(jammer->arena, jammer->loop->count.body);
    FOR_EACH (slot, inner.slots)
        if (jammer->height < 2 || !pack_elements(jammer, (**slot)->assign.value))
            return false;
    return jammer->is_reused && jammer->packed.count;
}

// ---- The tiles

static Stmt *over_lanes(const Jammer *jammer, Rewriter *rows, Body body) {
    Body all = {0};
    for (int row = 0; row < jammer->height; row++)
        body_append(jammer->arena, &all, rewrite_body(&rows[row], body));
    Stmt *loop = lane_loop(jammer->arena, jammer->lane, jammer->width, all);
    loop->span = jammer->loop->span;
    return loop;
}

static Stmt *one_tile(const Jammer *jammer, Var *top, const Expr *column) {
    Arena *arena = jammer->arena;
    Rewriter *rows = NEW_ARRAY(arena, Rewriter, (size_t)jammer->height);
    Vars arrays = {0};
    for (int row = 0; row < jammer->height; row++) {
        rows[row] = (Rewriter){.arena = arena, .renames = true};
        rewrite_as(&rows[row], jammer->rows->var,
                   expr_plus(arena, expr_var(arena, top), expr_whole(arena, row)));
        rewrite_as(&rows[row], jammer->columns->var, (Expr *)column);
        FOR_EACH (var, jammer->privates) {
            Var *array = var_new(arena, VAR_LOCAL, (*var)->name,
                                 type_array(arena, expr_whole(arena, 0),
                                            expr_whole(arena, jammer->width - 1), (*var)->type));
            array->is_scratch = region_assigns_first(jammer->region, *var);
            PUSH(arena, &arrays, array);
            rewrite_as(&rows[row], *var,
                       expr_index(arena, expr_var(arena, array), expr_var(arena, jammer->lane)));
        }
    }
    Body body = body_of(arena, over_lanes(jammer, rows, jammer->before));
    PUSH(arena, &body,
         with_body(arena, jammer->loop,
                   body_of(arena, over_lanes(jammer, rows, jammer->loop->count.body))));
    PUSH(arena, &body, over_lanes(jammer, rows, jammer->after));
    return stmt_block(arena, arrays, body);
}

// `height` and `width` are the rows and columns that whole tiles cover.
static Stmt *all_tiles(const Jammer *jammer, Var *height, Var *width) {
    Arena *arena = jammer->arena;
    Wide block_rows = (Wide)TILES_PER_BLOCK * jammer->height;
    Stmt *forall = new_forall(arena, jammer->forall, (Body){0});
    forall->forall.is_anonymous = true;
    Var *block = add_index(
        arena, forall, "block", expr_whole(arena, 0),
        expr_binary(arena, OP_DIV, expr_minus(arena, expr_var(arena, height), expr_whole(arena, 1)),
                    expr_whole(arena, block_rows)));
    Var *panel = add_index(
        arena, forall, "strip", expr_whole(arena, 0),
        expr_binary(arena, OP_DIV, expr_minus(arena, expr_var(arena, width), expr_whole(arena, 1)),
                    expr_whole(arena, jammer->width)));
    Expr *column = expr_plus(
        arena,
        expr_plus(arena, expr_copy(arena, jammer->columns->low),
                  expr_times(arena, expr_var(arena, panel), expr_whole(arena, jammer->width))),
        expr_var(arena, jammer->lane));

    Rewriter by_lane = {.arena = arena};
    rewrite_as(&by_lane, jammer->columns->var, column);
    Vars panels = {0};
    Body packing = {0};
    FOR_EACH (packed, jammer->packed) {
        Expr *row = expr_index(arena, expr_var(arena, packed->panel),
                               expr_var(arena, jammer->loop->count.var));
        PUSH(arena, &packing,
             stmt_assign(arena, expr_index(arena, row, expr_var(arena, jammer->lane)),
                         rewrite_expr(&by_lane, packed->element)));
        PUSH(arena, &panels, packed->panel);
    }
    Body body = body_of(
        arena, with_body(arena, jammer->loop,
                         body_of(arena, lane_loop(arena, jammer->lane, jammer->width, packing))));

    Var *top = var_new(arena, VAR_INDEX, "top", &type_longint);
    Expr *start = expr_times(arena, expr_var(arena, block), expr_whole(arena, block_rows));
    Expr *end = expr_binary(
        arena, OP_MIN, expr_plus(arena, expr_copy(arena, start), expr_whole(arena, block_rows)),
        expr_var(arena, height));
    Stmt *down =
        stmt_for(arena, top, expr_plus(arena, expr_copy(arena, jammer->rows->low), start),
                 expr_minus(arena, expr_plus(arena, expr_copy(arena, jammer->rows->low), end),
                            expr_whole(arena, 1)),
                 body_of(arena, one_tile(jammer, top, column)));
    down->count.step = jammer->height;
    PUSH(arena, &body, down);
    forall->forall.body = body_of(arena, stmt_block(arena, panels, body));
    return forall;
}

// The original FORALL, first over the rows below the tiles and then over the columns beside them.
static Stmt *leftovers(Arena *arena, Stmt *forall, Var *height, Var *width) {
    Var *beside = var_new(arena, VAR_INDEX, "beside", &type_longint);
    ForallIndex *rows = &forall->forall.indices.items[0];
    ForallIndex *columns = &forall->forall.indices.items[1];
    Expr *below = expr_minus(arena, expr_whole(arena, 1), expr_var(arena, beside));
    Expr *others =
        expr_minus(arena, expr_extent(arena, rows->low, rows->high), expr_var(arena, height));
    rows->high = expr_binary(
        arena, OP_MIN, expr_copy(arena, rows->high),
        expr_minus(arena, rows->high, expr_times(arena, expr_var(arena, beside), others)));
    rows->low =
        expr_binary(arena, OP_MAX, expr_copy(arena, rows->low),
                    expr_plus(arena, rows->low, expr_times(arena, below, expr_var(arena, height))));
    columns->low =
        expr_binary(arena, OP_MAX, expr_copy(arena, columns->low),
                    expr_plus(arena, columns->low,
                              expr_times(arena, expr_var(arena, beside), expr_var(arena, width))));
    return stmt_for(arena, beside, expr_whole(arena, 0), expr_whole(arena, 1),
                    body_of(arena, forall));
}

static Stmt *cover(Arena *arena, Var *covered, const ForallIndex *index, int size) {
    Expr *tiles = expr_binary(arena, OP_DIV, expr_extent(arena, index->low, index->high),
                              expr_whole(arena, size));
    return stmt_set(arena, covered, expr_times(arena, tiles, expr_whole(arena, size)));
}

static void jam(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    if (!is_phase(*slot) || (*slot)->forall.indices.count != 2 || !stmt_has_kind(*slot, STMT_FOR) ||
        body_size((*slot)->forall.body) > SIZE_LIMIT)
        return;
    Stmt *forall = clone_stmt(arena, *slot);
    Jammer jammer = {lowering,
                     arena,
                     forall,
                     region_of(lowering, forall),
                     &forall->forall.indices.items[0],
                     &forall->forall.indices.items[1],
                     .lane = var_new(arena, VAR_INDEX, "lane", &type_longint)};
    if (region_traits(jammer.region) != TRAIT_FORALL ||
        !has_invariant_head(jammer.region, forall) || !has_shape(&jammer))
        return;
    note_optimisation(lowering, forall, OPTIMISATION_REGISTER_TILED);

    Vars sizes = {0};
    PUSH(arena, &sizes, var_new(arena, VAR_LOCAL, "height", &type_longint));
    PUSH(arena, &sizes, var_new(arena, VAR_LOCAL, "width", &type_longint));
    Expr *depth = expr_extent(arena, jammer.loop->count.from, jammer.loop->count.to);
    Body tiles = body_of(arena, cover(arena, sizes.items[0], jammer.rows, jammer.height));
    PUSH(arena, &tiles, cover(arena, sizes.items[1], jammer.columns, jammer.width));
    PUSH(arena, &tiles, all_tiles(&jammer, sizes.items[0], sizes.items[1]));
    Expr *pays =
        expr_both(arena, jammer.is_safe,
                  expr_within(arena, depth, expr_whole(arena, 1), expr_whole(arena, DEPTH_LIMIT)));
    Body body = body_of(arena, stmt_if(arena, pays, tiles, (Body){0}));
    PUSH(arena, &body, leftovers(arena, *slot, sizes.items[0], sizes.items[1]));
    *slot = stmt_block(arena, sizes, body);
}

void tile_registers(Lowering *lowering) {
    transform_statements(lowering, jam);
}
