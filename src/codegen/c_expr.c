// Expressions: constants, designators, conversions, and the operators that C has as they are.
#include "codegen/c_printer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_single(const Type *type) {
    return type->size == sizeof(float);
}

// ---- Constants

static Code ordinal_constant(Printer *p, const Expr *expr) {
    Wide value = expr->number;
    if (expr->type->kind == TYPE_BOOLEAN)
        return (Code){value ? "true" : "false", BINDS_POSTFIX, C_INT32};
    if (expr->type->kind == TYPE_CHAR && value >= ' ' && value <= '~' && value != '\'' &&
        value != '\\')
        return c_code(p, BINDS_POSTFIX, C_INT32, "'%c'", (char)value);
    return c_number(p, value);
}

// The fewest digits that give the same number back.
static const char *real_digits(Printer *p, double value, bool single) {
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        const char *text = arena_format(p->arena, "%.*g", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return text;
    }
}

static Code real_constant(Printer *p, const Expr *expr) {
    bool single = is_single(expr->type);
    double value = single ? (float)expr->real : expr->real;
    const char *sign = signbit(value) ? "-" : "";
    const char *suffix = single ? "f" : "";
    if (isnan(value))
        return c_code(p, BINDS_PREFIX, C_OTHER, "%s__builtin_nan%s(\"\")", sign, suffix);
    if (isinf(value))
        return c_code(p, BINDS_PREFIX, C_OTHER, "%s__builtin_inf%s()", sign, suffix);
    const char *digits = real_digits(p, value, single);
    return c_code(p, *sign ? BINDS_PREFIX : BINDS_POSTFIX, C_OTHER, "%s%s%s", digits,
                  strpbrk(digits, ".e") ? "" : ".0", suffix);
}

static Code string_constant(Printer *p, const Expr *expr) {
    const char *literal = c_quote(p, expr->string.bytes, expr->string.length);
    if (expr->type->size <= expr->string.length)
        return c_code(p, BINDS_PREFIX, C_OTHER, "(uint8_t *)%s", literal);
    return c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_PADDED(%zu, %s)", expr->type->size + 1, literal);
}

// ---- Designators

static Code followed(Printer *p, Code pointer, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return pointer;
    return c_code(p, BINDS_PREFIX, c_whole_of(type), "*%s", c_operand(p, pointer, BINDS_PREFIX));
}

static Code pointer_of_dereference(Printer *p, const Expr *expr) {
    Code pointer = c_expr(p, expr->operand);
    if (expr->checked)
        pointer = c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_FOLLOW(%s, %s)", pointer.text,
                         c_site(p, expr->span));
    const char *wanted = c_declare_pointer(p, expr->type, "");
    if (expr->operand->kind != EXPR_NIL && strcmp(wanted, c_type(p, expr->operand->type)) == 0)
        return pointer;
    return c_code(p, BINDS_PREFIX, C_OTHER, "(%s)%s", wanted, c_operand(p, pointer, BINDS_PREFIX));
}

static bool is_reached_by_pointer(Printer *p, const Expr *designator) {
    return designator->kind == EXPR_DEREF ||
           (designator->kind == EXPR_VAR && c_access(p, designator->var).is_pointer);
}

Code c_address(Printer *p, const Expr *designator) {
    if (designator->type->kind == TYPE_ARRAY)
        return c_expr(p, designator);
    if (designator->kind == EXPR_DEREF)
        return pointer_of_dereference(p, designator);
    if (is_reached_by_pointer(p, designator))
        return (Code){c_access(p, designator->var).name, BINDS_POSTFIX, C_OTHER};
    return c_code(p, BINDS_PREFIX, C_OTHER, "&%s", c_expr(p, designator).text);
}

static Code variable(Printer *p, const Var *var) {
    Access access = c_access(p, var);
    Code name = {access.name, BINDS_POSTFIX, access.whole};
    return access.is_pointer ? followed(p, name, var->type) : name;
}

