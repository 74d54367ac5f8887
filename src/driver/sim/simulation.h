// One run of a compiled program on a simulated machine, for `parc sim` and `parc bench`.
#pragma once

#include "driver/compilation.h"
#include "runtime/machine/machine.h"
#include "runtime/sim/results.h"

typedef struct {
    const char *spec;      // which par_machine_open accepts
    Words faults;          // likewise
    const char *rectangle; // NULL for the whole machine
    bool has_no_input, drops_output;
} Trial;

typedef struct {
    const ParLedger *ledger; // NULL if the program failed. Its sites are text of this process.
    const ParMachineLink *links;
    const uint64_t *counters;
} Results;

// Takes a program that was compiled with TARGET_SIMULATOR, and gives its exit status.
int simulate(const Compilation *c, const Executable *executable, const Trial *trial,
             Results *results);
