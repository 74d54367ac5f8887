// Gangs: neighbouring processes that take each iteration of a loop together, with an array for each
// private variable. The innermost loop then runs across processes, so it vectorises, and each
// process still does its own operations in its own order.
#pragma once

#include "lower/analysis/region.h"
#include "lower/rewrite.h"

typedef struct {
    Arena *arena;
    const Region *region; // of the FORALL
    const Stmt *forall;
    Var *index, *lead, *tail; // the gang is the processes [lead..tail]
    int size;
    VarSet common; // variables that the whole gang has one value for
    Vars privates;
    Map arrays; // from a private variable
    Vars declared;
    Rewriter rewriter;
    bool has_common_loop, has_masked_loop;
} Gang;

// Whether a FORALL's processes all run the same FOR loops, along neighbouring elements.
bool suits_gangs(const Lowering *lowering, const Stmt *forall);

// The array that holds a private variable for each process of the gang, as the given type.
Var *gang_array(Gang *gang, const Var *var, const Type *element);
Stmt *gang_process_loop(const Gang *gang, Body body);

// A WHILE or REPEAT that computes on private scalars alone can run under a mask, for as long as any
// process of the gang is still in it.
bool can_mask(const Gang *gang, const Stmt *loop);
// Adds to what each process does first, and returns the loop.
Stmt *masked_loop(Gang *gang, const Stmt *loop, Body *before);
