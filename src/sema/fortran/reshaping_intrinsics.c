// The intrinsics that rearrange elements. Most only describe where each element comes from.
#include "sema/fortran/intrinsics.h"

static Value *shape_like(Translator *t, const Value *array) {
    Value *shape = copy_value(t, array);
    shape->span = t->at.span;
    return shape;
}

static bool require_like(Translator *t, const Invocation *call, const Value *value) {
    if (!value || same_data_type(value->type, call->args[0]->type))
        return true;
    return ERROR(t, value->span, "this must be %s, as the first argument of %s is",
                 describe_data_type(t, call->args[0]->type), call->name);
}

// The open code stores the result if the condition holds. Otherwise that is the element of `other`.
static Value *end_choice(Translator *t, Body *outer, Expr *condition, Value *result,
                         const Value *other, Expr *const *positions) {
    Body then = close_code(t, outer);
    outer = open_code(t);
    store_scalar(t, result, element_at(t, other, positions));
    Body otherwise = close_code(t, outer);
    emit(t, stmt_if(t->arena, condition, then, otherwise));
    return result;
}

static Value *transpose(Translator *t, const Invocation *call) {
    const Value *matrix = call->args[0];
    if (matrix->rank != 2)
        return ERROR(t, matrix->span, "TRANSPOSE takes an array of two dimensions");
    Elementwise each =
        begin_elements_of(t, &(Value){.rank = 2, .axes = {matrix->axes[1], matrix->axes[0]}});
    return end_elementwise(t, &each,
                           element_at(t, matrix, (Expr *[]){position(t, 1), position(t, 0)}));
}

// The position variables of a result of that rank, but for one axis.
static void other_positions(Translator *t, int rank, int axis, Expr **positions) {
    for (int k = 0; k < rank - 1; k++)
        positions[k] = position(t, k + (k >= axis));
}

static Value *spread(Translator *t, const Invocation *call) {
    const Value *source = stable_value(t, call->args[0]);
    if (source->rank == MAX_RANK)
        return ERROR(t, source->span, "an array has at most %d dimensions", MAX_RANK);
    Value shape = {.rank = source->rank + 1};
    int axis = axis_named(t, call->args[1], shape.rank);
    if (axis < 0)
        return NULL;
    for (int k = 0; k < shape.rank; k++)
        shape.axes[k] = k == axis ? (Axis){stable(t, call->args[2]->expr), whole(t, 1)}
                                  : source->axes[k - (k > axis)];
    Expr *positions[MAX_RANK];
    other_positions(t, shape.rank, axis, positions);
    Elementwise each = begin_elements_of(t, &shape);
    return end_elementwise(t, &each, element_at(t, source, positions));
}

// A shift or a boundary is a scalar, or has a value for each line along the axis.
static Value *for_each_line(Translator *t, Value *value, const Value *array, int axis) {
    Value lines = {.span = array->span, .rank = array->rank - 1};
    for (int k = 0; k < lines.rank; k++)
        lines.axes[k] = array->axes[k + (k >= axis)];
    if (value->rank > 0 && lines.rank == 0)
        return require_scalar(t, value, "this");
    return conform(t, &lines, value) ? stable_value(t, value) : NULL;
}

static Value *shift(Translator *t, const Invocation *call) {
    bool is_circular = call->predefined->variant;
    const Value *array = call->args[0];
    const Value *dim = call->args[call->count - 1];
    int axis = dim ? axis_named(t, dim, array->rank) : 0;
    Value *boundary = !is_circular && call->args[2] ? call->args[2] : neutral_value(t, array);
    if (axis < 0 || !require_like(t, call, boundary))
        return NULL;
    const Value *distance = for_each_line(t, call->args[1], array, axis);
    boundary = for_each_line(t, boundary, array, axis);
    if (!distance || !boundary)
        return NULL;
    Expr *others[MAX_RANK];
    Expr *from[MAX_RANK] = {NULL};
    other_positions(t, array->rank, axis, others);
    for (int k = 0; k < array->rank; k++)
        from[k] = position(t, k);
    Expr *count = array->axes[axis].count;
    Elementwise each = begin_elements_of(t, array);
    from[axis] = sum_of(t, from[axis], repeatable(t, element_at(t, distance, others)->expr));
    if (is_circular) {
        from[axis] =
            expr_binary(t->arena, OP_MOD, from[axis], operate(t, OP_MAX, count, whole(t, 1)));
        return end_elementwise(t, &each, element_at(t, array, from));
    }
    Value *result = new_scalar(t, array);
    Expr *is_inside = operate(t, OP_AND, operate(t, OP_GREATER_EQUAL, from[axis], whole(t, 0)),
                              operate(t, OP_LESS, from[axis], count));
    Body *outer = open_code(t);
    store_scalar(t, result, element_at(t, array, from));
    return end_elementwise(t, &each, end_choice(t, outer, is_inside, result, boundary, others));
}

