// Pointer types and opaque types.
#include "sema/types.h"

typedef struct {
    const AstType *ast;
    Scope *scope;
} AwaitedTarget;

const Type *check_pointer(Checker *c, const AstType *ast) {
    Type *type = NEW(c->arena, Type, .kind = TYPE_POINTER, .size = 8, .align = 8);
    map_put(c->arena, &c->awaited_targets, type,
            NEW(c->arena, AwaitedTarget, ast->element, c->at.scope));
    PUSH(c->arena, &c->pointers, type);
    return type;
}

// NULL for ADDRESS and after an error.
static const Type *resolved_target(Checker *c, const Type *pointer) {
    const AwaitedTarget *awaited = map_get(&c->awaited_targets, pointer);
    if (awaited) {
        map_put(c->arena, &c->awaited_targets, pointer, NULL);
        Context user = c->at;
        c->at.scope = awaited->scope;
        ((Type *)pointer)->pointer.target = check_type(c, awaited->ast);
        c->at = user;
    }
    return pointer->pointer.target;
}

void resolve_pointers(Checker *c) {
    for (size_t k = 0; k < c->pointers.count; k++)
        resolved_target(c, c->pointers.items[k]);
    c->pointers.count = 0;
}

const Type *opaque_type(Checker *c, const Symbol *symbol) {
    const Unit *unit = symbol->scope->unit;
    if (symbol->scope != unit->interface)
        return ERROR(c, symbol->name.span,
                     "the type %s needs '= ...': only a definition module can leave it open",
                     symbol->name.text);
    Type *type = NEW(c->arena, Type, .kind = TYPE_POINTER, .size = 8, .align = 8);
    map_put(c->arena, &c->opaque_types, type, NEW(c->arena, Opaque, .symbol = symbol));
    return type;
}

void complete_opaque_type(Checker *c, const Type *type) {
    Opaque *opaque = map_get(&c->opaque_types, type);
    const AstType *ast = opaque->completion->type;
    const Type *real = check_type(c, ast);
    if (real && real->kind != TYPE_POINTER)
        real = ERROR(c, ast->span, "the opaque type %s must be a pointer, not %s", type->name,
                     describe_type(c, real));
    if (!real)
        return;
    ((Type *)type)->pointer.target = resolved_target(c, real);
    // A pointer type that is written out here is the opaque type itself.
    opaque->real = ast->kind == AST_POINTER ? type : revealed(c, real);
}

static bool is_in_own_module(const Checker *c, const Opaque *opaque) {
    return opaque->symbol->scope->unit == c->at.scope->unit;
}

const Type *revealed(const Checker *c, const Type *type) {
    const Opaque *opaque = type->kind == TYPE_POINTER ? map_get(&c->opaque_types, type) : NULL;
    return opaque && opaque->real && is_in_own_module(c, opaque) ? opaque->real : type;
}

bool is_address(const Checker *c, const Type *type) {
    return revealed(c, type) == &type_address;
}

const Type *pointer_target(Checker *c, const Type *pointer, Span span) {
    pointer = revealed(c, pointer);
    const Opaque *opaque = map_get(&c->opaque_types, pointer);
    if (opaque && !is_in_own_module(c, opaque))
        return ERROR(c, span, "%s is opaque: only the module %s knows what it points to",
                     pointer->name, opaque->symbol->scope->unit->module->name);
    const Type *target = pointer == &type_address ? &type_word : resolved_target(c, pointer);
    if (!target && c->diagnostics->errors == 0)
        return ERROR(c, span, "what this points to is not known yet in a declaration");
    return target;
}
