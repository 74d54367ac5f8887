// The reference interpreter: runs the checked IR literally, one operation of a whole group at a
// time. It shares no code with the lowering passes or the threads runtime, so it can judge them.
#pragma once

#include "ir/ir.h"

// The stack that interpret() must be called on. It bounds the depth of recursion.
enum { INTERP_STACK_SIZE = 1024 * 1024 * 1024 };

typedef enum { MODEL_NONE, MODEL_EREW, MODEL_CREW, MODEL_CRCW } PramModel;

typedef struct {
    bool races, cost, trace;
    PramModel model;
    struct Recording *recording;       // to fill, or NULL
    VEC(const char *) libraries;       // -l
    VEC(const char *) library_folders; // -L
    int argument_count;                // as C's argc and argv: the program's name comes first
    char **arguments;
    bool in_colour; // of the error for an unknown C symbol
} InterpOptions;

// Runs the program, prints all messages to standard error, and returns parc's exit status.
int interpret(const Program *program, const InterpOptions *options);
