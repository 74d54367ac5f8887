// FORALL in the Par listing. The notation has IN PARALLEL, but no form for FORALL_ORDERED.
#include "codegen/par_printer.h"

#include "ir/build.h"
#include "ir/walk.h"

static void put_range(ParPrinter *p, const ForallIndex *index) {
    const Type *type = index->var->type;
    Expr *low = par_as_ordinal(p, index->low, type);
    Expr *high = par_as_ordinal(p, index->high, type);
    if (type->name && low->kind == EXPR_NUMBER && low->number == type->ordinal.low &&
        high->kind == EXPR_NUMBER && high->number == type->ordinal.high)
        par_put(p, "%t", type);
    else
        par_put(p, "[%e..%e]", low, high);
}

void par_put_parallel(ParPrinter *p, const Stmt *stmt) {
    const Forall *forall = &stmt->forall;
    Body scope = body_of(p->arena, (Stmt *)stmt);
    size_t outer_locals = p->locals.count;
    if (forall->origin && forall->origin->span.source)
        p->statement = forall->origin->span;
    p->frame = NEW(p->arena, Frame, .kind = FRAME_FORALL, .outer = p->frame);
    FOR_EACH (index, forall->indices) {
        par_name_local(p, index->var, &scope);
        par_put(p, index == forall->indices.items ? "FORALL %v : " : ",\n%v : ", index->var);
        put_range(p, index);
    }
    par_put(p, " IN PARALLEL");
    if (forall->origin && forall->origin->span.source)
        par_put(p, "  (* from line %w *)", (Wide)span_position(forall->origin->span).line);
    par_end_line(p);
    par_put_frame(p, forall->body);
    par_put(p, "END");
    par_leave_scope(p, outer_locals);
    par_leave_frame(p);
}

static bool may_notice_process(Expr *expr, void *unused) {
    (void)unused;
    if (expr->kind == EXPR_CALL)
        return expr->call.callee->kind != EXPR_PROC || !expr->call.callee->proc->foreign;
    if (expr->kind != EXPR_INTRINSIC)
        return false;
    Intrinsic which = expr->intrinsic.which;
    return which == INTRINSIC_IN_FORALL || which == INTRINSIC_SELECT_OUTPUT ||
           which == INTRINSIC_ASSUME_IDENTITY;
}

static Expr *evaluated_once(ParPrinter *p, Expr *bound, Stmt *block) {
    if (bound->kind == EXPR_NUMBER)
        return bound;
    Var *var = var_new(p->arena, VAR_LOCAL, "bound", type_base(bound->type));
    PUSH(p->arena, &block->block.vars, var);
    PUSH(p->arena, &block->block.body, stmt_assign(p->arena, expr_var(p->arena, var), bound));
    return expr_var(p->arena, var);
}

// If the body could tell that it is no process, each round is a FORALL of one.
Stmt *par_ordered_as_loops(ParPrinter *p, const Forall *forall) {
    Arena *arena = p->arena;
    Stmt *block = stmt_block(arena, (Vars){0}, (Body){0});
    Body *hole = &block->block.body;
    bool is_nest = forall->indices.count > 1;
    Body loops = {0};
    FOR_EACH (index, forall->indices) {
        Expr *low = is_nest ? evaluated_once(p, index->low, block) : index->low;
        Expr *high = is_nest ? evaluated_once(p, index->high, block) : index->high;
        PUSH(arena, &loops, stmt_for(arena, index->var, low, high, (Body){0}));
    }
    FOR_EACH (loop, loops) {
        PUSH(arena, hole, *loop);
        hole = &(*loop)->count.body;
    }
    *hole = forall->body;
    if (search_body(&(Search){.expr = may_notice_process}, forall->body)) {
        Stmt *alone = NEW(arena, Stmt, .kind = STMT_FORALL,
                          .forall = {.mode = FORALL_PARALLEL, .body = forall->body});
        PUSH(arena, &alone->forall.indices,
             (ForallIndex){var_new(arena, VAR_INDEX, "alone", &type_longint), expr_whole(arena, 0),
                           expr_whole(arena, 0)});
        *hole = body_of(arena, alone);
    }
    return block;
}
