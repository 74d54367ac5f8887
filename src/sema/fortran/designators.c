// Names, components, elements and sections.
#include "sema/conversions.h"
#include "sema/fortran/values.h"

#include <string.h>

// ---- Storage

static bool is_function_reference(const AstExpr *call, Translator *t, Entity *entity) {
    if (!entity || entity->kind > ENTITY_CONSTANT)
        return true;
    bool has_range = call->call.args.count == 1 && call->call.args.items[0]->kind == AST_TRIPLET;
    return entity->dimensions.count == 0 &&
           !(has_range && resolve_type(t, entity) && entity->type.class == CLASS_CHARACTER);
}

bool names_storage(Translator *t, const AstExpr *ast) {
    if (ast->kind == AST_SELECT || ast == t->at.remote_name)
        return true;
    if (ast->kind != AST_NAME)
        return false;
    const Entity *entity = entity_named(t, (Name){ast->name, ast->span});
    return entity->kind == ENTITY_VARIABLE
               ? !entity->value
               : entity->kind == ENTITY_CONSTANT && entity->dimensions.count;
}

// `z%re` or `z%im`
static Storage *complex_component(Translator *t, const Value *number, Name name) {
    bool is_imaginary = strcmp(name.text, "im") == 0;
    if (!is_imaginary && strcmp(name.text, "re") != 0)
        return ERROR(t, name.span, "the parts of a COMPLEX number are RE and IM");
    const Field *field = number->expr->type->record.fields.items[is_imaginary];
    return NEW(t->arena, Storage, field->name, {CLASS_REAL, number->type.kind, NULL},
               expr_field(t->arena, number->expr, field), .entity = number->entity,
               .parent = number);
}

static Storage *translate_component(Translator *t, const AstExpr *ast) {
    const Value *parent = translate_expr(t, ast->select.base);
    Name name = ast->select.name;
    if (!parent)
        return NULL;
    if (parent->type.class == CLASS_COMPLEX && parent->is_variable)
        return complex_component(t, parent, name);
    if (!parent->type.derived || parent->expr->kind == EXPR_CALL ||
        parent->expr->kind == EXPR_AGGREGATE)
        return ERROR(t, parent->span, "only a variable of a derived type has components");
    Entity *component = map_get(&parent->type.derived->components->table, name.text);
    mention(t->checker, name.span, MENTION_ENTITY, component);
    if (!component)
        return ERROR(t, name.span, "the type %s has no component '%s'", parent->type.derived->name,
                     spelled(t, name.span));
    if (parent->rank > 0 && component->attributes & IS_ALLOCATABLE)
        return ERROR(t, ast->span,
                     "an allocatable component belongs to one element, not to an array");
    return component_storage(t, parent, component);
}

Storage *translate_storage(Translator *t, const AstExpr *ast) {
    if (ast == t->at.remote_name)
        return t->at.remote;
    if (ast->kind == AST_SELECT)
        return translate_component(t, ast);
    return storage_of(t, entity_named(t, (Name){ast->name, ast->span}));
}

static bool is_changeable(const Storage *storage) {
    return storage->parent ? storage->parent->is_variable
                           : !storage->entity || storage->entity->kind == ENTITY_VARIABLE;
}

// An open array counts from 0.
Expr *unchecked_element(Translator *t, const Storage *storage, Expr *const *subscripts) {
    Expr *element = storage->base;
    for (int k = storage->rank - 1; k >= 0 && subscripts[k]; k--)
        element = expr_index(t->arena, element,
                             element->type->array.is_open
                                 ? expr_minus(t->arena, subscripts[k], storage->bounds[k].low)
                                 : subscripts[k]);
    return element;
}

// A component of an array has that array's shape.
static Value *part_of(Translator *t, const Storage *storage) {
    Value *value = NEW(t->arena, Value, storage->type, t->at.span,
                       .is_variable = is_changeable(storage), .entity = storage->entity);
    for (const Value *parent = storage->parent; parent && value->rank < parent->rank; value->rank++)
        value->axes[value->rank] = parent->axes[value->rank];
    value->steps = storage->parent ? storage->parent->steps : value->steps;
    return value;
}

