// Decides whether the nodes of a part may run on other hosts than the first. An address means
// something only on the host that made it, so none may come from serial data, travel in a message,
// or stay in a node variable, which can move. Those that a node takes itself are safe: they lead
// to its own data, or to serial variables, which every host has at the same place.
#include "ir/nodes.h"
#include "ir/walk.h"
#include "lower/net/hosts.h"
#include "lower/query.h"

typedef struct {
    const Lowering *lowering;
    VarSet frame;   // the variables that stand for node variables, or lead to them
    VarSet handles; // of the net and its variables
    Map visited;    // procedures
    const char *reason;
} Survey;

static bool holds_addresses(const Type *type) {
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields)
            if (holds_addresses((*field)->type))
                return true;
    return type->kind == TYPE_POINTER;
}

static bool is_node_variable(const Survey *survey, const Expr *expr) {
    const Expr *address = expr->kind == EXPR_DEREF ? expr->operand : NULL;
    return address && (is_intrinsic(address, INTRINSIC_OWN) ||
                       (address->kind == EXPR_VAR && var_set_has(&survey->frame, address->var)));
}

static bool finds_reason(Expr *expr, void *context);

static void survey_call(Survey *survey, const Expr *call) {
    Arena *arena = survey->lowering->arena;
    Procs callees = possible_callees(survey->lowering->effects, call->call.callee);
    FOR_EACH (each, callees) {
        Proc *callee = *each;
        if (survey->reason || map_get(&survey->visited, callee))
            continue;
        map_put(arena, &survey->visited, callee, callee);
        if (callee->foreign == FOREIGN_ANYTHING || callee->foreign == FOREIGN_INPUT)
            survey->reason = arena_format(arena, "it calls the C function %s", callee->name);
        else
            search_body(&(Search){.expr = finds_reason, .context = survey}, callee->body);
    }
}

static bool finds_reason(Expr *expr, void *context) {
    Survey *survey = context;
    if (is_intrinsic(expr, INTRINSIC_OWN) || is_intrinsic(expr, INTRINSIC_ENTER_NODE))
        var_set_add(survey->lowering->arena, &survey->handles, expr->intrinsic.args.items[0]->var);
    if (is_node_variable(survey, expr) && holds_addresses(expr->type))
        survey->reason = "a node variable holds a pointer, or is ALLOCATABLE";
    else if (is_intrinsic(expr, INTRINSIC_PUT) &&
             holds_addresses(expr->intrinsic.args.items[0]->type))
        survey->reason = "it sends a pointer";
    else if (is_intrinsic(expr, INTRINSIC_WAIT))
        survey->reason = "it waits for a semaphore";
    else if (expr->kind == EXPR_CALL)
        survey_call(survey, expr);
    return survey->reason;
}

// An ADDRESS that owns its target is an allocatable array, which travels like any other.
static const char *reason_in_access(const Survey *survey, const Access *access, unsigned traits) {
    Arena *arena = survey->lowering->arena;
    const Expr *root = access->place ? designator_root(access->place) : NULL;
    const Var *var = root && root->kind == EXPR_VAR ? root->var : NULL;
    if (!var)
        return survey->lowering->program->uses_addresses &&
                       !(root && (is_node_variable(survey, root) || root_variable(root)))
                   ? "it may follow an address that the program has computed"
                   : NULL;
    if (access->use & USE_CHANGE && traits & TRAIT_DISPATCHES)
        return arena_format(arena, "it may assign %s through a procedure variable", var->name);
    if (holds_addresses(access->place->type) && !var->owns_target &&
        !var_set_has(&survey->handles, var))
        return arena_format(arena, "it reads a pointer in %s", var->name);
    return NULL;
}

const char *reason_to_stay(const Lowering *lowering, const Stmt *part) {
    Survey survey = {.lowering = lowering};
    FOR_EACH (var, part->forall.body.items[0]->block.vars)
        var_set_add(lowering->arena, &survey.frame, *var);
    search_body(&(Search){.expr = finds_reason, .context = &survey}, part->forall.body);
    Footprint footprint = footprint_of(lowering, part);
    FOR_EACH (access, footprint.accesses)
        if (!survey.reason)
            survey.reason = reason_in_access(&survey, access, footprint.traits);
    return survey.reason;
}
