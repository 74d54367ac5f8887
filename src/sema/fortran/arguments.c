// Actual arguments: how they are matched with dummies, and passed as dummies.c describes.
#include "sema/conversions.h"
#include "sema/fortran/intrinsics.h"

#include <string.h>

// ---- Reading and matching

static Entity *named_procedure(Translator *t, const AstExpr *ast) {
    Entity *entity = find_named(t, ast);
    return entity && (entity->kind == ENTITY_PROCEDURE || entity->kind == ENTITY_GENERIC) ? entity
                                                                                          : NULL;
}

bool translate_actuals(Translator *t, AstExprs args, Actuals *actuals) {
    bool is_good = true;
    FOR_EACH (arg, args) {
        bool has_keyword = (*arg)->kind == AST_KEYWORD;
        const AstExpr *ast = has_keyword ? (*arg)->keyword.value : *arg;
        Actual actual = {has_keyword ? (*arg)->keyword.name : (Name){0}, ast, ast->span,
                         .procedure = named_procedure(t, ast)};
        if (!actual.procedure && names_storage(t, ast))
            is_good &= (actual.storage = translate_storage(t, ast)) != NULL;
        else if (!actual.procedure)
            is_good &= (actual.value = translate_expr(t, ast)) != NULL;
        PUSH(t->arena, actuals, actual);
    }
    return is_good;
}

Value *actual_value(Translator *t, Actual *actual) {
    if (actual->procedure)
        return ERROR(t, actual->span, "'%s' is a procedure, but a value is needed",
                     actual->procedure->spelling);
    if (!actual->value && (actual->value = whole_value(t, actual->storage, actual->span)))
        actual->value->expr = placed(expr_copy_node(t->arena, actual->value->expr), actual->span);
    return actual->value;
}

Value *actual_outline(Translator *t, const Actual *actual) {
    Value *outline = actual->value     ? actual->value
                     : actual->storage ? unchecked_whole_value(t, actual->storage)
                                       : NULL;
    if (outline)
        outline->span = actual->span;
    return outline;
}

Actual **match_actuals(Translator *t, Actuals actuals, const char *const *names, size_t count,
                       const char *callee) {
    Actual **matched = NEW_ARRAY(t->arena, Actual *, count + 1);
    bool had_keyword = false;
    for (size_t k = 0; k < actuals.count; k++) {
        Actual *actual = &actuals.items[k];
        const char *keyword = actual->keyword.text;
        size_t at = keyword ? 0 : k;
        while (keyword && at < count && strcmp(names[at], keyword) != 0)
            at++;
        const char *problem = had_keyword && !keyword
                                  ? "after a keyword, every argument of %s needs one"
                              : at < count && matched[at] ? "%s has this argument already"
                              : at < count                ? NULL
                              : keyword                   ? "%s has no argument of this name"
                                                          : "%s takes fewer arguments";
        if (problem)
            return callee ? ERROR(t, keyword ? actual->keyword.span : actual->span, problem, callee)
                          : NULL;
        had_keyword = keyword != NULL;
        matched[at] = actual;
    }
    return matched;
}

// ---- Passing

static bool is_sequence(const Entity *dummy) {
    return shape_kind(dummy) == SHAPE_EXPLICIT || shape_kind(dummy) == SHAPE_ASSUMED_SIZE;
}

// Something of the parameter's type that nobody looks at.
static Expr *placeholder(Translator *t, const Type *type) {
    if (type->kind == TYPE_PROC)
        return expr_nil(t->arena, type);
    size_t rank = 0;
    for (; type->kind == TYPE_ARRAY; type = type->array.element)
        rank++;
    for (; rank > 0; rank--)
        type = vector_type(t, type, whole(t, 1), whole(t, 0));
    return new_local(t, "absent", type);
}