Value *unchecked_whole_value(Translator *t, const Storage *storage) {
    Value *value = part_of(t, storage);
    Expr *subscripts[MAX_RANK];
    for (int k = 0; k < storage->rank; k++) {
        Bounds bounds = storage->bounds[k];
        subscripts[k] = sum_of(t, position(t, k), bounds.low);
        value->axes[k] =
            (Axis){bounds.high ? shifted(t, difference_of(t, bounds.high, bounds.low), 1) : NULL,
                   bounds.low};
    }
    value->expr = unchecked_element(t, storage, subscripts);
    if (storage->rank > 0) {
        value->rank = storage->rank;
        value->is_contiguous = true;
        value->storage = storage;
        value->array = storage->room && storage->base->type->array.is_open ? NULL : storage->base;
    }
    return value;
}

static void check_presence(Translator *t, const Storage *storage) {
    bool is_allocatable =
        storage->descriptor.count > 0 &&
        (storage->parent || storage->entity->attributes & (IS_ALLOCATABLE | IS_LATE));
    if (is_allocatable)
        emit_trap_if(t, expr_not(t->arena, is_allocated(t, storage)),
                     arena_format(t->arena, "%s is not allocated", storage->name));
}

static const Storage *frozen_storage(Translator *t, const Storage *storage) {
    Storage *own = arena_copy(t->arena, storage, sizeof *storage);
    own->base = frozen_place(t, own->base);
    return own;
}

Value *whole_value(Translator *t, const Storage *storage, Span span) {
    if (!storage)
        return NULL;
    if (storage->rank > 0 && storage->parent && storage->parent->rank > 0)
        return ERROR(t, span, "only one part of a designator can be an array");
    if (storage->rank > 0 && !storage->bounds[storage->rank - 1].high) {
        report_error(t->diagnostics, span, "the size of '%s' is assumed, so it has no whole value",
                     storage->name);
        return HINT(t, "name a section, with its upper bound");
    }
    check_presence(t, storage);
    Value *value =
        unchecked_whole_value(t, storage->rank > 0 ? frozen_storage(t, storage) : storage);
    value->span = span;
    if (storage->room) {
        Body *outer = open_code(t);
        emit_check(t, CHECK_LENGTH, size_of(t, value), whole(t, 0), storage->room,
                   arena_format(t->arena, "the argument for %s", storage->name));
        emit_if(t, is_given(t, storage->entity), outer);
    }
    if (!storage->parent && storage->entity && storage->entity->value)
        value->constants = storage->entity->value->constants;
    return value;
}

// ---- Subscripts

Expr *triplet_count(Translator *t, Expr *low, Expr *high, Expr *step) {
    if (is_whole_constant(step, 1) || is_whole_constant(step, -1))
        return shifted(
            t, step->number > 0 ? difference_of(t, high, low) : difference_of(t, low, high), 1);
    if (step->kind != EXPR_NUMBER || step->number == 0)
        emit_trap_if(t, operate(t, OP_EQUAL, step, whole(t, 0)), "the step is 0");
    Expr *span = sum_of(t, difference_of(t, high, low), step);
    return is_whole_constant(step, 0) ? step : frozen(t, operate(t, OP_DIVIDE, span, step));
}

static Expr *checked_subscript(Translator *t, const Storage *storage, int k, Expr *subscript,
                               Span span) {
    Bounds bounds = storage->bounds[k];
    Expr *high = storage->limit && k == storage->rank - 1 ? storage->limit : bounds.high;
    return range_checked(t->checker, CHECK_INDEX, placed(expr_copy_node(t->arena, subscript), span),
                         bounds.low, high, &type_longint, storage->name);
}

static Expr *triplet_part(Translator *t, const AstExpr *ast, Expr *otherwise) {
    Expr *part = ast ? translate_scalar(t, ast, CLASS_INTEGER, "a subscript") : NULL;
    return part ? stable(t, part) : ast ? NULL : otherwise;
}

// How the subscripts so far lie in memory.
typedef enum { RUN_WHOLE, RUN_ENDED, RUN_BROKEN } Run;

typedef struct {
    const Storage *storage;
    Value *value;
    Run run;
    int whole_dimensions; // the first ones, which have a bare colon
} Section;

