#include "runtime/threads/tile_plan.h"

enum {
    // What a tile's core may take. With more dimensions a halo costs more, so tiles are larger.
    LINE_BYTES = 24 << 10,
    PLANE_BYTES = 2 << 20,
    SOLID_BYTES = 6 << 20,
    UNCACHED_BYTES = 24 << 20, // from here on, even one step gains by staying in place
    ROW_WEIGHT = 2,            // rows are kept this much longer than columns, for vector loops
    LEAST_WORK = 16000,        // cell updates in a round that make a tile worth a worker
    LEAST_STEPS = 4,           // in a round, to make up for copying in and out
    TEST_EXTENT = 5,
    TEST_STEPS = 3,
};

// The share of the work that may go into halos.
static const double HALO_SHARE = 0.1;

static double side(const ParStencilShape *shape, const ParTilePlan *plan, int d) {
    return (double)shape->extents[d] / (double)plan->counts[d];
}

static double cells(const ParStencilShape *shape, const ParTilePlan *plan) {
    return side(shape, plan, 0) * side(shape, plan, 1) * side(shape, plan, 2);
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
    for (int d = 0; d < PAR_TILE_RANK; d++)
        if (plan->counts[d] > 1 || shape->wraps[d])
            share_per_step += (double)shape->reach[d] / side(shape, plan, d);
    double most = share_per_step > 0 ? HALO_SHARE / share_per_step : (double)shape->steps;
    most = most < LEAST_STEPS && share_per_step < HALO_SHARE ? LEAST_STEPS : most < 1 ? 1 : most;
    int64_t rounds = most >= (double)shape->steps ? 1 : round_up_ratio(shape->steps, (int64_t)most);
    plan->steps = round_up_ratio(shape->steps, rounds);
}

// Cuts the longest side once more. False if none can be cut.
static bool cut(const ParStencilShape *shape, ParTilePlan *plan) {
    int best = -1;
    double longest = 0;
    for (int d = 0; d < PAR_TILE_RANK; d++) {
        double length = side(shape, plan, d) /
                        (d == PAR_TILE_RANK - 1 ? ROW_WEIGHT * (shape->extents[0] > 1 ? 4 : 1) : 1);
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
    ParTilePlan plan = {.steps = shape->steps < TEST_STEPS ? shape->steps : TEST_STEPS,
                        .pays = true};
    for (int d = 0; d < PAR_TILE_RANK; d++) {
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
    double budget = shape->extents[0] > 1   ? SOLID_BYTES
                    : shape->extents[1] > 1 ? PLANE_BYTES
                                            : LINE_BYTES;
    while (cells(shape, &plan) * (double)shape->cell_bytes > budget && cut(shape, &plan))
        continue;
    // Every worker should get a tile and, while they are few, as many as the others.
    for (ParTilePlan finer = plan;
         tile_count(&plan) % workers && tile_count(&finer) < 4L * workers;) {
        if (!cut(shape, &finer) || cells(shape, &finer) * (double)finer.steps < LEAST_WORK)
            break;
        if (tile_count(&plan) < workers || tile_count(&finer) % workers == 0)
            plan = finer;
    }
    plan.pays = plan.steps >= LEAST_STEPS || bytes >= UNCACHED_BYTES;
    return plan;
}
