// parc net
#include "driver/command.h"

static int net(Compilation *c) {
    return complain("'%s' is not built yet", c->options.command->name);
}

const Command net_command = {
    .name = "net",
    .usage = "SPEC",
    .help = "Describe a network, or route traffic through it",
    .operands = TAKES_WORDS,
    .carry_out = net,
};
