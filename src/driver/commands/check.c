// parc check
#include "driver/command.h"

static int check(Compilation *c) {
    c->options.sema.accepts_module = true;
    return check_sources(c);
}

const Command check_command = {
    .name = "check",
    .usage = "FILE",
    .help = "Report errors and warnings only",
    .operands = TAKES_PROGRAM,
    .shared = OPTIONS_FOR_CHECKING,
    .carry_out = check,
};
