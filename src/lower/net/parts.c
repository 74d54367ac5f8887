// Lowers parallel parts. Procedures in which nodes meet are inlined, REDUCE and SCAN become
// meetings, and the part is cut into phases. Where that fails, the part stays one FORALL, whose
// processes are parked while they wait for each other.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/net/hosts.h"
#include "lower/net/phases.h"
#include "lower/query.h"
#include "lower/sequence.h"
#include "lower/sync/inline.h"

// In IR nodes, for one part.
enum { INLINE_BUDGET = 50000 };

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Map points;         // the first character of a REDUCE or SCAN -> its point
    Map is_parked_in;   // procedures
    Procs parked_in;    // those that nodes call as they are
    PartOrigin *origin; // of the part that is being lowered
    Map listed;         // its meetings and procedures so far
    size_t budget;
    Map lowered; // the statement that a part has become -> LoweredPart
} Lowerer;

// ---- REDUCE and SCAN. Each is the value of an assignment to a scratch variable by now.

static Expr *collective_of(const Stmt *stmt) {
    bool is_one = stmt->kind == STMT_ASSIGN && stmt->assign.value->kind == EXPR_COLLECTIVE;
    return is_one ? stmt->assign.value : NULL;
}

static const Expr *point_of(Lowerer *lowerer, const Expr *collective) {
    Arena *arena = lowerer->arena;
    Program *program = lowerer->lowering->program;
    const char *key = collective->span.source->text + collective->span.start;
    if (!map_get(&lowerer->points, key)) {
        PUSH(arena, &program->meetings,
             NEW(arena, NetMeeting, collective->collective.is_scan ? "SCAN" : "REDUCE",
                 .span = collective->span));
        map_put(arena, &lowerer->points, key, expr_whole(arena, program->meetings.count));
    }
    return map_get(&lowerer->points, key);
}

static Stmt *as_meeting(Lowerer *lowerer, const Stmt *stmt) {
    Arena *arena = lowerer->arena;
    const Expr *collective = collective_of(stmt);
    Var *result = stmt->assign.target->var;
    Expr *steps[] = {
        expr_intrinsic(arena, INTRINSIC_OFFER, expr_whole(arena, collective->collective.op),
                       expr_whole(arena, collective->collective.is_scan), expr_var(arena, result)),
        expr_intrinsic(arena, INTRINSIC_MEET, expr_copy(arena, point_of(lowerer, collective))),
        expr_intrinsic(arena, INTRINSIC_ACCEPT, expr_var(arena, result)),
    };
    Body body =
        body_of(arena, stmt_set(arena, result, expr_copy(arena, collective->collective.value)));
    for (size_t k = 0; k < COUNT_OF(steps); k++) {
        steps[k]->span = collective->span;
        PUSH(arena, &body, stmt_eval(arena, steps[k]));
    }
    return stmt_block(arena, (Vars){0}, body);
}

// A procedure may serve both nodes and groups in lock-step.
static void offer_collectives_to_nodes(Lowerer *lowerer, Body body) {
    Arena *arena = lowerer->arena;
    FOR_EACH (slot, body) {
        FOR_EACH_BODY (inner, *slot)
            if ((*slot)->kind != STMT_FORALL)
                offer_collectives_to_nodes(lowerer, *inner);
        if (collective_of(*slot))
            *slot = stmt_if(arena, expr_intrinsic(arena, INTRINSIC_IN_NODE),
                            body_of(arena, as_meeting(lowerer, *slot)), body_of(arena, *slot));
    }
}

// ---- Calls

static bool may_meet(const Expr *call, void *context) {
    const Lowerer *lowerer = context;
    return call->kind == EXPR_CALL &&
           call_traits(lowerer->lowering->effects, call) & TRAIT_NEEDS_GROUP;
}

static bool is_meeting_call(Expr *expr, void *lowerer) {
    return may_meet(expr, lowerer);
}

static void list_meetings(Lowerer *lowerer, Body body);

static bool list_callees(Expr *expr, void *context) {
    Lowerer *lowerer = context;
    Procs callees = may_meet(expr, lowerer)
                        ? possible_callees(lowerer->lowering->effects, expr->call.callee)
                        : (Procs){0};
    FOR_EACH (callee, callees) {
        if (map_get(&lowerer->listed, *callee))
            continue;
        map_put(lowerer->arena, &lowerer->listed, *callee, *callee);
        if (!map_get(&lowerer->is_parked_in, *callee))
            PUSH(lowerer->arena, &lowerer->parked_in, *callee);
        map_put(lowerer->arena, &lowerer->is_parked_in, *callee, *callee);
        list_meetings(lowerer, (*callee)->body);
    }
    return false;
}

// Also notes the procedures that lead to them.
static void list_meetings(Lowerer *lowerer, Body body) {
    FOR_EACH (stmt, body) {
        FOR_EACH_EXPR (expr, *stmt)
            search_expr(&(Search){.expr = list_callees, .context = lowerer}, *expr);
        const Expr *point =
            collective_of(*stmt) ? point_of(lowerer, collective_of(*stmt)) : meeting_point(*stmt);
        const NetMeeting *meeting =
            point ? lowerer->lowering->program->meetings.items[point->number - 1] : NULL;
        if (meeting && !map_get(&lowerer->listed, meeting)) {
            map_put(lowerer->arena, &lowerer->listed, meeting, meeting);
            PUSH(lowerer->arena, &lowerer->origin->meetings, meeting);
        }
        FOR_EACH_BODY (inner, *stmt)
            if ((*stmt)->kind != STMT_FORALL)
                list_meetings(lowerer, *inner);
    }
}

