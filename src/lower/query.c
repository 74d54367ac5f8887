#include "lower/query.h"

#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"

static bool expr_has(const Expr *expr, bool (*test)(Expr *, void *), const void *context) {
    return search_expr(&(Search){.expr = test, .context = (void *)context}, (Expr *)expr);
}

static bool node_may_fail(Expr *expr, void *context) {
    (void)context;
    return expr->checked || expr->kind == EXPR_CHECK || expr->kind == EXPR_CALL ||
           expr->kind == EXPR_INTRINSIC;
}

bool may_fail(const Expr *expr) {
    return expr_has(expr, node_may_fail, NULL);
}

static bool is_checked_stmt(Stmt *stmt, void *context) {
    (void)context;
    FOR_EACH_EXPR (expr, stmt)
        if (may_fail(*expr))
            return true;
    return stmt->checked || stmt->kind == STMT_TRAP;
}

bool stmt_may_fail(const Stmt *stmt) {
    return search_stmt(&(Search){.stmt = is_checked_stmt}, (Stmt *)stmt);
}

static bool node_may_change(Expr *expr, void *context) {
    (void)context;
    if (expr->kind == EXPR_VAR)
        return expr->var->kind != VAR_INDEX && expr->var->kind != VAR_BOUND;
    return expr->kind == EXPR_DEREF || expr->kind >= EXPR_CALL;
}

bool is_fixed(const Expr *expr) {
    return !expr_has(expr, node_may_change, NULL);
}

static bool node_has_kind(Expr *expr, void *kind) {
    return expr->kind == *(ExprKind *)kind;
}

bool has_expr_kind(const Expr *expr, ExprKind kind) {
    return expr_has(expr, node_has_kind, &kind);
}

bool mentions(const Expr *expr, const Var *var) {
    return expr_has(expr, finds_use_of, var);
}

bool is_view_in_place(const Expr *expr) {
    return expr->kind == EXPR_DEREF && expr->operand->kind == EXPR_ADDRESS;
}

Var *root_variable(const Expr *designator) {
    const Expr *root = designator_root(designator);
    if (is_view_in_place(root))
        return root_variable(root->operand->operand);
    if (root->kind == EXPR_DEREF && root->operand->kind == EXPR_VAR)
        return root->operand->var->owned;
    return root->kind == EXPR_VAR ? root->var : NULL;
}

Expr *stmt_call(const Stmt *stmt) {
    Expr *value = stmt->kind == STMT_EVAL     ? stmt->value
                  : stmt->kind == STMT_ASSIGN ? stmt->assign.value
                                              : NULL;
    return value && (value->kind == EXPR_CALL || value->kind == EXPR_INTRINSIC) ? value : NULL;
}

bool is_intrinsic(const Expr *expr, Intrinsic which) {
    return expr && expr->kind == EXPR_INTRINSIC && expr->intrinsic.which == which;
}

static bool is_of_kind(Stmt *stmt, void *kind) {
    return stmt->kind == *(StmtKind *)kind;
}

bool stmt_has_kind(const Stmt *stmt, StmtKind kind) {
    return search_stmt(&(Search){.stmt = is_of_kind, .context = &kind}, (Stmt *)stmt);
}

bool stmt_is_loop(const Stmt *stmt) {
    return stmt->kind >= STMT_WHILE && stmt->kind <= STMT_FOR;
}

static bool is_nested_work(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind == STMT_FORALL;
}

bool has_inner_forall(const Stmt *stmt) {
    return search_body(&(Search){.stmt = finds_forall}, *stmt_body(stmt, 0));
}

bool is_innermost(const Stmt *stmt) {
    return !search_body(&(Search){.stmt = is_nested_work}, *stmt_body(stmt, 0));
}

static bool node_may_harm(Expr *expr, void *context) {
    bool divides = expr->kind == EXPR_BINARY && expr->type->kind == TYPE_WHOLE &&
                   expr->binary.op >= OP_DIVIDE && expr->binary.op <= OP_MOD &&
                   expr->binary.right->kind != EXPR_NUMBER;
    return divides || node_may_fail(expr, context) || expr->kind == EXPR_INDEX ||
           expr->kind == EXPR_DEREF;
}

bool is_harmless(const Expr *expr) {
    return !expr_has(expr, node_may_harm, NULL);
}

static bool count_node(Expr *expr, void *count) {
    (void)expr;
    ++*(size_t *)count;
    return false;
}

size_t body_size(Body body) {
    size_t count = body.count;
    search_body(&(Search){.expr = count_node, .context = &count}, body);
    return count;
}

bool var_set_has(const VarSet *set, const Var *var) {
    return map_get(&set->members, var) != NULL;
}

bool var_set_add(Arena *arena, VarSet *set, Var *var) {
    if (var_set_has(set, var))
        return false;
    map_put(arena, &set->members, var, var);
    PUSH(arena, &set->list, var);
    return true;
}

typedef struct {
    Arena *arena;
    VarSet named, declared;
} Census;

static bool note_name(Expr *expr, void *context) {
    Census *census = context;
    if (expr->kind == EXPR_VAR)
        var_set_add(census->arena, &census->named, expr->var);
    return false;
}

static bool note_declarations(Stmt *stmt, void *context) {
    Census *census = context;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars)
            var_set_add(census->arena, &census->declared, *var);
    } else if (stmt->kind == STMT_FOR) {
        var_set_add(census->arena, &census->declared, stmt->count.var);
    } else if (stmt->kind == STMT_FORALL) {
        FOR_EACH (index, stmt->forall.indices)
            var_set_add(census->arena, &census->declared, index->var);
        if (stmt->forall.first) {
            var_set_add(census->arena, &census->declared, stmt->forall.first);
            var_set_add(census->arena, &census->declared, stmt->forall.last);
        }
    }
    return false;
}

