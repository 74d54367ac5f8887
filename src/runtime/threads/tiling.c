#include "runtime/threads/tiling_state.h"

#include "runtime/core/memory.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"

enum { TILES_PER_WORKER = 4 };
static const int64_t INDEX_LIMIT = INT64_C(1) << 40; // so that no position can overflow

// ---- The description

ParTiling *par_tiling_open(int64_t rank, int64_t steps) {
    ParTiling *tiling = par_zeroed(sizeof *tiling, SITE);
    tiling->skipped = PAR_RANK - (int)rank;
    tiling->shape.steps = tiling->shape.most_steps = steps;
    tiling->shape.rank = (int)rank;
    for (int d = tiling->skipped; d < PAR_RANK; d++) {
        tiling->hull.low[d] = tiling->common.high[d] = INT64_MAX;
        tiling->hull.high[d] = tiling->common.low[d] = INT64_MIN;
    }
    return tiling;
}

void par_tiling_cover(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    int64_t d = tiling->skipped + dimension;
    tiling->hull.low[d] = par_smaller(tiling->hull.low[d], low);
    tiling->hull.high[d] = par_larger(tiling->hull.high[d], high);
    tiling->common.low[d] = par_larger(tiling->common.low[d], low);
    tiling->common.high[d] = par_smaller(tiling->common.high[d], high);
}

void par_tiling_set_reach(ParTiling *tiling, int64_t dimension, int64_t reach) {
    tiling->shape.reach[tiling->skipped + dimension] = reach;
}

void par_tiling_set_period(ParTiling *tiling, int64_t dimension, int64_t period) {
    tiling->shape.wraps[tiling->skipped + dimension] = true;
    tiling->periods[tiling->skipped + dimension] = period;
}

void par_tiling_set_ring(ParTiling *tiling, int64_t ring_rows, int64_t front_rows,
                         int64_t phase_lag, int64_t step_lag) {
    tiling->rings[tiling->skipped] = tiling->shape.ring_rows = ring_rows;
    tiling->front_rows = front_rows;
    tiling->step_lag = step_lag;
    if (step_lag > 0)
        tiling->shape.most_steps =
            par_smaller(tiling->shape.steps, (ring_rows - front_rows - phase_lag) / step_lag);
}

void par_tiling_add_grid(ParTiling *tiling, int64_t role, void *memory, int64_t element_size) {
    tiling->grids[tiling->grid_count++] = (Grid){.role = (ParGridRole)role,
                                                 .memory = memory,
                                                 .element_size = element_size,
                                                 .cell_size = element_size};
    tiling->shape.cell_bytes += element_size;
}

void par_tiling_hold_bytes(ParTiling *tiling, int64_t top) {
    Grid *grid = &tiling->grids[tiling->grid_count - 1];
    tiling->shape.cell_bytes -= grid->cell_size - 1;
    grid->cell_size = 1;
    grid->top = top;
}

void par_tiling_set_bounds(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    ParBox *bounds = &tiling->grids[tiling->grid_count - 1].bounds;
    bounds->low[tiling->skipped + dimension] = low;
    bounds->high[tiling->skipped + dimension] = high;
}

void par_tiling_set_copied(ParTiling *tiling, int64_t dimension, int64_t low, int64_t high) {
    ParBox *copied = &tiling->grids[tiling->grid_count - 1].copied;
    copied->low[tiling->skipped + dimension] = low;
    copied->high[tiling->skipped + dimension] = high;
}

// ---- The plan

static bool is_whole_ring(const ParTiling *tiling, const ParBox *box) {
    for (int d = 0; d < PAR_RANK; d++)
        if (tiling->shape.wraps[d] && (box->low[d] != 0 || box->high[d] != tiling->periods[d] - 1))
            return false;
    return true;
}

