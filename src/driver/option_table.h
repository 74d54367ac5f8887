// The commands and options that exist, shared by the parser of the command line and by --help.
#pragma once

#include "driver/options.h"

typedef enum {
    OPTION_OUTPUT,
    OPTION_STAGE,
    OPTION_JSON,
    OPTION_DOT,
    OPTION_RACES,
    OPTION_MODEL,
    OPTION_COST,
    OPTION_TRACE,
    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_LIBRARY_FOLDER,
    OPTION_LIBRARY,
    OPTION_THREADS,
    OPTION_STATS,
    OPTION_TARGET,
    OPTION_NO_ELIM,
    OPTION_UNCHECKED,
    OPTION_FAST_MATH,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} OptionId;

// From here on, every command accepts an option, so that a script can give all of them one list.
enum { FIRST_SHARED_OPTION = OPTION_DEFINE };

typedef struct {
    char letter;       // 0 if it has no short form
    const char *name;  // NULL if it has no long form
    const char *value; // NULL if it takes none; "a|b" lists the only choices
    unsigned commands; // a bit for each command that it affects
    const char *help;
} OptionInfo;

typedef struct {
    const char *name, *usage, *help;
} CommandInfo;

extern const OptionInfo option_table[OPTION_COUNT];
extern const CommandInfo command_table[COMMAND_NONE];

static inline bool option_affects(OptionId option, Command command) {
    return option_table[option].commands & 1U << command;
}
