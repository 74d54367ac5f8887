// Arithmetic on ordinals. Par computes as in mathematics, so each operation is done in a C type
// that holds its operands and its result; the ranges of the IR's types tell which will do.
#include "codegen/c_printer.h"

static const struct {
    const char *name;
    Range range;
} wholes[] = {
    [C_INT32] = {"int32_t", {INT32_MIN, INT32_MAX}},
    [C_UINT32] = {"uint32_t", {0, UINT32_MAX}},
    [C_INT64] = {"int64_t", {INT64_MIN, INT64_MAX}},
    [C_UINT64] = {"uint64_t", {0, UINT64_MAX}},
    [C_WIDE] = {"ParWide", {-((Wide)1 << 126), (Wide)1 << 126}},
};

// ---- Ranges and C types

static Range common_part(Range a, Range b) {
    Range both = {wide_max(a.low, b.low), wide_min(a.high, b.high)};
    return both.low <= both.high ? both : a;
}

Range c_range_of(const Expr *expr) {
    Range range = {expr->type->ordinal.low, expr->type->ordinal.high};
    if (expr->kind == EXPR_NUMBER)
        return (Range){expr->number, expr->number};
    if (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type))
        return common_part(range, c_range_of(expr->operand));
    if (expr->kind == EXPR_CHECK)
        return common_part(
            range, (Range){c_range_of(expr->check.low).low, c_range_of(expr->check.high).high});
    return range;
}

Range c_hull(Range a, Range b) {
    return (Range){wide_min(a.low, b.low), wide_max(a.high, b.high)};
}

bool c_holds(CWhole whole, Range range) {
    return wholes[whole].range.low <= range.low && range.high <= wholes[whole].range.high;
}

CWhole c_holding(Range range) {
    CWhole whole = C_INT32;
    while (whole < C_WIDE && !c_holds(whole, range))
        whole++;
    return whole;
}

CWhole c_whole_of(const Type *type) {
    if (!type_is_ordinal(type))
        return C_OTHER;
    if (type->size < sizeof(int32_t))
        return C_INT32;
    bool is_signed = type_base(type)->ordinal.low < 0;
    if (type->size == sizeof(int32_t))
        return is_signed ? C_INT32 : C_UINT32;
    return is_signed ? C_INT64 : C_UINT64;
}

const char *c_whole_name(CWhole whole) {
    return wholes[whole].name;
}

Code c_number(Printer *p, Wide value) {
    if (value == INT32_MIN)
        return (Code){"INT32_MIN", BINDS_POSTFIX, C_INT32};
    if (value == INT64_MIN)
        return (Code){"INT64_MIN", BINDS_POSTFIX, C_INT64};
    CWhole whole = value > INT64_MAX                         ? C_UINT64
                   : c_holds(C_INT32, (Range){value, value}) ? C_INT32
                                                             : C_INT64;
    return c_code(p, value < 0 ? BINDS_PREFIX : BINDS_POSTFIX, whole, "%s%s",
                  wide_text(p->arena, value), whole == C_UINT64 ? "u" : "");
}

Code c_as(Printer *p, CWhole whole, Code code) {
    if (code.whole == whole)
        return code;
    return c_code(p, BINDS_PREFIX, whole, "(%s)%s", c_whole_name(whole),
                  c_operand(p, code, BINDS_PREFIX));
}

// An operation in the type `work`, with as few casts as C's own conversions allow.
static Code operate(Printer *p, CWhole work, Code left, const char *op, Code right, Binding binds) {
    if (right.whole > work)
        right = c_as(p, work, right);
    if (left.whole > work || right.whole != work)
        left = c_as(p, work, left);
    return c_infix(p, left, op, right, binds);
}

static Range range_of_operands(const Expr *expr) {
    return c_hull(c_range_of(expr->binary.left), c_range_of(expr->binary.right));
}

static bool gives_longcard(const Expr *expr) {
    return c_whole_of(expr->type) == C_UINT64;
}

// ---- Sums and products

static const char *const RING_OPERATORS[] = {"+", "-", "*"};

static Binding ring_binding(BinaryOp op) {
    return op == OP_MULTIPLY ? BINDS_PRODUCT : BINDS_SUM;
}

// Unsigned arithmetic wraps round, and so is right for a result that fits, whatever the operands.
static Code ring_operation(Printer *p, const Expr *expr, Code left, Code right) {
    static const char *const macros[] = {"ADD", "SUB", "MUL"};
    BinaryOp op = expr->binary.op;
    if (expr->checked)
        return c_code(p, BINDS_POSTFIX, gives_longcard(expr) ? C_UINT64 : C_INT64,
                      "PAR_%s%s(%s, %s, %s)", macros[op], gives_longcard(expr) ? "_CARD" : "",
                      left.text, right.text, c_site(p, expr->span));
    CWhole result = c_whole_of(expr->type);
    CWhole signed_type = result <= C_UINT32 ? C_INT32 : C_INT64;
    if (c_holds(signed_type, c_hull(c_range_of(expr), range_of_operands(expr))))
        return operate(p, signed_type, left, RING_OPERATORS[op], right, ring_binding(op));
    CWhole unsigned_type = result <= C_UINT32 ? C_UINT32 : C_UINT64;
    return c_as(p, result,
                operate(p, unsigned_type, left, RING_OPERATORS[op], right, ring_binding(op)));
}

