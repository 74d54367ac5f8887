// Calls: what a name with arguments refers to, and the call itself.
#include "sema/fortran/intrinsics.h"
#include "sema/fortran/statements.h"

enum { MOST_EXPANSIONS = 2000 }; // of statement functions, in one statement

static Subprogram *external_named(Translator *t, const char *name) {
    Subprogram *unit = map_get(&t->globals, name);
    return unit && unit->ast->kind >= UNIT_SUBROUTINE ? unit : NULL;
}

Subprogram *procedure_of(Translator *t, Entity *entity) {
    if (entity->attributes & IS_RESULT && entity->name.text == entity->home->owner->ast->name.text)
        return entity->home->owner;
    if (entity->attributes & (IS_DUMMY | IS_INTRINSIC) ||
        (entity->procedure && !entity->procedure->is_interface))
        return entity->procedure;
    return external_named(t, entity->name.text);
}

// ---- The call

typedef struct {
    const Subprogram *unit;
    Entity *entity; // as the caller declares it; may be NULL
    Expr *procedure;
} Callee;

static Actual **match_dummies(Translator *t, const Subprogram *callee, Actuals actuals,
                              bool reports) {
    VEC(const char *) names = {0};
    FOR_EACH (dummy, callee->dummies)
        PUSH(t->arena, &names, (*dummy)->name.text);
    return match_actuals(t, actuals, names.items, names.count, reports ? callee->name : NULL);
}

// The caller frees what the function has allocated.
static Value *receive_result(Translator *t, const Callee *called, Exprs *args) {
    const Entity *result = called->unit->result;
    Storage *storage = NEW(t->arena, Storage, result->spelling, result->type,
                           .rank = (int)result->dimensions.count);
    Exprs descriptor = {0};
    for (size_t k = 0; k < result->params.count; k++) {
        Expr *part = new_local(t, descriptor_part_name(t, "result", k), descriptor_part_type(k));
        part->var->owns_target = k == 0;
        map_put(t->arena, &t->fixed, part->var, part->var);
        PUSH(t->arena, &descriptor, part);
        PUSH(t->arena, args, part);
    }
    describe_allocatable(t, storage, descriptor, NULL);
    if (has_deferred_length(result) && !(result->attributes & IS_ALLOCATABLE)) {
        Entity *local = called->entity;
        bool is_declared = local && local->type_spec && resolve_type(t, local) &&
                           local->type.class == CLASS_CHARACTER;
        Expr *length =
            is_declared
                ? evaluate_length(t, local)
                : ERROR(t, t->at.span, "%s takes its length from the caller, which must declare it",
                        called->unit->name);
        emit_assign(t, LAST(descriptor), length ? length : whole(t, 0));
    }
    Body *outer = open_code(t);
    emit_deallocate(t, storage);
    defer_code(t, outer);
    return unchecked_whole_value(t, storage);
}

static Value *returned_value(Translator *t, const Entity *result, Expr *call, bool must_save) {
    if (call->type->kind != TYPE_ARRAY && !has_allocatable_parts(result->type))
        return scalar_value(t, result->type, must_save ? saved(t, call) : call);
    Storage *storage = NEW(t->arena, Storage, result->spelling, result->type, saved(t, call),
                           .rank = (int)result->dimensions.count);
    const Type *type = call->type;
    for (int k = storage->rank - 1; k >= 0; k--, type = type->array.element)
        storage->bounds[k] = (Bounds){type->array.low, .high = type->array.high};
    Value *value = unchecked_whole_value(t, storage);
    Body *outer = open_code(t);
    emit_release(t, value);
    defer_code(t, outer);
    return value;
}

