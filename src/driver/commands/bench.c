// parc bench
#include "driver/command.h"

static int bench(Compilation *c) {
    return complain("'%s' is not built yet", c->options.command->name);
}

const Command bench_command = {
    .name = "bench",
    .usage = "FILE [-- ARGS]",
    .help = "Time a program over threads, ranks or machines",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .carry_out = bench,
};
