// The intrinsics that combine the elements of an array, and REDUCE and SCAN.
#include "sema/builtins.h"
#include "sema/constants.h"
#include "sema/expressions.h"
#include "sema/fortran/intrinsics.h"

#include <float.h>

// ---- REDUCE and SCAN

static bool may_be_in_lock_step(Translator *t, const Invocation *call) {
    bool is_direct_in_part = t->at.part && t->at.region == t->at.part;
    const Enclosure *forall = is_direct_in_part ? NULL : t->at.forall;
    if (forall ? forall->stmt->forall.mode == FORALL_SYNC
               : is_direct_in_part || t->at.space->owner->ast->kind >= UNIT_SUBROUTINE)
        return true;
    report_error(t->diagnostics, call->ast->span, "%s needs a group in lock-step, and %s has none",
                 call->name, forall ? "IN PARALLEL" : "serial code");
    return HINT(t, forall ? "use IN SYNC, or combine with CALL INC"
                          : "put it in a FORALL (...) IN SYNC, or use SUM and its kin");
}

Value *translate_collective(Translator *t, const Invocation *call) {
    AstExprs args = call->ast->call.args;
    const AstExpr *first = args.count == 2 ? args.items[0] : NULL;
    if (!first || (first->kind != AST_OPERATOR && !is_word(first, "min") && !is_word(first, "max")))
        return ERROR(t, call->ast->span, "%s takes +, *, MIN, MAX, .AND. or .OR., and then a value",
                     call->name);
    BinaryOp op = first->kind == AST_OPERATOR ? first->op : is_word(first, "min") ? OP_MIN : OP_MAX;
    Value *value = require_scalar(t, translate_expr(t, args.items[1]), "what is combined");
    if (!may_be_in_lock_step(t, call) || !value)
        return NULL;
    if (op >= OP_AND ? value->type.class != CLASS_LOGICAL : value->type.class > CLASS_REAL)
        return ERROR(t, value->span, "%s cannot combine %s with '%s'", call->name,
                     describe_operand(t, value), operator_spelling(op));
    return scalar_value(t, value->type,
                        NEW(t->arena, Expr, EXPR_COLLECTIVE,
                            value->type.class == CLASS_INTEGER && op <= OP_MULTIPLY,
                            arithmetic_type(value->expr->type), t->at.span,
                            .collective = {op, call->predefined->variant, value->expr}));
}

// ---- Combining all elements

static Value *part_of_elements(Translator *t, const Value *array, bool is_imaginary) {
    Value *element = copy_value(t, array);
    Elementwise each;
    begin_elementwise(t, &each, &element, 1);
    DataType type = {CLASS_REAL, array->type.kind, NULL};
    return end_elementwise(t, &each, scalar_value(t, type, complex_part(t, element, is_imaginary)));
}

static Value *complex_product(Translator *t, const Value *array, const Value *mask) {
    Value *product = new_scalar(t, array);
    store_scalar(t, product, scalar_value(t, default_integer, whole(t, 1)));
    Traversal traversal = begin_traversal(t, array);
    Expr *is_selected = mask_at(t, mask, traversal.positions);
    Body *outer = open_code(t);
    store_scalar(
        t, product,
        combine_scalars(t, OP_MULTIPLY, product, element_at(t, array, traversal.positions)));
    emit_if(t, is_selected, outer);
    end_in_order(t, &traversal);
    return as_result(t, product);
}

// Fortran's results for no elements are 0 and the largest finite numbers, not REDUCE's identities.
static Value *combine_all(Translator *t, BinaryOp op, const Value *array, const Value *mask) {
    DataType type = array->type;
    if (type.class == CLASS_COMPLEX && op == OP_MULTIPLY)
        return complex_product(t, array, mask);
    if (type.class == CLASS_COMPLEX) {
        Expr *real = combine_all(t, op, part_of_elements(t, array, false), mask)->expr;
        Expr *imaginary = combine_all(t, op, part_of_elements(t, array, true), mask)->expr;
        return scalar_value(t, type, complex_of(t, type.kind, real, imaginary));
    }
    Expr *total = combine_elements(t, op, array, mask);
    const Type *stored = ir_type(t, type, NULL);
    if (op == OP_ADD && type.class == CLASS_REAL)
        total = operate(t, op, total, real_constant(t->checker, stored, 0));
    if (op == OP_MIN || op == OP_MAX)
        total = operate(
            t, op, total,
            type.class == CLASS_INTEGER
                ? whole(t, op == OP_MIN ? stored->ordinal.high : stored->ordinal.low)
                : real_constant(t->checker, stored,
                                (op == OP_MIN ? 1 : -1) * (type.kind == 4 ? FLT_MAX : DBL_MAX)));
    return scalar_value(t, type, total);
}

