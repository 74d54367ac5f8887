#include "sema/constants.h"

#include "sema/expressions.h"
#include "sema/types.h"

#include <math.h>
#include <string.h>

const Expr *constant_value(const Checker *c, const Expr *expr) {
    const Expr *value = expr->kind == EXPR_VAR ? map_get(&c->constant_values, expr->var) : NULL;
    return value ? value : expr;
}

static bool is_constant_set(const Expr *expr) {
    if (expr->kind != EXPR_SET)
        return false;
    FOR_EACH (item, expr->set)
        if (item->first->kind != EXPR_NUMBER || (item->last && item->last->kind != EXPR_NUMBER))
            return false;
    return true;
}

bool is_constant(const Checker *c, const Expr *expr) {
    if (expr->kind != EXPR_AGGREGATE)
        return expr->kind <= EXPR_PROC || is_constant_set(expr) || constant_value(c, expr) != expr;
    FOR_EACH (item, expr->aggregate)
        if (!is_constant(c, item->value))
            return false;
    return true;
}

Expr *check_constant(Checker *c, const AstExpr *ast, const char *role) {
    Context around = c->at;
    size_t errors = c->diagnostics->errors;
    c->at.needs_constant = true;
    c->at.is_dead = false;
    Expr *value = check_expr(c, ast);
    c->at = around;
    if (!value || is_constant(c, value))
        return value;
    if (c->diagnostics->errors == errors)
        report_error(c->diagnostics, ast->span, "%s must be known when the program is compiled",
                     role);
    return NULL;
}

void report_certain_failure(Checker *c, Span span, const char *text) {
    if (c->at.is_dead)
        return;
    if (c->at.needs_constant)
        report_error(c->diagnostics, span, "%s", text);
    else
        report_warning(c->diagnostics, span, "this fails if it runs: %s", text);
}

// ---- Literals

Expr *real_constant(Checker *c, const Type *type, double value) {
    return NEW(c->arena, Expr, .kind = EXPR_REAL, .type = type,
               .real = type == &type_shortreal ? (float)value : value);
}

static Expr *string_constant(Checker *c, Text text) {
    Wide high = text.length ? text.length - 1 : 0;
    Type *type =
        type_array(c->arena, expr_whole(c->arena, 0), expr_whole(c->arena, high), &type_char);
    type->array.index = type_subrange(c->arena, &type_cardinal, 0, high);
    return NEW(c->arena, Expr, .kind = EXPR_STRING, .type = type,
               .string = {arena_string(c->arena, text.bytes, text.length), text.length});
}

Expr *text_constant(Checker *c, Text text) {
    return text.length == 1 ? expr_number(c->arena, &type_char, (unsigned char)text.bytes[0])
                            : string_constant(c, text);
}

bool is_text_constant(const Expr *expr) {
    return expr->kind == EXPR_STRING ||
           (expr->kind == EXPR_NUMBER && expr->type->kind == TYPE_CHAR);
}

Expr *as_string(Checker *c, Expr *expr) {
    if (expr->kind != EXPR_NUMBER || !is_text_constant(expr))
        return expr;
    char character = (char)expr->number;
    return placed(string_constant(c, (Text){&character, 1}), expr->span);
}

// ---- Numbers

static bool fits(const Type *type, Wide value) {
    return type->ordinal.low <= value && value <= type->ordinal.high;
}

static Expr *number_for(Checker *c, const Expr *operation, Wide value) {
    return placed(expr_number(c->arena, operation->type, value), operation->span);
}

Expr *fold_unary(Checker *c, Expr *expr) {
    const Expr *operand = expr->unary.operand;
    if (operand->kind == EXPR_REAL) {
        double value = expr->unary.op == OP_ABS ? fabs(operand->real) : -operand->real;
        return placed(real_constant(c, expr->type, value), expr->span);
    }
    if (operand->kind != EXPR_NUMBER)
        return expr;
    Wide value = operand->number;
    switch (expr->unary.op) {
    case OP_NEGATE: value = -value; break;
    case OP_ABS: value = value < 0 ? -value : value; break;
    case OP_NOT: value = !value; break;
    case OP_ODD: value = wide_mod(value, 2); break;
    case OP_CAP: value -= value >= 'a' && value <= 'z' ? 'a' - 'A' : 0; break;
    }
    if (value == INT64_MIN) // whose digits alone are a LONGCARD
        expr->type = &type_longint;
    if (fits(expr->type, value))
        return number_for(c, expr, value);
    report_certain_failure(c, expr->span,
                           arena_format(c->arena, "overflow: %s does not fit %s",
                                        wide_text(c->arena, value), expr->type->name));
    return expr;
}

static bool compares_as(BinaryOp op, bool is_less, bool is_equal, bool is_greater) {
    return op == OP_UNEQUAL ? !is_equal
                            : (is_less && (op == OP_LESS || op == OP_LESS_EQUAL)) ||
                                  (is_greater && (op == OP_GREATER || op == OP_GREATER_EQUAL)) ||
                                  (is_equal && op != OP_LESS && op != OP_GREATER);
}

Wide ordinal_result(BinaryOp op, Wide a, Wide b) {
    Wide product;
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY:
        return __builtin_mul_overflow(a, b, &product) ? (Wide)UINT64_MAX + 1 : product;
    case OP_DIVIDE: return a / b;
    case OP_REM: return a % b;
    case OP_DIV: return wide_div(a, b);
    case OP_MOD: return wide_mod(a, b);
    case OP_MIN:
    case OP_AND: return wide_min(a, b);
    case OP_MAX:
    case OP_OR: return wide_max(a, b);
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
    case OP_IN: break;
    }
    return compares_as(op, a<b, a == b, a> b);
}

