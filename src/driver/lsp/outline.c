// The declarations of a file as a tree, straight from its syntax, so errors of meaning do no harm.
#include "driver/json.h"
#include "driver/lsp/questions.h"
#include "lexer/notation.h"
#include "parser/fortran_parser.h"
#include "parser/parser.h"

#include <string.h>

// The protocol's numbers
typedef enum {
    KIND_MODULE = 2,
    KIND_FUNCTION = 12,
    KIND_VARIABLE = 13,
    KIND_CONSTANT = 14,
    KIND_OBJECT = 19,
    KIND_STRUCT = 23,
} OutlineKind;

enum { DEEPEST = 100 }; // JSON readers refuse much more

typedef struct {
    const Question *question;
    json_t *entries;
    int depth;
} Level;

// Gives the level inside the entry, which reaches from its name to `last`.
static Level add_entry(Level level, OutlineKind kind, Name name, Span last) {
    const Question *q = level.question;
    if (!level.entries || !name.text || name.span.source != q->document->source)
        return (Level){q, NULL, 0};
    Arena *arena = q->compilation->arena;
    const char *text = span_text(arena, name.span);
    bool reaches = last.source == name.span.source && last.end > name.span.end;
    Level inside = {q, json_array(), level.depth + 1};
    json_array_append_new(
        level.entries,
        json_pack("{s:o, s:i, s:o, s:o, s:o}", "name", string_as_json(text), "kind", kind, "range",
                  protocol_range(q->documents, span_join(name.span, reaches ? last : name.span)),
                  "selectionRange", protocol_range(q->documents, name.span), "children",
                  inside.entries));
    inside.entries = inside.depth < DEEPEST ? inside.entries : NULL;
    return inside;
}

// ---- The Modula notation

static void add_module(Level level, const AstModule *module);

static void add_declarations(Level level, AstDecls decls) {
    static const OutlineKind kinds[] = {[AST_CONST] = KIND_CONSTANT,
                                        [AST_TYPE] = KIND_STRUCT,
                                        [AST_VAR] = KIND_VARIABLE,
                                        [AST_PROC] = KIND_FUNCTION,
                                        [AST_NET] = KIND_OBJECT};
    FOR_EACH (each, decls) {
        const AstDecl *decl = *each;
        if (decl->kind == AST_MODULE)
            add_module(level, decl->module);
        else if (decl->kind == AST_PROC && decl->proc->block)
            add_declarations(
                add_entry(level, KIND_FUNCTION, decl->names.items[0], decl->proc->end_name.span),
                decl->proc->block->decls);
        else
            FOR_EACH (name, decl->names)
                add_entry(level, kinds[decl->kind], *name, name->span);
    }
}

static void add_module(Level level, const AstModule *module) {
    add_declarations(add_entry(level, KIND_MODULE, module->name, module->end_name.span),
                     module->block.decls);
}

// ---- The Fortran notation

static void add_specification(Level level, const AstSpec *spec) {
    if (spec->kind == SPEC_TYPE)
        add_entry(level, KIND_STRUCT, spec->type.name, spec->span);
    if (spec->kind == SPEC_NET)
        add_entry(level, KIND_OBJECT, spec->net.name, spec->span);
    if (spec->kind != SPEC_ENTITIES || !spec->entities.type)
        return;
    OutlineKind kind = KIND_VARIABLE;
    FOR_EACH (attribute, spec->entities.attributes)
        if (strcmp(attribute->word.text, "parameter") == 0)
            kind = KIND_CONSTANT;
    FOR_EACH (entity, spec->entities.list)
        add_entry(level, kind, entity->name, entity->name.span);
}

static Span last_statement(const AstUnit *unit) {
    return unit->contained.count ? last_statement(LAST(unit->contained))
           : unit->body.count    ? LAST(unit->body)->span
                                 : unit->name.span;
}

static void add_units(Level level, AstUnits units) {
    FOR_EACH (each, units) {
        const AstUnit *unit = *each;
        OutlineKind kind = unit->kind >= UNIT_SUBROUTINE ? KIND_FUNCTION : KIND_MODULE;
        Level inside =
            unit->name.text ? add_entry(level, kind, unit->name, last_statement(unit)) : level;
        FOR_EACH (stmt, unit->body)
            if ((*stmt)->kind == AST_SPECIFICATION)
                add_specification(inside, (*stmt)->spec);
        add_units(inside, unit->contained);
    }
}

json_t *answer_outline(const Question *q) {
    const Source *source = q->document->source;
    Diagnostics ignored = {.arena = q->compilation->arena};
    Level top = {q, json_array(), 0};
    if (source_notation(source) == NOTATION_MODULA) {
        AstModules modules = parse_source(&ignored, &(Names){0}, source);
        FOR_EACH (module, modules)
            add_module(top, *module);
    } else {
        AstUnits units = {0};
        parse_fortran(&ignored, &(Names){0}, source, &(Sources){0}, &units);
        add_units(top, units);
    }
    return top.entries;
}
