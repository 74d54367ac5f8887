// Derived types are records. An allocatable component is the fields of its descriptor, so a type
// that has one gets two procedures, which copy and free all that hangs on a variable.
#include "sema/fortran/values.h"
#include "sema/procedures.h"

bool has_allocatable_parts(DataType type) {
    return type.derived && type.derived->release;
}

Storage *component_storage(Translator *t, const Value *parent, Entity *component) {
    Storage *storage = arena_copy(t->arena, component->storage, sizeof *storage);
    storage->entity = parent->entity;
    storage->parent = parent;
    if (!(component->attributes & IS_ALLOCATABLE)) {
        storage->base = expr_field(t->arena, parent->expr, component->fields.items[0]);
        return storage;
    }
    Expr *record = frozen_place(t, parent->expr);
    Exprs descriptor = {0};
    FOR_EACH (field, component->fields)
        PUSH(t->arena, &descriptor, expr_field(t->arena, record, *field));
    describe_allocatable(t, storage, descriptor, component->storage->base);
    return storage;
}

// ---- What is done to each element

static void call_for_elements(Translator *t, Proc *proc, const Value *variable) {
    Traversal traversal = begin_traversal(t, variable);
    Exprs args = {0};
    PUSH(t->arena, &args, element_at(t, variable, traversal.positions)->expr);
    emit_eval(t, expr_call(t->arena, placed(expr_proc(t->arena, proc), t->at.span), args));
    end_in_order(t, &traversal);
}

void emit_duplicate(Translator *t, const Value *variable) {
    if (has_allocatable_parts(variable->type))
        call_for_elements(t, variable->type.derived->duplicate, variable);
}

void emit_release(Translator *t, const Value *variable) {
    if (has_allocatable_parts(variable->type))
        call_for_elements(t, variable->type.derived->release, variable);
}

void emit_default_values(Translator *t, const Value *variable) {
    if (!variable->type.derived || !variable->type.derived->prototype)
        return;
    Traversal traversal = begin_traversal(t, variable);
    emit_assign(t, element_at(t, variable, traversal.positions)->expr,
                expr_var(t->arena, variable->type.derived->prototype));
    end_in_order(t, &traversal);
}

static void duplicate_component(Translator *t, const Storage *component) {
    if (component->descriptor.count == 0) {
        emit_duplicate(t, unchecked_whole_value(t, component));
        return;
    }
    Body *outer = open_code(t);
    Expr *address = component->descriptor.items[0];
    Expr *original = expr_deref(t->arena, saved(t, address), component->base->type);
    emit_assign(
        t, address,
        placed(expr_intrinsic(t->arena, INTRINSIC_ALLOCATE, expr_size(t->arena, original->type)),
               t->at.span));
    emit_assign(t, component->base, original);
    emit_duplicate(t, unchecked_whole_value(t, component));
    emit_if(t, is_allocated(t, component), outer);
}

static void release_component(Translator *t, const Storage *component) {
    if (component->descriptor.count > 0)
        emit_deallocate(t, component);
    else
        emit_release(t, unchecked_whole_value(t, component));
}

static Proc *component_procedure(Translator *t, DataType type, const char *verb,
                                 void (*treat)(Translator *, const Storage *)) {
    Type *signature = NEW(t->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8);
    PUSH(t->arena, &signature->proc.params, (ParamType){type.derived->record, true});
    Proc *proc = NEW(t->arena, Proc, arena_format(t->arena, "%s_%s", verb, type.derived->name),
                     signature, .module = t->module);
    Var *param =
        add_parameter(t->checker, proc, signature->proc.params.items[0], (Name){.text = "x"});
    Body *outer = open_code(t);
    FOR_EACH (component, type.derived->components->entities)
        treat(t,
              component_storage(t, variable_value(t, type, expr_var(t->arena, param)), *component));
    proc->body = close_code(t, outer);
    PUSH(t->arena, &t->program->procs, proc);
    return proc;
}

// ---- Definitions

static void add_field(Translator *t, RecordMembers *members, Entity *component, const char *name,
                      const Type *type) {
    Field *field = NEW(t->arena, Field, name, .type = type);
    PUSH(t->arena, members, (RecordMember){.field = field});
    PUSH(t->arena, &component->fields, field);
}

