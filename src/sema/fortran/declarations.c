// Gathers what the specification statements say of each name. Nothing is evaluated yet.
#include "parser/fortran_parser.h"
#include "sema/fortran/entities.h"

#include <ctype.h>
#include <string.h>

bool has_prefix(const Subprogram *unit, const char *prefix) {
    FOR_EACH (word, unit->ast->prefixes)
        if (strcmp(word->text, prefix) == 0)
            return true;
    return false;
}

static void report_again(Translator *t, const Entity *entity, Span span, const char *what) {
    report_error(t->diagnostics, span, "'%s' %s", entity->spelling, what);
    if (entity->name.span.source == span.source && entity->name.span.start != span.start)
        report_hint(t->diagnostics, "it is first named on line %d",
                    span_position(entity->name.span).line);
}

// NULL if the name is taken.
static Entity *define(Translator *t, Name name, EntityKind kind) {
    Entity *entity = own_entity(t, t->at.space, name);
    if (entity->kind != ENTITY_VARIABLE || entity->dimensions.count > 0 ||
        (entity->type_spec && kind != ENTITY_STATEMENT_FUNCTION)) {
        report_again(t, entity, name.span, "is declared twice");
        return NULL;
    }
    entity->kind = kind;
    return entity;
}

// ---- Attributes

static const struct {
    const char *word;
    unsigned attributes;
    EntityKind kind;
} attribute_table[] = {
    {"allocatable", IS_ALLOCATABLE, ENTITY_VARIABLE},
    {"optional", IS_OPTIONAL, ENTITY_VARIABLE},
    {"value", IS_VALUE, ENTITY_VARIABLE},
    {"save", IS_SAVED, ENTITY_VARIABLE},
    {"common", IS_COMMON, ENTITY_VARIABLE},
    {"parameter", 0, ENTITY_CONSTANT},
    {"external", 0, ENTITY_PROCEDURE},
    {"intrinsic", IS_INTRINSIC, ENTITY_PROCEDURE},
    {"dimension", 0, ENTITY_VARIABLE},
    {"intent", 0, ENTITY_VARIABLE},
    {"target", 0, ENTITY_VARIABLE},
    {"volatile", 0, ENTITY_VARIABLE},
    {"protected", 0, ENTITY_VARIABLE},
    {"contiguous", 0, ENTITY_VARIABLE},
};

static bool says(const AstAttribute *attribute, const char *word) {
    return strcmp(attribute->word.text, word) == 0;
}

// False if the attribute is neither PUBLIC nor PRIVATE.
static bool set_access(Translator *t, const AstAttribute *attribute, Name name) {
    static const Attribute public = IS_PUBLIC;
    static const Attribute private = IS_PRIVATE;
    if (!says(attribute, "public") && !says(attribute, "private"))
        return false;
    map_put(t->arena, &t->at.space->access, name.text,
            says(attribute, "public") ? &public : &private);
    return true;
}

static void set_intent(Translator *t, Entity *entity, const AstAttribute *intent) {
    const AstExpr *word = intent->args.count == 1 ? intent->args.items[0] : NULL;
    if (word && (is_word(word, "in") || is_word(word, "inout")))
        entity->attributes |= IS_IN;
    if (word && (is_word(word, "out") || is_word(word, "inout")))
        entity->attributes |= IS_OUT;
    if (!(entity->attributes & (IS_IN | IS_OUT)))
        report_error(t->diagnostics, intent->word.span, "an INTENT is IN, OUT or INOUT");
}

static void set_dimensions(Translator *t, Entity *entity, AstExprs dimensions,
                           const AstSpec *spec) {
    if (dimensions.count == 0)
        return;
    Span span = dimensions.items[0]->span;
    if (entity->dimensions.count > 0)
        report_again(t, entity, span, "has dimensions already");
    if (dimensions.count > MAX_RANK) {
        report_error(t->diagnostics, span, "an array has at most %d dimensions", MAX_RANK);
        entity->kind = ENTITY_INVALID;
        return;
    }
    entity->dimensions = dimensions;
    entity->spec = spec;
}

