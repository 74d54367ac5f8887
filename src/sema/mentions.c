#include "sema/mentions.h"

#include "sema/fortran/meanings.h"
#include "sema/types.h"

#include <string.h>

enum { LISTED_LIMIT = 40 }; // of fields, members and parameters

// ---- Declarations, as the Modula notation writes them

const char *describe_constant(Checker *c, const Expr *value) {
    if (value->kind == EXPR_NUMBER)
        return describe_ordinal(c, value->type, value->number);
    if (value->kind == EXPR_STRING)
        return arena_format(c->arena, "\"%.*s\"", (int)value->string.length, value->string.bytes);
    if (value->kind != EXPR_REAL)
        return NULL;
    int digits = value->type == &type_shortreal ? 7 : 15;
    const char *text = arena_format(c->arena, "%.*G", digits, value->real);
    return strpbrk(text, ".EN") ? text : arena_format(c->arena, "%s.0", text);
}

static const char *typed(Checker *c, const char *prefix, const char *name, const Type *type) {
    return arena_format(c->arena, "%s%s : %s", prefix, name, describe_type(c, type));
}

static const char *constant_declaration(Checker *c, const Symbol *symbol) {
    const char *value = describe_constant(c, symbol->value);
    return value ? arena_format(c->arena, "CONST %s = %s", symbol->name.text, value)
                 : typed(c, "CONST ", symbol->name.text, symbol->value->type);
}

static const char *type_structure(Checker *c, const Type *type) {
    const char *text = "";
    if (type->kind == TYPE_RECORD) {
        for (size_t k = 0; k < type->record.fields.count && k <= LISTED_LIMIT; k++) {
            const Field *field = type->record.fields.items[k];
            text = arena_format(c->arena, "%s  %s;\n", text,
                                k < LISTED_LIMIT ? typed(c, "", field->name, field->type) : "...");
        }
        return arena_format(c->arena, "RECORD\n%sEND", text);
    }
    if (type->kind == TYPE_ENUM && !type->ordinal.base) {
        for (size_t k = 0; k < type->ordinal.members.count && k <= LISTED_LIMIT; k++)
            text = arena_format(c->arena, "%s%s%s", text, k ? ", " : "",
                                k < LISTED_LIMIT ? type->ordinal.members.items[k] : "...");
        return arena_format(c->arena, "(%s)", text);
    }
    Type nameless = *type;
    nameless.name = NULL;
    return describe_type(c, &nameless);
}

static const char *type_declaration(Checker *c, const Symbol *symbol) {
    const Type *type = symbol->type;
    if (!symbol->name.span.source || map_get(&c->opaque_types, type))
        return arena_format(c->arena, "TYPE %s", symbol->name.text);
    bool is_new = type->name == symbol->name.text;
    return arena_format(c->arena, "TYPE %s = %s", symbol->name.text,
                        is_new ? type_structure(c, type) : describe_type(c, type));
}

static const char *procedure_heading(Arena *arena, const Symbol *symbol) {
    const AstSignature *signature = symbol->routine->heading->proc->signature;
    const char *text = "";
    for (size_t k = 0; k < signature->params.count && k < LISTED_LIMIT; k++) {
        const AstParam *group = &signature->params.items[k];
        Span names = span_join(group->names.items[0].span, LAST(group->names).span);
        text = arena_format(arena, "%s%s%s%s : %s", text, k ? "; " : "",
                            group->by_reference ? "VAR " : "", span_text(arena, names),
                            span_text(arena, group->type->span));
    }
    if (signature->is_variadic || signature->params.count > LISTED_LIMIT)
        text = arena_format(arena, "%s; ...", text);
    if (signature->result)
        return arena_format(arena, "PROCEDURE %s(%s) : %s", symbol->name.text, text,
                            span_text(arena, signature->result->span));
    return arena_format(arena, *text ? "PROCEDURE %s(%s)" : "PROCEDURE %s%s", symbol->name.text,
                        text);
}

// NULL if the declaration has an error.
static const char *symbol_declaration(Checker *c, const Symbol *symbol) {
    const char *name = symbol->name.text;
    if (symbol->pending)
        return NULL;
    switch (symbol->kind) {
    case SYMBOL_CONST: return constant_declaration(c, symbol);
    case SYMBOL_TYPE: return type_declaration(c, symbol);
    case SYMBOL_VAR:
        return typed(c,
                     symbol->var->kind == VAR_INDEX || symbol->var->kind == VAR_VALUE ? "" : "VAR ",
                     name, symbol->var->type);
    case SYMBOL_PROC: return procedure_heading(c->arena, symbol);
    case SYMBOL_MODULE: return arena_format(c->arena, "MODULE %s", name);
    case SYMBOL_NET: return arena_format(c->arena, "DEFNET %s", name);
    case SYMBOL_BUILTIN: return arena_format(c->arena, "PROCEDURE %s (* standard *)", name);
    case SYMBOL_FIELD:
    case SYMBOL_FELLOW_INDEX:
    case SYMBOL_INVALID: break;
    }
    return NULL;
}

// ---- Meanings

// A field is first mentioned where it is declared.
static Meaning field_meaning(const Mentions *mentions, const Field *field) {
    FOR_EACH (mention, mentions->list)
        if (mention->thing == field)
            return (Meaning){.declaration = typed(mentions->checker, "", field->name, field->type),
                             .declared = mention->span};
    return (Meaning){0};
}

// The checker's own stand-ins for parts of a designator are fields too, but of no record.
static Meaning symbol_meaning(const Mentions *mentions, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FIELD && symbol->value && symbol->value->kind == EXPR_FIELD)
        return field_meaning(mentions, symbol->value->field.field);
    Meaning meaning = {.declaration = symbol_declaration(mentions->checker, symbol),
                       .declared = symbol->name.span};
    if (symbol->kind == SYMBOL_PROC && symbol->routine->definition)
        meaning.implemented = symbol->routine->definition->names.items[0].span;
    return meaning;
}

static Meaning meaning_of(const Mentions *mentions, const Mention *mention) {
    switch (mention->kind) {
    case MENTION_SYMBOL: return symbol_meaning(mentions, mention->thing);
    case MENTION_FIELD: return field_meaning(mentions, mention->thing);
    case MENTION_ENTITY:
    case MENTION_SUBPROGRAM: break;
    }
    return fortran_meaning(mentions, mention);
}

bool find_meaning(const Mentions *mentions, const Source *source, uint32_t offset,
                  Meaning *meaning) {
    FOR_EACH (mention, mentions->list) {
        Span span = mention->span;
        if (span.source != source || offset < span.start || offset > span.end)
            continue;
        *meaning = meaning_of(mentions, mention);
        meaning->name = span;
        if (meaning->declaration)
            return true;
    }
    return false;
}
