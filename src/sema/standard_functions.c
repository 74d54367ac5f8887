// The predeclared functions.
#include "sema/builtins.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/helpers.h"

#include <float.h>
#include <string.h>

static bool is_number_type(const Type *type) {
    return type->kind == TYPE_WHOLE || type->kind == TYPE_REAL;
}

static Expr *wrong_argument(Checker *c, BuiltinCall call, const Expr *value, const char *wanted) {
    return ERROR(c, value->span, "%s needs %s, but this is %s", call.builtin->name, wanted,
                 describe_value(c, value));
}

// ---- Operators

static Expr *unary_function(Checker *c, BuiltinCall call) {
    UnaryOp op = call.builtin->variant;
    Expr *value = check_expr(c, call.args[0]);
    if (!value)
        return NULL;
    if (op == OP_ABS ? !is_number_type(value->type) : value->type->kind != call.builtin->type->kind)
        return wrong_argument(c, call, value,
                              op == OP_ABS   ? "a number"
                              : op == OP_ODD ? "a whole number"
                                             : "a CHAR");
    return apply_unary(c, op, value, call.span);
}

static Expr *extremum(Checker *c, BuiltinCall call) {
    BinaryOp op = call.builtin->variant;
    if (call.count == 2) {
        Expr *left = check_expr(c, call.args[0]);
        return apply_binary(c, op, left, check_expr(c, call.args[1]), call.span);
    }
    const Type *type = check_type_name(c, call.args[0]);
    if (!type)
        return NULL;
    if (type->kind == TYPE_REAL) {
        double largest = type == &type_real ? DBL_MAX : FLT_MAX;
        return real_constant(c, type, op == OP_MAX ? largest : -largest);
    }
    const Type *ordinal = type->kind == TYPE_SET ? type->set.element : type;
    if (!type_is_ordinal(ordinal))
        return ERROR(c, call.span, "%s has no %s", describe_type(c, type), call.builtin->name);
    return expr_number(c->arena, ordinal,
                       op == OP_MAX ? ordinal->ordinal.high : ordinal->ordinal.low);
}

// ---- Conversions

static Expr *number_conversion(Checker *c, BuiltinCall call) {
    Expr *value = check_expr(c, call.args[0]);
    if (value && !is_number_type(value->type))
        return wrong_argument(c, call, value, "a number");
    return value ? convert_number(c, value, call.builtin->type) : NULL;
}

static Expr *character(Checker *c, BuiltinCall call) {
    Expr *code = require_whole(c, check_expr(c, call.args[0]), "the argument of CHR");
    return code ? convert_ordinal(c, code, &type_char, NULL) : NULL;
}

// The result keeps the argument's range, so that it needs no check as a subscript.
static Expr *ordinal_number(Checker *c, BuiltinCall call) {
    Expr *value = require_ordinal(c, check_expr(c, call.args[0]), "the argument of ORD");
    if (!value || value->type->kind == TYPE_WHOLE)
        return value;
    const Type *type = type_subrange(c->arena, &type_cardinal, value->type->ordinal.low,
                                     value->type->ordinal.high);
    return expr_convert(c->arena, value->kind == EXPR_NUMBER ? &type_cardinal : type, value);
}

static Expr *converted(Checker *c, BuiltinCall call, const Type *type) {
    Expr *value = check_expr(c, call.args[call.count - 1]);
    if (!value || !type)
        return NULL;
    bool is_scalar = type_is_ordinal(type) || type->kind == TYPE_REAL;
    if (is_scalar && (type_is_ordinal(value->type) || value->type->kind == TYPE_REAL))
        return convert_number(c, value, type);
    // GNU Modula-2 also converts between whole numbers, sets and pointers in this way.
    if (type_is_aggregate(type) || type_is_aggregate(value->type) || type->kind == TYPE_REAL ||
        value->type->kind == TYPE_REAL)
        return ERROR(c, call.span, "%s cannot convert %s to %s", call.builtin->name,
                     describe_value(c, value), describe_type(c, type));
    return cast(c, value, type);
}

static Expr *integer_value(Checker *c, BuiltinCall call) {
    return converted(c, call, &type_integer);
}

static Expr *typed_value(Checker *c, BuiltinCall call) {
    return converted(c, call, check_type_name(c, call.args[0]));
}

// ---- Sizes

static Expr *high_bound(Checker *c, BuiltinCall call) {
    const Type *type = type_of_argument(c, call.args[0]);
    if (!type)
        return NULL;
    if (type->kind != TYPE_ARRAY)
        return ERROR(c, call.span, "HIGH needs an array, but this is %s", describe_type(c, type));
    Expr *high = expr_copy(c->arena, type->array.high);
    return type->array.index->kind == TYPE_WHOLE
               ? high
               : expr_convert(c->arena, type_base(type->array.index), high);
}

