// The front end as one call: finds and parses a program's modules, checks names, types, constants
// and the parallel rules, and gives the IR.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"
#include "sema/mentions.h"

// -D NAME=VALUE
typedef struct {
    const char *name, *value;
    const char *problem; // set by the checker if the name is unknown or the value does not suit it
} Override;

typedef struct {
    VEC(const char *) include_folders;
    const char *library_folder;
    VEC(Override) overrides;
    Sources more_files;  // of a Fortran program
    bool accepts_module; // the file need not be a program: it may be a part of a separate module
    Sources unsaved;     // an editor's texts, which stand for the modules' files of their paths
    Mentions *mentions;  // filled in, unless it is NULL
} SemaOptions;

// NULL if errors were reported, or if an override has a problem.
Program *check_program(Diagnostics *diagnostics, const Source *source, SemaOptions *options);

// Prints the syntax tree of one file. False if errors were reported.
bool print_syntax_tree(Diagnostics *diagnostics, const Source *source, FILE *out);
