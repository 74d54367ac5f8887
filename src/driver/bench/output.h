// What a run printed. It has to agree with the first run of the same program and constants, except
// for the lines on which the program reports its own measurement.
#pragma once

#include "driver/bench/bench.h"

typedef VEC(struct Output) Outputs; // those first runs'

// Sets the case's dissent if the output differs. Gives the measurement, or NAN if there is none.
double read_output(const Bench *bench, Outputs *firsts, Case *one, int descriptor);
