#include "runtime/threads/tiling.h"

#include "runtime/core/memory.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/tile_plan.h"

#include <string.h>

enum { RANK = PAR_TILE_RANK, ROW = RANK - 1, GRID_LIMIT = 12, TILES_PER_WORKER = 4 };
static const int64_t INDEX_LIMIT = INT64_C(1) << 40; // so that no position can overflow
static const char SITE[] = "a stencil";

typedef struct {
    int64_t low[RANK], high[RANK];
} Box;

typedef struct {
    ParGridRole role;
    char *memory;
    int64_t element_size;
    Box bounds, copied;
} Grid;

// Written by the serial code alone, between FORALLs.
struct ParTiling {
    int skipped; // leading dimensions that the stencil lacks
    ParStencilShape shape;
    int64_t periods[RANK];
    Box hull, common; // of the phases' ranges
    Grid grids[GRID_LIMIT];
    int grid_count;

    ParTilePlan plan;
    int64_t tile_count, wave_size;
    int64_t first_step, first_tile, saved_tiles; // of the wave that runs
    char *halos;                                 // room for those of two waves
    int64_t halo_bytes;
};

struct ParTile {
    const ParTiling *tiling;
    Box core, loaded, stored; // `stored` is what the buffers have room for
    char *buffers[GRID_LIMIT];
};

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// ---- Boxes

static int64_t extent(const Box *box, int d) {
    return larger(box->high[d] - box->low[d] + 1, 0);
}

static int64_t volume(const Box *box) {
    return extent(box, 0) * extent(box, 1) * extent(box, 2);
}

static bool encloses(const Box *outer, const Box *inner) {
    for (int d = 0; d < RANK; d++)
        if (inner->low[d] < outer->low[d] || inner->high[d] > outer->high[d])
            return false;
    return true;
}

static char *cell(char *memory, const Box *box, int64_t size, const int64_t at[RANK]) {
    int64_t offset = 0;
    for (int d = 0; d < RANK; d++)
        offset = offset * extent(box, d) + at[d] - box->low[d];
    return memory + offset * size;
}

// The part of a box that a grid has cells for.
static Box clipped(const ParTiling *tiling, const Grid *grid, Box box) {
    for (int d = 0; d < RANK; d++) {
        if (!tiling->periods[d]) {
            box.low[d] = larger(box.low[d], grid->bounds.low[d]);
            box.high[d] = smaller(box.high[d], grid->bounds.high[d]);
        }
    }
    return box;
}

// One side of a copy: cells laid out in a box or, without one, packed in the order of the copy.
typedef struct {
    char *memory;
    const Box *box;
    const int64_t *periods; // NULL unless positions wrap round
} Side;

// Shortens `count` to the cells that follow each other in memory.
static char *locate(const Side *side, int64_t size, const int64_t at[RANK], int64_t *count) {
    if (!side->box)
        return side->memory;
    int64_t wrapped[RANK];
    for (int d = 0; d < RANK; d++) {
        int64_t period = side->periods ? side->periods[d] : 0;
        wrapped[d] = period ? (at[d] % period + period) % period : at[d];
    }
    *count = smaller(*count, side->box->high[ROW] - wrapped[ROW] + 1);
    return cell(side->memory, side->box, size, wrapped);
}

static void copy_run(Side *to, Side *from, int64_t size, int64_t at[RANK], int64_t low,
                     int64_t high) {
    for (at[ROW] = low; at[ROW] <= high;) {
        int64_t count = high - at[ROW] + 1;
        char *target = locate(to, size, at, &count);
        const char *source = locate(from, size, at, &count);
        memcpy(target, source, (size_t)(count * size));
        to->memory += to->box ? 0 : count * size;
        from->memory += from->box ? 0 : count * size;
        at[ROW] += count;
    }
}

// Copies the cells of a box, but for those in the hole, which may be NULL.
static void copy_cells(Side *to, Side *from, int64_t size, Box box, const Box *hole) {
    int64_t at[RANK];
    for (at[0] = box.low[0]; at[0] <= box.high[0]; at[0]++) {
        for (at[1] = box.low[1]; at[1] <= box.high[1]; at[1]++) {
            if (hole && at[0] >= hole->low[0] && at[0] <= hole->high[0] && at[1] >= hole->low[1] &&
                at[1] <= hole->high[1]) {
                copy_run(to, from, size, at, box.low[ROW],
                         smaller(hole->low[ROW] - 1, box.high[ROW]));
                copy_run(to, from, size, at, larger(hole->high[ROW] + 1, box.low[ROW]),
                         box.high[ROW]);
            } else {
                copy_run(to, from, size, at, box.low[ROW], box.high[ROW]);
            }
        }
    }
}

