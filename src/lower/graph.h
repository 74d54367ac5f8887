// The dependence graph of a lock-step FORALL, for people to look at. Lowering itself asks only the
// questions that decide its schedule, so it never has the whole graph.
#pragma once

#include "lower/report.h"

enum { GRAPH_ACCESSES = 32 }; // at most

typedef struct {
    Span span;
    bool changes; // else it reads
} GraphAccess;

typedef struct {
    size_t from, to; // `from` comes first in the text
    ReasonKind kind;
    bool joins_processes; // else only one process's own accesses meet
} GraphEdge;

// Its accesses are those to shared data that the FORALL may change.
typedef struct {
    VEC(GraphAccess) accesses;
    VEC(GraphEdge) edges;
    size_t left_out; // accesses past the limit
} Graph;

// One for each of the program's `foralls`; empty unless that is an outermost IN SYNC.
// It takes a checked program, and leaves it unfit for anything else.
Graph *dependence_graphs(Program *program);
