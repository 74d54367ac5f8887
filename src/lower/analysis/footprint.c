// The accesses and traits of a piece of code.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/effects.h"
#include "lower/query.h"

int scope_level(const Scope *scope) {
    return scope ? scope->level : 0;
}

const Scope *scope_forall(const Scope *scope) {
    return !scope || (scope->stmt && scope->stmt->kind == STMT_FORALL) ? scope
                                                                       : scope->forall_above;
}

static Scope *scope_inside(Arena *arena, const Scope *outer, size_t arm) {
    return NEW(arena, Scope, .outer = outer, .forall_above = scope_forall(outer), .arm = arm,
               .length = outer ? outer->length + 1 : 1, .level = scope_level(outer));
}

const Scope *scope_of_arm(Arena *arena, const Scope *outer, const Stmt *stmt, size_t arm) {
    if (stmt->kind == STMT_BLOCK)
        return outer;
    Scope *scope = scope_inside(arena, outer, arm);
    scope->stmt = stmt;
    scope->level += stmt->kind == STMT_FORALL;
    if (stmt->kind == STMT_IF || stmt->kind == STMT_WHILE)
        scope->condition = *stmt_expr(stmt, 0);
    return scope;
}

const Scope *scope_of_right_operand(Arena *arena, const Scope *outer, const Expr *binary) {
    if (binary->kind != EXPR_BINARY || (binary->binary.op != OP_AND && binary->binary.op != OP_OR))
        return outer;
    Scope *scope = scope_inside(arena, outer, binary->binary.op == OP_OR);
    scope->condition = binary->binary.left;
    return scope;
}

unsigned combine_use(const Stmt *stmt) {
    switch (stmt->combine.op) {
    case COMBINE_INCL: return USE_INCLUDE;
    case COMBINE_EXCL: return USE_EXCLUDE;
    case COMBINE_DEC:
        return stmt->combine.target->type->ordinal.low > INT32_MIN ? USE_TAKE : USE_ADD;
    case COMBINE_INC: break;
    }
    return USE_ADD;
}

static void add_bounds(Footprint *footprint, const Type *type, const Scope *scope) {
    for (; type_is_dynamic(type); type = type->array.element) {
        footprint_add_expr(footprint, type->array.low, scope);
        footprint_add_expr(footprint, type->array.high, scope);
    }
}

static bool stays_inside(const Expr *view) {
    const Type *viewed = view->operand->operand->type;
    return !type_is_dynamic(view->type) && !type_is_dynamic(viewed) &&
           view->type->size <= viewed->size && view->operand->operand->kind != EXPR_VAR;
}

static void add_access(Footprint *footprint, Access access) {
    if (!access.use)
        return;
    if (access.place) {
        const Expr *root = designator_root(access.place);
        if (!expr_is_designator(root))
            return;
        add_bounds(footprint, root->type, access.scope);
        if (is_view_in_place(root) && stays_inside(root)) {
            access.place = root->operand->operand;
            add_access(footprint, access);
            return;
        }
        if (is_fixed(root) ||
            (root_variable(root) && map_get(&footprint->declared, root_variable(root))))
            return;
    }
    PUSH(footprint->arena, &footprint->accesses, access);
}

void footprint_add_place(Footprint *footprint, const Expr *place, unsigned use,
                         const Scope *scope) {
    add_access(footprint, (Access){place, use, scope, place->span});
}

static void add_summary(Footprint *footprint, const Expr *call, const Proc *callee,
                        const Scope *scope) {
    const Summary *summary = summary_of(footprint->effects, callee);
    FOR_EACH (var, summary->touched)
        if ((*var)->kind == VAR_GLOBAL)
            add_access(footprint, (Access){expr_var(footprint->arena, *var),
                                           summary_use(summary, *var), scope, call->span});
    add_access(footprint, (Access){NULL, summary->heap_use, scope, call->span});
}

static void add_procedure_call(Footprint *footprint, const Expr *call, const Scope *scope) {
    Procs callees = possible_callees(footprint->effects, call->call.callee);
    FOR_EACH (callee, callees)
        add_summary(footprint, call, *callee, scope);
    for (size_t k = 0; k < call->call.args.count; k++) {
        const Expr *arg = call->call.args.items[k];
        if (operand_is_place(call, k + 1)) {
            unsigned use = USE_NAMED;
            FOR_EACH (callee, callees)
                use |= summary_use(summary_of(footprint->effects, *callee),
                                   (*callee)->params.items[k]);
            footprint_add_place(footprint, arg, use, scope);
        } else if (type_is_aggregate(arg->type)) {
            footprint_add_place(footprint, arg, USE_READ, scope);
        }
    }
}

static unsigned intrinsic_use(Intrinsic which) {
    return which == INTRINSIC_SIGNAL            ? USE_ADD
           : which == INTRINSIC_PUT             ? USE_READ
           : which == INTRINSIC_ASSUME_IDENTITY ? USE_READ | USE_NAMED
                                                : USE_READ | USE_WRITE;
}