// ---- The description

ParTiling *par_tiling_open(int64_t rank, int64_t steps) {
    ParTiling *tiling = par_zeroed(sizeof *tiling, SITE);
    tiling->skipped = RANK - (int)rank;
    tiling->shape.steps = steps;
    for (int d = tiling->skipped; d < RANK; d++) {
        tiling->hull.low[d] = tiling->common.high[d] = INT64_MAX;
        tiling->hull.high[d] = tiling->common.low[d] = INT64_MIN;
    }
    return tiling;
}

void par_tiling_cover(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    int64_t d = tiling->skipped + dimension;
    tiling->hull.low[d] = smaller(tiling->hull.low[d], low);
    tiling->hull.high[d] = larger(tiling->hull.high[d], high);
    tiling->common.low[d] = larger(tiling->common.low[d], low);
    tiling->common.high[d] = smaller(tiling->common.high[d], high);
}

void par_tiling_set_reach(ParTiling *tiling, int64_t dimension, int64_t reach) {
    tiling->shape.reach[tiling->skipped + dimension] = reach;
}

void par_tiling_set_period(ParTiling *tiling, int64_t dimension, int64_t period) {
    tiling->shape.wraps[tiling->skipped + dimension] = true;
    tiling->periods[tiling->skipped + dimension] = period;
}

void par_tiling_add_grid(ParTiling *tiling, int64_t role, void *memory, int64_t element_size) {
    tiling->grids[tiling->grid_count++] =
        (Grid){.role = (ParGridRole)role, .memory = memory, .element_size = element_size};
    tiling->shape.cell_bytes += element_size;
}

void par_tiling_set_bounds(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    Box *bounds = &tiling->grids[tiling->grid_count - 1].bounds;
    bounds->low[tiling->skipped + dimension] = low;
    bounds->high[tiling->skipped + dimension] = high;
}

void par_tiling_set_copied(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    Box *copied = &tiling->grids[tiling->grid_count - 1].copied;
    copied->low[tiling->skipped + dimension] = low;
    copied->high[tiling->skipped + dimension] = high;
}

// ---- The plan

static bool is_whole_ring(const ParTiling *tiling, const Box *box) {
    for (int d = 0; d < RANK; d++)
        if (tiling->shape.wraps[d] && (box->low[d] != 0 || box->high[d] != tiling->periods[d] - 1))
            return false;
    return true;
}

// Tiles leave out some checks, and must not be much larger than the arrays.
static bool is_sound(const ParTiling *tiling) {
    for (int d = 0; d < RANK; d++)
        if (tiling->common.low[d] > tiling->common.high[d] || tiling->hull.low[d] < -INDEX_LIMIT ||
            tiling->hull.high[d] > INDEX_LIMIT)
            return false;
    for (const Grid *grid = tiling->grids; grid < tiling->grids + tiling->grid_count; grid++) {
        if (grid->memory &&
            (!is_whole_ring(tiling, &grid->bounds) || !encloses(&grid->bounds, &tiling->common)))
            return false;
        if (grid->role == PAR_GRID_PARTNER &&
            (!encloses(&grid[-1].bounds, &grid->copied) ||
             (grid->memory && !encloses(&grid->bounds, &grid->copied))))
            return false;
    }
    return is_whole_ring(tiling, &tiling->hull) && is_whole_ring(tiling, &tiling->common);
}

static bool is_cut(const ParTiling *tiling, int d) {
    return tiling->plan.counts[d] > 1 || tiling->shape.wraps[d];
}

static int64_t halo_width(const ParTiling *tiling, int d) {
    return tiling->shape.reach[d] * (is_cut(tiling, d) ? tiling->plan.steps : 1);
}