// Addresses have 64 bits, and a narrower subscript would hide from the C compiler that it is
// affine.
static Code subscript(Printer *p, const Expr *expr) {
    if (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type))
        return subscript(p, expr->operand);
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_MULTIPLY || expr->checked ||
        !c_holds(C_INT64, c_hull(c_range_of(expr), range_of_operands(expr))))
        return c_expr(p, expr);
    return operate(p, C_INT64, subscript(p, expr->binary.left), RING_OPERATORS[expr->binary.op],
                   subscript(p, expr->binary.right), ring_binding(expr->binary.op));
}

Code c_offset(Printer *p, const Expr *ordinal, const Expr *low) {
    if (low->kind == EXPR_NUMBER && ordinal->kind == EXPR_NUMBER)
        return c_number(p, ordinal->number - low->number);
    Code code = subscript(p, ordinal);
    if (low->kind == EXPR_NUMBER && low->number == 0)
        return code;
    CWhole work =
        c_holds(C_INT64, c_hull(c_range_of(ordinal), c_range_of(low))) ? C_INT64 : C_UINT64;
    if (low->kind == EXPR_NUMBER && low->number < 0 && low->number > INT64_MIN)
        return operate(p, work, code, "+", c_number(p, -low->number), BINDS_SUM);
    return operate(p, work, code, "-", subscript(p, low), BINDS_SUM);
}

// ---- Divisions

static bool is_power_of_two(const Expr *expr) {
    return expr->kind == EXPR_NUMBER && expr->number > 0 && !(expr->number & (expr->number - 1));
}

// A shift rounds down and a mask is never negative, exactly as DIV and MOD ask.
static Code divide_by_bits(Printer *p, const Expr *expr, Code left, bool is_quotient) {
    Wide divisor = expr->binary.right->number;
    CWhole work = c_holding(c_hull(c_range_of(expr->binary.left), (Range){0, divisor}));
    if (work < left.whole && !p->function->in_vector_loop)
        work = left.whole;
    Wide right = is_quotient ? __builtin_ctzll((uint64_t)divisor) : divisor - 1;
    return c_infix(p, c_as(p, work, left), is_quotient ? ">>" : "&", c_number(p, right),
                   BINDS_BITS);
}

static Code divide_any(Printer *p, const Expr *expr, Code left, Code right) {
    static const char *const names[] = {"PAR_QUOTIENT", "PAR_REM", "PAR_DIV", "PAR_MOD"};
    bool is_unsigned = gives_longcard(expr) || range_of_operands(expr).high > INT64_MAX;
    CWhole whole = is_unsigned ? C_UINT64 : C_INT64;
    return c_code(p, BINDS_POSTFIX, whole, "PAR_DIVIDE(%s, %s, %s, %s, %s)", c_whole_name(whole),
                  names[expr->binary.op - OP_DIVIDE], left.text, right.text, c_site(p, expr->span));
}

static Code division(Printer *p, const Expr *expr, Code left, Code right) {
    BinaryOp op = expr->binary.op;
    Range dividends = c_range_of(expr->binary.left);
    Range divisors = c_range_of(expr->binary.right);
    Range both = c_hull(dividends, divisors);
    bool is_quotient = op == OP_DIVIDE || op == OP_DIV;
    bool rounds_down = op == OP_DIV || op == OP_MOD;
    bool is_natural = both.low >= 0;
    if (divisors.low < 0 || (!is_natural && (gives_longcard(expr) || !c_holds(C_INT64, both))))
        return divide_any(p, expr, left, right);
    if (is_power_of_two(expr->binary.right) && (is_natural || rounds_down))
        return divide_by_bits(p, expr, left, is_quotient);
    if (expr->checked && divisors.low == 0)
        right = c_code(p, BINDS_POSTFIX, right.whole, "PAR_DIVISOR(%s, %s)", right.text,
                       c_site(p, expr->span));
    CWhole work = c_holds(C_INT32, both) ? C_INT32 : C_INT64;
    if (is_natural)
        work = c_holds(C_UINT32, both) ? C_UINT32 : C_UINT64;
    if (is_natural || !rounds_down)
        return operate(p, work, left, is_quotient ? "/" : "%", right, BINDS_PRODUCT);
    return c_code(p, BINDS_POSTFIX, work, "par_%s%s(%s, %s)", is_quotient ? "div" : "mod",
                  work == C_INT32 ? "32" : "", left.text, right.text);
}

// ---- Comparisons

static CWhole comparing_type(const Printer *p, const Expr *expr, Code left, Code right) {
    Range both = range_of_operands(expr);
    CWhole usual = left.whole > right.whole ? left.whole : right.whole;
    return c_holds(usual, both) && !p->function->in_vector_loop ? usual : c_holding(both);
}

