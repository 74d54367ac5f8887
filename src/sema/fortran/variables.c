// Where variables and named constants live. Those of a module, of the main program's procedures,
// and saved ones are globals. An array whose bounds are read later is kept like an allocatable.
#include "lexer/notation.h"
#include "sema/fortran/statements.h"

// Scalars of the main program are its locals if nothing else can see them, which is faster.
static bool is_global(const Entity *entity) {
    const Namespace *home = entity->home;
    const AstUnit *unit = home->owner->ast;
    if (entity->attributes & IS_RESULT || home->kind == SPACE_PART)
        return false;
    if (entity->attributes & IS_SAVED || entity->initial || entity->kind == ENTITY_CONSTANT)
        return true;
    if (home->kind != SPACE_UNIT || unit->kind >= UNIT_SUBROUTINE)
        return home->saves_all && has_constant_size(entity);
    return unit->kind != UNIT_PROGRAM || unit->contained.count > 0 || home->owner->usage.has_nets ||
           entity->dimensions.count > 0 || entity->type.class > CLASS_LOGICAL;
}

static Expr *new_variable(Translator *t, const Entity *entity, const char *name, const Type *type) {
    if (entity->home->kind != SPACE_PART)
        return is_global(entity) ? new_global(t, name, type) : new_local(t, name, type);
    const char *key = name == entity->spelling ? entity->name.text : interned(t, name);
    Var *var = net_add_variable(t->nets, t->at.part, key, type, entity->name.span);
    return var ? placed(expr_var(t->arena, var), entity->name.span) : NULL;
}

static bool lay_out_descriptor(Translator *t, Entity *entity, Storage *storage, Expr *length) {
    Exprs descriptor = {0};
    for (size_t k = 0; k < descriptor_size(entity); k++) {
        Expr *part = entity->params.count > 0
                         ? expr_var(t->arena, entity->params.items[k])
                         : new_variable(t, entity, descriptor_part_name(t, entity->spelling, k),
                                        descriptor_part_type(k));
        if (!part)
            return false;
        part->var->owns_target = k == 0 && entity->params.count == 0;
        PUSH(t->arena, &descriptor, part);
    }
    describe_allocatable(t, storage, descriptor, length);
    return true;
}

static bool lay_out_allocatable(Translator *t, Entity *entity, Storage *storage) {
    if (storage->rank > 0 && shape_kind(entity) != SHAPE_OPEN)
        return ERROR(t, entity->name.span, "an ALLOCATABLE array has only colons as its bounds");
    Expr *length = has_deferred_length(entity) ? NULL : evaluate_length(t, entity);
    return (length || has_deferred_length(entity)) &&
           lay_out_descriptor(t, entity, storage, length);
}

static void allocate_as_declared(Translator *t, Entity *entity, const Storage *storage) {
    Storage declared = *storage;
    if (storage->rank == 0 || explicit_layout(t, entity, &declared))
        emit_allocate(t, storage, declared.bounds, NULL);
}

// An array, or a function's text, that gets its memory when its bounds are read.
static bool lay_out_computed(Translator *t, Entity *entity, Storage *storage) {
    bool is_assumed = entity->params.count > 0 && has_deferred_length(entity); // the caller sets it
    Expr *length =
        is_assumed ? expr_var(t->arena, LAST(entity->params)) : evaluate_length(t, entity);
    if (!length)
        return false;
    if (is_global(entity) && length->kind != EXPR_NUMBER)
        return report_variable_size(t, entity);
    bool passes_length = entity->attributes & IS_RESULT && entity->type.class == CLASS_CHARACTER;
    if (!lay_out_descriptor(t, entity, storage, passes_length ? NULL : length))
        return false;
    if (passes_length)
        emit_assign(t, LAST(storage->descriptor), length);
    if (!(entity->attributes & IS_LATE))
        allocate_as_declared(t, entity, storage);
    return true;
}

static bool lay_out_explicit(Translator *t, Entity *entity, Storage *storage) {
    bool is_constant = has_constant_size(entity);
    bool in_part = entity->home->kind == SPACE_PART;
    if (entity->params.count > 0 || (entity->attributes & IS_LATE && !is_constant && !in_part))
        return lay_out_computed(t, entity, storage);
    entity->attributes &= ~IS_LATE;
    size_t emitted = t->at.code->count;
    const Type *type = explicit_layout(t, entity, storage);
    if (type && in_part && t->at.code->count > emitted)
        return ERROR(t, entity->name.span,
                     "the bounds of a node variable must be simple; compute them before PARBEGIN");
    if (type && type_is_dynamic(type) && is_global(entity)) {
        bool is_par = source_notation(entity->name.span.source) == NOTATION_PAR_FORM &&
                      entity->home->owner->ast->kind == UNIT_PROGRAM;
        return is_constant || is_par ? lay_out_computed(t, entity, storage)
                                     : report_variable_size(t, entity) != NULL;
    }
    storage->base = type ? new_variable(t, entity, entity->spelling, type) : NULL;
    if (!storage->base)
        return false;
    type = storage->base->type; // a node variable has the bounds of its first part
    for (int k = storage->rank - 1; k >= 0 && in_part; k--, type = type->array.element)
        storage->bounds[k] = (Bounds){type->array.low, .high = type->array.high};
    emit_default_values(t, unchecked_whole_value(t, storage));
    return true;
}

