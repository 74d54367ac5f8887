// The figures of an experiment that is complete, in words and as JSON.
#pragma once

#include "driver/sim/experiment.h"

typedef struct {
    const char *name, *text;
} Fact;

typedef VEC(Fact) Facts;

// What the summary says, line by line.
Facts facts_of(const Experiment *experiment);
Bytes summary_as_json(const Experiment *experiment);

// "1234.5 µs"
const char *time_text(Arena *arena, double time);
// The part of all the nodes' time that an activity took; PAR_ACTIVITIES stands for waiting.
double share_of(const ParFigures *figures, int nodes, ParActivity activity);
extern const char *const activity_names[PAR_ACTIVITIES + 1];
