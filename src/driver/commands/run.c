// parc run
#include "driver/command.h"

#include <stdlib.h>

static int run(Compilation *c) {
    Executable executable;
    Status status = check_sources(c);
    if (!status)
        status = compile(c, &executable);
    if (option_value(&c->options, "profile"))
        setenv("PAR_PROFILE", "1", true);
    return status ? status : start_program(c->arena, &c->options, &executable);
}

static const OptionInfo options[] = {
    {0, "profile", NULL, "print the time and the barrier wait of each FORALL at exit"},
    {0},
};

const Command run_command = {
    .name = "run",
    .usage = "FILE [-- ARGS]",
    .help = "Compile a program and run it",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .options = options,
    .shared = OPTIONS_FOR_COMPILING | 1 << OPTION_THREADS | 1 << OPTION_STATS | 1 << OPTION_TARGET |
              1 << OPTION_RANKS,
    .carry_out = run,
};
