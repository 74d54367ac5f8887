// Namespaces, and what USE brings into them.
#include "sema/fortran/entities.h"

#include <string.h>

// The kinds and units of the intrinsic modules, with gfortran's values.
static const struct {
    const char *name, *constants;
} intrinsic_modules[] = {
    {"iso_fortran_env", "int8 = 1, int16 = 2, int32 = 4, int64 = 8, real32 = 4, real64 = 8, "
                        "real128 = 16, input_unit = 5, output_unit = 6, error_unit = 0, "
                        "iostat_end = -1, iostat_eor = -2"},
    {"iso_c_binding", "c_short = 2, c_int = 4, c_long = 8, c_long_long = 8, c_size_t = 8, "
                      "c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8, c_float = 4, "
                      "c_double = 8, c_float_complex = 4, c_double_complex = 8, c_bool = 1"},
};

const char *interned(Translator *t, const char *text) {
    return intern(t->arena, &t->checker->names, text, strlen(text));
}

const char *spelled(Translator *t, Span span) {
    enum { LONGEST_QUOTED = 60 };
    if (!span.source)
        return "the array";
    if (span.end - span.start <= LONGEST_QUOTED)
        return span_text(t->arena, span);
    for (span.end = span.start + LONGEST_QUOTED; (span.source->text[span.end] & 0xC0) == 0x80;)
        span.end--;
    return arena_format(t->arena, "%s...", span_text(t->arena, span));
}

Namespace *new_namespace(Translator *t, SpaceKind kind) {
    Namespace *outer = t->at.space;
    Namespace *space = NEW(t->arena, Namespace, kind, outer, outer->owner, .region = t->at.region);
    memcpy(space->implicit, outer->implicit, sizeof space->implicit);
    return space;
}

void enter_entity(Translator *t, Namespace *space, Name name, Entity *entity) {
    if (!map_get(&space->table, name.text))
        PUSH(t->arena, &space->names, name);
    map_put(t->arena, &space->table, name.text, entity);
}

// The blanks and continuation marks of fixed form are no part of it.
static const char *spelling_of(Translator *t, Name name) {
    size_t length = strlen(name.text);
    const char *written = name.span.source->text + name.span.start;
    return strncasecmp(written, name.text, length) == 0 ? arena_string(t->arena, written, length)
                                                        : name.text;
}

Entity *own_entity(Translator *t, Namespace *space, Name name) {
    Entity *entity = map_get(&space->table, name.text);
    if (entity && entity->home == space) {
        mention(t->checker, name.span, MENTION_ENTITY, entity);
        return entity;
    }
    if (entity && entity->kind != ENTITY_GENERIC) {
        report_error(t->diagnostics, name.span, "'%s' comes from a module, and is declared again",
                     spelling_of(t, name));
        report_hint(t->diagnostics, "rename it, or leave it out, with USE ..., ONLY:");
    }
    Entity *fresh =
        NEW(t->arena, Entity, .name = name, .spelling = spelling_of(t, name), .home = space);
    if (entity && entity->kind == ENTITY_GENERIC)
        PUSH(t->arena, &fresh->specifics, entity);
    mention(t->checker, name.span, MENTION_ENTITY, fresh);
    enter_entity(t, space, name, fresh);
    PUSH(t->arena, &space->entities, fresh);
    return fresh;
}

Entity *namesake_in(Translator *t, Namespace *space, Name name, Entity *outer) {
    Entity *entity = own_entity(t, space, name);
    if (outer && outer->kind == ENTITY_VARIABLE && outer->type_spec && resolve_type(t, outer)) {
        entity->type = outer->type;
        entity->typing = STAGE_DONE;
    }
    return entity;
}

Entity *find_entity(const Namespace *space, const char *name) {
    Entity *entity = NULL;
    for (; space && !entity; space = space->outer)
        entity = map_get(&space->table, name);
    return entity;
}

Entity *find_named(Translator *t, const AstExpr *ast) {
    Entity *entity = ast->kind == AST_NAME ? find_entity(t->at.space, ast->name) : NULL;
    mention(t->checker, ast->span, MENTION_ENTITY, entity);
    return entity;
}

static Entity *refuse_node_variable(Translator *t, Subprogram *unit, Name name) {
    Entity *entity = own_entity(t, unit->space, name);
    report_error(t->diagnostics, name.span, "'%s' is a node variable, and this is serial code",
                 entity->spelling);
    report_hint(t->diagnostics, "name the node, as in %s OF 0", entity->spelling);
    entity->kind = ENTITY_INVALID;
    return entity;
}

