#include "ir/walk.h"

#include <string.h>

static Expr **pick(size_t k, Expr **first, Expr **second, Expr **third) {
    return k == 0 ? first : k == 1 ? second : k == 2 ? third : NULL;
}

static Expr **nth(Exprs exprs, size_t k) {
    return k < exprs.count ? &exprs.items[k] : NULL;
}

static Expr **set_operand(Expr *set, size_t k) {
    FOR_EACH (item, set->set) {
        size_t count = item->last ? 2 : 1;
        if (k < count)
            return k == 0 ? &item->first : &item->last;
        k -= count;
    }
    return NULL;
}

Expr **expr_operand(const Expr *expr, size_t k) {
    Expr *e = (Expr *)expr;
    switch (e->kind) {
    case EXPR_NUMBER:
    case EXPR_REAL:
    case EXPR_STRING:
    case EXPR_NIL:
    case EXPR_PROC:
    case EXPR_VAR: break;
    case EXPR_INDEX: return pick(k, &e->index.array, &e->index.index, NULL);
    case EXPR_FIELD: return pick(k, &e->field.record, NULL, NULL);
    case EXPR_DEREF:
    case EXPR_ADDRESS:
    case EXPR_CONVERT:
    case EXPR_CAST: return pick(k, &e->operand, NULL, NULL);
    case EXPR_UNARY: return pick(k, &e->unary.operand, NULL, NULL);
    case EXPR_BINARY: return pick(k, &e->binary.left, &e->binary.right, NULL);
    case EXPR_CHECK: return pick(k, &e->check.value, &e->check.low, &e->check.high);
    case EXPR_SET: return set_operand(e, k);
    case EXPR_AGGREGATE: return k < e->aggregate.count ? &e->aggregate.items[k].value : NULL;
    case EXPR_CALL: return k == 0 ? &e->call.callee : nth(e->call.args, k - 1);
    case EXPR_INTRINSIC: return nth(e->intrinsic.args, k);
    case EXPR_COLLECTIVE: return pick(k, &e->collective.value, NULL, NULL);
    }
    return NULL;
}

Expr **stmt_expr(const Stmt *stmt, size_t k) {
    Stmt *s = (Stmt *)stmt;
    switch (s->kind) {
    case STMT_ASSIGN: return pick(k, &s->assign.target, &s->assign.value, NULL);
    case STMT_COMBINE: return pick(k, &s->combine.target, &s->combine.value, NULL);
    case STMT_EVAL:
    case STMT_RETURN: return s->value ? pick(k, &s->value, NULL, NULL) : NULL;
    case STMT_IF: return pick(k, &s->branch.condition, NULL, NULL);
    case STMT_CASE: return pick(k, &s->select.selector, NULL, NULL);
    case STMT_WHILE:
    case STMT_REPEAT: return pick(k, &s->loop.condition, NULL, NULL);
    case STMT_FOR: return pick(k, &s->count.from, &s->count.to, NULL);
    case STMT_CONTRIBUTE: return pick(k, &s->contribute.target, &s->contribute.value, NULL);
    case STMT_FORALL:
        if (k / 2 < s->forall.indices.count) {
            ForallIndex *index = &s->forall.indices.items[k / 2];
            return k % 2 ? &index->high : &index->low;
        }
        break;
    case STMT_LOOP:
    case STMT_BLOCK:
    case STMT_EXIT:
    case STMT_TRAP: break;
    }
    return NULL;
}

Body *stmt_body(const Stmt *stmt, size_t k) {
    Stmt *s = (Stmt *)stmt;
    switch (s->kind) {
    case STMT_IF: return k == 0 ? &s->branch.then : k == 1 ? &s->branch.otherwise : NULL;
    case STMT_CASE:
        if (k < s->select.arms.count)
            return &s->select.arms.items[k].body;
        return k == s->select.arms.count ? &s->select.otherwise : NULL;
    case STMT_WHILE:
    case STMT_REPEAT:
    case STMT_LOOP: return k == 0 ? &s->loop.body : NULL;
    case STMT_FOR: return k == 0 ? &s->count.body : NULL;
    case STMT_BLOCK: return k == 0 ? &s->block.body : NULL;
    case STMT_FORALL: return k == 0 ? &s->forall.body : NULL;
    case STMT_ASSIGN:
    case STMT_COMBINE:
    case STMT_EVAL:
    case STMT_EXIT:
    case STMT_RETURN:
    case STMT_CONTRIBUTE:
    case STMT_TRAP: break;
    }
    return NULL;
}

