// Which node owns which byte of an array. These are pure functions, which parc itself uses too.
//
// The allocators make a *pattern*: each distributed group of dimensions is an axis of a grid of
// nodes. An array either has a pattern of its own, or *follows* one, element by element. The
// processes of a FORALL are placed like an array that follows the data which they store.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PAR_MOST_DIMENSIONS = 8 };

// In the order of the compiler's Allocator.
typedef enum {
    PAR_ANYWHERE,
    PAR_LOCAL,
    PAR_SPREAD,
    PAR_CYCLE,
    PAR_RANDOM,
    PAR_SBLOCK,
    PAR_CBLOCK,
} ParAllocator;

typedef struct {
    int64_t extent;
    ParAllocator allocator;
} ParDimension;

typedef struct {
    int64_t element; // bytes
    int rank;
    ParDimension dimensions[PAR_MOST_DIMENSIONS];
} ParShape;

// Byte `at` of the pattern is in piece (at MOD wrap) DIV width, and pieces are dealt out in turn.
typedef struct {
    int64_t wrap, width;
    int64_t nodes;
    int64_t is_random;
} ParAxis;

// Its fields leave no gaps, so that layouts can be compared as bytes. A zeroed one is all on node
// 0.
typedef struct {
    int64_t element; // each has one owner
    int64_t pattern_size;
    int64_t axis_count;
    ParAxis axes[PAR_MOST_DIMENSIONS];
    // Of a follower, whose rank is not 0. Its first element goes with byte `base` of the pattern,
    // and each step of `stride` bytes in one of its dimensions moves `step` bytes there.
    int64_t rank, base;
    struct {
        int64_t stride, step;
    } moves[PAR_MOST_DIMENSIONS];
} ParLayout;

// Where no dimension has an allocator, the first long one is spread.
ParLayout par_layout_of(const ParShape *shape, int nodes);

// The byte of the pattern that a byte of the array goes with.
int64_t par_in_pattern(const ParLayout *layout, int64_t offset);

typedef struct {
    int place;     // in the grid, whose last axis varies fastest
    int64_t count; // at least 1; the stretch may go on after that
} ParStretch;

// The owner of a byte, and how many bytes that lie `stride` apart it has from there on.
ParStretch par_stretch(const ParLayout *layout, int64_t offset, int64_t stride);
