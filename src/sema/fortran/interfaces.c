// Procedures as arguments. A dummy procedure without an interface of its own takes that of the
// first procedure that is passed for it, and all others must agree. So calls through it are checked
// like any other. That is why a procedure is translated only after its callers.
#include "sema/fortran/intrinsics.h"
#include "sema/fortran/statements.h"

bool awaits_procedures(const Subprogram *unit) {
    FOR_EACH (dummy, unit->dummies)
        if ((*dummy)->kind == ENTITY_PROCEDURE && !(*dummy)->procedure)
            return true;
    return false;
}

static size_t rank_of(const Type *type) {
    return type->kind == TYPE_ARRAY ? 1 + rank_of(type->array.element) : 0;
}

static bool same_passing(const Entity *a, const Entity *b) {
    if (a->kind != b->kind || a->params.count != b->params.count || !a->presence != !b->presence)
        return false;
    if (a->kind == ENTITY_PROCEDURE)
        return true;
    return same_data_type(a->type, b->type) &&
           (a->params.count == 0 ||
            (is_by_value(a) == is_by_value(b) &&
             rank_of(a->params.items[0]->type) == rank_of(b->params.items[0]->type)));
}

static bool same_interface(const Subprogram *a, const Subprogram *b) {
    if (a->dummies.count != b->dummies.count || !a->result != !b->result ||
        a->has_alternate_returns != b->has_alternate_returns)
        return false;
    for (size_t k = 0; k < a->dummies.count; k++)
        if (!same_passing(a->dummies.items[k], b->dummies.items[k]))
            return false;
    const Type *ours = a->proc->type->proc.result;
    const Type *theirs = b->proc->type->proc.result;
    return !a->result ||
           (same_passing(a->result, b->result) && (!ours || ours->size == theirs->size));
}

// Whether the dummy would become a part of its own interface.
static bool takes(const Subprogram *model, const Entity *dummy) {
    FOR_EACH (own, model->dummies)
        if (*own == dummy || ((*own)->kind == ENTITY_PROCEDURE && (*own)->procedure &&
                              takes((*own)->procedure, dummy)))
            return true;
    return false;
}

static bool give_interface(Translator *t, Entity *dummy, Subprogram *model);

// The two may be called alike, so their own dummy procedures may get the same arguments.
static bool make_fellows(Translator *t, const Subprogram *a, const Subprogram *b) {
    for (size_t k = 0; k < a->dummies.count; k++) {
        Entity *pair[] = {a->dummies.items[k], b->dummies.items[k]};
        for (int side = 0; side < 2 && pair[0]->kind == ENTITY_PROCEDURE; side++) {
            PUSH(t->arena, &pair[side]->fellows, pair[!side]);
            if (pair[side]->procedure && !give_interface(t, pair[!side], pair[side]->procedure))
                return false;
        }
    }
    return true;
}

static bool give_interface(Translator *t, Entity *dummy, Subprogram *model) {
    if (dummy->procedure)
        return dummy->procedure == model || (same_interface(dummy->procedure, model) &&
                                             make_fellows(t, dummy->procedure, model));
    if (takes(model, dummy))
        return false;
    dummy->procedure = model;
    ((Type *)dummy->params.items[0]->type)->proc = model->proc->type->proc;
    for (size_t k = 0; k < dummy->fellows.count; k++)
        if (!give_interface(t, dummy->fellows.items[k], model))
            return false;
    return true;
}

static Subprogram *passed_procedure(Translator *t, const Actual *actual) {
    Entity *entity = actual->procedure;
    if (!entity) {
        report_error(t->diagnostics, actual->span, "a procedure is needed here");
        return actual->ast->kind == AST_NAME ? HINT(t, "declare it EXTERNAL, or INTRINSIC") : NULL;
    }
    Subprogram *unit = entity->attributes & IS_INTRINSIC ? intrinsic_as_procedure(t, entity)
                                                         : procedure_of(t, entity);
    if (!unit)
        return t->is_partial
                   ? NULL
                   : ERROR(t, actual->span, "there is no procedure '%s' to pass", entity->spelling);
    if (!resolve_interface(t, unit))
        return NULL;
    if (unit->proc->parent && !(entity->attributes & IS_DUMMY)) {
        report_error(t->diagnostics, actual->span,
                     "passing an internal procedure of a procedure is not supported");
        return HINT(t, "move it into a module, or into the main program");
    }
    return unit;
}

Expr *pass_procedure(Translator *t, Entity *dummy, const Actual *actual) {
    Entity *entity = actual->procedure;
    const Type *type = dummy->params.items[0]->type;
    bool is_dummy = entity && entity->attributes & IS_DUMMY;
    if (is_dummy && !entity->procedure)
        return expr_nil(t->arena, type);
    Subprogram *unit = passed_procedure(t, actual);
    if (!unit)
        return NULL;
    if (!give_interface(t, dummy, unit))
        return ERROR(t, actual->span,
                     "the arguments or the result of %s are not those that %s expects of '%s'",
                     entity->spelling, dummy->home->owner->name, dummy->spelling);
    if (is_dummy)
        return placed(expr_var(t->arena, entity->params.items[0]), actual->span);
    request_translation(t, unit);
    return placed(expr_proc(t->arena, unit->proc), actual->span);
}
