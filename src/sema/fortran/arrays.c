// Array values: their shapes, their elements, and loops over them.
#include "ir/walk.h"
#include "sema/fortran/statements.h"

// SHORT_SIZE is at most a block of REDUCE.
enum { TINY_SIZE = 4, SHORT_SIZE = 1024, TINY_SIZE_IN_PROCESS = 16, MOST_COPIES = 2000000 };

Value *scalar_value(Translator *t, DataType type, Expr *expr) {
    return NEW(t->arena, Value, type, expr->span.source ? expr->span : t->at.span, .expr = expr);
}

Value *variable_value(Translator *t, DataType type, Expr *designator) {
    Value *value = scalar_value(t, type, designator);
    value->is_variable = true;
    return value;
}

Value *copy_value(Translator *t, const Value *value) {
    return arena_copy(t->arena, value, sizeof *value);
}

Value *as_result(Translator *t, const Value *value) {
    Value *result = copy_value(t, value);
    result->is_variable = false;
    result->storage = NULL;
    result->subscripts = NULL;
    return result;
}

Value *stable_value(Translator *t, Value *value) {
    if (value->rank > 0)
        return value;
    Value *result = as_result(t, value);
    result->expr = value->type.class == CLASS_SEMAPHORE ? value->expr : stable(t, value->expr);
    return result;
}

// ---- Shapes

Expr *position(Translator *t, int axis) {
    return expr_var(t->arena, t->positions[axis]);
}

Expr *extent_of(Translator *t, const Value *array, int axis) {
    return at_least_zero(t, array->axes[axis].count);
}

Expr *size_of(Translator *t, const Value *array) {
    Expr *size = whole(t, 1);
    for (int k = 0; k < array->rank; k++)
        size = product_of(t, size, extent_of(t, array, k));
    return size;
}

void bounds_of_value(Translator *t, const Value *array, Bounds *bounds) {
    for (int k = 0; k < array->rank; k++)
        bounds[k] = array->storage ? array->storage->bounds[k]
                                   : (Bounds){whole(t, 1), .high = array->axes[k].count};
}

bool is_tiny(Translator *t, const Value *array) {
    const Expr *size = size_of(t, array);
    bool is_repeated = t->at.region || t->at.space->owner->ast->kind >= UNIT_SUBROUTINE;
    return size->kind == EXPR_NUMBER &&
           size->number <= (is_repeated ? TINY_SIZE_IN_PROCESS : TINY_SIZE);
}

bool may_be_short(Translator *t, const Value *array) {
    int loops = 0;
    for (const Construct *around = t->at.construct; around && loops < 2; around = around->outer)
        loops += around->is_loop;
    return array->rank == 1 &&
           (loops == 2 || t->at.region || t->at.space->owner->ast->kind >= UNIT_SUBROUTINE);
}

Expr *is_short(Translator *t, const Value *vector) {
    return operate(t, OP_LESS_EQUAL, vector->axes[0].count, whole(t, SHORT_SIZE));
}

bool conform(Translator *t, const Value *a, const Value *b) {
    if (a->rank == 0 || b->rank == 0)
        return true;
    if (a->rank != b->rank)
        return ERROR(t, b->span, "this has %d dimension%s, but %s has %d", b->rank,
                     b->rank == 1 ? "" : "s", spelled(t, a->span), a->rank);
    for (int k = 0; k < a->rank; k++) {
        if (is_whole_constant(difference_of(t, a->axes[k].count, b->axes[k].count), 0))
            continue;
        Expr *wanted = extent_of(t, a, k);
        Expr *found = extent_of(t, b, k);
        const char *subject =
            a->rank == 1 ? spelled(t, a->span)
                         : arena_format(t->arena, "dimension %d of %s", k + 1, spelled(t, a->span));
        if (wanted->kind == EXPR_NUMBER && found->kind == EXPR_NUMBER &&
            wanted->number != found->number)
            return ERROR(t, b->span, "the shapes differ: %s elements do not fit %s, which has %s",
                         wide_text(t->arena, found->number), subject,
                         wide_text(t->arena, wanted->number));
        emit_check(t, CHECK_LENGTH, found, wanted, wanted, subject);
    }
    return true;
}

void learn_constant_counts(Value *array, const Value *conforming) {
    for (int k = 0; k < conforming->rank; k++)
        if (conforming->axes[k].count->kind == EXPR_NUMBER)
            array->axes[k].count = conforming->axes[k].count;
}

// ---- Elements

Elementwise begin_elements_of(Translator *t, const Value *shape) {
    return (Elementwise){copy_value(t, shape), open_code(t)};
}

