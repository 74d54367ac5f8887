#include "sema/expressions.h"

#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/networks.h"

static Expr *procedure_value(Checker *c, Proc *proc, Span span) {
    if (proc->parent)
        return ERROR(c, span, "%s is local to another procedure, so it cannot be a value%s",
                     proc->name, proc->type->proc.result ? "; a call needs parentheses" : "");
    return expr_proc(c->arena, proc);
}

static Expr *symbol_value(Checker *c, const Symbol *symbol, Span span) {
    switch (symbol->kind) {
    case SYMBOL_CONST: return expr_copy(c->arena, symbol->value);
    case SYMBOL_FIELD: return symbol->value;
    case SYMBOL_VAR:
        return expr_var(c->arena, symbol->loop_index ? symbol->loop_index : symbol->var);
    case SYMBOL_PROC: return procedure_value(c, symbol->routine->proc, span);
    case SYMBOL_INVALID: return NULL;
    case SYMBOL_FELLOW_INDEX:
        report_error(c->diagnostics, span,
                     "a range cannot use '%s', another index of the same FORALL",
                     symbol->name.text);
        return HINT(c, "nest a second FORALL inside the first");
    case SYMBOL_TYPE:
    case SYMBOL_MODULE:
    case SYMBOL_NET:
    case SYMBOL_BUILTIN: break;
    }
    return ERROR(c, span, "'%s' is %s, not a value", symbol->name.text, describe_symbol(symbol));
}

static Expr *check_by_kind(Checker *c, const AstExpr *ast, const Type *wanted) {
    switch (ast->kind) {
    case AST_WHOLE: return expr_whole(c->arena, ast->number);
    case AST_REAL: return real_constant(c, &type_real, ast->real);
    case AST_CHAR: return expr_number(c->arena, &type_char, ast->number);
    case AST_STRING: return text_constant(c, ast->string);
    case AST_NAME:
    case AST_SELECT: {
        const Symbol *symbol = named_symbol(c, ast);
        return symbol ? symbol_value(c, symbol, ast->span) : check_field(c, ast);
    }
    case AST_INDEX: return check_index(c, ast);
    case AST_DEREF: return check_deref(c, ast);
    case AST_CALL: return check_function_call(c, ast);
    case AST_UNARY: return check_unary(c, ast);
    case AST_BINARY:
        return ast->binary.left->kind == AST_TUPLE || ast->binary.right->kind == AST_TUPLE
                   ? check_tuple_comparison(c, ast)
                   : check_binary(c, ast);
    case AST_CONSTRUCTOR: return check_constructor(c, ast, wanted);
    case AST_OPERATOR:
        return ERROR(c, ast->span, "only REDUCE and SCAN take an operator as an argument");
    case AST_OF: return check_of(c, ast);
    case AST_TUPLE:
        return ERROR(c, ast->span, "a tuple can only be compared with another, or name a node");
    case AST_SECTION:
        return ERROR(c, ast->span, "a section stands only in SEND and RECEIVE, or with OF");
    case AST_ITEM:
        return ERROR(c, ast->span, "only SEND and RECEIVE take an item with a direction");
    case AST_CHOICE:
    case AST_LITERAL:
    case AST_KINDED:
    case AST_INFIX:
    case AST_TRIPLET:
    case AST_KEYWORD:
    case AST_IMPLIED_DO:
    case AST_INVALID: break;
    }
    return NULL;
}

Expr *check_expr_for(Checker *c, const AstExpr *ast, const Type *wanted) {
    c->depth++;
    Expr *expr = check_by_kind(c, ast, wanted);
    c->depth--;
    return placed(expr, ast->span);
}

Expr *check_expr(Checker *c, const AstExpr *ast) {
    return check_expr_for(c, ast, NULL);
}

Expr *check_condition(Checker *c, const AstExpr *ast) {
    return coerce(c, check_expr(c, ast), &type_boolean, NULL, "a condition");
}
