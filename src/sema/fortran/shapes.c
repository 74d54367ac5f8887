// The bounds and lengths that declarations give.
#include "sema/fortran/intrinsics.h"
#include "sema/types.h"

#include <string.h>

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
        return ERROR(t, entity->name.span, "'%s' is too large: the limit is 1 TiB",
                     entity->spelling);
    return type;
}

void *report_variable_size(Translator *t, const Entity *entity) {
    report_error(t->diagnostics, entity->name.span, "the size of '%s' must be constant here",
                 entity->spelling);
    return HINT(t, "make its bounds PARAMETERs, or make it ALLOCATABLE");
}

const Type *fixed_layout(Translator *t, Entity *entity, Storage *storage) {
    const Type *type = explicit_layout(t, entity, storage);
    return type && type_is_dynamic(type) ? report_variable_size(t, entity) : type;
}
