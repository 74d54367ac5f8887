#include "sema/fortran/meanings.h"

#include "sema/fortran/statements.h"

static const struct {
    unsigned mask, set;
    const char *text;
} attribute_texts[] = {
    {IS_ALLOCATABLE, IS_ALLOCATABLE, "ALLOCATABLE"},
    {IS_IN | IS_OUT, IS_IN, "INTENT(IN)"},
    {IS_IN | IS_OUT, IS_OUT, "INTENT(OUT)"},
    {IS_IN | IS_OUT, IS_IN | IS_OUT, "INTENT(INOUT)"},
    {IS_OPTIONAL, IS_OPTIONAL, "OPTIONAL"},
    {IS_VALUE, IS_VALUE, "VALUE"},
    {IS_SAVED, IS_SAVED, "SAVE"},
};

static const char *type_text(Translator *t, Entity *entity) {
    const char *text = describe_data_type(t, entity->type);
    const AstExpr *length = entity->type.class == CLASS_CHARACTER ? declared_length(entity) : NULL;
    return length ? arena_format(t->arena, "%s(LEN=%s)", text, spelled(t, length->span)) : text;
}

static const char *data_declaration(Translator *t, Entity *entity) {
    if (!resolve_type(t, entity))
        return NULL;
    const char *text = type_text(t, entity);
    if (entity->kind == ENTITY_CONSTANT)
        text = arena_format(t->arena, "%s, PARAMETER", text);
    for (size_t k = 0; k < COUNT_OF(attribute_texts); k++)
        if ((entity->attributes & attribute_texts[k].mask) == attribute_texts[k].set)
            text = arena_format(t->arena, "%s, %s", text, attribute_texts[k].text);
    text = arena_format(t->arena, "%s :: %s", text, entity->spelling);
    AstExprs bounds = entity->dimensions;
    if (bounds.count)
        text = arena_format(t->arena, "%s(%s)", text,
                            spelled(t, span_join(bounds.items[0]->span, LAST(bounds)->span)));
    if (entity->kind != ENTITY_CONSTANT || !entity->initial)
        return text;
    bool is_number = entity->value && !bounds.count && entity->type.class <= CLASS_REAL;
    const char *value = is_number ? describe_constant(t->checker, entity->value->expr) : NULL;
    return arena_format(t->arena, "%s = %s", text,
                        value ? value : spelled(t, entity->initial->span));
}

static const char *with_line(Translator *t, const char *text, Entity *entity) {
    const char *line = data_declaration(t, entity);
    return line ? arena_format(t->arena, "%s\n  %s", text, line) : text;
}

static Meaning unit_meaning(Translator *t, const Subprogram *unit) {
    const AstUnit *ast = unit->ast;
    const char *text = arena_format(t->arena, "%s %s", unit_keyword(ast->kind), unit->name);
    if (ast->kind >= UNIT_SUBROUTINE) {
        const char *names = "";
        FOR_EACH (dummy, unit->dummies)
            names = arena_format(t->arena, "%s%s%s", names, *names ? ", " : "", (*dummy)->spelling);
        text = arena_format(t->arena, "%s(%s)", text, names);
    }
    if (unit->result && resolve_type(t, unit->result))
        text = arena_format(t->arena, "%s %s", type_text(t, unit->result), text);
    FOR_EACH (dummy, unit->dummies)
        if ((*dummy)->kind == ENTITY_VARIABLE)
            text = with_line(t, text, *dummy);
    if (unit->result && unit->result->dimensions.count)
        text = with_line(t, text, unit->result);
    return (Meaning){.declaration = text, .declared = ast->name.span};
}

static const char *type_declaration(Translator *t, Entity *entity) {
    const char *text = arena_format(t->arena, "TYPE %s", entity->spelling);
    const Derived *derived = resolve_derived(t, entity);
    if (derived)
        FOR_EACH (component, derived->components->entities)
            text = with_line(t, text, *component);
    return text;
}

static const char *entity_declaration(Translator *t, Entity *entity) {
    switch (entity->kind) {
    case ENTITY_VARIABLE:
    case ENTITY_CONSTANT:
    case ENTITY_STATEMENT_FUNCTION: return data_declaration(t, entity);
    case ENTITY_PROCEDURE: return arena_format(t->arena, "PROCEDURE %s", entity->spelling);
    case ENTITY_GENERIC: return arena_format(t->arena, "INTERFACE %s", entity->spelling);
    case ENTITY_TYPE: return type_declaration(t, entity);
    case ENTITY_NET: return arena_format(t->arena, "DEFNET %s", entity->spelling);
    case ENTITY_INVALID: break;
    }
    return NULL;
}

// A dummy is first named in the heading, but it is its type declaration that tells something.
static Span place_of(const Mentions *mentions, const Entity *entity) {
    if (entity->type_spec) {
        Span type = entity->type_spec->span;
        FOR_EACH (mention, mentions->list)
            if (mention->thing == entity && mention->span.source == type.source &&
                mention->span.start > type.start)
                return mention->span;
    }
    return entity->name.span;
}

// What looks like a variable may only declare the type of an external function.
static const Subprogram *unit_behind(Translator *t, Entity *entity) {
    bool may_be_called = entity->kind == ENTITY_VARIABLE && !entity->dimensions.count &&
                         is_called(entity->home->owner, entity->name.text);
    return entity->kind == ENTITY_PROCEDURE || may_be_called ? procedure_of(t, entity) : NULL;
}

Meaning fortran_meaning(const Mentions *mentions, const Mention *mention) {
    Translator *t = mentions->translator;
    if (mention->kind == MENTION_SUBPROGRAM)
        return unit_meaning(t, mention->thing);
    Entity *entity = (Entity *)mention->thing; // its type is worked out when it is first needed
    const Subprogram *unit = unit_behind(t, entity);
    return unit ? unit_meaning(t, unit)
                : (Meaning){.declaration = entity_declaration(t, entity),
                            .declared = place_of(mentions, entity)};
}
