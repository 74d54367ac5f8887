// Chooses the size of a stencil's tiles, and how many steps each takes at a time.
#pragma once

#include "runtime/threads/cells.h"

typedef struct {
    int rank;
    int64_t extents[PAR_RANK];
    int64_t reach[PAR_RANK];
    bool wraps[PAR_RANK];
    int64_t steps, most_steps; // in all, and in one round
    int64_t ring_rows;         // what the buffers hold of the first dimension; 0 for all
    int64_t cell_bytes;        // in all the buffers together
} ParStencilShape;

typedef struct {
    int64_t counts[PAR_RANK]; // of tiles
    int64_t steps;            // in a round
    bool pays;
} ParTilePlan;

// `splits_anything` is for tests: the smallest stencil then gets many tiles and rounds.
ParTilePlan par_plan_tiles(const ParStencilShape *shape, int workers, bool splits_anything);
// See par_rolling_blocks.
int64_t par_plan_blocks(int64_t rows, int64_t row_length, int64_t kept_rows, int workers,
                        bool splits_anything);