static Value *as_element(Translator *t, const Value *array, Expr *expr) {
    return NEW(t->arena, Value, array->type, array->span, expr, .is_variable = array->is_variable,
               .entity = array->entity, .truncation = array->truncation);
}

bool begin_elementwise(Translator *t, Elementwise *each, Value **operands, size_t count) {
    Value *shape = NULL;
    for (size_t k = 0; k < count; k++) {
        if (!operands[k] || operands[k]->rank == 0)
            continue;
        if (shape && !conform(t, shape, operands[k]))
            return false;
        shape = shape ? shape : copy_value(t, operands[k]);
        learn_constant_counts(shape, operands[k]);
    }
    for (size_t k = 0; k < count && shape; k++)
        operands[k] = operands[k] ? stable_value(t, operands[k]) : NULL;
    *each = (Elementwise){shape, shape ? open_code(t) : NULL};
    for (size_t k = 0; k < count; k++)
        if (operands[k] && operands[k]->rank > 0) {
            resume_code(t, operands[k]->steps);
            operands[k] = as_element(t, operands[k], operands[k]->expr);
        }
    return true;
}

Value *end_elementwise(Translator *t, const Elementwise *each, Value *result) {
    if (!each->shape)
        return result;
    Body steps = suspend_code(t, each->outer);
    if (!result)
        return NULL;
    Value *array = NEW(t->arena, Value, result->type, result->span, result->expr, steps,
                       .rank = each->shape->rank);
    for (int k = 0; k < array->rank; k++)
        array->axes[k] = each->shape->axes[k];
    return array;
}

Value *element_at(Translator *t, const Value *array, Expr *const *positions) {
    if (array->rank == 0)
        return copy_value(t, array);
    if (array->rank == 1 && positions[0]->kind == EXPR_NUMBER && positions[0]->number >= 0 &&
        positions[0]->number < (Wide)array->constants.count)
        return scalar_value(t, array->type, array->constants.items[positions[0]->number]);
    if (t->copies > MOST_COPIES)
        return as_element(t, array, array->expr);
    Copier copier = {.translator = t};
    for (int k = 0; k < array->rank; k++)
        copy_var_as(&copier, t->positions[k], positions[k]);
    resume_code(t, copied_body(&copier, array->steps));
    Expr *element = copied_expr(&copier, array->expr);
    if (t->copies > MOST_COPIES)
        report_error(t->diagnostics, t->at.span,
                     "this array expression is too intricate; assign a part of it to a variable");
    return as_element(t, array, element);
}

// ---- Loops

Traversal begin_traversal(Translator *t, const Value *shape) {
    static const char *const names[MAX_RANK] = {"i", "j", "k", "l", "m", "n", "o"};
    Traversal traversal = {.rank = shape->rank};
    for (int k = 0; k < shape->rank; k++) {
        Axis axis = shape->axes[k];
        if (axis.origin->kind != EXPR_NUMBER && is_tiny(t, shape)) // so that it is unrolled
            axis.origin = whole(t, 0);
        Var *index = var_new(t->arena, VAR_INDEX, names[k], &type_longint);
        traversal.indices[k] =
            (ForallIndex){index, axis.origin, shifted(t, sum_of(t, axis.origin, axis.count), -1)};
        traversal.positions[k] = difference_of(t, expr_var(t->arena, index), axis.origin);
    }
    traversal.outer = open_code(t);
    return traversal;
}

void end_in_order(Translator *t, const Traversal *traversal) {
    Body body = close_code(t, traversal->outer);
    for (int k = 0; k < traversal->rank && body.count > 0; k++) {
        ForallIndex index = traversal->indices[k];
        body = body_of(t->arena, stmt_for(t->arena, index.var, index.low, index.high, body));
        body.items[0]->span = t->at.span;
    }
    resume_code(t, body);
}

void end_as_forall(Translator *t, const Traversal *traversal, ForallMode mode) {
    ForallOrigin *origin = NEW(t->arena, ForallOrigin, t->at.span, .mode = mode);
    if (mode == FORALL_SYNC && t->at.list)
        PUSH(t->arena, &t->program->foralls, origin);
    Stmt *stmt = NEW(t->arena, Stmt, STMT_FORALL,
                     .forall = {mode, .body = close_code(t, traversal->outer), origin, true});
    for (int k = traversal->rank - 1; k >= 0; k--)
        PUSH(t->arena, &stmt->forall.indices, traversal->indices[k]);
    emit(t, stmt);
}

