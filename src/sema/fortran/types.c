// Types and kinds, as declared and by the implicit rules. A kind is a size in bytes.
#include "sema/fortran/values.h"
#include "sema/hints.h"

#include <string.h>

const DataType default_integer = {CLASS_INTEGER, 4, NULL};
const DataType default_real = {CLASS_REAL, 4, NULL};
const DataType default_logical = {CLASS_LOGICAL, 4, NULL};
const DataType default_character = {CLASS_CHARACTER, 1, NULL};

static const struct {
    const char *name;
    int usual_kind;
    unsigned kinds; // their sum
} classes[] = {
    [CLASS_INTEGER] = {"INTEGER", 4, 1 + 2 + 4 + 8},
    [CLASS_REAL] = {"REAL", 4, 4 + 8},
    [CLASS_COMPLEX] = {"COMPLEX", 4, 4 + 8},
    [CLASS_LOGICAL] = {"LOGICAL", 4, 1 + 2 + 4 + 8},
    [CLASS_CHARACTER] = {"CHARACTER", 1, 1},
    [CLASS_DERIVED] = {"a derived type", 0, 0},
    [CLASS_SEMAPHORE] = {"SEMAPHORE", 0, 0},
};

bool is_numeric(DataType type) {
    return type.class <= CLASS_COMPLEX;
}

bool same_data_type(DataType a, DataType b) {
    return a.class == b.class && a.derived == b.derived &&
           (a.kind == b.kind || a.class == CLASS_LOGICAL);
}

const char *describe_data_type(Translator *t, DataType type) {
    if (type.derived)
        return arena_format(t->arena, "TYPE(%s)", type.derived->name);
    if (!type.kind || type.kind == classes[type.class].usual_kind)
        return classes[type.class].name;
    return arena_format(t->arena, "%s(%d)", classes[type.class].name, type.kind);
}

static const Type *integer_type(Translator *t, int kind) {
    if (kind >= 4)
        return kind == 4 ? &type_integer : &type_longint;
    const Type **type = &t->small_integers[kind - 1];
    Wide half = 1 << (8 * kind - 1);
    return *type ? *type : (*type = type_subrange(t->arena, &type_integer, -half, half - 1));
}

const Type *ir_type(Translator *t, DataType type, Expr *length) {
    switch (type.class) {
    case CLASS_INTEGER: return integer_type(t, type.kind);
    case CLASS_REAL: return type.kind == 4 ? &type_shortreal : &type_real;
    case CLASS_COMPLEX: return library_type(t, type.kind == 4 ? "Libm.Complex4" : "Libm.Complex8");
    case CLASS_LOGICAL: return &type_boolean;
    case CLASS_CHARACTER: return vector_type(t, &type_char, whole(t, 1), length);
    case CLASS_DERIVED: return type.derived->record;
    case CLASS_SEMAPHORE: break;
    }
    return &type_semaphore;
}

static bool set_kind(Translator *t, Wide kind, Span span, DataType *type) {
    if (kind < 1 || kind > 8 || (kind & (kind - 1)) || !(classes[type->class].kinds & kind)) {
        report_error(t->diagnostics, span, "%s of kind %s is not supported",
                     classes[type->class].name, wide_text(t->arena, kind));
        return false;
    }
    type->kind = (int)kind;
    return true;
}

bool check_kind(Translator *t, const Value *kind, DataType *type) {
    Wide number;
    return require_whole_constant(t, kind, "a kind", &number) &&
           set_kind(t, number, kind->span, type);
}

bool is_star(const AstExpr *ast) {
    return ast && ast->kind == AST_OPERATOR && ast->op == OP_MULTIPLY;
}

// The one that has the keyword, or stands at that position without any.
static const AstExpr *selector(const AstTypeSpec *spec, const char *keyword, size_t position) {
    for (size_t k = 0; k < spec->selectors.count; k++) {
        const AstExpr *ast = spec->selectors.items[k];
        if (ast->kind == AST_KEYWORD ? strcmp(ast->keyword.name.text, keyword) == 0 : k == position)
            return ast->kind == AST_KEYWORD ? ast->keyword.value : ast;
    }
    return NULL;
}

const AstExpr *length_in_spec(const AstTypeSpec *spec) {
    return spec->size ? spec->size : selector(spec, "len", 0);
}

static const ImplicitRule *implicit_rule(const Entity *entity) {
    return &entity->home->implicit[entity->name.text[0] - 'a'];
}

const AstExpr *declared_length(const Entity *entity) {
    const AstTypeSpec *spec = entity->type_spec ? entity->type_spec : implicit_rule(entity)->spec;
    return entity->length ? entity->length : length_in_spec(spec);
}

