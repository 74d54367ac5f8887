// Gives a name to each view of memory as an array that a loop uses throughout. The C then says
// a[i][j], and the C compiler works out the strides once.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/region.h"

typedef struct {
    Arena *arena;
    const Region *region;
    Vars names;
} Namer;

static bool name_view(Expr *expr, void *context) {
    Namer *namer = context;
    if (expr->kind != EXPR_DEREF || expr->type->kind != TYPE_ARRAY ||
        expr->operand->type->pointer.target || may_fail(expr) ||
        !region_is_one_place(namer->region, expr))
        return false;
    const Expr *source = is_view_in_place(expr) ? expr->operand->operand : expr->operand;
    if (source->kind != EXPR_VAR) // any other address might not be safe to take ahead
        return false;
    size_t k = 0;
    while (k < namer->names.count && !expr_equal(namer->names.items[k]->view, expr))
        k++;
    if (k == namer->names.count) {
        PUSH(namer->arena, &namer->names, new_scratch(namer->arena, source->var->name, expr->type));
        LAST(namer->names)->view = expr_copy(namer->arena, expr);
    }
    *expr = (Expr){
        .kind = EXPR_VAR, .type = expr->type, .span = expr->span, .var = namer->names.items[k]};
    return false;
}

// An inner FORALL is another function in C, with names of its own.
static void name_views_in(Namer *namer, Body body) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_FORALL)
            continue;
        FOR_EACH_EXPR (expr, *stmt)
            if ((*stmt)->kind != STMT_CONTRIBUTE || expr_at > 0)
                search_expr(&(Search){.expr = name_view, .context = namer}, *expr);
        FOR_EACH_BODY (inner, *stmt)
            name_views_in(namer, *inner);
    }
}

static bool is_view(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_DEREF && expr->type->kind == TYPE_ARRAY;
}

static void visit(Lowering *lowering, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if ((stmt->kind == STMT_FORALL || stmt_is_loop(stmt)) &&
            search_stmt(&(Search){.expr = is_view}, stmt)) {
            Namer namer = {lowering->arena, region_of(lowering, stmt), {0}};
            Body *inside = stmt_body(stmt, 0);
            name_views_in(&namer, *inside);
            if (namer.names.count && stmt->kind == STMT_FORALL)
                *inside = body_of(namer.arena, stmt_block(namer.arena, namer.names, *inside));
            else if (namer.names.count)
                *slot = stmt_block(namer.arena, namer.names, body_of(namer.arena, stmt));
        }
        FOR_EACH_BODY (inner, stmt)
            visit(lowering, *inner);
    }
}

void name_views(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        visit(lowering, (*proc)->body);
}
