// Arrays and records are passed by address. A value parameter gets a copy only where the
// difference could show.
#include "ir/build.h"
#include "lower/passes.h"
#include "lower/query.h"
#include "lower/rewrite.h"

// Whether the procedure may change the variable that was passed, under another name.
static bool may_change_argument(const Summary *summary, const Var *param) {
    FOR_EACH (var, summary->touched)
        if ((*var)->kind != VAR_VALUE && summary_use(summary, *var) & USE_CHANGE &&
            (type_may_hold((*var)->type, param->type) ||
             ((*var)->kind == VAR_REFERENCE && type_may_hold(param->type, (*var)->type))))
            return true;
    return summary->heap_use & USE_CHANGE || summary->traits & (TRAIT_WAITS | TRAIT_SIGNALS);
}

static bool needs_copy(const Summary *summary, const Var *param) {
    unsigned use = summary_use(summary, param);
    if (param->kind != VAR_VALUE || !use)
        return false;
    if (type_is_aggregate(param->type))
        return use & USE_CHANGE || may_change_argument(summary, param);
    // Only a local variable can move to the heap, for others to use while its process is parked.
    return summary->traits & TRAIT_WAITS && use != USE_READ;
}

void copy_value_parameters(Lowering *lowering) {
    Arena *arena = lowering->arena;
    FOR_EACH (each, lowering->program->procs) {
        Proc *proc = *each;
        Rewriter rewriter = {.arena = arena};
        Vars copies = {0};
        Body body = {0};
        FOR_EACH (param, proc->params) {
            if (proc->foreign || !needs_copy(summary_of(lowering->effects, proc), *param))
                continue;
            Var *copy = new_scratch(arena, (*param)->name, type_of_copy(arena, (*param)->type));
            copy->span = (*param)->span;
            copy->is_exposed = (*param)->is_exposed;
            PUSH(arena, &copies, copy);
            PUSH(arena, &body, stmt_set(arena, copy, expr_var(arena, *param)));
            rewrite_as(&rewriter, *param, expr_var(arena, copy));
        }
        if (copies.count) {
            body_append(arena, &body, rewrite_body(&rewriter, proc->body));
            proc->body = body_of(arena, stmt_block(arena, copies, body));
        }
    }
}