static Code extreme(Printer *p, const Expr *expr, Code left, Code right) {
    bool is_min = expr->binary.op == OP_MIN;
    if (expr->type->kind == TYPE_BOOLEAN)
        return c_infix(p, left, is_min ? "&" : "|", right, BINDS_BITS);
    CWhole work = comparing_type(p, expr, left, right);
    if (expr->checked && gives_longcard(expr) && range_of_operands(expr).low < 0)
        return c_code(p, BINDS_POSTFIX, C_UINT64, "PAR_CHOOSE_CARD(%s, %s, %s, %s)",
                      is_min ? "MIN" : "MAX", left.text, right.text, c_site(p, expr->span));
    Code code = c_code(p, BINDS_POSTFIX, work, "PAR_%s(%s, %s, %s)", is_min ? "MIN" : "MAX",
                       c_whole_name(work), left.text, right.text);
    return work == C_WIDE ? c_as(p, c_whole_of(expr->type), code) : code;
}

static Code operation(Printer *p, const Expr *expr, Code left) {
    BinaryOp op = expr->binary.op;
    Code right = c_expr(p, expr->binary.right);
    if (op <= OP_MULTIPLY)
        return ring_operation(p, expr, left, right);
    if (op <= OP_MOD)
        return division(p, expr, left, right);
    if (op <= OP_MAX)
        return extreme(p, expr, left, right);
    return operate(p, comparing_type(p, expr, left, right), left, c_comparison_operator(op), right,
                   BINDS_COMPARISON);
}

// ---- Chains of operations

enum { LONGEST_NESTED_CHAIN = 8 };

static bool is_arithmetic(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->binary.op <= OP_MAX;
}

static Code link_of_chain(Printer *p, Text *text, const Expr *expr) {
    if (!is_arithmetic(expr))
        return c_expr(p, expr);
    Code code = operation(p, expr, link_of_chain(p, text, expr->binary.left));
    const char *name = c_new_name(p, "partial");
    c_append(p, text, "%s %s = %s; ", c_whole_name(code.whole), name, code.text);
    return (Code){name, BINDS_POSTFIX, code.whole};
}

// A long chain goes step by step, as C compilers are very slow on deeply nested macros.
Code c_whole_binary(Printer *p, const Expr *expr) {
    size_t length = 0;
    for (const Expr *link = expr; is_arithmetic(link); link = link->binary.left)
        length++;
    if (length <= LONGEST_NESTED_CHAIN)
        return operation(p, expr, c_expr(p, expr->binary.left));
    Text steps = {0};
    size_t scope = c_begin_scope(p);
    Code result = link_of_chain(p, &steps, expr);
    c_end_scope(p, scope);
    return c_code(p, BINDS_POSTFIX, result.whole, "({ %s%s; })", steps.items, result.text);
}

// ---- Unary operators

static Code negation(Printer *p, const Expr *expr, Code operand) {
    if (expr->checked)
        return c_code(p, BINDS_POSTFIX, gives_longcard(expr) ? C_UINT64 : C_INT64,
                      "PAR_NEGATE%s(%s, %s)", gives_longcard(expr) ? "_CARD" : "", operand.text,
                      c_site(p, expr->span));
    Range both = c_hull(c_range_of(expr), c_range_of(expr->unary.operand));
    CWhole work = c_holds(C_INT32, both) ? C_INT32 : c_holds(C_INT64, both) ? C_INT64 : C_UINT64;
    Code code =
        c_code(p, BINDS_PREFIX, work, "-%s", c_operand(p, c_as(p, work, operand), BINDS_POSTFIX));
    return work == C_UINT64 ? c_as(p, c_whole_of(expr->type), code) : code;
}

static Code absolute_value(Printer *p, const Expr *expr, Code operand) {
    Range range = c_range_of(expr->unary.operand);
    if (range.low >= 0)
        return operand;
    if (expr->checked)
        return c_code(p, BINDS_POSTFIX, C_INT64, "PAR_ABS(%s, %s)", operand.text,
                      c_site(p, expr->span));
    if (c_holds(C_INT32, c_hull(range, c_range_of(expr))))
        return c_code(p, BINDS_POSTFIX, C_INT32, "__builtin_abs(%s)", operand.text);
    return c_code(p, BINDS_POSTFIX, C_INT64, "__builtin_llabs(%s)", operand.text);
}

Code c_whole_unary(Printer *p, const Expr *expr) {
    Code operand = c_expr(p, expr->unary.operand);
    switch (expr->unary.op) {
    case OP_NEGATE: return negation(p, expr, operand);
    case OP_ABS: return absolute_value(p, expr, operand);
    case OP_NOT:
        return c_code(p, BINDS_PREFIX, C_INT32, "!%s", c_operand(p, operand, BINDS_PREFIX));
    case OP_ODD:
        operand = c_as(p, operand.whole == C_UINT32 ? C_UINT32 : C_INT32, operand);
        return c_infix(p, operand, "&", c_number(p, 1), BINDS_BITS);
    case OP_CAP: break;
    }
    return c_code(p, BINDS_POSTFIX, C_INT32, "par_cap(%s)", operand.text);
}
