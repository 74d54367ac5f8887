// Runs a stencil tile by tile, several steps at a time.
//
// A worker copies a tile with a halo into buffers of its own, takes the steps there over a range
// that shrinks towards the tile, and copies the tile back. The array is thus updated in place, one
// pass through memory and one barrier serve many steps, and a copy from a temporary becomes a swap
// of two buffers.
//
// With several dimensions, a front moves along the first one. Each phase follows the one before a
// few rows behind, so the buffers need only be rings of rows, and stay in the cache.
//
// tile.c writes the talk with runtime/threads/tiling.h, which chooses the sizes and moves the data.
// tile_steps.c writes what happens in a tile. Where tiles would not pay, the original code runs.
#pragma once

#include "lower/optimise/stencil.h"
#include "lower/sequence.h"

// As ParTileFact.
typedef enum {
    FACT_FIRST_STEP,
    FACT_STEPS,
    FACT_CORE_LOW,
    FACT_CORE_HIGH,
    FACT_LOW,
    FACT_HIGH,
    FACT_COUNT
} Fact;

enum { TILE_ALIGNMENT = 8 }; // as PAR_TILE_ALIGNMENT

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *code;    // a copy, to be taken apart
    Expr *premise; // of that copy
    Stencil stencil;
    int reach[STENCIL_RANK_LIMIT]; // of a whole step
    int phase_lag, step_lag;       // in rows
    int front_rows, ring_rows;     // 0 for a line, which has no front

    Var *tiling, *tile, *front;
    Var *facts[FACT_COUNT][STENCIL_RANK_LIMIT];
    Saved setup, in_tile; // what runs before the tiles, and first in each
    Body after_front, after_all;
} Tiler;

// Gives the grids cells of one byte, if the steps keep them small; see bytes.c. Tiles then depend
// on the values at the start.
bool shrink_cells(Arena *arena, Stencil *stencil);
// Sets the reach, the lags and the sizes of front and ring.
void measure_stencil(Tiler *tiler);
// All the steps, for the rows at the front.
Stmt *steps_in_tile(Tiler *tiler);