static void apply_attribute(Translator *t, Entity *entity, const AstAttribute *attribute) {
    for (size_t k = 0; k < COUNT_OF(attribute_table); k++) {
        if (!says(attribute, attribute_table[k].word))
            continue;
        unsigned added = attribute_table[k].attributes;
        if (entity->attributes & added & IS_COMMON)
            report_again(t, entity, attribute->word.span, "is in COMMON already");
        entity->attributes |= added;
        if (entity->kind == ENTITY_VARIABLE)
            entity->kind = attribute_table[k].kind;
        if (says(attribute, "intent"))
            set_intent(t, entity, attribute);
        return;
    }
    if (set_access(t, attribute, entity->name))
        return;
    report_error(t->diagnostics, attribute->word.span, "the attribute %s is not supported",
                 says(attribute, "pointer")       ? "POINTER"
                 : says(attribute, "codimension") ? "CODIMENSION, of a coarray,"
                                                  : spelled(t, attribute->word.span));
    if (says(attribute, "pointer"))
        report_hint(t->diagnostics, "use an ALLOCATABLE array, and subscripts for links");
    entity->kind = ENTITY_INVALID;
}

static void note_data(Translator *t, const AstSpec *data);

static void gather_entity(Translator *t, const AstSpec *spec, const AstEntity *ast) {
    Entity *entity = own_entity(t, t->at.space, ast->name);
    const AstTypeSpec *type = spec->entities.type;
    if (entity->kind != ENTITY_INVALID && entity->kind > ENTITY_PROCEDURE &&
        (type || ast->dimensions.count > 0)) {
        report_again(t, entity, ast->name.span, "is declared twice");
        return;
    }
    if (type && entity->type_spec)
        report_again(t, entity, ast->name.span, "is declared twice");
    else if (type)
        entity->type_spec = type;
    if (type && type->base == BASE_PROCEDURE)
        entity->kind = ENTITY_PROCEDURE;
    set_dimensions(t, entity, ast->dimensions, spec);
    FOR_EACH (attribute, spec->entities.attributes) {
        if (says(attribute, "dimension") && ast->dimensions.count == 0)
            set_dimensions(t, entity, attribute->args, spec);
        apply_attribute(t, entity, attribute);
    }
    entity->length = ast->length ? ast->length : entity->length;
    if (ast->initial && entity->initial)
        report_again(t, entity, ast->name.span, "has a value already");
    entity->initial = ast->initial ? ast->initial : entity->initial;
    if (ast->data.count > 0) {
        AstSpec *data = NEW(t->arena, AstSpec, SPEC_DATA, spec->span, .data.values = ast->data);
        PUSH(t->arena, &data->data.objects,
             NEW(t->arena, AstExpr, AST_NAME, ast->name.span, .name = ast->name.text));
        note_data(t, data);
    }
}

void gather_entities(Translator *t, const AstSpec *spec) {
    Namespace *space = t->at.space;
    const AstAttribute *sole = spec->entities.type ? NULL : spec->entities.attributes.items;
    if (sole && says(sole, "import")) // an interface body sees its host anyway
        return;
    if (sole && spec->entities.list.count == 0) {
        space->saves_all |= says(sole, "save");
        space->is_private |= says(sole, "private");
        space->is_sequence |= says(sole, "sequence");
    }
    if (sole && says(sole, "common"))
        PUSH(t->arena, &space->owner->space->commons, spec);
    FOR_EACH (ast, spec->entities.list)
        if (ast->name.text && !(sole && set_access(t, sole, ast->name)))
            gather_entity(t, spec, ast);
}

// ---- Other specifications

static void set_implicit_rule(Translator *t, const AstSpec *spec) {
    Namespace *space = t->at.space;
    for (int k = 0; k < LETTERS && !spec->implicit.type; k++)
        space->implicit[k] = (ImplicitRule){.is_none = true};
    FOR_EACH (range, spec->implicit.letters) {
        bool has_two = (*range)->kind == AST_BINARY && (*range)->binary.op == OP_SUBTRACT;
        const AstExpr *first = has_two ? (*range)->binary.left : *range;
        const AstExpr *last = has_two ? (*range)->binary.right : *range;
        if (first->kind != AST_NAME || last->kind != AST_NAME || first->name[1] || last->name[1] ||
            first->name[0] > last->name[0]) {
            report_error(t->diagnostics, (*range)->span,
                         "expected a letter, or a range such as A-H");
            continue;
        }
        for (char letter = first->name[0]; letter <= last->name[0]; letter++)
            space->implicit[letter - 'a'] = (ImplicitRule){spec->implicit.type, .home = space};
    }
}