static Census take_census(Arena *arena, Body body) {
    Census census = {.arena = arena};
    search_body(&(Search){note_declarations, note_name, &census, .into_types = true}, body);
    return census;
}

VarSet variables_in(Arena *arena, Body body) {
    return take_census(arena, body).named;
}

VarSet free_variables(Arena *arena, Body body) {
    Census census = take_census(arena, body);
    VarSet outer = {0};
    FOR_EACH (var, census.named.list)
        if ((*var)->kind != VAR_GLOBAL && !var_set_has(&census.declared, *var))
            var_set_add(arena, &outer, *var);
    return outer;
}

void replace_operand(Arena *arena, Expr *expr, size_t k, Expr *value) {
    Expr **slot = expr_operand(expr, k);
    const Type *old = (*slot)->type;
    bool is_exact = expr->kind == EXPR_CAST ||
                    (expr->kind == EXPR_CALL && k > expr->call.callee->type->proc.params.count);
    bool computes =
        expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_COLLECTIVE;
    bool changes_sign =
        (type_base(old) == &type_longcard) != (type_base(value->type) == &type_longcard);
    bool converts = old->kind == TYPE_WHOLE && (is_exact || (computes && changes_sign));
    *slot = converts ? expr_convert(arena, old, value) : value;
}

Expr *without_checks(Arena *arena, Expr *expr) {
    while (expr->kind == EXPR_CHECK)
        expr = expr->check.value;
    expr->checked = false;
    FOR_EACH_OPERAND (operand, expr)
        replace_operand(arena, expr, operand_at, without_checks(arena, *operand));
    return expr;
}

const Type *type_of_copy(Arena *arena, const Type *type) {
    if (type->kind != TYPE_ARRAY || !type->array.is_open)
        return type;
    return type_array(arena, type->array.low, type->array.high,
                      type_of_copy(arena, type->array.element));
}

Expr *checked_for(Arena *arena, const Type *type, Expr *value, const char *subject) {
    if (value->type->ordinal.low >= type->ordinal.low &&
        value->type->ordinal.high <= type->ordinal.high)
        return value->type->kind == type->kind ? value : expr_convert(arena, type, value);
    const Type *passing = value->type->kind == type->kind ? type : value->type;
    Expr *check = NEW(arena, Expr, .kind = EXPR_CHECK, .type = passing, .span = value->span,
                      .check = {CHECK_RANGE, value, expr_whole(arena, type->ordinal.low),
                                expr_whole(arena, type->ordinal.high), subject});
    return expr_convert(arena, type, check);
}

Expr *initial_value(Arena *arena, const Type *type) {
    if (type->kind == TYPE_REAL)
        return NEW(arena, Expr, .kind = EXPR_REAL, .type = type);
    return expr_number(arena, type, type_starts_as_zero(type) ? 0 : type->ordinal.low);
}

Var *new_scratch(Arena *arena, const char *name, const Type *type) {
    Var *var = var_new(arena, VAR_LOCAL, name, type);
    var->is_scratch = true;
    return var;
}

Stmt *stmt_set(Arena *arena, Var *var, Expr *value) {
    Expr *target = expr_var(arena, var);
    target->span = value->span;
    return stmt_assign(arena, target, value);
}

Stmt *combining_as_assignment(Arena *arena, const Stmt *stmt) {
    Expr *target = stmt->combine.target;
    Expr *old = expr_as_whole(arena, expr_copy(arena, target));
    Expr *sum = expr_binary(arena, stmt->combine.op == COMBINE_INC ? OP_ADD : OP_SUBTRACT, old,
                            stmt->combine.value);
    sum->checked = stmt->checked;
    sum->span = stmt->span;
    Expr *value = checked_for(arena, target->type, sum, target->var->name);
    return stmt_assign(arena, target, stmt->checked ? value : without_checks(arena, value));
}

Stmt *stmt_declare(Arena *arena, Var *var, Body body) {
    Vars vars = {0};
    PUSH(arena, &vars, var);
    return stmt_block(arena, vars, body);
}

void append_scoped(Arena *arena, Body *out, Vars vars, Body body) {
    if (vars.count)
        PUSH(arena, out, stmt_block(arena, vars, body));
    else
        body_append(arena, out, body);
}

Stmt *stmt_copy_head(Arena *arena, const Stmt *stmt) {
    Stmt *copy = stmt_copy_node(arena, stmt);
    FOR_EACH_EXPR (expr, copy)
        *expr = expr_copy(arena, *expr);
    FOR_EACH_BODY (body, copy)
        *body = (Body){0};
    return copy;
}

Expr *has_processes(Arena *arena, const Stmt *forall) {
    Expr *all = NULL;
    FOR_EACH (index, forall->forall.indices) {
        if (index->low->kind == EXPR_NUMBER && index->high->kind == EXPR_NUMBER &&
            index->low->number <= index->high->number)
            continue;
        Expr *some = expr_binary(arena, OP_LESS_EQUAL, expr_copy(arena, index->low),
                                 expr_copy(arena, index->high));
        all = all ? expr_binary(arena, OP_AND, all, some) : some;
    }
    return all ? all : expr_boolean(arena, true);
}

Expr *as_bound(Arena *arena, const Expr *ordinal) {
    return without_checks(arena, expr_convert(arena, &type_longint, expr_copy(arena, ordinal)));
}
