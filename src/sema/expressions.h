// From the text of an expression to typed IR, with its checks. The result has the text's span.
#pragma once

#include "sema/scope.h"

// ---- expressions.c

Expr *check_expr(Checker *c, const AstExpr *ast);
// The same, but a constructor that names no type gets this one, which may be NULL.
Expr *check_expr_for(Checker *c, const AstExpr *ast, const Type *wanted);
Expr *check_condition(Checker *c, const AstExpr *ast);

// ---- operators.c

Expr *check_unary(Checker *c, const AstExpr *ast);
Expr *check_binary(Checker *c, const AstExpr *ast);
// These take operands that are checked already, and for a unary operator suit it.
Expr *apply_unary(Checker *c, UnaryOp op, Expr *operand, Span span);
Expr *apply_binary(Checker *c, BinaryOp op, Expr *left, Expr *right, Span span);
// LONGINT or LONGCARD for a whole type, and the base of any other.
const Type *arithmetic_type(const Type *type);

// ---- constructors.c

Expr *check_constructor(Checker *c, const AstExpr *ast, const Type *wanted);
// A value that is to be a member of the set type.
Expr *set_element(Checker *c, Expr *value, const Type *set);

// ---- calls.c

Expr *check_function_call(Checker *c, const AstExpr *call);
void check_call_statement(Checker *c, const AstExpr *call, Body *out);
// A call whose arguments are checked as expressions already.
Expr *apply_call(Checker *c, Expr *callee, Exprs args, Span span);
