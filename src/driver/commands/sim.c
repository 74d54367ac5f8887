// parc sim
#include "driver/command.h"
#include "driver/sim/report.h"

// No program's source may be overwritten.
static Status check_destination(const Experiment *experiment, const char *path) {
    Status status = STATUS_SUCCESS;
    FOR_EACH (tenant, experiment->tenants) {
        const Compilation *c = tenant->compilation;
        if (path && !status)
            status = check_delivery(c->arena, &c->options, c->program, path);
    }
    return status;
}

static Status write_files(Compilation *c, const Experiment *experiment, const char *json,
                          const char *page) {
    Arena *arena = c->arena;
    Status status = STATUS_SUCCESS;
    if (json)
        status = deliver_file(arena, &c->options, NULL, json, summary_as_json(experiment), 0666);
    return status || !page ? status : deliver_report(experiment, page);
}

static int sim(Compilation *c) {
    const char *json = option_value(&c->options, "json");
    const char *page = option_value(&c->options, "report");
    if (require_file(&c->options, "json") || require_file(&c->options, "report") ||
        require_two_files(&c->options, "json", "report"))
        return STATUS_USAGE;
    Experiment experiment;
    Status status = prepare_experiment(c, &experiment);
    if (!status)
        status = check_destination(&experiment, json);
    if (!status)
        status = check_destination(&experiment, page);
    if (status)
        return status;
    bool is_complete;
    int program_status = run_experiment(&experiment, &is_complete);
    if (!is_complete)
        return program_status;
    status = write_files(c, &experiment, json, page); // first, as a pipe may close on the summary
    Facts facts = facts_of(&experiment);
    FOR_EACH (fact, facts)
        fprintf(stderr, "%s: %s\n", fact->name, fact->text);
    return status ? (int)status : program_status;
}

static const OptionInfo options[] = {
    {0, "machine", "SPEC", "the machine, such as ring:8, mesh:4x4,ts=50 or triton1"},
    {0, "json", "PATH", "write the figures as JSON"},
    {0, "report", "PAGE.html", "write a page with link loads, a timeline and each line's cost"},
    {0, "fail", "WHAT", "let a part die: node=5@ROUND or switch=1.3 (repeatable)"},
    {0, "beside", "FILE", "run another program on its own part of a mesh (repeatable)"},
    {0, "partition", "RECTANGLE", "give the next program this part, such as 2x4@0x4 (repeatable)"},
    {0},
};

const Command sim_command = {
    .name = "sim",
    .usage = "FILE --machine SPEC [-- ARGS]",
    .help = "Run a program on a simulated machine",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .options = options,
    .shared = OPTIONS_FOR_COMPILING,
    .carry_out = sim,
};
