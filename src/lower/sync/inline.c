#include "lower/sync/inline.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/region.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"
#include "lower/sync/exits.h"

// In IR nodes, for one FORALL. What is not inlined still works, through a group procedure.
// There is one of those for each procedure, so they get less.
enum { INLINE_BUDGET = 3000, GROUP_PROC_BUDGET = 150 };

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Region *region; // of the FORALL before any inlining
    size_t budget;
} Expander;

static Sequencer sequencer_for(const Lowering *lowering) {
    return (Sequencer){lowering, .in_lockstep = true};
}

// ---- One call

static void bind(Lowering *lowering, const Expr *call, size_t k, Rewriter *rewriter, Saved *entry) {
    Arena *arena = lowering->arena;
    const Proc *callee = call->call.callee->proc;
    const Var *param = callee->params.items[k];
    Expr *arg = expr_copy(arena, call->call.args.items[k]);
    unsigned use = summary_use(summary_of(lowering->effects, callee), param);
    bool is_aggregate = type_is_aggregate(param->type);
    // An aggregate needs no copy if nothing can change while the call runs.
    bool stands_in = is_aggregate ? !(use & USE_CHANGE) && expr_is_designator(arg) &&
                                        !call_has_effect(lowering->effects, call)
                                  : use <= USE_READ && is_fixed(arg) && !may_fail(arg);
    if (param->kind == VAR_REFERENCE || (stands_in && is_aggregate)) {
        arg = save_place(entry, arg);
    } else if (!stands_in) {
        Var *copy = new_scratch(arena, param->name,
                                is_aggregate ? type_of_copy(arena, arg->type) : param->type);
        copy->span = param->span;
        copy->is_exposed = param->is_exposed;
        PUSH(arena, &entry->vars, copy);
        PUSH(arena, &entry->body, stmt_set(arena, copy, arg));
        arg = expr_var(arena, copy);
    }
    rewrite_array_as(rewriter, param, arg);
}

Stmt *inline_call(Lowering *lowering, const Expr *call, Var *result) {
    Arena *arena = lowering->arena;
    const Proc *callee = call->call.callee->proc;
    lowering->program->opened_library |= callee->module && callee->module->in_library;
    Rewriter rewriter = {.arena = arena, .renames = true, .moved_to = call->span};
    Saved entry = {.arena = arena};
    for (size_t k = 0; k < callee->params.count; k++)
        bind(lowering, call, k, &rewriter, &entry);

    Sequencer sequencer = sequencer_for(lowering);
    Body body = sequence_body(&sequencer, rewrite_body(&rewriter, callee->body));
    PUSH(arena, &entry.body, without_exits(arena, body, NULL, result));
    return stmt_block(arena, entry.vars, entry.body);
}

// ---- Which calls

static Footprint footprint_of_call(const Expander *expander, const Expr *call) {
    Footprint footprint = {expander->arena, .effects = expander->lowering->effects};
    footprint_add_call(&footprint, call, NULL);
    return footprint;
}

// Whether the processes' calls may have to do with each other.
static bool involves_group(const Expander *expander, const Expr *call, const VarSet *own) {
    Footprint footprint = footprint_of_call(expander, call);
    FOR_EACH (access, footprint.accesses)
        if (access->use & USE_CHANGE && !(access->place && root_variable(access->place) &&
                                          var_set_has(own, root_variable(access->place))))
            return true;
    return footprint.traits & (TRAIT_NEEDS_GROUP | TRAIT_ORDERS);
}

static bool can_inline(const Expander *expander, const Expr *call) {
    if (call->call.callee->kind != EXPR_PROC)
        return false;
    const Proc *callee = call->call.callee->proc;
    return !callee->foreign && !summary_of(expander->lowering->effects, callee)->is_recursive &&
           body_size(callee->body) <= expander->budget;
}

// A summary knows only which array a procedure reads. Its body tells which elements.
static bool reads_changing_array(const Expander *expander, const Expr *call) {
    if (!can_inline(expander, call) || call->call.callee->proc->module->in_library)
        return false;
    Footprint footprint = footprint_of_call(expander, call);
    FOR_EACH (access, footprint.accesses)
        if (access->place && access->place->type->kind == TYPE_ARRAY &&
            !region_declares(expander->region, root_variable(access->place)) &&
            region_changes(expander->region, access->place))
            return true;
    return false;
}

static bool is_wanted(const Expr *call, void *context) {
    const Expander *expander = context;
    return call_traits(expander->lowering->effects, call) & (TRAIT_NEEDS_GROUP | TRAIT_ORDERS) ||
           reads_changing_array(expander, call);
}

// ---- Procedure variables

static Stmt *choose_callee(const Expander *expander, const Stmt *stmt, const Expr *value,
                           Procs callees) {
    Arena *arena = expander->arena;
    Body others = body_of(arena, stmt_trap(arena, stmt_call(stmt)->span, "NIL is called"));
    for (size_t k = callees.count; k-- > 0;) {
        Stmt *direct = clone_stmt(arena, stmt);
        stmt_call(direct)->call.callee = expr_proc(arena, callees.items[k]);
        stmt_call(direct)->checked = false;
        Expr *matches = expr_binary(arena, OP_EQUAL, expr_copy(arena, value),
                                    expr_proc(arena, callees.items[k]));
        others = body_of(arena, stmt_if(arena, matches, body_of(arena, direct), others));
    }
    return others.items[0];
}

