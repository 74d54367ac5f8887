// Makes a program for the simulator count its operations (docs/simulator.md says which).
//
// A *stretch* is code whose statements all run equally often, with nothing between them at which
// simulated time matters. Each has a counter, to which one *tick* adds all its operations. Ticks
// are INCs of a global array, which the passes over loops can carry along; afterwards those inside
// loops go to local variables, so that the loops still vectorise.
#pragma once

#include "lower/passes.h"

// A part of each tick of a counter.
typedef struct {
    size_t counter;
    Span span;
    uint64_t operations;
} CountedSpan;

struct Counting {
    Var *counters;
    VEC(CountedSpan) spans;
    VEC(size_t) twins;    // each with the next counter: the common statements of two branches
    Map uncounted, unrun; // statements that only run, and blocks that only count
};

void tile_simulated_products(Lowering *lowering);
void count_operations(Lowering *lowering);
void finish_counting(Lowering *lowering);

// ---- What the files of this folder share

Counting *counting_of(const Lowering *lowering);
void keep_only_ticks(Stmt *block);
// The procedure that a call names; NULL for a procedure value, and for what is no call.
const Proc *named_callee(const Expr *expr);
bool is_runtime_proc(const Proc *proc);
// Whether a statement always ends at its end, and nothing in it can look at a clock.
bool is_seamless(const Lowering *lowering, const Stmt *stmt);
// Whether a test finds something in a statement's own expressions.
bool head_has(const Stmt *stmt, bool (*test)(Expr *expr, void *context), void *context);
// Puts a copy of `note` before each evaluation of the statement's own expressions. That before the
// first is appended to `out`.
void precede_head(Arena *arena, Stmt *stmt, const Stmt *note, Body *out);
// A seamless loop, around which are variables that it ticks in place of the counters.
Stmt *with_own_counts(const Lowering *lowering, Stmt *loop);