// A subroutine has no value, so NULL need not mean an error.
static Value *call_once(Translator *t, const Callee *called, Actual **given) {
    const Subprogram *callee = called->unit;
    Exprs args = {0};
    Body after = {0};
    bool is_good = true;
    for (size_t k = 0; k < callee->dummies.count; k++)
        is_good &= pass_argument(t, callee->dummies.items[k], given[k], &args, &after);
    if (!is_good)
        return NULL;
    Value *result = returns_descriptor(callee) ? receive_result(t, called, &args) : NULL;
    Expr *call = placed(expr_call(t->arena, called->procedure, args), t->at.span);
    call->checked = called->procedure->kind != EXPR_PROC;
    if (callee->has_alternate_returns)
        result = scalar_value(t, default_integer, saved(t, call));
    else if (call->type)
        result = returned_value(t, callee->result, call, after.count > 0);
    else
        emit_eval(t, call);
    resume_code(t, after);
    return result ? as_result(t, result) : NULL;
}

static Value *call_elemental(Translator *t, const Callee *called, Actual **given) {
    const Subprogram *callee = called->unit;
    size_t count = callee->dummies.count;
    Value **values = NEW_ARRAY(t->arena, Value *, count);
    const Value *shape = NULL;
    for (size_t k = 0; k < count; k++) {
        if (given[k] && !(values[k] = actual_value(t, given[k])))
            return NULL;
        if (given[k] && shape && !callee->result && !conform(t, shape, values[k]))
            return NULL;
        shape = !shape && values[k] && values[k]->rank > 0 ? values[k] : shape;
    }
    Elementwise each = {0};
    if (callee->result && !begin_elementwise(t, &each, values, count))
        return NULL;
    Traversal traversal = callee->result ? (Traversal){0} : begin_traversal(t, shape);
    for (size_t k = 0; k < count; k++)
        if (given[k])
            given[k]->value =
                callee->result ? values[k] : element_at(t, values[k], traversal.positions);
    Value *result = call_once(t, called, given);
    if (callee->result)
        return end_elementwise(t, &each, result);
    end_in_order(t, &traversal);
    return NULL;
}

static Value *call_procedure(Translator *t, Subprogram *callee, Entity *entity, Actuals actuals) {
    Actual **given = resolve_interface(t, callee) ? match_dummies(t, callee, actuals, true) : NULL;
    if (!given)
        return NULL;
    bool is_indirect = entity && entity->attributes & IS_DUMMY;
    if (!is_indirect)
        request_translation(t, callee);
    Expr *procedure = placed(is_indirect ? expr_var(t->arena, entity->params.items[0])
                                         : expr_proc(t->arena, callee->proc),
                             t->at.span);
    Callee called = {callee, entity, procedure};
    if (has_prefix(callee, "elemental") && !returns_descriptor(callee))
        FOR_EACH (actual, actuals)
            if (!actual->procedure && actual_outline(t, actual)->rank > 0)
                return call_elemental(t, &called, given);
    return call_once(t, &called, given);
}

// ---- Generic names

static bool takes_actuals(Translator *t, const Subprogram *callee, Actuals actuals,
                          bool elementwise) {
    Actual **given = match_dummies(t, callee, actuals, false);
    for (size_t k = 0; given && k < callee->dummies.count; k++) {
        const Entity *dummy = callee->dummies.items[k];
        const Value *outline = given[k] ? actual_outline(t, given[k]) : NULL;
        if (!given[k] ? !dummy->presence
            : !outline
                ? dummy->kind != ENTITY_PROCEDURE
                : dummy->kind == ENTITY_PROCEDURE || !same_data_type(dummy->type, outline->type) ||
                      (!elementwise && outline->rank != (int)dummy->dimensions.count))
            return false;
    }
    return given && (!elementwise || has_prefix(callee, "elemental"));
}

static Entity *choose_among(Translator *t, Entity *generic, Actuals actuals, bool elementwise) {
    FOR_EACH (item, generic->specifics) {
        Entity *specific = *item;
        if (specific->kind == ENTITY_GENERIC &&
            (specific = choose_among(t, specific, actuals, elementwise)))
            return specific;
        Subprogram *callee = specific ? specific->procedure : NULL;
        if (callee && resolve_interface(t, callee) &&
            takes_actuals(t, callee, actuals, elementwise))
            return specific;
    }
    return NULL;
}

