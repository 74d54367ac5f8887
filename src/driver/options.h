// The command line, taken apart. command.h describes the options, for parsing and --help alike.
#pragma once

#include "driver/status.h"
#include "driver/words.h"
#include "ir/ir.h"
#include "sema/sema.h"

enum { THREAD_LIMIT = 1024 };

typedef struct Command Command;

typedef struct {
    const char *name;  // the long form, or else the letter
    const char *value; // "" if it takes none
} GivenOption;

typedef struct {
    const Command *command;
    bool wants_help, wants_version; // if either is set, there may be no command and no file
    Words operands;                 // of a command that takes words
    const char *file;
    Words more_files; // of a Fortran program
    Words arguments;  // for the program
    VEC(GivenOption) own;
    const char *output; // NULL without -o
    // The shared options
    SemaOptions sema;
    Words library_folders, libraries;
    int64_t threads, ranks; // 0 if not given
    Target target;
    bool keep_barriers, unchecked, fast_math, stats;
} Options;

// Explains what is wrong, if anything.
Status parse_options(Arena *arena, int argc, char **argv, Options *options);

// One of the command's own options: its last value, or NULL if it was not given; all its values.
const char *option_value(const Options *options, const char *name);
Words option_values(Arena *arena, const Options *options, const char *name);
// The place of its value among its choices.
int option_choice(const Options *options, const char *name, int otherwise);

// ---- Checks of a command's own options. Each explains what is wrong, and passes an absent value.

// Leaves the number alone if the text is NULL.
Status read_number(const char *option, const char *text, int64_t least, int64_t most,
                   int64_t *number);
// For a result that cannot go to standard output, which is what "-" would ask for.
Status require_file(const Options *options, const char *name);
// For two results, of which one would replace the other.
Status require_two_files(const Options *options, const char *name, const char *other);
