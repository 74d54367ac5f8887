// Lets matrix products keep their register tiles, which cut across the nodes' shares of a phase.
//
// The nodes of the simulator have one memory, so any of them can compute anything. The first
// process of such a phase computes all of it, in tiles and uncounted. Each process then counts what
// it would have done, which is the same for all, and does nothing else.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/count/count.h"
#include "lower/optimise/leaves.h"
#include "lower/optimise/registers.h"
#include "lower/rewrite.h"

static bool cost_may_vary(Stmt *stmt, void *region) {
    return stmt->kind == STMT_FOR ? !has_invariant_head(region, stmt)
                                  : stmt->kind != STMT_ASSIGN && stmt->kind != STMT_BLOCK;
}

static bool calls_par_code(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_CALL && !(named_callee(expr) && named_callee(expr)->foreign);
}

static Expr *is_first_process(Arena *arena, const Forall *forall) {
    Expr *is_first = NULL;
    FOR_EACH (index, forall->indices)
        is_first = expr_both(arena, is_first,
                             expr_binary(arena, OP_EQUAL, expr_var(arena, index->var),
                                         expr_copy(arena, index->low)));
    return is_first;
}

static void tile_phase(Lowering *lowering, const Proc *proc, Stmt **slot) {
    Arena *arena = lowering->arena;
    Forall *phase = &(*slot)->forall;
    if ((*slot)->kind != STMT_FORALL || !phase->distribution || !stmt_has_kind(*slot, STMT_FOR) ||
        search_body(&(Search){cost_may_vary, calls_par_code, region_of(lowering, *slot), false},
                    phase->body))
        return;
    Stmt *whole = clone_stmt(arena, *slot);
    whole->forall.distribution = NULL;
    Stmt *tiled = whole;
    tile_product(lowering, proc, &tiled);
    if (tiled == whole)
        return;
    Stmt *uncounted = stmt_when(arena, is_first_process(arena, phase), tiled);
    Stmt *unrun = stmt_block(arena, (Vars){0}, phase->body);
    Counting *counting = counting_of(lowering);
    map_put(arena, &counting->uncounted, uncounted, uncounted);
    map_put(arena, &counting->unrun, unrun, unrun);
    phase->body = body_of(arena, uncounted);
    PUSH(arena, &phase->body, unrun);
    phase->is_anonymous = true; // the copy names the processes
}

void tile_simulated_products(Lowering *lowering) {
    transform_statements(lowering, tile_phase);
}

// Ticks are the only INCs there.
static bool erase_work(Stmt *stmt, void *context) {
    (void)context;
    const Var *target = stmt->kind == STMT_ASSIGN ? root_variable(stmt->assign.target) : NULL;
    bool sets_bound = target && target->is_bound;
    if (!sets_bound && stmt->kind != STMT_BLOCK && !stmt_has_kind(stmt, STMT_COMBINE))
        erase(stmt);
    return false;
}

void keep_only_ticks(Stmt *block) {
    search_stmt(&(Search){.stmt = erase_work}, block);
}