// A wave must hold every tile whose halo an earlier wave's cores could overwrite.
static int64_t wave_size(const ParTiling *tiling) {
    int d = 0;
    while (d < ROW && !is_cut(tiling, d))
        d++;
    int64_t counts = tiling->plan.counts[d];
    int64_t layers = halo_width(tiling, d) / (tiling->shape.extents[d] / counts) + 2;
    int64_t least =
        larger(layers * (tiling->tile_count / counts), (int64_t)TILES_PER_WORKER * par_pool.size);
    if (d == ROW) // the halos of a line are small
        least = larger(least, 1024);
    least += (par_pool.size - least % par_pool.size) % par_pool.size;
    return tiling->shape.wraps[d] ? tiling->tile_count : smaller(least, tiling->tile_count);
}

static int64_t largest_halo(const ParTiling *tiling) {
    int64_t core = 1;
    int64_t whole = 1;
    for (int d = 0; d < RANK; d++) {
        int64_t side = (tiling->shape.extents[d] - 1) / tiling->plan.counts[d] + 1;
        core *= side;
        whole *= side + 2 * halo_width(tiling, d);
    }
    int64_t bytes = 0;
    for (int k = 0; k < tiling->grid_count; k++)
        bytes += tiling->grids[k].role == PAR_GRID_KEPT
                     ? (whole - core) * tiling->grids[k].element_size
                     : 0;
    return bytes + PAR_CACHE_LINE;
}

bool par_tiling_start(ParTiling *tiling) {
    if (!par_in_forall() && tiling->shape.steps > 0 && is_sound(tiling)) {
        for (int d = 0; d < RANK; d++)
            tiling->shape.extents[d] = extent(&tiling->hull, d);
        tiling->plan = par_plan_tiles(&tiling->shape, par_pool.size, par_pool.grain == 0);
    }
    if (!tiling->plan.pays) {
        par_release(tiling);
        return false;
    }
    tiling->tile_count = tiling->plan.counts[0] * tiling->plan.counts[1] * tiling->plan.counts[2];
    tiling->wave_size = wave_size(tiling);
    tiling->first_tile = -tiling->wave_size;
    tiling->halo_bytes = largest_halo(tiling);
    tiling->halos = par_scratch(
        (uint64_t)(smaller(2 * tiling->wave_size, tiling->tile_count) * tiling->halo_bytes), SITE);
    return true;
}

// ---- Waves

static ParTile outline(const ParTiling *tiling, int64_t number) {
    ParTile tile = {.tiling = tiling};
    for (int d = RANK; d-- > 0; number /= tiling->plan.counts[d]) {
        int64_t count = tiling->plan.counts[d];
        ParWide cells = tiling->shape.extents[d];
        tile.core.low[d] = tiling->hull.low[d] + (int64_t)(cells * (number % count) / count);
        tile.core.high[d] =
            tiling->hull.low[d] + (int64_t)(cells * (number % count + 1) / count) - 1;
        tile.loaded.low[d] = tile.core.low[d] - halo_width(tiling, d);
        tile.loaded.high[d] = tile.core.high[d] + halo_width(tiling, d);
    }
    return tile;
}

static Side halo_of(const ParTiling *tiling, int64_t number) {
    return (Side){.memory = tiling->halos + number % (2 * tiling->wave_size) * tiling->halo_bytes};
}

typedef struct {
    ParRange tiles;
    const ParTiling *tiling;
} Saving;

static void save_halos(const ParWork *work) {
    const ParTiling *tiling = ((const Saving *)work->captures)->tiling;
    for (int64_t number = par_first(work); number <= par_last(work); number++) {
        ParTile tile = outline(tiling, number);
        Side halo = halo_of(tiling, number);
        for (const Grid *grid = tiling->grids; grid < tiling->grids + tiling->grid_count; grid++)
            if (grid->role == PAR_GRID_KEPT)
                copy_cells(&halo, &(Side){grid->memory, &grid->bounds, tiling->periods},
                           grid->element_size, clipped(tiling, grid, tile.loaded), &tile.core);
    }
}

int64_t par_tiling_next_wave(ParTiling *tiling) {
    tiling->first_tile += tiling->wave_size;
    if (tiling->first_tile >= tiling->tile_count) {
        tiling->first_tile = tiling->saved_tiles = 0;
        tiling->first_step += smaller(tiling->plan.steps, tiling->shape.steps - tiling->first_step);
    }
    if (tiling->first_step == tiling->shape.steps) {
        par_release(tiling->halos);
        par_release(tiling);
        return 0;
    }
    int64_t needed = smaller(tiling->first_tile + 2 * tiling->wave_size, tiling->tile_count);
    ParPlan plan = {.body = save_halos,
                    .site = SITE,
                    .rank = 1,
                    .captures_size = sizeof(Saving),
                    .cost = (uint64_t)tiling->halo_bytes / sizeof(int64_t),
                    .is_internal = true};
    par_forall(&plan, &(Saving){par_range(tiling->saved_tiles, needed - 1), tiling});
    tiling->saved_tiles = needed;
    return smaller(tiling->wave_size, tiling->tile_count - tiling->first_tile);
}

