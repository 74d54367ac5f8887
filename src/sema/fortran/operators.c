// Operators and the conversions between numbers.
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/fortran/values.h"

#include <math.h>

// ---- Conversions

DataType wider_type(DataType a, DataType b) {
    if (a.class != b.class && (a.class == CLASS_INTEGER || b.class == CLASS_INTEGER))
        return a.class == CLASS_INTEGER ? b : a;
    return (DataType){a.class > b.class ? a.class : b.class, a.kind > b.kind ? a.kind : b.kind,
                      a.derived};
}

bool is_assignable(DataType target, DataType value) {
    return is_numeric(target) ? is_numeric(value)
                              : target.class == value.class && target.derived == value.derived &&
                                    target.class != CLASS_SEMAPHORE;
}

static void warn_of_truncation(Translator *t, const Value *value) {
    if (!value->truncation.source)
        return;
    report_warning(t->diagnostics, value->truncation,
                   "%s is a division of whole numbers, which drops the remainder, but it is used "
                   "as a real",
                   spelled(t, value->truncation));
    report_hint(t->diagnostics, "write one of them as a real, as in 1.0/10");
}

Value *converted(Translator *t, Value *scalar, DataType type) {
    Value *result = as_result(t, scalar);
    result->type = type;
    if (scalar->is_bit_pattern && type.class == CLASS_INTEGER && type.kind < 8 &&
        scalar->expr->number >> (8 * type.kind - 1) == 1)
        result->expr = whole(t, scalar->expr->number - ((Wide)1 << 8 * type.kind));
    if (!is_numeric(type) || (type.class == scalar->type.class &&
                              (type.class == CLASS_INTEGER || type.kind == scalar->type.kind)))
        return result;
    result->truncation = (Span){0};
    if (type.class == CLASS_COMPLEX) {
        result->expr = as_complex(t, scalar, type.kind);
        return result;
    }
    warn_of_truncation(t, scalar);
    Expr *number =
        scalar->type.class == CLASS_COMPLEX ? complex_part(t, scalar, false) : scalar->expr;
    result->expr =
        convert_number(t->checker, placed(expr_copy_node(t->arena, number), scalar->span),
                       type.class == CLASS_REAL ? ir_type(t, type, NULL) : &type_longint);
    return result;
}

Value *with_type(Translator *t, Value *scalar, DataType type) {
    bool has_it = scalar->type.class == type.class && scalar->type.kind == type.kind;
    return has_it && !scalar->is_bit_pattern ? scalar : converted(t, scalar, type);
}

Expr *stored_form(Translator *t, const Value *scalar, const char *subject) {
    if (scalar->type.class != CLASS_INTEGER)
        return scalar->expr;
    return convert_ordinal(t->checker, placed(expr_copy_node(t->arena, scalar->expr), scalar->span),
                           ir_type(t, scalar->type, NULL),
                           subject ? subject : describe_data_type(t, scalar->type));
}

// ---- On scalars

Value *combine_scalars(Translator *t, BinaryOp op, Value *left, Value *right) {
    DataType type = wider_type(left->type, right->type);
    DataType result_type = op >= OP_EQUAL ? default_logical : type;
    if (type.class == CLASS_CHARACTER)
        return scalar_value(t, result_type, compare_texts(t, op, left, right));
    if (type.class == CLASS_COMPLEX)
        return scalar_value(t, result_type, combine_complex(t, op, type.kind, left, right));
    Expr *a = with_type(t, left, type)->expr;
    Expr *b = with_type(t, right, type)->expr;
    Value *result = scalar_value(t, result_type, operate(t, op, a, b));
    if (type.class == CLASS_INTEGER && result->expr->kind == EXPR_NUMBER && op <= OP_DIVIDE)
        result->truncation = op == OP_DIVIDE && a->number % b->number ? t->at.span
                             : left->truncation.source                ? left->truncation
                                                                      : right->truncation;
    return result;
}

// As far as it fits a LONGINT.
static bool fold_whole_power(Wide base, Wide exponent, Wide *result) {
    if (base >= -1 && base <= 1 && (base != 0 || exponent >= 0)) {
        *result = exponent == 0 ? 1 : exponent % 2 ? base : base * base;
        return true;
    }
    for (*result = exponent >= 0; exponent > 0 && *result >= INT64_MIN && *result <= INT64_MAX;
         exponent--)
        *result *= base;
    return base != 0 && *result >= INT64_MIN && *result <= INT64_MAX;
}

