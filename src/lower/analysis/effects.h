// What code may do: the places it touches, and its other traits. Calls are followed through a
// summary of each procedure, so no procedure may be nested.
#pragma once

#include "base/map.h"
#include "ir/ir.h"

typedef struct Effects Effects;
typedef VEC(Proc *) Procs;

enum {
    USE_READ = 1 << 0,
    USE_WRITE = 1 << 1,
    USE_ADD = 1 << 2, // INC, DEC and SIGNAL, which commute
    USE_INCLUDE = 1 << 3,
    USE_EXCLUDE = 1 << 4,
    USE_NAMED = 1 << 5, // passed by reference or given to ADR, whatever happens to it then
    USE_TAKE = 1 << 6,  // DEC near a bound, where the total before an INC may be out of range
    USE_CHANGE = USE_WRITE | USE_ADD | USE_TAKE | USE_INCLUDE | USE_EXCLUDE,
};

enum {
    TRAIT_PRINTS = 1 << 0,
    TRAIT_FOREIGN = 1 << 1, // calls C, or reads input
    TRAIT_WAITS = 1 << 2,
    TRAIT_SIGNALS = 1 << 3,
    TRAIT_ALLOCATES = 1 << 4,
    TRAIT_HALTS = 1 << 5,
    TRAIT_FORALL = 1 << 6,
    TRAIT_UNBOUNDED = 1 << 7,   // has a loop that is no FOR, or recursion
    TRAIT_NEEDS_GROUP = 1 << 8, // REDUCE, SCAN or WAIT outside any FORALL of its own
    TRAIT_DISPATCHES = 1 << 9,  // changes something through a procedure variable
    TRAIT_ORDERS = 1 << 10,     // does that in a SYNC, so a wider group would change the order
    TRAIT_VISIBLE = TRAIT_PRINTS | TRAIT_FOREIGN | TRAIT_WAITS | TRAIT_SIGNALS | TRAIT_HALTS,
};

// The constructs around a place in the code, from the inside out.
typedef struct Scope {
    const struct Scope *outer, *forall_above;
    const Stmt *stmt;      // a branch, loop or FORALL; NULL for the right operand of AND or OR
    size_t arm;            // which body of the statement
    const Expr *condition; // known to be TRUE in arm 0 and FALSE in arm 1; may be NULL
    int length;            // of the chain
    int level;             // how many FORALLs the chain has
} Scope;

const Scope *scope_of_arm(Arena *arena, const Scope *outer, const Stmt *stmt, size_t arm);
// `outer` itself unless the expression is an AND or OR.
const Scope *scope_of_right_operand(Arena *arena, const Scope *outer, const Expr *binary);
int scope_level(const Scope *scope);
// The innermost FORALL of the chain; NULL if it has none.
const Scope *scope_forall(const Scope *scope);

typedef struct {
    const Expr *place; // a designator; NULL for anything that a pointer may lead to
    unsigned use;
    const Scope *scope;
    Span span;
} Access;

// Accesses in the order of the text. Variables that the code declares itself are left out.
typedef struct {
    Arena *arena;
    const Effects *effects;
    VEC(Access) accesses;
    unsigned traits;
    Map declared;
} Footprint;

void footprint_add_stmt(Footprint *footprint, const Stmt *stmt, const Scope *scope);
void footprint_add_expr(Footprint *footprint, const Expr *expr, const Scope *scope);
// These two leave out the evaluation of subscripts, pointers and scalar arguments.
void footprint_add_place(Footprint *footprint, const Expr *place, unsigned use, const Scope *scope);
void footprint_add_call(Footprint *footprint, const Expr *call, const Scope *scope);
bool footprint_changes_memory(const Footprint *footprint);
unsigned combine_use(const Stmt *stmt);

typedef struct {
    Vars touched; // globals and parameters
    Map uses;
    unsigned heap_use;
    unsigned traits;
    bool is_recursive;
    bool runs_in_process; // some FORALL may call it
} Summary;

const Effects *analyse_effects(Program *program);
const Summary *summary_of(const Effects *effects, const Proc *proc);
unsigned summary_use(const Summary *summary, const Var *var);
// The procedures that a procedure value may be.
Procs possible_callees(const Effects *effects, const Expr *callee);
// Whether a call or intrinsic, its arguments apart, changes memory or does anything visible.
bool call_has_effect(const Effects *effects, const Expr *call);
unsigned call_traits(const Effects *effects, const Expr *call);
