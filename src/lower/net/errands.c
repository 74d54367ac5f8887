// Says of each OF which bytes it reads or stores, since those may have to come from another host.
// The loop that the checker has made of a section or of OF ALL counts as one OF. A FORALL gets the
// whole variable beforehand, as its processes cannot talk to other hosts.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/net/hosts.h"
#include "lower/query.h"

typedef struct {
    const Expr *locate;
    bool is_store;
} Fetch;

typedef struct {
    Arena *arena;
    Map pinned;       // a scratch variable -> the LOCATE that its address comes from
    bool is_in_sweep; // a loop that the checker has made
    bool has_reached; // in that
    bool is_in_forall;
    VEC(Fetch) fetches; // for the outermost FORALL
} Runner;

// The LOCATE that an address or a place comes from, or NULL.
static const Expr *source_of_address(const Runner *runner, const Expr *address);

static const Expr *source_of_place(const Runner *runner, const Expr *place) {
    const Expr *root = designator_root(place);
    return root->kind == EXPR_DEREF ? source_of_address(runner, root->operand) : NULL;
}

static const Expr *source_of_address(const Runner *runner, const Expr *address) {
    if (address->kind == EXPR_VAR)
        return map_get(&runner->pinned, address->var);
    if (address->kind == EXPR_ADDRESS)
        return source_of_place(runner, address->operand);
    if (address->kind == EXPR_CAST)
        return source_of_address(runner, address->operand);
    return is_intrinsic(address, INTRINSIC_LOCATE) ? address : NULL;
}

static void note_fetch(Runner *runner, const Expr *locate, bool is_store) {
    FOR_EACH (fetch, runner->fetches)
        if (expr_equal(fetch->locate->intrinsic.args.items[0], locate->intrinsic.args.items[0])) {
            fetch->is_store |= is_store;
            return;
        }
    PUSH(runner->arena, &runner->fetches, (Fetch){locate, is_store});
}

static Expr *reached(Runner *runner, Expr *place, const Expr *locate, bool is_store) {
    Arena *arena = runner->arena;
    if (runner->is_in_forall) {
        note_fetch(runner, locate, is_store);
        return place;
    }
    runner->has_reached = true;
    Expr *address =
        expr_intrinsic(arena, INTRINSIC_REACH, expr_copy(arena, locate->intrinsic.args.items[0]),
                       expr_address(arena, place), expr_size(arena, place->type),
                       expr_whole(arena, is_store), expr_whole(arena, runner->is_in_sweep));
    address->span = locate->span;
    Expr *view = expr_deref(arena, address, place->type);
    view->span = place->span;
    return view;
}

// ---- Expressions

static void visit_expr(Runner *runner, Expr **slot, bool is_store);

// The subscripts and the node on the way to a place or an address.
static void visit_selectors(Runner *runner, Expr *path) {
    FOR_EACH_OPERAND (operand, path)
        if (operand_at == 0 && path->kind != EXPR_INTRINSIC)
            visit_selectors(runner, *operand);
        else
            visit_expr(runner, operand, false);
}

// An address that is let go may lead anywhere in the array.
static Expr **outermost_array(Expr **slot) {
    while ((*slot)->kind == EXPR_INDEX)
        slot = &(*slot)->index.array;
    return slot;
}

static void visit_expr(Runner *runner, Expr **slot, bool is_store) {
    Expr *expr = *slot;
    const Expr *locate = expr_is_designator(expr) ? source_of_place(runner, expr) : NULL;
    if (locate) {
        visit_selectors(runner, expr);
        *slot = reached(runner, expr, locate, is_store);
        return;
    }
    if (expr->kind == EXPR_ADDRESS && source_of_address(runner, expr)) {
        Expr **array = outermost_array(&expr->operand);
        for (Expr *element = expr->operand; element != *array; element = element->index.array)
            visit_expr(runner, &element->index.index, false);
        visit_expr(runner, array, true);
        return;
    }
    FOR_EACH_OPERAND (operand, expr)
        visit_expr(runner, operand, operand_is_place(expr, operand_at));
}

// ---- Statements

static void visit_stmt(Runner *runner, Stmt **slot);

static void visit_bodies(Runner *runner, const Stmt *stmt) {
    FOR_EACH_BODY (body, stmt)
        FOR_EACH (slot, *body)
            visit_stmt(runner, slot);
}

static Stmt *visit_forall(Runner *runner, Stmt *forall) {
    Arena *arena = runner->arena;
    runner->is_in_forall = true;
    runner->fetches.count = 0;
    visit_bodies(runner, forall);
    runner->is_in_forall = false;
    Body body = {0};
    FOR_EACH (fetch, runner->fetches) {
        Exprs args = fetch->locate->intrinsic.args;
        Expr *call =
            expr_intrinsic(arena, INTRINSIC_FETCH_VARIABLE, expr_copy(arena, args.items[0]),
                           expr_copy(arena, args.items[1]), expr_whole(arena, fetch->is_store));
        call->span = fetch->locate->span;
        PUSH(arena, &body, stmt_eval(arena, call));
    }
    PUSH(arena, &body, forall);
    return body.count > 1 ? stmt_block(arena, (Vars){0}, body) : forall;
}

static Stmt *visit_sweep(Runner *runner, Stmt *loop) {
    Arena *arena = runner->arena;
    runner->is_in_sweep = true;
    runner->has_reached = false;
    visit_bodies(runner, loop);
    runner->is_in_sweep = false;
    if (!runner->has_reached)
        return loop;
    Body body = body_of(arena, loop);
    PUSH(arena, &body, stmt_eval(arena, expr_intrinsic(arena, INTRINSIC_END_ERRAND)));
    return stmt_block(arena, (Vars){0}, body);
}

// The checker keeps an address where a designator is evaluated once and used several times.
static bool pins(Runner *runner, const Stmt *stmt) {
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;
    const Expr *locate = target && target->kind == EXPR_VAR && target->var->is_scratch
                             ? source_of_address(runner, stmt->assign.value)
                             : NULL;
    if (locate) {
        map_put(runner->arena, &runner->pinned, target->var, (void *)locate);
        visit_selectors(runner, stmt->assign.value);
    }
    return locate;
}

static void visit_stmt(Runner *runner, Stmt **slot) {
    Stmt *stmt = *slot;
    if (pins(runner, stmt))
        return;
    bool has_target = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE;
    FOR_EACH_EXPR (expr, stmt)
        visit_expr(runner, expr, has_target && expr_at == 0);
    if (stmt->kind == STMT_FORALL && !runner->is_in_forall)
        *slot = visit_forall(runner, stmt);
    else if (stmt->kind == STMT_FOR && !stmt->count.var->span.source && !runner->is_in_sweep &&
             !runner->is_in_forall)
        *slot = visit_sweep(runner, stmt);
    else
        visit_bodies(runner, stmt);
}

void add_errands(Lowering *lowering) {
    Runner runner = {.arena = lowering->arena};
    FOR_EACH (proc, lowering->program->procs)
        FOR_EACH (slot, (*proc)->body)
            visit_stmt(&runner, slot);
}
