#include "lower/analysis/interval.h"

#include "ir/walk.h"

#include <limits.h>

// No machine holds an array with more elements.
#define LENGTH_LIMIT ((Wide)1 << 48)
// Beyond every whole type, and safe to add to.
#define HUGE ((Wide)1 << 100)

static const Range ANYTHING = {-HUGE, HUGE};

// A small set counts as the number that its bits spell.
static bool is_bits(const Type *type) {
    return type && type->kind == TYPE_SET && type->size <= sizeof(uint64_t);
}

Range range_of_type(const Type *type) {
    if (is_bits(type))
        return (Range){0, ((Wide)1 << CHAR_BIT * type->size) - 1};
    return type && type_is_ordinal(type) ? (Range){type->ordinal.low, type->ordinal.high}
                                         : ANYTHING;
}

bool range_within(Range inner, Range outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

bool range_is_modest(Range range) {
    return range_within(range, (Range){-((Wide)1 << 56), (Wide)1 << 56});
}

// An empty intersection means that the code fails or is never reached, so any answer is right.
static Range intersect(Range a, Range b) {
    Range both = {wide_max(a.low, b.low), wide_min(a.high, b.high)};
    return both.low <= both.high ? both : b;
}

void know(Arena *arena, Known *known, const Var *var, Range range) {
    range = intersect(range, range_of_type(var->type));
    map_put(arena, &known->ranges, var, arena_copy(arena, &range, sizeof range));
}

static void know_between(Arena *arena, Known *known, const Var *var, const Expr *low,
                         const Expr *high) {
    know(arena, known, var, (Range){range_of(known, low).low, range_of(known, high).high});
}

void know_indices(Arena *arena, Known *known, const Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
        stmt->assign.target->var->is_bound) {
        know(arena, known, stmt->assign.target->var, range_of(known, stmt->assign.value));
    } else if (stmt->kind == STMT_FOR) {
        bool is_up = stmt->count.step > 0;
        know_between(arena, known, stmt->count.var, is_up ? stmt->count.from : stmt->count.to,
                     is_up ? stmt->count.to : stmt->count.from);
    } else if (stmt->kind == STMT_FORALL) {
        FOR_EACH (index, stmt->forall.indices)
            know_between(arena, known, index->var, index->low, index->high);
        const ForallIndex *last = &LAST(stmt->forall.indices);
        if (stmt->forall.first) {
            know_between(arena, known, stmt->forall.first, last->low, last->high);
            know_between(arena, known, stmt->forall.last, last->low, last->high);
        }
    }
}

static Wide magnitude(Range range) {
    return wide_max(-range.low, range.high);
}

static Wide product(Wide a, Wide b) {
    Wide size = wide_max(a, -a);
    if (size && wide_max(b, -b) > HUGE / size)
        return (a < 0) == (b < 0) ? HUGE : -HUGE;
    return a * b;
}

static Range spanning(Wide a, Wide b, Wide c, Wide d) {
    return (Range){wide_min(wide_min(a, b), wide_min(c, d)),
                   wide_max(wide_max(a, b), wide_max(c, d))};
}

static Range of_division(BinaryOp op, Range a, Range b) {
    if (op == OP_MOD || (op == OP_REM && a.low >= 0))
        return (Range){0, wide_min(wide_max(magnitude(b) - 1, 0), a.low >= 0 ? a.high : HUGE)};
    if (op == OP_REM)
        return (Range){-magnitude(b), magnitude(b)};
    b.low = b.low == 0 ? 1 : b.low;
    if (b.low > 0 && b.high >= b.low && (op == OP_DIV || a.low >= 0))
        return spanning(wide_div(a.low, b.low), wide_div(a.low, b.high), wide_div(a.high, b.low),
                        wide_div(a.high, b.high));
    return (Range){-magnitude(a), magnitude(a)};
}