static void save_data_objects(Translator *t, AstExprs objects) {
    FOR_EACH (object, objects) {
        const AstExpr *root = root_name(*object);
        if ((*object)->kind == AST_IMPLIED_DO)
            save_data_objects(t, (*object)->implied->items);
        else if (root)
            own_entity(t, t->at.space, (Name){root->name, root->span})->attributes |= IS_SAVED;
    }
}

static void note_data(Translator *t, const AstSpec *data) {
    save_data_objects(t, data->data.objects);
    PUSH(t->arena, &t->at.space->data, data);
}

static void gather_type(Translator *t, const AstSpec *spec) {
    Entity *entity = define(t, spec->type.name, ENTITY_TYPE);
    if (entity)
        entity->spec = spec;
    FOR_EACH (attribute, spec->type.attributes)
        if (!set_access(t, attribute, spec->type.name))
            report_error(t->diagnostics, attribute->word.span,
                         "%s, like all of Fortran 2003's objects, is not supported",
                         spelled(t, attribute->word.span));
}

static void gather_interface(Translator *t, const AstSpec *spec) {
    Namespace *space = t->at.space;
    Entity *generic = spec->interface.name.text ? own_entity(t, space, spec->interface.name) : NULL;
    if (generic && generic->kind != ENTITY_GENERIC)
        generic = define(t, spec->interface.name, ENTITY_GENERIC);
    NameList specifics = {0};
    FOR_EACH (body, spec->interface.bodies) {
        Entity *entity = (*body)->kind >= UNIT_SUBROUTINE
                             ? define(t, (*body)->name, ENTITY_PROCEDURE)
                             : ERROR(t, (*body)->name.span, "an INTERFACE holds only procedures");
        if (!entity)
            continue;
        entity->procedure = new_subprogram(t, *body, space->owner);
        entity->procedure->is_interface = true;
        PUSH(t->arena, &specifics, entity->name);
    }
    FOR_EACH (name, spec->interface.procedures)
        PUSH(t->arena, &specifics, *name);
    FOR_EACH (name, specifics) {
        Entity *specific = find_entity(space, name->text);
        mention(t->checker, name->span, MENTION_ENTITY, specific);
        if (!specific || specific->kind != ENTITY_PROCEDURE)
            report_error(t->diagnostics, name->span, "there is no procedure '%s'",
                         spelled(t, name->span));
        else if (generic)
            PUSH(t->arena, &generic->specifics, specific);
    }
}

static void gather_spec(Translator *t, const AstSpec *spec) {
    Entity *net;
    switch (spec->kind) {
    case SPEC_ENTITIES: gather_entities(t, spec); break;
    case SPEC_IMPLICIT: set_implicit_rule(t, spec); break;
    case SPEC_DATA: note_data(t, spec); break;
    case SPEC_USE: use_module(t, spec); break;
    case SPEC_TYPE: gather_type(t, spec); break;
    case SPEC_INTERFACE: gather_interface(t, spec); break;
    case SPEC_NET:
        net = define(t, spec->net.name, ENTITY_NET);
        if (net)
            net->spec = spec;
        break;
    }
}

// ---- Statement lists

// `f(x, y) = ...` before the first executable statement, where f is no array.
static bool gather_statement_function(Translator *t, const AstStmt *ast) {
    const AstExpr *target = ast->kind == AST_ASSIGN ? ast->assign.target : NULL;
    if (!target || target->kind != AST_CALL || target->call.callee->kind != AST_NAME ||
        t->at.space->kind != SPACE_UNIT || t->at.space->is_incomplete)
        return false;
    FOR_EACH (arg, target->call.args)
        if ((*arg)->kind != AST_NAME)
            return false;
    const AstExpr *name = target->call.callee;
    const Entity *known = find_entity(t->at.space, name->name);
    if (known &&
        (known->dimensions.count > 0 || known->kind != ENTITY_VARIABLE || known->attributes))
        return false;
    Entity *entity = define(t, (Name){name->name, name->span}, ENTITY_STATEMENT_FUNCTION);
    if (entity)
        entity->function = ast;
    return true;
}

static void mark_late(Translator *t, const AstSpec *spec) {
    FOR_EACH (ast, spec->entities.list) {
        Entity *entity = ast->name.text ? map_get(&t->at.space->table, ast->name.text) : NULL;
        if (entity && entity->spec == spec)
            entity->attributes |= IS_LATE;
    }
}