static const char *obstacle_to_inlining(const Lowerer *lowerer, const Expr *call) {
    if (call->call.callee->kind != EXPR_PROC)
        return "nodes may meet in the value of a procedure variable";
    const Proc *callee = call->call.callee->proc;
    if (summary_of(lowerer->lowering->effects, callee)->is_recursive)
        return arena_format(lowerer->arena, "nodes meet in %s, which is recursive", callee->name);
    if (body_size(callee->body) > lowerer->budget)
        return arena_format(lowerer->arena, "nodes meet in %s, which is too large to inline here",
                            callee->name);
    return NULL;
}

// NULL if the call has to stay.
static Stmt *inlined(Lowerer *lowerer, const Stmt *stmt) {
    const Expr *call = stmt_call(stmt);
    const char *obstacle = obstacle_to_inlining(lowerer, call);
    if (obstacle) {
        lowerer->origin->obstacle = obstacle;
        return NULL;
    }
    lowerer->budget -= body_size(call->call.callee->proc->body);
    return inline_call(lowerer->lowering, call, call->type ? stmt->assign.target->var : NULL);
}

// Brings the meetings into the text of the body. Each call that may meet stands alone in it.
static void expose_meetings(Lowerer *lowerer, Body body);

static Body with_meetings_exposed(Lowerer *lowerer, Body body) {
    Sequencer sequencer = {lowerer->lowering, .in_lockstep = true, .is_wanted = may_meet,
                           .context = lowerer};
    if (search_body(&(Search){.expr = is_meeting_call, .context = lowerer}, body))
        body = sequence_body(&sequencer, body);
    expose_meetings(lowerer, body);
    return body;
}

static void expose_meetings(Lowerer *lowerer, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        Stmt *block =
            stmt_call(stmt) && may_meet(stmt_call(stmt), lowerer) ? inlined(lowerer, stmt) : NULL;
        if (block) {
            block->block.body = with_meetings_exposed(lowerer, block->block.body);
            *slot = block;
        } else if (collective_of(stmt)) {
            *slot = as_meeting(lowerer, stmt);
        } else if (stmt->kind != STMT_FORALL) {
            FOR_EACH_BODY (inner, stmt)
                expose_meetings(lowerer, *inner);
        }
    }
}

// ---- Parts

static bool is_distributed(const Lowerer *lowerer) {
    return lowerer->lowering->program->target != TARGET_THREADS;
}

static void prepare_for_hosts(Lowerer *lowerer, Stmt *part, LoweredPart *lowered) {
    lowered->keeps_step = nodes_keep_step(lowerer->lowering, part);
    lowerer->origin->reason_to_stay = reason_to_stay(lowerer->lowering, part);
    add_departures(lowerer->lowering, &statements_of_part(part)->block.body);
}

static Stmt *lowered_part(Lowerer *lowerer, const Proc *proc, Stmt *part) {
    PartOrigin *origin = lowerer->origin = part->forall.origin->part;
    LoweredPart *lowered = NEW(lowerer->arena, LoweredPart, .origin = part->forall.origin);
    lowerer->listed = (Map){0};
    lowerer->budget = INLINE_BUDGET;
    Body *statements = &statements_of_part(part)->block.body;
    *statements = with_meetings_exposed(lowerer, *statements);
    list_meetings(lowerer, *statements);
    if (is_distributed(lowerer))
        prepare_for_hosts(lowerer, part, lowered);
    Stmt *phases = origin->obstacle ? NULL : cut_into_phases(lowerer->lowering, proc, part);
    if (!phases && is_distributed(lowerer))
        origin->reason_to_stay = "its nodes keep stacks";
    map_put(lowerer->arena, &lowerer->lowered, phases ? phases : part, lowered);
    return phases ? phases : part;
}

static void lower_parts_in(Lowerer *lowerer, const Proc *proc, Body body) {
    FOR_EACH (slot, body) {
        const ForallOrigin *origin = (*slot)->kind == STMT_FORALL ? (*slot)->forall.origin : NULL;
        if (origin && origin->part)
            *slot = lowered_part(lowerer, proc, *slot);
        else
            FOR_EACH_BODY (inner, *slot)
                lower_parts_in(lowerer, proc, *inner);
    }
}

void lower_parts(Lowering *lowering) {
    Program *program = lowering->program;
    if (program->parts.count == 0)
        return;
    Lowerer lowerer = {lowering, .arena = lowering->arena};
    FOR_EACH (proc, program->procs)
        lower_parts_in(&lowerer, *proc, (*proc)->body);
    FOR_EACH (proc, lowerer.parked_in)
        offer_collectives_to_nodes(&lowerer, (*proc)->body);
    if (is_distributed(&lowerer)) {
        host_parts(lowering, &lowerer.lowered);
        add_errands(lowering);
    }
    lowering->effects = analyse_effects(program);
    lowering->aliases = analyse_aliases(program, lowering->effects);
}
