// Takes several pivots in one pass through a matrix, as in elimination or Floyd-Warshall.
//
// In round k of such a loop, process i changes row i, and reads only that and row k. So for a block
// of rounds, the rows of the block go first, and each pivot row is kept as it was in its round.
// Then every other row takes all the rounds in turn while it is in the cache. Each row still gets
// the same operations in the same order, and there are few barriers left.
//
// The same often holds of the columns: element j of a row needs only itself and element k. Then
// the columns of the block go first too, and what the rounds read of them is kept. All that is left
// has the shape of a matrix product, which registers.h tiles. pivot_columns.c does this part.
#pragma once

#include "lower/optimise/leaves.h"

// `forall` has a process for each row, in which `rounds` runs the rounds of a block, unless the row
// is one of that block. `rows` is the range of round k. Returns what stands for the FORALL.
Stmt *defer_columns(Lowering *lowering, Stmt *forall, Stmt *rounds, const ForallIndex *rows);