static void add_intrinsic(Footprint *footprint, const Expr *call, const Scope *scope) {
    Intrinsic which = call->intrinsic.which;
    for (size_t k = 0; k < call->intrinsic.args.count; k++) {
        const Expr *arg = call->intrinsic.args.items[k];
        if (operand_is_place(call, k))
            footprint_add_place(footprint, arg, intrinsic_use(which), scope);
        else if (type_is_aggregate(arg->type))
            footprint_add_place(footprint, arg, USE_READ, scope);
    }
    // What the nodes have stored to their variables, serial code can now read.
    if (which == INTRINSIC_BEGIN_PART || which == INTRINSIC_EXCHANGE)
        add_access(footprint, (Access){NULL, USE_READ | USE_WRITE, scope, call->span});
    if (which == INTRINSIC_FREE) {
        Expr *freed = expr_deref(footprint->arena, call->intrinsic.args.items[0], &type_byte);
        add_access(footprint,
                   (Access){root_variable(freed) ? freed : NULL, USE_WRITE, scope, call->span});
    }
}

void footprint_add_call(Footprint *footprint, const Expr *call, const Scope *scope) {
    footprint->traits |= call_traits(footprint->effects, call);
    if (call->kind == EXPR_CALL)
        add_procedure_call(footprint, call, scope);
    else
        add_intrinsic(footprint, call, scope);
}

static void add_operands(Footprint *footprint, const Expr *expr, const Scope *scope) {
    bool is_call = expr_is_call(expr);
    FOR_EACH_OPERAND (slot, expr) {
        const Expr *operand = *slot;
        if (slot_at == 1)
            scope = scope_of_right_operand(footprint->arena, scope, expr);
        bool is_passed = is_call && type_is_aggregate(operand->type) && expr_is_designator(operand);
        if (operand_is_place(expr, slot_at) || is_passed)
            add_operands(footprint, operand, scope);
        else
            footprint_add_expr(footprint, operand, scope);
    }
}

void footprint_add_expr(Footprint *footprint, const Expr *expr, const Scope *scope) {
    add_operands(footprint, expr, scope);
    if (expr_is_designator(expr))
        footprint_add_place(footprint, expr, USE_READ, scope);
    else if (expr->kind == EXPR_ADDRESS)
        footprint_add_place(footprint, expr->operand, USE_NAMED, scope);
    else if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC)
        footprint_add_call(footprint, expr, scope);
    else if (expr->kind == EXPR_COLLECTIVE)
        footprint->traits |= TRAIT_NEEDS_GROUP;
}

static void add_bodies(Footprint *footprint, const Stmt *stmt, const Scope *scope) {
    FOR_EACH_BODY (body, stmt) {
        const Scope *inner = scope_of_arm(footprint->arena, scope, stmt, body_at);
        FOR_EACH (each, *body)
            footprint_add_stmt(footprint, *each, inner);
    }
}

static void add_processes(Footprint *footprint, const Stmt *stmt, const Scope *scope) {
    unsigned outside = footprint->traits;
    footprint->traits = 0;
    add_bodies(footprint, stmt, scope);
    bool orders =
        stmt->forall.mode == FORALL_SYNC && footprint->traits & (TRAIT_DISPATCHES | TRAIT_ORDERS);
    footprint->traits &= ~(unsigned)(TRAIT_NEEDS_GROUP | TRAIT_DISPATCHES | TRAIT_ORDERS);
    footprint->traits |= outside | TRAIT_FORALL | (orders ? TRAIT_ORDERS : 0);
}

void footprint_add_stmt(Footprint *footprint, const Stmt *stmt, const Scope *scope) {
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE || stmt->kind == STMT_CONTRIBUTE) {
        const Expr *target = *stmt_expr(stmt, 0);
        add_operands(footprint, target, scope);
        footprint_add_expr(footprint, *stmt_expr(stmt, 1), scope);
        unsigned use = stmt->kind == STMT_COMBINE ? combine_use(stmt) : USE_WRITE;
        footprint_add_place(footprint, target, use, scope);
        return;
    }
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars) {
            add_bounds(footprint, (*var)->type, scope);
            map_put(footprint->arena, &footprint->declared, *var, *var);
            if ((*var)->owned)
                map_put(footprint->arena, &footprint->declared, (*var)->owned, *var);
        }
    }
    if (stmt_is_loop(stmt) && stmt->kind != STMT_FOR)
        footprint->traits |= TRAIT_UNBOUNDED;
    FOR_EACH_EXPR (expr, stmt)
        footprint_add_expr(footprint, *expr, scope);
    if (stmt->kind == STMT_FORALL)
        add_processes(footprint, stmt, scope);
    else
        add_bodies(footprint, stmt, scope);
}

bool footprint_changes_memory(const Footprint *footprint) {
    FOR_EACH (access, footprint->accesses)
        if (access->use & USE_CHANGE)
            return true;
    return false;
}
