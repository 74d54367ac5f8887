// What the passes of this folder share: ways to look at and build code that is made of phases.
#pragma once

#include "lower/analysis/dependence.h"

// The statements of a body, seen through its blocks, and the variables of those.
typedef struct {
    VEC(Stmt **) slots;
    Vars vars;
} Leaves;

Leaves leaves_of(Arena *arena, Body body);
// Takes a statement out, by leaving an empty block.
void erase(Stmt *stmt);

// An asynchronous FORALL over whole numbers, whose bounds cannot fail.
bool is_phase(const Stmt *stmt);
bool same_ranges(const Stmt *a, const Stmt *b);
// If a place is `array[i, j]` for exactly a FORALL's indices: the array. Else NULL.
Expr *array_at_indices(const Expr *place, const Stmt *forall);
bool is_variable(const Expr *expr, const Var *var);
bool has_intrinsic(const Stmt *stmt);
// Whether this very node is part of the statement.
bool contains(const Stmt *stmt, const Expr *node);
bool has_invariant_head(const Region *region, const Stmt *stmt);
// A FOR over whole numbers with a FORALL in it, whose head cannot fail.
bool is_plain_time_loop(const Stmt *stmt);
// An assignment to a scalar that no FORALL of `code` uses, of a value that no FORALL stores, except
// by a reduction. It can be done after them all.
bool is_aside(const Region *region, const Stmt *code, const Stmt *stmt);
// If all that a FORALL does is `target[i, j] := source[i, j]`: the target. Else NULL.
Expr *copied_array(Arena *arena, const Stmt *forall, const Expr **source);
// How often code names a variable.
size_t count_uses(Body body, const Var *var);
// Drops the accesses by which a statement only names an array, to view it under another type.
void drop_viewings(Footprint *footprint, const Stmt *stmt);
// The footprint without those.
Footprint footprint_of_elements(const Lowering *lowering, const Stmt *stmt);
// Whether a block declares too many arrays to search its body once for each.
bool has_many_arrays(const Stmt *block);

// A FORALL with the same origin and mode, and as yet no index.
Stmt *new_forall(Arena *arena, const Stmt *like, Body body);
// An array type with an element for each process, and a process's own element of such an array.
const Type *type_over_indices(Arena *arena, const Stmt *forall, const Type *element);
Expr *element_at_indices(Arena *arena, Expr *array, const Stmt *forall);
// A copy of the code of one FORALL's processes, for those of another over the same ranges.
Body with_indices_of(Arena *arena, const Stmt *forall, const Stmt *original, Body body);
// Puts a variable wherever the code has the place.
void replace_by_variable(Body body, const Expr *place, Var *var);
// A loop, or a choice between it and a copy with less between its FORALLs; see settle.c.
Stmt *settle_loop(Lowering *lowering, Stmt *loop);
// Joins the neighbouring FORALLs that can be joined.
void fuse_body(Lowering *lowering, Body body);
// Where processes set their elements of a temporary and then INC them, they store them only at the
// end.
void count_in_privates(Arena *arena, Stmt *forall);
// Removes those of a block's temporary arrays that have lost their purpose.
void shrink_block(Lowering *lowering, Stmt *block);
// A copy of a loop's or FORALL's head around another body.
Stmt *with_body(Arena *arena, const Stmt *stmt, Body body);
// A copy of a FOR with the same index, whose body declares variables of its own. A Region of the
// original does not know those, and would take them for invariants.
Stmt *renamed_copy(Arena *arena, const Stmt *loop);
// The last value of the block of `size` that starts at `lead`, in a range that ends at `last`.
Expr *end_of_block(Arena *arena, Var *lead, const Expr *last, Wide size);
// Adds a LONGINT index, and returns it.
Var *add_index(Arena *arena, Stmt *forall, const char *name, Expr *low, Expr *high);
Expr *expr_both(Arena *arena, Expr *left, Expr *right); // AND; `left` may be NULL
Expr *expr_within(Arena *arena, const Expr *value, const Expr *low, const Expr *high);
// Whether a place exists, as a test that cannot fail; NULL if there is no such test. A pass needs
// this before it touches a place that the program might never have got to.
Expr *expr_exists(Arena *arena, const Expr *place);
Stmt *stmt_when(Arena *arena, Expr *condition, Stmt *then);
// A call of a function of the run-time system. The arguments end with NULL.
__attribute__((sentinel)) Expr *runtime_call(Lowering *lowering, const char *name,
                                             const Type *result, ...);

// Adds a line to what `parc explain` says of a FORALL.
void note_optimisation(Lowering *lowering, const Stmt *forall, Optimisation kind);
