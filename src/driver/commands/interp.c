// parc interp
#include "interp/interp.h"

#include "driver/command.h"
#include "driver/trace_page.h"

static int interp(Compilation *c) {
    const Options *given = &c->options;
    const char *page = option_value(given, "report");
    Status status = require_file(given, "report");
    if (!status)
        status = check_sources(c);
    if (!status && page)
        status = check_delivery(c->arena, given, c->program, page);
    if (status)
        return status;
    Words arguments = program_arguments(c->arena, given);
    Recording recording = {.arena = c->arena};
    InterpOptions options = {.races = option_value(given, "races"),
                             .cost = option_value(given, "cost"),
                             .trace = option_value(given, "trace") && !page,
                             .recording = page ? &recording : NULL,
                             .model = (PramModel)(MODEL_EREW + option_choice(given, "model", -1)),
                             .argument_count = (int)arguments.count,
                             .arguments = (char **)arguments.items,
                             .in_colour = wants_colour()};
    FOR_EACH (library, given->libraries)
        PUSH(c->arena, &options.libraries, *library);
    FOR_EACH (folder, given->library_folders)
        PUSH(c->arena, &options.library_folders, *folder);
    int outcome = interpret(c->program, &options);
    if (recording.frames.count > 0)
        status = deliver_trace_page(c, &recording, page);
    return outcome ? outcome : (int)status;
}

static const OptionInfo options[] = {
    {0, "races", NULL, "report races between PARALLEL processes"},
    {0, "model", "erew|crew|crcw", "check lock-step against a PRAM model"},
    {0, "cost", NULL, "print steps, work and processes"},
    {0, "trace", NULL, "show each step with its group and stores"},
    {0, "report", "PAGE.html", "write the trace as a page that steps through the run"},
    {0},
};

const Command interp_command = {
    .name = "interp",
    .usage = "FILE [-- ARGS]",
    .help = "Run a program in the reference interpreter",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .options = options,
    .shared = OPTIONS_FOR_CHECKING | OPTIONS_FOR_LINKING,
    .carry_out = interp,
};
