// parc explain
#include "driver/explain.h"

#include "driver/command.h"

static int explain(Compilation *c) {
    bool as_json = option_value(&c->options, "json");
    bool as_dot = option_value(&c->options, "dot");
    if (as_json && as_dot)
        return complain("--json and --dot exclude each other");
    Status status = check_sources(c);
    if (status)
        return status;
    c->report.counts_sync_points = true;
    lower_to_stage(c, STAGE_C);
    Draft draft;
    (as_json  ? explain_as_json
     : as_dot ? explain_as_dot
              : explain_as_text)(c->program, &c->report, draft_open(&draft));
    return deliver_text(c->arena, &c->options, c->program, draft_close(c->arena, &draft));
}

static const OptionInfo options[] = {
    OUTPUT_OPTION,
    {0, "json", NULL, "print JSON"},
    {0, "dot", NULL, "print a graph for Graphviz"},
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
