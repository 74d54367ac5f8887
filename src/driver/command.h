// The subcommands of parc. Each is one file of commands/, and one row of `commands`.
#pragma once

#include "driver/compilation.h"

typedef struct {
    char letter;       // 0 if it has no short form
    const char *name;  // NULL if it has no long form
    const char *value; // NULL if it takes none; "a|b" lists the only choices
    const char *help;
} OptionInfo;

// The options that every command accepts, so that a script can give all of them one list.
typedef enum {
    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_LIBRARY_FOLDER,
    OPTION_LIBRARY,
    OPTION_THREADS,
    OPTION_STATS,
    OPTION_TARGET,
    OPTION_RANKS,
    OPTION_NO_ELIM,
    OPTION_UNCHECKED,
    OPTION_FAST_MATH,
    OPTION_HELP,
    OPTION_VERSION,
    SHARED_OPTION_COUNT,
} SharedOption;

// Sets of them
enum {
    OPTIONS_FOR_CHECKING = 1 << OPTION_DEFINE | 1 << OPTION_INCLUDE,
    OPTIONS_FOR_LINKING = 1 << OPTION_LIBRARY_FOLDER | 1 << OPTION_LIBRARY,
    OPTIONS_FOR_LOWERING = OPTIONS_FOR_CHECKING | 1 << OPTION_NO_ELIM | 1 << OPTION_UNCHECKED,
    OPTIONS_FOR_COMPILING = OPTIONS_FOR_LOWERING | OPTIONS_FOR_LINKING | 1 << OPTION_FAST_MATH,
};

typedef enum {
    TAKES_NOTHING,
    TAKES_PROGRAM,               // one file, or the files of a Fortran program
    TAKES_PROGRAM_AND_ARGUMENTS, // and words for it, after "--"
    TAKES_WORDS,                 // any operands and arguments, which the command checks itself
} Operands;

struct Command {
    const char *name, *usage, *help;
    Operands operands;
    // Its own, up to one without help; may be NULL. They hide shared ones that are spelt alike.
    const OptionInfo *options;
    unsigned shared;                  // a bit for each shared option that affects it
    int (*carry_out)(Compilation *c); // gives the exit status
};

extern const Command run_command, build_command, check_command, emit_command, explain_command,
    interp_command, sim_command, net_command, bench_command, lsp_command;

extern const Command *const commands[]; // up to a NULL
extern const OptionInfo shared_options[SHARED_OPTION_COUNT];

#define OUTPUT_OPTION                                                                              \
    { 'o', "output", "PATH", "write the result to PATH" }

#define FOR_EACH_OWN_OPTION(p, command)                                                            \
    for (const OptionInfo *p = (command) ? (command)->options : NULL; (p) && (p)->help; (p)++)

// Whether a command, which may be NULL, has an option of its own in place of a shared one.
bool command_hides(const Command *command, const OptionInfo *shared);

// NULL gives the overview.
void print_help(const Command *command, FILE *out);
