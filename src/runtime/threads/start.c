#include "runtime/threads/start.h"

#include "runtime/core/failure.h"
#include "runtime/core/text.h"
#include "runtime/library/library.h"
#include "runtime/threads/cpus.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/profile.h"
#include "runtime/threads/stealing.h"

#include <ctype.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STATUS_USAGE = 2,
    MOST_THREADS = 4096,
    DEFAULT_GRAIN = 4096,
    HEAP_STEP = 64 << 20, // otherwise a thread's heap grows by a system call for each page
};

static void (*main_program)(void);
static bool wants_statistics;

static long setting(const char *name, long low, long high, long otherwise) {
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    long value = strtol(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && value >= low && value <= high)
        return value;
    ParText message = {0};
    par_text_format(&message, "error: %s must be a whole number from %ld to %ld, not '%s'\n", name,
                    low, high, text);
    par_end((ParEnding){STATUS_USAGE, .message = message.bytes});
}

static void print_statistics(void) {
    uint64_t totals[PAR_COUNTERS] = {0};
    for (int worker = 0; worker < par_pool.size; worker++)
        for (int k = 0; k < PAR_COUNTERS; k++)
            totals[k] += par_pool.workers[worker].counters[k];
    fprintf(stderr,
            "barriers: %" PRIu64 "\nthreads: %d\nforks: %" PRIu64 "\nsteals: %" PRIu64
            "\nparks: %" PRIu64 "\n",
            totals[PAR_BARRIERS], par_pool.size, totals[PAR_FORKS], totals[PAR_STEALS],
            totals[PAR_PARKS]);
}

static void print_reports(void) {
    if (par_is_profiling)
        par_print_profile();
    if (wants_statistics)
        print_statistics();
}

static void run_program(void) {
    if (par_pool.size == 1)
        par_work_alone();
    main_program();
    par_exit(0);
}

void par_run(void (*program)(void), const char *path, int argument_count, char **arguments) {
    par_run_host(NULL, program, path, argument_count, arguments);
}

void par_run_host(ParWorkforce (*open)(void), void (*program)(void), const char *path,
                  int argument_count, char **arguments) {
    par_lib_set_arguments(argument_count, arguments);
    ParWorkforce usual = open ? open() : (ParWorkforce){.threads = par_usable_cpus("")};
    int threads = usual.is_fixed ? usual.threads
                                 : (int)setting("PAR_THREADS", 1, MOST_THREADS, usual.threads);
    par_create_pool(threads, usual.threads,
                    (uint64_t)setting("PAR_GRAIN", 0, INT32_MAX, DEFAULT_GRAIN));
    wants_statistics = setting("PAR_STATS", 0, 1, 0);
    if (setting("PAR_PROFILE", 0, 1, 0))
        par_start_profile();
    par_catch_failures(path, print_reports);
    mallopt(M_TOP_PAD, HEAP_STEP);

    // The first thread's own stack is too small, and cannot portably be made larger.
    main_program = program;
    par_pool.first_stack = usual.stack;
    if (!par_start_worker(0, run_program))
        par_fail_memory(NULL);
    for (;;)
        pause();
}
