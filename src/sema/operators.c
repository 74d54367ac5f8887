// Unary and binary operators: which operands they take, and when they can fail.
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/expressions.h"

#include <string.h>

enum { CONCATENATION_LIMIT = 65536 };

const Type *arithmetic_type(const Type *type) {
    const Type *base = type_base(type);
    return base->kind == TYPE_WHOLE && base != &type_longcard ? &type_longint : base;
}

static bool is_inside(Range range, const Type *type) {
    return type->ordinal.low <= range.low && range.high <= type->ordinal.high;
}

// ---- Unary

Expr *apply_unary(Checker *c, UnaryOp op, Expr *operand, Span span) {
    const Type *type = op == OP_ODD ? &type_boolean : arithmetic_type(operand->type);
    Expr *expr =
        NEW(c->arena, Expr, .kind = EXPR_UNARY, .type = type, .span = span, .unary = {op, operand});
    if (type->kind == TYPE_WHOLE) {
        Range range = static_range(operand);
        expr->checked = op == OP_ABS ? -range.low > type->ordinal.high
                                     : !is_inside((Range){-range.high, -range.low}, type);
    }
    return fold_unary(c, expr);
}

static Expr *full_set(Checker *c, const Type *type) {
    const Type *element = type->set.element;
    Expr *set = NEW(c->arena, Expr, .kind = EXPR_SET, .type = type);
    PUSH(c->arena, &set->set,
         (SetItem){expr_number(c->arena, element, element->ordinal.low),
                   expr_number(c->arena, element, element->ordinal.high)});
    return set;
}

Expr *check_unary(Checker *c, const AstExpr *ast) {
    Expr *operand = check_expr(c, ast->unary.operand);
    if (!operand)
        return NULL;
    TypeKind kind = operand->type->kind;
    if (ast->unary.op == AST_NOT) {
        if (kind == TYPE_BOOLEAN)
            return apply_unary(c, OP_NOT, operand, ast->span);
        report_error(c->diagnostics, ast->span, "NOT needs a BOOLEAN, but this is %s",
                     describe_value(c, operand));
        return HINT(c, "NOT binds tighter than a comparison: write NOT (a = b)");
    }
    if (kind == TYPE_SET && ast->unary.op == AST_MINUS)
        return apply_binary(c, OP_SUBTRACT, full_set(c, operand->type), operand, ast->span);
    if (kind != TYPE_WHOLE && kind != TYPE_REAL)
        return ERROR(c, ast->span, "a sign needs a number, but this is %s",
                     describe_value(c, operand));
    return ast->unary.op == AST_PLUS ? operand : apply_unary(c, OP_NEGATE, operand, ast->span);
}

// ---- Whether a whole operation can fail

static bool product_can_overflow(Range a, Range b, const Type *type) {
    Wide corners[4][2] = {{a.low, b.low}, {a.low, b.high}, {a.high, b.low}, {a.high, b.high}};
    for (size_t k = 0; k < COUNT_OF(corners); k++) {
        Wide product;
        if (__builtin_mul_overflow(corners[k][0], corners[k][1], &product) ||
            !is_inside((Range){product, product}, type))
            return true;
    }
    return false;
}

static bool can_fail(BinaryOp op, Range a, Range b, const Type *type) {
    if (op == OP_ADD)
        return !is_inside((Range){a.low + b.low, a.high + b.high}, type);
    if (op == OP_SUBTRACT)
        return !is_inside((Range){a.low - b.high, a.high - b.low}, type);
    if (op == OP_MULTIPLY)
        return product_can_overflow(a, b, type);
    if (op == OP_MIN)
        return wide_min(a.low, b.low) < type->ordinal.low;
    if (op == OP_MAX)
        return false;
    if (b.low <= 0 && 0 <= b.high)
        return true;
    if (op == OP_MOD)
        return false;
    if (type == &type_longcard)
        return a.low < 0 || (op != OP_REM && b.low < 0);
    return a.low == INT64_MIN && b.high == -1;
}

// ---- Binary

#define BIT(op) (1U << (op))
#define EQUALITY (BIT(OP_EQUAL) | BIT(OP_UNEQUAL))
#define INCLUSION (EQUALITY | BIT(OP_LESS_EQUAL) | BIT(OP_GREATER_EQUAL))
#define ORDER (INCLUSION | BIT(OP_LESS) | BIT(OP_GREATER) | BIT(OP_MIN) | BIT(OP_MAX))
#define ARITHMETIC (BIT(OP_ADD) | BIT(OP_SUBTRACT) | BIT(OP_MULTIPLY) | BIT(OP_DIVIDE))

static const unsigned operators_of[] = {
    [TYPE_WHOLE] = ORDER | ARITHMETIC | BIT(OP_REM) | BIT(OP_DIV) | BIT(OP_MOD),
    [TYPE_BOOLEAN] = ORDER | BIT(OP_AND) | BIT(OP_OR),
    [TYPE_CHAR] = ORDER,
    [TYPE_ENUM] = ORDER,
    [TYPE_REAL] = ORDER | ARITHMETIC,
    [TYPE_SET] = INCLUSION | ARITHMETIC,
    [TYPE_POINTER] = EQUALITY,
    [TYPE_PROC] = EQUALITY,
    [TYPE_RAW] = EQUALITY,
};

static bool has_operator(const Expr *operand, BinaryOp op) {
    return operators_of[operand->type->kind] & BIT(op);
}

