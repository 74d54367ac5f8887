// Runs a loop that each process leaves in its own time, as in the Mandelbrot set, for a whole gang.
//
// Every lane takes every round, whether its process is still in the loop or not, and a mask keeps
// the results of those that have left. That is safe because the loop touches only private scalars,
// and cannot fail. The one check that it may have is that of a counter, which counts on in 64 bits
// and is checked every so many rounds.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/threads/gang.h"
#include "lower/threads/vector.h"

enum { ROUNDS_BETWEEN_CHECKS = 1 << 20, STEP_LIMIT = 1 << 10 };

// The sum in `n := n + step`, for a small positive step and a variable of 32 bits; else NULL.
static Expr *counting_sum(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind != EXPR_VAR ||
        stmt->assign.target->type->kind != TYPE_WHOLE ||
        stmt->assign.target->type->size > sizeof(int32_t))
        return NULL;
    Expr *sum = stmt->assign.value->kind == EXPR_CHECK ? stmt->assign.value->check.value
                                                       : stmt->assign.value;
    bool counts = sum->kind == EXPR_BINARY && sum->binary.op == OP_ADD && !sum->checked &&
                  sum->binary.left->kind == EXPR_VAR &&
                  sum->binary.left->var == stmt->assign.target->var &&
                  sum->binary.right->kind == EXPR_NUMBER && sum->binary.right->number > 0 &&
                  sum->binary.right->number <= STEP_LIMIT;
    return counts ? sum : NULL;
}

typedef struct {
    const Var *var;
    size_t count;
} Assignments;

static bool count_assignment(Stmt *stmt, void *context) {
    Assignments *assignments = context;
    assignments->count +=
        stmt->kind == STMT_ASSIGN && is_variable(stmt->assign.target, assignments->var);
    return false;
}

static size_t assignments_to(Body body, const Var *var) {
    Assignments assignments = {var, 0};
    search_body(&(Search){.stmt = count_assignment, .context = &assignments}, body);
    return assignments.count;
}

// ---- Which loops

typedef struct {
    const Gang *gang;
    const Stmt *loop;
} Candidate;

static bool is_unfit_expr(Expr *expr, void *context) {
    const Gang *gang = ((const Candidate *)context)->gang;
    if (expr->kind == EXPR_VAR)
        return region_declares(gang->region, expr->var)
                   ? !type_is_ordinal(expr->type) && expr->type->kind != TYPE_REAL
                   : !region_is_invariant(gang->region, expr);
    return expr->checked || expr->kind == EXPR_CHECK || expr_is_designator(expr) ||
           (expr->kind == EXPR_CALL && !is_leaf_call(expr));
}

static bool is_unfit_stmt(Stmt *stmt, void *context) {
    const Candidate *candidate = context;
    if (counting_sum(stmt) &&
        assignments_to(candidate->loop->loop.body, stmt->assign.target->var) == 1)
        return !region_declares(candidate->gang->region, stmt->assign.target->var);
    FOR_EACH_EXPR (expr, stmt)
        if (search_expr(&(Search){.expr = is_unfit_expr, .context = context}, *expr))
            return true;
    return stmt != candidate->loop && stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF &&
           stmt->kind != STMT_BLOCK;
}

// A variable that is passed or combined into needs its own type, and cannot be widened.
static bool names_private(Expr *expr, void *region) {
    if (!expr_is_designator(expr))
        FOR_EACH_OPERAND (operand, expr)
            if (operand_is_place(expr, operand_at) &&
                region_declares(region, root_variable(*operand)))
                return true;
    return false;
}

static bool combines_private(Stmt *stmt, void *region) {
    return stmt->kind == STMT_COMBINE &&
           region_declares(region, root_variable(stmt->combine.target));
}

static bool is_real_arithmetic(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_BINARY && expr->type->kind == TYPE_REAL;
}

// Loops on whole numbers alone are mostly short, or divide, and gain nothing.
bool can_mask(const Gang *gang, const Stmt *loop) {
    return (loop->kind == STMT_WHILE || loop->kind == STMT_REPEAT) &&
           !search_stmt(&(Search){.stmt = is_unfit_stmt, .context = &(Candidate){gang, loop}},
                        (Stmt *)loop) &&
           !vector_obstacle(loop->loop.body) &&
           search_stmt(&(Search){.expr = is_real_arithmetic}, (Stmt *)loop) &&
           !search_body(&(Search){combines_private, names_private, (void *)gang->region, false},
                        gang->forall->forall.body);
}

