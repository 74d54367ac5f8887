// parc explain
#include "driver/command.h"
#include "driver/explain/foralls.h"
#include "driver/explain/page.h"
#include "driver/json.h"

enum { DEFAULT_PROCESSORS = 4 };

// A machine or a number of ranks also chooses the target.
static Status open_machine(Options *options, ParMachine **machine) {
    const char *spec = option_value(options, "machine");
    if (options->ranks)
        options->target = TARGET_MPI;
    if (!spec)
        return STATUS_SUCCESS;
    if (options->target == TARGET_MPI)
        return complain("--machine excludes --target mpi and --ranks");
    options->target = TARGET_SIMULATOR;
    ParRefusal refusal;
    *machine = par_machine_open(spec, &refusal);
    return *machine ? STATUS_SUCCESS : complain("--machine %s: %s", spec, refusal.text);
}

static Bytes explanation(Compilation *c, const Ownership *ownership) {
    lower_to_stage(c, STAGE_C);
    if (option_value(&c->options, "json"))
        return json_as_text(c->arena, explain_as_json(c->program, &c->report, ownership),
                            JSON_INDENT(2));
    Draft draft;
    FILE *out = draft_open(&draft);
    if (option_value(&c->options, "dot")) {
        explain_as_dot(c->program, &c->report, out);
    } else {
        explain_as_text(c->program, &c->report, out);
        explain_owners_as_text(ownership, out);
    }
    return draft_close(c->arena, &draft);
}

static Status explain_program(Compilation *c, const ParMachine *machine, bool wants_text) {
    const char *page = option_value(&c->options, "report");
    int ranks = (int)c->options.ranks;
    int processors = machine ? machine->nodes : ranks ? ranks : DEFAULT_PROCESSORS;
    Ownership ownership = {c->program, .processors = processors, .machine = machine};
    find_arrays(&ownership);
    c->report.counts_sync_points = true;
    Status status = page ? deliver_explain_page(c, &ownership, page) : STATUS_SUCCESS;
    if (status || (page && !wants_text))
        return status;
    return deliver_text(c->arena, &c->options, c->program, explanation(c, &ownership));
}

static int explain(Compilation *c) {
    bool as_json = option_value(&c->options, "json");
    bool as_dot = option_value(&c->options, "dot");
    if (as_json && as_dot)
        return complain("--json and --dot exclude each other");
    if (require_file(&c->options, "report") || require_two_files(&c->options, "output", "report"))
        return STATUS_USAGE;
    ParMachine *machine = NULL;
    Status status = open_machine(&c->options, &machine);
    if (!status)
        status = check_sources(c);
    if (!status)
        status = explain_program(c, machine, as_json || as_dot || c->options.output);
    if (machine)
        par_machine_close(machine);
    return status;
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