// The positions of the first extreme element, counted from 1; zeros if there is none.
static Exprs locate(Translator *t, BinaryOp op, const Value *array, const Value *mask) {
    Exprs found = {0};
    for (int k = 0; k < array->rank; k++) {
        PUSH(t->arena, &found, temporary(t, "found", &type_longint));
        emit_assign(t, LAST(found), whole(t, 0));
    }
    Value *best =
        variable_value(t, array->type, new_local(t, "best", arithmetic_type(array->expr->type)));
    Traversal traversal = begin_traversal(t, array);
    Expr *is_selected = mask_at(t, mask, traversal.positions);
    Body *if_selected = open_code(t);
    Expr *element = repeatable(t, element_at(t, array, traversal.positions)->expr);
    Expr *is_first = operate(t, OP_EQUAL, found.items[0], whole(t, 0));
    if (array->type.class == CLASS_REAL) // anything is better than a NaN
        is_first = operate(t, OP_OR, is_first,
                           operate(t, OP_AND, operate(t, OP_UNEQUAL, best->expr, best->expr),
                                   operate(t, OP_EQUAL, element, element)));
    Body *if_better = open_code(t);
    emit_assign(t, best->expr, element);
    for (int k = 0; k < array->rank; k++)
        emit_assign(t, found.items[k], shifted(t, traversal.positions[k], 1));
    emit_if(t, operate(t, OP_OR, operate(t, op, element, best->expr), is_first), if_better);
    emit_if(t, is_selected, if_selected);
    end_in_order(t, &traversal);
    return found;
}

// ---- Along one dimension

static bool locates(BinaryOp op) {
    return op == OP_LESS || op == OP_GREATER;
}

// The elements along the axis, where the others are at the positions.
static Value *line_of(Translator *t, const Value *array, int axis, Expr *const *others) {
    if (!array || array->rank == 0)
        return (Value *)array;
    Expr *positions[MAX_RANK];
    for (int k = 0; k < array->rank; k++)
        positions[k] = k == axis ? position(t, 0) : others[k - (k > axis)];
    Elementwise each = begin_elements_of(t, &(Value){.rank = 1, .axes = {array->axes[axis]}});
    return end_elementwise(t, &each, element_at(t, array, positions));
}

static Value *reduce_vector(Translator *t, BinaryOp op, const Value *vector, const Value *mask) {
    return locates(op) ? scalar_value(t, default_integer, locate(t, op, vector, mask).items[0])
                       : combine_all(t, op, vector, mask);
}

static void reduce_along(Translator *t, BinaryOp op, const Value *array, int axis,
                         const Value *mask, const Value *result) {
    Traversal traversal = begin_traversal(t, result);
    const Value *line = line_of(t, array, axis, traversal.positions);
    Value *element = reduce_vector(t, op, line, line_of(t, mask, axis, traversal.positions));
    store_scalar(t, element_at(t, result, traversal.positions), element);
    end_independently(t, &traversal, result);
}

// The result's axis k, once the dimension `dim` is gone.
static Axis remaining_axis(Translator *t, const Value *array, int k, Expr *dim) {
    if (dim->kind == EXPR_NUMBER)
        return array->axes[k + (dim->number <= k + 1)];
    Expr *count = saved(t, as_long(t, array->axes[k].count));
    Body *outer = open_code(t);
    emit_assign(t, count, as_long(t, array->axes[k + 1].count));
    emit_if(t, operate(t, OP_LESS_EQUAL, dim, whole(t, k + 1)), outer);
    return (Axis){frozen(t, operate(t, OP_MAX, count, whole(t, 0))), whole(t, 1)};
}