Entity *entity_named(Translator *t, Name name) {
    Entity *entity = find_entity(t->at.space, name.text);
    mention(t->checker, name.span, MENTION_ENTITY, entity);
    Subprogram *unit = t->at.space->owner;
    if (entity && entity->kind == ENTITY_INVALID && !entity->home) {
        report_error(t->diagnostics, name.span, "two modules give '%s' different meanings",
                     spelling_of(t, name));
        entity->home = unit->space;
    }
    if (entity)
        return entity;
    bool is_nodes = is_assigned_by_nodes_alone(t, unit, name.text);
    if (t->at.part && is_nodes)
        return own_entity(t, unit->nodes, name);
    if (!t->at.part && unit->nodes && map_get(&unit->nodes->table, name.text))
        return refuse_node_variable(t, unit, name);
    return own_entity(t, unit->space, name);
}

Situation visit_home(Translator *t, Namespace *home) {
    Situation around = t->at;
    t->at = (Situation){.space = home,
                        .code = &home->entry,
                        .span = around.span,
                        .region = home->region,
                        .part = home->kind == SPACE_PART ? around.part : NULL};
    return around;
}

const char *describe_entity(const Entity *entity) {
    static const char *const descriptions[] = {
        [ENTITY_VARIABLE] = "a variable",
        [ENTITY_CONSTANT] = "a constant",
        [ENTITY_PROCEDURE] = "a procedure",
        [ENTITY_GENERIC] = "a generic procedure",
        [ENTITY_STATEMENT_FUNCTION] = "a statement function",
        [ENTITY_TYPE] = "a type",
        [ENTITY_NET] = "a net",
        [ENTITY_INVALID] = "unknown",
    };
    return descriptions[entity->kind];
}

// ---- USE

static Subprogram *find_module(Translator *t, Name name) {
    Subprogram *module = map_get(&t->globals, name.text);
    for (size_t k = 0; k < COUNT_OF(intrinsic_modules) && !module; k++)
        if (strcmp(name.text, intrinsic_modules[k].name) == 0) {
            module = subprogram_from_text(
                t, arena_format(t->arena, "module %s\ninteger, parameter :: %s\nend\n", name.text,
                                intrinsic_modules[k].constants));
            map_put(t->arena, &t->globals, name.text, module);
        }
    if (!module || module->ast->kind != UNIT_MODULE) {
        bool is_standard =
            strncmp(name.text, "iso_", 4) == 0 || strncmp(name.text, "ieee_", 5) == 0;
        report_error(t->diagnostics, name.span,
                     is_standard ? "the module %s is not supported" : "there is no module %s",
                     spelling_of(t, name));
        return is_standard ? NULL : HINT(t, "name its file on the command line too");
    }
    if (module->declaring == STAGE_BUSY)
        return ERROR(t, name.span, "the module %s uses itself", module->name);
    declare_unit(t, module);
    return module;
}

static Entity *public_entity(const Namespace *module, const char *name) {
    Entity *entity = map_get(&module->table, name);
    const Attribute *access = map_get(&module->access, name);
    return (access ? *access == IS_PUBLIC : !module->is_private) ? entity : NULL;
}

static void bring_in(Translator *t, Name name, Entity *entity) {
    Namespace *space = t->at.space;
    Entity *earlier = map_get(&space->table, name.text);
    if (earlier && earlier != entity && earlier->kind == ENTITY_GENERIC &&
        entity->kind == ENTITY_GENERIC) {
        Entity *both = own_entity(t, space, name);
        both->kind = ENTITY_GENERIC;
        PUSH(t->arena, &both->specifics, entity);
    } else if (!earlier || earlier->home != space) { // a clash is an error only if it is used
        enter_entity(t, space, name,
                     !earlier || earlier == entity
                         ? entity
                         : NEW(t->arena, Entity, ENTITY_INVALID, .name = name));
    }
}

void use_module(Translator *t, const AstSpec *use) {
    const Subprogram *module = find_module(t, use->use.module);
    mention(t->checker, use->use.module.span, MENTION_SUBPROGRAM, module);
    t->at.space->owner->space->is_incomplete |= !module;
    Map renamed = {0};
    FOR_EACH (name, use->use.names) {
        Entity *entity = module ? public_entity(module->space, name->remote.text) : NULL;
        mention(t->checker, name->remote.span, MENTION_ENTITY, entity);
        if (module && !entity)
            report_error(t->diagnostics, name->remote.span, "the module %s has no public '%s'",
                         module->name, spelling_of(t, name->remote));
        map_put(t->arena, &renamed, name->remote.text, name);
        if (entity)
            bring_in(t, name->local, entity);
        else
            own_entity(t, t->at.space, name->local)->kind = ENTITY_INVALID;
    }
    if (!module || use->use.is_only)
        return;
    FOR_EACH (name, module->space->names)
        if (public_entity(module->space, name->text) && !map_get(&renamed, name->text))
            bring_in(t, *name, map_get(&module->space->table, name->text));
}
