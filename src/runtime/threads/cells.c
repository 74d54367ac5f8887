#include "runtime/threads/cells.h"

#include "runtime/core/memory.h"

#include <string.h>

bool par_encloses(const ParBox *outer, const ParBox *inner) {
    for (int d = 0; d < PAR_RANK; d++)
        if (inner->low[d] < outer->low[d] || inner->high[d] > outer->high[d])
            return false;
    return true;
}

static inline int64_t wrapped(int64_t position, int64_t period) {
    if ((period & (period - 1)) == 0) // a period of 0 leaves all bits
        return position & (period - 1);
    return (position % period + period) % period;
}

// Shortens `count` to the cells that follow each other in memory.
static inline char *locate(const ParCells *cells, const int64_t at[PAR_RANK], int64_t *count) {
    if (!cells->box)
        return cells->memory;
    int64_t offset = 0;
    int64_t position = 0;
    for (int d = 0; d < PAR_RANK; d++) {
        position = wrapped(at[d], cells->periods[d]);
        offset = offset * par_extent(cells->box, d) + position - cells->box->low[d];
    }
    *count = par_smaller(*count, cells->box->high[PAR_ROW] - position + 1);
    return cells->memory + offset * cells->size;
}

// memcpy takes rows of this size with a string instruction, which some processors run slowly. And
// the next row is fetched meanwhile, as the hardware would notice it only once it has begun.
PAR_HOT static void copy_row(char *target, const char *source, size_t bytes, const char *next) {
    size_t at = 0;
    for (; at + PAR_CACHE_LINE <= bytes; at += PAR_CACHE_LINE) {
        __builtin_prefetch(next + at, 0, 2);
        memcpy(target + at, source + at, PAR_CACHE_LINE);
    }
    memcpy(target + at, source + at, bytes - at);
}

#define CONVERT(To, From)                                                                          \
    for (int64_t k = 0; k < count; k++)                                                            \
    ((To *)target)[k] = (To)((const From *)source)[k]

PAR_HOT static void convert_row(void *restrict target, int64_t target_size,
                                const void *restrict source, int64_t source_size, int64_t count) {
    if (source_size == sizeof(uint32_t))
        CONVERT(uint8_t, uint32_t);
    else if (source_size == sizeof(uint64_t))
        CONVERT(uint8_t, uint64_t);
    else if (target_size == sizeof(uint32_t))
        CONVERT(uint32_t, uint8_t);
    else
        CONVERT(uint64_t, uint8_t);
}

static void copy_run(ParCells *to, ParCells *from, int64_t at[PAR_RANK], int64_t low,
                     int64_t high) {
    for (at[PAR_ROW] = low; at[PAR_ROW] <= high;) {
        int64_t count = high - at[PAR_ROW] + 1;
        char *target = locate(to, at, &count);
        const char *source = locate(from, at, &count);
        int64_t stride = (from->box ? par_extent(from->box, PAR_ROW) : count) * from->size;
        if (to->size == from->size)
            copy_row(target, source, (size_t)(count * to->size), source + stride);
        else
            convert_row(target, to->size, source, from->size, count);
        to->memory += to->box ? 0 : count * to->size;
        from->memory += from->box ? 0 : count * from->size;
        at[PAR_ROW] += count;
    }
}

static bool crosses(const ParBox *hole, const int64_t at[PAR_RANK]) {
    return hole && at[0] >= hole->low[0] && at[0] <= hole->high[0] && at[1] >= hole->low[1] &&
           at[1] <= hole->high[1];
}

void par_copy_cells(ParCells *to, ParCells *from, ParBox box, const ParBox *hole) {
    int64_t low = box.low[PAR_ROW];
    int64_t high = box.high[PAR_ROW];
    int64_t at[PAR_RANK];
    for (at[0] = box.low[0]; at[0] <= box.high[0]; at[0]++) {
        for (at[1] = box.low[1]; at[1] <= box.high[1]; at[1]++) {
            if (crosses(hole, at)) {
                copy_run(to, from, at, low, par_smaller(hole->low[PAR_ROW] - 1, high));
                copy_run(to, from, at, par_larger(hole->high[PAR_ROW] + 1, low), high);
            } else {
                copy_run(to, from, at, low, high);
            }
        }
    }
}

PAR_HOT static uint64_t bits_in_row(const void *row, int64_t size, int64_t count) {
    uint32_t of_narrow = 0;
    uint64_t of_wide = 0;
    if (size == sizeof(uint32_t))
        for (int64_t k = 0; k < count; k++)
            of_narrow |= ((const uint32_t *)row)[k];
    else
        for (int64_t k = 0; k < count; k++)
            of_wide |= ((const uint64_t *)row)[k];
    return of_narrow | of_wide;
}

bool par_cells_are_small(const ParCells *cells, ParBox box, int64_t top) {
    int64_t at[PAR_RANK] = {[PAR_ROW] = box.low[PAR_ROW]};
    int64_t count = par_extent(&box, PAR_ROW);
    for (at[0] = box.low[0]; at[0] <= box.high[0]; at[0]++)
        for (at[1] = box.low[1]; at[1] <= box.high[1]; at[1]++)
            if (bits_in_row(locate(cells, at, &(int64_t){0}), cells->size, count) > (uint64_t)top)
                return false;
    return true;
}