void end_independently(Translator *t, const Traversal *traversal, const Value *shape) {
    if (is_tiny(t, shape) || t->at.is_sequential || shape->type.class == CLASS_CHARACTER ||
        has_allocatable_parts(shape->type))
        end_in_order(t, traversal);
    else
        end_as_forall(t, traversal, FORALL_PARALLEL);
}

// ---- Temporaries

Value *new_array(Translator *t, DataType type, Expr *length, const Value *shape) {
    Storage storage = {"the array", type, .rank = shape->rank};
    for (int k = 0; k < shape->rank; k++)
        storage.bounds[k] = (Bounds){whole(t, 1), .high = frozen(t, shape->axes[k].count)};
    const Type *element = ir_type(t, type, length ? frozen(t, length) : NULL);
    storage.base = (has_allocatable_parts(type) ? new_local : temporary)(
        t, "elements", array_type(t, element, storage.rank, storage.bounds));
    Value *array = unchecked_whole_value(t, &storage);
    array->storage = NULL;
    array->span = shape->span;
    for (int k = 0; k < shape->rank; k++)
        array->axes[k].count = shape->axes[k].count;
    Body *outer = open_code(t);
    emit_release(t, array);
    defer_code(t, outer);
    return array;
}

// The two do not overlap.
static void copy_elements(Translator *t, const Value *target, const Value *value) {
    bool has_both = may_be_short(t, value);
    Body forms[2] = {{0}};
    for (int is_loop = 0; is_loop <= has_both; is_loop++) {
        Body *outer = open_code(t);
        Traversal traversal = begin_traversal(t, value);
        store_scalar(t, element_at(t, target, traversal.positions),
                     element_at(t, value, traversal.positions));
        if (is_loop)
            end_in_order(t, &traversal);
        else
            end_independently(t, &traversal, value);
        forms[is_loop] = close_code(t, outer);
    }
    Body *outer = open_code(t);
    resume_code(t, forms[0]);
    emit_choice(t, has_both ? is_short(t, value) : expr_boolean(t->arena, false), forms[1], outer);
}

Value *materialise(Translator *t, const Value *value) {
    Value *copy = new_array(t, value->type, text_length(t, value), value);
    copy_elements(t, copy, value);
    return copy;
}

static Expr *without_check(Translator *t, Expr *subscript) {
    if (subscript->kind == EXPR_BINARY && subscript->binary.left->kind == EXPR_CHECK)
        return expr_binary(t->arena, subscript->binary.op, without_check(t, subscript->binary.left),
                           subscript->binary.right);
    if (subscript->kind != EXPR_CHECK)
        return subscript;
    emit_eval(t, subscript);
    return subscript->check.value;
}

// The element, whose checks are emitted instead.
static Expr *checked_apart(Translator *t, Expr *element) {
    if (element->kind != EXPR_INDEX)
        return element;
    Expr *array = checked_apart(t, element->index.array);
    return expr_index(t->arena, array, without_check(t, element->index.index));
}

// An empty section may have any bounds.
static Expr *view_of_section(Translator *t, const Value *section) {
    Expr *first[MAX_RANK];
    Expr *last[MAX_RANK];
    Bounds bounds[MAX_RANK];
    for (int k = 0; k < section->rank; k++) {
        first[k] = whole(t, 0);
        last[k] = shifted(t, section->axes[k].count, -1);
        bounds[k] = (Bounds){whole(t, 1), .high = frozen(t, section->axes[k].count)};
    }
    Body *outer = open_code(t);
    Expr *start = checked_apart(t, element_at(t, section, first)->expr);
    checked_apart(t, element_at(t, section, last)->expr);
    emit_if(t, operate(t, OP_GREATER, size_of(t, section), whole(t, 0)), outer);
    return view_of(t, start, array_type(t, start->type, section->rank, bounds));
}

Expr *contiguous_array(Translator *t, const Value *value, Body *copy_back) {
    if (value->array)
        return value->array;
    if (value->is_contiguous)
        return view_of_section(t, value);
    Value *copy = materialise(t, value);
    if (copy_back && value->is_variable) {
        Body *outer = open_code(t);
        net_note_copy(t->nets, copy->array);
        copy_elements(t, value, copy);
        body_append(t->arena, copy_back, close_code(t, outer));
    }
    return copy->array;
}

Expr *flat_view(Translator *t, Expr *array, int rank, Expr *count) {
    const Type *element = array->type;
    for (int k = 0; k < rank; k++)
        element = element->array.element;
    return rank == 1 ? array
                     : view_of(t, array, vector_type(t, element, whole(t, 1), frozen(t, count)));
}
