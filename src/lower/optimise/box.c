#include "lower/optimise/box.h"

#include "ir/build.h"
#include "ir/walk.h"

static bool is_test(const Expr *all, const Expr *test) {
    return expr_equal(all, test) ||
           (all->kind == EXPR_BINARY && all->binary.op == OP_AND &&
            (is_test(all->binary.left, test) || is_test(all->binary.right, test)));
}

static void require(Box *box, Expr *test) {
    if (!is_test(box->is_safe, test))
        box->is_safe = expr_both(box->arena, box->is_safe, test);
}

static void require_order(Box *box, const Expr *smaller, const Expr *larger) {
    if (smaller->kind != EXPR_NUMBER || larger->kind != EXPR_NUMBER ||
        smaller->number > larger->number)
        require(box, expr_binary(box->arena, OP_LESS_EQUAL, expr_copy(box->arena, smaller),
                                 expr_copy(box->arena, larger)));
}

// The least or greatest value of a sum of indices and invariants; NULL for anything else. A sum
// without a check fits its type all over the box, and so at a corner.
static Expr *extreme(const Box *box, const Expr *expr, bool is_upper) {
    FOR_EACH (index, box->indices)
        if (expr->kind == EXPR_VAR && expr->var == index->var)
            return extreme(box, is_upper ? index->high : index->low, is_upper);
    if (expr->type->kind != TYPE_WHOLE || type_base(expr->type) == &type_longcard || may_fail(expr))
        return NULL;
    if (region_is_invariant(box->region, expr))
        return is_harmless(expr) ? expr_copy(box->arena, expr) : NULL;
    if (expr->kind == EXPR_CONVERT)
        return extreme(box, expr->operand, is_upper);
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_SUBTRACT)
        return NULL;
    Expr *left = extreme(box, expr->binary.left, is_upper);
    Expr *right = extreme(box, expr->binary.right, is_upper == (expr->binary.op == OP_ADD));
    if (!left || !right)
        return NULL;
    return (expr->binary.op == OP_ADD ? expr_plus : expr_minus)(box->arena, left, right);
}

static bool require_within(Box *box, const Expr *value, const Expr *low, const Expr *high) {
    Expr *ends[] = {extreme(box, low, true), extreme(box, value, false), extreme(box, value, true),
                    extreme(box, high, false)};
    if (!ends[0] || !ends[1] || !ends[2] || !ends[3])
        return false;
    require_order(box, ends[0], ends[1]);
    require_order(box, ends[2], ends[3]);
    return true;
}

Box box_of(const Region *region, const Stmt *forall) {
    Arena *arena = region_lowering(region)->arena;
    Box box = {arena, region, .is_safe = has_processes(arena, forall)};
    FOR_EACH (index, forall->forall.indices)
        PUSH(arena, &box.indices, *index);
    return box;
}

bool box_add_loop(Box *box, Stmt *loop) {
    Arena *arena = box->arena;
    Var *index = loop->count.var;
    if (loop->count.step != 1 || !has_invariant_head(box->region, loop) ||
        !extreme(box, loop->count.from, false) || !extreme(box, loop->count.to, true))
        return false;
    PUSH(arena, &box->indices, (ForallIndex){index, loop->count.from, loop->count.to});
    require_order(box, loop->count.from, loop->count.to);
    if (loop->checked)
        require_within(box, expr_var(arena, index), expr_whole(arena, index->type->ordinal.low),
                       expr_whole(arena, index->type->ordinal.high));
    loop->checked = false;
    return true;
}

bool box_covers(Box *box, const Expr *place) {
    if (place->kind == EXPR_FIELD)
        return box_covers(box, place->field.record);
    if (place->kind == EXPR_INDEX) {
        const Type *array = place->index.array->type;
        const Expr *subscript = place->index.index;
        return box_covers(box, place->index.array) &&
               require_within(box,
                              subscript->kind == EXPR_CHECK ? subscript->check.value : subscript,
                              array->array.low, array->array.high);
    }
    Expr *exists = place->kind == EXPR_STRING ? NULL : expr_exists(box->arena, place);
    if (!exists || !region_is_invariant(box->region, exists))
        return false;
    require(box, exists);
    return true;
}

// Returns what stands for the expression.
static Expr *hoist(Box *box, Expr *expr) {
    FOR_EACH_OPERAND (operand, expr)
        replace_operand(box->arena, expr, operand_at, hoist(box, *operand));
    if (expr->kind == EXPR_CHECK &&
        require_within(box, expr->check.value, expr->check.low, expr->check.high))
        return expr->check.value;
    if (expr->kind == EXPR_DEREF && expr->checked && box_covers(box, expr))
        expr->checked = false;
    return expr;
}

static bool hoist_in(Stmt *stmt, void *box) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = hoist(box, *expr);
    return false;
}

void hoist_to_corners(Box *box, Body body) {
    search_body(&(Search){.stmt = hoist_in, .context = box}, body);
}