static Expr *translate_triplet(Translator *t, Section *section, int k, const AstExpr *ast) {
    Bounds bounds = section->storage->bounds[k];
    if (ast->triplet.allocator.text || !(ast->triplet.high || bounds.high))
        return ERROR(t, ast->span,
                     ast->triplet.allocator.text ? "an allocator stands only in a declaration"
                                                 : "an assumed size needs an upper bound here");
    Expr *low = triplet_part(t, ast->triplet.low, bounds.low);
    Expr *high = triplet_part(t, ast->triplet.high, bounds.high);
    Expr *step = triplet_part(t, ast->triplet.step, whole(t, 1));
    if (!low || !high || !step)
        return NULL;
    if (is_whole_constant(step, 0))
        return ERROR(t, ast->triplet.step->span, "a step cannot be 0");
    bool is_dense = is_whole_constant(step, 1);
    bool is_whole = is_dense && bounds.high &&
                    is_whole_constant(difference_of(t, low, bounds.low), 0) &&
                    is_whole_constant(difference_of(t, high, bounds.high), 0);
    section->whole_dimensions += is_whole && section->run == RUN_WHOLE;
    section->run = !is_dense || section->run != RUN_WHOLE ? RUN_BROKEN
                   : is_whole                             ? RUN_WHOLE
                                                          : RUN_ENDED;
    int axis = section->value->rank++;
    section->value->axes[axis] =
        (Axis){triplet_count(t, low, high, step), is_dense ? as_long(t, low) : whole(t, 0)};
    Expr *subscript = sum_of(t, product_of(t, step, position(t, axis)), low);
    bool is_safe = is_whole && !(section->storage->room && k == section->storage->rank - 1);
    return is_safe ? subscript : checked_subscript(t, section->storage, k, subscript, ast->span);
}

static Expr *vector_subscript(Translator *t, Section *section, int k, const Value *vector) {
    if (vector->rank > 1)
        return ERROR(t, vector->span, "a subscript has at most one dimension");
    int axis = section->value->rank++;
    section->run = RUN_BROKEN;
    section->value->axes[axis] = vector->axes[0];
    Body *outer = open_code(t);
    resume_code(t, section->value->steps);
    Expr *subscript = element_at(t, vector, &(Expr *){position(t, axis)})->expr;
    section->value->steps = suspend_code(t, outer);
    return checked_subscript(t, section->storage, k, subscript, vector->span);
}

static Value *constant_element(Translator *t, const Storage *storage, Expr *const *subscripts) {
    const Value *whole = storage->parent || !storage->entity ? NULL : storage->entity->value;
    Wide offset = 0;
    for (int k = storage->rank - 1; k >= 0; k--) {
        if (!whole || whole->constants.count == 0 || subscripts[k]->kind != EXPR_NUMBER)
            return NULL;
        offset = offset * whole->axes[k].count->number + subscripts[k]->number -
                 storage->bounds[k].low->number;
    }
    return scalar_value(t, storage->type, whole->constants.items[offset]);
}

static Value *translate_subscripts(Translator *t, const Storage *storage, const AstExpr *call) {
    AstExprs args = call->call.args;
    if (args.count != (size_t)storage->rank)
        return ERROR(t, call->span, "'%s' has %d dimension%s, but %zu subscript%s", storage->name,
                     storage->rank, storage->rank == 1 ? "" : "s", args.count,
                     args.count == 1 ? "" : "s");
    Value *given[MAX_RANK] = {NULL};
    bool is_section = false;
    for (int k = 0; k < storage->rank; k++) {
        if (args.items[k]->kind != AST_TRIPLET &&
            !(given[k] =
                  require_class(t, translate_expr(t, args.items[k]), CLASS_INTEGER, "a subscript")))
            return NULL;
        is_section |= !given[k] || given[k]->rank > 0;
    }
    Section section = {storage, .value = part_of(t, storage)};
    Value *value = section.value;
    if (is_section && value->rank > 0)
        return ERROR(t, call->span, "only one part of a designator can be an array");
    Storage own = *storage;
    own.base = is_section ? frozen_place(t, own.base) : own.base;
    Expr *subscripts[MAX_RANK] = {NULL};
    for (int k = 0; k < storage->rank; k++) {
        if (given[k] && given[k]->rank == 0) {
            Expr *subscript =
                is_section || value->rank > 0 ? stable(t, given[k]->expr) : given[k]->expr;
            subscripts[k] = checked_subscript(t, storage, k, subscript, given[k]->span);
            section.run = section.run == RUN_WHOLE ? RUN_ENDED : section.run;
        } else {
            subscripts[k] = given[k] ? vector_subscript(t, &section, k, given[k])
                                     : translate_triplet(t, &section, k, args.items[k]);
        }
        if (!subscripts[k])
            return NULL;
    }
    value->expr = unchecked_element(t, &own, subscripts);
    value->is_contiguous = is_section && section.run != RUN_BROKEN;
    if (value->is_contiguous && section.whole_dimensions == value->rank && !storage->room) {
        subscripts[value->rank - 1] = NULL;
        value->array = unchecked_element(t, &own, subscripts);
    }
    if (value->rank > 0)
        return value;
    value->storage = storage;
    value->subscripts = NEW_ARRAY(t->arena, Expr *, (size_t)storage->rank);
    for (int k = 0; k < storage->rank; k++)
        value->subscripts[k] = given[k]->expr;
    Value *constant = constant_element(t, storage, subscripts);
    return constant ? constant : value;
}

