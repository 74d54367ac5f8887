// A summary knows only which arrays a procedure uses, so a phase would need them whole. Its body
// tells which elements.
#include "lower/sync/inline.h"

#include "ir/walk.h"
#include "lower/distribute/distribute.h"
#include "lower/distribute/plan.h"
#include "lower/sequence.h"

enum { BUDGET = 3000 }; // IR nodes for one FORALL

typedef struct {
    Lowering *lowering;
    const Region *region;
    size_t budget;
} Inliner;

static bool is_worth_inlining(const Expr *call, void *context) {
    const Inliner *inliner = context;
    const Proc *callee = call->kind == EXPR_CALL && call->call.callee->kind == EXPR_PROC
                             ? call->call.callee->proc
                             : NULL;
    const Effects *effects = inliner->lowering->effects;
    if (!callee || callee->foreign || (callee->module && callee->module->in_library) ||
        summary_of(effects, callee)->is_recursive || body_size(callee->body) > inliner->budget)
        return false;
    Footprint footprint = {inliner->lowering->arena, .effects = effects};
    footprint_add_call(&footprint, call, NULL);
    FOR_EACH (access, footprint.accesses) {
        const Var *root = access->place ? root_variable(access->place) : NULL;
        bool is_array = access->place && (access->place->type->kind == TYPE_ARRAY ||
                                          access->place->type == &type_byte);
        if (access->place && !region_declares(inliner->region, root) &&
            (is_array || access->use & USE_CHANGE))
            return true;
    }
    return false;
}

static Body sequenced(Inliner *inliner, Body body) {
    return sequence_body(&(Sequencer){inliner->lowering, .in_lockstep = true,
                                      .is_wanted = is_worth_inlining, .context = inliner},
                         body);
}

static void inline_in(Inliner *inliner, Body body) {
    FOR_EACH (slot, body) {
        const Expr *call = stmt_call(*slot);
        bool has_result = (*slot)->kind == STMT_ASSIGN;
        if (call && is_worth_inlining(call, inliner) && has_result == (call->type != NULL)) {
            inliner->budget -= body_size(call->call.callee->proc->body);
            *slot = inline_call(inliner->lowering, call,
                                has_result ? (*slot)->assign.target->var : NULL);
            (*slot)->block.body = sequenced(inliner, (*slot)->block.body);
        }
        FOR_EACH_BODY (inner, *slot) {
            if ((*slot)->kind == STMT_FORALL)
                *inner = sequenced(inliner, *inner);
            inline_in(inliner, *inner);
        }
    }
}

static bool is_call_to_inline(Expr *expr, void *inliner) {
    return is_worth_inlining(expr, inliner);
}

static void inline_in_phases(Lowering *lowering, Body body) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (stmt->kind != STMT_FORALL) {
            FOR_EACH_BODY (inner, stmt)
                inline_in_phases(lowering, *inner);
            continue;
        }
        Inliner inliner = {lowering, region_of(lowering, stmt), BUDGET};
        if (stmt->forall.origin->part ||
            region_traits(inliner.region) & TRAIT_VISIBLE & ~(unsigned)TRAIT_HALTS ||
            !search_body(&(Search){.expr = is_call_to_inline, .context = &inliner},
                         stmt->forall.body))
            continue;
        stmt->forall.body = sequenced(&inliner, stmt->forall.body);
        inline_in(&inliner, stmt->forall.body);
    }
}

void inline_into_phases(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        if (is_serial(lowering, *proc))
            inline_in_phases(lowering, (*proc)->body);
}
