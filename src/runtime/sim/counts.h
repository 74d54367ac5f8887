// The operations that the program has counted (lower/count). It has a counter for each stretch of
// code that runs as a whole, and only adds to them. The simulator reads them when it changes nodes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The program makes these calls first. Twins are a counter and the next one, for the statements
// that two branches have in common.
void par_open_counters(const uint64_t *all, int64_t count);
void par_declare_twins(int64_t first);

const uint64_t *par_counters(int32_t *count);
// How many operations there were since the last call.
uint64_t par_take_operations(void);

// ---- SIMD mode

enum { PAR_NO_NODE = -1 };

// Notes where in the code a node, or nobody, has worked since the last call.
void par_note_operations(int node);
// How many operations the noted work takes if all nodes obey one stream of instructions, in which
// each stretch of code runs as often as any node needs it. Forgets the notes.
uint64_t par_take_simd_operations(bool merges_twins);
