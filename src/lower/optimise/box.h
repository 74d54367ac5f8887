// Makes the checks of a loop nest once, for the whole box of its indices. A subscript that is a sum
// of indices and invariants is in range throughout if it is at two corners.
#pragma once

#include "lower/optimise/leaves.h"

typedef struct {
    Arena *arena;
    const Region *region; // of the nest
    VEC(ForallIndex) indices;
    Expr *is_safe; // no range is empty, and no check that was taken out can fail
} Box;

// The box of a FORALL's indices. Their bounds must be invariant.
Box box_of(const Region *region, const Stmt *forall);
// Adds the index of a FOR with step 1, and takes over its check. False if that cannot be done.
bool box_add_loop(Box *box, Stmt *loop);
// Makes the box safe only if the place exists all over it. False if the corners cannot tell.
bool box_covers(Box *box, const Expr *place);
// Takes out the checks that the corners decide, and leaves the others.
void hoist_to_corners(Box *box, Body body);
