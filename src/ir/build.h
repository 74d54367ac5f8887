// Constructors for IR nodes. A new node takes its span from its first operand, and is unchecked.
#pragma once

#include "ir/ir.h"

Var *var_new(Arena *arena, VarKind kind, const char *name, const Type *type);

Expr *expr_number(Arena *arena, const Type *type, Wide value);
Expr *expr_whole(Arena *arena, Wide value); // a LONGINT
Expr *expr_boolean(Arena *arena, bool value);
// A string constant, whose array has just that many characters.
Expr *expr_text(Arena *arena, const char *text);
Expr *expr_nil(Arena *arena, const Type *type);
Expr *expr_proc(Arena *arena, Proc *proc);
Expr *expr_var(Arena *arena, Var *var);
Expr *expr_index(Arena *arena, Expr *array, Expr *index);
Expr *expr_field(Arena *arena, Expr *record, const Field *field);
Expr *expr_deref(Arena *arena, Expr *pointer, const Type *type);
Expr *expr_address(Arena *arena, Expr *designator);
Expr *expr_not(Arena *arena, Expr *operand);
// Works out the result's type.
Expr *expr_binary(Arena *arena, BinaryOp op, Expr *left, Expr *right);
// The operand itself if it already is of that kind and base type.
Expr *expr_convert(Arena *arena, const Type *type, Expr *operand);
Expr *expr_call(Arena *arena, Expr *callee, Exprs args);
// Takes as many arguments as the intrinsic has parameters.
Expr *expr_intrinsic(Arena *arena, Intrinsic which, ...);

// A whole number itself, and the number of any other ordinal.
Expr *expr_as_whole(Arena *arena, Expr *ordinal);
// Arithmetic on the numbers of ordinals, which cannot overflow. Constants are folded.
Expr *expr_plus(Arena *arena, Expr *left, Expr *right);
Expr *expr_minus(Arena *arena, Expr *left, Expr *right);
Expr *expr_times(Arena *arena, Expr *left, Expr *right);
// How many values [low..high] has, how many elements an array has, how many bytes a type takes.
Expr *expr_extent(Arena *arena, const Expr *low, const Expr *high);
Expr *expr_length(Arena *arena, const Type *array);
Expr *expr_size(Arena *arena, const Type *type);

// A copy of the node alone, whose operands can be replaced; a copy of the whole tree.
Expr *expr_copy_node(Arena *arena, const Expr *expr);
Expr *expr_copy(Arena *arena, const Expr *expr);

Stmt *stmt_assign(Arena *arena, Expr *target, Expr *value);
Stmt *stmt_eval(Arena *arena, Expr *value);
Stmt *stmt_if(Arena *arena, Expr *condition, Body then, Body otherwise);
Stmt *stmt_while(Arena *arena, Expr *condition, Body body);
Stmt *stmt_for(Arena *arena, Var *var, Expr *from, Expr *to, Body body);
Stmt *stmt_block(Arena *arena, Vars vars, Body body);
Stmt *stmt_trap(Arena *arena, Span span, const char *message);
// A copy of the node alone, whose expressions and bodies can be replaced.
Stmt *stmt_copy_node(Arena *arena, const Stmt *stmt);

Body body_of(Arena *arena, Stmt *stmt);
void body_append(Arena *arena, Body *body, Body more);
