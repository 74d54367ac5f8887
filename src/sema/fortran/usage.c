// A survey of a unit's text. It decides which dummies are passed by value, which are procedures,
// and which undeclared names are node variables, before any statement is translated.
#include "sema/fortran/intrinsics.h"

#include <string.h>

// A name as an argument, or as a subscript.
typedef struct {
    const AstExpr *call;
    size_t position;
    bool is_statement, in_part;
} Passing;

typedef struct {
    bool is_assigned[2]; // outside parallel parts, and inside
    bool is_called;
    VEC(Passing) passings;
} NameUse;

typedef struct {
    Translator *translator;
    Usage usage;
    bool in_part;
    const AstExpr *statement_call;
} Survey;

bool is_word(const AstExpr *ast, const char *word) {
    return ast->kind == AST_NAME && strcmp(ast->name, word) == 0;
}

const AstExpr *root_name(const AstExpr *ast) {
    while (ast->kind == AST_CALL || ast->kind == AST_SELECT)
        ast = ast->kind == AST_CALL ? ast->call.callee : ast->select.base;
    return ast->kind == AST_NAME ? ast : NULL;
}

// ---- Walking expressions

typedef struct {
    const AstExpr *single[3];
    AstExprs list;
    AstElements elements;
} Children;

static Children children_of(const AstExpr *ast) {
    switch (ast->kind) {
    case AST_SELECT: return (Children){.single = {ast->select.base}};
    case AST_CALL: return (Children){{ast->call.callee}, .list = ast->call.args};
    case AST_UNARY: return (Children){.single = {ast->unary.operand}};
    case AST_BINARY: return (Children){.single = {ast->binary.left, ast->binary.right}};
    case AST_INFIX: return (Children){.single = {ast->infix.left, ast->infix.right}};
    case AST_CONSTRUCTOR: return (Children){.elements = ast->constructor.elements};
    case AST_TUPLE: return (Children){.list = ast->tuple};
    case AST_OF: return (Children){.single = {ast->of.variable, ast->of.node}};
    case AST_ITEM: return (Children){.single = {ast->item.direction, ast->item.data}};
    case AST_CHOICE:
        return (Children){
            .single = {ast->choice.condition, ast->choice.then, ast->choice.otherwise}};
    case AST_TRIPLET:
        return (Children){.single = {ast->triplet.low, ast->triplet.high, ast->triplet.step}};
    case AST_KEYWORD: return (Children){.single = {ast->keyword.value}};
    case AST_IMPLIED_DO:
        return (Children){{ast->implied->from, ast->implied->to, ast->implied->step},
                          .list = ast->implied->items};
    case AST_WHOLE:
    case AST_REAL:
    case AST_CHAR:
    case AST_STRING:
    case AST_NAME:
    case AST_INDEX:
    case AST_DEREF:
    case AST_OPERATOR:
    case AST_SECTION:
    case AST_LITERAL:
    case AST_KINDED:
    case AST_INVALID: break;
    }
    return (Children){0};
}

bool search_ast(const AstExpr *ast, AstVisit *visit, AstVisit *enters, void *context) {
    if (!ast)
        return false;
    if (visit(ast, context))
        return true;
    if (enters && !enters(ast, context))
        return false;
    Children children = children_of(ast);
    for (size_t k = 0; k < COUNT_OF(children.single); k++)
        if (search_ast(children.single[k], visit, enters, context))
            return true;
    FOR_EACH (child, children.list)
        if (search_ast(*child, visit, enters, context))
            return true;
    FOR_EACH (element, children.elements)
        if (search_ast(element->value, visit, enters, context))
            return true;
    return false;
}

// ---- The survey

static NameUse *use_of(Survey *survey, const char *name) {
    Arena *arena = survey->translator->arena;
    if (!map_get(&survey->usage.names, name))
        map_put(arena, &survey->usage.names, name, NEW(arena, NameUse, .is_called = false));
    return map_get(&survey->usage.names, name);
}

static const AstExpr *without_keyword(const AstExpr *ast) {
    return ast->kind == AST_KEYWORD ? ast->keyword.value : ast;
}

static bool note_expr(const AstExpr *ast, void *context) {
    Survey *survey = context;
    Translator *t = survey->translator;
    if (ast->kind == AST_NAME)
        use_of(survey, ast->name);
    if (ast->kind == AST_IMPLIED_DO)
        use_of(survey, ast->implied->variable.text)->is_assigned[survey->in_part] = true;
    if (ast->kind != AST_CALL || ast->call.callee->kind != AST_NAME)
        return false;
    AstExprs args = ast->call.args;
    if (args.count != 1 || args.items[0]->kind != AST_TRIPLET)
        use_of(survey, ast->call.callee->name)->is_called = true;
    for (size_t k = 0; k < args.count; k++) {
        const AstExpr *arg = without_keyword(args.items[k]);
        if (arg->kind != AST_NAME)
            continue;
        map_put(t->arena, &t->passed_names, arg->name, arg);
        PUSH(t->arena, &use_of(survey, arg->name)->passings,
             (Passing){ast, k, ast == survey->statement_call, survey->in_part});
    }
    return false;
}