static Value *whole_power(Translator *t, Value *base, Value *exponent) {
    enum { LARGEST_MULTIPLIED = 4 };
    DataType type =
        base->type.class == CLASS_INTEGER ? wider_type(base->type, exponent->type) : base->type;
    Wide n = exponent->expr->kind == EXPR_NUMBER ? exponent->expr->number : 0;
    bool is_constant_power = exponent->expr->kind == EXPR_NUMBER && base->expr->kind <= EXPR_REAL;
    Wide folded;
    if (is_constant_power && type.class == CLASS_INTEGER &&
        fold_whole_power(base->expr->number, n, &folded))
        return scalar_value(t, type, whole(t, folded));
    if (is_constant_power && type.class == CLASS_REAL)
        return scalar_value(
            t, type, real_constant(t->checker, base->expr->type, pow(base->expr->real, (double)n)));
    if (n >= 2 && n <= LARGEST_MULTIPLIED) {
        Value *factor = scalar_value(t, type, repeatable(t, base->expr));
        Value *square = combine_scalars(t, OP_MULTIPLY, factor, factor);
        square->expr = n == 4 ? repeatable(t, square->expr) : square->expr;
        return n == 2 ? square : combine_scalars(t, OP_MULTIPLY, square, n == 3 ? factor : square);
    }
    if (type.class == CLASS_INTEGER)
        return scalar_value(t, type, call_library(t, "Math.Power", base->expr, exponent->expr));
    return scalar_value(t, type,
                        call_for_kind(t, type.class == CLASS_REAL ? "Math.Power" : "Complex.Power",
                                      type.kind, base->expr, exponent->expr));
}

static Value *power(Translator *t, Value *base, Value *exponent) {
    if (exponent->type.class == CLASS_INTEGER) {
        if (base->type.class != CLASS_INTEGER)
            warn_of_truncation(t, exponent);
        return whole_power(t, base, exponent);
    }
    DataType type = wider_type(base->type, exponent->type);
    Expr *x = converted(t, base, type)->expr;
    Expr *y = converted(t, exponent, type)->expr;
    if (x->kind == EXPR_REAL && y->kind == EXPR_REAL)
        return scalar_value(t, type, real_constant(t->checker, x->type, pow(x->real, y->real)));
    if (y->kind == EXPR_REAL && y->real == 2)
        return whole_power(t, scalar_value(t, type, x),
                           scalar_value(t, default_integer, whole(t, 2)));
    const char *name =
        arena_format(t->arena, "Libm.%spow%s", type.class == CLASS_COMPLEX ? "c" : "",
                     type.kind == 4 ? "f" : "");
    return scalar_value(t, type, call_library(t, name, x, y));
}

// ---- Operators

static const char *spelling_in_fortran(BinaryOp op) {
    return op == OP_AND       ? ".and."
           : op == OP_OR      ? ".or."
           : op == OP_EQUAL   ? "=="
           : op == OP_UNEQUAL ? "/="
                              : operator_spelling(op);
}

// For operands that the standard operator does not take.
static Value *apply_defined(Translator *t, const char *spelling, Value **operands, size_t count) {
    Entity *specific =
        find_specific(t, arena_format(t->arena, "operator(%s)", spelling), operands, count);
    if (specific)
        return call_specific(t, specific, operands, count);
    report_error(t->diagnostics, t->at.span, "'%s' cannot be applied to %s%s%s", spelling,
                 describe_operand(t, operands[0]), count > 1 ? " and " : "",
                 count > 1 ? describe_operand(t, operands[1]) : "");
    if (count > 1 && operands[0]->type.class == CLASS_LOGICAL &&
        operands[1]->type.class == CLASS_LOGICAL)
        report_hint(t->diagnostics, "truth values are compared with .EQV. and .NEQV.");
    return NULL;
}

Value *translate_unary(Translator *t, const AstExpr *ast) {
    static const char *const spellings[] = {
        [AST_PLUS] = "+", [AST_MINUS] = "-", [AST_NOT] = ".not."};
    Value *operand = translate_expr(t, ast->unary.operand);
    AstUnaryOp op = ast->unary.op;
    if (!operand)
        return NULL;
    if (op == AST_NOT ? operand->type.class != CLASS_LOGICAL : !is_numeric(operand->type))
        return apply_defined(t, spellings[op], &operand, 1);
    Elementwise each;
    begin_elementwise(t, &each, &operand, 1);
    Value *result = as_result(t, operand);
    if (op == AST_MINUS && operand->type.class == CLASS_COMPLEX)
        result = mirrored(t, operand, true);
    else if (op != AST_PLUS)
        result->expr = operate_on(t, op == AST_NOT ? OP_NOT : OP_NEGATE, operand->expr);
    result->entity = NULL;
    return end_elementwise(t, &each, result);
}