static Range of_binary(BinaryOp op, Range a, Range b) {
    if (op == OP_ADD)
        return (Range){a.low + b.low, a.high + b.high};
    if (op == OP_SUBTRACT)
        return (Range){a.low - b.high, a.high - b.low};
    if (op == OP_MULTIPLY)
        return spanning(product(a.low, b.low), product(a.low, b.high), product(a.high, b.low),
                        product(a.high, b.high));
    if (op == OP_MIN)
        return (Range){wide_min(a.low, b.low), wide_min(a.high, b.high)};
    if (op == OP_MAX)
        return (Range){wide_max(a.low, b.low), wide_max(a.high, b.high)};
    return op <= OP_MOD ? of_division(op, a, b) : (Range){0, 1};
}

static Range of_bits(BinaryOp op, Range a, Range b) {
    if (op == OP_MULTIPLY || op == OP_SUBTRACT)
        return (Range){0, op == OP_MULTIPLY ? wide_min(a.high, b.high) : a.high};
    Wide all_ones = 0;
    while (all_ones < wide_max(a.high, b.high))
        all_ones = 2 * all_ones + 1;
    return (Range){0, all_ones};
}

// Bits that spell a number which both types have mean the same in both.
static Range of_cast(const Expr *cast, Range operand) {
    Range holds = range_of_type(type_base(cast->type));
    return operand.low >= 0 && range_within(operand, holds) ? operand : holds;
}

// As in mathematics, before the result has to fit its type.
static Range exact_range(const Expr *expr, const Range operands[3]) {
    Range first = operands[0];
    if (expr->kind == EXPR_NUMBER)
        return (Range){expr->number, expr->number};
    if (expr->kind == EXPR_CAST)
        return of_cast(expr, first);
    if (expr->kind == EXPR_BINARY && is_bits(expr->type))
        return of_bits(expr->binary.op, first, operands[1]);
    if (expr->kind == EXPR_BINARY)
        return of_binary(expr->binary.op, first, operands[1]);
    if (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE)
        return (Range){-first.high, -first.low};
    if (expr->kind == EXPR_UNARY && expr->unary.op == OP_ABS)
        return (Range){0, magnitude(first)};
    if (expr->kind == EXPR_CHECK)
        return intersect((Range){operands[1].low, operands[2].high}, first);
    return expr->kind == EXPR_CONVERT ? first : ANYTHING;
}

Range range_of_node(const Known *known, const Expr *expr, const Range operands[3]) {
    if (!expr->type || !(type_is_ordinal(expr->type) || is_bits(expr->type)))
        return ANYTHING;
    if (expr->kind != EXPR_VAR)
        return intersect(exact_range(expr, operands), range_of_type(expr->type));
    const Range *range = NULL;
    for (; known && !range; known = known->outer)
        range = map_get(&known->ranges, expr->var);
    return range                          ? *range
           : expr->var->kind == VAR_BOUND ? (Range){-1, LENGTH_LIMIT}
                                          : range_of_type(expr->type);
}

Range range_of(const Known *known, const Expr *expr) {
    Range operands[3] = {ANYTHING, ANYTHING, ANYTHING};
    if (expr->kind >= EXPR_UNARY && expr->kind <= EXPR_CHECK)
        FOR_EACH_OPERAND (operand, expr)
            operands[operand_at] = range_of(known, *operand);
    return range_of_node(known, expr, operands);
}

bool check_is_idle(const Expr *expr, const Range operands[3]) {
    if (expr->kind == EXPR_CHECK)
        return range_within(operands[0], (Range){operands[1].high, operands[2].low});
    if (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY)
        return false;
    bool divides =
        expr->kind == EXPR_BINARY && expr->binary.op >= OP_DIVIDE && expr->binary.op <= OP_MOD;
    bool overflows_in_c = operands[0].low <= INT64_MIN && operands[1].low <= -1; // MIN / -1
    if (divides && ((operands[1].low <= 0 && operands[1].high >= 0) || overflows_in_c))
        return false;
    return range_within(exact_range(expr, operands), range_of_type(expr->type));
}
