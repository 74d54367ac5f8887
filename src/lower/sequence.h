// Takes calls and the like out of expressions, into statements of their own, and saves the operands
// to their left where that is needed to keep the order of evaluation.
#pragma once

#include "lower/passes.h"

typedef struct {
    const Lowering *lowering;
    // In lock-step a call stays only in `t := call` with a scratch t, or as a statement, and an
    // inner IN PARALLEL is left alone. Elsewhere it may be the whole of any expression.
    bool in_lockstep;
    bool is_sparing; // touches only statements with a constructor, a REDUCE or a SCAN
    // Calls that must come out although they have no effect. May be NULL.
    bool (*is_wanted)(const Expr *call, void *context);
    void *context;
} Sequencer;

Body sequence_body(const Sequencer *sequencer, Body body);

// Statements that evaluate things now, and the variables that hold the results.
typedef struct {
    Arena *arena;
    Vars vars;
    Body body;
} Saved;

// A new variable that holds the value.
Expr *keep_value(Saved *saved, const char *name, Expr *value);
Expr *keep_bound(Saved *saved, const char *name, Expr *value);
// The same, or the value itself if nothing can change it.
Expr *save_value(Saved *saved, const char *name, Expr *value);
// The same place, whatever changes later: its subscripts and pointer are saved.
Expr *save_place(Saved *saved, Expr *place);
