// The traffic patterns of `parc net --route`: who sends to whom.
#pragma once

#include "base/vec.h"
#include "driver/status.h"
#include "runtime/machine/machine.h"

#define TRAFFIC_NAMES                                                                              \
    "random, bit-reversal, transpose, butterfly, shuffle, all-to-all, or a grid like mesh:4x4"

enum { TRAFFIC_MESSAGE_LIMIT = 1 << 20 };

typedef struct {
    VEC(ParPointPair) pairs; // of nodes
    VEC(int32_t) assignment; // if the pattern is a grid: the node of each point
} Traffic;

// A pattern is a name or else a file. Explains what is wrong, if anything.
Status make_traffic(Arena *arena, const ParMachine *machine, const char *pattern, uint64_t seed,
                    Traffic *traffic);