// ---- Tiles

// Whole cache lines, and an odd number of them, so that rows fall into different cache sets.
static int64_t padded(int64_t bytes) {
    return ((bytes + PAR_CACHE_LINE - 1) / PAR_CACHE_LINE | 1) * PAR_CACHE_LINE;
}

static void load(ParTile *tile, int number, Side *halo) {
    const ParTiling *tiling = tile->tiling;
    const Grid *grid = &tiling->grids[number];
    Side buffer = {tile->buffers[number], &tile->stored, NULL};
    if (grid->role == PAR_GRID_KEPT) {
        copy_cells(&buffer, halo, grid->element_size, clipped(tiling, grid, tile->loaded),
                   &tile->core);
        copy_cells(&buffer, &(Side){grid->memory, &grid->bounds, NULL}, grid->element_size,
                   clipped(tiling, grid, tile->core), NULL);
    } else if (grid->role == PAR_GRID_PARTNER) { // it needs the cells that no step stores
        Box renewed = grid->copied;
        for (int d = 0; d < RANK; d++) {
            renewed.low[d] = tiling->shape.wraps[d] ? tile->loaded.low[d] : renewed.low[d];
            renewed.high[d] = tiling->shape.wraps[d] ? tile->loaded.high[d] : renewed.high[d];
        }
        copy_cells(&buffer, &(Side){tile->buffers[number - 1], &tile->stored, NULL},
                   grid->element_size, clipped(tiling, grid - 1, tile->loaded), &renewed);
    }
}

ParTile *par_tile_open(const ParTiling *tiling, int64_t number) {
    number += tiling->first_tile;
    ParTile shape = outline(tiling, number);
    shape.stored = shape.loaded;
    shape.stored.high[ROW] = shape.loaded.low[ROW] + padded(extent(&shape.loaded, ROW) * 8) / 8 - 1;
    int64_t cells = volume(&shape.stored);
    ParTile *tile = par_scratch((uint64_t)(cells * tiling->shape.cell_bytes) + sizeof *tile +
                                    (size_t)(tiling->grid_count + 1) * 2 * PAR_CACHE_LINE,
                                SITE);
    *tile = shape;
    char *next = (char *)(tile + 1);
    next += -(uintptr_t)next % PAR_CACHE_LINE;
    Side halo = halo_of(tiling, number);
    for (int k = 0; k < tiling->grid_count; k++) {
        tile->buffers[k] = next;
        next += padded(cells * tiling->grids[k].element_size);
        load(tile, k, &halo);
    }
    return tile;
}

int64_t par_tile_fact(const ParTile *tile, int64_t fact, int64_t dimension) {
    const ParTiling *tiling = tile->tiling;
    int64_t d = tiling->skipped + dimension;
    switch ((ParTileFact)fact) {
    case PAR_TILE_FIRST_STEP: return tiling->first_step;
    case PAR_TILE_STEPS:
        return smaller(tiling->plan.steps, tiling->shape.steps - tiling->first_step);
    case PAR_TILE_CORE_LOW: return tile->core.low[d];
    case PAR_TILE_CORE_HIGH: return tile->core.high[d];
    case PAR_TILE_LOW: return tile->stored.low[d];
    case PAR_TILE_HIGH: break;
    }
    return tile->stored.high[d];
}

void *par_tile_buffer(const ParTile *tile, int64_t grid) {
    return tile->buffers[grid];
}

void par_tile_store(const ParTile *tile, int64_t grid, void *buffer) {
    const Grid *kept = &tile->tiling->grids[grid];
    copy_cells(&(Side){kept->memory, &kept->bounds, NULL}, &(Side){buffer, &tile->stored, NULL},
               kept->element_size, clipped(tile->tiling, kept, tile->core), NULL);
}

void par_tile_close(ParTile *tile) {
    par_release(tile);
}
