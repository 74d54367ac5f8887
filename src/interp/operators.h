// The operations on values. Each replaces the values of its first column by its results.
#pragma once

#include "interp/machine.h"

void operate_unary(const Group *group, const Expr *expr, Value *values);
// Any but AND and OR. It discards the right column.
void operate_binary(const Group *group, const Expr *expr, Value *left, Value *right);
void operate_convert(const Group *group, const Expr *expr, Value *values);
void operate_cast(const Group *group, const Expr *expr, Value *values);

// An arithmetic operation, MIN or MAX on two reals of a type.
double operate_real(BinaryOp op, const Type *type, double a, double b);
