#include "interp/clock.h"

#include <stdbool.h>
#include <string.h>

enum { DIGIT_BITS = 2, FAN_OUT = 1 << DIGIT_BITS };

// A node of height h covers the strands that have h + 1 digits. A child may be lower than h - 1;
// the digits that it skips are zero.
struct VectorClock {
    unsigned height;
    union {
        LogicalTime times[FAN_OUT]; // at height 0
        const VectorClock *children[FAN_OUT];
    };
};

static unsigned height_for(uint64_t strand) {
    return strand ? (unsigned)(63 - __builtin_clzll(strand)) / DIGIT_BITS : 0;
}

static uint64_t lower_digits(uint64_t strand, unsigned height) {
    return strand & ((UINT64_C(1) << height * DIGIT_BITS) - 1);
}

// The same clock as a node of at least that height.
static VectorClock raised(const VectorClock *clock, unsigned height) {
    if (clock && clock->height >= height)
        return *clock;
    return (VectorClock){.height = height, .children = {clock}};
}

static const VectorClock *stored(Pool *pool, const VectorClock *node) {
    return memcpy(pool_take(pool, sizeof *node), node, sizeof *node);
}

LogicalTime clock_get(const VectorClock *clock, uint64_t strand) {
    while (clock && clock->height >= height_for(strand)) {
        if (clock->height == 0)
            return clock->times[strand];
        unsigned height = clock->height;
        clock = clock->children[strand >> height * DIGIT_BITS];
        strand = lower_digits(strand, height);
    }
    return 0;
}

const VectorClock *clock_with(Pool *pool, const VectorClock *clock, uint64_t strand,
                              LogicalTime time) {
    VectorClock node = raised(clock, height_for(strand));
    if (node.height == 0) {
        node.times[strand] = time;
    } else {
        const VectorClock **child = &node.children[strand >> node.height * DIGIT_BITS];
        *child = clock_with(pool, *child, lower_digits(strand, node.height), time);
    }
    return stored(pool, &node);
}

static bool same_entries(const VectorClock *a, const VectorClock *b) {
    return a->height == b->height && memcmp(a->times, b->times, sizeof a->times) == 0;
}

const VectorClock *clock_join(Pool *pool, const VectorClock *a, const VectorClock *b) {
    if (!a || !b || a == b)
        return a ? a : b;
    VectorClock node = raised(a, b->height);
    VectorClock other = raised(b, a->height);
    for (int k = 0; k < FAN_OUT; k++)
        if (node.height > 0)
            node.children[k] = clock_join(pool, node.children[k], other.children[k]);
        else if (other.times[k] > node.times[k])
            node.times[k] = other.times[k];
    return same_entries(&node, b) ? b : same_entries(&node, a) ? a : stored(pool, &node);
}
