// Recognises stencils: phases in which each process stores its own elements of some arrays, and
// reads those arrays only nearby. The offsets may have any form that the solver can bound.
#pragma once

#include "lower/optimise/leaves.h"

enum { STENCIL_RANK_LIMIT = 3 };
// The run-time system takes no stencil whose indices come near this.
#define POSITION_LIMIT ((Wide)1 << 48)

// An array that the stencil changes.
typedef struct Grid {
    Expr *array;
    bool is_scratch; // no step needs what it held before
    // Set if the grid is only filled and then copied to this one, so that their buffers can swap.
    struct Grid *partner;
    const Stmt *copier; // the phase that does the copying
    Stmt *copy;
    // For the tiling pass
    Var *buffer;
    const Type *cell; // what the buffer holds in place of an element; may be NULL
} Grid;

typedef struct {
    Grid *grid;
    Expr *element; // the selection by the stencil's subscripts
    const Stmt *phase;
    // Without the MOD that wraps it round, if it has one.
    Expr *unwrapped[STENCIL_RANK_LIMIT];
} GridUse;

typedef struct {
    Stmt *stmt;
    int reach[STENCIL_RANK_LIMIT];
} StencilPhase;

typedef struct {
    size_t rank;
    VEC(StencilPhase) phases;
    VEC(Grid *) grids;
    VEC(GridUse) uses;
    Body asides;  // assignments to scalars, which may follow all the phases
    Vars scalars; // those of them that the code declares
    const Expr *periods[STENCIL_RANK_LIMIT]; // NULL where the grid does not wrap round
} Stencil;

// `code` is a FOR, each round of which is a step, or a block that is one step.
bool find_stencil(Lowering *lowering, Stmt *code, Stencil *stencil);

// Code that does the same as some other, provided that the premise holds.
typedef struct {
    Stmt *code;
    Expr *premise;
} Model;

// Shifts the ranges and arrays in a copy of such code, so that processes store at their own
// indices. The copy is NULL if there is nothing to shift, or the code is no stencil.
Model align_stencil(Lowering *lowering, const Stmt *original);

// Looks at a copy of some code, and adds the assignments that it would turn into swaps, or else
// keep from leaving their arrays. False if it
// cannot use the code.
typedef bool SwapFinder(void *context, Stmt *copy, Body *swaps);
// Gives `find` a copy that is reshaped so that more of it can be swaps, and if that fails, a plain
// one. False if both fail.
bool find_with_swaps(Lowering *lowering, const Stmt *code, SwapFinder *find, void *context);

// Replaces a block that is one step by an update in place, if it can; see roll.c.
bool roll_stencil(Lowering *lowering, Stmt **slot, Model model);
