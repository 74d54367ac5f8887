// What `parc sim` runs: a machine, and one program on it or several side by side.
#pragma once

#include "driver/sim/simulation.h"

typedef struct {
    Compilation *compilation;
    Executable executable;
    ParMachine *machine; // the whole, or its partition
    ParRectangle rectangle;
    Trial trial;
    Results results;
} Tenant;

typedef struct {
    Arena *arena;
    const char *spec;
    ParMachine *machine;  // after the runs, it has their faults and the loads of their links
    VEC(ParFault) faults; // by round
    VEC(Tenant) tenants;  // the first has the program that the command names
    bool is_cut;          // into partitions
    ParFigures figures;   // of all together
} Experiment;

// Reads the machine, its faults and its partitions from the options, and compiles the programs.
Status prepare_experiment(Compilation *c, Experiment *experiment);
// Gives the first exit status that is not 0. `is_complete` tells whether there are results.
int run_experiment(Experiment *experiment, bool *is_complete);

// "node=5" or "switch=1.3"
const char *fault_name(Arena *arena, const ParFault *fault);
