// The kinds of expression, literals, and what a context may require of a value.
#include "sema/constants.h"
#include "sema/fortran/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *describe_operand(Translator *t, const Value *value) {
    const char *type = describe_data_type(t, value->type);
    return value->rank == 0 ? type : arena_format(t->arena, "an array of %s", type);
}

Value *require_class(Translator *t, Value *value, TypeClass class, const char *role) {
    if (!value || value->type.class == class)
        return value;
    return ERROR(t, value->span, "%s must be %s, but this is %s", role,
                 describe_data_type(t, (DataType){.class = class}), describe_operand(t, value));
}

Value *require_scalar(Translator *t, Value *value, const char *role) {
    if (!value || value->rank == 0)
        return value;
    report_error(t->diagnostics, value->span, "%s must be a scalar, but this is an array", role);
    return value->type.class == CLASS_LOGICAL ? HINT(t, "use ANY or ALL, or WHERE") : NULL;
}

Expr *translate_scalar(Translator *t, const AstExpr *ast, TypeClass class, const char *role) {
    const Value *value =
        require_scalar(t, require_class(t, translate_expr(t, ast), class, role), role);
    return value ? value->expr : NULL;
}

bool require_whole_constant(Translator *t, const Value *value, const char *role, Wide *number) {
    if (value &&
        (value->rank > 0 || value->type.class != CLASS_INTEGER || value->expr->kind != EXPR_NUMBER))
        return ERROR(t, value->span, "%s must be an INTEGER constant", role);
    *number = value ? value->expr->number : 0;
    return value;
}

// ---- Literals

static Value *whole_literal(Translator *t, Wide number, int kind, Span span) {
    if (number > (Wide)1 << (8 * (kind ? kind : 8) - 1) || number > INT64_MAX)
        return ERROR(t, span, "this number is too large for its kind");
    kind = kind ? kind : number > (Wide)INT32_MAX + 1 ? 8 : 4;
    return scalar_value(t, (DataType){CLASS_INTEGER, kind, NULL}, whole(t, number));
}

static Value *real_literal(Translator *t, const AstExpr *ast, int kind) {
    char *text = arena_format(t->arena, "%s", ast->literal.text);
    char *letter = strpbrk(text, "dq");
    if (letter && (kind || *letter == 'q'))
        return ERROR(t, ast->span,
                     kind ? "a number with a D has its kind already"
                          : "REAL of kind 16 is not supported");
    if (letter)
        *letter = 'e';
    DataType type = {CLASS_REAL, letter ? 8 : kind ? kind : 4, NULL};
    double value = type.kind == 4 ? strtof(text, NULL) : strtod(text, NULL);
    if (isinf(value)) {
        report_error(t->diagnostics, ast->span, "this number is too large for its kind");
        return type.kind == 4 ? HINT(t, "a D in place of the E makes it DOUBLE PRECISION") : NULL;
    }
    return scalar_value(t, type, real_constant(t->checker, ir_type(t, type, NULL), value));
}

// `kind` is 0 without a suffix.
static Value *translate_literal(Translator *t, const AstExpr *ast, int kind) {
    if (ast->kind == AST_WHOLE)
        return whole_literal(t, ast->number, kind, ast->span);
    switch (ast->literal.kind) {
    case LITERAL_REAL: return real_literal(t, ast, kind);
    case LITERAL_LOGICAL:
        return scalar_value(t, (DataType){CLASS_LOGICAL, kind ? kind : 4, NULL},
                            expr_boolean(t->arena, ast->literal.text[1] == 't'));
    case LITERAL_LABEL: return ERROR(t, ast->span, "only a CALL takes an alternate return");
    case LITERAL_BITS: break;
    }
    Value *bits =
        scalar_value(t, (DataType){CLASS_INTEGER, ast->literal.bits > INT32_MAX ? 8 : 4, NULL},
                     whole(t, (int64_t)ast->literal.bits));
    bits->is_bit_pattern = true;
    return bits;
}

static Value *translate_kinded(Translator *t, const AstExpr *ast) {
    const AstExpr *literal = ast->kinded.literal;
    DataType type = literal->kind == AST_LITERAL && literal->literal.kind == LITERAL_REAL
                        ? default_real
                        : default_integer;
    return check_kind(t, translate_expr(t, ast->kinded.kind), &type)
               ? translate_literal(t, literal, type.kind)
               : NULL;
}

static Value *translate_parentheses(Translator *t, const AstExpr *ast) {
    Value *first = translate_expr(t, ast->tuple.items[0]);
    if (ast->tuple.count == 1)
        return first ? as_result(t, first) : NULL;
    Value *second = translate_expr(t, ast->tuple.items[1]);
    if (!first || !second)
        return NULL;
    if (ast->tuple.count > 2 || first->rank || second->rank || first->type.class > CLASS_REAL ||
        second->type.class > CLASS_REAL)
        return ERROR(t, ast->span,
                     "a list in parentheses is a COMPLEX number, or a tuple that is "
                     "compared with another");
    DataType part = wider_type(default_real, wider_type(first->type, second->type));
    return scalar_value(t, (DataType){CLASS_COMPLEX, part.kind, NULL},
                        complex_of(t, part.kind, converted(t, first, part)->expr,
                                   converted(t, second, part)->expr));
}

// ---- All kinds

static Value *translate_by_kind(Translator *t, const AstExpr *ast) {
    switch (ast->kind) {
    case AST_WHOLE:
    case AST_LITERAL: return translate_literal(t, ast, 0);
    case AST_KINDED: return translate_kinded(t, ast);
    case AST_STRING:
        return scalar_value(t, default_character,
                            string_expr(t, ast->string.bytes, ast->string.length));
    case AST_NAME:
    case AST_SELECT:
    case AST_CALL: return translate_selection(t, ast);
    case AST_UNARY: return translate_unary(t, ast);
    case AST_BINARY: return translate_binary(t, ast);
    case AST_INFIX: return translate_infix(t, ast);
    case AST_CONSTRUCTOR: return translate_array_constructor(t, ast);
    case AST_TUPLE: return translate_parentheses(t, ast);
    case AST_OF: return translate_remote_read(t, ast);
    case AST_IMPLIED_DO:
        return ERROR(t, ast->span, "an implied DO stands only in READ, WRITE, DATA or (/ ... /)");
    case AST_KEYWORD:
        report_error(t->diagnostics, ast->span, "expected an expression, without a keyword");
        return HINT(t, "equality is written == or .EQ.");
    case AST_TRIPLET: return ERROR(t, ast->span, "a range stands only as a subscript of an array");
    case AST_REAL:
    case AST_CHAR:
    case AST_INDEX:
    case AST_DEREF:
    case AST_OPERATOR:
    case AST_SECTION:
    case AST_ITEM:
    case AST_CHOICE:
    case AST_INVALID: break;
    }
    return ERROR(t, ast->span, "expected an expression");
}

Value *translate_expr(Translator *t, const AstExpr *ast) {
    if (++t->checker->depth > 2 * NESTING_LIMIT) {
        t->checker->depth--;
        return ERROR(t, ast->span, "this is nested too deeply: the limit is %d levels",
                     NESTING_LIMIT);
    }
    Span around = t->at.span;
    t->at.span = ast->span;
    Value *value = translate_by_kind(t, ast);
    t->at.span = around;
    t->checker->depth--;
    if (!value)
        return NULL;
    value = copy_value(t, value);
    value->span = ast->span;
    value->expr = placed(expr_copy_node(t->arena, value->expr), ast->span);
    return value;
}
