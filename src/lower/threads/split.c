// Splits off the edges of a strip. Guards such as `IF i + s < n`, and subscripts such as
// `(j + 1) MOD n` or `MAX(j - 1, 0)`, matter only there. The processes in between get a loop
// without them, which needs no mask and no gather.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/leaves.h"
#include "lower/sequence.h"

enum { SIZE_LIMIT = 400 }; // in IR nodes

typedef struct {
    Arena *arena;
    const Region *region;
    Known *known;
    const ForallIndex *index;
    Expr *low, *high; // of the middle
    size_t guards, edges;
    bool has_guessed; // a guard that may hold outside the middle too
    // The last comparison that was settled, and its value in the middle
    const Expr *settled;
    bool is_true, has_others;
} Splitter;

// A whole value that is safe to evaluate ahead, and to add a few of.
static bool is_modest_invariant(const Splitter *splitter, const Expr *expr) {
    return expr->type->kind == TYPE_WHOLE && type_base(expr->type) != &type_longcard &&
           is_harmless(expr) && region_is_invariant(splitter->region, expr) &&
           range_is_modest(range_of(splitter->known, expr));
}

// For `index + offset`: the offset. Else NULL.
static Expr *offset_of(const Splitter *splitter, const Expr *expr) {
    Arena *arena = splitter->arena;
    if (expr->kind == EXPR_VAR && expr->var == splitter->index->var)
        return expr_whole(arena, 0);
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_SUBTRACT || expr->checked ||
        expr->type->kind != TYPE_WHOLE)
        return NULL;
    bool is_sum = expr->binary.op == OP_ADD;
    bool is_swapped = is_sum && is_modest_invariant(splitter, expr->binary.left);
    const Expr *other = is_swapped ? expr->binary.left : expr->binary.right;
    Expr *offset = offset_of(splitter, is_swapped ? expr->binary.right : expr->binary.left);
    if (!offset || !is_modest_invariant(splitter, other))
        return NULL;
    return (is_sum ? expr_plus : expr_minus)(arena, offset, expr_copy(arena, other));
}

// Keeps the middle to where `index + offset` is at least, or at most, `limit + slack`.
static void confine(Splitter *splitter, bool from_above, const Expr *offset, const Expr *limit,
                    Wide slack) {
    Arena *arena = splitter->arena;
    Expr *end =
        expr_plus(arena, expr_minus(arena, expr_copy(arena, limit), expr_copy(arena, offset)),
                  expr_whole(arena, slack));
    Expr **side = from_above ? &splitter->high : &splitter->low;
    *side = expr_binary(arena, from_above ? OP_MIN : OP_MAX, *side, end);
}

// ---- Guards