static void survey_expr(Survey *survey, const AstExpr *ast) {
    search_ast(ast, note_expr, NULL, survey);
}

static void survey_target(Survey *survey, const AstExpr *ast) {
    if (ast->kind == AST_IMPLIED_DO)
        FOR_EACH (item, ast->implied->items)
            survey_target(survey, *item);
    const AstExpr *root = root_name(ast->kind == AST_ITEM ? ast->item.data : without_keyword(ast));
    if (root)
        use_of(survey, root->name)->is_assigned[survey->in_part] = true;
}

static void survey_command(Survey *survey, const AstCommand *command) {
    static const char *const inputs[] = {"unit", "fmt", "rec", "file"};
    const char *word = command->word.text;
    FOR_EACH (control, command->controls) {
        bool is_input = (*control)->kind != AST_KEYWORD && !strstr(word, "allocate");
        for (size_t k = 0; k < COUNT_OF(inputs) && (*control)->kind == AST_KEYWORD; k++)
            is_input |= strcmp((*control)->keyword.name.text, inputs[k]) == 0;
        if (!is_input)
            survey_target(survey, *control);
        survey_expr(survey, *control);
    }
    FOR_EACH (item, command->items) {
        if (strcmp(word, "read") == 0 || strcmp(word, "receive") == 0)
            survey_target(survey, *item);
        survey_expr(survey, *item);
    }
}

static void survey_spec(Survey *survey, const AstSpec *spec) {
    Translator *t = survey->translator;
    if (spec->kind == SPEC_USE) // a procedure may be passed under its other name
        FOR_EACH (name, spec->use.names)
            if (name->local.text != name->remote.text)
                map_put(t->arena, &t->passed_names, name->remote.text, name);
    if (spec->kind == SPEC_ENTITIES && spec->entities.type &&
        spec->entities.type->base == BASE_PROCEDURE)
        FOR_EACH (name, spec->entities.type->selectors)
            if ((*name)->kind == AST_NAME)
                map_put(t->arena, &t->passed_names, (*name)->name, name);
    survey->usage.has_nets |= spec->kind == SPEC_NET;
    if (spec->kind == SPEC_NET)
        FOR_EACH (neighbour, spec->net.definition->neighbours)
            survey_expr(survey, *neighbour);
}

static void survey_body(Survey *survey, AstBody body);

static void survey_processes(Survey *survey, AstBody body, bool in_lockstep) {
    survey->usage.has_processes = survey->translator->has_processes = true;
    survey->translator->has_lockstep |= in_lockstep;
    survey_body(survey, body);
}

static void survey_stmt(Survey *survey, const AstStmt *ast) {
    bool was_in_part = survey->in_part;
    switch (ast->kind) {
    case AST_ASSIGN:
        survey_target(survey, ast->assign.target);
        survey_expr(survey, ast->assign.target);
        survey_expr(survey, ast->assign.value);
        break;
    case AST_CALL_STMT: survey_expr(survey, survey->statement_call = ast->call); break;
    case AST_IF:
    case AST_WHERE:
        survey_expr(survey, ast->branch.condition);
        survey_body(survey, ast->branch.then);
        survey_body(survey, ast->branch.otherwise);
        break;
    case AST_CASE:
        survey_expr(survey, ast->select.selector);
        FOR_EACH (arm, ast->select.arms)
            survey_body(survey, arm->body);
        survey_body(survey, ast->select.otherwise ? *ast->select.otherwise : (AstBody){0});
        break;
    case AST_WHILE:
    case AST_LOOP:
        survey_expr(survey, ast->loop.condition);
        survey_body(survey, ast->loop.body);
        break;
    case AST_FOR:
        survey_target(survey, ast->count.control);
        survey_expr(survey, ast->count.from);
        survey_expr(survey, ast->count.to);
        survey_expr(survey, ast->count.step);
        survey_body(survey, ast->count.body);
        break;
    case AST_BLOCK: survey_body(survey, ast->block.body); break;
    case AST_SWEEP:
        FOR_EACH (item, ast->sweep.header)
            survey_expr(survey, *item);
        survey_processes(survey, ast->sweep.body, ast->sweep.kind == SWEEP_SYNC);
        break;
    case AST_PART:
        survey->in_part = true;
        survey_processes(survey, ast->part.block.body, false);
        survey->in_part = was_in_part;
        break;
    case AST_GOTO:
        survey->statement_call = ast->jump.kind == JUMP_AFTER_CALL ? ast->jump.selector : NULL;
        survey_expr(survey, ast->jump.selector);
        break;
    case AST_COMMAND: survey_command(survey, ast->command); break;
    case AST_SPECIFICATION: survey_spec(survey, ast->spec); break;
    case AST_REPEAT:
    case AST_WITH:
    case AST_EXIT:
    case AST_RETURN:
    case AST_FORALL:
    case AST_IDENTIFY:
    case AST_LABEL:
    case AST_LEAVE: break;
    }
}

