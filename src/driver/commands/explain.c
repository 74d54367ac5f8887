// parc explain
#include "driver/explain.h"

#include "driver/command.h"
#include "driver/explain_page.h"
#include "runtime/machine/machine.h"

#include <stdlib.h>

enum { DEFAULT_PROCESSORS = 4 };

// A machine or a number of ranks also chooses the target.
static Status count_processors(Options *options, int *processors) {
    const char *spec = option_value(options, "machine");
    if (options->ranks)
        options->target = TARGET_MPI;
    *processors = options->ranks ? (int)strtol(options->ranks, NULL, 10) : DEFAULT_PROCESSORS;
    if (!spec)
        return STATUS_SUCCESS;
    if (options->target == TARGET_MPI)
        return complain("--machine excludes --target mpi and --ranks");
    ParRefusal refusal;
    ParMachine *machine = par_machine_open(spec, &refusal);
    if (!machine)
        return complain("--machine %s: %s", spec, refusal.text);
    options->target = TARGET_SIMULATOR;
    *processors = machine->nodes;
    par_machine_close(machine);
    return STATUS_SUCCESS;
}

static int explain(Compilation *c) {
    bool as_json = option_value(&c->options, "json");
    bool as_dot = option_value(&c->options, "dot");
    const char *page = option_value(&c->options, "report");
    if (as_json && as_dot)
        return complain("--json and --dot exclude each other");
    int processors;
    Status status = count_processors(&c->options, &processors);
    if (!status)
        status = check_sources(c);
    if (status)
        return status;
    Ownership ownership = ownership_of(c->program, processors);
    c->report.counts_sync_points = true;
    status = page ? deliver_explain_page(c, &ownership, page) : STATUS_SUCCESS;
    if (status || (page && !as_json && !as_dot && !c->options.output))
        return status;
    lower_to_stage(c, STAGE_C);
    Draft draft;
    FILE *out = draft_open(&draft);
    if (as_json) {
        explain_as_json(c->program, &c->report, &ownership, out);
    } else if (as_dot) {
        explain_as_dot(c->program, &c->report, out);
    } else {
        explain_as_text(c->program, &c->report, out);
        explain_owners_as_text(&ownership, out);
    }
    return deliver_text(c->arena, &c->options, c->program, draft_close(c->arena, &draft));
}

static const OptionInfo options[] = {
    OUTPUT_OPTION,
    {0, "json", NULL, "print JSON"},
    {0, "dot", NULL, "print a graph for Graphviz"},
    {0, "report", "PAGE.html", "write a page with source, lowered program and C"},
    {0, "machine", "SPEC", "explain the program for a simulated machine"},
    {0},
};

const Command explain_command = {
    .name = "explain",
    .usage = "FILE [--json | --dot]",
    .help = "Say which barriers each FORALL keeps, and why",
    .operands = TAKES_PROGRAM,
    .options = options,
    .shared = OPTIONS_FOR_LOWERING | 1 << OPTION_TARGET | 1 << OPTION_RANKS,
    .carry_out = explain,
};
