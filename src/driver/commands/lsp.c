// parc lsp
#include "driver/command.h"
#include "driver/lsp/server.h"

static const OptionInfo options[] = {
    {0, "stdio", NULL, "use standard input and output, as always"},
    {0},
};

const Command lsp_command = {
    .name = "lsp",
    .usage = "[-I FOLDER]",
    .help = "Serve an editor by the Language Server Protocol",
    .operands = TAKES_NOTHING,
    .options = options,
    .shared = 1 << OPTION_INCLUDE,
    .carry_out = serve_editor,
};
