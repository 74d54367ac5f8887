// Runs a stencil in tiles, several steps at a time, in place. The compiler writes:
//
//   tiling = par_tiling_open(...); describe it;
//   if par_tiling_start(tiling): while par_tiling_next_wave(tiling): FORALL tiles of the wave:
//       tile = par_tile_open(...); while par_tile_advance(tile): steps on its buffers; store
//
// A tile's buffers hold its core and a halo as wide as its steps reach. Tiles overwrite their cores
// in the arrays, so the halos are set aside first. That is done a wave of tiles ahead, and not for
// all at once, to keep the memory small.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In the last dimension, cores begin at a multiple of so many cells into the buffers, and the
// buffers are wide enough for margins to be rounded up to one.
enum { PAR_TILE_ALIGNMENT = 8 };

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
// Makes the buffers rings of rows: row k of the first dimension is at k MOD ring_rows. A front then
// takes so many rows at a time, each step lags behind the one before, and reads a phase's lag back.
void par_tiling_set_ring(ParTiling *tiling, int64_t ring_rows, int64_t front_rows,
                         int64_t phase_lag, int64_t step_lag);
// `memory` is NULL if the grid exists only in tiles. The next three describe the latest grid.
void par_tiling_add_grid(ParTiling *tiling, int64_t role, void *memory, int64_t element_size);
// The buffers hold its whole numbers as bytes. Tiles are then used only if those start in [0..top].
void par_tiling_hold_bytes(ParTiling *tiling, int64_t top);
void par_tiling_set_bounds(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high);
// The range over which a partner would be copied.
void par_tiling_set_copied(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high);

// False, and the tiling is closed, if tiles cannot be used or would not pay.
bool par_tiling_start(ParTiling *tiling, bool grids_exist);
// False, and the tiling is closed, after the last.
bool par_tiling_next_wave(ParTiling *tiling);
int64_t par_tiling_wave_size(const ParTiling *tiling);

// Tiles are counted from 1 in their wave.
ParTile *par_tile_open(const ParTiling *tiling, int64_t number);
int64_t par_tile_fact(const ParTile *tile, int64_t fact, int64_t dimension);
// Loads the next rows. False, and the tile is closed, when all have been stored.
bool par_tile_advance(ParTile *tile);
// The first of those rows.
int64_t par_tile_front(const ParTile *tile);
void *par_tile_buffer(const ParTile *tile, int64_t grid);
// Writes back the rows that have taken all steps, from the buffer that the grid has by now.
void par_tile_store(const ParTile *tile, int64_t grid, void *buffer);

// For one step in place, with `kept_rows` of temporary for each block of rows: how many blocks to
// make. It is 0 if a whole temporary is better.
int64_t par_rolling_blocks(int64_t low, int64_t high, int64_t row_length, int64_t kept_rows);