static BinaryOp negated(BinaryOp op) {
    static const BinaryOp opposites[] = {
        [OP_EQUAL] = OP_UNEQUAL,      [OP_UNEQUAL] = OP_EQUAL,      [OP_LESS] = OP_GREATER_EQUAL,
        [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL, [OP_GREATER_EQUAL] = OP_LESS};
    return opposites[op];
}

// Makes a comparison of the index have the wanted value in the middle. False if it is no such one.
static bool settle_comparison(Splitter *splitter, const Expr *comparison, bool wanted) {
    BinaryOp op = wanted ? comparison->binary.op : negated(comparison->binary.op);
    bool is_mirrored = !offset_of(splitter, comparison->binary.left);
    const Expr *offset =
        offset_of(splitter, is_mirrored ? comparison->binary.right : comparison->binary.left);
    const Expr *limit = is_mirrored ? comparison->binary.left : comparison->binary.right;
    if (!offset || op == OP_EQUAL || !is_modest_invariant(splitter, limit))
        return false;
    bool from_above = (op == OP_LESS || op == OP_LESS_EQUAL) != is_mirrored;
    if (op ==
        OP_UNEQUAL) // a small constant is taken for the lower edge; a wrong guess is only slow
        from_above = limit->kind != EXPR_NUMBER || limit->number > 1;
    splitter->has_guessed |= op == OP_UNEQUAL;
    bool is_strict = op != OP_LESS_EQUAL && op != OP_GREATER_EQUAL;
    confine(splitter, from_above, offset, limit, !is_strict ? 0 : from_above ? -1 : 1);
    return true;
}

// Settles the comparisons that the condition needs in order to have the wanted value.
static size_t settle(Splitter *splitter, Expr *condition, bool wanted) {
    if (condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT)
        return settle(splitter, condition->unary.operand, !wanted);
    if (condition->kind != EXPR_BINARY || condition->binary.op < OP_AND ||
        condition->binary.op == OP_IN)
        return 0;
    if (condition->binary.op == (wanted ? OP_AND : OP_OR))
        return settle(splitter, condition->binary.left, wanted) +
               settle(splitter, condition->binary.right, wanted);
    if (condition->binary.op <= OP_OR || !settle_comparison(splitter, condition, wanted))
        return 0;
    splitter->has_others |= splitter->settled && (splitter->is_true != wanted ||
                                                  !expr_equal(splitter->settled, condition));
    splitter->settled = expr_copy(splitter->arena, condition);
    splitter->is_true = wanted;
    *condition = *expr_boolean(splitter->arena, wanted);
    return 1;
}

// ---- Subscripts

static void unwrap(Splitter *splitter, Expr *remainder) {
    Arena *arena = splitter->arena;
    Expr *value = remainder->binary.left;
    const Expr *period = remainder->binary.right;
    Expr *offset = offset_of(splitter, value);
    if (!offset || !is_modest_invariant(splitter, period))
        return;
    bool is_turned = offset->kind == EXPR_NUMBER && period->kind == EXPR_NUMBER
                         ? 2 * offset->number > period->number
                         : period->kind == EXPR_VAR && mentions(offset, period->var);
    if (period->kind == EXPR_NUMBER &&
        2 * period->number <
            range_of(splitter->known, value).high - range_of(splitter->known, value).low)
        return; // it goes round many times
    if (is_turned) {
        offset = expr_minus(arena, offset, expr_copy(arena, period));
        value = expr_minus(arena, value, expr_copy(arena, period));
    }
    confine(splitter, false, offset, expr_whole(arena, 0), 0);
    confine(splitter, true, offset, period, -1);
    *remainder = *value;
    splitter->edges++;
}

static void unclamp(Splitter *splitter, Expr *clamp) {
    bool is_mirrored = !offset_of(splitter, clamp->binary.left);
    Expr *value = is_mirrored ? clamp->binary.right : clamp->binary.left;
    const Expr *limit = is_mirrored ? clamp->binary.left : clamp->binary.right;
    const Expr *offset = offset_of(splitter, value);
    if (!offset || !is_modest_invariant(splitter, limit))
        return;
    confine(splitter, clamp->binary.op == OP_MIN, offset, limit, 0);
    *clamp = *value;
    splitter->edges++;
}

static void straighten(Splitter *splitter, Expr *subscript) {
    FOR_EACH_OPERAND (operand, subscript)
        straighten(splitter, *operand);
    if (subscript->kind != EXPR_BINARY || subscript->type->kind != TYPE_WHOLE)
        return;
    if (subscript->binary.op == OP_MOD)
        unwrap(splitter, subscript);
    else if (subscript->binary.op == OP_MIN || subscript->binary.op == OP_MAX)
        unclamp(splitter, subscript);
}

static bool simplify_expr(Expr *expr, void *splitter) {
    if (expr->kind == EXPR_INDEX && expr->type->kind != TYPE_ARRAY)
        straighten(splitter, expr->index.index);
    return false;
}

// ---- The loops

// A guard is most often true in the middle, unless it tests for an edge with = or OR.
// Returns whether the processes outside it have nothing to do.
static bool settle_guards(Splitter *splitter, Body body) {
    bool only_guard = false;
    Leaves leaves = leaves_of(splitter->arena, body);
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        if (stmt->kind != STMT_IF)
            continue;
        bool can_fail = may_fail(stmt->branch.condition);
        size_t settled = settle(splitter, stmt->branch.condition, true);
        only_guard =
            leaves.slots.count == 1 && !stmt->branch.otherwise.count && !can_fail && settled;
        settled = settled ? settled : settle(splitter, stmt->branch.condition, false);
        splitter->guards += settled;
    }
    return only_guard;
}

