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
static inline char *locate(const ParCells *cells, int64_t size, const int64_t at[PAR_RANK],
                           int64_t *count) {
    if (!cells->box)
        return cells->memory;
    int64_t offset = 0;
    int64_t position = 0;
    for (int d = 0; d < PAR_RANK; d++) {
        position = wrapped(at[d], cells->periods[d]);
        offset = offset * par_extent(cells->box, d) + position - cells->box->low[d];
    }
    *count = par_smaller(*count, cells->box->high[PAR_ROW] - position + 1);
    return cells->memory + offset * size;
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

static void copy_run(ParCells *to, ParCells *from, int64_t size, int64_t at[PAR_RANK], int64_t low,
                     int64_t high) {
    for (at[PAR_ROW] = low; at[PAR_ROW] <= high;) {
        int64_t count = high - at[PAR_ROW] + 1;
        char *target = locate(to, size, at, &count);
        const char *source = locate(from, size, at, &count);
        int64_t stride = (from->box ? par_extent(from->box, PAR_ROW) : count) * size;
        copy_row(target, source, (size_t)(count * size), source + stride);
        to->memory += to->box ? 0 : count * size;
        from->memory += from->box ? 0 : count * size;
        at[PAR_ROW] += count;
    }
}

static bool crosses(const ParBox *hole, const int64_t at[PAR_RANK]) {
    return hole && at[0] >= hole->low[0] && at[0] <= hole->high[0] && at[1] >= hole->low[1] &&
           at[1] <= hole->high[1];
}

void par_copy_cells(ParCells *to, ParCells *from, int64_t size, ParBox box, const ParBox *hole) {
    int64_t low = box.low[PAR_ROW];
    int64_t high = box.high[PAR_ROW];
    int64_t at[PAR_RANK];
    for (at[0] = box.low[0]; at[0] <= box.high[0]; at[0]++) {
        for (at[1] = box.low[1]; at[1] <= box.high[1]; at[1]++) {
            if (crosses(hole, at)) {
                copy_run(to, from, size, at, low, par_smaller(hole->low[PAR_ROW] - 1, high));
                copy_run(to, from, size, at, par_larger(hole->high[PAR_ROW] + 1, low), high);
            } else {
                copy_run(to, from, size, at, low, high);
            }
        }
    }
}
