#include "runtime/distributed/layout.h"

enum { SHORTEST_TO_SPREAD = 8 };

// ---- Making a pattern

// The largest factor of the most even way to write `nodes` as a product of `count` factors.
static int largest_factor(int nodes, int count) {
    if (count == 1)
        return nodes;
    int factor = 1;
    while (nodes % factor != 0 || largest_factor(nodes / factor, count - 1) > factor)
        factor++;
    return factor;
}

static void choose_allocators(ParShape *shape, int nodes) {
    for (int d = 0; d < shape->rank; d++)
        if (shape->dimensions[d].allocator != PAR_ANYWHERE)
            return;
    for (int d = 0; d < shape->rank; d++) {
        int64_t extent = shape->dimensions[d].extent;
        if (extent >= SHORTEST_TO_SPREAD && extent >= nodes) {
            shape->dimensions[d].allocator = PAR_SPREAD;
            return;
        }
    }
    for (int d = 0; d < shape->rank; d++)
        shape->dimensions[d].allocator = PAR_SPREAD;
}

// Whether a dimension is unrolled into one vector with the one before.
static bool continues_group(const ParShape *shape, int d) {
    ParAllocator allocator = shape->dimensions[d].allocator;
    return d > 0 && allocator < PAR_SBLOCK && allocator == shape->dimensions[d - 1].allocator;
}

ParLayout par_layout_of(const ParShape *shape, int nodes) {
    ParShape chosen = *shape;
    choose_allocators(&chosen, nodes);
    ParLayout layout = {.element = shape->element, .pattern_size = shape->element};
    int groups = 0;
    for (int d = 0; d < chosen.rank; d++) {
        layout.pattern_size *= chosen.dimensions[d].extent;
        groups += chosen.dimensions[d].allocator > PAR_LOCAL && !continues_group(&chosen, d);
    }
    int64_t stride = layout.pattern_size;
    for (int d = 0; d < chosen.rank && layout.pattern_size > 0;) {
        ParAllocator allocator = chosen.dimensions[d].allocator;
        int64_t wrap = stride;
        do
            stride /= chosen.dimensions[d++].extent;
        while (d < chosen.rank && continues_group(&chosen, d));
        if (allocator <= PAR_LOCAL)
            continue;
        int along = largest_factor(nodes, groups--);
        nodes /= along;
        bool in_blocks = allocator == PAR_SPREAD || allocator == PAR_SBLOCK;
        int64_t width = in_blocks ? (wrap / stride + along - 1) / along * stride : stride;
        if (along > 1)
            layout.axes[layout.axis_count++] =
                (ParAxis){wrap, width, along, allocator == PAR_RANDOM};
    }
    return layout;
}

// ---- Finding owners

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

// How many steps stay in [0, extent), from a place inside it.
static int64_t steps_inside(int64_t at, int64_t extent, int64_t step) {
    return step > 0 ? (extent - 1 - at) / step + 1 : step < 0 ? at / -step + 1 : INT64_MAX;
}

// The finishing step of SplitMix64, by Steele, Lea and Flood.
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

// Bytes beyond an end of the pattern, where only guarded code looks, go with that end.
static ParStretch stretch_in_pattern(const ParLayout *layout, int64_t at, int64_t step) {
    int64_t size = layout->pattern_size;
    ParStretch stretch = {0, INT64_MAX};
    if (at < 0 || at >= size) {
        if (at < 0 && step > 0)
            stretch.count = (-1 - at) / step + 1;
        if (at >= size && step < 0)
            stretch.count = (at - size) / -step + 1;
        at = at < 0 ? 0 : size - 1;
        step = 0;
    }
    stretch.count = lesser(stretch.count, steps_inside(at, size, step));
    for (const ParAxis *axis = layout->axes; axis < layout->axes + layout->axis_count; axis++) {
        int64_t within = at < axis->wrap ? at : at % axis->wrap;
        int64_t piece = within / axis->width;
        int64_t start = piece * axis->width;
        uint64_t turn = axis->is_random ? scramble((uint64_t)piece + 1) : (uint64_t)piece;
        stretch.place =
            (int)(stretch.place * axis->nodes + (int64_t)(turn % (uint64_t)axis->nodes));
        if (step != 0)
            stretch.count = lesser(
                stretch.count, steps_inside(within - start, lesser(axis->width, axis->wrap - start),
                                            step % axis->wrap));
    }
    return stretch;
}

int64_t par_in_pattern(const ParLayout *layout, int64_t offset) {
    if (layout->rank == 0)
        return offset;
    uint64_t at = (uint64_t)layout->base;
    for (int d = 0; d < layout->rank; d++) {
        at += (uint64_t)(offset / layout->moves[d].stride) * (uint64_t)layout->moves[d].step;
        offset %= layout->moves[d].stride;
    }
    return (int64_t)at;
}

// A follower moves evenly through the pattern for as long as it stays in one of its dimensions.
ParStretch par_stretch(const ParLayout *layout, int64_t offset, int64_t stride) {
    if (layout->axis_count == 0)
        return (ParStretch){0, INT64_MAX};
    if (layout->rank == 0)
        return stretch_in_pattern(layout, offset, stride);
    int d = 0;
    while (d < layout->rank && layout->moves[d].stride > (stride < 0 ? -stride : stride))
        d++;
    int64_t step = 0;
    int64_t most = INT64_MAX;
    if (d > 0)
        most =
            steps_inside(offset % layout->moves[d - 1].stride, layout->moves[d - 1].stride, stride);
    if (d < layout->rank && stride % layout->moves[d].stride == 0)
        step = (int64_t)((uint64_t)(stride / layout->moves[d].stride) *
                         (uint64_t)layout->moves[d].step);
    else if (d < layout->rank)
        most = 1;
    ParStretch stretch = stretch_in_pattern(layout, par_in_pattern(layout, offset), step);
    stretch.count = lesser(stretch.count, most);
    return stretch;
}