// A generic name extends those of the same name around it.
static Entity *choose_specific(Translator *t, const char *name, Actuals actuals) {
    Entity *specific = NULL;
    for (const Namespace *space = t->at.space; space && !specific; space = space->outer) {
        Entity *generic = map_get(&space->table, name);
        for (int elementwise = 0; elementwise < 2 && generic && !specific; elementwise++)
            specific = choose_among(t, generic, actuals, elementwise);
    }
    return specific;
}

static Actuals as_actuals(Translator *t, Value **operands, size_t count) {
    Actuals actuals = {0};
    for (size_t k = 0; k < count; k++)
        PUSH(t->arena, &actuals, (Actual){.span = operands[k]->span, .value = operands[k]});
    return actuals;
}

Entity *find_specific(Translator *t, const char *generic, Value **operands, size_t count) {
    return choose_specific(t, interned(t, generic), as_actuals(t, operands, count));
}

Value *call_specific(Translator *t, Entity *specific, Value **operands, size_t count) {
    Subprogram *callee = procedure_of(t, specific);
    bool is_assignment = specific->procedure->ast->kind == UNIT_SUBROUTINE;
    if (!callee)
        return ERROR(t, t->at.span, "the procedure %s is not defined", specific->spelling);
    if (is_assignment && count == 2) // it may be the target itself
        operands[1] = operands[1]->rank ? materialise(t, operands[1]) : as_result(t, operands[1]);
    return call_procedure(t, callee, specific, as_actuals(t, operands, count));
}

// ---- Statement functions

static Value *expand_statement_function(Translator *t, Entity *function, const AstExpr *call) {
    AstExprs dummies = function->function->assign.target->call.args;
    if (function->layout == STAGE_BUSY)
        return ERROR(t, call->span, "the statement function %s uses itself", function->spelling);
    if (++t->expansions == MOST_EXPANSIONS)
        report_error(t->diagnostics, call->span, "a statement may expand %d statement functions",
                     MOST_EXPANSIONS);
    if (call->call.args.count != dummies.count)
        return ERROR(t, call->span, "%s takes %zu argument%s", function->spelling, dummies.count,
                     dummies.count == 1 ? "" : "s");
    if (t->expansions >= MOST_EXPANSIONS || !resolve_type(t, function))
        return NULL;
    Namespace *space = new_namespace(t, SPACE_CONSTRUCT);
    space->outer = function->home;
    for (size_t k = 0; k < dummies.count; k++) {
        Value *value =
            require_scalar(t, translate_expr(t, call->call.args.items[k]), "the argument");
        Name name = {dummies.items[k]->name, dummies.items[k]->span};
        Entity *dummy = namesake_in(t, space, name, find_entity(function->home, name.text));
        if (!value || !resolve_type(t, dummy) ||
            !check_assignable(t, &(Value){dummy->type, .span = name.span}, value))
            return NULL;
        dummy->value = converted(t, value, dummy->type);
        dummy->value->expr = repeatable(t, dummy->value->expr);
    }
    Namespace *around = t->at.space;
    t->at.space = space;
    function->layout = STAGE_BUSY;
    Value *result = translate_expr(t, function->function->assign.value);
    function->layout = STAGE_DONE;
    t->at.space = around;
    if (!result ||
        !check_assignable(t, &(Value){function->type, .span = function->name.span}, result)) {
        function->kind = ENTITY_INVALID;
        return NULL;
    }
    Expr *length = result->type.class == CLASS_CHARACTER ? evaluate_length(t, function) : NULL;
    return length ? scalar_value(t, result->type, fitted_text(t, result, length))
                  : converted(t, result, function->type);
}

// ---- What a name refers to

