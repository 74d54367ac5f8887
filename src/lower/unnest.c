// Turns nested procedures into ordinary ones. What a nested procedure uses of the procedures
// around it, itself or through its calls, becomes a parameter.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/passes.h"
#include "lower/query.h"
#include "lower/rewrite.h"

typedef struct {
    Proc *proc;
    VarSet own;      // its parameters and variables
    VarSet borrowed; // from the procedures around it
} Nested;

typedef struct {
    Arena *arena;
    Map nested; // from Proc
    Nested *current;
    bool grew;
} Unnester;

static Nested *called(const Unnester *unnester, const Expr *expr) {
    bool is_direct = expr->kind == EXPR_CALL && expr->call.callee->kind == EXPR_PROC;
    return is_direct ? map_get(&unnester->nested, expr->call.callee->proc) : NULL;
}

static bool note_own(Stmt *stmt, void *context) {
    Unnester *unnester = context;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            var_set_add(unnester->arena, &unnester->current->own, *var);
    return false;
}

static void survey(Unnester *unnester, Nested *nested) {
    Arena *arena = unnester->arena;
    FOR_EACH (param, nested->proc->params) {
        var_set_add(arena, &nested->own, *param);
        for (const Type *type = (*param)->type; type_is_dynamic(type); type = type->array.element)
            var_set_add(arena, &nested->own, type->array.high->var);
    }
    unnester->current = nested;
    search_body(&(Search){.stmt = note_own, .context = unnester}, nested->proc->body);
    VarSet outer = free_variables(arena, nested->proc->body);
    FOR_EACH (var, outer.list)
        if (!var_set_has(&nested->own, *var))
            var_set_add(arena, &nested->borrowed, *var);
}

static bool borrow_from_callee(Expr *expr, void *context) {
    Unnester *unnester = context;
    Nested *caller = unnester->current;
    Nested *callee = called(unnester, expr);
    if (callee && callee != caller)
        FOR_EACH (var, callee->borrowed.list)
            if (!var_set_has(&caller->own, *var))
                unnester->grew |= var_set_add(unnester->arena, &caller->borrowed, *var);
    return false;
}

static bool pass_borrowed(Expr *expr, void *context) {
    Unnester *unnester = context;
    Nested *callee = called(unnester, expr);
    if (callee)
        FOR_EACH (var, callee->borrowed.list)
            PUSH(unnester->arena, &expr->call.args, expr_var(unnester->arena, *var));
    return false;
}

// The type of a parameter that accepts the array. A signature's has no variables for its bounds.
static const Type *opened(Arena *arena, const Type *type, bool for_signature) {
    if (!type_is_dynamic(type))
        return type;
    Var *high = var_new(arena, VAR_BOUND, "high", &type_longint);
    Type *open =
        type_array(arena, expr_whole(arena, 0), for_signature ? NULL : expr_var(arena, high),
                   opened(arena, type->array.element, for_signature));
    open->array.is_open = true;
    open->array.allocator = type->array.allocator;
    return open;
}

static void add_parameters(Arena *arena, const Nested *nested) {
    Proc *proc = nested->proc;
    Type *signature = arena_copy(arena, proc->type, sizeof *proc->type);
    signature->proc.params = (ParamTypes){0};
    FOR_EACH (param, proc->type->proc.params)
        PUSH(arena, &signature->proc.params, *param);

    Rewriter rewriter = {.arena = arena};
    FOR_EACH (borrowed, nested->borrowed.list) {
        const Var *var = *borrowed;
        bool by_reference = var->kind != VAR_BOUND && var->kind != VAR_INDEX;
        Var *param = var_new(arena, by_reference ? VAR_REFERENCE : VAR_VALUE, var->name,
                             opened(arena, var->type, false));
        param->span = var->span;
        PUSH(arena, &proc->params, param);
        PUSH(arena, &signature->proc.params,
             (ParamType){opened(arena, var->type, true), by_reference});
        rewrite_as(&rewriter, var, expr_var(arena, param));
    }
    proc->body = rewrite_body(&rewriter, proc->body);
    proc->type = signature;
    proc->parent = NULL;
}

static bool update_signature(Expr *expr, void *context) {
    if (called(context, expr))
        expr->call.callee->type = expr->call.callee->proc->type;
    return false;
}

static void search_all(Program *program, bool (*visit)(Expr *, void *), Unnester *unnester) {
    FOR_EACH (proc, program->procs)
        search_body(&(Search){.expr = visit, .context = unnester}, (*proc)->body);
}

void unnest_procedures(Lowering *lowering) {
    Arena *arena = lowering->arena;
    Unnester unnester = {.arena = arena};
    VEC(Nested *) all = {0};
    FOR_EACH (proc, lowering->program->procs) {
        if (!(*proc)->parent)
            continue;
        Nested *nested = NEW(arena, Nested, .proc = *proc);
        map_put(arena, &unnester.nested, *proc, nested);
        PUSH(arena, &all, nested);
        survey(&unnester, nested);
    }
    do {
        unnester.grew = false;
        FOR_EACH (nested, all) {
            unnester.current = *nested;
            search_body(&(Search){.expr = borrow_from_callee, .context = &unnester},
                        (*nested)->proc->body);
        }
    } while (unnester.grew);

    search_all(lowering->program, pass_borrowed, &unnester);
    FOR_EACH (nested, all)
        add_parameters(arena, *nested);
    search_all(lowering->program, update_signature, &unnester);
}
