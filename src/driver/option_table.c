#include "driver/option_table.h"

enum {
    RUN = 1 << COMMAND_RUN,
    BUILD = 1 << COMMAND_BUILD,
    EMIT = 1 << COMMAND_EMIT,
    EXPLAIN = 1 << COMMAND_EXPLAIN,
    INTERP = 1 << COMMAND_INTERP,
    LOWERING = RUN | BUILD | EMIT | EXPLAIN,
    ALL = (1 << COMMAND_NONE) - 1,
};

const CommandInfo command_table[COMMAND_NONE] = {
    [COMMAND_RUN] = {"run", "FILE [-- ARGS]", "Compile a program and run it"},
    [COMMAND_BUILD] = {"build", "FILE [-o EXE]", "Make an executable that stands alone"},
    [COMMAND_CHECK] = {"check", "FILE", "Report errors and warnings only"},
    [COMMAND_EMIT] = {"emit", "FILE [--stage STAGE]", "Print a stage of the compilation"},
    [COMMAND_EXPLAIN] = {"explain", "FILE [--json | --dot]",
                         "Say which barriers each FORALL keeps, and why"},
    [COMMAND_INTERP] = {"interp", "FILE [-- ARGS]", "Run a program in the reference interpreter"},
};

const OptionInfo option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {'o', "output", "PATH", BUILD | EMIT | EXPLAIN, "write the result to PATH"},
    [OPTION_STAGE] = {0, "stage", "ast|ir|async|c", EMIT, "what to print (default: c)"},
    [OPTION_JSON] = {0, "json", NULL, EXPLAIN, "print JSON"},
    [OPTION_DOT] = {0, "dot", NULL, EXPLAIN, "print a graph for Graphviz"},
    [OPTION_RACES] = {0, "races", NULL, INTERP, "report races between PARALLEL processes"},
    [OPTION_MODEL] = {0, "model", "erew|crew|crcw", INTERP, "check lock-step against a PRAM model"},
    [OPTION_COST] = {0, "cost", NULL, INTERP, "print steps, work and processes"},
    [OPTION_TRACE] = {0, "trace", NULL, INTERP, "show each step with its group and stores"},
    [OPTION_DEFINE] = {'D', NULL, "NAME=VALUE", ALL, "override a top-level CONST"},
    [OPTION_INCLUDE] = {'I', NULL, "FOLDER", ALL, "look for modules there too"},
    [OPTION_LIBRARY_FOLDER] = {'L', NULL, "FOLDER", RUN | BUILD | INTERP,
                               "look for C libraries there too"},
    [OPTION_LIBRARY] = {'l', NULL, "NAME", RUN | BUILD | INTERP, "link the C library libNAME"},
    [OPTION_THREADS] = {0, "threads", "N", RUN, "use N threads (default: all CPUs allowed)"},
    [OPTION_STATS] = {0, "stats", NULL, RUN, "print barriers and other counts at exit"},
    [OPTION_TARGET] = {0, "target", "threads", RUN | BUILD, "what to compile for"},
    [OPTION_NO_ELIM] = {0, "no-elim", NULL, LOWERING, "keep every barrier and temporary"},
    [OPTION_UNCHECKED] = {0, "unchecked", NULL, LOWERING, "drop the run-time checks"},
    [OPTION_FAST_MATH] = {0, "fast-math", NULL, RUN | BUILD,
                          "allow contraction and reassociation of reals"},
    [OPTION_HELP] = {'h', "help", NULL, ALL, "print this help"},
    [OPTION_VERSION] = {0, "version", NULL, 0, "print the version"},
};
