// Tells serial code from the code of processes. A procedure that both call exists twice afterwards.
#include "ir/walk.h"
#include "lower/distribute/distribute.h"
#include "lower/distribute/plan.h"
#include "lower/rewrite.h"

// Most of the library only works on its arguments, which its caller can borrow whole.
static bool has_rules(const Lowering *lowering, const Proc *proc) {
    bool in_library = proc->module && proc->module->in_library;
    return !proc->foreign &&
           (!in_library || summary_of(lowering->effects, proc)->traits & TRAIT_FORALL);
}

bool is_serial(const Lowering *lowering, const Proc *proc) {
    return has_rules(lowering, proc) && !summary_of(lowering->effects, proc)->runs_in_process;
}

static bool may_meet_arrays(const Summary *summary) {
    FOR_EACH (var, summary->touched)
        if (type_is_aggregate((*var)->type) || (*var)->type == &type_byte)
            return true;
    return summary->heap_use || summary->traits & (TRAIT_FORALL | TRAIT_ALLOCATES);
}

typedef struct {
    Lowering *lowering;
    Map copies;
    Procs pending;
} Separator;

static bool redirect_call(Expr *expr, void *context) {
    Separator *separator = context;
    Lowering *lowering = separator->lowering;
    Proc *callee = expr->kind == EXPR_CALL && expr->call.callee->kind == EXPR_PROC
                       ? expr->call.callee->proc
                       : NULL;
    if (!callee || !has_rules(lowering, callee) || is_serial(lowering, callee) ||
        !may_meet_arrays(summary_of(lowering->effects, callee)))
        return false;
    if (!map_get(&separator->copies, callee)) {
        Proc *copy = arena_copy(lowering->arena, callee, sizeof *callee);
        copy->body =
            rewrite_body(&(Rewriter){.arena = lowering->arena, .renames = true}, callee->body);
        map_put(lowering->arena, &separator->copies, callee, copy);
        PUSH(lowering->arena, &separator->pending, copy);
    }
    expr->call.callee->proc = map_get(&separator->copies, callee);
    return false;
}

static void redirect_in(Separator *separator, Body body) {
    FOR_EACH (stmt, body) {
        FOR_EACH_EXPR (expr, *stmt)
            search_expr(&(Search){.expr = redirect_call, .context = separator}, *expr);
        if ((*stmt)->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, *stmt)
                redirect_in(separator, *inner);
    }
}

void separate_serial_code(Lowering *lowering) {
    Separator separator = {.lowering = lowering};
    FOR_EACH (proc, lowering->program->procs)
        if (is_serial(lowering, *proc))
            redirect_in(&separator, (*proc)->body);
    for (size_t k = 0; k < separator.pending.count; k++) {
        redirect_in(&separator, separator.pending.items[k]->body);
        PUSH(lowering->arena, &lowering->program->procs, separator.pending.items[k]);
    }
}