// Nothing is ever passed for the dummy, or the file is checked without the others.
static Value *call_unknown(Translator *t, Entity *entity, Name name, bool is_function) {
    if (!t->is_partial && !(entity && entity->attributes & IS_DUMMY)) {
        if (t->at.space->owner->space->is_incomplete)
            return NULL;
        report_error(t->diagnostics, name.span, "there is no %s '%s'",
                     is_function ? "array or function" : "subroutine", spelled(t, name.span));
        return HINT(t, "if another file defines it, name that file on the command line too");
    }
    emit(t, stmt_trap(t->arena, t->at.span, "NIL is called"));
    entity = entity ? entity : own_entity(t, t->at.space->owner->space, name);
    if (!is_function || !resolve_type(t, entity))
        return NULL;
    return scalar_value(t, entity->type,
                        new_local(t, "result", ir_type(t, entity->type, whole(t, 1))));
}

static bool is_called_rightly(Translator *t, Entity *entity, Subprogram *callee, Name name,
                              bool is_function) {
    if (is_function != (callee->result != NULL))
        return ERROR(t, name.span,
                     is_function ? "%s is a subroutine, so it needs CALL"
                                 : "%s is a function, so it is not called with CALL",
                     callee->name);
    if (!is_function || !entity || !entity->type_spec ||
        entity->type_spec->base == BASE_PROCEDURE || !resolve_type(t, entity) ||
        !resolve_type(t, callee->result) || same_data_type(entity->type, callee->result->type))
        return true;
    return ERROR(t, name.span, "%s gives %s, but is declared %s here", callee->name,
                 describe_data_type(t, callee->result->type), describe_data_type(t, entity->type));
}

// A procedure of the user's hides an intrinsic one.
static Value *translate_call(Translator *t, Entity *entity, const AstExpr *call, bool is_function) {
    Name name = {call->call.callee->name, call->call.callee->span};
    if (entity && entity->kind == ENTITY_INVALID)
        return translate_expr(t, call->call.callee);
    if (entity && (entity->kind > ENTITY_GENERIC || entity->kind == ENTITY_CONSTANT ||
                   entity->dimensions.count))
        return ERROR(t, name.span, "'%s' is %s, not a procedure", entity->spelling,
                     describe_entity(entity));
    bool is_generic = entity && entity->kind == ENTITY_GENERIC;
    Subprogram *callee = is_generic ? NULL
                         : entity   ? procedure_of(t, entity)
                                    : external_named(t, name.text);
    const Predefined *intrinsic = callee || (entity && entity->attributes & IS_DUMMY)
                                      ? NULL
                                      : find_intrinsic(name.text, is_function);
    if (intrinsic && !is_generic)
        return translate_intrinsic(t, intrinsic, call);

    Situation around = t->at;
    t->at.freezes = true;
    Actuals actuals = {0};
    bool is_good = translate_actuals(t, call->call.args, &actuals);
    t->at = around;
    if (!is_good)
        return NULL;
    if (is_generic && !(entity = choose_specific(t, name.text, actuals)))
        return intrinsic ? apply_intrinsic(t, intrinsic, actuals)
                         : ERROR(t, call->span,
                                 "no procedure of the generic name %s takes these arguments",
                                 spelled(t, name.span));
    callee = is_generic ? procedure_of(t, entity) : callee;
    mention(t->checker, name.span, MENTION_SUBPROGRAM, callee);
    if (!callee)
        return call_unknown(t, entity, name, is_function);
    return is_called_rightly(t, entity, callee, name, is_function)
               ? call_procedure(t, callee, entity, actuals)
               : NULL;
}

Value *translate_function_call(Translator *t, Entity *entity, const AstExpr *call) {
    if (entity && entity->kind == ENTITY_TYPE)
        return translate_structure(t, entity, call);
    if (entity && entity->kind == ENTITY_STATEMENT_FUNCTION)
        return expand_statement_function(t, entity, call);
    return translate_call(t, entity, call, true);
}

Expr *translate_call_statement(Translator *t, const AstExpr *call) {
    const AstExpr *callee = call->call.callee;
    if (callee->kind != AST_NAME)
        return ERROR(
            t, call->span,
            "a type-bound procedure, like all of Fortran 2003's objects, is not supported");
    const Value *chosen = translate_call(t, find_named(t, callee), call, false);
    return chosen ? chosen->expr : NULL;
}
