// Whole numbers. Subscripts and counts are kept as sums in their simplest form, so that lowering
// sees `u[i - 1]`, and so that two sections can be seen to have the same length.
#include "ir/walk.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/fortran/code.h"

enum { DEEPEST_ESTIMATE = 6, MOST_TERMS = 8 };

Expr *whole(Translator *t, Wide number) {
    return placed(expr_whole(t->arena, number), t->at.span);
}

Expr *as_long(Translator *t, Expr *number) {
    return expr_convert(t->arena, &type_longint, number);
}

bool is_whole_constant(const Expr *expr, Wide number) {
    return expr->kind == EXPR_NUMBER && expr->number == number;
}

// ---- Operations

// No value of the expression is further from zero, unless the answer is INT64_MAX or more.
static Wide magnitude(const Expr *expr, int depth) {
    Range range = static_range(expr);
    Wide bound = wide_max(-range.low, range.high);
    if (depth == 0)
        return bound;
    if (expr->kind == EXPR_UNARY ||
        (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type)))
        return wide_min(bound, magnitude(*expr_operand(expr, 0), depth - 1));
    if (expr->kind != EXPR_BINARY)
        return bound;
    Wide left = wide_min(magnitude(expr->binary.left, depth - 1), INT64_MAX);
    Wide right = wide_min(magnitude(expr->binary.right, depth - 1), INT64_MAX);
    BinaryOp op = expr->binary.op;
    return op <= OP_SUBTRACT   ? left + right
           : op == OP_MULTIPLY ? left * right
                               : wide_max(left, right);
}

Expr *operate(Translator *t, BinaryOp op, Expr *left, Expr *right) {
    Expr *result = apply_binary(t->checker, op, left, right, t->at.span);
    if (result->kind == EXPR_BINARY && result->checked && op <= OP_MULTIPLY) {
        Wide a = wide_min(magnitude(left, DEEPEST_ESTIMATE), INT64_MAX);
        Wide b = wide_min(magnitude(right, DEEPEST_ESTIMATE), INT64_MAX);
        result->checked = (op == OP_MULTIPLY ? a * b : a + b) >= INT64_MAX;
    }
    return result;
}

Expr *operate_on(Translator *t, UnaryOp op, Expr *operand) {
    Expr *result = apply_unary(t->checker, op, operand, t->at.span);
    result->checked = result->checked && magnitude(operand, DEEPEST_ESTIMATE) >= INT64_MAX;
    return result;
}

// ---- Sums

typedef struct {
    struct {
        Expr *expr;
        Wide factor;
    } terms[MOST_TERMS];
    size_t count;
    Wide constant;
} Sum;

static bool is_modest(Wide number) {
    return number >= INT32_MIN && number <= INT32_MAX;
}

// False if the sum gets too long.
static bool add_term(Sum *sum, Expr *expr, Wide factor) {
    if (!is_modest(factor))
        return false;
    if (expr->kind == EXPR_NUMBER) {
        sum->constant += factor * expr->number;
        return sum->constant >= -INT64_MAX && sum->constant <= INT64_MAX;
    }
    if (expr->kind == EXPR_CONVERT && expr->operand->type->kind == TYPE_WHOLE)
        return add_term(sum, expr->operand, factor);
    if (expr->kind == EXPR_BINARY && !expr->checked) {
        Expr *left = expr->binary.left;
        Expr *right = expr->binary.right;
        BinaryOp op = expr->binary.op;
        if (op <= OP_SUBTRACT)
            return add_term(sum, left, factor) &&
                   add_term(sum, right, op == OP_ADD ? factor : -factor);
        if (op == OP_MULTIPLY && left->kind == EXPR_NUMBER)
            return add_term(sum, right, factor * left->number);
        if (op == OP_MULTIPLY && right->kind == EXPR_NUMBER)
            return add_term(sum, left, factor * right->number);
    }
    size_t k = 0;
    while (k < sum->count && !expr_equal(sum->terms[k].expr, expr))
        k++;
    if (k == MOST_TERMS)
        return false;
    sum->count += k == sum->count;
    sum->terms[k].expr = expr;
    sum->terms[k].factor += factor;
    return true;
}

Expr *simplified(Translator *t, Expr *number) {
    Sum sum = {0};
    if (!add_term(&sum, number, 1))
        return number;
    Expr *result = NULL;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (size_t k = 0; k < sum.count; k++) {
            Wide factor = sign * sum.terms[k].factor;
            if (factor <= 0)
                continue;
            if (!result && sign < 0) {
                result = whole(t, sum.constant);
                sum.constant = 0;
            }
            Expr *term = expr_times(t->arena, whole(t, factor), sum.terms[k].expr);
            result = result ? expr_binary(t->arena, sign > 0 ? OP_ADD : OP_SUBTRACT, result, term)
                            : term;
        }
    return result ? expr_plus(t->arena, result, whole(t, sum.constant)) : whole(t, sum.constant);
}

Expr *sum_of(Translator *t, Expr *left, Expr *right) {
    return simplified(t, expr_binary(t->arena, OP_ADD, left, right));
}

Expr *difference_of(Translator *t, Expr *left, Expr *right) {
    return simplified(t, expr_binary(t->arena, OP_SUBTRACT, left, right));
}

Expr *shifted(Translator *t, Expr *number, Wide amount) {
    return sum_of(t, number, whole(t, amount));
}

Expr *product_of(Translator *t, Expr *left, Expr *right) {
    return expr_times(t->arena, left, right);
}

Expr *at_least_zero(Translator *t, Expr *count) {
    bool is_clamped = count->kind == EXPR_BINARY && count->binary.op == OP_MAX &&
                      is_whole_constant(count->binary.right, 0);
    return is_clamped ? count : operate(t, OP_MAX, count, whole(t, 0));
}

void emit_check(Translator *t, CheckKind kind, Expr *value, Expr *low, Expr *high,
                const char *subject) {
    value = placed(expr_copy_node(t->arena, value), t->at.span);
    Expr *check = range_checked(t->checker, kind, value, low, high, &type_longint, subject);
    if (check != value)
        emit_eval(t, check);
}

// ---- Arrays

const Type *vector_type(Translator *t, const Type *element, Expr *low, Expr *high) {
    return array_type(t, element, 1, &(Bounds){.low = low, .high = high});
}

const Type *array_type(Translator *t, const Type *element, int rank, const Bounds *bounds) {
    for (int k = 0; k < rank; k++) {
        Expr *low = expr_copy(t->arena, as_long(t, bounds[k].low));
        Expr *high = expr_copy(t->arena, as_long(t, bounds[k].high));
        if (low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER)
            high->number = wide_max(high->number, low->number - 1);
        Type *type = type_array(t->arena, low, high, element);
        type->array.allocator = bounds[k].allocator;
        element = type;
    }
    return element;
}

Expr *view_of(Translator *t, Expr *designator, const Type *type) {
    return expr_deref(t->arena, expr_address(t->arena, designator), type);
}
