// Decides where variables live, and what each FORALL's workers need of the code around it.
#include "ir/walk.h"
#include "lower/analysis/region.h"

// The bytes of arrays and records that one frame may keep on the stack.
enum { RECURSIVE_FRAME_LIMIT = 4 * 1024, FRAME_LIMIT = 32 * 1024 };

static bool may_be_copied(const Summary *summary, const Region *region, const Footprint *footprint,
                          Var *var) {
    if (type_is_aggregate(var->type) || var->type->kind == TYPE_SEMAPHORE || var->is_exposed)
        return false;
    FOR_EACH (access, footprint->accesses)
        if (access->use != USE_READ && access->place && root_variable(access->place) == var)
            return false;
    if (var->kind == VAR_VALUE && summary_use(summary, var) == USE_READ)
        return true;
    return !region_changes(region, &(Expr){.kind = EXPR_VAR, .type = var->type, .var = var});
}

// A process that waits gives up its stack, so what others may use meanwhile is not kept there.
static void keep_off_stack(Var *var) {
    if (var && var->kind == VAR_LOCAL)
        var->on_heap = true;
}

static void plan_captures(Lowering *lowering, const Proc *proc, Stmt *stmt) {
    Forall *forall = &stmt->forall;
    const Region *region = region_of(lowering, stmt);
    Footprint footprint = footprint_of(lowering, stmt);
    VarSet outer = free_variables(lowering->arena, (Body){&stmt, 1, 1});
    VarSet inside = variables_in(lowering->arena, forall->body);
    FOR_EACH (var, outer.list) {
        if (!var_set_has(&inside, *var))
            continue;
        bool by_value =
            may_be_copied(summary_of(lowering->effects, proc), region, &footprint, *var);
        PUSH(lowering->arena, &forall->captures, (Capture){*var, by_value});
        if (forall->may_wait && !by_value)
            keep_off_stack(*var);
    }
}

static bool note_passed(Expr *expr, void *context) {
    const Lowering *lowering = context;
    const unsigned parks = TRAIT_WAITS | TRAIT_FORALL;
    if (expr->kind == EXPR_CALL && (call_traits(lowering->effects, expr) & parks) == parks)
        FOR_EACH_OPERAND (arg, expr)
            if (operand_is_place(expr, arg_at) || type_is_aggregate((*arg)->type))
                keep_off_stack(root_variable(*arg));
    return false;
}

static void plan_frame(Lowering *lowering, const Proc *proc, Body body, size_t *room) {
    const Summary *summary = summary_of(lowering->effects, proc);
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (stmt->kind == STMT_FORALL)
            plan_captures(lowering, proc, stmt);
        if (stmt->kind == STMT_BLOCK) {
            FOR_EACH (slot, stmt->block.vars) {
                Var *var = *slot;
                size_t size = var->type->size > sizeof(double) ? var->type->size : 0;
                var->on_heap |= type_is_dynamic(var->type) || size > *room ||
                                (var->is_exposed && summary->traits & TRAIT_WAITS);
                *room -= var->on_heap ? 0 : size;
            }
        }
        size_t own_room = summary->is_recursive ? RECURSIVE_FRAME_LIMIT : FRAME_LIMIT;
        FOR_EACH_BODY (inner, stmt)
            plan_frame(lowering, proc, *inner, stmt->kind == STMT_FORALL ? &own_room : room);
    }
}

void plan_storage(Lowering *lowering) {
    FOR_EACH (each, lowering->program->procs) {
        Proc *proc = *each;
        proc->checks_stack = summary_of(lowering->effects, proc)->is_recursive && !proc->foreign;
        size_t room = proc->checks_stack ? RECURSIVE_FRAME_LIMIT : FRAME_LIMIT;
        search_body(&(Search){.expr = note_passed, .context = lowering}, proc->body);
        plan_frame(lowering, proc, proc->body, &room);
    }
}