static bool search_type(const Search *search, const Type *type) {
    if (!search->into_types || !type || !type_is_dynamic(type))
        return false;
    return search_expr(search, type->array.low) || search_expr(search, type->array.high) ||
           search_type(search, type->array.element);
}

bool search_expr(const Search *search, Expr *expr) {
    if (!search->expr)
        return false;
    if (search->expr(expr, search->context) || search_type(search, expr->type))
        return true;
    FOR_EACH_OPERAND (operand, expr)
        if (search_expr(search, *operand))
            return true;
    return false;
}

bool search_stmt(const Search *search, Stmt *stmt) {
    if (search->stmt && search->stmt(stmt, search->context))
        return true;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (search_type(search, (*var)->type))
                return true;
    FOR_EACH_EXPR (expr, stmt)
        if (search_expr(search, *expr))
            return true;
    FOR_EACH_BODY (body, stmt)
        if (search_body(search, *body))
            return true;
    return false;
}

bool search_body(const Search *search, Body body) {
    FOR_EACH (stmt, body)
        if (search_stmt(search, *stmt))
            return true;
    return false;
}

bool expr_is_call(const Expr *expr) {
    return expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;
}

bool expr_is_designator(const Expr *expr) {
    return expr->kind >= EXPR_VAR && expr->kind <= EXPR_DEREF;
}

Expr *designator_root(const Expr *designator) {
    while (designator->kind == EXPR_INDEX || designator->kind == EXPR_FIELD)
        designator = *expr_operand(designator, 0);
    return (Expr *)designator;
}

Var *designator_variable(const Expr *designator) {
    while (designator->kind != EXPR_VAR && expr_operand(designator, 0))
        designator = *expr_operand(designator, 0);
    return designator->kind == EXPR_VAR ? designator->var : NULL;
}

bool operand_is_place(const Expr *expr, size_t k) {
    if (expr->kind == EXPR_CALL) {
        ParamTypes params = expr->call.callee->type->proc.params;
        return k >= 1 && k <= params.count && params.items[k - 1].by_reference;
    }
    if (expr->kind == EXPR_INTRINSIC)
        return intrinsics[expr->intrinsic.which].params[k] == 'V';
    return k == 0 &&
           (expr->kind == EXPR_INDEX || expr->kind == EXPR_FIELD || expr->kind == EXPR_ADDRESS);
}

static bool same_view(const Type *a, const Type *b) {
    return a == b ||
           (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY &&
            expr_equal(a->array.low, b->array.low) && expr_equal(a->array.high, b->array.high) &&
            same_view(a->array.element, b->array.element));
}

// Whether two nodes of one kind agree in all but their operands.
static bool same_node(const Expr *a, const Expr *b) {
    switch (a->kind) {
    case EXPR_NUMBER: return a->number == b->number;
    case EXPR_REAL: return a->type == b->type && a->real == b->real && a->real != 0;
    case EXPR_STRING:
        return a->string.length == b->string.length &&
               memcmp(a->string.bytes, b->string.bytes, a->string.length) == 0;
    case EXPR_PROC: return a->proc == b->proc;
    case EXPR_VAR: return a->var == b->var;
    case EXPR_FIELD: return a->field.field == b->field.field;
    case EXPR_UNARY: return a->unary.op == b->unary.op;
    case EXPR_BINARY: return a->binary.op == b->binary.op;
    case EXPR_DEREF: return same_view(a->type, b->type);
    case EXPR_CONVERT:
    case EXPR_CAST: return a->type == b->type;
    case EXPR_NIL:
    case EXPR_INDEX:
    case EXPR_ADDRESS:
    case EXPR_CHECK:
    case EXPR_CALL: return true;
    case EXPR_SET:
    case EXPR_AGGREGATE:
    case EXPR_INTRINSIC:
    case EXPR_COLLECTIVE: break;
    }
    return false;
}

bool expr_equal(const Expr *a, const Expr *b) {
    while (a->kind == EXPR_CHECK)
        a = a->check.value;
    while (b->kind == EXPR_CHECK)
        b = b->check.value;
    if (a->kind != b->kind || !same_node(a, b))
        return false;
    for (size_t k = 0;; k++) {
        Expr **left = expr_operand(a, k);
        Expr **right = expr_operand(b, k);
        if (!left || !right)
            return !left && !right;
        if (!expr_equal(*left, *right))
            return false;
    }
}
