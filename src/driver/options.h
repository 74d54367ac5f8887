// The command line. One table describes the options, for parsing and for --help alike.
#pragma once

#include "driver/status.h"
#include "interp/interp.h"
#include "sema/sema.h"

typedef VEC(const char *) Words;

typedef enum {
    COMMAND_RUN,
    COMMAND_BUILD,
    COMMAND_CHECK,
    COMMAND_EMIT,
    COMMAND_EXPLAIN,
    COMMAND_INTERP,
    COMMAND_NONE,
} Command;

typedef enum { STAGE_AST, STAGE_IR, STAGE_ASYNC, STAGE_C } Stage;
typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_DOT } ExplainFormat;

typedef struct {
    Command command;
    bool wants_help, wants_version; // if either is set, there may be no command and no file
    const char *file;
    Words more_files;   // of a Fortran program
    const char *output; // NULL without -o
    Words arguments;    // for the program
    SemaOptions sema;
    Words library_folders, libraries;
    const char *threads; // a checked number, or NULL
    bool keep_barriers, unchecked, fast_math, stats;
    Stage stage;
    ExplainFormat format;
    bool races, cost, trace;
    PramModel model;
} Options;

// Explains what is wrong, if anything.
Status parse_options(Arena *arena, int argc, char **argv, Options *options);

// COMMAND_NONE gives the overview.
void print_help(Command command, FILE *out);
