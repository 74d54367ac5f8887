#include "lower/optimise/registers.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/rewrite.h"
#include "lower/threads/vector.h"

#include <math.h>

enum { SIZE_LIMIT = 200 }; // in IR nodes

static bool is_unfit(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if ((*var)->type->kind > TYPE_REAL || (*var)->is_exposed)
                return true;
    if (stmt->kind == STMT_ASSIGN)
        return stmt->assign.target->type->kind > TYPE_REAL;
    return stmt->kind != STMT_IF && (stmt->kind != STMT_BLOCK || stmt->block.label);
}

static Expr *identity_of(Arena *arena, BinaryOp op, const Type *type) {
    if (type->kind == TYPE_REAL)
        return NEW(arena, Expr, .kind = EXPR_REAL, .type = type,
                   .real = op == OP_ADD        ? -0.0
                           : op == OP_MULTIPLY ? 1
                           : op == OP_MIN      ? INFINITY
                                               : -INFINITY);
    bool is_top = op == OP_MIN || op == OP_AND;
    return expr_number(arena, type,
                       op == OP_ADD ? 0
                       : is_top     ? type->ordinal.high
                                    : type->ordinal.low);
}

// Puts a FOR in place of a FORALL that is nothing but a REDUCE into a private variable.
static bool take_reduction(Product *product, Stmt **slot) {
    Arena *arena = product->arena;
    const Stmt *forall = *slot;
    Leaves leaves = leaves_of(arena, forall->forall.body);
    const Stmt *reduction = leaves.slots.count == 1 ? **leaves.slots.items : NULL;
    if (product->loop || !is_phase(forall) || forall->forall.indices.count != 1 || !reduction ||
        leaves.vars.count || reduction->kind != STMT_CONTRIBUTE || reduction->contribute.is_scan ||
        product->lowering->program->target != TARGET_THREADS)
        return false;
    Expr *total = reduction->contribute.target;
    BinaryOp op = reduction->contribute.op;
    if (total->kind != EXPR_VAR || !region_declares(product->region, total->var) ||
        (op == OP_MULTIPLY && total->type->kind != TYPE_REAL))
        return false;
    product->identity = identity_of(arena, op, total->type);
    product->reduction = total->type->kind == TYPE_REAL ? reduction : NULL;
    PUSH(arena, &product->before, stmt_set(arena, total->var, product->identity));
    Expr *more = expr_binary(arena, op, expr_copy(arena, total), reduction->contribute.value);
    more->checked = op == OP_ADD && !product->reduction;
    const ForallIndex *index = forall->forall.indices.items;
    product->loop = *slot = stmt_for(arena, index->var, index->low, index->high,
                                     body_of(arena, stmt_set(arena, total->var, more)));
    product->loop->span = forall->span;
    return true;
}

// Tiles run only if the loop has rounds, so a test for that is idle.
static Stmt *without_test(Arena *arena, const Stmt *reducing, Stmt *stmt) {
    bool is_idle = reducing && stmt->kind == STMT_IF && !stmt->branch.otherwise.count &&
                   stmt->branch.then.count == 1 &&
                   expr_equal(stmt->branch.condition, has_processes(arena, reducing));
    return is_idle ? stmt->branch.then.items[0] : stmt;
}

static bool split_body(Product *product) {
    Arena *arena = product->arena;
    Leaves leaves = leaves_of(arena, product->forall->forall.body);
    product->privates = leaves.vars;
    const Stmt *reducing = NULL;
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot = without_test(arena, reducing, **slot);
        if (stmt->kind == STMT_FOR && !product->loop)
            product->loop = stmt;
        else if (stmt->kind == STMT_ASSIGN)
            PUSH(arena, product->loop ? &product->after : &product->before, stmt);
        else if (stmt->kind == STMT_FORALL && take_reduction(product, *slot))
            reducing = stmt;
        else
            return false;
    }
    Search unfit = {.stmt = is_unfit};
    return product->loop && !is_unfit(stmt_block(arena, leaves.vars, (Body){0}), NULL) &&
           !search_body(&unfit, product->before) && !search_body(&unfit, product->after) &&
           !search_body(&unfit, product->loop->count.body);
}

