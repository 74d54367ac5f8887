// Once the loops have their shape: takes the ticks out of them, and connects the program with the
// simulator.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/count/count.h"
#include "lower/optimise/leaves.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Var *counters;
    Vars counts;
    Body ticks; // for each of them, after the loop
} Localiser;

static Var *count_for(Localiser *localiser, const Stmt *tick) {
    Arena *arena = localiser->arena;
    for (size_t k = 0; k < localiser->counts.count; k++)
        if (expr_equal(localiser->ticks.items[k]->combine.target, tick->combine.target))
            return localiser->counts.items[k];
    Var *count = var_new(arena, VAR_LOCAL, "count", &type_longint);
    PUSH(arena, &localiser->counts, count);
    PUSH(arena, &localiser->ticks, stmt_copy_node(arena, tick));
    LAST(localiser->ticks)->combine.value = expr_var(arena, count);
    return count;
}

static bool localise(Stmt *stmt, void *context) {
    Localiser *localiser = context;
    Arena *arena = localiser->arena;
    if (stmt->kind == STMT_COMBINE && root_variable(stmt->combine.target) == localiser->counters) {
        Var *count = count_for(localiser, stmt);
        *stmt = *stmt_set(arena, count,
                          expr_binary(arena, OP_ADD, expr_var(arena, count), stmt->combine.value));
    }
    return false;
}

Stmt *with_own_counts(const Lowering *lowering, Stmt *loop) {
    Localiser localiser = {lowering->arena, .counters = counting_of(lowering)->counters};
    search_stmt(&(Search){.stmt = localise, .context = &localiser}, loop);
    if (!localiser.counts.count)
        return loop;
    Body body = body_of(lowering->arena, loop);
    body_append(lowering->arena, &body, localiser.ticks);
    return stmt_block(lowering->arena, localiser.counts, body);
}

static void localise_in(const Lowering *lowering, Body body) {
    FOR_EACH (slot, body) {
        if (stmt_is_loop(*slot) && is_seamless(lowering, *slot))
            *slot = with_own_counts(lowering, *slot);
        else
            FOR_EACH_BODY (inner, *slot)
                localise_in(lowering, *inner);
    }
}

// ---- The simulator's side

// What a restart could not take back. It holds ordinary output back itself.
static bool reaches_outside(Expr *expr, void *context) {
    (void)context;
    const Proc *callee = named_callee(expr);
    if (!callee)
        return false;
    return (callee->foreign == FOREIGN_ANYTHING || callee->foreign == FOREIGN_INPUT) &&
           (!is_runtime_proc(callee) || strncmp(callee->name, "par_lib_", strlen("par_lib_")) == 0);
}

static void announce_outside(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    if (!head_has(*slot, reaches_outside, NULL))
        return;
    Body body = {0};
    precede_head(arena, *slot,
                 stmt_eval(arena, runtime_call(lowering, "par_reach_outside", NULL, NULL)), &body);
    PUSH(arena, &body, *slot);
    *slot = stmt_block(arena, (Vars){0}, body);
}

static Body declare_counters(Lowering *lowering, const Counting *counting) {
    Arena *arena = lowering->arena;
    Expr *address = expr_address(arena, expr_var(arena, counting->counters));
    Body body = body_of(
        arena, stmt_eval(arena, runtime_call(lowering, "par_open_counters", NULL, address,
                                             expr_length(arena, counting->counters->type), NULL)));
    FOR_EACH (twin, counting->twins)
        PUSH(arena, &body,
             stmt_eval(arena, runtime_call(lowering, "par_declare_twins", NULL,
                                           expr_whole(arena, (Wide)*twin), NULL)));
    return body;
}

void finish_counting(Lowering *lowering) {
    Program *program = lowering->program;
    FOR_EACH (proc, program->procs)
        localise_in(lowering, (*proc)->body);
    transform_statements(lowering, announce_outside);
    Body body = declare_counters(lowering, counting_of(lowering));
    body_append(lowering->arena, &body, program->main->body);
    program->main->body = body;
}
