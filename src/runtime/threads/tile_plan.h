// Chooses the size of a stencil's tiles, and how many steps each takes at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A stencil of lower rank has leading dimensions of extent 1.
enum { PAR_TILE_RANK = 3 };

typedef struct {
    int64_t extents[PAR_TILE_RANK];
    int64_t reach[PAR_TILE_RANK];
    bool wraps[PAR_TILE_RANK];
    int64_t steps;
    int64_t cell_bytes; // in all the buffers together
} ParStencilShape;

typedef struct {
    int64_t counts[PAR_TILE_RANK]; // of tiles
    int64_t steps;                 // in a round
    bool pays;
} ParTilePlan;

// `splits_anything` is for tests: the smallest stencil then gets many tiles and rounds.
ParTilePlan par_plan_tiles(const ParStencilShape *shape, int workers, bool splits_anything);