// A DIM that is no constant gives a branch for each of its values.
static Value *reduce_array(Translator *t, BinaryOp op, const Value *array, const Value *dim,
                           Value *mask) {
    bool is_known = dim && dim->expr->kind == EXPR_NUMBER;
    if (dim && (is_known || dim->type.class != CLASS_INTEGER || dim->rank > 0) &&
        axis_named(t, dim, array->rank) < 0)
        return NULL;
    if (mask && !conform(t, array, mask))
        return NULL;
    mask = mask ? stable_value(t, mask) : NULL;
    if (!dim)
        return locates(op) ? vector_of(t, default_integer, locate(t, op, array, mask))
                           : combine_all(t, op, array, mask);
    Expr *chosen = frozen(t, dim->expr);
    emit_check(t, CHECK_RANGE, chosen, whole(t, 1), whole(t, array->rank), "DIM");
    if (array->rank == 1)
        return reduce_vector(t, op, array, mask);
    Value shape = {.span = t->at.span, .rank = array->rank - 1};
    for (int k = 0; k < shape.rank; k++)
        shape.axes[k] = remaining_axis(t, array, k, chosen);
    Value *result = new_array(t, locates(op) ? default_integer : array->type, NULL, &shape);
    if (is_known)
        reduce_along(t, op, array, (int)chosen->number - 1, mask, result);
    for (int axis = 0; axis < array->rank && !is_known; axis++) {
        Body *outer = open_code(t);
        reduce_along(t, op, array, axis, mask, result);
        emit_if(t, operate(t, OP_EQUAL, chosen, whole(t, axis + 1)), outer);
    }
    return as_result(t, result);
}

// ---- The handlers

static Value *reduction(Translator *t, const Invocation *call) {
    Value *dim = call->args[1];
    bool is_mask = dim && dim->type.class == CLASS_LOGICAL && !call->args[2];
    return reduce_array(t, call->predefined->variant, call->args[0], is_mask ? NULL : dim,
                        is_mask ? dim : call->args[2]);
}

// All elements that are equal to the value tie for the maximum, so the first of them is found.
static Value *find_location(Translator *t, const Invocation *call) {
    Value *operands[] = {call->args[0], stable_value(t, call->args[1]), call->args[3]};
    DataType type = operands[0]->type;
    if (!is_assignable(type, operands[1]->type))
        return ERROR(t, operands[1]->span, "FINDLOC cannot look for %s in %s",
                     describe_operand(t, operands[1]), describe_operand(t, operands[0]));
    Elementwise each;
    if (!begin_elementwise(t, &each, operands, COUNT_OF(operands)))
        return NULL;
    Value *matches = combine_scalars(t, OP_EQUAL, operands[0], operands[1]);
    if (operands[2])
        matches = combine_scalars(t, OP_AND, matches, operands[2]);
    matches = end_elementwise(t, &each, matches);
    each = begin_elements_of(t, matches);
    Value *zeros = end_elementwise(t, &each, scalar_value(t, default_integer, whole(t, 0)));
    return reduce_array(t, OP_GREATER, zeros, call->args[2], matches);
}

static Value *count(Translator *t, const Invocation *call) {
    Value *ones = as_result(t, call->args[0]);
    ones->type = default_integer;
    ones->expr = expr_convert(t->arena, &type_integer, ones->expr);
    ones->constants = (Exprs){0};
    return apply_kind(t, call->args[2], &ones->type)
               ? reduce_array(t, OP_ADD, ones, call->args[1], NULL)
               : NULL;
}

static bool can_multiply(Translator *t, const Invocation *call) {
    if (is_numeric(call->args[0]->type) == is_numeric(call->args[1]->type))
        return true;
    return ERROR(t, t->at.span, "%s takes two arrays of numbers, or two of truth values",
                 call->name);
}

static Value *dot_product(Translator *t, const Invocation *call) {
    Value *factors[] = {call->args[0], call->args[1]};
    Elementwise each;
    if (factors[0]->rank != 1)
        return ERROR(t, factors[0]->span, "DOT_PRODUCT takes arrays of one dimension");
    if (!can_multiply(t, call) || !begin_elementwise(t, &each, factors, 2))
        return NULL;
    DataType type = factors[0]->type;
    if (type.class == CLASS_COMPLEX)
        factors[0] = mirrored(t, factors[0], false);
    Value *terms = end_elementwise(
        t, &each,
        combine_scalars(t, is_numeric(type) ? OP_MULTIPLY : OP_AND, factors[0], factors[1]));
    return combine_all(t, is_numeric(type) ? OP_ADD : OP_OR, terms, NULL);
}

