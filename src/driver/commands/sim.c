// parc sim
#include "driver/command.h"

static int sim(Compilation *c) {
    return complain("'%s' is not built yet", c->options.command->name);
}

const Command sim_command = {
    .name = "sim",
    .usage = "FILE --machine SPEC",
    .help = "Run a program on a simulated machine",
    .operands = TAKES_PROGRAM_AND_ARGUMENTS,
    .carry_out = sim,
};
