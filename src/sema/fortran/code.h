// Tools for making IR. Code is open while statements are added to it; temporaries may be declared
// at any point, and become blocks when it is closed.
#pragma once

#include "sema/fortran/translator.h"

// ---- code.c

// Returns the code that was open, to be handed to one of the next two.
Body *open_code(Translator *t);
Body close_code(Translator *t, Body *outer);
// The code as it is, to be added to other open code.
Body suspend_code(Translator *t, Body *outer);
void resume_code(Translator *t, Body code);
bool is_declaration(const Stmt *stmt);
bool is_deferred(const Stmt *stmt);

// A statement without a span gets that of the one which is being translated.
Stmt *emit(Translator *t, Stmt *stmt);
void emit_assign(Translator *t, Expr *target, Expr *value);
void emit_eval(Translator *t, Expr *value);
// Closes the open code, and emits it under the condition.
void emit_if(Translator *t, Expr *condition, Body *outer);
// The same, where the open code is the ELSE branch.
void emit_choice(Translator *t, Expr *condition, Body then, Body *outer);
void emit_trap_if(Translator *t, Expr *condition, const char *message);
// Closes the open code, which is to run at the end of the outer one.
void defer_code(Translator *t, Body *outer);
Stmt *exit_from(Translator *t, Label *label);
Body labelled_block(Translator *t, Label *label, Body body);
// Adds code that runs before the main program. False if it needs a variable that is not there yet.
bool add_to_startup(Translator *t, Body code);

// It starts as zero.
Expr *new_local(Translator *t, const char *name, const Type *type);
Expr *new_global(Translator *t, const char *name, const Type *type);
// It must be written before it is read.
Expr *temporary(Translator *t, const char *name, const Type *type);
// A temporary that holds the value from now on.
Expr *saved(Translator *t, Expr *value);
// Each of these saves the value unless it is cheap to evaluate again, and gives the same
Expr *repeatable(Translator *t, Expr *value); // while nothing is stored
Expr *stable(Translator *t, Expr *value);     // while only arrays change
Expr *frozen(Translator *t, Expr *value);     // whatever happens
// The same place, with subscripts that are frozen, or repeatable.
Expr *frozen_place(Translator *t, Expr *designator);
Expr *repeatable_place(Translator *t, Expr *designator);

// "IO.Start" names FortranIO.Start. It takes an Expr for each parameter, and converts numbers.
Expr *call_library(Translator *t, const char *name, ...);
// The same for a procedure whose name ends in a kind.
Expr *call_for_kind(Translator *t, const char *name, int kind, Expr *first, Expr *second);
const Type *library_type(Translator *t, const char *name);
Expr *library_constant(Translator *t, const char *name);

// ---- arithmetic.c: constants are folded, and operations are checked only if they can fail

Expr *whole(Translator *t, Wide number);
Expr *operate(Translator *t, BinaryOp op, Expr *left, Expr *right);
Expr *operate_on(Translator *t, UnaryOp op, Expr *operand);
Expr *as_long(Translator *t, Expr *number);
bool is_whole_constant(const Expr *expr, Wide number);

// Sums of subscripts and counts, in their simplest form. The operands are repeatable.
Expr *sum_of(Translator *t, Expr *left, Expr *right);
Expr *difference_of(Translator *t, Expr *left, Expr *right);
Expr *shifted(Translator *t, Expr *number, Wide amount);
Expr *simplified(Translator *t, Expr *number);
Expr *product_of(Translator *t, Expr *left, Expr *right);
Expr *at_least_zero(Translator *t, Expr *count);
// A check that is kept for its failure alone.
void emit_check(Translator *t, CheckKind kind, Expr *value, Expr *low, Expr *high,
                const char *subject);

// The types own copies of their bounds, which must be frozen.
const Type *vector_type(Translator *t, const Type *element, Expr *low, Expr *high);
const Type *array_type(Translator *t, const Type *element, int rank, const Bounds *bounds);
// The memory from a designator on, as another type.
Expr *view_of(Translator *t, Expr *designator, const Type *type);

// ---- copying.c

// Copies code, with fresh variables and labels for those that it declares.
typedef struct {
    Translator *translator;
    Map replacements; // Var -> Expr, Label -> Label
    bool renews_types;
} Copier;

void copy_var_as(Copier *copier, const Var *var, Expr *replacement);
Expr *copied_expr(Copier *copier, Expr *expr);
Body copied_body(Copier *copier, Body body);
// Gives the statements expressions of their own, which may then be changed in place.
void detach_expressions(Translator *t, Body body);
// Copies the expressions that occur more than once in the program.
void separate_shared_nodes(Translator *t);
