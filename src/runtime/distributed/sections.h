// Which bytes some processes of a phase may access, and who owns them.
#pragma once

#include "runtime/distributed/blocks.h"
#include "runtime/distributed/phase.h"

// first, first + step, and so on.
typedef struct {
    int64_t first, count, step;
} ParProgression;

// The processes with all combinations of these indices. Indices that a FORALL lacks are 0.
typedef struct {
    ParProgression indices[PAR_MOST_INDICES];
} ParLattice;

typedef struct {
    const ParAccess *access;
    const ParBlock *block; // NULL for other memory of node 0
    int node;              // whose own bytes are left out
    bool (*visit)(void *context, int owner, char *start, int64_t size); // true to stop
    void *context;
} ParSurvey;

// Visits the bytes in runs, some maybe more than once. True if a visit has stopped it.
bool par_survey(const ParSurvey *survey, const ParLattice *lattice);

// Whether the subscripts are only sums of multiples of the indices.
bool par_is_linear(const ParAccess *access);
// The first and the last byte that any process could access.
char *par_bounds_of(const ParAccess *access, int64_t *size);