// ---- RESHAPE

// Its elements in storage order.
static Value *as_vector(Translator *t, const Value *array) {
    if (array->rank == 1)
        return copy_value(t, array);
    Expr *size = frozen(t, size_of(t, array));
    Storage *flat = NEW(t->arena, Storage, "the array", array->type,
                        flat_view(t, contiguous_array(t, array, NULL), array->rank, size), 1,
                        .bounds = {{whole(t, 1), .high = size}});
    Value *vector = as_result(t, unchecked_whole_value(t, flat));
    vector->constants = array->constants;
    return vector;
}

static bool read_order(Translator *t, const Value *order, int rank, int *axes) {
    unsigned seen = 0;
    for (int k = 0; k < rank; k++) {
        const Expr *axis =
            order && order->constants.count == (size_t)rank ? order->constants.items[k] : NULL;
        axes[k] = !order ? k
                  : axis && axis->kind == EXPR_NUMBER && axis->number >= 1 && axis->number <= rank
                      ? (int)axis->number - 1
                      : rank;
        seen |= 1U << axes[k];
    }
    return seen == (1U << rank) - 1 ||
           ERROR(t, order->span, "ORDER must be a constant list of the numbers 1 to %d", rank);
}

static Value *reshape(Translator *t, const Invocation *call) {
    const Value *extents = call->args[1];
    const Expr *rank = extents->axes[0].count;
    if (extents->rank != 1 || rank->kind != EXPR_NUMBER || rank->number < 1 ||
        rank->number > MAX_RANK)
        return ERROR(t, extents->span, "a shape is a list of 1 to %d numbers", MAX_RANK);
    Value shape = {.rank = (int)rank->number};
    int order[MAX_RANK];
    if (!read_order(t, call->args[3], shape.rank, order) || !require_like(t, call, call->args[2]))
        return NULL;
    for (int k = 0; k < shape.rank; k++)
        shape.axes[k] =
            (Axis){stable(t, element_at(t, extents, &(Expr *){whole(t, k)})->expr), whole(t, 1)};
    const Value *source = as_vector(t, call->args[0]);
    const Value *pad = call->args[2] ? as_vector(t, call->args[2]) : NULL;
    Expr *available = size_of(t, source);
    Expr *offset = whole(t, 0);
    for (int k = shape.rank - 1; k >= 0; k--)
        offset =
            sum_of(t, product_of(t, offset, extent_of(t, &shape, order[k])), position(t, order[k]));
    if (!pad)
        emit_check(t, CHECK_LENGTH, size_of(t, &shape), whole(t, 0), available,
                   "the source of RESHAPE");
    Elementwise each = begin_elements_of(t, &shape);
    if (!pad) {
        Value *result = end_elementwise(t, &each, element_at(t, source, &offset));
        result->constants =
            call->args[3] || !is_whole_constant(size_of(t, &shape), source->constants.count)
                ? (Exprs){0}
                : source->constants;
        return result;
    }
    Value *result = new_scalar(t, source);
    Body *outer = open_code(t);
    store_scalar(t, result, element_at(t, source, &offset));
    Expr *in_pad = operate(t, OP_MOD, difference_of(t, offset, available), size_of(t, pad));
    return end_elementwise(
        t, &each,
        end_choice(t, outer, operate(t, OP_LESS, offset, available), result, pad, &in_pad));
}

// ---- PACK and UNPACK

// Between the elements that the mask selects and the first ones of the vector. Gives their number.
static Expr *move_selected(Translator *t, const Value *array, const Value *mask,
                           const Value *vector, bool packs) {
    Expr *next = new_local(t, "next", &type_longint);
    Traversal traversal = begin_traversal(t, array);
    Expr *is_selected = element_at(t, mask, traversal.positions)->expr;
    Body *outer = open_code(t);
    if (vector) {
        emit_check(t, CHECK_LENGTH, shifted(t, next, 1), whole(t, 0), size_of(t, vector),
                   "the vector");
        Value *element = element_at(t, array, traversal.positions);
        Value *slot = element_at(t, vector, &next);
        store_scalar(t, packs ? slot : element, packs ? element : slot);
    }
    emit_assign(t, next, shifted(t, next, 1));
    emit_if(t, is_selected, outer);
    end_in_order(t, &traversal);
    return next;
}

