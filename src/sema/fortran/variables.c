// Where variables and named constants live. Those of a module, of the main program's procedures,
// and saved ones are globals. An array whose bounds are read later is kept like an allocatable.
#include "lexer/notation.h"
#include "sema/constants.h"
#include "sema/fortran/intrinsics.h"
#include "sema/fortran/statements.h"
#include "sema/overrides.h"
#include "sema/types.h"

#include <string.h>

// ---- Shapes

static const AstExpr *upper_bound(const AstExpr *dimension) {
    return dimension->kind == AST_TRIPLET ? dimension->triplet.high : dimension;
}

ShapeKind shape_kind(const Entity *entity) {
    if (entity->dimensions.count == 0)
        return SHAPE_SCALAR;
    const AstExpr *last = LAST(entity->dimensions);
    if (!upper_bound(last))
        return SHAPE_OPEN;
    // Old programs write A(1) for A(*). One with an INTENT is not old.
    bool is_old = entity->attributes == IS_DUMMY && last->kind == AST_WHOLE && last->number == 1;
    return is_star(upper_bound(last)) || is_old ? SHAPE_ASSUMED_SIZE : SHAPE_EXPLICIT;
}

bool has_deferred_length(const Entity *entity) {
    const AstExpr *length = entity->type.class == CLASS_CHARACTER ? declared_length(entity) : NULL;
    return length && (length->kind == AST_TRIPLET || is_star(length));
}

static bool names_variable(const AstExpr *ast, void *space) {
    if (ast->kind != AST_NAME)
        return false;
    const Entity *entity = find_entity(space, ast->name);
    return entity ? entity->kind != ENTITY_CONSTANT && !(entity->attributes & IS_INTRINSIC)
                  : !is_intrinsic_name(ast->name);
}

bool has_constant_size(const Entity *entity) {
    FOR_EACH (dimension, entity->dimensions)
        if (search_ast(*dimension, names_variable, NULL, entity->home))
            return false;
    return entity->type.class != CLASS_CHARACTER ||
           !search_ast(declared_length(entity), names_variable, NULL, entity->home);
}

static Allocator allocator_named(Name name) {
    for (Allocator allocator = ALLOCATOR_LOCAL; name.text && allocator <= ALLOCATOR_CBLOCK;
         allocator++)
        if (strcasecmp(name.text, allocator_name(allocator)) == 0)
            return allocator;
    return ALLOCATOR_NONE;
}

static Expr *evaluate_bound(Translator *t, const AstExpr *ast) {
    Expr *bound = translate_scalar(t, ast, CLASS_INTEGER, "a bound");
    bool is_nodes = t->at.space->kind == SPACE_PART; // whose bounds are kept at its first part
    return bound ? as_long(t, is_nodes ? bound : frozen(t, bound)) : NULL;
}

bool evaluate_dimension(Translator *t, const AstExpr *ast, bool has_high, Bounds *bounds) {
    const AstExpr *low = ast->kind == AST_TRIPLET ? ast->triplet.low : NULL;
    if (ast->kind == AST_TRIPLET &&
        (ast->triplet.step || (!low && ast->triplet.high) || (has_high && !ast->triplet.high)))
        return ERROR(t, ast->span, "expected bounds such as N or 0:N");
    *bounds = (Bounds){low ? evaluate_bound(t, low) : whole(t, 1),
                       has_high ? evaluate_bound(t, upper_bound(ast)) : NULL,
                       ast->kind == AST_TRIPLET ? allocator_named(ast->triplet.allocator)
                                                : ALLOCATOR_NONE};
    return bounds->low && (bounds->high || !has_high);
}

bool evaluate_bounds(Translator *t, const Entity *entity, Bounds *bounds) {
    ShapeKind shape = shape_kind(entity);
    size_t rank = entity->dimensions.count;
    for (size_t k = 0; k < rank; k++) {
        const AstExpr *ast = entity->dimensions.items[k];
        if (shape == SHAPE_OPEN && upper_bound(ast))
            return ERROR(t, ast->span, "either all upper bounds are left open, or none");
        bool has_high = shape == SHAPE_EXPLICIT || (shape == SHAPE_ASSUMED_SIZE && k + 1 < rank);
        if (!evaluate_dimension(t, ast, has_high, &bounds[k]))
            return false;
    }
    return true;
}

Expr *evaluate_length(Translator *t, const Entity *entity) {
    const AstExpr *ast = entity->type.class == CLASS_CHARACTER ? declared_length(entity) : NULL;
    if (has_deferred_length(entity))
        return ERROR(t, ast->span,
                     "only an argument, a constant or an allocatable can take its "
                     "length from elsewhere");
    Expr *length = ast ? evaluate_bound(t, ast) : whole(t, 1);
    return length ? at_least_zero(t, length) : NULL;
}

const Type *explicit_layout(Translator *t, Entity *entity, Storage *storage) {
    if (shape_kind(entity) > SHAPE_EXPLICIT)
        return ERROR(t, entity->name.span, "'%s' needs bounds, as it is neither an argument nor %s",
                     entity->spelling, "ALLOCATABLE");
    Expr *length = evaluate_length(t, entity);
    if (!length || !evaluate_bounds(t, entity, storage->bounds))
        return NULL;
    const Type *type =
        array_type(t, ir_type(t, entity->type, length), storage->rank, storage->bounds);
    if (!type_is_dynamic(type) && type->size > TYPE_SIZE_LIMIT)
        return ERROR(t, entity->name.span, "'%s' is too large: the limit is %d GiB",
                     entity->spelling, (int)(TYPE_SIZE_LIMIT >> 30));
    return type;
}

