// Vector clocks: for each strand, the time up to which its accesses are known to be in the past.
//
// A clock is never changed. It is a trie that shares its unchanged parts with the clocks it was
// made from, so passing a lock along n processes takes O(n log n) and not O(n²). NULL knows
// nothing.
#pragma once

#include "interp/pool.h"

#include <stdint.h>

typedef struct VectorClock VectorClock;
typedef uint64_t LogicalTime; // 0 is before every access

LogicalTime clock_get(const VectorClock *clock, uint64_t strand);
const VectorClock *clock_with(Pool *pool, const VectorClock *clock, uint64_t strand,
                              LogicalTime time);
// The later time for each strand.
const VectorClock *clock_join(Pool *pool, const VectorClock *a, const VectorClock *b);