static Value *pack(Translator *t, const Invocation *call) {
    const Value *array = call->args[0];
    const Value *mask = stable_value(t, call->args[1]);
    if (!conform(t, array, mask) || !require_like(t, call, call->args[2]))
        return NULL;
    Value *result = call->args[2] ? materialise(t, as_vector(t, call->args[2])) : NULL;
    if (!result) {
        Value shape = {
            .span = t->at.span,
            .rank = 1,
            .axes = {{saved(t, move_selected(t, array, mask, NULL, true)), whole(t, 1)}}};
        result = new_array(t, array->type, text_length(t, array), &shape);
    }
    move_selected(t, array, mask, result, true);
    return as_result(t, result);
}

static Value *unpack(Translator *t, const Invocation *call) {
    const Value *vector = as_vector(t, call->args[0]);
    Value *result =
        new_array(t, vector->type, text_length(t, vector), shape_like(t, call->args[1]));
    if (!require_like(t, call, call->args[2]) || !conform(t, result, call->args[2]))
        return NULL;
    const Value *field = stable_value(t, call->args[2]);
    Traversal traversal = begin_traversal(t, result);
    store_scalar(t, element_at(t, result, traversal.positions),
                 element_at(t, field, traversal.positions));
    end_independently(t, &traversal, result);
    move_selected(t, result, call->args[1], vector, false);
    return as_result(t, result);
}

// ---- TRANSFER

// Other types are not laid out as gfortran's are.
static bool has_usual_bytes(DataType type) {
    return type.class == CLASS_CHARACTER || (is_numeric(type) && type.kind >= 4);
}

static Expr *bytes_in(Translator *t, const Value *value, Expr *count) {
    Expr *place = value->rank > 0 ? contiguous_array(t, value, NULL) : value->expr;
    return view_of(t, place, ir_type(t, default_character, frozen(t, count)));
}

static Expr *element_bytes(Translator *t, const Value *value) {
    return expr_size(t->arena, ir_type(t, value->type, text_length(t, value)));
}

static Value *transfer(Translator *t, const Invocation *call) {
    Value *source = call->args[0];
    const Value *mold = call->args[1];
    if (!has_usual_bytes(source->type) || !has_usual_bytes(mold->type))
        return ERROR(t, t->at.span,
                     "TRANSFER is supported only for texts, and numbers of kind 4 or 8");
    bool is_scalar = mold->rank == 0 && !call->args[2];
    if (is_scalar && source->rank == 0 && source->type.kind == mold->type.kind &&
        source->type.class <= CLASS_REAL && mold->type.class <= CLASS_REAL)
        return scalar_value(t, mold->type,
                            NEW(t->arena, Expr, EXPR_CAST, .type = ir_type(t, mold->type, NULL),
                                t->at.span, .operand = stored_form(t, source, NULL)));
    if (source->rank == 0)
        source = scalar_value(t, source->type, saved(t, stored_form(t, source, NULL)));
    Expr *available = product_of(t, size_of(t, source), element_bytes(t, source));
    Expr *each = element_bytes(t, mold);
    Expr *count = call->args[2] ? call->args[2]->expr
                                : operate(t, OP_DIVIDE, shifted(t, sum_of(t, available, each), -1),
                                          operate(t, OP_MAX, each, whole(t, 1)));
    Value *result = is_scalar ? new_scalar(t, mold)
                              : new_array(t, mold->type, text_length(t, mold),
                                          &(Value){.span = t->at.span,
                                                   .rank = 1,
                                                   .axes = {{frozen(t, count), whole(t, 1)}}});
    emit_eval(t, call_library(t, "Text.Assign",
                              bytes_in(t, result, product_of(t, size_of(t, result), each)),
                              bytes_in(t, source, available)));
    return as_result(t, result);
}

const Predefined reshaping_intrinsics[] = {
    {"transpose", "matrix:*[", FORM_WHOLE, transpose, 0, NULL},
    {"spread", "source:* dim:i. ncopies:i.", FORM_WHOLE, spread, 0, NULL},
    {"cshift", "array:*[ shift:i dim:i.?", FORM_WHOLE, shift, true, NULL},
    {"eoshift", "array:*[ shift:i boundary:*? dim:i.?", FORM_WHOLE, shift, false, NULL},
    {"reshape", "source:*[ shape:i[ pad:*[? order:i[?", FORM_WHOLE, reshape, 0, NULL},
    {"pack", "array:*[ mask:l vector:*[?", FORM_WHOLE, pack, 0, NULL},
    {"unpack", "vector:*[ mask:l[ field:*", FORM_WHOLE, unpack, 0, NULL},
    {"transfer", "source:* mold:* size:i.?", FORM_WHOLE, transfer, 0, NULL},
    {0},
};