static Expr *fold_ordinals(Checker *c, Expr *expr, Wide a, Wide b) {
    BinaryOp op = expr->binary.op;
    if (op >= OP_DIVIDE && op <= OP_MOD && b == 0) {
        report_certain_failure(c, expr->span, "division by zero");
        return expr;
    }
    Wide value = ordinal_result(op, a, b);
    if (fits(expr->type, value))
        return number_for(c, expr, value);
    report_certain_failure(c, expr->span,
                           arena_format(c->arena, "overflow: %s %s %s does not fit %s",
                                        wide_text(c->arena, a), operator_spelling(op),
                                        wide_text(c->arena, b), expr->type->name));
    return expr;
}

static double extremum(BinaryOp op, double a, double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    bool a_is_lower = a < b || (a == b && signbit(a));
    return a_is_lower == (op == OP_MIN) ? a : b;
}

// A double holds the exact result for two singles closely enough that rounding twice is harmless.
static Expr *fold_reals(Checker *c, Expr *expr, double a, double b) {
    BinaryOp op = expr->binary.op;
    if (op >= OP_EQUAL)
        return number_for(c, expr, compares_as(op, a<b, a == b, a> b));
    double value = op == OP_ADD        ? a + b
                   : op == OP_SUBTRACT ? a - b
                   : op == OP_MULTIPLY ? a * b
                   : op == OP_DIVIDE   ? a / b
                                       : extremum(op, a, b);
    return placed(real_constant(c, expr->type, value), expr->span);
}

// ---- Sets

typedef struct {
    bool has[SET_LIMIT];
} Members;

static size_t capacity_of(const Type *set) {
    return (size_t)(set->set.element->ordinal.high - set->set.element->ordinal.low + 1);
}

static void list_members(const Expr *set, Members *members) {
    Wide low = set->type->set.element->ordinal.low;
    memset(members->has, false, capacity_of(set->type));
    FOR_EACH (item, set->set) {
        Wide last = (item->last ? item->last : item->first)->number;
        if (last >= item->first->number)
            memset(&members->has[item->first->number - low], true, last - item->first->number + 1);
    }
}

static Expr *set_of(Checker *c, const Expr *operation, const Members *members) {
    const Type *element = operation->type->set.element;
    Expr *set =
        NEW(c->arena, Expr, .kind = EXPR_SET, .type = operation->type, .span = operation->span);
    size_t capacity = capacity_of(set->type);
    for (size_t first = 0, past = 0; first < capacity; first = past + 1) {
        for (past = first; past < capacity && members->has[past];)
            past++;
        if (past == first)
            continue;
        SetItem item = {.first = expr_number(c->arena, element, element->ordinal.low + first)};
        if (past > first + 1)
            item.last = expr_number(c->arena, element, element->ordinal.low + past - 1);
        PUSH(c->arena, &set->set, item);
    }
    return set;
}

Expr *fold_set(Checker *c, Expr *set) {
    if (!is_constant_set(set))
        return set;
    Members members;
    list_members(set, &members);
    return set_of(c, set, &members);
}

Expr *set_from_bits(Checker *c, const Type *type, uint64_t bits) {
    Members members;
    for (size_t k = 0; k < capacity_of(type); k++)
        members.has[k] = bits >> k & 1;
    return set_of(c, &(Expr){.type = type}, &members);
}

uint64_t bits_of_set(const Expr *constant) {
    Members members;
    list_members(constant, &members);
    uint64_t bits = 0;
    for (size_t k = 0; k < capacity_of(constant->type); k++)
        bits |= (uint64_t)members.has[k] << k;
    return bits;
}

static Expr *fold_sets(Checker *c, Expr *expr) {
    BinaryOp op = expr->binary.op;
    Members left;
    Members right;
    list_members(expr->binary.left, &left);
    list_members(expr->binary.right, &right);
    bool left_has_more = false;
    bool right_has_more = false;
    for (size_t k = 0; k < capacity_of(expr->binary.left->type); k++) {
        bool a = left.has[k];
        bool b = right.has[k];
        left_has_more |= a && !b;
        right_has_more |= b && !a;
        left.has[k] = op == OP_ADD        ? a || b
                      : op == OP_SUBTRACT ? a && !b
                      : op == OP_MULTIPLY ? a && b
                                          : a != b;
    }
    if (op < OP_EQUAL)
        return set_of(c, expr, &left);
    return number_for(c, expr,
                      compares_as(op, right_has_more && !left_has_more,
                                  !left_has_more && !right_has_more,
                                  left_has_more && !right_has_more));
}

static bool has_member(const Expr *set, Wide value) {
    FOR_EACH (item, set->set)
        if (item->first->number <= value &&
            value <= (item->last ? item->last : item->first)->number)
            return true;
    return false;
}

Expr *fold_binary(Checker *c, Expr *expr) {
    const Expr *left = expr->binary.left;
    const Expr *right = expr->binary.right;
    if (left->kind == EXPR_NUMBER && right->kind == EXPR_NUMBER)
        return fold_ordinals(c, expr, left->number, right->number);
    if (left->kind == EXPR_REAL && right->kind == EXPR_REAL)
        return fold_reals(c, expr, left->real, right->real);
    if (left->kind == EXPR_NIL && right->kind == EXPR_NIL)
        return number_for(c, expr, expr->binary.op == OP_EQUAL);
    if (left->kind == EXPR_NUMBER && is_constant_set(right))
        return number_for(c, expr, has_member(right, left->number));
    return is_constant_set(left) && is_constant_set(right) ? fold_sets(c, expr) : expr;
}