// ---- Selections

static Value *translate_name(Translator *t, const AstExpr *ast) {
    Entity *entity = entity_named(t, (Name){ast->name, ast->span});
    if (entity->kind == ENTITY_CONSTANT)
        return constant_of(t, entity);
    if (entity->kind == ENTITY_VARIABLE || entity->kind == ENTITY_INVALID)
        return entity->kind == ENTITY_VARIABLE ? entity->value : NULL;
    report_error(t->diagnostics, ast->span, "'%s' is %s, not a value", entity->spelling,
                 describe_entity(entity));
    return entity->kind == ENTITY_PROCEDURE ? HINT(t, "a function is called with parentheses")
                                            : NULL;
}

static Value *translate_application(Translator *t, const AstExpr *ast) {
    const AstExpr *callee = ast->call.callee;
    if (callee->kind == AST_NAME && callee != t->at.remote_name) {
        Entity *entity = find_named(t, callee);
        if (is_function_reference(ast, t, entity))
            return translate_function_call(t, entity, ast);
    }
    if (!names_storage(t, callee))
        return translate_substring(t, translate_expr(t, callee), ast);
    const Storage *storage = translate_storage(t, callee);
    if (storage && storage->rank > 0)
        return translate_subscripts(t, storage, ast);
    return translate_substring(t, whole_value(t, storage, callee->span), ast);
}

Value *translate_selection(Translator *t, const AstExpr *ast) {
    if (ast->kind == AST_CALL)
        return translate_application(t, ast);
    return names_storage(t, ast) ? whole_value(t, translate_storage(t, ast), ast->span)
                                 : translate_name(t, ast);
}

Value *require_changeable(Translator *t, Value *value, const char *role) {
    const Entity *entity = value ? value->entity : NULL;
    if (entity && entity->kind == ENTITY_VARIABLE && entity->value)
        return ERROR(t, value->span, "'%s' is an index here, so it cannot be changed",
                     entity->spelling);
    if (entity && value->is_variable && (entity->attributes & (IS_IN | IS_OUT | IS_VALUE)) == IS_IN)
        return ERROR(t, value->span, "'%s' is INTENT(IN), so it cannot be changed",
                     entity->spelling);
    if (value && !value->is_variable)
        return ERROR(t, value->span, "%s must be a variable", role);
    return value;
}

Value *translate_variable(Translator *t, const AstExpr *ast, const char *role) {
    const AstExpr *root = root_name(ast);
    const Entity *entity =
        root && root != t->at.remote_name ? find_entity(t->at.space, root->name) : NULL;
    if (ast->kind == AST_CALL && ast->call.callee == root && root != t->at.remote_name &&
        (!entity || entity->kind == ENTITY_VARIABLE) &&
        is_function_reference(ast, t, (Entity *)entity))
        return t->at.space->owner->space->is_incomplete
                   ? NULL
                   : ERROR(t, root->span, "'%s' is not declared as an array",
                           spelled(t, root->span));
    return require_changeable(t, translate_expr(t, ast), role);
}
