// parc sim
#include "driver/command.h"
#include "driver/sim/summary.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A long run should not end with the news that its results have nowhere to go.
static Status check_destination(const Experiment *experiment, const char *option,
                                const char *path) {
    if (!path)
        return STATUS_SUCCESS;
    if (strcmp(path, "-") == 0)
        return complain("standard output is the program's alone, so --%s needs a file", option);
    FOR_EACH (tenant, experiment->tenants)
        FOR_EACH (source, tenant->compilation->program->sources)
            if (is_same_file(path, (*source)->path))
                return complain("'%s' is a source of the program; name another file", path);
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return complain("cannot write '%s': %s", path, strerror(EISDIR));
    if (!exists && access(dirname(arena_format(experiment->arena, "%s", path)), W_OK) != 0)
        return complain("cannot write '%s': %s", path, strerror(errno));
    return STATUS_SUCCESS;
}

static Status deliver_results(Compilation *c, const Experiment *experiment, const char *json) {
    Arena *arena = c->arena;
    Facts facts = facts_of(experiment);
    FOR_EACH (fact, facts)
        fprintf(stderr, "%s: %s\n", fact->name, fact->text);
    Status status = STATUS_SUCCESS;
    if (json)
        status = deliver_file(arena, &c->options, NULL, json, summary_as_json(experiment), 0666);
    return status;
}

static int sim(Compilation *c) {
    const char *json = option_value(&c->options, "json");
    Experiment experiment;
    Status status = prepare_experiment(c, &experiment);
    if (!status)
        status = check_destination(&experiment, "json", json);
    if (status)
        return status;
    bool is_complete;
    int program_status = run_experiment(&experiment, &is_complete);
    if (is_complete)
        status = deliver_results(c, &experiment, json);
    return status ? (int)status : program_status;
}

static const OptionInfo options[] = {
    {0, "machine", "SPEC", "the machine, such as ring:8, mesh:4x4,ts=50 or triton1"},
    {0, "json", "PATH", "write the figures as JSON"},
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