// Tiles leave out some checks, and must not be much larger than the arrays.
static bool is_sound(const ParTiling *tiling) {
    for (int d = 0; d < PAR_RANK; d++)
        if (tiling->common.low[d] > tiling->common.high[d] || tiling->hull.low[d] < -INDEX_LIMIT ||
            tiling->hull.high[d] > INDEX_LIMIT)
            return false;
    for (const Grid *grid = tiling->grids; grid < tiling->grids + tiling->grid_count; grid++) {
        if (grid->memory && (!is_whole_ring(tiling, &grid->bounds) ||
                             !par_encloses(&grid->bounds, &tiling->common)))
            return false;
        if (grid->role == PAR_GRID_PARTNER &&
            (!par_encloses(&grid[-1].bounds, &grid->copied) ||
             (grid->memory && !par_encloses(&grid->bounds, &grid->copied))))
            return false;
    }
    return is_whole_ring(tiling, &tiling->hull) && is_whole_ring(tiling, &tiling->common);
}

// A wave must hold every tile whose halo an earlier wave's cores could overwrite.
static int64_t wave_size(const ParTiling *tiling) {
    int d = 0;
    while (d < PAR_ROW && !is_cut(tiling, d))
        d++;
    int64_t counts = tiling->plan.counts[d];
    int64_t layers = 2 * halo_width(tiling, d) / (tiling->shape.extents[d] / counts) + 2;
    int64_t least = par_larger(layers * (tiling->tile_count / counts),
                               (int64_t)TILES_PER_WORKER * par_pool.size);
    if (d == PAR_ROW) // the halos of a line are small
        least = par_larger(least, 1024);
    least += (par_pool.size - least % par_pool.size) % par_pool.size;
    return tiling->shape.wraps[d] ? tiling->tile_count : par_smaller(least, tiling->tile_count);
}

static void lay_out_halos(ParTiling *tiling) {
    int64_t core = 1;
    int64_t whole = 1;
    for (int d = 0; d < PAR_RANK; d++) {
        int64_t side = tiling->shape.extents[d] / tiling->plan.counts[d] + 1 +
                       (d == PAR_ROW ? PAR_TILE_ALIGNMENT : 0);
        side = par_smaller(side, tiling->shape.extents[d]);
        core *= side + (is_cut(tiling, d) ? 0 : 2 * halo_width(tiling, d));
        whole *= side + 2 * halo_width(tiling, d);
    }
    for (Grid *grid = tiling->grids; grid < tiling->grids + tiling->grid_count; grid++) {
        grid->halo_offset = tiling->halo_bytes;
        if (grid->role == PAR_GRID_KEPT)
            tiling->halo_bytes += (whole - core) * grid->cell_size + PAR_CACHE_LINE;
    }
}

// ---- Waves

// Where tile k begins in a dimension.
static int64_t boundary(const ParTiling *tiling, int d, int64_t k) {
    int64_t cells = tiling->shape.extents[d];
    int64_t count = tiling->plan.counts[d];
    int64_t offset = (int64_t)((ParWide)cells * k / count);
    bool is_aligned = d == PAR_ROW && k < count && cells / count >= 2L * PAR_TILE_ALIGNMENT;
    return tiling->hull.low[d] + offset - (is_aligned ? offset % PAR_TILE_ALIGNMENT : 0);
}

Outline par_tile_outline(const ParTiling *tiling, int64_t number) {
    Outline tile;
    for (int d = PAR_RANK; d-- > 0; number /= tiling->plan.counts[d]) {
        tile.core.low[d] = boundary(tiling, d, number % tiling->plan.counts[d]);
        tile.core.high[d] = boundary(tiling, d, number % tiling->plan.counts[d] + 1) - 1;
        tile.loaded.low[d] = tile.core.low[d] - halo_width(tiling, d);
        tile.loaded.high[d] = tile.core.high[d] + halo_width(tiling, d);
        const ParBox *own = is_cut(tiling, d) ? &tile.core : &tile.loaded;
        tile.own.low[d] = own->low[d];
        tile.own.high[d] = own->high[d];
    }
    return tile;
}

typedef struct {
    ParRange tiles;
    ParTiling *tiling;
    void (*visit)(ParTiling *tiling, int64_t number, const Grid *grid);
} Visit;

static void visit_tiles(const ParWork *work) {
    const Visit *visit = work->captures;
    ParTiling *tiling = visit->tiling;
    for (int64_t number = par_first(work); number <= par_last(work); number++)
        for (const Grid *grid = tiling->grids; grid < tiling->grids + tiling->grid_count; grid++)
            if (grid->role == PAR_GRID_KEPT)
                visit->visit(tiling, number, grid);
}

