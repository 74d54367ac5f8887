#include "ir/nodes.h"

#include "ir/build.h"
#include "ir/walk.h"

Expr *innermost_count(Arena *arena, const Type *type) {
    if (type->kind != TYPE_ARRAY)
        return expr_whole(arena, 1);
    return expr_times(arena, expr_length(arena, type), innermost_count(arena, type->array.element));
}

// No step of the user's.
static Stmt *assignment(Arena *arena, Expr *target, Expr *value) {
    return NEW(arena, Stmt, .kind = STMT_ASSIGN, .assign = {target, value});
}

// Nothing has limited the bounds yet, so the count may overflow.
static bool mark_checked(Expr *expr, void *span) {
    expr->checked |= expr->kind == EXPR_BINARY && expr->binary.op <= OP_MULTIPLY;
    expr->span = *(Span *)span;
    return false;
}

Stmt *open_node_variable(Arena *arena, Var *handle, const Type *type, Span span) {
    Vars fresh = {0};
    PUSH(arena, &fresh, var_new(arena, VAR_LOCAL, "fresh", type_innermost(type)));
    Expr *open =
        expr_intrinsic(arena, INTRINSIC_OPEN_NODE_VARIABLE, expr_var(arena, fresh.items[0]),
                       expr_whole(arena, type_innermost(type)->size), innermost_count(arena, type));
    search_expr(&(Search){.expr = mark_checked, .context = &span}, open);
    return stmt_block(arena, fresh,
                      body_of(arena, assignment(arena, expr_var(arena, handle), open)));
}

Expr *bind_node_variable(Arena *arena, NodeFrame *frame, Var *var, Var *handle, bool is_exposed,
                         Span span) {
    Expr *address =
        expr_intrinsic(arena, INTRINSIC_OWN, expr_var(arena, handle), expr_text(arena, var->name));
    address->span = span;
    if (is_exposed || type_is_aggregate(var->type) || var->type->kind == TYPE_SEMAPHORE) {
        Var *pointer = var_new(arena, VAR_LOCAL, var->name, &type_address);
        pointer->owns_target = !is_exposed;
        PUSH(arena, &frame->vars, pointer);
        PUSH(arena, &frame->loads, assignment(arena, expr_var(arena, pointer), address));
        return expr_deref(arena, expr_var(arena, pointer), var->type);
    }
    Expr *place = expr_deref(arena, address, var->type);
    PUSH(arena, &frame->vars, var);
    PUSH(arena, &frame->loads, assignment(arena, expr_var(arena, var), place));
    PUSH(arena, &frame->saves, assignment(arena, expr_copy(arena, place), expr_var(arena, var)));
    return NULL;
}