static void plan_end_of_life(Translator *t, const Entity *entity, const Storage *storage) {
    if (is_global(entity) || entity->attributes & (IS_DUMMY | IS_RESULT) ||
        entity->home->kind == SPACE_PART)
        return;
    Body *outer = open_code(t);
    if (storage->descriptor.count > 0)
        emit_deallocate(t, storage);
    else
        emit_release(t, unchecked_whole_value(t, storage));
    body_append(t->arena, &entity->home->exit, close_code(t, outer));
}

static Storage *lay_out_variable(Translator *t, Entity *entity) {
    if (entity->attributes & (IS_DUMMY | IS_RESULT) && !resolve_interface(t, entity->home->owner))
        return NULL;
    if (entity->attributes & (IS_DUMMY | IS_RESULT) &&
        (entity->attributes & IS_SAVED || entity->initial))
        return ERROR(t, entity->name.span, "'%s' belongs to the caller, so it has no initial value",
                     entity->spelling);
    if (entity->attributes & (IS_IN | IS_OUT | IS_OPTIONAL | IS_VALUE) &&
        !(entity->attributes & IS_DUMMY))
        return ERROR(t, entity->name.span, "'%s' has an attribute that only an argument can have",
                     entity->spelling);
    if (entity->attributes & IS_COMMON)
        return ERROR(t, entity->name.span, "'%s' is in COMMON, so it cannot be used here",
                     entity->spelling);
    if (entity->attributes & IS_DUMMY && !(entity->attributes & IS_ALLOCATABLE))
        return dummy_storage(t, entity);
    Storage *storage = NEW(t->arena, Storage, entity->spelling, entity->type,
                           .rank = (int)entity->dimensions.count, .entity = entity);
    if (!(entity->attributes & IS_ALLOCATABLE ? lay_out_allocatable : lay_out_explicit)(t, entity,
                                                                                        storage))
        return NULL;
    if (entity->initial && entity->kind == ENTITY_VARIABLE)
        emit_assignment(t, whole_value(t, storage, entity->name.span),
                        translate_expr(t, entity->initial));
    plan_end_of_life(t, entity, storage);
    return storage;
}

// ---- Bringing them to life

static void lay_out(Translator *t, Entity *entity) {
    if (entity->layout == STAGE_BUSY && entity->kind != ENTITY_INVALID) {
        report_error(t->diagnostics, entity->name.span, "the declaration of '%s' depends on itself",
                     entity->spelling);
        entity->kind = ENTITY_INVALID;
    }
    if (entity->layout != STAGE_WAITING || !resolve_type(t, entity))
        return;
    entity->layout = STAGE_BUSY;
    Situation around = visit_home(t, entity->home);
    t->at.span = entity->name.span;
    t->copies = 0;
    bool may_read_variables = entity->home->owner->ast->kind == UNIT_PROGRAM && !entity->initial &&
                              !has_constant_size(entity);
    bool at_startup = is_global(entity) && !(entity->attributes & IS_DUMMY) && !may_read_variables;
    Body *outer = at_startup ? open_code(t) : NULL;
    bool is_good = entity->kind == ENTITY_CONSTANT
                       ? (entity->value = evaluate_constant(t, entity)) != NULL
                       : (entity->storage = lay_out_variable(t, entity)) != NULL;
    if (at_startup && !add_to_startup(t, close_code(t, outer)) && is_good)
        is_good = ERROR(t, entity->name.span, "the declaration of '%s' may use only constants",
                        entity->spelling) != NULL;
    t->at = around;
    entity->kind = is_good ? entity->kind : ENTITY_INVALID;
    entity->layout = STAGE_DONE;
}

Storage *storage_of(Translator *t, Entity *variable) {
    lay_out(t, variable);
    return variable->kind == ENTITY_INVALID ? NULL : variable->storage;
}

Value *constant_of(Translator *t, Entity *constant) {
    lay_out(t, constant);
    return constant->kind == ENTITY_INVALID ? NULL : constant->value;
}

void lay_out_namespace(Translator *t, Namespace *space) {
    for (size_t k = 0; k < space->entities.count; k++) {
        Entity *entity = space->entities.items[k];
        if (entity->kind <= ENTITY_CONSTANT && (entity->kind == ENTITY_CONSTANT || !entity->value))
            lay_out(t, entity);
        else if (entity->kind == ENTITY_TYPE)
            resolve_derived(t, entity);
        else if (entity->kind == ENTITY_NET)
            translate_net(t, entity);
    }
    FOR_EACH (data, space->data)
        translate_data(t, *data);
}

Body within_namespace(Translator *t, Namespace *space, Body body, Body last) {
    Body *outer = open_code(t);
    resume_code(t, space->entry);
    resume_code(t, body);
    resume_code(t, space->exit);
    resume_code(t, last);
    return close_code(t, outer);
}

void allocate_late_arrays(Translator *t, const AstSpec *spec) {
    FOR_EACH (ast, spec->entities.list) {
        Entity *entity = ast->name.text ? find_entity(t->at.space, ast->name.text) : NULL;
        if (entity && entity->spec == spec && entity->kind == ENTITY_VARIABLE &&
            (entity->attributes & (IS_LATE | IS_ALLOCATABLE | IS_DUMMY | IS_COMMON)) == IS_LATE &&
            storage_of(t, entity)) {
            emit_deallocate(t, entity->storage);
            allocate_as_declared(t, entity, entity->storage);
        }
    }
}
