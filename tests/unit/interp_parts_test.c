// The interpreter's vector clocks, against plain arrays, and its coroutines.
#include "interp/clock.h"
#include "interp/coroutine.h"

#include <check.h>
#include <stdlib.h>

static Pool pool;
static FrameStore frames;

static void no_memory(void *context) {
    (void)context;
    ck_abort_msg("out of memory");
}

static void set_up(void) {
    pool = pool_create(no_memory, NULL);
    frames = (FrameStore){.pool = &pool};
}

static void tear_down(void) {
    pool_destroy(&pool);
}

enum { CLOCKS = 6, STRANDS = 300 };

START_TEST(clocks_agree_with_arrays) {
    const VectorClock *clocks[CLOCKS] = {0};
    LogicalTime expected[CLOCKS][STRANDS] = {0};
    unsigned seed = (unsigned)_i;
    for (LogicalTime now = 1; now < 400; now++) {
        int to = rand_r(&seed) % CLOCKS;
        int from = rand_r(&seed) % CLOCKS;
        int strand = rand_r(&seed) % STRANDS >> rand_r(&seed) % 8; // tries of all heights
        if (now % 3 != 0) {
            clocks[to] = clock_with(&pool, clocks[to], strand, now);
            expected[to][strand] = now;
        } else {
            clocks[to] = clock_join(&pool, clocks[to], clocks[from]);
            for (int k = 0; k < STRANDS; k++)
                if (expected[from][k] > expected[to][k])
                    expected[to][k] = expected[from][k];
        }
        LogicalTime actual[STRANDS];
        for (int k = 0; k < STRANDS; k++)
            actual[k] = clock_get(clocks[from], k);
        ck_assert_mem_eq(actual, expected[from], sizeof actual);
    }
}
END_TEST

START_TEST(joining_with_the_past_makes_no_new_clock) {
    const VectorClock *past = clock_with(&pool, NULL, 5, 1);
    const VectorClock *present = clock_with(&pool, past, 70000, 2);
    ck_assert_ptr_eq(clock_join(&pool, past, present), present);
    ck_assert_ptr_eq(clock_join(&pool, present, past), present);
}
END_TEST

typedef struct {
    Coroutine coroutine;
    long depth, sum;
} Summer;

static long sum_with_pauses(Summer *summer, long n) {
    volatile long kept = n;
    coroutine_pause(&summer->coroutine, &frames);
    return n == 0 ? 0 : sum_with_pauses(summer, n - 1) + kept;
}

static void run_summer(void *context) {
    Summer *summer = context;
    summer->sum = sum_with_pauses(summer, summer->depth);
}

START_TEST(coroutines_on_one_stack_keep_their_frames) {
    Summer summers[] = {{.depth = 3}, {.depth = 200}, {.depth = 50}};
    bool has_ended[3] = {0};
    int runs = 0;
    for (int k = 0; !has_ended[1]; k = (k + 1) % 3)
        if (!has_ended[k]) {
            has_ended[k] = coroutine_run(&summers[k].coroutine, &frames, run_summer, &summers[k]);
            runs++;
        }
    ck_assert_int_eq(summers[0].sum, 6);
    ck_assert_int_eq(summers[1].sum, 20100);
    ck_assert_int_eq(summers[2].sum, 1275);
    ck_assert_int_eq(runs, 5 + 202 + 52);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("parts");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, clocks_agree_with_arrays, 0, 8);
    tcase_add_test(tests, joining_with_the_past_makes_no_new_clock);
    tcase_add_test(tests, coroutines_on_one_stack_keep_their_frames);
    Suite *suite = suite_create("interpreter");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
