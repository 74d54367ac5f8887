// Scheduling: every process runs exactly once, however the work is cut, and is named in messages.
#include "runtime_harness.h"

#include "runtime/threads/cpus.h"

#include <ftw.h>
#include <sys/stat.h>

enum { COUNT = 10007 };

static int visits[COUNT];

static int visited_other_than(int times) {
    int wrong = 0;
    for (int k = 0; k < COUNT; k++)
        wrong += visits[k] != times;
    return wrong;
}

FORALL(visit, .cost = 0) {
    visits[i]++;
}

static void visit_under_each_plan(void) {
    static const uint64_t costs[] = {0, 1, 1000};
    int rounds = 0;
    for (ParSchedule schedule = PAR_BLOCKS; schedule <= PAR_ORDERED; schedule++)
        for (int k = 0; k < 3; k++, rounds++) {
            ParPlan plan = visit;
            plan.schedule = schedule;
            plan.cost = costs[k];
            start(&plan, COUNT, NULL);
            start(&plan, 0, NULL);
        }
    printf("%d\n", visited_other_than(rounds));
}

START_TEST(each_process_runs_once) {
    expect_output(_i, visit_under_each_plan, "0\n");
}

FORALL(add_step, .cost = 1) {
    visits[i] += (int)(intptr_t)shared;
}

static void change_captures_each_step(void) {
    for (intptr_t step = 1; step <= 200; step++)
        start(&add_step, COUNT, (void *)step);
    printf("%d\n", visited_other_than(200 * 201 / 2));
}

START_TEST(workers_see_the_latest_captures) {
    expect_output(_i, change_captures_each_step, "0\n");
}

static void visit_grid(const ParWork *work) {
    PAR_STRIPS(strip, work, 3) {
        int64_t i = par_row_index(work, 3, strip.row, 0);
        int64_t j = par_row_index(work, 3, strip.row, 1);
        for (int64_t k = strip.first; k <= strip.last; k++)
            visits[((i + 2) * 7 + j - 1) * 11 + k - 100]++;
    }
}

static void run_grid(void) {
    ParRange ranges[] = {par_range(-2, 2), par_range(1, 7), par_range(100, 110)};
    par_forall(&(ParPlan){.body = visit_grid, .rank = 3, .captures_size = sizeof ranges}, ranges);
    printf("%d %d\n", COUNT - visited_other_than(1), COUNT - visited_other_than(0));
}

START_TEST(strips_cover_a_grid) {
    expect_output(_i, run_grid, "385 9622\n");
}

typedef struct {
    int n;
    int64_t parts[2];
} Split;

static int64_t fibonacci(int n);

FORALL(split, .schedule = PAR_DYNAMIC) {
    Split *both = shared;
    both->parts[i] = fibonacci(both->n - 1 - (int)i);
}

static int64_t fibonacci(int n) {
    if (n < 2)
        return n;
    Split both = {.n = n};
    PAR_NESTED_FORALL(&split, &(Captures){par_range(0, 1), &both});
    return both.parts[0] + both.parts[1];
}

static void print_fibonacci(void) {
    printf("%d\n", (int)fibonacci(23));
}

START_TEST(recursion_through_forall) {
    expect_output(_i, print_fibonacci, "28657\n");
}

START_TEST(only_outermost_joins_are_barriers) {
    setenv("PAR_STATS", "1", 1);
    ck_assert_ptr_nonnull(strstr(run(_i, print_fibonacci)->err, "barriers: 1\n"));
    ck_assert_ptr_nonnull(strstr(run(_i, visit_under_each_plan)->err, "barriers: 24\n"));
    unsetenv("PAR_STATS");
}

FORALL(inner_failure, .cost = 0) {
    PAR_INDEX(i + (intptr_t)shared, 0, 9, "a", "here");
}

FORALL(outer_failure, .cost = 0) {
    start(&inner_failure, 8, (void *)(intptr_t)i);
}

static void fail_in_nested_process(void) {
    printf("before\n");
    start(&outer_failure, 4, NULL);
}

START_TEST(a_message_names_the_process_after_the_output) {
    expect_failure(
        _i, fail_in_nested_process,
        "here: runtime error: index 10 is outside [0..9] of a, in process i = 3, i = 7\n");
    ck_assert_str_eq(run(_i, fail_in_nested_process)->out, "before\n");
}

FORALL(save, .cost = 0) {
    par_save_identity(((int64_t(*)[8])shared)[i]);
}

FORALL(assume, .cost = 0) {
    par_assume_identity(((int64_t(*)[8])shared)[5]);
    par_fail("stop", "here");
}

static void fail_as_another(void) {
    int64_t identities[6][8];
    start(&save, 6, identities);
    start(&assume, 4, identities);
}

START_TEST(an_identity_can_be_assumed) {
    expect_failure(_i, fail_as_another, "here: runtime error: stop, in process i = 5\n");
}

FORALL(count_down_then_up, .cost = 0) {
    uint32_t *total = shared;
    if (i < 500)
        PAR_ATOMIC_DEC(*total, INT64_C(1) << 33, 0, UINT32_MAX, "total", "here");
    else
        PAR_ATOMIC_INC(*total, (INT64_C(1) << 33) + 1, 0, UINT32_MAX, "total", "here");
}

static void leave_range_in_passing(void) {
    uint32_t total = 0;
    start(&count_down_then_up, 1000, &total);
    printf("%u\n", total);
}

static void leave_range_for_good(void) {
    start(&count_down_then_up, 1, &(uint32_t){0});
}

START_TEST(only_the_total_of_a_combination_is_checked) {
    expect_output(_i, leave_range_in_passing, "500\n");
    expect_failure(_i, leave_range_for_good,
                   "here: runtime error: value -8589934592 is outside [0..4294967295] of total, "
                   "in process i = 0\n");
}

START_TEST(a_bad_thread_count_is_refused) {
    static const char *const bad[] = {"0", "-1", "two", "3x", "99999999999999999999"};
    for (size_t k = 0; k < sizeof bad / sizeof *bad; k++) {
        const Outcome *outcome = run_with(bad[k], "", print_fibonacci);
        ck_assert_int_eq(outcome->status, 2);
        ck_assert_ptr_nonnull(strstr(outcome->err, "PAR_THREADS must be a whole number"));
    }
}

// Makes the folders on the way, too.
static void write_file(const char *root, const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where) {
    (void)status, (void)kind, (void)where;
    return remove(path);
}

START_TEST(cgroup_quotas_limit_the_cpus) {
    char root[] = "/tmp/cgroupsXXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    int all = par_usable_cpus(root);
    write_file(root, "proc/self/cgroup", "0::/outer/inner\n");
    write_file(root, "sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
    ck_assert_int_eq(par_usable_cpus(root), all);
    write_file(root, "sys/fs/cgroup/outer/cpu.max", "50000 100000\n");
    ck_assert_int_eq(par_usable_cpus(root), 1);

    write_file(root, "proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/hidden\n");
    write_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    ck_assert_int_eq(par_usable_cpus(root), all);
    write_file(root, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    ck_assert_int_eq(par_usable_cpus(root), 1);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    return run_tests("forall",
                     TESTS(each_process_runs_once, workers_see_the_latest_captures,
                           strips_cover_a_grid, recursion_through_forall,
                           only_outermost_joins_are_barriers,
                           a_message_names_the_process_after_the_output, an_identity_can_be_assumed,
                           only_the_total_of_a_combination_is_checked),
                     TESTS(a_bad_thread_count_is_refused, cgroup_quotas_limit_the_cpus));
}
