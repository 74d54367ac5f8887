// Brings loops over time steps into the one form that the other passes look for: a FOR whose body
// holds the FORALLs themselves.
#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/leaves.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"
#include "lower/sync/inline.h"

enum { STEP_SIZE_LIMIT = 800 }; // in IR nodes

// ---- WHILE t < n DO ...; INC(t) END

static bool is_increment(const Stmt *stmt, const Var *var) {
    if (stmt->kind == STMT_COMBINE)
        return stmt->combine.op == COMBINE_INC && is_variable(stmt->combine.target, var) &&
               stmt->combine.value->kind == EXPR_NUMBER && stmt->combine.value->number == 1;
    if (stmt->kind != STMT_ASSIGN || !is_variable(stmt->assign.target, var))
        return false;
    const Expr *sum = stmt->assign.value->kind == EXPR_CHECK ? stmt->assign.value->check.value
                                                             : stmt->assign.value;
    return sum->kind == EXPR_BINARY && sum->binary.op == OP_ADD &&
           is_variable(sum->binary.left, var) && sum->binary.right->kind == EXPR_NUMBER &&
           sum->binary.right->number == 1;
}

static Stmt *as_for(Lowering *lowering, Stmt *loop) {
    Arena *arena = lowering->arena;
    const Expr *test = loop->loop.condition;
    Body body = loop->loop.body;
    if (test->kind != EXPR_BINARY ||
        (test->binary.op != OP_LESS && test->binary.op != OP_LESS_EQUAL) ||
        test->binary.left->kind != EXPR_VAR || test->binary.left->type->kind != TYPE_WHOLE ||
        test->binary.left->type->size > sizeof(int32_t) || !is_harmless(test->binary.right) ||
        !range_is_modest(range_of(&(Known){0}, test->binary.right)) || !body.count)
        return loop;
    Expr *counter = test->binary.left;
    Expr *last =
        expr_plus(arena, expr_convert(arena, &type_longint, expr_copy(arena, test->binary.right)),
                  expr_whole(arena, test->binary.op == OP_LESS ? -1 : 0));
    Stmt *step = stmt_block(arena, (Vars){0}, (Body){body.items, body.count - 1, body.count - 1});
    if (!is_increment(LAST(body), counter->var) ||
        search_stmt(&(Search){.stmt = finds_jump}, step) ||
        range_of(&(Known){0}, last).high >=
            counter->type->ordinal.high || // the last INC would fail
        !region_is_invariant(region_of(lowering, loop), last))
        return loop;
    Footprint footprint = footprint_of(lowering, step);
    FOR_EACH (access, footprint.accesses)
        if (overlap_of(lowering->aliases, access->place, counter) != OVERLAP_NONE &&
            (access->use != USE_READ || !access->place ||
             !is_variable(access->place, counter->var) || !contains(step, access->place)))
            return loop;
    if (footprint.traits & TRAIT_VISIBLE)
        return loop;

    Var *index = var_new(arena, VAR_INDEX, counter->var->name, counter->type);
    Rewriter rewriter = {.arena = arena};
    rewrite_as(&rewriter, counter->var, expr_var(arena, index));
    Body rounds = body_of(arena, rewrite_stmt(&rewriter, step));
    PUSH(arena, &rounds,
         stmt_set(arena, counter->var,
                  expr_plus(arena, expr_var(arena, index), expr_whole(arena, 1))));
    Saved start = {.arena = arena};
    Stmt *counted = stmt_for(arena, index, keep_value(&start, "start", expr_copy(arena, counter)),
                             last, rounds);
    counted->span = loop->span;
    PUSH(arena, &start.body, counted);
    return stmt_block(arena, start.vars, start.body);
}

// ---- FOR k := 0 TO HIGH(a), where k could overflow

// The rounds that fit run without the check. An empty loop then fails at the first that does not.
static Stmt *check_afterwards(Arena *arena, Stmt *loop) {
    Range fitting = range_of_type(loop->count.var->type);
    if (loop->count.step != 1 || loop->count.var->type->kind != TYPE_WHOLE ||
        loop->count.var->type->size > sizeof(int32_t) || loop->count.from->kind != EXPR_NUMBER ||
        !range_within(range_of(&(Known){0}, loop->count.from), fitting) ||
        type_base(loop->count.to->type) == &type_longcard)
        return loop;
    Saved saved = {.arena = arena};
    Expr *last =
        is_fixed(loop->count.to) ? loop->count.to : keep_bound(&saved, "high", loop->count.to);
    Stmt *beyond = with_body(arena, loop, (Body){0});
    beyond->count.from = expr_whole(arena, fitting.high + 1);
    beyond->count.to = expr_copy(arena, last);
    loop->count.to = expr_binary(arena, OP_MIN, last, expr_whole(arena, fitting.high));
    loop->checked = false;
    PUSH(arena, &saved.body, loop);
    PUSH(arena, &saved.body, beyond);
    return stmt_block(arena, saved.vars, saved.body);
}

