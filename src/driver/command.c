#include "driver/command.h"

#include <string.h>

const Command *const commands[] = {
    &run_command,     &build_command,  &check_command, &emit_command,
    &explain_command, &interp_command, &sim_command,   &net_command,
    &bench_command,   &lsp_command,    NULL,
};

const OptionInfo shared_options[SHARED_OPTION_COUNT] = {
    [OPTION_DEFINE] = {'D', NULL, "NAME=VALUE", "override a top-level CONST"},
    [OPTION_INCLUDE] = {'I', NULL, "FOLDER", "look for modules there too"},
    [OPTION_LIBRARY_FOLDER] = {'L', NULL, "FOLDER", "look for C libraries there too"},
    [OPTION_LIBRARY] = {'l', NULL, "NAME", "link the C library libNAME"},
    [OPTION_THREADS] = {0, "threads", "N", "use N threads (default: all CPUs allowed)"},
    [OPTION_STATS] = {0, "stats", NULL, "print barriers and other counts at exit"},
    [OPTION_TARGET] = {0, "target", "threads|mpi", "what to compile for (default: threads)"},
    [OPTION_RANKS] = {0, "ranks", "N", "use N ranks of MPI"},
    [OPTION_NO_ELIM] = {0, "no-elim", NULL, "keep every barrier and temporary"},
    [OPTION_UNCHECKED] = {0, "unchecked", NULL, "drop the run-time checks"},
    [OPTION_FAST_MATH] = {0, "fast-math", NULL, "allow contraction and reassociation of reals"},
    [OPTION_HELP] = {'h', "help", NULL, "print this help"},
    [OPTION_VERSION] = {0, "version", NULL, "print the version"},
};

bool command_hides(const Command *command, const OptionInfo *shared) {
    FOR_EACH_OWN_OPTION (own, command)
        if ((own->letter && own->letter == shared->letter) ||
            (own->name && shared->name && strcmp(own->name, shared->name) == 0))
            return true;
    return false;
}