static void gather_from(Translator *t, AstBody body, bool is_late) {
    FOR_EACH (item, body) {
        const AstStmt *ast = *item;
        if (ast->kind == AST_SPECIFICATION) {
            gather_spec(t, ast->spec);
            if (is_late && ast->spec->kind == SPEC_ENTITIES)
                mark_late(t, ast->spec);
            continue;
        }
        bool is_format = ast->kind == AST_COMMAND && strcmp(ast->command->word.text, "format") == 0;
        if (ast->kind == AST_LABEL || is_format || (!is_late && gather_statement_function(t, ast)))
            continue;
        is_late = true;
        if (ast->kind == AST_IF) {
            gather_from(t, ast->branch.then, true);
            gather_from(t, ast->branch.otherwise, true);
        } else if (ast->kind == AST_FOR || ast->kind == AST_WHILE || ast->kind == AST_LOOP) {
            gather_from(t, ast->kind == AST_FOR ? ast->count.body : ast->loop.body, true);
        } else if (ast->kind == AST_CASE) {
            FOR_EACH (arm, ast->select.arms)
                gather_from(t, arm->body, true);
            gather_from(t, ast->select.otherwise ? *ast->select.otherwise : (AstBody){0}, true);
        }
    }
}

void gather_declarations(Translator *t, AstBody body) {
    gather_from(t, body, false);
}

// ---- Units

Subprogram *new_subprogram(Translator *t, const AstUnit *ast, Subprogram *host) {
    Subprogram *unit = NEW(t->arena, Subprogram, ast,
                           ast->name.text ? spelled(t, ast->name.span) : "main", .host = host);
    unit->space = NEW(t->arena, Namespace, SPACE_UNIT, host ? host->space : NULL, .owner = unit);
    unit->usage = survey_unit(t, ast);
    mention(t->checker, ast->name.span, MENTION_SUBPROGRAM, ast->name.text ? unit : NULL);
    PUSH(t->arena, &t->units, unit);
    FOR_EACH (inner, ast->contained)
        PUSH(t->arena, &unit->contained, new_subprogram(t, *inner, unit));
    return unit;
}

Subprogram *subprogram_from_text(Translator *t, const char *text) {
    AstUnits units = {0};
    const Source *source = source_from_text(t->arena, "intrinsic.f90", text, strlen(text));
    return parse_fortran(t->diagnostics, &t->checker->names, source, &t->program->sources, &units)
               ? new_subprogram(t, units.items[0], NULL)
               : NULL;
}

static void declare_heading(Translator *t, Subprogram *unit) {
    const AstUnit *ast = unit->ast;
    FOR_EACH (name, ast->dummies) {
        unit->has_alternate_returns |= !name->text && ast->kind == UNIT_SUBROUTINE;
        if (!name->text)
            continue;
        Entity *dummy = own_entity(t, unit->space, *name);
        if (dummy->attributes)
            report_again(t, dummy, name->span, "is an argument twice");
        else
            PUSH(t->arena, &unit->dummies, dummy);
        dummy->attributes |= IS_DUMMY;
    }
    if (ast->kind != UNIT_FUNCTION)
        return;
    unit->result = own_entity(t, unit->space, ast->result.text ? ast->result : ast->name);
    if (unit->result->attributes) {
        report_again(t, unit->result, ast->name.span, "cannot be both argument and result");
        unit->result->kind = ENTITY_INVALID;
    }
    unit->result->attributes |= IS_RESULT;
    unit->result->type_spec = ast->type;
}

void declare_unit(Translator *t, Subprogram *unit) {
    if (unit->declaring != STAGE_WAITING)
        return;
    unit->declaring = STAGE_BUSY;
    Situation around = visit_home(t, unit->space);
    if (unit->host && !unit->is_interface)
        memcpy(unit->space->implicit, unit->host->space->implicit, sizeof unit->space->implicit);
    unit->space->is_incomplete = unit->host && unit->host->space->is_incomplete;
    declare_heading(t, unit);
    FOR_EACH (inner, unit->contained) {
        Entity *entity = define(t, (*inner)->ast->name, ENTITY_PROCEDURE);
        if (entity)
            entity->procedure = *inner;
    }
    gather_declarations(t, unit->ast->body);
    t->at = around;
    unit->declaring = STAGE_DONE;
    FOR_EACH (inner, unit->contained)
        declare_unit(t, *inner);
    FOR_EACH (dummy, unit->dummies)
        if ((*dummy)->kind == ENTITY_VARIABLE && (*dummy)->dimensions.count == 0 &&
            is_called(unit, (*dummy)->name.text))
            (*dummy)->kind = ENTITY_PROCEDURE;
}