// Where one comparison alone bounds the middle, it has the other value at the edge.
static bool settle_at_edge(Expr *expr, void *context) {
    const Splitter *splitter = context;
    if (expr->kind == EXPR_BINARY && expr_equal(expr, splitter->settled) && !may_fail(expr))
        *expr = *expr_boolean(splitter->arena, !splitter->is_true);
    return false;
}

static Stmt *over(Arena *arena, const Stmt *loop, Body body, Expr *from, Expr *to, Saved *saved) {
    Stmt *part = with_body(arena, loop, body);
    part->count.from = keep_value(saved, "from", from);
    part->count.to = keep_value(saved, "to", to);
    return part;
}

// One copy of the loop runs twice: up to the middle, and after it.
static Stmt *edges_of(Arena *arena, Stmt *loop, const Stmt *middle) {
    Var *side = var_new(arena, VAR_INDEX, "side", &type_longint);
    Saved ends = {.arena = arena};
    Expr *before =
        expr_binary(arena, OP_MIN,
                    expr_minus(arena, expr_copy(arena, middle->count.from), expr_whole(arena, 1)),
                    expr_copy(arena, loop->count.to));
    Stmt *edge =
        over(arena, loop, loop->count.body, expr_copy(arena, loop->count.from), before, &ends);
    Expr *after = expr_binary(
        arena, OP_MAX, expr_plus(arena, expr_copy(arena, middle->count.to), expr_whole(arena, 1)),
        expr_copy(arena, middle->count.from));
    Body second = body_of(arena, stmt_set(arena, edge->count.from->var, after));
    PUSH(arena, &second, stmt_set(arena, edge->count.to->var, expr_copy(arena, loop->count.to)));
    PUSH(arena, &ends.body,
         stmt_if(arena, expr_binary(arena, OP_EQUAL, expr_var(arena, side), expr_whole(arena, 1)),
                 second, (Body){0}));
    PUSH(arena, &ends.body, edge);
    return stmt_for(arena, side, expr_whole(arena, 0), expr_whole(arena, 1),
                    body_of(arena, stmt_block(arena, ends.vars, ends.body)));
}

static Stmt *split(Lowering *lowering, Known *known, const Stmt *forall, Stmt *loop) {
    Arena *arena = lowering->arena;
    Stmt *copy = renamed_copy(arena, loop);
    Body body = copy->count.body;
    Splitter splitter = {arena,
                         region_of(lowering, copy),
                         known,
                         &LAST(forall->forall.indices),
                         expr_copy(arena, loop->count.from),
                         .high = expr_copy(arena, loop->count.to)};
    if (region_traits(splitter.region) ||
        !range_is_modest(range_of(known, expr_var(arena, loop->count.var))))
        return loop;
    bool rest_is_idle = settle_guards(&splitter, body);
    search_body(&(Search){.expr = simplify_expr, .context = &splitter}, body);
    if (!splitter.guards && !splitter.edges)
        return loop;

    Saved saved = {.arena = arena};
    Stmt *middle = over(arena, loop, body, splitter.low, splitter.high, &saved);
    middle->count.from->var->is_bound = middle->count.to->var->is_bound = true;
    PUSH(arena, &saved.body, middle);
    loop->count.is_fallback = !splitter.guards;
    if (!splitter.edges && !splitter.has_guessed && !splitter.has_others)
        search_body(&(Search){.expr = settle_at_edge, .context = &splitter}, loop->count.body);
    if (!rest_is_idle || splitter.edges || splitter.has_guessed)
        PUSH(arena, &saved.body, edges_of(arena, loop, middle));
    note_optimisation(lowering, forall, OPTIMISATION_EDGES_SPLIT);
    return stmt_block(arena, saved.vars, saved.body);
}

static void split_in(Lowering *lowering, Known *known, const Stmt *forall, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        know_indices(lowering->arena, known, stmt);
        if (forall && stmt->kind == STMT_FOR && stmt->count.is_process_loop && is_phase(forall) &&
            is_innermost(stmt) && body_size(stmt->count.body) <= SIZE_LIMIT)
            *slot = split(lowering, known, forall, stmt);
        else
            FOR_EACH_BODY (inner, stmt)
                split_in(lowering, known, stmt->kind == STMT_FORALL ? stmt : forall, *inner);
    }
}

void split_edges(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        split_in(lowering, &(Known){0}, NULL, (*proc)->body);
}