static Expr *scalar_argument(Translator *t, Entity *dummy, const Value *value,
                             bool may_be_assigned) {
    bool is_index = value->entity && value->entity->value;
    if (is_by_value(dummy))
        return stored_form(t, value, dummy->spelling);
    if (value->is_variable && !is_index)
        return value->expr;
    if (value->type.class == CLASS_CHARACTER && !may_be_assigned &&
        value->expr->kind != EXPR_STRING)
        return value->expr;
    Expr *copy = value->type.class == CLASS_CHARACTER
                     ? new_text(t, text_length(t, value))
                     : temporary(t, dummy->spelling, dummy->params.items[0]->type);
    if (value->type.class == CLASS_CHARACTER)
        store_text(t, copy, value);
    else
        emit_assign(t, copy, stored_form(t, value, dummy->spelling));
    return copy;
}

// The elements from this one to the end of its array. As nothing is read yet, a subscript may be
// one past its bound.
static Expr *rest_of_array(Translator *t, const Storage *storage, Expr *const *given,
                           Expr **count) {
    Expr *subscripts[MAX_RANK];
    Expr *offset = whole(t, 0);
    Expr *stride = whole(t, 1);
    for (int k = 0; k < storage->rank; k++) {
        Bounds bounds = storage->bounds[k];
        Expr *high = storage->limit && k == storage->rank - 1 ? storage->limit : bounds.high;
        subscripts[k] = given ? frozen(t, given[k]) : bounds.low;
        if (given) {
            Body *outer = open_code(t);
            emit_check(t, CHECK_INDEX, subscripts[k], bounds.low, high, storage->name);
            emit_if(t, operate(t, OP_UNEQUAL, subscripts[k], shifted(t, high, 1)), outer);
        }
        offset =
            sum_of(t, offset, product_of(t, difference_of(t, subscripts[k], bounds.low), stride));
        stride = product_of(t, stride, expr_extent(t->arena, bounds.low, high));
    }
    *count = frozen(t, difference_of(t, storage->room ? storage->room : stride, offset));
    Expr *first = unchecked_element(t, storage, subscripts);
    return view_of(t, first, vector_type(t, first->type, whole(t, 1), *count));
}

// Old programs look at COMPLEX numbers as pairs of REALs, and the reverse.
static bool is_pairing(const Entity *dummy, DataType given) {
    return is_sequence(dummy) && dummy->type.kind == given.kind &&
           ((dummy->type.class == CLASS_REAL && given.class == CLASS_COMPLEX) ||
            (dummy->type.class == CLASS_COMPLEX && given.class == CLASS_REAL));
}

static bool pass_sequence(Translator *t, const Entity *dummy, Actual *actual, Exprs *args,
                          Body *after) {
    const Value *outline = actual_outline(t, actual);
    const Storage *storage = outline->storage;
    Expr *count = NULL;
    Expr *elements;
    if (storage && (outline->subscripts || storage->room) && outline->is_variable) {
        elements = rest_of_array(t, storage, outline->subscripts, &count);
    } else if (outline->rank == 0) { // old programs pass a scalar as an array of one
        Expr *first =
            outline->is_variable ? outline->expr : saved(t, stored_form(t, outline, NULL));
        elements = view_of(t, first, vector_type(t, first->type, whole(t, 1), count = whole(t, 1)));
    } else {
        const Value *value = actual_value(t, actual);
        if (!value)
            return false;
        elements =
            flat_view(t, contiguous_array(t, value, after), value->rank, count = size_of(t, value));
    }
    if (is_pairing(dummy, outline->type)) {
        count = operate(t, dummy->type.class == CLASS_REAL ? OP_MULTIPLY : OP_DIVIDE, count,
                        whole(t, 2));
        elements =
            view_of(t, elements,
                    vector_type(t, ir_type(t, dummy->type, NULL), whole(t, 1), frozen(t, count)));
    }
    Expr *length = text_length(t, outline);
    PUSH(t->arena, args,
         length ? flat_view(t, elements, 2, product_of(t, at_least_zero(t, count), length))
                : elements);
    if (length)
        PUSH(t->arena, args, length);
    return true;
}

