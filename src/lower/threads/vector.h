// What the C compiler can vectorise.
#pragma once

#include "ir/ir.h"

// What would keep a loop with this body scalar, in the user's terms; NULL if nothing would.
const char *vector_obstacle(Body body);
// A call that the C compiler turns into plain arithmetic on its arguments.
bool is_leaf_call(const Expr *call);
// `FOR lane := 0 TO count - 1`, with independent iterations.
Stmt *lane_loop(Arena *arena, Var *lane, Wide count, Body body);