// The `base` of an allocatable component's storage holds the length of its texts.
static bool lay_out_component(Translator *t, Entity *component, RecordMembers *members) {
    if (!resolve_type(t, component))
        return false;
    Storage *storage = component->storage =
        NEW(t->arena, Storage, component->spelling, component->type,
            .rank = (int)component->dimensions.count);
    if (!(component->attributes & IS_ALLOCATABLE)) {
        const Type *type = fixed_layout(t, component, storage);
        if (type)
            add_field(t, members, component, component->spelling, type);
        return type;
    }
    for (size_t k = 0; k < descriptor_size(component); k++)
        add_field(t, members, component, descriptor_part_name(t, component->spelling, k),
                  descriptor_part_type(k));
    if (component->type.class != CLASS_CHARACTER || has_deferred_length(component))
        return true;
    storage->base = evaluate_length(t, component);
    return storage->base &&
           require_whole_constant(t, scalar_value(t, default_integer, storage->base),
                                  "the length of a component", &(Wide){0});
}

static void make_prototype(Translator *t, DataType type) {
    Expr *prototype = new_global(t, type.derived->name, type.derived->record);
    Body *outer = open_code(t);
    FOR_EACH (component, type.derived->components->entities) {
        if ((*component)->attributes & IS_ALLOCATABLE)
            continue;
        Value *target = unchecked_whole_value(
            t, component_storage(t, variable_value(t, type, prototype), *component));
        if ((*component)->initial)
            emit_assignment(t, target, translate_expr(t, (*component)->initial));
        else
            emit_default_values(t, target);
    }
    if (!add_to_startup(t, close_code(t, outer)))
        report_error(t->diagnostics, t->at.span, "the default values of %s must be constants",
                     type.derived->name);
    type.derived->prototype = prototype->var;
}

static bool same_components(const Derived *a, const Derived *b) {
    Entities ours = a->components->entities;
    Entities theirs = b->components->entities;
    if (ours.count != theirs.count || a->record->size != b->record->size)
        return false;
    for (size_t k = 0; k < ours.count; k++)
        if (ours.items[k]->name.text != theirs.items[k]->name.text ||
            !same_data_type(ours.items[k]->type, theirs.items[k]->type))
            return false;
    return true;
}

static Derived *define_derived(Translator *t, const Entity *entity) {
    Namespace *components = t->at.space = new_namespace(t, SPACE_TYPE);
    FOR_EACH (spec, entity->spec->type.components)
        gather_entities(t, *spec);
    components->outer = entity->home;
    t->at.space = entity->home;
    RecordMembers members = {0};
    bool is_good = true;
    bool has_defaults = false;
    bool has_allocatables = false;
    FOR_EACH (item, components->entities) {
        Entity *component = *item;
        component->home = entity->home; // where the names in its declaration are looked up
        is_good &= lay_out_component(t, component, &members);
        has_defaults |=
            component->initial || (component->type.derived && component->type.derived->prototype);
        has_allocatables |=
            component->attributes & IS_ALLOCATABLE || has_allocatable_parts(component->type);
    }
    if (!is_good)
        return NULL;
    Type *record = type_record(t->arena, members);
    record->name = entity->spelling;
    Derived *derived = NEW(t->arena, Derived, entity->spelling, record, .components = components);
    Derived *twin = components->is_sequence ? map_get(&t->sequence_types, entity->name.text) : NULL;
    if (twin && same_components(twin, derived))
        return twin;
    if (components->is_sequence)
        map_put(t->arena, &t->sequence_types, entity->name.text, derived);
    DataType type = {CLASS_DERIVED, 0, derived};
    if (has_defaults)
        make_prototype(t, type);
    if (has_allocatables) {
        derived->duplicate = component_procedure(t, type, "duplicate", duplicate_component);
        derived->release = component_procedure(t, type, "release", release_component);
    }
    return derived;
}

Derived *resolve_derived(Translator *t, Entity *entity) {
    if (entity->typing == STAGE_BUSY)
        return ERROR(t, entity->name.span, "the type %s holds itself", entity->spelling);
    if (entity->typing == STAGE_WAITING) {
        entity->typing = STAGE_BUSY;
        Situation around = visit_home(t, entity->home);
        t->at.span = entity->name.span;
        open_code(t);
        entity->type = (DataType){CLASS_DERIVED, 0, define_derived(t, entity)};
        t->at = around;
        entity->typing = STAGE_DONE;
    }
    return entity->type.derived;
}
