// How arguments reach a procedure. A number or truth value that the procedure never assigns comes
// by value, and all else by reference:
//   a text                        an open array of CHAR
//   an assumed-shape array        an open array of that rank
//   any other array               one open dimension, which the declared shape is laid over;
//                                 texts come as their characters, and then their length
//   an allocatable                the parts of its descriptor
// An optional argument is followed by whether it is present.
#include "sema/fortran/values.h"
#include "sema/procedures.h"
#include "sema/types.h"

enum { LARGEST_RETURNED = 1024 }; // in bytes

bool is_by_value(const Entity *dummy) {
    return dummy->params.items[0]->kind == VAR_VALUE;
}

bool returns_descriptor(const Subprogram *function) {
    return function->result && function->result->params.count > 0;
}

// ---- The interface

static const Type *open_array(Translator *t, const Type *element, size_t rank) {
    for (size_t k = 0; k < rank; k++) {
        Type *type = type_array(t->arena, expr_whole(t->arena, 0), NULL, element);
        type->array.is_open = true;
        element = type;
    }
    return element;
}

static Var *add_param(Translator *t, Proc *proc, const char *name, Span span, ParamType param) {
    PUSH(t->arena, &((Type *)proc->type)->proc.params, param);
    return add_parameter(t->checker, proc, param, (Name){name, span});
}

static void add_own_param(Translator *t, Proc *proc, Entity *entity, const char *name,
                          const Type *type, bool by_reference) {
    PUSH(t->arena, &entity->params,
         add_param(t, proc, name, entity->name.span, (ParamType){type, by_reference}));
}

static void add_descriptor(Translator *t, Proc *proc, Entity *entity) {
    for (size_t k = 0; k < descriptor_size(entity); k++)
        add_own_param(t, proc, entity, descriptor_part_name(t, entity->spelling, k),
                      descriptor_part_type(k), true);
}

// All procedures that may be passed to one dummy must take their arguments alike.
static bool can_come_by_value(Translator *t, Entity *dummy) {
    const Subprogram *unit = dummy->home->owner;
    if (dummy->attributes & IS_VALUE)
        return true;
    return dummy->type.class <= CLASS_LOGICAL && !unit->is_interface &&
           !map_get(&t->passed_names, unit->ast->name.text) && !may_change(t, dummy);
}

static bool add_dummy_procedure(Translator *t, Proc *proc, Entity *dummy) {
    const AstTypeSpec *spec = dummy->type_spec;
    if (spec && spec->base == BASE_PROCEDURE && spec->selectors.count == 1 &&
        spec->selectors.items[0]->kind == AST_NAME) {
        const Entity *model = find_entity(dummy->home, spec->selectors.items[0]->name);
        dummy->procedure = model ? model->procedure : NULL;
    }
    if (dummy->procedure && !resolve_interface(t, dummy->procedure))
        return false;
    add_own_param(t, proc, dummy, dummy->spelling,
                  dummy->procedure ? dummy->procedure->proc->type
                                   : NEW(t->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8),
                  false);
    return true;
}

static bool add_dummy_variable(Translator *t, Proc *proc, Entity *dummy) {
    if (!resolve_type(t, dummy))
        return false;
    if (dummy->kind != ENTITY_VARIABLE)
        return ERROR(t, dummy->name.span, "an argument cannot be %s", describe_entity(dummy));
    ShapeKind shape = shape_kind(dummy);
    bool is_text = dummy->type.class == CLASS_CHARACTER;
    const Type *element = is_text ? &type_char : ir_type(t, dummy->type, NULL);
    size_t rank =
        shape == SHAPE_OPEN || shape == SHAPE_SCALAR ? dummy->dimensions.count + is_text : 1;
    if (dummy->attributes & IS_ALLOCATABLE)
        add_descriptor(t, proc, dummy);
    else
        add_own_param(t, proc, dummy, dummy->spelling, open_array(t, element, rank),
                      rank > 0 || !can_come_by_value(t, dummy));
    if (is_text && (shape == SHAPE_EXPLICIT || shape == SHAPE_ASSUMED_SIZE))
        add_own_param(t, proc, dummy, arena_format(t->arena, "%s_length", dummy->spelling),
                      &type_longint, false);
    return true;
}

static bool add_result(Translator *t, Proc *proc, Entity *result) {
    if (!resolve_type(t, result))
        return false;
    if (result->kind != ENTITY_VARIABLE)
        return ERROR(t, result->name.span, "a result cannot be %s", describe_entity(result));
    if (!(result->attributes & IS_ALLOCATABLE) && !has_deferred_length(result) &&
        has_constant_size(result)) {
        Storage storage = {.rank = (int)result->dimensions.count};
        const Type *type = explicit_layout(t, result, &storage);
        if (!type)
            return false;
        if (!type_is_dynamic(type) &&
            (type->size <= LARGEST_RETURNED || type->kind != TYPE_ARRAY)) {
            ((Type *)proc->type)->proc.result = type;
            return true;
        }
    }
    add_descriptor(t, proc, result);
    return true;
}

static Proc *make_procedure(Translator *t, Subprogram *unit) {
    Subprogram *host = unit->host;
    bool is_nested = host && host->ast->kind >= UNIT_SUBROUTINE && !unit->is_interface;
    if (is_nested && !resolve_interface(t, host))
        return NULL;
    Proc *proc = NEW(
        t->arena, Proc, unit->name, NEW(t->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8),
        unit->ast->name.span, .parent = is_nested ? host->proc : NULL, .module = t->module);
    proc->is_initialiser = unit->ast->kind < UNIT_SUBROUTINE;
    bool is_good = true;
    FOR_EACH (item, unit->dummies) {
        Entity *dummy = *item;
        is_good &= (dummy->kind == ENTITY_PROCEDURE ? add_dummy_procedure
                                                    : add_dummy_variable)(t, proc, dummy);
        if (dummy->attributes & IS_OPTIONAL)
            dummy->presence =
                add_param(t, proc, arena_format(t->arena, "%s_present", dummy->spelling),
                          dummy->name.span, (ParamType){&type_boolean, false});
    }
    if (unit->has_alternate_returns)
        ((Type *)proc->type)->proc.result = &type_longint;
    return (!unit->result || add_result(t, proc, unit->result)) && is_good ? proc : NULL;
}

