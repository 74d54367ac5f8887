// Small questions about IR trees that several passes ask.
#pragma once

#include "base/map.h"
#include "ir/ir.h"

// Whether evaluating it may stop the program. A call may.
bool may_fail(const Expr *expr);
bool stmt_may_fail(const Stmt *stmt);
// Made of constants, indices and bounds alone, so no statement can change its value.
bool is_fixed(const Expr *expr);
// Safe to evaluate anywhere: it reads only whole variables, and cannot fail even where the
// conditions around it, which may have proved its checks, do not hold.
bool is_harmless(const Expr *expr);
bool has_expr_kind(const Expr *expr, ExprKind kind);
bool mentions(const Expr *expr, const Var *var);
// A variable, from some place in it on, under another type.
bool is_view_in_place(const Expr *expr);
// The variable that a designator selects from; NULL behind a pointer that owns nothing.
Var *root_variable(const Expr *designator);
// The call or intrinsic that is the whole of an evaluation, or the whole value of an assignment.
Expr *stmt_call(const Stmt *stmt);
bool is_intrinsic(const Expr *expr, Intrinsic which);

bool stmt_has_kind(const Stmt *stmt, StmtKind kind);
bool stmt_is_loop(const Stmt *stmt);
bool has_inner_forall(const Stmt *stmt);
// A loop or FORALL with neither inside it.
bool is_innermost(const Stmt *stmt);
size_t body_size(Body body);

// Variables without repetition, in the order in which they were added. A zeroed set is empty.
typedef struct {
    Vars list;
    Map members;
} VarSet;

// False if it was there already.
bool var_set_add(Arena *arena, VarSet *set, Var *var);
bool var_set_has(const VarSet *set, const Var *var);
// Every variable that the code names, in its expressions or their types.
VarSet variables_in(Arena *arena, Body body);
// Those of them that are neither global nor declared by the code itself.
VarSet free_variables(Arena *arena, Body body);

// Removes every check from an expression, which it may change.
Expr *without_checks(Arena *arena, Expr *expr);
// Puts the same value in place of operand k. Where the node would take another whole type
// differently, the value is converted to the old one.
void replace_operand(Arena *arena, Expr *expr, size_t k, Expr *value);
// The type of a variable that can hold a copy: open dimensions become run-time bounds.
const Type *type_of_copy(Arena *arena, const Type *type);
// The value as a store into the type needs it: with a range check, unless its own type proves it.
Expr *checked_for(Arena *arena, const Type *type, Expr *value, const char *subject);

// What a new ordinal or real variable holds.
Expr *initial_value(Arena *arena, const Type *type);
Var *new_scratch(Arena *arena, const char *name, const Type *type);
// `var := value`
Stmt *stmt_set(Arena *arena, Var *var, Expr *value);
// INC or DEC of a variable as `v := v + amount`.
Stmt *combining_as_assignment(Arena *arena, const Stmt *stmt);
// A block with one variable.
Stmt *stmt_declare(Arena *arena, Var *var, Body body);
// Appends the statements, inside a block if there are variables to declare.
void append_scoped(Arena *arena, Body *out, Vars vars, Body body);
// A copy of a statement's own expressions, with empty bodies.
Stmt *stmt_copy_head(Arena *arena, const Stmt *stmt);
// Whether no range of a FORALL is empty.
Expr *has_processes(Arena *arena, const Stmt *forall);
// A copy that is fit to be a bound in an array type.
Expr *as_bound(Arena *arena, const Expr *ordinal);
