#include "runtime/distributed/placement.h"

#include "runtime/distributed/hosts.h"

#include <string.h>

// The numbers here wrap round if a subscript is wild. Any placement gives the right result.

// The offset in its block of what the process with these indices accesses first.
static int64_t offset_of(const ParAccess *access, const ParBlock *block, const int64_t *indices) {
    uint64_t offset = (uint64_t)((char *)access->base - block->start + access->offset);
    for (const ParSubscript *s = access->subscripts; s < access->subscripts + access->rank; s++) {
        uint64_t value = (uint64_t)s->from + (uint64_t)s->shift - (uint64_t)s->low;
        for (int k = 0; k < PAR_MOST_INDICES; k++)
            value += (uint64_t)s->by[k] * (uint64_t)indices[k];
        offset += value * (uint64_t)s->stride;
    }
    return (int64_t)offset;
}

static int64_t in_pattern(const ParAccess *access, const ParBlock *block, const int64_t *indices) {
    int64_t offset = offset_of(access, block, indices);
    int64_t element = block->layout.element;
    return par_in_pattern(&block->layout, offset - (offset % element + element) % element);
}

static bool is_modest(int64_t bytes) {
    return bytes > INT64_MIN / 4 && bytes < INT64_MAX / 4;
}

static void start_moves(ParLayout *placement, const ParRange *ranges, int64_t rank) {
    placement->element = 1;
    placement->rank = rank;
    memset(placement->moves, 0, sizeof placement->moves);
    for (int64_t k = rank - 1, stride = 1; k >= 0; stride *= (int64_t)ranges[k--].count)
        placement->moves[k].stride = placement->moves[k].step = stride;
}

static ParLayout placement_at(const ParAccess *access, const ParBlock *block,
                              const ParRange *ranges, int64_t rank) {
    ParLayout placement = block->layout;
    start_moves(&placement, ranges, rank);
    int64_t indices[PAR_MOST_INDICES] = {0};
    for (int k = 0; k < rank; k++)
        indices[k] = ranges[k].low;
    placement.base = in_pattern(access, block, indices);
    bool is_sound = is_modest(placement.base);
    for (int k = 0; k < rank; k++) {
        indices[k] += ranges[k].count > 1;
        int64_t step =
            (int64_t)((uint64_t)in_pattern(access, block, indices) - (uint64_t)placement.base);
        indices[k] = ranges[k].low;
        placement.moves[k].step = step;
        is_sound &= !__builtin_mul_overflow(step, ranges[k].count * PAR_MOST_INDICES, &step) &&
                    is_modest(step);
    }
    if (!is_sound)
        placement.axis_count = 0;
    return placement;
}

bool par_is_at_home(const ParLayout *placement, const ParRange *ranges, const ParAccess *access,
                    const ParBlock *block) {
    if (!block || block->layout.axis_count == 0)
        return placement->axis_count == 0;
    if (!par_is_linear(access) || access->size > block->layout.element)
        return false;
    for (const ParSubscript *s = access->subscripts; s < access->subscripts + access->rank; s++)
        if (s->from != s->to || s->stride % block->layout.element != 0)
            return false;
    ParLayout own = placement_at(access, block, ranges, placement->rank);
    if (memcmp(&own, placement, sizeof own) != 0)
        return false;
    // A follower's pattern jumps between its rows, which a view of it in another shape would cross.
    int64_t first[PAR_MOST_INDICES] = {0};
    int64_t last[PAR_MOST_INDICES] = {0};
    int64_t expected = own.base;
    for (int k = 0; k < own.rank; k++) {
        first[k] = ranges[k].low;
        last[k] = first[k] + (int64_t)ranges[k].count - 1;
        expected += own.moves[k].step * (last[k] - first[k]);
    }
    return (uint64_t)offset_of(access, block, first) < (uint64_t)block->size &&
           (uint64_t)offset_of(access, block, last) < (uint64_t)block->size &&
           in_pattern(access, block, last) == expected;
}

// ---- Blocks without a layout

// The dimensions that an access shows, if it takes the block as one array. Otherwise its elements
// in a row, or failing that the whole as one element.
static ParShape shape_seen_by(const ParAccess *access, const ParBlock *block) {
    ParShape shape = {.element = block->size};
    const ParSubscript *s = access->subscripts;
    for (; s < access->subscripts + access->rank && shape.rank < PAR_MOST_DIMENSIONS; s++) {
        int64_t extent = s->high - s->low + 1;
        if (access->base != block->start || extent * s->stride != shape.element)
            break;
        shape.dimensions[shape.rank++].extent = extent;
        shape.element = s->stride;
    }
    int64_t element = access->rank ? access->subscripts[access->rank - 1].stride : 0;
    if (shape.rank == 0 && element > 0 && block->size % element == 0 &&
        ((char *)access->base - block->start) % element == 0)
        shape = (ParShape){element, 1, {{block->size / element, PAR_ANYWHERE}}};
    return shape;
}