// ---- FOR t ... DO Step(u) END

// A statement that may have to do with the bounds of the FORALLs around it.
static bool is_minor(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN || (stmt->kind == STMT_EVAL && !stmt_call(stmt)) ||
           (stmt->kind == STMT_IF && !stmt_has_kind(stmt, STMT_FORALL));
}

// A procedure that does little but run FORALLs.
static bool is_step_call(const Lowering *lowering, const Stmt *stmt) {
    const Expr *call = stmt->kind == STMT_EVAL ? stmt_call(stmt) : NULL;
    if (!call || call->kind != EXPR_CALL || call->call.callee->kind != EXPR_PROC)
        return false;
    const Proc *proc = call->call.callee->proc;
    Leaves leaves = leaves_of(lowering->arena, proc->body);
    FOR_EACH (slot, leaves.slots)
        if (!is_phase(**slot) && !is_minor(**slot))
            return false;
    FOR_EACH (param, proc->params)
        if ((*param)->kind == VAR_VALUE && type_is_aggregate((*param)->type))
            return false;
    return summary_of(lowering->effects, proc)->traits == TRAIT_FORALL &&
           body_size(proc->body) <= STEP_SIZE_LIMIT;
}

static void inline_steps(Lowering *lowering, const Stmt *loop) {
    Leaves leaves = leaves_of(lowering->arena, loop->count.body);
    FOR_EACH (slot, leaves.slots)
        if (!is_minor(**slot) && !is_phase(**slot) && !is_step_call(lowering, **slot))
            return;
    FOR_EACH (slot, leaves.slots)
        if (is_step_call(lowering, **slot))
            **slot = inline_call(lowering, (**slot)->value, NULL);
}

// ---- FOR t ... DO FORALL ... END; old := new END

// The FORALL that does the same as an assignment of a whole grid; NULL if it is none.
static Stmt *copy_as_phase(Arena *arena, const Stmt *copy, const Stmt *before) {
    Expr *target = copy->assign.target;
    Expr *source = copy->assign.value;
    if (target->type != source->type || !expr_is_designator(source) || may_fail(target) ||
        may_fail(source) || has_expr_kind(target, EXPR_INDEX) || has_expr_kind(source, EXPR_INDEX))
        return NULL;
    Stmt *forall = new_forall(arena, before, (Body){0});
    forall->forall.is_anonymous = true;
    const Type *type = target->type;
    FOR_EACH (index, before->forall.indices) {
        if (type->kind != TYPE_ARRAY)
            return NULL;
        add_index(arena, forall, index->var->name, as_bound(arena, type->array.low),
                  as_bound(arena, type->array.high));
        type = type->array.element;
    }
    forall->forall.body =
        body_of(arena, stmt_assign(arena, element_at_indices(arena, target, forall),
                                   element_at_indices(arena, source, forall)));
    return type_is_aggregate(type) ? NULL : forall;
}

static void spread_copies(Arena *arena, const Stmt *loop) {
    const Stmt *before = NULL;
    Leaves leaves = leaves_of(arena, *stmt_body(loop, 0));
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        Stmt *phase =
            before && stmt->kind == STMT_ASSIGN ? copy_as_phase(arena, stmt, before) : NULL;
        **slot = phase ? phase : stmt;
        before = is_phase(stmt) ? stmt : before;
    }
}

static void reshape(Lowering *lowering, const Proc *proc, Stmt **slot) {
    if (!(summary_of(lowering->effects, proc)->traits & TRAIT_FORALL) || !stmt_is_loop(*slot) ||
        body_size(*stmt_body(*slot, 0)) > STEP_SIZE_LIMIT ||
        !(footprint_of(lowering, *slot).traits & TRAIT_FORALL))
        return;
    if ((*slot)->kind == STMT_WHILE)
        *slot = as_for(lowering, *slot);
    Stmt *loop = (*slot)->kind == STMT_BLOCK ? LAST((*slot)->block.body) : *slot;
    if (loop->kind == STMT_FOR)
        inline_steps(lowering, loop);
    spread_copies(lowering->arena, loop);
    if (loop == *slot && loop->kind == STMT_FOR && loop->checked)
        *slot = check_afterwards(lowering->arena, loop);
}

static void settle(Lowering *lowering, const Proc *proc, Stmt **slot) {
    if (summary_of(lowering->effects, proc)->traits & TRAIT_FORALL && stmt_is_loop(*slot) &&
        body_size(*stmt_body(*slot, 0)) <= 2 * (size_t)STEP_SIZE_LIMIT)
        *slot = settle_loop(lowering, *slot);
}

void shape_time_loops(Lowering *lowering) {
    transform_statements(lowering, reshape);
    transform_statements(lowering, settle);
}
