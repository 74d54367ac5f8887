// parc build
#include "driver/command.h"

static int build(Compilation *c) {
    if (c->options.threads || c->options.stats)
        complain("note: --threads and --stats are not built in; the program reads "
                 "PAR_THREADS=N and PAR_STATS=1");
    if (c->options.ranks)
        complain("note: --ranks is not built in; start the program with mpirun -n %s",
                 wide_text(c->arena, c->options.ranks));
    Executable executable;
    Status status = check_sources(c);
    if (!status)
        status = compile(c, &executable);
    return status ? status : deliver_executable(&c->options, c->program, executable.bytes);
}

const Command build_command = {
    .name = "build",
    .usage = "FILE [-o EXE]",
    .help = "Make an executable that stands alone",
    .operands = TAKES_PROGRAM,
    .options = (const OptionInfo[]){OUTPUT_OPTION, {0}},
    .shared = OPTIONS_FOR_COMPILING | 1 << OPTION_TARGET,
    .carry_out = build,
};
