// Combines all elements of an array, in REDUCE's order. That is a FORALL whose processes
// contribute; but a vector that may be short gets loops as well, which follow the same order for
// one block.
#include "sema/constants.h"
#include "sema/expressions.h"
#include "sema/fortran/intrinsics.h"

#include <math.h>

enum { LANES = 32, FEW_LANES = 4, MOST_UNROLLED = 8 };

static Expr *element(Translator *t, const Value *vector, Expr *at) {
    return element_at(t, vector, &at)->expr;
}

static Traversal begin_range(Translator *t, Expr *count) {
    return begin_traversal(t, &(Value){.rank = 1, .axes = {{count, whole(t, 0)}}});
}

// The tree in which REDUCE combines its lanes.
static Expr *combine_unrolled(Translator *t, BinaryOp op, const Value *vector, int count) {
    Expr *lanes[MOST_UNROLLED] = {NULL};
    for (int k = 0; k < count; k++)
        lanes[k] = element(t, vector, whole(t, k));
    for (int width = MOST_UNROLLED / 2; width > 0; width /= 2)
        for (int k = 0; k < width && k + width < count; k++)
            lanes[k] = operate(t, op, lanes[k], lanes[k + width]);
    return lanes[0];
}

static void combine_by_forall(Translator *t, BinaryOp op, const Value *array, const Value *mask,
                              Expr *total) {
    Traversal traversal = begin_traversal(t, array);
    Expr *is_selected = mask_at(t, mask, traversal.positions);
    Body *outer = open_code(t);
    emit(t, NEW(t->arena, Stmt, STMT_CONTRIBUTE,
                array->type.class == CLASS_INTEGER && op <= OP_MULTIPLY,
                .contribute = {op, false, total, element_at(t, array, traversal.positions)->expr}));
    emit_if(t, is_selected, outer);
    end_as_forall(t, &traversal, FORALL_PARALLEL);
}

// ---- One block

static Expr *identity_of(Translator *t, BinaryOp op, const Type *type) {
    if (type->kind == TYPE_REAL)
        return real_constant(t->checker, type,
                             op == OP_ADD        ? -0.0
                             : op == OP_MULTIPLY ? 1
                             : op == OP_MIN      ? INFINITY
                                                 : -INFINITY);
    return expr_number(t->arena, type,
                       op == OP_MIN || op == OP_AND ? type->ordinal.high
                       : op == OP_MAX               ? type->ordinal.low
                                                    : 0);
}

// A block of small whole numbers cannot overflow.
static void accumulate(Translator *t, BinaryOp op, Expr *total, Expr *value) {
    emit_assign(t, total, expr_binary(t->arena, op, total, value));
}

static void combine_in_turn(Translator *t, BinaryOp op, const Value *vector, Expr *total) {
    emit_assign(t, total, identity_of(t, op, total->type));
    Traversal each = begin_traversal(t, vector);
    accumulate(t, op, total, element(t, vector, each.positions[0]));
    end_in_order(t, &each);
}

static void add_to_lanes(Translator *t, BinaryOp op, const Value *vector, Expr *lanes, Expr *first,
                         Expr *count) {
    Traversal lane = begin_range(t, count);
    accumulate(t, op, expr_index(t->arena, lanes, lane.positions[0]),
               element(t, vector, sum_of(t, first, lane.positions[0])));
    end_in_order(t, &lane);
}

static void combine_in_lanes(Translator *t, BinaryOp op, const Value *vector, int width,
                             Expr *total) {
    Expr *count = extent_of(t, vector, 0);
    Expr *lanes =
        temporary(t, "lanes", vector_type(t, total->type, whole(t, 0), whole(t, width - 1)));
    Traversal lane = begin_range(t, whole(t, width));
    Expr *own = expr_index(t->arena, lanes, lane.positions[0]);
    emit_assign(t, own, identity_of(t, op, total->type));
    Body *outer = open_code(t);
    emit_assign(t, own, element(t, vector, lane.positions[0]));
    emit_if(t,
            width == FEW_LANES ? operate(t, OP_LESS, lane.positions[0], count)
                               : expr_boolean(t->arena, false),
            outer);
    end_in_order(t, &lane);
    if (width == LANES) {
        Expr *rounds = frozen(t, operate(t, OP_DIVIDE, count, whole(t, LANES)));
        Traversal round = begin_range(t, rounds);
        add_to_lanes(t, op, vector, lanes, product_of(t, round.positions[0], whole(t, LANES)),
                     whole(t, LANES));
        end_in_order(t, &round);
        Expr *done = product_of(t, rounds, whole(t, LANES));
        add_to_lanes(t, op, vector, lanes, done, difference_of(t, count, done));
    }
    for (int half = width / 2; half > 0; half /= 2) {
        lane = begin_range(t, whole(t, half));
        accumulate(t, op, expr_index(t->arena, lanes, lane.positions[0]),
                   expr_index(t->arena, lanes, shifted(t, lane.positions[0], half)));
        end_in_order(t, &lane);
    }
    emit_assign(t, total, expr_index(t->arena, lanes, whole(t, 0)));
}

// Only sums and products of reals show the order.
static void combine_block(Translator *t, BinaryOp op, const Value *vector, Expr *total) {
    if (vector->type.class != CLASS_REAL || op > OP_MULTIPLY) {
        combine_in_turn(t, op, vector, total);
        return;
    }
    Body *outer = open_code(t);
    combine_in_lanes(t, op, vector, FEW_LANES, total);
    Body few = close_code(t, outer);
    outer = open_code(t);
    combine_in_lanes(t, op, vector, LANES, total);
    emit_choice(t, operate(t, OP_LESS_EQUAL, vector->axes[0].count, whole(t, FEW_LANES)), few,
                outer);
}

// ---- Any array

Expr *mask_at(Translator *t, const Value *mask, Expr *const *positions) {
    return mask ? element_at(t, mask, positions)->expr : expr_boolean(t->arena, true);
}

static bool may_overflow(BinaryOp op, const Value *array) {
    return array->type.class == CLASS_INTEGER &&
           (op == OP_MULTIPLY || (op == OP_ADD && array->expr->type->size > 4));
}

Expr *combine_elements(Translator *t, BinaryOp op, const Value *array, const Value *mask) {
    const Expr *size = size_of(t, array);
    bool is_vector = !mask && array->rank == 1;
    if (is_vector && size->kind == EXPR_NUMBER && size->number > 0 && size->number <= MOST_UNROLLED)
        return combine_unrolled(t, op, array, (int)size->number);
    Expr *total = temporary(t, "total", arithmetic_type(array->expr->type));
    bool has_loops = is_vector && may_be_short(t, array) && !may_overflow(op, array) &&
                     array->steps.count <= MOST_UNROLLED;
    Body *outer = open_code(t);
    if (has_loops)
        combine_block(t, op, array, total);
    Body loops = close_code(t, outer);
    outer = open_code(t);
    combine_by_forall(t, op, array, mask, total);
    emit_choice(t, has_loops ? is_short(t, array) : expr_boolean(t->arena, false), loops, outer);
    map_put(t->arena, &t->fixed, total->var, total->var);
    return total;
}
