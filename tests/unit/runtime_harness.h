// Runs a hand-written "compiled program" in a child process, and gives back what it printed.
#pragma once

#include "runtime/par.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int status; // -1 after a signal
    char out[4096], err[4096];
} Outcome;

// Loop tests run at each of these. A grain of 0 splits even the smallest FORALL.
static const struct {
    const char *threads, *grain;
} SETTINGS[] = {{"1", ""}, {"2", ""}, {"2", "0"}, {"7", "0"}};
enum { SETTING_COUNT = sizeof SETTINGS / sizeof *SETTINGS };

static inline void read_back(FILE *file, char *text, size_t room) {
    rewind(file);
    text[fread(text, 1, room - 1, file)] = '\0';
    fclose(file);
}

static inline const Outcome *run_with(const char *threads, const char *grain,
                                      void (*program)(void)) {
    static Outcome outcome;
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        setenv("PAR_THREADS", threads, 1);
        setenv("PAR_GRAIN", grain, 1);
        par_run(program, "test.par", 0, NULL);
    }
    int status;
    waitpid(child, &status, 0);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    read_back(out, outcome.out, sizeof outcome.out);
    read_back(err, outcome.err, sizeof outcome.err);
    return &outcome;
}

static inline const Outcome *run(int setting, void (*program)(void)) {
    return run_with(SETTINGS[setting].threads, SETTINGS[setting].grain, program);
}

static inline void expect_output(int setting, void (*program)(void), const char *out) {
    const Outcome *outcome = run(setting, program);
    ck_assert_str_eq(outcome->err, "");
    ck_assert_str_eq(outcome->out, out);
    ck_assert_int_eq(outcome->status, 0);
}

static inline void expect_failure(int setting, void (*program)(void), const char *err) {
    const Outcome *outcome = run(setting, program);
    ck_assert_str_eq(outcome->err, err);
    ck_assert_int_eq(outcome->status, 3);
}

// The captures of most FORALLs in the tests: one index and one pointer.
typedef struct {
    ParRange range;
    void *shared;
} Captures;

static const ParIndex INDEX_I[] = {{.name = "i"}};

// Defines the plan `name`; the block that follows is one process, with `i` and `shared`.
#define FORALL(name, ...)                                                                          \
    static void name##_process(int64_t i, void *shared, const ParWork *work);                      \
    static void name##_body(const ParWork *work) {                                                 \
        for (int64_t i = par_first(work); i <= par_last(work); i++) {                              \
            par_self.index = i;                                                                    \
            name##_process(i, ((const Captures *)work->captures)->shared, work);                   \
        }                                                                                          \
    }                                                                                              \
    static const ParPlan name = {.body = name##_body,                                              \
                                 .site = #name,                                                    \
                                 .indices = INDEX_I,                                               \
                                 .rank = 1,                                                        \
                                 .captures_size = sizeof(Captures),                                \
                                 __VA_ARGS__};                                                     \
    static void name##_process(__attribute__((unused)) int64_t i,                                  \
                               __attribute__((unused)) void *shared,                               \
                               __attribute__((unused)) const ParWork *work)

// Starts the processes 0 to count - 1.
static inline void start(const ParPlan *plan, int64_t count, void *shared) {
    par_forall(plan, &(Captures){par_range(0, count - 1), shared});
}

static inline int run_tests(const char *name, const TTest *const *at_each_setting,
                            const TTest *const *once) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 120);
    for (; *at_each_setting; at_each_setting++)
        tcase_add_loop_test(tests, *at_each_setting, 0, SETTING_COUNT);
    for (; *once; once++)
        tcase_add_test(tests, *once);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}

#define TESTS(...) ((const TTest *const[]){__VA_ARGS__, NULL})