// ---- The rounds

typedef struct {
    Gang *gang;
    Arena *arena;
    const Stmt *loop;
    Var *lane, *is_on;
    Rewriter rewriter; // to a lane's own copies
    Vars copies;
    Body loads, restores, stores, checks;
} Round;

static bool is_read_outside(const Round *round, const Var *var) {
    Body all = round->gang->forall->forall.body;
    Body loop = {(Stmt **)&round->loop, 1, 1};
    return count_uses(all, var) - assignments_to(all, var) >
           count_uses(loop, var) - assignments_to(loop, var);
}

static Expr *lane_of(const Round *round, Var *array) {
    return expr_index(round->arena, expr_var(round->arena, array),
                      expr_var(round->arena, round->lane));
}

static Var *add_copy(Round *round, const char *name, Expr *value) {
    Var *copy = new_scratch(round->arena, name, value->type);
    PUSH(round->arena, &round->copies, copy);
    PUSH(round->arena, &round->loads, stmt_set(round->arena, copy, value));
    return copy;
}

static bool is_unmasked_count(const Round *round, const Var *var) {
    Leaves leaves = leaves_of(round->arena, round->loop->loop.body);
    FOR_EACH (slot, leaves.slots)
        if (counting_sum(**slot) && is_variable((**slot)->assign.target, var))
            return assignments_to(round->loop->loop.body, var) == 1;
    return false;
}

// Lanes of one width need no packing.
static void take_into_lanes(Round *round, const Var *var) {
    Arena *arena = round->arena;
    if (region_definition(round->gang->region, var) &&
        assignments_to(round->loop->loop.body, var) && !is_read_outside(round, var)) {
        PUSH(arena, &round->copies,
             new_scratch(arena, var->name, var->type)); // each round sets it first
        rewrite_as(&round->rewriter, var, expr_var(arena, LAST(round->copies)));
        return;
    }
    bool widens = var->type->kind == TYPE_WHOLE && var->type->size < sizeof(int64_t);
    Var *array = gang_array(round->gang, var, widens ? &type_longint : var->type);
    array->is_scratch = false; // the lanes past the last process compute on zeros
    Var *copy = add_copy(round, var->name, lane_of(round, array));
    rewrite_as(&round->rewriter, var, expr_var(arena, copy));
    if (!assignments_to(round->loop->loop.body, var))
        return;
    bool may_drift = var->type->kind == TYPE_REAL && !is_read_outside(round, var);
    if (!may_drift && !is_unmasked_count(round, var))
        PUSH(arena, &round->restores,
             stmt_set(arena, copy,
                      expr_var(arena, add_copy(round, "before", expr_var(arena, copy)))));
    PUSH(arena, &round->stores, stmt_assign(arena, lane_of(round, array), expr_var(arena, copy)));
}

// A counter adds the mask, and its check moves out of the loop.
static bool adapt_counter(Stmt *stmt, void *context) {
    Round *round = context;
    Arena *arena = round->arena;
    Expr *sum = counting_sum(stmt);
    if (!sum || assignments_to(round->loop->loop.body, stmt->assign.target->var) != 1)
        return false;
    if (stmt->assign.value != sum) {
        Expr *check = stmt->assign.value;
        Expr *first_bad = expr_plus(arena, expr_copy(arena, check->check.high),
                                    expr_copy(arena, sum->binary.right));
        check->check.value =
            expr_binary(arena, OP_MIN, expr_copy(arena, stmt->assign.target), first_bad);
        PUSH(arena, &round->checks, stmt_eval(arena, check));
    }
    stmt->assign.value = sum;
    if (is_unmasked_count(round, stmt->assign.target->var))
        sum->binary.right = expr_times(arena, sum->binary.right, expr_var(arena, round->is_on));
    return false;
}

// The mask is 0 or 1. A comparison gives a vector lane all ones, so one AND of bits joins them.
static Stmt *stay_if(const Round *round, Expr *condition) {
    Arena *arena = round->arena;
    const Type *bits = type_set(arena, type_subrange(arena, &type_cardinal, 0, 63));
    Expr *sides[] = {expr_var(arena, round->is_on),
                     expr_minus(arena, expr_whole(arena, 0), condition)};
    for (size_t k = 0; k < COUNT_OF(sides); k++)
        sides[k] = NEW(arena, Expr, .kind = EXPR_CAST, .type = bits, .operand = sides[k]);
    Expr *both = expr_binary(arena, OP_MULTIPLY, sides[0], sides[1]);
    return stmt_set(arena, round->is_on,
                    NEW(arena, Expr, .kind = EXPR_CAST, .type = &type_longint, .operand = both));
}