static bool set_size(Translator *t, const AstExpr *ast, DataType *type) {
    Wide size;
    return require_whole_constant(t, translate_expr(t, ast), "a size", &size) &&
           set_kind(t, type->class == CLASS_COMPLEX ? size / 2 : size, ast->span, type);
}

static bool find_derived(Translator *t, const AstTypeSpec *spec, DataType *type) {
    const AstExpr *name = selector(spec, "", 0);
    Entity *entity = name ? find_named(t, name) : NULL;
    if (entity && entity->kind == ENTITY_TYPE)
        type->derived = resolve_derived(t, entity);
    else if (entity ? entity->kind != ENTITY_INVALID : !t->at.space->owner->space->is_incomplete)
        report_error(t->diagnostics, spec->span, "%s names no derived type",
                     spelled(t, spec->span));
    return type->derived;
}

bool translate_type_spec(Translator *t, const AstTypeSpec *spec, DataType *type) {
    static const DataType bases[] = {
        [BASE_INTEGER] = {CLASS_INTEGER, 4, NULL},
        [BASE_REAL] = {CLASS_REAL, 4, NULL},
        [BASE_DOUBLE] = {CLASS_REAL, 8, NULL},
        [BASE_COMPLEX] = {CLASS_COMPLEX, 4, NULL},
        [BASE_DOUBLE_COMPLEX] = {CLASS_COMPLEX, 8, NULL},
        [BASE_LOGICAL] = {CLASS_LOGICAL, 4, NULL},
        [BASE_CHARACTER] = {CLASS_CHARACTER, 1, NULL},
        [BASE_DERIVED] = {CLASS_DERIVED, 0, NULL},
        [BASE_SEMAPHORE] = {CLASS_SEMAPHORE, 0, NULL},
        [BASE_PROCEDURE] = {CLASS_DERIVED, 0, NULL},
    };
    *type = bases[spec->base];
    if (type->class == CLASS_DERIVED)
        return find_derived(t, spec, type);
    bool is_text = type->class == CLASS_CHARACTER;
    const AstExpr *kind = selector(spec, "kind", is_text);
    if (spec->selectors.count > (size_t)(kind != NULL) + (is_text && selector(spec, "len", 0))) {
        report_error(t->diagnostics, spec->span, "%s takes only %s", classes[type->class].name,
                     is_text ? "LEN and KIND" : "a KIND");
        return false;
    }
    if (spec->size && !is_text)
        return set_size(t, spec->size, type);
    return !kind || check_kind(t, translate_expr(t, kind), type);
}

static void report_untyped(Translator *t, const Entity *entity) {
    if (entity->home->owner->space->is_incomplete)
        return;
    report_error(t->diagnostics, entity->name.span, "'%s' is not declared, and IMPLICIT NONE holds",
                 entity->spelling);
    NameList known = {0};
    for (const Namespace *space = entity->home; space; space = space->outer)
        FOR_EACH (other, space->entities)
            if ((*other)->type_spec)
                PUSH(t->arena, &known, (Name){(*other)->spelling, (*other)->name.span});
    hint_at_nearest(t->checker, known, entity->spelling);
}

static bool find_type(Translator *t, Entity *entity) {
    const ImplicitRule *rule = implicit_rule(entity);
    const AstTypeSpec *spec = entity->type_spec ? entity->type_spec : rule->spec;
    if (!spec && rule->is_none) {
        report_untyped(t, entity);
        return false;
    }
    entity->type = strchr("ijklmn", entity->name.text[0]) ? default_integer : default_real;
    if (spec && map_get(&t->bad_types, spec))
        return false;
    Situation around = visit_home(t, entity->type_spec || !spec ? entity->home : rule->home);
    Body *outer = open_code(t);
    bool is_good = !spec || translate_type_spec(t, spec, &entity->type);
    if (!is_good)
        map_put(t->arena, &t->bad_types, spec, spec);
    if (is_good && entity->length && entity->type.class != CLASS_CHARACTER)
        is_good = set_size(t, entity->length, &entity->type);
    suspend_code(t, outer);
    t->at = around;
    return is_good;
}

bool resolve_type(Translator *t, Entity *entity) {
    if (entity->kind == ENTITY_INVALID)
        return false;
    if (entity->typing == STAGE_BUSY) {
        report_error(t->diagnostics, entity->name.span, "the type of '%s' depends on itself",
                     entity->spelling);
        entity->kind = ENTITY_INVALID;
    } else if (entity->typing == STAGE_WAITING) {
        entity->typing = STAGE_BUSY;
        entity->kind = find_type(t, entity) ? entity->kind : ENTITY_INVALID;
        entity->typing = STAGE_DONE;
    }
    return entity->kind != ENTITY_INVALID;
}
