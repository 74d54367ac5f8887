// Arithmetic, deferred checks, memory, output, and the ways in which a program ends.
#include "runtime_harness.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>

START_TEST(division_rounds_as_par_says) {
    for (int64_t a = -20; a <= 20; a++)
        for (int64_t b = -7; b <= 7; b += b == -1 ? 2 : 1) {
            int64_t quotient = PAR_DIVIDE(int64_t, PAR_DIV, a, b, NULL);
            int64_t rest = PAR_DIVIDE(int64_t, PAR_MOD, a, b, NULL);
            ck_assert(rest >= 0 && rest < llabs(b) && quotient * b + rest == a);
            ck_assert(b < 0 || (par_div32(a, b) == quotient && par_mod32(a, b) == rest));
        }
    int64_t minus_one = -1;
    ck_assert_int_eq(PAR_DIVIDE(int64_t, PAR_MOD, INT64_MIN, minus_one, NULL), 0);
    ck_assert_uint_eq(PAR_DIVIDE(uint64_t, PAR_MOD, minus_one, UINT64_MAX, NULL), UINT64_MAX - 1);
}

START_TEST(real_extremes_pass_nans_and_order_zeros) {
    ck_assert(isnan(par_min_real(NAN, 1)) && isnan(par_min_real(1, NAN)));
    ck_assert(isnan(par_max_shortreal(NAN, 1)) && isnan(par_max_shortreal(1, NAN)));
    ck_assert(signbit(par_min_real(0.0, -0.0)) && signbit(par_min_real(-0.0, 0.0)));
    ck_assert(!signbit(par_max_real(0.0, -0.0)) && !signbit(par_max_real(-0.0, 0.0)));
    ck_assert(par_min_real(2, -3) == -3 && par_max_real(2, -3) == 2);
}

static void check_in_chunks(void) {
    PAR_NOTES(int64_t, notes);
    PAR_CHUNKS(chunk, INT64_MAX - 2000, INT64_MAX) {
        PAR_FOR_EACH(int64_t, i, chunk.first, chunk.last) {
            (void)PAR_NOTE(notes, i - chunk.first, INT64_MAX - i, 3, 2000);
        }
        PAR_REPORT(notes, i, chunk.first, PAR_BAD_INDEX, 3, 2000, "a",
                   i == INT64_MAX - 2 ? "right" : "wrong");
    }
}

START_TEST(a_deferred_check_reports_the_first_failure) {
    expect_failure(0, check_in_chunks, "right: runtime error: index 2 is outside [3..2000] of a\n");
}

static void recycle_blocks(void) {
    static const size_t sizes[] = {1, 1000, 200000, 40000000};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        char *first = memset(par_scratch(sizes[k], NULL), 1, sizes[k]);
        par_release(first);
        PAR_SCOPED char *second = par_zeroed(sizes[k], NULL);
        printf("%d%d ", first == second, !memchr(second, 1, sizes[k]));
    }
}

START_TEST(blocks_are_recycled_and_cleared) {
    expect_output(0, recycle_blocks, "11 11 11 11 ");
}

static void ask_for_too_much(void) {
    par_release(par_zeroed(par_times(UINT64_C(1) << 40, UINT64_C(1) << 40), "here"));
}

START_TEST(lack_of_memory_is_reported) {
    expect_failure(0, ask_for_too_much, "here: runtime error: out of memory\n");
}

FORALL(write_pieces, .prints = true) {
    par_write("ab", 2);
    par_write("c\n", 2);
    par_write(&"0123"[i], 1);
}

FORALL(write_in_order, .prints = true) {
    par_select_output(shared, i);
    par_write(&"XYZ"[i], 1);
    start(&write_pieces, 2, NULL);
}

static void write_from_processes(void) {
    start(&write_pieces, 4, NULL);
    void *outputs = par_open_output(3, NULL);
    start(&write_in_order, 3, outputs);
    par_close_output(outputs);
}

START_TEST(lines_stay_whole_and_buffers_stay_in_order) {
    expect_output(_i, write_from_processes,
                  "abc\nabc\nabc\nabc\n0123Xabc\nabc\n01Yabc\nabc\n01Zabc\nabc\n01");
}

static void write_to_full_disk(void) {
    dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
    par_write("x", 1);
}

static void write_to_closed_pipe(void) {
    int ends[2];
    if (pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 && close(ends[0]) == 0)
        for (;;)
            par_write("x", 1);
}

START_TEST(lost_output_is_reported_unless_the_reader_left) {
    expect_failure(
        0, write_to_full_disk,
        "test.par: runtime error: the output cannot be written: No space left on device\n");
    expect_output(0, write_to_closed_pipe, "");
}

static void fault(void) {
    printf("before\n");
    raise(SIGSEGV);
}

START_TEST(a_signal_becomes_a_message) {
    const Outcome *outcome = run(0, fault);
    ck_assert_int_eq(outcome->status, 3);
    ck_assert_str_eq(outcome->out, "before\n");
    ck_assert_ptr_nonnull(strstr(outcome->err, "test.par: runtime error: invalid memory access"));
}

static int descend(int levels) {
    PAR_CHECK_STACK("here");
    volatile char frame[8192];
    frame[0] = 1;
    return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

FORALL(descend_in_process, .cost = 0) {
    ((int *)shared)[i] = descend(10000);
}

static void go_deep(void) {
    int depths[2];
    start(&descend_in_process, 2, depths);
    printf("%d\n", depths[0] + depths[1]);
}

static void go_too_deep(void) {
    printf("%d\n", descend(1000000));
}

START_TEST(the_stack_is_deep_but_not_endless) {
    expect_output(1, go_deep, "20000\n");
    expect_failure(1, go_too_deep, "here: runtime error: stack exhausted\n");
}

int main(void) {
    return run_tests("core", TESTS(lines_stay_whole_and_buffers_stay_in_order),
                     TESTS(division_rounds_as_par_says, real_extremes_pass_nans_and_order_zeros,
                           a_deferred_check_reports_the_first_failure,
                           blocks_are_recycled_and_cleared, lack_of_memory_is_reported,
                           lost_output_is_reported_unless_the_reader_left,
                           a_signal_becomes_a_message, the_stack_is_deep_but_not_endless));
}
