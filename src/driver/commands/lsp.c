// parc lsp
#include "driver/command.h"

static int lsp(Compilation *c) {
    return complain("'%s' is not built yet", c->options.command->name);
}

const Command lsp_command = {
    .name = "lsp",
    .usage = "",
    .help = "Serve an editor by the Language Server Protocol",
    .operands = TAKES_NOTHING,
    .carry_out = lsp,
};
