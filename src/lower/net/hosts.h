// What parts and OF need where memory is distributed. ir/intrinsic.h shows the result.
#pragma once

#include "lower/passes.h"

typedef struct {
    const ForallOrigin *origin;
    bool keeps_step;
} LoweredPart;

// ---- Before a part is cut, with its meetings in its own text

// Whether the text shows that all nodes come to the same meetings, with the same subscripts.
bool nodes_keep_step(const Lowering *lowering, const Stmt *part);
// Why the first host has to run all the nodes; NULL if it need not.
const char *reason_to_stay(const Lowering *lowering, const Stmt *part);
// Adds a meeting after each SEND that work follows, at which its messages can start.
void add_departures(const Lowering *lowering, Body *body);

// ---- When all parts are lowered

// Makes each part a process that every host runs. The map leads from a statement to LoweredPart.
void host_parts(Lowering *lowering, const Map *parts);
// Says of each OF which bytes it reads or stores.
void add_errands(Lowering *lowering);
