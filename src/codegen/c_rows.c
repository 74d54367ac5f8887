#include "codegen/c_rows.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/query.h"
#include "lower/rewrite.h"

#include <string.h>

enum { MANY_ELEMENTS = 8 };

typedef struct {
    const char *address; // of the first iteration's element
    Var *pointer;
} Anchor;

typedef struct {
    Printer *p;
    const Stmt *loop;
    Exprs elements;
    VEC(Anchor) anchors;
} Anchoring;

// Whether a subscript is the index plus a number, which is added to `shift`.
static bool is_shift(const Expr *subscript, const Var *index, Wide *shift) {
    if (subscript->kind == EXPR_CONVERT)
        return is_shift(subscript->operand, index, shift);
    if (subscript->kind != EXPR_BINARY || subscript->binary.op > OP_SUBTRACT ||
        subscript->binary.right->kind != EXPR_NUMBER)
        return subscript->kind == EXPR_VAR && subscript->var == index;
    *shift += (subscript->binary.op == OP_ADD ? 1 : -1) * subscript->binary.right->number;
    return is_shift(subscript->binary.left, index, shift);
}

static bool may_vary(Expr *expr, void *index) {
    return expr->kind == EXPR_VAR &&
           (expr->var == index || !(is_fixed(expr) || expr->var->is_bound));
}

static bool is_one_row(const Expr *row, Var *index) {
    if (row->kind != EXPR_INDEX)
        return row->kind == EXPR_VAR;
    return is_harmless(row->index.index) &&
           !search_expr(&(Search){.expr = may_vary, .context = index}, row->index.index) &&
           is_one_row(row->index.array, index);
}

static bool note_element(Expr *expr, void *context) {
    Anchoring *anchoring = context;
    Var *index = anchoring->loop->count.var;
    if (expr->kind == EXPR_INDEX && expr->type->kind <= TYPE_REAL &&
        is_shift(expr->index.index, index, &(Wide){0}) && is_one_row(expr->index.array, index))
        PUSH(anchoring->p->arena, &anchoring->elements, expr);
    return false;
}

static Var *pointer_to(Anchoring *anchoring, const Expr *element) {
    Printer *p = anchoring->p;
    const char *address =
        c_address(p, expr_index(p->arena, element->index.array, anchoring->loop->count.from)).text;
    FOR_EACH (anchor, anchoring->anchors)
        if (strcmp(anchor->address, address) == 0)
            return anchor->pointer;
    Expr *zero = expr_whole(p->arena, 0);
    Var *pointer =
        var_new(p->arena, VAR_LOCAL, "row", type_array(p->arena, zero, zero, element->type));
    const char *name = c_bind_pointer(p, pointer);
    c_line(p, "%s = %s; PAR_HIDE(%s);", c_declare_pointer(p, pointer->type, name), address, name);
    PUSH(p->arena, &anchoring->anchors, (Anchor){address, pointer});
    return pointer;
}

const Stmt *c_anchor_rows(Printer *p, const Stmt *loop) {
    Arena *arena = p->arena;
    if (!loop->count.is_process_loop || !loop->count.is_vector ||
        p->function->forall->schedule != SCHEDULE_INLINE || stmt_may_fail(loop) ||
        stmt_has_kind(loop, STMT_CONTRIBUTE))
        return loop;
    Stmt *copy = rewrite_stmt(&(Rewriter){.arena = arena}, loop);
    Anchoring anchoring = {p, loop, .elements = {0}};
    search_body(&(Search){.expr = note_element, .context = &anchoring}, copy->count.body);
    if (anchoring.elements.count < MANY_ELEMENTS)
        return loop;

    Var *at =
        var_new(arena, VAR_INDEX, "at", type_subrange(arena, &type_longint, 0, INT64_MAX - 1));
    FOR_EACH (each, anchoring.elements) {
        Expr *element = *each;
        Wide shift = 0;
        is_shift(element->index.index, loop->count.var, &shift);
        element->index.array = expr_var(arena, pointer_to(&anchoring, element));
        element->index.index = expr_plus(arena, expr_var(arena, at), expr_whole(arena, shift));
    }
    Rewriter rewriter = {.arena = arena};
    rewrite_as(&rewriter, loop->count.var,
               NEW(arena, Expr, .kind = EXPR_CONVERT, .type = loop->count.var->type,
                   .operand = expr_plus(arena, loop->count.from, expr_var(arena, at))));
    copy->count.body = rewrite_body(&rewriter, copy->count.body);
    copy->count.var = at;
    copy->count.to = expr_minus(arena, loop->count.to, loop->count.from);
    copy->count.from = expr_whole(arena, 0);
    return copy;
}
