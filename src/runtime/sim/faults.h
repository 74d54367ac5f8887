// Faults that strike at a given round, and the warm restart after a node has died.
//
// A checkpoint is a fork. The process that stays behind is the checkpoint, and its copy runs on
// until the node dies; all that is left of that copy is the time that it took. The copy's output is
// held back, and so is lost with it. Input and files cannot be taken back: a copy that is about to
// touch them gives up, and the checkpoint moves to the first round after that.
#pragma once

#include "runtime/core/process.h"

// Takes the value of PAR_FAULTS_VARIABLE. Faults without a round strike at once.
void par_open_faults(const char *text);

// These stand around the start of each round, with the clocks settled.
void par_before_round(ParSite site);
void par_after_round(void);

// The program calls this before a C function that may have an effect, and so does its end.
void par_reach_outside(void);
