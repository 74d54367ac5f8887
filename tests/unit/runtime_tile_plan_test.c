// The tiles that stencils of real sizes get. Program tests see only tiny ones.
#include "runtime/threads/tile_plan.h"

#include <check.h>
#include <stdlib.h>

static ParStencilShape plane(int64_t side, int64_t steps) {
    return (ParStencilShape){.rank = 2,
                             .extents = {1, side, side},
                             .reach = {0, 1, 1},
                             .steps = steps,
                             .most_steps = par_smaller(steps, 55),
                             .ring_rows = 64,
                             .cell_bytes = 16};
}

static int64_t tiles_of(ParTilePlan plan) {
    return plan.counts[0] * plan.counts[1] * plan.counts[2];
}

START_TEST(every_worker_gets_tiles_with_thin_halos) {
    ParStencilShape shape = plane(4096, 100);
    ParTilePlan plan = par_plan_tiles(&shape, _i, false);
    ck_assert(plan.pays);
    ck_assert_int_ge(tiles_of(plan), _i);
    ck_assert_int_ge(plan.steps, 4);
    ck_assert_int_le(plan.steps, shape.most_steps);
    ck_assert_int_le(10 * plan.steps, 4096 / plan.counts[PAR_ROW]);
}

START_TEST(one_step_pays_only_beyond_the_cache) {
    ParStencilShape small = plane(256, 1);
    ParStencilShape large = plane(4096, 1);
    ck_assert(!par_plan_tiles(&small, 2, false).pays);
    ck_assert(par_plan_tiles(&large, 2, false).pays);
}

START_TEST(a_short_line_is_one_tile_for_all_steps) {
    ParStencilShape line = {.rank = 1,
                            .extents = {1, 1, 100},
                            .reach = {0, 0, 1},
                            .steps = 100000,
                            .most_steps = 100000,
                            .cell_bytes = 16};
    ParTilePlan plan = par_plan_tiles(&line, 64, false);
    ck_assert_int_eq(tiles_of(plan), 1);
    ck_assert_int_eq(plan.steps, line.steps);
}

int main(void) {
    Suite *suite = suite_create("tile plan");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, every_worker_gets_tiles_with_thin_halos, 1, 17);
    tcase_add_test(tests, one_step_pays_only_beyond_the_cache);
    tcase_add_test(tests, a_short_line_is_one_tile_for_all_steps);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
