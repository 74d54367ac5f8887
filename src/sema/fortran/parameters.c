// The values of named constants.
#include "sema/constants.h"
#include "sema/fortran/intrinsics.h"
#include "sema/overrides.h"
#include "sema/types.h"

#include <string.h>

typedef struct {
    Namespace *space;
    const AstExpr *found, *callee;
} VariableSearch;

static bool is_variable_name(const AstExpr *ast, void *context) {
    VariableSearch *search = context;
    const Entity *entity = ast->kind == AST_NAME ? find_entity(search->space, ast->name) : NULL;
    search->found = ast;
    if (ast->kind == AST_CALL)
        search->callee = ast->call.callee;
    return entity && entity->kind == ENTITY_VARIABLE &&
           !(ast == search->callee && is_intrinsic_name(ast->name));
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

Value *evaluate_constant(Translator *t, Entity *entity) {
    if (!entity->initial)
        return ERROR(t, entity->name.span, "the PARAMETER '%s' needs a value", entity->spelling);
    // Translating declares the names that are typed implicitly, so the search is made again.
    Value *value = variable_in(t, entity->initial) ? NULL : translate_expr(t, entity->initial);
    const AstExpr *variable = variable_in(t, entity->initial);
    if (variable)
        return ERROR(t, variable->span, "'%s' is a variable, but a PARAMETER needs a constant",
                     spelled(t, variable->span));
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
