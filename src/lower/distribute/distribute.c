// Plans all outermost FORALLs, and turns copies of distributed arrays into more of them.
#include "lower/distribute/distribute.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/plan.h"
#include "lower/optimise/leaves.h"

enum { SMALLEST_SPREAD_COPY = 256 }; // bytes

Expr *in_header(Expr *call) {
    call->call.callee->proc->is_in_header = true;
    return call;
}

// Left without a plan, the FORALL borrows whole arrays.
static void plan_at_home(Lowering *lowering, Stmt *forall) {
    Phase phase = {lowering, lowering->arena, forall, region_of(lowering, forall)};
    Footprint footprint = footprint_of(lowering, forall);
    Distribution distribution = {.stays_home = true};
    if (forall->forall.indices.count > MOST_DISTRIBUTED_INDICES || footprint.traits & TRAIT_WAITS)
        return;
    FOR_EACH (access, footprint.accesses) {
        if (!access->place || access->use == USE_NAMED)
            continue;
        Described described;
        if (!describe_place(&phase, access->place, access->scope, &described))
            return;
        described.section.role = access->use & USE_CHANGE ? ROLE_MAY_STORE : ROLE_READS;
        PUSH(phase.arena, &distribution.sections, described.section);
    }
    forall->forall.distribution = distribution_clone(phase.arena, &distribution);
}

static void plan(Lowering *lowering, const Proc *proc, Stmt *forall) {
    const ForallOrigin *origin = forall->forall.origin;
    const char *obstacle =
        origin->part ? plan_part(lowering, forall) : plan_phase(lowering, proc, forall);
    if (obstacle && !origin->part)
        plan_at_home(lowering, forall);
    ForallReport *report = report_for(lowering->arena, lowering->report, origin);
    report->is_distributed |= !obstacle;
    report->obstacle = report->obstacle ? report->obstacle : obstacle;
}

static void plan_body(Lowering *lowering, const Proc *proc, Body body) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_FORALL)
            plan(lowering, proc, *stmt);
        else
            FOR_EACH_BODY (inner, *stmt)
                plan_body(lowering, proc, *inner);
    }
    add_guides(lowering->arena, body);
}

// ---- Copies

static bool is_distributed_copy(const Lowering *lowering, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->type->kind != TYPE_ARRAY ||
        !expr_is_designator(stmt->assign.value))
        return false;
    const Type *type = stmt->assign.target->type;
    return (type_is_dynamic(type) || type->size >= SMALLEST_SPREAD_COPY) &&
           !may_fail(stmt->assign.target) && !may_fail(stmt->assign.value) &&
           (may_be_distributed(lowering, stmt->assign.target) ||
            may_be_distributed(lowering, stmt->assign.value));
}

static Stmt *as_forall(Arena *arena, const Stmt *copy) {
    Stmt *stmt = NEW(
        arena, Stmt, .kind = STMT_FORALL, .span = copy->span,
        .forall = {FORALL_PARALLEL,
                   .origin = NEW(arena, ForallOrigin, .span = copy->span, .mode = FORALL_PARALLEL),
                   .is_anonymous = true});
    Expr *target = expr_copy(arena, copy->assign.target);
    Expr *value = expr_copy(arena, copy->assign.value);
    while (target->type->kind == TYPE_ARRAY &&
           stmt->forall.indices.count < MOST_DISTRIBUTED_INDICES) {
        Expr *last = expr_minus(arena, expr_length(arena, target->type), expr_whole(arena, 1));
        Var *index = add_index(arena, stmt, "k", expr_whole(arena, 0), last);
        Expr **sides[] = {&target, &value};
        for (size_t k = 0; k < COUNT_OF(sides); k++)
            *sides[k] = expr_index(arena, *sides[k],
                                   expr_plus(arena, expr_var(arena, index),
                                             expr_copy(arena, (*sides[k])->type->array.low)));
    }
    stmt->forall.body = body_of(arena, stmt_assign(arena, target, value));
    return stmt;
}

// Whether it has found any.
static bool spread_copies(Lowering *lowering, const Proc *proc, Body body) {
    bool has_any = false;
    FOR_EACH (slot, body) {
        if ((*slot)->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, *slot)
                has_any |= spread_copies(lowering, proc, *inner);
        if (!is_distributed_copy(lowering, *slot))
            continue;
        Stmt *forall = as_forall(lowering->arena, *slot);
        if (region_is_one_place(region_of(lowering, forall), (*slot)->assign.target) &&
            region_is_one_place(region_of(lowering, forall), (*slot)->assign.value) &&
            !plan_phase(lowering, proc, forall)) {
            *slot = forall;
            has_any = true;
        }
    }
    return has_any;
}

void distribute_phases(Lowering *lowering) {
    Procs serial = {0};
    FOR_EACH (proc, lowering->program->procs)
        if (is_serial(lowering, *proc))
            PUSH(lowering->arena, &serial, *proc);
    FOR_EACH (proc, serial)
        plan_body(lowering, *proc, (*proc)->body);
    for (bool has_grown = true; has_grown;) {
        analyse(lowering);
        choose_distributed(lowering);
        has_grown = false;
        FOR_EACH (proc, serial)
            has_grown |= spread_copies(lowering, *proc, (*proc)->body);
    }
}