static void *report_variable_size(Translator *t, const Entity *entity) {
    report_error(t->diagnostics, entity->name.span, "the size of '%s' must be constant here",
                 entity->spelling);
    return HINT(t, "make its bounds PARAMETERs, or make it ALLOCATABLE");
}

const Type *fixed_layout(Translator *t, Entity *entity, Storage *storage) {
    const Type *type = explicit_layout(t, entity, storage);
    return type && type_is_dynamic(type) ? report_variable_size(t, entity) : type;
}

// ---- Variables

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

// ---- Constants

typedef struct {
    Namespace *space;
    const AstExpr *found;
} VariableSearch;

static bool is_variable_name(const AstExpr *ast, void *context) {
    VariableSearch *search = context;
    const Entity *entity = ast->kind == AST_NAME ? find_entity(search->space, ast->name) : NULL;
    search->found = ast;
    return entity && entity->kind == ENTITY_VARIABLE && !is_intrinsic_name(ast->name);
}

static bool needs_values(const AstExpr *ast, void *context) {
    (void)context;
    return ast->kind != AST_IMPLIED_DO &&
           (ast->kind != AST_CALL || ast->call.callee->kind != AST_NAME ||
            !is_inquiry_name(ast->call.callee->name));
}

static const AstExpr *variable_in(Translator *t, const AstExpr *ast) {
    VariableSearch search = {.space = t->at.space};
    return search_ast(ast, is_variable_name, needs_values, &search) ? search.found : NULL;
}

static bool can_be_overridden(const Entity *constant) {
    return constant->home->kind == SPACE_UNIT && !constant->home->owner->host;
}

static Value *overridden(Translator *t, const Entity *constant, Value *value) {
    if (!can_be_overridden(constant) || value->rank > 0)
        return value;
    Expr *expr = override_named(t->checker, constant->name.text, strcasecmp, value->expr);
    if (expr != value->expr && value->type.class == CLASS_CHARACTER)
        expr = string_expr(t, as_string(t->checker, expr)->string.bytes,
                           as_string(t->checker, expr)->string.length);
    return scalar_value(t, value->type, placed(expr, value->span));
}

// A constant whose value is not a literal is a global, which is set when the program starts.
static Value *computed_constant(Translator *t, Entity *entity, Value *value) {
    Storage *storage = NEW(t->arena, Storage, entity->spelling, entity->type,
                           .rank = (int)entity->dimensions.count, .entity = entity);
    Expr *length = has_deferred_length(entity) ? text_length(t, value) : evaluate_length(t, entity);
    if (!length || !evaluate_bounds(t, entity, storage->bounds))
        return NULL;
    for (int k = 0; k < storage->rank; k++)
        if (!storage->bounds[k].high && k < value->rank)
            storage->bounds[k].high =
                shifted(t, sum_of(t, storage->bounds[k].low, value->axes[k].count), -1);
        else if (!storage->bounds[k].high)
            return report_variable_size(t, entity);
    const Type *type =
        array_type(t, ir_type(t, entity->type, length), storage->rank, storage->bounds);
    if (type_is_dynamic(type) || type->size > TYPE_SIZE_LIMIT)
        return report_variable_size(t, entity);
    storage->base = new_global(t, entity->spelling, type);
    entity->storage = storage;
    Value *result = whole_value(t, storage, entity->name.span);
    if (!emit_assignment(t, result, value))
        return NULL;
    if (storage->rank == 0)
        map_put(t->arena, &t->fixed, storage->base->var, storage->base->var);
    bool are_known =
        same_data_type(value->type, entity->type) && entity->type.class != CLASS_CHARACTER;
    FOR_EACH (element, value->constants)
        are_known &= is_constant(t->checker, *element);
    result->constants = are_known ? value->constants : (Exprs){0};
    return result;
}

static Value *evaluate_constant(Translator *t, Entity *entity) {
    if (!entity->initial)
        return ERROR(t, entity->name.span, "the PARAMETER '%s' needs a value", entity->spelling);
    const AstExpr *variable = variable_in(t, entity->initial);
    if (variable)
        return ERROR(t, variable->span, "'%s' is a variable, but a PARAMETER needs a constant",
                     spelled(t, variable->span));
    Value *value = translate_expr(t, entity->initial);
    Value target = {entity->type, entity->name.span, .rank = (int)entity->dimensions.count};
    if (!value || !check_assignable(t, &target, value))
        return NULL;
    if (target.rank > 0)
        return computed_constant(t, entity, value);
    value = overridden(t, entity, converted(t, value, entity->type));
    if (entity->type.class != CLASS_CHARACTER) {
        value->expr = stored_form(t, value, entity->spelling);
    } else if (!has_deferred_length(entity)) {
        Expr *length = evaluate_length(t, entity);
        if (!length)
            return NULL;
        value->expr = fitted_text(t, value, length);
    }
    return is_constant(t->checker, value->expr) && entity->type.class != CLASS_DERIVED
               ? value
               : computed_constant(t, entity, value);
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
    if (at_startup)
        body_append(t->arena, &t->startup, close_code(t, outer));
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