bool resolve_interface(Translator *t, Subprogram *unit) {
    if (unit->signing == STAGE_BUSY)
        return ERROR(t, unit->ast->name.span, "the interface of %s depends on itself", unit->name);
    if (unit->signing == STAGE_WAITING) {
        unit->signing = STAGE_BUSY;
        declare_unit(t, unit);
        Situation around = visit_home(t, unit->space);
        t->at.span = unit->ast->name.span;
        open_code(t);
        unit->proc = make_procedure(t, unit);
        t->at = around;
        unit->signing = STAGE_DONE;
    }
    return unit->proc;
}

// ---- The view from inside

Expr *is_given(Translator *t, const Entity *dummy) {
    return dummy->presence ? expr_var(t->arena, dummy->presence) : expr_boolean(t->arena, true);
}

// The declared length, which may be less than the argument's, or else that.
static Expr *dummy_length(Translator *t, const Entity *dummy, Expr *given, bool may_differ) {
    Expr *length = has_deferred_length(dummy) ? given : evaluate_length(t, dummy);
    if (!length || length == given)
        return length;
    Body *outer = open_code(t);
    emit_check(t, CHECK_LENGTH, length, may_differ ? whole(t, 0) : given, given,
               arena_format(t->arena, "the text that is passed for %s", dummy->spelling));
    emit_if(t, is_given(t, dummy), outer);
    return dummy->presence ? frozen(t, operate(t, OP_MIN, length, given)) : length;
}

static bool take_shape(Translator *t, const Entity *dummy, Storage *storage) {
    const Type *type = storage->base->type;
    for (int k = storage->rank - 1; k >= 0; k--, type = type->array.element)
        storage->bounds[k].high = as_long(t, sum_of(t, storage->bounds[k].low, type->array.high));
    if (dummy->type.class != CLASS_CHARACTER)
        return true;
    Expr *length = dummy_length(t, dummy, expr_length(t->arena, type), storage->rank == 0);
    if (length && storage->rank == 0 && !has_deferred_length(dummy))
        storage->base = view_of(t, storage->base, ir_type(t, dummy->type, length));
    return length;
}

static Expr *quotient(Translator *t, Expr *dividend, Expr *divisor) {
    Expr *result = operate(t, OP_DIVIDE, dividend, operate(t, OP_MAX, divisor, whole(t, 1)));
    result->checked = false;
    return result;
}

// The last column may be cut short, as it is when a caller passes an element inside a matrix.
static bool lay_over(Translator *t, const Entity *dummy, Storage *storage) {
    const Type *element = storage->base->type->array.element;
    storage->room = expr_length(t->arena, storage->base->type);
    bool is_text = dummy->type.class == CLASS_CHARACTER;
    if (is_text) {
        Expr *length = has_deferred_length(dummy) ? expr_var(t->arena, dummy->params.items[1])
                                                  : evaluate_length(t, dummy);
        if (!length)
            return false;
        element = ir_type(t, dummy->type, length);
        storage->room = frozen(t, quotient(t, storage->room, length));
    }
    Bounds *last = &storage->bounds[storage->rank - 1];
    Expr *column = whole(t, 1);
    for (const Bounds *bounds = storage->bounds; bounds < last; bounds++)
        column = product_of(t, column, expr_extent(t->arena, bounds->low, bounds->high));
    Expr *columns = storage->rank == 1
                        ? storage->room
                        : quotient(t, shifted(t, sum_of(t, storage->room, column), -1), column);
    Expr *limit = shifted(t, sum_of(t, last->low, columns), -1);
    storage->limit = last->high || storage->rank > 1
                         ? saved(t, last->high ? operate(t, OP_MIN, limit, last->high) : limit)
                         : limit;
    if (storage->rank > 1 || is_text) {
        const Type *inner = array_type(t, element, storage->rank - 1, storage->bounds);
        storage->base =
            view_of(t, storage->base,
                    vector_type(t, inner, last->low, last->high ? last->high : storage->limit));
    }
    return true;
}

Storage *dummy_storage(Translator *t, Entity *dummy) {
    Var *param = dummy->params.items[0];
    Storage *storage =
        NEW(t->arena, Storage, dummy->spelling, dummy->type, expr_var(t->arena, param),
            (int)dummy->dimensions.count, .entity = dummy);
    FOR_EACH (own, dummy->params)
        if ((*own)->kind == VAR_VALUE && (*own != param || !may_change(t, dummy)))
            map_put(t->arena, &t->fixed, *own, *own);
    if (!evaluate_bounds(t, dummy, storage->bounds))
        return NULL;
    ShapeKind shape = shape_kind(dummy);
    if (!(shape == SHAPE_SCALAR || shape == SHAPE_OPEN ? take_shape : lay_over)(t, dummy, storage))
        return NULL;
    if ((dummy->attributes & (IS_IN | IS_OUT)) == IS_OUT && dummy->type.derived &&
        shape != SHAPE_ASSUMED_SIZE) {
        Body *outer = open_code(t);
        Value *variable = whole_value(t, storage, dummy->name.span);
        emit_release(t, variable);
        emit_default_values(t, variable);
        emit_if(t, is_given(t, dummy), outer);
    }
    return storage;
}
