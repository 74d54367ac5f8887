// Copies of code: how the description of an array's element becomes that of one element.
#include "ir/walk.h"
#include "sema/fortran/code.h"

void copy_var_as(Copier *copier, const Var *var, Expr *replacement) {
    map_put(copier->translator->arena, &copier->replacements, var, replacement);
}

static const Type *copied_type(Copier *copier, const Type *type) {
    if (!type || !type_is_dynamic(type) || type->array.is_open)
        return type;
    Bounds bounds = {copied_expr(copier, type->array.low), copied_expr(copier, type->array.high),
                     type->array.allocator};
    const Type *element = copied_type(copier, type->array.element);
    bool is_same = element == type->array.element && expr_equal(bounds.low, type->array.low) &&
                   expr_equal(bounds.high, type->array.high);
    return is_same && !copier->renews_types ? type
                                            : array_type(copier->translator, element, 1, &bounds);
}

Expr *copied_expr(Copier *copier, Expr *expr) {
    Translator *t = copier->translator;
    Expr *replacement = expr->kind == EXPR_VAR ? map_get(&copier->replacements, expr->var) : NULL;
    if (replacement)
        return placed(expr_copy_node(t->arena, replacement), expr->span);
    t->copies++;
    Expr *copy = expr_copy_node(t->arena, expr);
    FOR_EACH_OPERAND (operand, copy)
        *operand = copied_expr(copier, *operand);
    if (copy->kind == EXPR_INDEX) {
        copy->index.index = simplified(t, copy->index.index);
        copy->type = copy->index.array->type->array.element;
    } else if (copy->kind == EXPR_CHECK && copy->check.kind == CHECK_INDEX) {
        Expr *value = copy->check.value = simplified(t, copy->check.value);
        if (value->kind == EXPR_NUMBER && copy->check.low->kind == EXPR_NUMBER &&
            copy->check.high->kind == EXPR_NUMBER && copy->check.low->number <= value->number &&
            value->number <= copy->check.high->number)
            return value;
    } else if (copy->kind == EXPR_DEREF) {
        copy->type = copied_type(copier, copy->type);
    }
    return copy;
}

static void renew_variable(Copier *copier, Var **var) {
    Translator *t = copier->translator;
    Var *fresh = arena_copy(t->arena, *var, sizeof **var);
    fresh->type = copied_type(copier, fresh->type);
    if (map_get(&t->fixed, *var))
        map_put(t->arena, &t->fixed, fresh, fresh);
    copy_var_as(copier, *var, expr_var(t->arena, fresh));
    *var = fresh;
}

static void renew_label(Copier *copier, Label **label) {
    if (!*label)
        return;
    Label *fresh = NEW(copier->translator->arena, Label, (*label)->name);
    map_put(copier->translator->arena, &copier->replacements, *label, fresh);
    *label = fresh;
}

static Stmt *copied_stmt(Copier *copier, const Stmt *stmt) {
    Stmt *copy = stmt_copy_node(copier->translator->arena, stmt);
    FOR_EACH_EXPR (expr, copy)
        *expr = copied_expr(copier, *expr);
    if (copy->kind == STMT_BLOCK) {
        FOR_EACH (var, copy->block.vars)
            renew_variable(copier, var);
        if (!is_declaration(copy) && !is_deferred(copy))
            renew_label(copier, &copy->block.label);
    } else if (copy->kind == STMT_LOOP) {
        renew_label(copier, &copy->loop.label);
    } else if (copy->kind == STMT_FOR) {
        renew_variable(copier, &copy->count.var);
    } else if (copy->kind == STMT_FORALL) {
        FOR_EACH (index, copy->forall.indices)
            renew_variable(copier, &index->var);
    } else if (copy->kind == STMT_EXIT && map_get(&copier->replacements, copy->exit)) {
        copy->exit = map_get(&copier->replacements, copy->exit);
    }
    FOR_EACH_BODY (body, copy)
        *body = copied_body(copier, *body);
    return copy;
}

Body copied_body(Copier *copier, Body body) {
    Body copy = {0};
    FOR_EACH (stmt, body)
        PUSH(copier->translator->arena, &copy, copied_stmt(copier, *stmt));
    return copy;
}

// ---- Sharing

static bool detach_stmt(Stmt *stmt, void *copier) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = copied_expr(copier, *expr);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            (*var)->type = copied_type(copier, (*var)->type);
    return false;
}

void detach_expressions(Translator *t, Body body) {
    search_body(&(Search){.stmt = detach_stmt, .context = &(Copier){t, .renews_types = true}},
                body);
}

// Copying every expression is cheaper than finding those that are shared.
static bool unshare_stmt(Stmt *stmt, void *arena) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = expr_copy(arena, *expr);
    return false;
}

void separate_shared_nodes(Translator *t) {
    FOR_EACH (proc, t->program->procs)
        if (!(*proc)->module || !(*proc)->module->in_library)
            search_body(&(Search){.stmt = unshare_stmt, .context = t->arena}, (*proc)->body);
}
