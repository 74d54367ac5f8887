// Where a cheap test picks the processes that have real work, as in a search, the processor cannot
// foresee its outcome, and each wrong guess costs more than the test. So a loop without a branch
// first lists the processes of a chunk that pass, and a second one runs those.
#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/threads/strips.h"

enum { CHUNK = 64, TEST_SIZE_LIMIT = 60 }; // processes; IR nodes

// Such a test follows no pattern of the index.
static bool looks_at_data(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_INDEX || (expr->kind == EXPR_BINARY && expr->binary.op == OP_IN);
}

// The IF that is all that the processes do, if it suits a sieve. Else NULL.
static Stmt *sole_test(const Lowering *lowering, const Stmt *loop) {
    Leaves leaves = leaves_of(lowering->arena, loop->count.body);
    Stmt *test = leaves.slots.count == 1 ? **leaves.slots.items : NULL;
    if (!test || test->kind != STMT_IF || test->branch.otherwise.count)
        return NULL;
    Expr *condition = test->branch.condition;
    bool suits = !may_fail(condition) && search_expr(&(Search){.expr = looks_at_data}, condition) &&
                 body_size(body_of(lowering->arena, stmt_eval(lowering->arena, condition))) <=
                     TEST_SIZE_LIMIT &&
                 search_body(&(Search){.expr = finds_call}, test->branch.then) &&
                 region_is_stable(region_of(lowering, loop), condition);
    return suits ? test : NULL;
}

static Stmt *sieved(Arena *arena, const Stmt *forall, Stmt *loop, Stmt *test) {
    Var *index = loop->count.var;
    Var *lead = var_new(arena, VAR_INDEX, "lead", &type_longint);
    Var *at = var_new(arena, VAR_INDEX, "at", &type_longint);
    Var *tail = new_scratch(arena, "tail", &type_longint);
    Var *chosen = new_scratch(arena, "chosen", index->type);
    Var *count = var_new(arena, VAR_LOCAL, "count", type_subrange(arena, &type_longint, 0, CHUNK));
    Var *list = new_scratch(
        arena, "list",
        type_array(arena, expr_whole(arena, 0), expr_whole(arena, CHUNK - 1), &type_char));
    tail->is_bound = chosen->is_bound = true;

    Expr *place = expr_minus(arena, expr_var(arena, index), expr_var(arena, lead));
    Body listing = body_of(
        arena, stmt_assign(arena, expr_index(arena, expr_var(arena, list), expr_var(arena, count)),
                           expr_convert(arena, &type_char, place)));
    PUSH(arena, &listing,
         stmt_set(arena, count, expr_plus(arena, expr_var(arena, count), test->branch.condition)));
    *test = *stmt_block(arena, (Vars){0}, test->branch.then);
    Expr *listed = expr_index(arena, expr_var(arena, list), expr_var(arena, at));
    Body running =
        body_of(arena, stmt_set(arena, chosen, expr_plus(arena, expr_var(arena, lead), listed)));
    PUSH(arena, &running,
         process_loop(arena, forall, expr_var(arena, chosen), expr_var(arena, chosen),
                      loop->count.body));

    Body body =
        body_of(arena, stmt_set(arena, tail, end_of_block(arena, lead, loop->count.to, CHUNK)));
    PUSH(arena, &body,
         process_loop(arena, forall, expr_var(arena, lead), expr_var(arena, tail), listing));
    PUSH(arena, &body,
         stmt_for(arena, at, expr_whole(arena, 0),
                  expr_minus(arena, expr_var(arena, count), expr_whole(arena, 1)),
                  body_of(arena, stmt_declare(arena, chosen, running))));
    Vars vars = {0};
    PUSH(arena, &vars, tail);
    PUSH(arena, &vars, count);
    PUSH(arena, &vars, list);
    Stmt *chunks = stmt_for(arena, lead, loop->count.from, loop->count.to,
                            body_of(arena, stmt_block(arena, vars, body)));
    chunks->count.step = CHUNK;
    chunks->span = loop->span;
    return chunks;
}

static void sieve_in(Lowering *lowering, const Stmt *forall, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind == STMT_FORALL || (stmt->kind == STMT_FOR && stmt->count.is_fallback))
            continue;
        if (stmt->kind != STMT_FOR || !stmt->count.is_process_loop) {
            FOR_EACH_BODY (inner, stmt)
                sieve_in(lowering, forall, *inner);
            continue;
        }
        Stmt *test = stmt->count.is_vector ? NULL : sole_test(lowering, stmt);
        if (test) {
            *slot = sieved(lowering->arena, forall, stmt, test);
            note_optimisation(lowering, forall, OPTIMISATION_SIEVED);
        }
    }
}

static void sieve(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if (is_phase(*slot) && !(*slot)->forall.may_wait && !stmt_has_kind(*slot, STMT_CONTRIBUTE))
        sieve_in(lowering, *slot, (*slot)->forall.body);
}

void sieve_processes(Lowering *lowering) {
    transform_statements(lowering, sieve);
}
