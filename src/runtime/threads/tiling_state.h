// What the two halves of tiling.h share: tiling.c plans the waves, and tiling_buffers.c moves the
// cells of one tile.
#pragma once

#include "runtime/threads/cells.h"
#include "runtime/threads/tile_plan.h"
#include "runtime/threads/tiling.h"

enum { GRID_LIMIT = 12 };
#define SITE "a stencil"

typedef struct {
    ParGridRole role;
    char *memory;
    int64_t element_size, cell_size; // in the array, and in buffers and halos
    int64_t top;                     // of the values, if those sizes differ
    ParBox bounds, copied;
    int64_t halo_offset; // in a tile's saved halos
} Grid;

// Written by the serial code, between FORALLs.
struct ParTiling {
    int skipped; // leading dimensions that the stencil lacks
    ParStencilShape shape;
    int64_t periods[PAR_RANK];
    ParBox hull, common; // of the phases' ranges
    int64_t rings[PAR_RANK], front_rows, step_lag;
    Grid grids[GRID_LIMIT];
    int grid_count;
    _Atomic bool has_large_cells; // but any worker may set this

    ParTilePlan plan;
    int64_t tile_count, wave_size;
    int64_t first_step, first_tile, saved_tiles; // of the wave that runs
    char *halos;                                 // room for those of two waves
    int64_t halo_bytes;
};

typedef struct {
    ParBox core, loaded;
    ParBox own; // what no other tile stores: the core, and the fixed border where there is no cut
} Outline;

Outline par_tile_outline(const ParTiling *tiling, int64_t number);

static inline int64_t steps_now(const ParTiling *tiling) {
    return par_smaller(tiling->plan.steps, tiling->shape.steps - tiling->first_step);
}

// The part of a box that a grid has cells for.
static inline ParBox clipped(const ParTiling *tiling, const Grid *grid, ParBox box) {
    for (int d = 0; d < PAR_RANK; d++) {
        if (!tiling->periods[d]) {
            box.low[d] = par_larger(box.low[d], grid->bounds.low[d]);
            box.high[d] = par_smaller(box.high[d], grid->bounds.high[d]);
        }
    }
    return box;
}

static inline bool is_cut(const ParTiling *tiling, int d) {
    return tiling->plan.counts[d] > 1 || tiling->shape.wraps[d];
}

static inline int64_t halo_width(const ParTiling *tiling, int d) {
    return tiling->shape.reach[d] * (is_cut(tiling, d) ? tiling->plan.steps : 1);
}

static inline ParCells halo_of(const ParTiling *tiling, int64_t number, const Grid *grid) {
    char *halos = tiling->halos + number % (2 * tiling->wave_size) * tiling->halo_bytes;
    return (ParCells){.memory = halos + grid->halo_offset, .size = grid->cell_size};
}

static inline ParCells array_of(const ParTiling *tiling, const Grid *grid) {
    return (ParCells){grid->memory, grid->element_size, &grid->bounds, tiling->periods};
}
