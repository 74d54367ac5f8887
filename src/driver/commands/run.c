// parc run
#include "driver/command.h"

static int run(Compilation *c) {
    Executable executable;
    Status status = check_sources(c);
    if (!status)
        status = compile(c, &executable);
    return status ? status : start_program(c->arena, &c->options, &executable);
}

const Command run_command = {
    .name = "run",
    .usage = "FILE [-- ARGS]",
    .help = "Compile a program and run it",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .shared = OPTIONS_FOR_COMPILING | 1 << OPTION_THREADS | 1 << OPTION_STATS | 1 << OPTION_TARGET |
              1 << OPTION_RANKS,
    .carry_out = run,
};
