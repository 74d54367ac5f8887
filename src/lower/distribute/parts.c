// A parallel part places its own nodes. Every host runs it, on a copy of the serial variables that
// it reads. Whatever else it touches is its nodes' own, as lower/net/homes.c has made sure.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/plan.h"

typedef struct {
    Phase phase;
    Distribution distribution;
    VarSet sent;
} Shipment;

static void add_variable(Shipment *shipment, Var *var, Expr *base, Expr *size) {
    Arena *arena = shipment->phase.arena;
    if (var_set_add(arena, &shipment->sent, var))
        PUSH(arena, &shipment->distribution.sections,
             (Section){ROLE_READS, base, .size = size, .unit = 1});
}

// The variable that an access selects from or views, or that leads to what it does.
static Var *serial_variable(const Program *program, const Access *access) {
    const Expr *root = access->place ? designator_root(access->place) : NULL;
    while (root && is_view_in_place(root))
        root = designator_root(root->operand->operand);
    if (!root || root->kind != EXPR_VAR)
        return NULL;
    Var *owner = owner_of(program, root->var);
    return owner ? owner : root->var;
}

// An ADDRESS that owns memory brings that along.
static void add_access(Shipment *shipment, const Access *access) {
    Arena *arena = shipment->phase.arena;
    Var *var = serial_variable(shipment->phase.lowering->program, access);
    if (!var)
        return;
    add_variable(shipment, var, expr_address(arena, expr_var(arena, var)),
                 expr_size(arena, var->type));
    if (var->owned)
        add_variable(shipment, var->owned, expr_var(arena, var), NULL);
}

const char *plan_part(Lowering *lowering, Stmt *forall) {
    const char *reason = forall->forall.origin->part->reason_to_stay;
    if (reason)
        return reason;
    Shipment shipment = {{lowering, lowering->arena, forall, NULL},
                         .distribution.is_everywhere = true};
    Footprint footprint = footprint_of(lowering, forall);
    FOR_EACH (access, footprint.accesses)
        add_access(&shipment, access);
    forall->forall.distribution = distribution_copy(lowering->arena, &shipment.distribution);
    return NULL;
}