void par_share_by_shape(const ParAccess *access, ParBlock *block) {
    if (!block->shape.element)
        block->shape = shape_seen_by(access, block);
    ParLayout layout = par_layout_of(&block->shape, par_host.nodes);
    par_share_block(block, &layout);
}

// The only index that a subscript moves with, one for one; -1 if it moves otherwise or not at all.
static int index_of(const ParSubscript *subscript) {
    int index = -1;
    for (int k = 0; k < PAR_MOST_INDICES; k++) {
        if (subscript->by[k] != 0 && (subscript->by[k] != 1 || index >= 0))
            return -1;
        index = subscript->by[k] ? k : index;
    }
    return index;
}

// Puts each element where the process runs that accesses it. False if no subscript allows that.
static bool share_as_follower(const ParAccess *access, ParBlock *block, const ParLayout *placement,
                              const ParRange *ranges) {
    ParShape shape = block->shape.element ? block->shape : shape_seen_by(access, block);
    ParLayout layout = *placement;
    layout.element = shape.element;
    layout.rank = 0;
    memset(layout.moves, 0, sizeof layout.moves);
    bool follows = false;
    for (int64_t size = block->size; layout.rank < shape.rank && layout.rank < access->rank;
         layout.rank++) {
        const ParSubscript *subscript = &access->subscripts[layout.rank];
        int k = index_of(subscript);
        if (access->base != block->start ||
            (subscript->high - subscript->low + 1) * subscript->stride != size)
            return false;
        size = layout.moves[layout.rank].stride = subscript->stride;
        if (k < 0)
            continue;
        uint64_t first =
            (uint64_t)subscript->low - (uint64_t)subscript->from - (uint64_t)ranges[k].low;
        layout.moves[layout.rank].step = placement->moves[k].step;
        layout.base = (int64_t)((uint64_t)layout.base + first * (uint64_t)placement->moves[k].step);
        follows = true;
    }
    if (!follows || !par_is_linear(access) || !is_modest(layout.base))
        return false;
    par_share_block(block, &layout);
    return true;
}

// ---- The choice

// The access with the highest claim, among those whose block is distributed, or is meant to be
// local.
static int find_home(const ParPhase *phase, ParBlock *const *blocks) {
    int home = -1;
    for (int k = 0; k < phase->access_count; k++) {
        const ParBlock *block = blocks[k];
        bool can_host = block && block->is_shared && block->size > 0 &&
                        (block->layout.axis_count > 0 ||
                         (block->shape.rank > 0 && phase->accesses[k].use != PAR_READS));
        if (can_host && phase->accesses[k].claim > (home < 0 ? 0 : phase->accesses[home].claim))
            home = k;
    }
    return home;
}

static ParLayout even_placement(const ParRange *ranges, int rank) {
    ParShape shape = {.element = 1, .rank = rank};
    for (int k = 0; k < rank; k++)
        shape.dimensions[k].extent = (int64_t)ranges[k].count;
    ParLayout placement = par_layout_of(&shape, par_host.nodes);
    start_moves(&placement, ranges, rank);
    return placement;
}

static ParLayout choose(const ParPhase *phase, ParBlock *const *blocks) {
    const ParRange *ranges = phase->captures;
    int rank = (int)phase->plan->rank;
    int home = find_home(phase, blocks);
    return home < 0 ? even_placement(ranges, rank)
                    : placement_at(&phase->accesses[home], blocks[home], ranges, rank);
}

// A temporary of just the size of the array that it is filled from is that array's second buffer.
static void share_twins(const ParPhase *phase, ParBlock *const *blocks) {
    int home = find_home(phase, blocks);
    for (int k = 0; home >= 0 && phase->accesses[home].use == PAR_READS && k < phase->access_count;
         k++) {
        ParBlock *block = blocks[k];
        if (block && !block->is_shared && block->size == blocks[home]->size &&
            block->shape.element == blocks[home]->layout.element)
            par_share_block(block, &blocks[home]->layout);
    }
}

ParLayout par_place(const ParPhase *phase, ParBlock *const *blocks, bool may_spread) {
    const ParAccess *accesses = phase->accesses;
    for (int k = 0; k < phase->access_count; k++)
        if (blocks[k] && !blocks[k]->is_shared && !(blocks[k]->flags & PAR_FOLLOWS))
            par_share_by_shape(&accesses[k], blocks[k]);
    share_twins(phase, blocks);
    ParLayout placement = choose(phase, blocks);
    if (!may_spread)
        placement.axis_count = 0;
    for (int k = 0; k < phase->access_count; k++)
        if (blocks[k] && !blocks[k]->is_shared && accesses[k].claim > 0 && may_spread)
            share_as_follower(&accesses[k], blocks[k], &placement, phase->captures);
    for (int k = 0; k < phase->access_count; k++)
        if (blocks[k] && !blocks[k]->is_shared)
            par_share_by_shape(&accesses[k], blocks[k]);
    return placement;
}
