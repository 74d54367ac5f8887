// The operations on values. Each replaces the values of its first column by its results.
#pragma once

#include "interp/machine.h"

void apply_unary(const Group *group, const Expr *expr, Value *values);
// Any but AND and OR. It discards the right column.
void apply_binary(const Group *group, const Expr *expr, Value *left, Value *right);
void apply_convert(const Group *group, const Expr *expr, Value *values);
void apply_cast(const Group *group, const Expr *expr, Value *values);

// An arithmetic operation, MIN or MAX on two reals of a type.
double apply_real(BinaryOp op, const Type *type, double a, double b);
