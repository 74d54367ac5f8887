#include "runtime/threads/tile_plan.h"

enum {
    UNCACHED_BYTES = 24 << 20, // from here on, even one step gains by staying in place
    LEAST_WORK = 16000,        // cell updates in a round that make a tile worth a worker
    LEAST_STEPS = 4,           // in a round, to make up for copying in and out
    CACHED_CELLS = 32 << 10,   // below this, a whole temporary stays in the cache too
    SHORTEST_ROW = 64,
    ROWS_PER_KEPT_ROW = 32,
    BLOCKS_PER_WORKER = 4,
    TEST_EXTENT = 5,
    TEST_STEPS = 3,
};

// By rank. With more dimensions a halo costs more, so tiles are larger.
static const struct {
    double buffer_bytes;
    double halo_share; // of the work
    double row_weight; // how much longer than the other sides a row is kept, for vector loops
} limits[PAR_RANK + 1] = {
    [1] = {24 << 10, 0.1, 1},
    [2] = {1100 << 10, 0.05, 2},
    [3] = {4500 << 10, 0.13, 8},
};

static double side(const ParStencilShape *shape, const ParTilePlan *plan, int d) {
    return (double)shape->extents[d] / (double)plan->counts[d];
}

static double cells(const ParStencilShape *shape, const ParTilePlan *plan) {
    return side(shape, plan, 0) * side(shape, plan, 1) * side(shape, plan, 2);
}

static double buffer_bytes(const ParStencilShape *shape, const ParTilePlan *plan) {
    double held =
        shape->ring_rows ? (double)shape->ring_rows / side(shape, plan, PAR_RANK - shape->rank) : 1;
    return held * cells(shape, plan) * (double)shape->cell_bytes;
}

static int64_t tile_count(const ParTilePlan *plan) {
    return plan->counts[0] * plan->counts[1] * plan->counts[2];
}

static int64_t round_up_ratio(int64_t a, int64_t b) {
    return (a - 1) / b + 1;
}

// Rounds of equal length, as long as the halos allow.
static void choose_steps(const ParStencilShape *shape, ParTilePlan *plan) {
    double share_per_step = 0;
    for (int d = 0; d < PAR_RANK; d++)
        if (plan->counts[d] > 1 || shape->wraps[d])
            share_per_step += (double)shape->reach[d] / side(shape, plan, d);
    double share = limits[shape->rank].halo_share;
    double most = share_per_step > 0 ? share / share_per_step : (double)shape->most_steps;
    if (most < LEAST_STEPS)
        most = share_per_step * LEAST_STEPS < 1.0 / 2 ? LEAST_STEPS : 1;
    int64_t rounds = round_up_ratio(
        shape->steps, most < (double)shape->most_steps ? (int64_t)most : shape->most_steps);
    plan->steps = round_up_ratio(shape->steps, rounds);
}

// Cuts the longest side from dimension `first` on once more. False if none can be cut.
static bool cut(const ParStencilShape *shape, ParTilePlan *plan, int first) {
    int best = -1;
    double longest = 0;
    for (int d = first; d < PAR_RANK; d++) {
        double length = side(shape, plan, d) / (d == PAR_ROW ? limits[shape->rank].row_weight : 1);
        if (plan->counts[d] < shape->extents[d] && length > longest) {
            best = d;
            longest = length;
        }
    }
    if (best < 0)
        return false;
    int64_t more = plan->counts[best] + 1 + plan->counts[best] / 16;
    plan->counts[best] = more < shape->extents[best] ? more : shape->extents[best];
    choose_steps(shape, plan);
    return true;
}

static ParTilePlan plan_for_tests(const ParStencilShape *shape) {
    ParTilePlan plan = {.steps = par_smaller(shape->most_steps, TEST_STEPS), .pays = true};
    for (int d = 0; d < PAR_RANK; d++) {
        int64_t count = round_up_ratio(shape->extents[d], TEST_EXTENT);
        plan.counts[d] = count < TEST_EXTENT * 2 ? count : TEST_EXTENT * 2;
    }
    return plan;
}

ParTilePlan par_plan_tiles(const ParStencilShape *shape, int workers, bool splits_anything) {
    if (splits_anything)
        return plan_for_tests(shape);
    ParTilePlan plan = {.counts = {1, 1, 1}};
    choose_steps(shape, &plan);
    double bytes = cells(shape, &plan) * (double)shape->cell_bytes;
    int first_held = PAR_RANK - shape->rank + (shape->ring_rows > 0);
    while (buffer_bytes(shape, &plan) > limits[shape->rank].buffer_bytes &&
           cut(shape, &plan, first_held))
        continue;
    // Every worker should get a tile and, while they are few, as many as the others.
    for (ParTilePlan finer = plan;
         tile_count(&plan) % workers && tile_count(&finer) < 4L * workers;) {
        if (!cut(shape, &finer, 0) || cells(shape, &finer) * (double)finer.steps < LEAST_WORK)
            break;
        if (tile_count(&plan) < workers || tile_count(&finer) % workers == 0)
            plan = finer;
    }
    plan.pays = plan.steps >= LEAST_STEPS || bytes >= UNCACHED_BYTES;
    return plan;
}

int64_t par_plan_blocks(int64_t rows, int64_t row_length, int64_t kept_rows, int workers,
                        bool splits_anything) {
    if (splits_anything)
        return par_smaller(round_up_ratio(rows, 2L * TEST_EXTENT + 1), 2L * TEST_EXTENT);
    if (row_length < SHORTEST_ROW || rows < 2 * kept_rows * workers ||
        (double)rows * (double)row_length < CACHED_CELLS)
        return 0;
    return workers * par_smaller(round_up_ratio(rows, ROWS_PER_KEPT_ROW * kept_rows * workers),
                                 BLOCKS_PER_WORKER);
}