static Code element(Printer *p, const Expr *expr) {
    const Expr *array = expr->index.array;
    return c_code(p, BINDS_POSTFIX, c_whole_of(expr->type), "%s[%s]",
                  c_operand(p, c_expr(p, array), BINDS_POSTFIX),
                  c_offset(p, expr->index.index, array->type->array.low).text);
}

static Code field(Printer *p, const Expr *expr) {
    const Expr *record = expr->field.record;
    bool by_pointer = is_reached_by_pointer(p, record);
    Code left = by_pointer ? c_address(p, record) : c_expr(p, record);
    return c_code(p, BINDS_POSTFIX, c_whole_of(expr->type), "%s%s%s",
                  c_operand(p, left, BINDS_POSTFIX), by_pointer ? "->" : ".",
                  c_field_name(p, record->type, expr->field.field));
}

// ---- Conversions

static Code cast_to(Printer *p, const Type *type, Code code) {
    return c_code(p, BINDS_PREFIX, c_whole_of(type), "(%s)%s", c_type(p, type),
                  c_operand(p, code, BINDS_PREFIX));
}

Code c_value_for(Printer *p, const Type *type, const Expr *expr) {
    Code code = c_expr(p, expr);
    if (type->kind != TYPE_POINTER || !type->pointer.target || !expr->type->pointer.target ||
        type->pointer.target == expr->type->pointer.target)
        return code;
    return cast_to(p, type, code);
}

static Code conversion(Printer *p, const Expr *expr) {
    const Expr *operand = expr->operand;
    Code code = c_expr(p, operand);
    if (type_is_ordinal(expr->type) && type_is_ordinal(operand->type))
        return c_whole_of(expr->type) < code.whole ? c_as(p, c_whole_of(expr->type), code) : code;
    if (type_is_ordinal(expr->type) && expr->checked)
        return c_code(p, BINDS_POSTFIX, c_whole_of(expr->type), "PAR_TRUNC(%s, %s, %s)",
                      c_type(p, expr->type), code.text, c_site(p, expr->span));
    // Few processors have a vector instruction that converts 64-bit whole numbers.
    if (type_is_ordinal(operand->type) && c_holds(C_INT32, c_range_of(operand)))
        code = c_as(p, C_INT32, code);
    else if (type_is_ordinal(operand->type) && c_holds(C_INT64, c_range_of(operand)))
        code = c_as(p, C_INT64, code);
    return cast_to(p, expr->type, code);
}

static bool is_plain_bits(const Type *type) {
    return type->kind != TYPE_REAL && type->kind != TYPE_SEMAPHORE && !c_is_large_set(type);
}

static Code bit_cast(Printer *p, const Expr *expr) {
    Code code = c_expr(p, expr->operand);
    if (is_plain_bits(expr->type) && is_plain_bits(expr->operand->type))
        return cast_to(p, expr->type, code);
    return c_code(p, BINDS_POSTFIX, c_whole_of(expr->type), "PAR_CAST(%s, %s, %s)",
                  c_type(p, expr->type), c_type(p, expr->operand->type), code.text);
}

// ---- Operators

static Code unary(Printer *p, const Expr *expr) {
    if (expr->type->kind != TYPE_REAL)
        return c_whole_unary(p, expr);
    Code operand = c_expr(p, expr->unary.operand);
    if (expr->unary.op == OP_NEGATE)
        return c_code(p, BINDS_PREFIX, C_OTHER, "-%s", c_operand(p, operand, BINDS_POSTFIX));
    return c_code(p, BINDS_POSTFIX, C_OTHER, "__builtin_fabs%s(%s)",
                  is_single(expr->type) ? "f" : "", operand.text);
}

const char *c_comparison_operator(BinaryOp op) {
    static const char *const operators[] = {"==", "!=", "<", "<=", ">", ">="};
    return operators[op - OP_EQUAL];
}