static const void *label_key(int label) {
    return (const void *)(uintptr_t)label;
}

static void survey_body(Survey *survey, AstBody body) {
    Translator *t = survey->translator;
    FOR_EACH (stmt, body) {
        survey_stmt(survey, *stmt);
        if ((*stmt)->kind != AST_LABEL || (*stmt)->label.is_repeated)
            continue;
        const void *key = label_key((*stmt)->label.number);
        if (map_get(&survey->usage.labels, key))
            report_error(t->diagnostics, (*stmt)->span, "the label %d is defined twice",
                         (*stmt)->label.number);
        map_put(t->arena, &survey->usage.labels, key, stmt + 1 < stmt_end ? stmt[1] : *stmt);
    }
}

Usage survey_unit(Translator *t, const AstUnit *unit) {
    Survey survey = {.translator = t};
    survey_body(&survey, unit->body);
    return survey.usage;
}

// ---- Questions

const AstStmt *labelled_statement(const Subprogram *unit, int label) {
    return map_get(&unit->usage.labels, label_key(label));
}

bool is_called(const Subprogram *unit, const char *name) {
    const NameUse *use = map_get(&unit->usage.names, name);
    FOR_EACH (inner, unit->contained)
        if (!map_get(&(*inner)->space->table, name) && is_called(*inner, name))
            return true;
    return use && use->is_called;
}

bool is_used_elsewhere(Translator *t, const Entity *variable, const Subprogram *user) {
    const char *name = variable->name.text;
    FOR_EACH (unit, t->units)
        if (*unit != user && (*unit)->ast->kind >= UNIT_SUBROUTINE &&
            map_get(&(*unit)->usage.names, name) && find_entity((*unit)->space, name) == variable)
            return true;
    return variable->attributes & IS_COMMON;
}

static bool may_change_in_call(Translator *t, const Subprogram *unit, const Passing *passing) {
    const char *name = passing->call->call.callee->name;
    Entity *entity = find_entity(unit->space, name);
    if (entity && (entity->dimensions.count > 0 || entity->kind == ENTITY_STATEMENT_FUNCTION ||
                   entity->kind == ENTITY_TYPE))
        return false;
    if (entity && (entity->kind == ENTITY_GENERIC || entity->attributes & IS_DUMMY))
        return true;
    Subprogram *callee = entity ? procedure_of(t, entity) : map_get(&t->globals, name);
    if (!callee)
        return passing->is_statement;
    const AstExpr *arg = passing->call->call.args.items[passing->position];
    Entity *dummy =
        arg->kind == AST_KEYWORD ? map_get(&callee->space->table, arg->keyword.name.text)
        : passing->position < callee->dummies.count ? callee->dummies.items[passing->position]
                                                    : NULL;
    return !dummy || (!(dummy->attributes & IS_VALUE) && may_change(t, dummy));
}

static bool is_assigned(Translator *t, const Subprogram *unit, const char *name, bool in_part) {
    const NameUse *use = map_get(&unit->usage.names, name);
    if (use && use->is_assigned[in_part])
        return true;
    if (use)
        FOR_EACH (passing, use->passings)
            if (passing->in_part == in_part && may_change_in_call(t, unit, passing))
                return true;
    FOR_EACH (inner, unit->contained)
        if (!map_get(&(*inner)->space->table, name) && is_assigned(t, *inner, name, in_part))
            return true;
    return false;
}

bool may_change(Translator *t, Entity *variable) {
    const Subprogram *unit = variable->home->owner;
    if (variable->attributes & (IS_IN | IS_OUT))
        return variable->attributes & IS_OUT;
    if (variable->changes == CHANGE_UNKNOWN) {
        variable->changes = CHANGE_POSSIBLE; // which also ends a search through recursion
        const char *name = variable->name.text;
        if (variable->kind == ENTITY_VARIABLE && variable->attributes & IS_DUMMY &&
            !unit->is_interface && !variable->dimensions.count && resolve_type(t, variable) &&
            variable->type.class <= CLASS_LOGICAL && !is_assigned(t, unit, name, false) &&
            !is_assigned(t, unit, name, true))
            variable->changes = CHANGE_NEVER;
    }
    return variable->changes == CHANGE_POSSIBLE;
}

bool is_assigned_by_nodes_alone(Translator *t, Subprogram *unit, const char *name) {
    return unit->usage.has_processes && is_assigned(t, unit, name, true) &&
           !is_assigned(t, unit, name, false);
}