static Value *norm(Translator *t, const Invocation *call) {
    Value *x = call->args[0];
    Elementwise each;
    begin_elementwise(t, &each, &x, 1);
    x->expr = repeatable(t, x->expr);
    Value *squares = end_elementwise(t, &each, combine_scalars(t, OP_MULTIPLY, x, x));
    Actual sum = {.span = t->at.span,
                  .value = reduce_array(t, OP_ADD, squares, call->args[1], NULL)};
    return sum.value ? apply_intrinsic(t, find_intrinsic("sqrt", true), (Actuals){&sum, 1, 1})
                     : NULL;
}

static Value *vector_shape(Translator *t, Axis axis) {
    return NEW(t->arena, Value, .span = t->at.span, .rank = 1, .axes = {axis});
}

// A process for each element of the result adds up its terms in order: the shape that lowering
// tiles.
static Value *matrix_product(Translator *t, const Invocation *call) {
    Value *a = call->args[0];
    Value *b = call->args[1];
    if (a->rank > 2 || b->rank > 2 || a->rank + b->rank < 3)
        return ERROR(t, t->at.span, "MATMUL takes two matrices, or a matrix and a vector");
    Value *inner = vector_shape(t, a->axes[a->rank - 1]);
    if (!can_multiply(t, call) || !conform(t, inner, vector_shape(t, b->axes[0])))
        return NULL;
    a = a->is_variable || a->array ? a : materialise(t, a);
    Value rows = {.rank = a->rank - 1, .axes = {a->axes[0]}};
    Value columns = {.rank = b->rank - 1, .axes = {b->axes[b->rank - 1]}};
    Value shape = {.span = t->at.span,
                   .rank = rows.rank + columns.rank,
                   .axes = {rows.rank ? rows.axes[0] : columns.axes[0], columns.axes[0]}};
    Value *result = new_array(t, wider_type(a->type, b->type), NULL, &shape);
    bool adds = is_numeric(result->type);

    Traversal own = begin_traversal(t, result);
    store_scalar(t, element_at(t, result, own.positions), neutral_value(t, result));
    Traversal k = begin_traversal(t, inner);
    Value *left =
        element_at(t, a, (Expr *[]){rows.rank ? own.positions[0] : k.positions[0], k.positions[0]});
    Value *right = element_at(t, b, (Expr *[]){k.positions[0], own.positions[shape.rank - 1]});
    Value *sum = element_at(t, result, own.positions);
    store_scalar(t, sum,
                 combine_scalars(t, adds ? OP_ADD : OP_OR, sum,
                                 combine_scalars(t, adds ? OP_MULTIPLY : OP_AND, left, right)));
    end_in_order(t, &k);
    end_independently(t, &own, &shape);
    return as_result(t, result);
}

#define REDUCTION(name, classes, op)                                                               \
    { name, "array:" classes "[ dim:il? mask:l?", FORM_WHOLE, reduction, op, NULL }

const Predefined reducing_intrinsics[] = {
    REDUCTION("sum", "irc", OP_ADD),
    REDUCTION("product", "irc", OP_MULTIPLY),
    REDUCTION("minval", "ir", OP_MIN),
    REDUCTION("maxval", "ir", OP_MAX),
    REDUCTION("minloc", "ir", OP_LESS),
    REDUCTION("maxloc", "ir", OP_GREATER),
    {"findloc", "array:ircls[ value:ircls. dim:i.? mask:l?", FORM_WHOLE, find_location, 0, NULL},
    {"all", "mask:l[ dim:i.?", FORM_WHOLE, reduction, OP_AND, NULL},
    {"any", "mask:l[ dim:i.?", FORM_WHOLE, reduction, OP_OR, NULL},
    {"count", "mask:l[ dim:i.? kind:i.?", FORM_WHOLE, count, 0, NULL},
    {"dot_product", "vector_a:ircl[ vector_b:ircl[", FORM_WHOLE, dot_product, 0, NULL},
    {"norm2", "x:r[ dim:i.?", FORM_WHOLE, norm, 0, NULL},
    {"matmul", "matrix_a:ircl[ matrix_b:ircl[", FORM_WHOLE, matrix_product, 0, NULL},
    {"reduce", "", FORM_SPECIAL, translate_collective, false, NULL},
    {0},
};
