// Constant expressions. Operations on constants are folded as they are checked, to the value that
// they would have at run time.
#pragma once

#include "sema/checker.h"

// `role` names what has to be constant, for the message.
Expr *check_constant(Checker *c, const AstExpr *ast, const char *role);
bool is_constant(const Checker *c, const Expr *expr);
// The value of an array or record constant; any other expression itself.
const Expr *constant_value(const Checker *c, const Expr *expr);

// An operation on constants cannot succeed. That is an error where a constant is needed. In a
// statement it is a warning, because the statement may never run.
void report_certain_failure(Checker *c, Span span, const char *text);

Expr *real_constant(Checker *c, const Type *type, double value);
// A CHAR if the text has one character, and otherwise a string.
Expr *text_constant(Checker *c, Text text);
bool is_text_constant(const Expr *expr);
// A CHAR constant as a string; any other expression itself.
Expr *as_string(Checker *c, Expr *expr);

// For any operator but IN, and no divisor of zero. The result need not fit a type.
Wide ordinal_result(BinaryOp op, Wide a, Wide b);
// Each gives a constant if the node's operands are constants, and otherwise the node.
Expr *fold_unary(Checker *c, Expr *expr);
Expr *fold_binary(Checker *c, Expr *expr);
// Sorts and merges the items of a set constant.
Expr *fold_set(Checker *c, Expr *set);
// These two take sets of at most 64 elements.
Expr *set_from_bits(Checker *c, const Type *type, uint64_t bits);
uint64_t bits_of_set(const Expr *constant);
