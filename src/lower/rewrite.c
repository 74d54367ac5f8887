#include "lower/rewrite.h"

#include "ir/build.h"
#include "ir/distribution.h"
#include "ir/walk.h"
#include "lower/query.h"

void rewrite_as(Rewriter *rewriter, const Var *var, Expr *replacement) {
    map_put(rewriter->arena, &rewriter->replacements, var, replacement);
}

void rewrite_array_as(Rewriter *rewriter, const Var *param, Expr *array) {
    Arena *arena = rewriter->arena;
    rewrite_as(rewriter, param, array);
    const Type *actual = array->type;
    for (const Type *open = param->type; open->kind == TYPE_ARRAY && open->array.is_open;
         open = open->array.element, actual = actual->array.element)
        rewrite_as(rewriter, open->array.high->var,
                   expr_minus(arena, expr_length(arena, actual), expr_whole(arena, 1)));
}

static Span rewrite_span(const Rewriter *rewriter, Span span) {
    bool moves = rewriter->moved_to.source && span.source && span.source->in_library;
    return moves ? rewriter->moved_to : span;
}

const Type *rewrite_type(Rewriter *rewriter, const Type *type) {
    if (!type || !type_is_dynamic(type))
        return type;
    Expr *low = rewrite_expr(rewriter, type->array.low);
    Expr *high = rewrite_expr(rewriter, type->array.high);
    const Type *element = rewrite_type(rewriter, type->array.element);
    if (expr_equal(low, type->array.low) && expr_equal(high, type->array.high) &&
        element == type->array.element)
        return type;
    Type *copy = type_array(rewriter->arena, low, high, element);
    copy->array.index = type->array.index;
    copy->array.allocator = type->array.allocator;
    return copy;
}

static void adjust_subscript(Rewriter *rewriter, Expr *element, const Type *old_array) {
    Arena *arena = rewriter->arena;
    const Type *array = element->index.array->type;
    element->type = array->array.element;
    Expr *old_low = rewrite_expr(rewriter, old_array->array.low);
    if (!expr_equal(old_low, array->array.low))
        element->index.index = expr_plus(arena, expr_minus(arena, element->index.index, old_low),
                                         expr_copy(arena, array->array.low));
}

Expr *rewrite_expr(Rewriter *rewriter, const Expr *expr) {
    const Expr *replacement =
        expr->kind == EXPR_VAR ? map_get(&rewriter->replacements, expr->var) : NULL;
    Expr *copy = replacement ? expr_copy(rewriter->arena, replacement)
                             : expr_copy_node(rewriter->arena, expr);
    if (!replacement || !copy->span.source)
        copy->span = rewrite_span(rewriter, expr->span);
    if (replacement)
        return copy;

    FOR_EACH_OPERAND (operand, copy)
        replace_operand(rewriter->arena, copy, operand_at, rewrite_expr(rewriter, *operand));
    if (copy->kind == EXPR_INDEX)
        adjust_subscript(rewriter, copy, expr->index.array->type);
    else if (copy->kind == EXPR_DEREF)
        copy->type = rewrite_type(rewriter, copy->type);
    return copy;
}

static void declare(Rewriter *rewriter, Var **var) {
    if (!*var)
        return;
    const Type *type = rewrite_type(rewriter, (*var)->type);
    if (!rewriter->renames && type == (*var)->type)
        return;
    Var *fresh = arena_copy(rewriter->arena, *var, sizeof **var);
    fresh->type = type;
    rewrite_as(rewriter, *var, expr_var(rewriter->arena, fresh));
    *var = fresh;
}

static void declare_label(Rewriter *rewriter, Label **label) {
    if (!*label)
        return;
    Label *fresh = arena_copy(rewriter->arena, *label, sizeof **label);
    map_put(rewriter->arena, &rewriter->labels, *label, fresh);
    *label = fresh;
}

static void rewrite_declarations(Rewriter *rewriter, Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars)
            declare(rewriter, var);
        declare_label(rewriter, &stmt->block.label);
    } else if (stmt->kind == STMT_LOOP) {
        declare_label(rewriter, &stmt->loop.label);
    } else if (stmt->kind == STMT_FOR) {
        declare(rewriter, &stmt->count.var);
    } else if (stmt->kind == STMT_FORALL) {
        FOR_EACH (index, stmt->forall.indices)
            declare(rewriter, &index->var);
    } else if (stmt->kind == STMT_EXIT && map_get(&rewriter->labels, stmt->exit)) {
        stmt->exit = map_get(&rewriter->labels, stmt->exit);
    }
}

Stmt *rewrite_stmt(Rewriter *rewriter, const Stmt *stmt) {
    Stmt *copy = stmt_copy_node(rewriter->arena, stmt);
    copy->span = rewrite_span(rewriter, stmt->span);
    FOR_EACH_EXPR (expr, copy)
        *expr = rewrite_expr(rewriter, *expr);
    if (copy->kind == STMT_FORALL && copy->forall.distribution) {
        copy->forall.distribution = distribution_copy(rewriter->arena, copy->forall.distribution);
        ExprSlots slots = distribution_exprs(rewriter->arena, copy->forall.distribution);
        FOR_EACH (slot, slots)
            **slot = rewrite_expr(rewriter, **slot);
    }
    rewrite_declarations(rewriter, copy);
    FOR_EACH_BODY (body, copy)
        *body = rewrite_body(rewriter, *body);
    return copy;
}

Body rewrite_body(Rewriter *rewriter, Body body) {
    Body copy = {0};
    FOR_EACH (stmt, body)
        PUSH(rewriter->arena, &copy, rewrite_stmt(rewriter, *stmt));
    return copy;
}

Stmt *clone_stmt(Arena *arena, const Stmt *stmt) {
    return rewrite_stmt(&(Rewriter){.arena = arena, .renames = true}, stmt);
}