// How readily an operand takes on the other's type.
static int pliancy(const Checker *c, const Expr *operand) {
    if (operand->kind == EXPR_NIL || operand->kind == EXPR_STRING)
        return 4;
    if (operand->kind == EXPR_PROC)
        return 1;
    if (operand->kind == EXPR_NUMBER)
        return operand->type->kind == TYPE_WHOLE ? 3 : 0;
    if (operand->kind == EXPR_REAL)
        return operand->type == &type_real ? 2 : 1;
    return is_address(c, operand->type) ? -1 : 0;
}

// Gives both operands one base type, if they are compatible.
static bool unify(Checker *c, Expr **left, Expr **right) {
    if (same_ordinal_family((*left)->type, (*right)->type))
        return true;
    Expr **pliant = pliancy(c, *left) > pliancy(c, *right) ? left : right;
    const Expr *firm = pliant == left ? *right : *left;
    Expr *adapted = try_coerce(c, *pliant, type_base(firm->type), NULL);
    *pliant = adapted ? adapted : *pliant;
    return adapted;
}

static Expr *concatenate(Checker *c, Expr *left, Expr *right, Span span) {
    left = as_string(c, left);
    right = as_string(c, right);
    size_t length = left->string.length + right->string.length;
    if (length > CONCATENATION_LIMIT)
        return ERROR(c, span, "this string is too long: + makes at most %d characters",
                     CONCATENATION_LIMIT);
    char *bytes = arena_allocate(c->arena, length + 1);
    memcpy(mempcpy(bytes, left->string.bytes, left->string.length), right->string.bytes,
           right->string.length);
    return placed(text_constant(c, (Text){bytes, length}), span);
}

static bool is_address_operation(const Checker *c, BinaryOp op, const Expr *left,
                                 const Expr *right) {
    int addresses = is_address(c, left->type) + is_address(c, right->type);
    int wholes = (left->type->kind == TYPE_WHOLE) + (right->type->kind == TYPE_WHOLE);
    return addresses > 0 && addresses + wholes == 2 && (wholes > 0 || !(BIT(op) & EQUALITY)) &&
           (operators_of[TYPE_WHOLE] & BIT(op)) && left->kind != EXPR_NIL &&
           right->kind != EXPR_NIL;
}

static Expr *address_operation(Checker *c, BinaryOp op, Expr *left, Expr *right, Span span) {
    note_address_use(c);
    left = left->type->kind == TYPE_WHOLE ? left : cast(c, left, &type_longint);
    right = right->type->kind == TYPE_WHOLE ? right : cast(c, right, &type_longint);
    Expr *result = apply_binary(c, op, left, right, span);
    return op >= OP_EQUAL ? result : cast(c, result, &type_address);
}

static const char *likely_fix(BinaryOp op, const Expr *left, const Expr *right) {
    TypeKind a = left->type->kind;
    TypeKind b = right->type->kind;
    if (op == OP_AND || op == OP_OR)
        return "AND and OR bind tighter than comparisons: write (a < b) AND (b < c)";
    if ((a == TYPE_REAL || b == TYPE_REAL) && (op == OP_DIV || op == OP_MOD || op == OP_REM))
        return op == OP_DIV ? "reals are divided with /" : "it takes whole numbers";
    if ((a == TYPE_REAL && b == TYPE_WHOLE) || (a == TYPE_WHOLE && b == TYPE_REAL))
        return "convert the whole number with FLOAT";
    if (a == TYPE_REAL && b == TYPE_REAL)
        return "convert one of them with VAL";
    if (a == TYPE_ARRAY && left->type->array.element == &type_char)
        return "the module Strings compares and joins strings";
    if ((a == TYPE_PROC) != (b == TYPE_PROC))
        return "a call needs its parentheses, even without arguments";
    return NULL;
}

static Expr *report_operands(Checker *c, BinaryOp op, const Expr *left, const Expr *right,
                             Span span) {
    report_error(c->diagnostics, span, "'%s' cannot be applied to %s and %s", operator_spelling(op),
                 describe_value(c, left), describe_value(c, right));
    const char *fix = likely_fix(op, left, right);
    return fix ? HINT(c, "%s", fix) : NULL;
}

static bool suit_operator(Checker *c, BinaryOp op, Expr **left, Expr **right) {
    if (op == OP_IN)
        return (*right)->type->kind == TYPE_SET &&
               same_ordinal_family((*right)->type->set.element, (*left)->type);
    return unify(c, left, right) && has_operator(*left, op) && has_operator(*right, op);
}

Expr *apply_binary(Checker *c, BinaryOp op, Expr *left, Expr *right, Span span) {
    if (!left || !right)
        return NULL;
    if (op == OP_ADD && is_text_constant(left) && is_text_constant(right))
        return concatenate(c, left, right, span);
    if (is_address_operation(c, op, left, right))
        return address_operation(c, op, left, right, span);
    const Expr written[] = {*left, *right};
    if (!suit_operator(c, op, &left, &right))
        return report_operands(c, op, &written[0], &written[1], span);
    if ((op == OP_AND || op == OP_OR) && left->kind == EXPR_NUMBER)
        return left->number == (op == OP_OR) ? left : right;
    Expr *expr = placed(expr_binary(c->arena, op, left, right), span);
    expr->checked = expr->type->kind == TYPE_WHOLE &&
                    can_fail(op, static_range(left), static_range(right), expr->type);
    return fold_binary(c, expr);
}

Expr *check_binary(Checker *c, const AstExpr *ast) {
    BinaryOp op = ast->binary.op;
    Expr *left = check_expr(c, ast->binary.left);
    bool was_dead = c->at.is_dead;
    c->at.is_dead |= (op == OP_AND || op == OP_OR) && left && left->kind == EXPR_NUMBER &&
                     left->number == (op == OP_OR);
    Expr *right = check_expr(c, ast->binary.right);
    c->at.is_dead = was_dead;
    return apply_binary(c, op, left, right, ast->span);
}