// In `c[i,j] := c[i,j] + ...`, the element becomes a variable for the time of the loop.
static bool promote_targets(Product *product) {
    Arena *arena = product->arena;
    for (;;) {
        Footprint footprint = footprint_of_elements(product->lowering, product->loop);
        const Expr *target = NULL;
        FOR_EACH (access, footprint.accesses)
            if (access->use & USE_CHANGE &&
                !(access->place && region_declares(product->region, root_variable(access->place))))
                target = access->place ? access->place : product->loop->count.to;
        if (!target)
            return true;
        const Expr *array = array_at_indices(target, product->forall);
        if (!array || !region_is_one_place(product->region, array) ||
            !box_covers(&product->box, target))
            return false;
        FOR_EACH (access, footprint.accesses)
            if (overlap_of(product->lowering->aliases, access->place, target) != OVERLAP_NONE &&
                !(access->place && expr_equal(access->place, target)))
                return false;
        Expr *place = expr_copy(arena, target);
        Var *var = new_scratch(arena, "element", target->type);
        region_adopt(product->region, var, 1);
        replace_by_variable(product->loop->count.body, place, var);
        PUSH(arena, &product->privates, var);
        Stmt *latest = product->before.count ? LAST(product->before) : NULL;
        if (latest && expr_equal(latest->assign.target, place) && !may_fail(latest->assign.target))
            latest->assign.target = expr_var(arena, var);
        else
            PUSH(arena, &product->before, stmt_set(arena, var, expr_copy(arena, place)));
        Body after =
            body_of(arena, stmt_assign(arena, expr_copy(arena, place), expr_var(arena, var)));
        body_append(arena, &after, product->after);
        product->after = after;
    }
}

static bool is_by_rows(const Product *product, const Expr *element) {
    return mentions(element, product->rows->var);
}

static bool is_by_columns(const Product *product, const Expr *element) {
    return mentions(element, product->columns->var);
}

// Puts a variable in place of each element that the loop reads. True if one does not suit tiles.
static bool take_operand(Expr *expr, void *context) {
    Product *product = context;
    if (!expr_is_designator(expr) || expr->kind == EXPR_VAR)
        return expr->kind == EXPR_VAR && !region_declares(product->region, expr->var) &&
               !region_is_stable(product->region, expr);
    if (expr->type->kind > TYPE_REAL || !region_is_stable(product->region, expr) ||
        (is_by_rows(product, expr) && is_by_columns(product, expr)) ||
        !box_covers(&product->box, expr))
        return true;
    Operand operand = {expr_copy(product->arena, expr),
                       new_scratch(product->arena, "operand", expr->type)};
    PUSH(product->arena, &product->operands, operand);
    replace_by_variable(product->loop->count.body, operand.element, operand.var);
    return false;
}

static bool shares_both_ways(const Product *product) {
    bool by_rows = false;
    bool by_columns = false;
    FOR_EACH (operand, product->operands) {
        by_rows |= is_by_rows(product, operand->element);
        by_columns |= is_by_columns(product, operand->element);
    }
    return by_rows && by_columns;
}

static void find_carried(Product *product) {
    Body body = product->loop->count.body;
    const Region *round =
        region_of(product->lowering, stmt_block(product->arena, product->privates, body));
    FOR_EACH (var, product->privates)
        if (count_uses(body, *var) &&
            (count_uses(product->before, *var) || count_uses(product->after, *var) ||
             !region_assigns_first(round, *var) || (*var)->is_scratch))
            PUSH(product->arena, &product->carried, *var);
}

bool is_carried(const Product *product, const Var *var) {
    FOR_EACH (carried, product->carried)
        if (*carried == var)
            return true;
    return false;
}

static bool is_effect(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_INTRINSIC || (expr->kind == EXPR_CALL && !is_leaf_call(expr));
}

static bool has_shape(Product *product) {
    Body body = product->forall->forall.body;
    product->box = box_of(product->region, product->forall);
    if (!split_body(product) || search_body(&(Search){.expr = is_effect}, body) ||
        !box_add_loop(&product->box, product->loop))
        return false;
    hoist_to_corners(&product->box, body);
    if (!promote_targets(product) ||
        search_body(&(Search){.expr = take_operand, .context = product}, product->loop->count.body))
        return false;
    find_carried(product);
    return shares_both_ways(product) && tile_height(product) > 1 && bound_magnitudes(product);
}

void tile_product(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    if (!is_phase(*slot) || (*slot)->forall.indices.count != 2 || is_innermost(*slot) ||
        body_size((*slot)->forall.body) > SIZE_LIMIT)
        return;
    Stmt *forall = clone_stmt(arena, *slot);
    Product product = {lowering,
                       arena,
                       forall,
                       region_of(lowering, forall),
                       &forall->forall.indices.items[0],
                       &forall->forall.indices.items[1],
                       .survey = {.arena = arena}};
    if (region_traits(product.region) != TRAIT_FORALL ||
        !has_invariant_head(product.region, forall) || !has_shape(&product))
        return;
    note_optimisation(lowering, forall, OPTIMISATION_REGISTER_TILED);
    *slot = register_tiles(&product, *slot);
}

void tile_registers(Lowering *lowering) {
    transform_statements(lowering, tile_product);
}
