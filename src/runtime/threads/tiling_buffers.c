// Moves the cells of one tile between the arrays and a worker's buffers.
#include "runtime/core/memory.h"
#include "runtime/threads/tiling_state.h"

struct ParTile {
    const ParTiling *tiling;
    Outline outline;
    ParBox room;         // of the buffers
    int64_t front, rows; // those that were loaded last
    char *buffers[GRID_LIMIT];
    ParCells halos[GRID_LIMIT];
};

// Whole cache lines, and an odd number of them, so that neighbours fall into different cache sets.
static int64_t padded(int64_t bytes) {
    return ((bytes + PAR_CACHE_LINE - 1) / PAR_CACHE_LINE | 1) * PAR_CACHE_LINE;
}

static ParBox room_for(const ParTiling *tiling, const ParTile *tile) {
    const int64_t unit = PAR_TILE_ALIGNMENT;
    ParBox room = tile->outline.loaded;
    int64_t margin = (halo_width(tiling, PAR_ROW) + unit - 1) / unit * unit +
                     (tiling->shape.reach[PAR_ROW] + unit - 1) / unit * unit;
    int64_t cells = par_extent(&tile->outline.core, PAR_ROW) + 2 * margin;
    room.low[PAR_ROW] = tile->outline.core.low[PAR_ROW] - margin;
    room.high[PAR_ROW] = room.low[PAR_ROW] + ((cells + unit - 1) / unit | 1) * unit - 1;
    if (tiling->front_rows) {
        room.low[tiling->skipped] = 0;
        room.high[tiling->skipped] = tiling->rings[tiling->skipped] - 1;
    }
    return room;
}

ParTile *par_tile_open(const ParTiling *tiling, int64_t number) {
    number += tiling->first_tile - 1;
    ParTile shape = {tiling, par_tile_outline(tiling, number), .front = 0};
    shape.room = room_for(tiling, &shape);
    shape.rows = tiling->front_rows ? tiling->front_rows
                                    : par_extent(&shape.outline.loaded, tiling->skipped);
    shape.front = shape.outline.loaded.low[tiling->skipped] - shape.rows;
    int64_t cells =
        par_extent(&shape.room, 0) * par_extent(&shape.room, 1) * par_extent(&shape.room, 2);
    size_t slack = (size_t)(tiling->grid_count + 1) * 2 * PAR_CACHE_LINE;
    ParTile *tile =
        par_scratch(sizeof *tile + (uint64_t)(cells * tiling->shape.cell_bytes) + slack, SITE);
    *tile = shape;
    char *next = (char *)(tile + 1);
    next += -(uintptr_t)next % PAR_CACHE_LINE;
    for (int k = 0; k < tiling->grid_count; k++) {
        tile->buffers[k] = next;
        tile->halos[k] = halo_of(tiling, number, &tiling->grids[k]);
        next += padded(cells * tiling->grids[k].cell_size);
    }
    return tile;
}

int64_t par_tile_fact(const ParTile *tile, int64_t fact, int64_t dimension) {
    int64_t d = tile->tiling->skipped + dimension;
    switch ((ParTileFact)fact) {
    case PAR_TILE_FIRST_STEP: return tile->tiling->first_step;
    case PAR_TILE_STEPS: return steps_now(tile->tiling);
    case PAR_TILE_CORE_LOW: return tile->outline.core.low[d];
    case PAR_TILE_CORE_HIGH: return tile->outline.core.high[d];
    case PAR_TILE_LOW: return tile->room.low[d];
    case PAR_TILE_HIGH: break;
    }
    return tile->room.high[d];
}

// The part of a box that lies so many rows behind the front, and that a grid has cells for.
static ParBox at_front(const ParTile *tile, const Grid *grid, ParBox box, int64_t lag) {
    int d = tile->tiling->skipped;
    box.low[d] = par_larger(box.low[d], tile->front - lag);
    box.high[d] = par_smaller(box.high[d], tile->front - lag + tile->rows - 1);
    return clipped(tile->tiling, grid, box);
}

static ParCells buffer_of(const ParTile *tile, const Grid *grid, void *memory) {
    return (ParCells){memory, grid->cell_size, &tile->room, tile->tiling->rings};
}

// A partner needs the cells that no step stores.
static void load_partner(ParTile *tile, int number) {
    const Grid *grid = &tile->tiling->grids[number];
    ParBox renewed = grid->copied;
    for (int d = 0; d < PAR_RANK; d++) {
        if (tile->tiling->shape.wraps[d]) {
            renewed.low[d] = tile->outline.loaded.low[d];
            renewed.high[d] = tile->outline.loaded.high[d];
        }
    }
    ParCells to = buffer_of(tile, grid, tile->buffers[number]);
    ParCells from = buffer_of(tile, grid, tile->buffers[number - 1]);
    par_copy_cells(&to, &from, at_front(tile, grid - 1, tile->outline.loaded, 0), &renewed);
}

static void load_kept(ParTile *tile, int number) {
    const Grid *grid = &tile->tiling->grids[number];
    ParCells buffer = buffer_of(tile, grid, tile->buffers[number]);
    ParCells array = array_of(tile->tiling, grid);
    par_copy_cells(&buffer, &tile->halos[number], at_front(tile, grid, tile->outline.loaded, 0),
                   &tile->outline.own);
    par_copy_cells(&buffer, &array, at_front(tile, grid, tile->outline.own, 0), NULL);
}

static int64_t whole_lag(const ParTiling *tiling) {
    return steps_now(tiling) * tiling->step_lag;
}

bool par_tile_advance(ParTile *tile) {
    const ParTiling *tiling = tile->tiling;
    tile->front += tile->rows;
    if (tile->front - whole_lag(tiling) > tile->outline.core.high[tiling->skipped]) {
        par_release(tile);
        return false;
    }
    for (int k = 0; k < tiling->grid_count; k++) {
        if (tiling->grids[k].role == PAR_GRID_KEPT)
            load_kept(tile, k);
        else if (tiling->grids[k].role == PAR_GRID_PARTNER)
            load_partner(tile, k);
    }
    return true;
}

int64_t par_tile_front(const ParTile *tile) {
    return tile->front;
}

void *par_tile_buffer(const ParTile *tile, int64_t grid) {
    return tile->buffers[grid];
}

void par_tile_store(const ParTile *tile, int64_t grid, void *buffer) {
    const Grid *kept = &tile->tiling->grids[grid];
    ParCells to = array_of(tile->tiling, kept);
    ParCells from = buffer_of(tile, kept, buffer);
    par_copy_cells(&to, &from, at_front(tile, kept, tile->outline.core, whole_lag(tile->tiling)),
                   NULL);
}