// Visits the kept grids in some tiles, in parallel. Each takes so many bytes.
static void for_tiles(Visit visit, int64_t bytes) {
    ParPlan plan = {.body = visit_tiles, // with no site, the profile counts it towards the wave
                    .rank = 1,
                    .captures_size = sizeof visit,
                    .cost = (uint64_t)bytes / sizeof(int64_t) + 1,
                    .is_internal = true};
    par_forall(&plan, &visit);
}

static void save_halo(ParTiling *tiling, int64_t number, const Grid *grid) {
    Outline tile = par_tile_outline(tiling, number);
    ParCells halo = halo_of(tiling, number, grid);
    ParCells array = array_of(tiling, grid);
    par_copy_cells(&halo, &array, clipped(tiling, grid, tile.loaded), &tile.own);
}

static void look_for_large_cells(ParTiling *tiling, int64_t number, const Grid *grid) {
    ParBox box = par_tile_outline(tiling, number).loaded;
    for (int d = 0; d < PAR_RANK; d++) {
        box.low[d] = par_larger(box.low[d], grid->bounds.low[d]);
        box.high[d] = par_smaller(box.high[d], grid->bounds.high[d]);
    }
    ParCells array = array_of(tiling, grid);
    if (grid->top && !par_cells_are_small(&array, box, grid->top))
        tiling->has_large_cells = true;
}

static bool cells_fit(ParTiling *tiling) {
    const int64_t *extents = tiling->shape.extents;
    bool has_bytes = false;
    for (int k = 0; k < tiling->grid_count; k++)
        has_bytes |= tiling->grids[k].top > 0;
    if (has_bytes)
        for_tiles((Visit){par_range(0, tiling->tile_count - 1), tiling, look_for_large_cells},
                  extents[0] * extents[1] * extents[2] / tiling->tile_count);
    return !tiling->has_large_cells;
}

bool par_tiling_start(ParTiling *tiling, bool grids_exist) {
    if (grids_exist && !par_in_forall() && tiling->shape.steps > 0 && is_sound(tiling)) {
        for (int d = 0; d < PAR_RANK; d++)
            tiling->shape.extents[d] = par_extent(&tiling->hull, d);
        tiling->plan = par_plan_tiles(&tiling->shape, par_pool.size, par_pool.grain == 0);
    }
    tiling->tile_count = tiling->plan.counts[0] * tiling->plan.counts[1] * tiling->plan.counts[2];
    if (!tiling->plan.pays || !cells_fit(tiling)) {
        par_release(tiling);
        return false;
    }
    tiling->wave_size = wave_size(tiling);
    tiling->first_tile = -tiling->wave_size;
    lay_out_halos(tiling);
    tiling->halos = par_scratch(
        (uint64_t)(par_smaller(2 * tiling->wave_size, tiling->tile_count) * tiling->halo_bytes),
        SITE);
    return true;
}

bool par_tiling_next_wave(ParTiling *tiling) {
    tiling->first_tile += tiling->wave_size;
    if (tiling->first_tile >= tiling->tile_count) {
        tiling->first_tile = tiling->saved_tiles = 0;
        tiling->first_step += steps_now(tiling);
    }
    if (tiling->first_step == tiling->shape.steps) {
        par_release(tiling->halos);
        par_release(tiling);
        return false;
    }
    int64_t needed = par_smaller(tiling->first_tile + 2 * tiling->wave_size, tiling->tile_count);
    for_tiles((Visit){par_range(tiling->saved_tiles, needed - 1), tiling, save_halo},
              tiling->halo_bytes);
    tiling->saved_tiles = needed;
    return true;
}

int64_t par_tiling_wave_size(const ParTiling *tiling) {
    return par_smaller(tiling->wave_size, tiling->tile_count - tiling->first_tile);
}

// ---- One step in place

int64_t par_rolling_blocks(int64_t low, int64_t high, int64_t row_length, int64_t kept_rows) {
    if (low > high || low < -INDEX_LIMIT || high > INDEX_LIMIT)
        return 0;
    return par_plan_blocks(high - low + 1, row_length, kept_rows, par_pool.size,
                           par_pool.grain == 0);
}