static bool pass_allocatable(Translator *t, const Entity *dummy, const Actual *actual,
                             Exprs *args) {
    const Storage *storage = actual->storage;
    if (!storage || storage->descriptor.count != descriptor_size(dummy) ||
        !(storage->parent || storage->entity->attributes & IS_ALLOCATABLE))
        return ERROR(t, actual->span, "the argument for '%s' must be ALLOCATABLE as that is",
                     dummy->spelling);
    if ((dummy->attributes & (IS_IN | IS_OUT)) == IS_OUT)
        emit_deallocate(t, storage);
    FOR_EACH (part, storage->descriptor)
        PUSH(t->arena, args, *part);
    return true;
}

static bool suits_dummy(Translator *t, Entity *dummy, Value *outline) {
    const char *callee = dummy->home->owner->name;
    int rank = (int)dummy->dimensions.count;
    if (!same_data_type(dummy->type, outline->type) && !is_pairing(dummy, outline->type))
        return ERROR(t, outline->span, "the argument '%s' of %s is %s, but this is %s",
                     dummy->spelling, callee, describe_data_type(t, dummy->type),
                     describe_data_type(t, outline->type));
    if (outline->rank != rank && !is_sequence(dummy))
        return ERROR(t, outline->span,
                     "the argument '%s' of %s has %d dimension%s, but this has %d", dummy->spelling,
                     callee, rank, rank == 1 ? "" : "s", outline->rank);
    return !(dummy->attributes & IS_OUT) ||
           require_changeable(t, outline,
                              arena_format(t->arena, "the argument for '%s'", dummy->spelling));
}

static bool pass_data(Translator *t, Entity *dummy, Actual *actual, Exprs *args, Body *after) {
    if (actual->procedure)
        return ERROR(t, actual->span, "the argument '%s' of %s is no procedure", dummy->spelling,
                     dummy->home->owner->name);
    if (!suits_dummy(t, dummy, actual_outline(t, actual)))
        return false;
    after = may_change(t, dummy) ? after : NULL;
    if (dummy->attributes & IS_ALLOCATABLE)
        return pass_allocatable(t, dummy, actual, args);
    size_t first = args->count;
    if (is_sequence(dummy)) {
        if (!pass_sequence(t, dummy, actual, args, after))
            return false;
    } else {
        const Value *value = actual_value(t, actual);
        if (!value)
            return false;
        PUSH(t->arena, args,
             value->rank > 0 ? contiguous_array(t, value, after)
                             : scalar_argument(t, dummy, value, after));
    }
    args->items[first] = placed(expr_copy_node(t->arena, args->items[first]), actual->span);
    if (after && !is_by_value(dummy))
        map_put(t->arena, &t->outputs, args->items[first], dummy);
    return true;
}

bool pass_argument(Translator *t, Entity *dummy, Actual *actual, Exprs *args, Body *after) {
    if (!actual && !dummy->presence)
        return ERROR(t, t->at.span, "%s needs its argument '%s'", dummy->home->owner->name,
                     dummy->spelling);
    const Entity *passed = !actual                                       ? NULL
                           : actual->procedure                           ? actual->procedure
                           : actual->storage && !actual->storage->parent ? actual->storage->entity
                                                                         : NULL;
    Expr *is_present = passed && passed->presence ? expr_var(t->arena, passed->presence)
                                                  : expr_boolean(t->arena, actual != NULL);
    if (!actual) {
        FOR_EACH (param, dummy->params)
            PUSH(t->arena, args, placeholder(t, (*param)->type));
    } else if (dummy->kind == ENTITY_PROCEDURE) {
        PUSH(t->arena, args, pass_procedure(t, dummy, actual));
        if (!LAST(*args))
            return false;
    } else if (!pass_data(t, dummy, actual, args, after)) {
        return false;
    }
    if (dummy->presence)
        PUSH(t->arena, args, is_present);
    return true;
}
