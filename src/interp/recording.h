// A run as `parc interp --report` shows it: frames, each with a step, its processes, what they read
// and stored, and the values that changed. Its size is bounded, however long the run is.
#pragma once

#include "base/source.h"
#include "base/wide.h"

enum {
    RECORDED_STEPS = 10000,
    RECORDED_FACTS = 400000, // processes, accesses and values together
    RECORDED_PROCESSES = 256,
    RECORDED_LENGTH = 256, // of a vector
    RECORDED_SIDE = 48,    // of a matrix
    RECORDED_OUTPUT = 64 * 1024,
    RECORDED_MESSAGES = 200,
};

enum { NO_PROCESS = -1 }; // serial code, or a process past the limit

typedef VEC(const char *) Texts;

// An index of a FORALL, or a dimension of an array.
typedef struct {
    const char *name; // of an index
    Wide length;
    Texts labels; // of its first values
} Axis;

typedef VEC(Axis) Axes; // the last varies fastest

// The processes that one parent started in one FORALL. The first ones are numbered from `first` on.
typedef struct {
    const char *parent;
    Axes axes;
    bool is_anonymous; // it stands for an array statement
    int first, count;
} Team;

// A variable as a table, whose columns are its last axis. Cells are numbered row by row.
typedef struct {
    const char *name;
    Span declaration;
    const char *procedure, *process; // "" for a global, and for serial code
    Axes axes;
    int first_cell, cell_count, columns;
    size_t first_frame, end_frame; // it lives in the frames between them
} ShownVariable;

typedef struct {
    int cell, process;
} CellUse;

typedef struct {
    int cell;
    const char *text;
} CellChange;

typedef struct {
    Span span;
    const char *kind, *text;
} Message;

typedef struct {
    Span span;      // none in the last frame of a run that ended well
    int64_t step;   // as --cost counts; 0 in the last frame
    size_t active;  // how many processes took it; 0 for serial code
    bool is_folded; // they were asynchronous, and took it one after another
    VEC(int) processes;
    VEC(CellUse) reads, stores;
    VEC(CellChange) changes;
    VEC(Message) messages;
    size_t output; // how much had been written when it ended
} Frame;

// Starts as zero, but for the arena. The last frame is always the end of the run.
typedef struct Recording {
    Arena *arena;
    VEC(Frame *) frames;
    VEC(Team *) teams;
    VEC(ShownVariable *) variables;
    Texts cells; // their first values
    VEC(char) output;
    bool is_cut;        // steps are missing before the last frame
    bool output_is_cut; // at its end
    size_t facts;
} Recording;