static bool operands_suit(BinaryOp op, DataType a, DataType b) {
    if (op == OP_AND || op == OP_OR)
        return a.class == CLASS_LOGICAL && b.class == CLASS_LOGICAL;
    if (op >= OP_EQUAL && a.class == CLASS_CHARACTER)
        return b.class == CLASS_CHARACTER;
    TypeClass widest = op > OP_UNEQUAL ? CLASS_REAL : CLASS_COMPLEX;
    return a.class <= widest && b.class <= widest;
}

static Value *apply_operator(Translator *t, BinaryOp op, Value *left, Value *right) {
    Value *operands[] = {left, right};
    Elementwise each;
    if (!left || !right)
        return NULL;
    if (!operands_suit(op, left->type, right->type))
        return apply_defined(t, spelling_in_fortran(op), operands, 2);
    if (!begin_elementwise(t, &each, operands, 2))
        return NULL;
    return end_elementwise(t, &each, combine_scalars(t, op, operands[0], operands[1]));
}

// What the right operand emits runs only if that operand decides.
static Value *translate_connective(Translator *t, const AstExpr *ast) {
    BinaryOp op = ast->binary.op;
    Value *left = translate_expr(t, ast->binary.left);
    Body *outer = open_code(t);
    Value *right = translate_expr(t, ast->binary.right);
    Body code = suspend_code(t, outer);
    if (code.count == 0 || !left || !right || left->rank || right->rank ||
        !operands_suit(op, left->type, right->type)) {
        resume_code(t, code);
        return apply_operator(t, op, left, right);
    }
    Expr *result = temporary(t, "holds", &type_boolean);
    emit_assign(t, result, left->expr);
    outer = open_code(t);
    resume_code(t, code);
    emit_assign(t, result, right->expr);
    emit_if(t, op == OP_AND ? result : expr_not(t->arena, result), outer);
    return scalar_value(t, left->type, result);
}

static Value *compare_tuples(Translator *t, const AstExpr *ast, AstExprs ours, AstExprs theirs) {
    if (ours.count != theirs.count)
        return ERROR(t, ast->span, "these tuples have different lengths");
    BinaryOp op = ast->binary.op;
    Value *result = NULL;
    for (size_t k = 0; k < ours.count; k++) {
        Value *left = translate_expr(t, ours.items[k]);
        Value *pair = apply_operator(t, op, left, translate_expr(t, theirs.items[k]));
        result = k == 0 ? pair : apply_operator(t, op == OP_EQUAL ? OP_AND : OP_OR, result, pair);
    }
    return result;
}

static bool is_tuple(const AstExpr *ast) {
    return ast->kind == AST_TUPLE && ast->tuple.count > 1;
}

Value *translate_binary(Translator *t, const AstExpr *ast) {
    BinaryOp op = ast->binary.op;
    if (op == OP_AND || op == OP_OR)
        return translate_connective(t, ast);
    if ((op == OP_EQUAL || op == OP_UNEQUAL) && is_tuple(ast->binary.left) &&
        is_tuple(ast->binary.right))
        return compare_tuples(t, ast, ast->binary.left->tuple, ast->binary.right->tuple);
    Value *left = translate_expr(t, ast->binary.left);
    return apply_operator(t, op, left, translate_expr(t, ast->binary.right));
}

static bool suits_infix(AstInfixOp op, DataType type) {
    return op == INFIX_POWER         ? is_numeric(type)
           : op == INFIX_CONCATENATE ? type.class == CLASS_CHARACTER
                                     : op != INFIX_DEFINED && type.class == CLASS_LOGICAL;
}

Value *translate_infix(Translator *t, const AstExpr *ast) {
    AstInfixOp op = ast->infix.op;
    Value *operands[2] = {NULL};
    size_t count = 0;
    if (ast->infix.left)
        operands[count++] = translate_expr(t, ast->infix.left);
    operands[count++] = translate_expr(t, ast->infix.right);
    if (!operands[0] || !operands[count - 1])
        return NULL;
    if (!suits_infix(op, operands[0]->type) || !suits_infix(op, operands[count - 1]->type))
        return apply_defined(t, infix_spelling(ast), operands, count);
    Elementwise each;
    if (!begin_elementwise(t, &each, operands, 2))
        return NULL;
    return end_elementwise(t, &each,
                           op == INFIX_POWER ? power(t, operands[0], operands[1])
                           : op == INFIX_CONCATENATE
                               ? concatenate_texts(t, operands[0], operands[1])
                               : combine_scalars(t, op == INFIX_EQV ? OP_EQUAL : OP_UNEQUAL,
                                                 operands[0], operands[1]));
}