Expr *size_function(Checker *c, BuiltinCall call) {
    const Type *type = type_of_argument(c, call.args[0]);
    return type ? expr_size(c->arena, type) : NULL;
}

static Expr *string_length(Checker *c, BuiltinCall call) {
    Expr *text = check_expr(c, call.args[0]);
    if (!text)
        return NULL;
    text = as_string(c, text);
    if (text->kind == EXPR_STRING)
        return expr_whole(c->arena, strnlen(text->string.bytes, text->string.length));
    if (text->type->kind != TYPE_ARRAY || text->type->array.element != &type_char)
        return wrong_argument(c, call, text, "a string");
    return length_of_string(c, text);
}

// ---- REDUCE and SCAN

bool can_combine(BinaryOp op, const Type *type) {
    if (op == OP_MIN || op == OP_MAX)
        return type_is_ordinal(type) || type->kind == TYPE_REAL;
    if (op == OP_AND || op == OP_OR)
        return type->kind == TYPE_BOOLEAN;
    return (op == OP_ADD || op == OP_MULTIPLY) && is_number_type(type);
}

// In this place MIN and MAX are operators, whatever else has been declared under their names.
static bool read_operator(const AstExpr *ast, BinaryOp *op) {
    static const BinaryOp operators[] = {OP_ADD, OP_MULTIPLY, OP_MIN, OP_MAX, OP_AND, OP_OR};
    for (size_t k = 0; k < COUNT_OF(operators); k++) {
        *op = operators[k];
        if ((ast->kind == AST_OPERATOR && ast->op == *op) ||
            (ast->kind == AST_NAME && strcmp(ast->name, operator_spelling(*op)) == 0))
            return true;
    }
    return false;
}

static bool may_be_in_lock_step(Checker *c, BuiltinCall call) {
    const Enclosure *forall = c->at.forall;
    if (forall ? forall->part || forall->stmt->forall.mode == FORALL_SYNC
               : c->at.routine && c->at.routine->heading)
        return true;
    report_error(c->diagnostics, call.span, "%s needs a group in lock-step, and %s has none",
                 call.builtin->name, forall ? "IN PARALLEL" : "serial code");
    report_hint(c->diagnostics,
                forall ? "use IN SYNC, or combine with INC" : "put it in a FORALL ... IN SYNC");
    return false;
}

static Expr *collective(Checker *c, BuiltinCall call) {
    Expr *value = check_expr(c, call.args[1]);
    BinaryOp op;
    if (!read_operator(call.args[0], &op))
        return ERROR(c, call.args[0]->span, "%s combines with +, *, MIN, MAX, AND or OR",
                     call.builtin->name);
    if (!may_be_in_lock_step(c, call) || !value)
        return NULL;
    if (!can_combine(op, value->type))
        return ERROR(c, value->span, "%s cannot combine %s with '%s'", call.builtin->name,
                     describe_value(c, value), operator_spelling(op));
    return NEW(c->arena, Expr, .kind = EXPR_COLLECTIVE, .type = arithmetic_type(value->type),
               .checked = value->type->kind == TYPE_WHOLE && op <= OP_MULTIPLY,
               .collective = {op, call.builtin->variant, value});
}

const Builtin standard_functions[] = {
    {"ABS", 1, 1, .function = unary_function, .variant = OP_ABS},
    {"ODD", 1, 1, .function = unary_function, .variant = OP_ODD, .type = &type_longint},
    {"CAP", 1, 1, .function = unary_function, .variant = OP_CAP, .type = &type_char},
    {"MIN", 1, 2, .function = extremum, .variant = OP_MIN},
    {"MAX", 1, 2, .function = extremum, .variant = OP_MAX},
    {"FLOAT", 1, 1, .function = number_conversion, .type = &type_real},
    {"LFLOAT", 1, 1, .function = number_conversion, .type = &type_real},
    {"SFLOAT", 1, 1, .function = number_conversion, .type = &type_shortreal},
    {"TRUNC", 1, 1, .function = number_conversion, .type = &type_longint},
    {"CHR", 1, 1, .function = character},
    {"ORD", 1, 1, .function = ordinal_number},
    {"INT", 1, 1, .function = integer_value},
    {"VAL", 2, 2, .function = typed_value},
    {"HIGH", 1, 1, .function = high_bound},
    {"SIZE", 1, 1, .function = size_function},
    {"LENGTH", 1, 1, .function = string_length},
    {"REDUCE", 2, 2, .function = collective, .variant = false},
    {"SCAN", 2, 2, .function = collective, .variant = true},
    {0},
};
