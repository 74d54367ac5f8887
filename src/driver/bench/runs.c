// Runs the cases in rounds, each case once in a round, so that a drift of the machine's speed
// touches all alike. Every run reads the same input, and its output is compared.
#include "driver/bench/bench.h"
#include "driver/bench/output.h"
#include "driver/bench/progress.h"
#include "driver/process.h"
#include "driver/sim/simulation.h"
#include "runtime/core/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127, QUOTED_ERRORS = 2000 };

// What the child tells its parent.
typedef struct {
    double start;
    ParFigures counted;
} Note;

typedef struct {
    Bench *bench;
    int input;
    const HeldInterrupts *interrupts;
    Note *note; // in shared memory
    Outputs outputs;
    Case *running;
} Runner;

static double now(void) {
    return (double)par_nanoseconds() / 1e9;
}

// ---- In the child

static int start_command(const Bench *bench, const Case *one, Note *note) {
    Arena *arena = bench->arena;
    Words words = {0};
    FOR_EACH (word, one->side->command) {
        const char *filled = with_processors(arena, *word, one->platform->processors);
        for (size_t k = 0; k < one->values.count; k++)
            if (one->values.items[k])
                filled =
                    filled_in(arena, filled, bench->sweeps.items[k].name, one->values.items[k]);
        PUSH(arena, &words, filled);
    }
    PUSH(arena, &words, NULL);
    const char *threads = arena_format(arena, "%d", one->platform->threads);
    setenv("PAR_THREADS", threads, true);
    setenv("OMP_NUM_THREADS", threads, true);
    note->start = now();
    execvp(words.items[0], (char **)words.items);
    complain("cannot start '%s': %s", words.items[0], strerror(errno));
    return NOT_STARTED;
}

static int start_case(void *context) {
    const Runner *runner = context;
    const Case *one = runner->running;
    if (one->side->command.count)
        return start_command(runner->bench, one, runner->note);
    Compilation c = *runner->bench->compilation;
    c.options = options_for_case(runner->bench, one);
    runner->note->start = now();
    if (!one->platform->machine)
        return start_program(c.arena, &c.options, &one->executable);
    Results results;
    int status = simulate(&c, &one->executable, &(Trial){.spec = one->platform->machine}, &results);
    if (results.ledger)
        runner->note->counted = results.ledger->figures;
    return status;
}

// ---- One run

// How it ended, and the last of what it said.
static const char *failure_text(Arena *arena, int ending, int errors) {
    char said[QUOTED_ERRORS + 1] = {0};
    off_t size = lseek(errors, 0, SEEK_END);
    ssize_t count =
        pread(errors, said, QUOTED_ERRORS, size > QUOTED_ERRORS ? size - QUOTED_ERRORS : 0);
    while (count > 0 && said[count - 1] == '\n')
        said[--count] = '\0';
    const char *how = WIFEXITED(ending) ? arena_format(arena, "status %d", WEXITSTATUS(ending))
                                        : strsignal(WTERMSIG(ending));
    return arena_format(arena, "%s%s%s", how, *said ? "\n" : "", said);
}

// Sets the failure if there is no time to be had.
static double time_of_run(Runner *runner, Case *one, const int streams[3]) {
    Bench *bench = runner->bench;
    runner->running = one;
    int ending = run_apart(start_case, runner, streams, runner->interrupts);
    double time = now() - runner->note->start;
    if (ending < 0)
        one->failure = arena_format(bench->arena, "cannot start it: %s", strerror(errno));
    else if (ending && !is_interrupted(runner->interrupts))
        one->failure = failure_text(bench->arena, ending, streams[STDERR_FILENO]);
    if (ending)
        return NAN;
    one->counted = runner->note->counted;
    double measured = read_output(bench, &runner->outputs, one, streams[STDOUT_FILENO]);
    if (bench->measure && isnan(measured))
        one->failure = arena_format(bench->arena, "no line of its output has '%s' and a number",
                                    bench->measure);
    return bench->measure ? measured : one->platform->machine ? one->counted.time / 1e6 : time;
}

static void run_once(Runner *runner, Case *one, bool counts) {
    lseek(runner->input, 0, SEEK_SET);
    int streams[] = {runner->input, memfd_create("output", MFD_CLOEXEC),
                     memfd_create("errors", MFD_CLOEXEC)};
    double time = time_of_run(runner, one, streams);
    close(streams[STDOUT_FILENO]);
    close(streams[STDERR_FILENO]);
    if (counts && !isnan(time))
        PUSH(runner->bench->arena, &one->times, time);
}

// ---- Rounds

// A simulation gives the same figures every time. The warm-ups have negative numbers.
static bool runs_in(const Case *one, int64_t round) {
    return !one->platform->machine || round == 0;
}

void run_cases(Bench *bench, int input, const HeldInterrupts *interrupts) {
    Runner runner = {bench, input, interrupts,
                     .note = mmap(NULL, sizeof(Note), PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (runner.note == MAP_FAILED)
        exit(complain("out of memory"));
    size_t done = 0;
    size_t total = 0;
    Words names = {0};
    FOR_EACH (one, bench->cases) {
        total += one->platform->machine ? 1 : (size_t)(bench->warmups + bench->repeats);
        PUSH(bench->arena, &names, case_name(bench, one));
    }
    for (int64_t round = -bench->warmups; round < bench->repeats; round++)
        for (size_t k = 0; k < bench->cases.count && !is_interrupted(interrupts); k++) {
            Case *one = &bench->cases.items[k];
            if (!runs_in(one, round))
                continue;
            show_progress(done++, total, round < 0 ? "warming up" : "timing", names.items[k]);
            if (!one->failure)
                run_once(&runner, one, round >= 0);
        }
    clear_progress();
    munmap(runner.note, sizeof(Note));
}