static Body lane_body(Round *round, Var *mask, Var *running) {
    Arena *arena = round->arena;
    round->is_on = add_copy(round, "on", lane_of(round, mask));
    VarSet used = free_variables(arena, (Body){(Stmt **)&round->loop, 1, 1});
    FOR_EACH (var, used.list)
        if ((*var)->kind == VAR_LOCAL && region_declares(round->gang->region, *var) &&
            !var_set_has(&round->gang->common, *var))
            take_into_lanes(round, *var);
    rewrite_as(&round->rewriter, round->gang->index,
               expr_plus(arena, expr_var(arena, round->gang->lead), expr_var(arena, round->lane)));

    Stmt *loop = rewrite_stmt(&(Rewriter){.arena = arena}, round->loop);
    search_stmt(&(Search){.stmt = adapt_counter, .context = round}, loop);
    loop = rewrite_stmt(&round->rewriter, loop);
    Body body = round->loads;
    if (loop->kind == STMT_WHILE)
        PUSH(arena, &body, stay_if(round, loop->loop.condition));
    body_append(arena, &body, loop->loop.body);
    if (round->restores.count)
        PUSH(arena, &body,
             stmt_if(
                 arena,
                 expr_binary(arena, OP_EQUAL, expr_var(arena, round->is_on), expr_whole(arena, 0)),
                 round->restores, (Body){0}));
    if (loop->kind == STMT_REPEAT)
        PUSH(arena, &body, stay_if(round, expr_not(arena, loop->loop.condition)));
    body_append(arena, &body, round->stores);
    PUSH(arena, &body, stmt_assign(arena, lane_of(round, mask), expr_var(arena, round->is_on)));
    PUSH(arena, &body,
         stmt_set(arena, running,
                  expr_plus(arena, expr_var(arena, running), expr_var(arena, round->is_on))));
    return body_of(arena, stmt_block(arena, round->copies, body));
}

static Stmt *repeat_until(Arena *arena, Body body, Expr *condition) {
    return NEW(arena, Stmt, .kind = STMT_REPEAT, .loop = {.condition = condition, .body = body});
}

Stmt *masked_loop(Gang *gang, const Stmt *loop, Body *before) {
    Arena *arena = gang->arena;
    Round round = {gang, arena, loop, var_new(arena, VAR_INDEX, "lane", &type_longint),
                   .rewriter = {.arena = arena}};
    Var *is_active = new_scratch(arena, "active", &type_longint);
    Var *mask = gang_array(gang, is_active, &type_longint);
    mask->is_scratch = false;
    PUSH(arena, before, stmt_set(arena, is_active, expr_whole(arena, 1)));

    Var *running = new_scratch(arena, "running", &type_longint);
    Var *rounds = var_new(arena, VAR_LOCAL, "rounds", &type_longint);
    Body one = body_of(arena, stmt_set(arena, running, expr_whole(arena, 0)));
    PUSH(arena, &one, lane_loop(arena, round.lane, gang->size, lane_body(&round, mask, running)));
    LAST(one)->span = loop->span;
    Expr *is_over = expr_binary(arena, OP_EQUAL, expr_var(arena, running), expr_whole(arena, 0));
    if (!round.checks.count)
        return stmt_declare(arena, running, body_of(arena, repeat_until(arena, one, is_over)));

    PUSH(arena, &one,
         stmt_set(arena, rounds, expr_plus(arena, expr_var(arena, rounds), expr_whole(arena, 1))));
    Expr *is_due = expr_binary(arena, OP_EQUAL, expr_var(arena, rounds),
                               expr_whole(arena, ROUNDS_BETWEEN_CHECKS));
    Stmt *some =
        repeat_until(arena, one, expr_binary(arena, OP_OR, expr_copy(arena, is_over), is_due));
    Body body = body_of(arena, stmt_declare(arena, rounds, body_of(arena, some)));
    PUSH(arena, &body, gang_process_loop(gang, round.checks));
    return stmt_declare(arena, running, body_of(arena, repeat_until(arena, body, is_over)));
}
