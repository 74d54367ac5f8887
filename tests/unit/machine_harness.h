// What the tests of the simulated machines share.
#pragma once

#include "runtime/machine/kind.h"

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Check's own assertions are too slow for inner loops.
#define EXPECT(condition) ((condition) ? (void)0 : (void)ck_abort_msg("%s", #condition))

static uint64_t draws;

static inline int below(int limit) {
    return (int)(par_scramble(draws++) % limit);
}

static inline ParMachine *open_machine(const char *spec) {
    ParRefusal refusal;
    ParMachine *machine = par_machine_open(spec, &refusal);
    ck_assert_msg(machine, "%s: %s", spec, refusal.text);
    return machine;
}

static const char *const SPECS[] = {
    "ring:2",
    "ring:7",
    "ring:8",
    "line:9",
    "mesh:3x5",
    "mesh:2x3x4",
    "mesh:1x4",
    "torus:4x5",
    "torus:2x3x4",
    "hypercube:32",
    "benes:2",
    "benes:16",
    "benes:27,k=3",
    "dragon:16",
    "debruijn:2",
    "debruijn:37",
    "debruijn:64",
    "debruijn:50,d=3",
    "debruijn:60,spares=3",
};

static inline ParMachine *open_with(const char *spec, const char *keys) {
    char text[200];
    snprintf(text, sizeof text, "%s,%s", spec, keys);
    return open_machine(text);
}

// A test runs with each `_i` from `first` up to `end`.
typedef struct {
    const TTest *test;
    int first, end;
} TestLoop;

static inline int run_loops(const char *name, const TestLoop *loops, size_t count) {
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    for (size_t k = 0; k < count; k++)
        tcase_add_loop_test(tests, loops[k].test, loops[k].first, loops[k].end);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
