// parc bench
#include "driver/bench/table.h"
#include "driver/command.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_FAILED = 3, STATUS_DIFFERS = 4 };

// Standard output has the table, unless the JSON is to go there.
static Status print_results(const Bench *bench, json_t *conditions) {
    Draft draft;
    FILE *out = draft_open(&draft);
    fprintf(out, "%s (CPUs: %lld); %s\n%s\n\n",
            json_string_value(json_object_get(conditions, "cpu")),
            json_integer_value(json_object_get(conditions, "cpus")),
            json_string_value(json_object_get(conditions, "compiler")), method_text(bench));
    print_table(table_of(bench), out);
    Options *options = &bench->compilation->options;
    const char *json = option_value(options, "json");
    Bytes text = draft_close(bench->arena, &draft);
    if (!json || strcmp(json, "-") != 0)
        return deliver_text(bench->arena, options, NULL, text);
    fputs(text.data, stderr);
    return deliver_text(bench->arena, options, NULL, results_as_json(bench, conditions));
}

static Status write_files(const Bench *bench, json_t *conditions) {
    const Options *options = &bench->compilation->options;
    const char *json = option_value(options, "json");
    const char *page = option_value(options, "report");
    Status status = STATUS_SUCCESS;
    if (json && strcmp(json, "-") != 0)
        status = deliver_file(bench->arena, options, NULL, json, results_as_json(bench, conditions),
                              0666);
    return status || !page ? status : deliver_bench_report(bench, conditions, page);
}

// Gives the exit status. Many cases often fail for one reason, which is told once.
static int tell_troubles(const Bench *bench) {
    const Case *failed = NULL;
    const Case *differing = NULL;
    FOR_EACH (one, bench->cases) {
        if (one->failure ? !failed || strcmp(failed->failure, one->failure) != 0
                         : one->dissent && !differing)
            complain("%s", trouble_text(bench, one));
        failed = one->failure ? one : failed;
        differing = one->dissent && !one->failure ? one : differing;
    }
    if (differing)
        complain("note: for a program that prints times, see --measure and --ignore-output");
    return failed ? STATUS_FAILED : differing ? STATUS_DIFFERS : STATUS_SUCCESS;
}

static Status check_destinations(const Bench *bench) {
    Options *options = &bench->compilation->options;
    const char *json = option_value(options, "json");
    const char *page = option_value(options, "report");
    options->more_files = bench->sources; // which are so kept from being overwritten
    Status status = json && strcmp(json, "-") != 0
                        ? check_delivery(bench->arena, options, NULL, json)
                        : STATUS_SUCCESS;
    return status || !page ? status : check_delivery(bench->arena, options, NULL, page);
}

// An interrupt leaves the table of what has been timed, and no file.
static int measure(Bench *bench, int input) {
    json_t *conditions = describe_conditions(bench);
    HeldInterrupts interrupts = hold_interrupts();
    run_cases(bench, input, &interrupts);
    work_out_figures(bench);
    Status status = is_interrupted(&interrupts) ? STATUS_SUCCESS : write_files(bench, conditions);
    Status printing = print_results(bench, conditions);
    release_interrupts(&interrupts);
    json_decref(conditions);
    int verdict = tell_troubles(bench);
    return status ? (int)status : printing ? (int)printing : verdict;
}

static int bench(Compilation *c) {
    if (fcntl(STDIN_FILENO, F_GETFD) < 0) // or an executable would get its number
        open("/dev/null", O_RDONLY);
    if (require_file(&c->options, "report") || require_two_files(&c->options, "json", "report"))
        return STATUS_USAGE;
    Bench bench;
    int input = -1;
    Status status = plan_bench(c, &bench);
    if (!status)
        status = build_cases(&bench);
    if (!status)
        status = check_destinations(&bench);
    if (!status)
        status = keep_input(&c->options, &input);
    return status ? (int)status : measure(&bench, input);
}

static const OptionInfo options[] = {
    {0, "threads", "LIST", "thread counts (default: 1,2,4,... up to all CPUs)"},
    {0, "ranks", "LIST", "counts of MPI ranks; with --target mpi, each has --threads"},
    {0, "machine", "SPEC", "a simulated machine, such as ring:8 or ring:{p} (repeatable)"},
    {0, "nodes", "LIST", "the sizes that {p} stands for in a SPEC"},
    {0, "paired", NULL, "run the first file on the first machine only, and so on"},
    {'D', NULL, "NAME=LIST", "values of a CONST; {p} is the number of processors"},
    {0, "compare", "no-elim|unchecked", "time the program with that option too (repeatable)"},
    {0, "command", "WORDS", "time this too; {p} and {NAME} are filled in (repeatable)"},
    {0, "repeats", "N", "timed runs of each case (default: 5)"},
    {0, "warmup", "N", "runs before those (default: 1)"},
    {0, "measure", "TEXT", "take the time from the line of the output that has TEXT"},
    {0, "ignore-output", NULL, "do not check that the outputs agree"},
    {0, "input", "PATH", "what each run reads (default: standard input)"},
    {0, "json", "PATH", "write the results as JSON; - is standard output"},
    {0, "report", "PAGE.html", "write a page with plots"},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .usage = "FILE... [-- ARGS]",
    .help = "Time a program over threads, ranks, machines or -D values",
    .operands = TAKES_WORDS,
    .options = options,
    .shared = OPTIONS_FOR_COMPILING | 1 << OPTION_TARGET,
    .carry_out = bench,
};
