// Runs a stencil in tiles, several steps at a time, in place. The compiler writes:
//
//   tiling = par_tiling_open(...); describe it;
//   if par_tiling_start(tiling): while (count = par_tiling_next_wave(tiling)) > 0:
//       FORALL k < count: tile = par_tile_open(tiling, k); steps on its buffers; store; close
//
// A tile's buffers hold its core and a halo as wide as its steps reach. Tiles overwrite their cores
// in the arrays, so the halos are set aside first. That is done a wave of tiles ahead, and not for
// all at once, to keep the memory small.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PAR_GRID_KEPT,    // an array that is loaded and stored
    PAR_GRID_SCRATCH, // only a buffer
    PAR_GRID_PARTNER, // a buffer that swaps with that of the grid before it, in place of a copy
} ParGridRole;

typedef enum {
    PAR_TILE_FIRST_STEP, // counted from 0
    PAR_TILE_STEPS,
    PAR_TILE_CORE_LOW, // positions stay below 2^48
    PAR_TILE_CORE_HIGH,
    PAR_TILE_LOW, // the bounds of the buffers
    PAR_TILE_HIGH,
} ParTileFact;

typedef struct ParTiling ParTiling;
typedef struct ParTile ParTile;

ParTiling *par_tiling_open(int64_t rank, int64_t steps);
// The range of a phase's index.
void par_tiling_cover(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high);
// How far one step reads.
void par_tiling_set_reach(ParTiling *tiling, int64_t dimension, int64_t reach);
void par_tiling_set_period(ParTiling *tiling, int64_t dimension, int64_t period);
// `memory` is NULL if the grid exists only in tiles. The next two describe the latest grid.
void par_tiling_add_grid(ParTiling *tiling, int64_t role, void *memory, int64_t element_size);
void par_tiling_set_bounds(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high);
// The range over which a partner would be copied.
void par_tiling_set_copied(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high);

// False, and the tiling is closed, if tiles cannot be used or would not pay.
bool par_tiling_start(ParTiling *tiling);
// The number of tiles to run now. At the end it is 0, and the tiling is closed.
int64_t par_tiling_next_wave(ParTiling *tiling);

ParTile *par_tile_open(const ParTiling *tiling, int64_t number);
int64_t par_tile_fact(const ParTile *tile, int64_t fact, int64_t dimension);
void *par_tile_buffer(const ParTile *tile, int64_t grid);
// Writes the core back from the buffer that the grid has by now.
void par_tile_store(const ParTile *tile, int64_t grid, void *buffer);
void par_tile_close(ParTile *tile);
