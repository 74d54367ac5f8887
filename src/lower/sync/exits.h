// Replaces jumps by a flag. A process that has left then simply fails the conditions around the
// rest, so the scheduler has only branches and loops to deal with.
#pragma once

#include "ir/ir.h"

// Each returns a block, and takes the statements apart to make it.

// The body without its exits to the label or, if that is NULL, without its RETURNs, whose values go
// to `result`.
Stmt *without_exits(Arena *arena, Body body, const Label *label, Var *result);
// Turns the LOOP itself into a REPEAT, which stands in the block.
Stmt *loop_as_repeat(Arena *arena, Stmt *loop);
// `*loop` is set to the WHILE in the block. The index becomes a variable.
Stmt *for_as_while(Arena *arena, Stmt *stmt, Stmt **loop);
