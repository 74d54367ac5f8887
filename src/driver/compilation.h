// The pipeline, of which each command takes a stretch:
//
//   read -> check -> interpret
//                 -> lower to async -> lower for C -> print C -> C compiler
#pragma once

#include "driver/deliver.h"
#include "driver/installation.h"
#include "lower/report.h"

typedef enum { STAGE_AST, STAGE_IR, STAGE_ASYNC, STAGE_C } Stage;

typedef struct {
    Arena *arena;
    Options options;
    Installation installation;
    Diagnostics diagnostics;
    const Source *source;
    Program *program;
    Stage stage; // that the program has reached
    Report report;
} Compilation;

// Each of these explains its own failure. Checking reads the sources if that is still to do.
Status read_sources(Compilation *c);
Status check_sources(Compilation *c);

// These three take a checked program. Lowering changes it, so stages come in their order.
void lower_to_stage(Compilation *c, Stage stage);
Bytes text_of_stage(Compilation *c, Stage stage);
// From the cache if it can.
Status compile(Compilation *c, Executable *executable);

bool wants_colour(void);
void flush_diagnostics(Compilation *c);