static Code real_arithmetic(Printer *p, const Expr *expr, Code left, Code right) {
    static const char *const operators[] = {"+", "-", "*", "/"};
    BinaryOp op = expr->binary.op;
    if (op == OP_MIN || op == OP_MAX)
        return c_code(p, BINDS_POSTFIX, C_OTHER, "par_%s_%s(%s, %s)", op == OP_MIN ? "min" : "max",
                      is_single(expr->type) ? "shortreal" : "real", left.text, right.text);
    Code code =
        c_infix(p, left, operators[op], right, op <= OP_SUBTRACT ? BINDS_SUM : BINDS_PRODUCT);
    return op == OP_MULTIPLY ? c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_ROUNDED(%s)", code.text)
                             : code;
}

// Variables and their sums: nothing is stored, followed or checked.
static bool is_harmless(const Expr *expr) {
    if (expr->kind != EXPR_BINARY)
        return expr->kind == EXPR_NUMBER || expr->kind == EXPR_VAR;
    return expr->binary.op <= OP_SUBTRACT && !expr->checked && is_harmless(expr->binary.left) &&
           is_harmless(expr->binary.right) && expr->type->kind == TYPE_WHOLE;
}

// Looking at a bit costs less than a branch that cannot be predicted.
static bool needs_no_guard(const Expr *expr) {
    if (expr->kind == EXPR_UNARY && expr->unary.op == OP_NOT)
        return needs_no_guard(expr->unary.operand);
    if (expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR))
        return needs_no_guard(expr->binary.right) && needs_no_guard(expr->binary.left);
    return expr->kind == EXPR_BINARY && expr->binary.op == OP_IN &&
           expr->binary.right->kind == EXPR_VAR && is_harmless(expr->binary.left);
}

static Code binary(Printer *p, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    const Type *type = expr->binary.left->type;
    if (expr->binary.right->type->kind == TYPE_SET)
        return c_set_binary(p, expr);
    if (type_is_ordinal(type) && op != OP_AND && op != OP_OR)
        return c_whole_binary(p, expr);
    Code left = c_expr(p, expr->binary.left);
    Code right = c_value_for(p, type, expr->binary.right);
    if ((op == OP_AND || op == OP_OR) && needs_no_guard(expr))
        return c_infix(p, left, op == OP_AND ? "&" : "|", right, BINDS_BITS);
    if (op == OP_AND)
        return c_infix(p, left, "&&", right, BINDS_AND);
    if (op == OP_OR)
        return c_infix(p, left, "||", right, BINDS_OR);
    if (op >= OP_EQUAL)
        return c_infix(p, left, c_comparison_operator(op), right, BINDS_COMPARISON);
    return real_arithmetic(p, expr, left, right);
}

Code c_expr(Printer *p, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NUMBER: return ordinal_constant(p, expr);
    case EXPR_REAL: return real_constant(p, expr);
    case EXPR_STRING: return string_constant(p, expr);
    case EXPR_NIL: return (Code){"NULL", BINDS_POSTFIX, C_OTHER};
    case EXPR_PROC: return c_proc_value(p, expr->proc);
    case EXPR_VAR: return variable(p, expr->var);
    case EXPR_INDEX: return element(p, expr);
    case EXPR_FIELD: return field(p, expr);
    case EXPR_DEREF: return followed(p, pointer_of_dereference(p, expr), expr->type);
    case EXPR_ADDRESS: return cast_to(p, &type_address, c_address(p, expr->operand));
    case EXPR_UNARY: return unary(p, expr);
    case EXPR_BINARY: return binary(p, expr);
    case EXPR_CONVERT: return conversion(p, expr);
    case EXPR_CAST: return bit_cast(p, expr);
    case EXPR_CHECK: return c_check(p, expr);
    case EXPR_SET: return c_set(p, expr);
    case EXPR_CALL: return c_call(p, expr, NULL);
    case EXPR_INTRINSIC:
        return (expr->intrinsic.is_distributed ? c_allocate_array : c_intrinsic)(p, expr);
    case EXPR_AGGREGATE:
    case EXPR_COLLECTIVE: break; // lowering leaves none
    }
    abort();
}