// The subgroups take turns: REPEAT the lowest process's choice is called UNTIL it was one's own.
static Stmt *take_turns(Saved *entry, const Expr *value, Stmt *choice) {
    Arena *arena = entry->arena;
    Var *turn = new_scratch(arena, "turn", value->type);
    PUSH(arena, &entry->vars, turn);
    Expr *first =
        NEW(arena, Expr, .kind = EXPR_COLLECTIVE, .type = value->type, .span = value->span,
            .collective = {OP_FIRST, false, expr_copy(arena, value)});
    Expr *is_turn = expr_binary(arena, OP_EQUAL, expr_copy(arena, value), expr_var(arena, turn));
    Body round = body_of(arena, stmt_set(arena, turn, first));
    PUSH(arena, &round, stmt_if(arena, is_turn, body_of(arena, choice), (Body){0}));
    return NEW(arena, Stmt, .kind = STMT_REPEAT, .span = value->span,
               .loop = {.condition = expr_copy(arena, is_turn), .body = round});
}

static Stmt *dispatch(const Expander *expander, Stmt *stmt) {
    Expr *call = stmt_call(stmt);
    Procs callees = possible_callees(expander->lowering->effects, call->call.callee);
    Saved entry = {.arena = expander->arena};
    Expr *value = save_value(&entry, "callee", call->call.callee);
    for (size_t k = 0; k < call->call.args.count; k++) {
        Expr **arg = &call->call.args.items[k];
        *arg = operand_is_place(call, k + 1) ? save_place(&entry, *arg)
                                             : save_value(&entry, "argument", *arg);
    }
    Stmt *choice = choose_callee(expander, stmt, value, callees);
    PUSH(entry.arena, &entry.body, callees.count > 1 ? take_turns(&entry, value, choice) : choice);
    return stmt_block(entry.arena, entry.vars, entry.body);
}

// ---- The walk

static bool answer_in_forall(Expr *expr, void *context) {
    (void)context;
    if (is_intrinsic(expr, INTRINSIC_IN_FORALL))
        *expr = (Expr){.kind = EXPR_NUMBER, .type = &type_boolean, .number = true};
    if (is_intrinsic(expr, INTRINSIC_IN_NODE))
        *expr = (Expr){.kind = EXPR_NUMBER, .type = &type_boolean, .number = false};
    return false;
}

static bool is_never_true(const Expr *condition) {
    if (condition->kind == EXPR_NUMBER)
        return !condition->number;
    return condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT &&
           condition->unary.operand->kind == EXPR_NUMBER && condition->unary.operand->number;
}

// The statement to stand in this one's place, or NULL if it may stay.
static Stmt *replacement_for(Expander *expander, Stmt *stmt, const VarSet *own) {
    if (stmt->kind == STMT_IF && is_never_true(stmt->branch.condition))
        return stmt_block(expander->arena, (Vars){0}, stmt->branch.otherwise);
    if (stmt->kind == STMT_BLOCK && stmt->block.label)
        return stmt_block(expander->arena, stmt->block.vars,
                          body_of(expander->arena, without_exits(expander->arena, stmt->block.body,
                                                                 stmt->block.label, NULL)));
    const Expr *call = stmt_call(stmt);
    if (is_intrinsic(call, INTRINSIC_WAIT))
        return stmt_trap(expander->arena, call->span,
                         "WAIT in lock-step: a group cannot enter a critical section; use an inner "
                         "FORALL ... IN PARALLEL");
    if (!call || call->kind != EXPR_CALL ||
        !(involves_group(expander, call, own) || reads_changing_array(expander, call)))
        return NULL;
    if (call->call.callee->kind != EXPR_PROC)
        return dispatch(expander, stmt);
    if (!can_inline(expander, call))
        return NULL;
    expander->budget -= body_size(call->call.callee->proc->body);
    return inline_call(expander->lowering, call, call->type ? stmt->assign.target->var : NULL);
}

static Body sequenced(Expander *expander, Body body) {
    search_body(&(Search){.expr = answer_in_forall}, body);
    Sequencer sequencer = sequencer_for(expander->lowering);
    sequencer.is_wanted = is_wanted;
    sequencer.context = expander;
    return sequence_body(&sequencer, body);
}

// `own` gathers the variables of the innermost FORALL's processes.
static void expand_in(Expander *expander, Body body, VarSet *own) {
    FOR_EACH (slot, body) {
        Stmt *replacement = replacement_for(expander, *slot, own);
        if (replacement) {
            FOR_EACH_BODY (inner, replacement)
                *inner = sequenced(expander, *inner);
            *slot = replacement;
        }
        Stmt *stmt = *slot;
        if (stmt->kind == STMT_BLOCK)
            FOR_EACH (var, stmt->block.vars)
                var_set_add(expander->arena, own, *var);
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                expand_in(expander, *inner, own);
        else if (stmt->forall.mode == FORALL_SYNC)
            expand_in(expander, stmt->forall.body, &(VarSet){0});
    }
}

void expand_calls(Lowering *lowering, Stmt *forall) {
    Expander expander = {lowering, lowering->arena, region_of(lowering, forall),
                         forall->forall.is_anonymous ? GROUP_PROC_BUDGET : INLINE_BUDGET};
    forall->forall.body = sequenced(&expander, forall->forall.body);
    expand_in(&expander, forall->forall.body, &(VarSet){0});
}
