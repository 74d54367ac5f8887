#include "interp/operators.h"

#include "interp/message.h"
#include "interp/value.h"

#include <math.h>

static const char *const spellings[] = {
    [OP_ADD] = "+",   [OP_SUBTRACT] = "-", [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/", [OP_REM] = "REM",
    [OP_DIV] = "DIV", [OP_MOD] = "MOD",    [OP_MIN] = "MIN",    [OP_MAX] = "MAX",
};

// ---- One operand

static Wide unary_on_ordinal(UnaryOp op, Wide a) {
    switch (op) {
    case OP_NEGATE: return -a;
    case OP_ABS: return a < 0 ? -a : a;
    case OP_NOT: return !a;
    case OP_ODD: return a & 1;
    case OP_CAP: break;
    }
    return a >= 'a' && a <= 'z' ? a - 'a' + 'A' : a;
}

void operate_unary(const Group *group, const Expr *expr, Value *values) {
    UnaryOp op = expr->unary.op;
    for (size_t k = 0; k < group->count; k++) {
        if (expr->type->kind == TYPE_REAL) {
            values[k].real = op == OP_NEGATE ? -values[k].real : fabs(values[k].real);
            continue;
        }
        Wide result = unary_on_ordinal(op, values[k].whole);
        if (expr->checked && !value_fits(expr->type, result))
            member_fail(group, k, expr->span, "overflow: %s(%s) does not fit %s",
                        op == OP_NEGATE ? "-" : "ABS",
                        wide_text(group->machine->arena, values[k].whole), expr->type->name);
        values[k].whole = result;
    }
}

static Wide truncated(const Group *group, size_t member, const Expr *expr, double real) {
    if (!(fabs(real) < 0x1p65) || !value_fits(type_base(expr->type), (Wide)real))
        member_fail(group, member, expr->span, "the real %g has no whole value in %s",
                    isnan(real) ? NAN : real, type_base(expr->type)->name);
    return (Wide)real;
}

void operate_convert(const Group *group, const Expr *expr, Value *values) {
    bool from_real = expr->operand->type->kind == TYPE_REAL;
    bool to_real = expr->type->kind == TYPE_REAL;
    bool to_single = expr->type->size == sizeof(float);
    for (size_t k = 0; k < group->count; k++) {
        Value value = values[k];
        if (from_real && to_real)
            values[k].real = to_single ? (float)value.real : value.real;
        else if (to_real)
            values[k].real = to_single ? (float)value.whole : (double)value.whole;
        else if (from_real)
            values[k].whole = truncated(group, k, expr, value.real);
    }
}

void operate_cast(const Group *group, const Expr *expr, Value *values) {
    Pool *pool = &group->machine->pool;
    const Type *from = expr->operand->type;
    Value bits = {.bytes = pool_take(pool, from->size), .size = from->size};
    for (size_t k = 0; k < group->count; k++) {
        value_store(from, bits, values[k]);
        if (!value_is_scalar(from))
            pool_give(pool, values[k].bytes, values[k].size);
        values[k] = value_load(pool, expr->type, bits);
    }
    pool_give(pool, bits.bytes, bits.size);
}

// ---- Two operands

static bool is_comparison(BinaryOp op) {
    return op >= OP_EQUAL && op <= OP_GREATER_EQUAL;
}

// NaNs and sets are ordered only in part, so neither "at most" nor "at least" need hold.
static inline bool compared(BinaryOp op, bool at_most, bool at_least) {
    static const bool outcomes[][2][2] = {
        [OP_EQUAL] = {{0, 0}, {0, 1}},   [OP_UNEQUAL] = {{1, 1}, {1, 0}},
        [OP_LESS] = {{0, 0}, {1, 0}},    [OP_LESS_EQUAL] = {{0, 0}, {1, 1}},
        [OP_GREATER] = {{0, 1}, {0, 0}}, [OP_GREATER_EQUAL] = {{0, 1}, {0, 1}},
    };
    return outcomes[op][at_most][at_least];
}

// False if the result is too large even for a Wide.
static inline bool whole_result(BinaryOp op, Wide a, Wide b, Wide *result) {
    if (op == OP_MULTIPLY)
        return !__builtin_mul_overflow(a, b, result);
    *result = op == OP_ADD        ? a + b
              : op == OP_SUBTRACT ? a - b
              : op == OP_MOD      ? wide_mod(a, b)
              : op == OP_DIV      ? wide_div(a, b)
              : op == OP_DIVIDE   ? a / b
              : op == OP_REM      ? a % b
              : op == OP_MIN      ? wide_min(a, b)
                                  : wide_max(a, b);
    return true;
}

static _Noreturn void fail_overflow(const Group *group, size_t member, const Expr *expr, Wide a,
                                    Wide b) {
    BinaryOp op = expr->binary.op;
    const char *left = wide_text(group->machine->arena, a);
    const char *right = wide_text(group->machine->arena, b);
    if (op == OP_MIN || op == OP_MAX)
        member_fail(group, member, expr->span, "overflow: %s(%s, %s) does not fit %s",
                    spellings[op], left, right, expr->type->name);
    member_fail(group, member, expr->span, "overflow: %s %s %s does not fit %s", left,
                spellings[op], right, expr->type->name);
}

static void on_ordinals(const Group *group, const Expr *expr, Value *left, const Value *right) {
    BinaryOp op = expr->binary.op;
    bool divides = op >= OP_DIVIDE && op <= OP_MOD;
    for (size_t k = 0; k < group->count; k++) {
        Wide a = left[k].whole;
        Wide b = right[k].whole;
        if (is_comparison(op))
            left[k].whole = compared(op, a <= b, a >= b);
        else if (divides && b == 0)
            member_fail(group, k, expr->span, "division by zero");
        else if (!whole_result(op, a, b, &left[k].whole) ||
                 (expr->checked && !value_fits(expr->type, left[k].whole)))
            fail_overflow(group, k, expr, a, b);
    }
}

double operate_real(BinaryOp op, const Type *type, double a, double b) {
    if (op == OP_MIN || op == OP_MAX) {
        if (isnan(a) || isnan(b))
            return NAN;
        bool a_is_lower = a < b || (a == b && signbit(a));
        return a_is_lower == (op == OP_MIN) ? a : b;
    }
    double result = op == OP_ADD        ? a + b
                    : op == OP_SUBTRACT ? a - b
                    : op == OP_MULTIPLY ? a * b
                                        : a / b;
    // A double has over twice a single's digits, so rounding twice gives what rounding once does.
    return type->size == sizeof(float) ? (float)result : result;
}

static void on_reals(const Group *group, const Expr *expr, Value *left, const Value *right) {
    BinaryOp op = expr->binary.op;
    for (size_t k = 0; k < group->count; k++) {
        double a = left[k].real;
        double b = right[k].real;
        if (is_comparison(op))
            left[k].whole = compared(op, a <= b, a >= b);
        else
            left[k].real = operate_real(op, expr->type, a, b);
    }
}

static bool is_subset(Value a, Value b) {
    for (size_t at = 0; at < a.size; at++)
        if (a.bytes[at] & ~b.bytes[at])
            return false;
    return true;
}

static void on_sets(const Group *group, BinaryOp op, Value *left, const Value *right) {
    for (size_t k = 0; k < group->count; k++) {
        Value a = left[k];
        Value b = right[k];
        if (is_comparison(op)) {
            left[k].whole = compared(op, is_subset(a, b), is_subset(b, a));
            pool_give(&group->machine->pool, a.bytes, a.size);
            continue;
        }
        for (size_t at = 0; at < a.size; at++)
            a.bytes[at] = (char)(op == OP_ADD        ? a.bytes[at] | b.bytes[at]
                                 : op == OP_SUBTRACT ? a.bytes[at] & ~b.bytes[at]
                                 : op == OP_MULTIPLY ? a.bytes[at] & b.bytes[at]
                                                     : a.bytes[at] ^ b.bytes[at]);
    }
}

static void on_pointers(const Group *group, BinaryOp op, Value *left, const Value *right) {
    for (size_t k = 0; k < group->count; k++) {
        uintptr_t a = (uintptr_t)left[k].pointer;
        uintptr_t b = (uintptr_t)right[k].pointer;
        left[k].whole = compared(op, a <= b, a >= b);
    }
}

void operate_binary(const Group *group, const Expr *expr, Value *left, Value *right) {
    const Type *type = expr->binary.right->type;
    if (expr->binary.op == OP_IN) {
        for (size_t k = 0; k < group->count; k++)
            left[k].whole = value_set_has(type, right[k].bytes, left[k].whole);
    } else if (type->kind == TYPE_REAL) {
        on_reals(group, expr, left, right);
    } else if (type->kind == TYPE_SET) {
        on_sets(group, expr->binary.op, left, right);
    } else if (type->kind == TYPE_POINTER || type->kind == TYPE_PROC) {
        on_pointers(group, expr->binary.op, left, right);
    } else {
        on_ordinals(group, expr, left, right);
    }
    column_discard(group, right, type);
}
