// Drops the procedures and globals that the main program cannot reach, which is most of the
// library.
#include "ir/walk.h"
#include "lower/passes.h"
#include "lower/query.h"

typedef struct {
    Arena *arena;
    Map reached; // procedures and variables
    Procs pending;
} Reach;

static bool note_reference(Expr *expr, void *context) {
    Reach *reach = context;
    if (expr->kind == EXPR_PROC && !map_get(&reach->reached, expr->proc))
        PUSH(reach->arena, &reach->pending, expr->proc);
    if (expr->kind == EXPR_PROC || expr->kind == EXPR_VAR)
        map_put(reach->arena, &reach->reached,
                expr->kind == EXPR_PROC ? (void *)expr->proc : expr->var, expr);
    return false;
}

void drop_unreachable(Lowering *lowering) {
    Program *program = lowering->program;
    Reach reach = {.arena = lowering->arena};
    PUSH(reach.arena, &reach.pending, program->main);
    map_put(reach.arena, &reach.reached, program->main, program);
    while (reach.pending.count) {
        const Proc *proc = reach.pending.items[--reach.pending.count];
        search_body(&(Search){.expr = note_reference, .context = &reach, .into_types = true},
                    proc->body);
    }

    size_t kept = 0;
    FOR_EACH (proc, program->procs)
        if (map_get(&reach.reached, *proc))
            program->procs.items[kept++] = *proc;
    program->procs.count = kept;
    kept = 0;
    FOR_EACH (var, program->globals)
        if (map_get(&reach.reached, *var))
            program->globals.items[kept++] = *var;
    program->globals.count = kept;
}
