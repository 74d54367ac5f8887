#include "runtime/threads/columns.h"

// So many cache lines fit the first-level cache, and so many stores are worth a call.
enum { WIDTH = 256 };

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

void par_run_by_columns(const ParJob *job, uint64_t from, uint64_t to) {
    uint64_t columns = job->ranges[job->plan->rank - 1].count;
    if (columns <= WIDTH || to - from <= columns) {
        job->plan->body(&(ParWork){job->ranges, from, to, NULL});
        return;
    }
    for (uint64_t left = 0; left < columns; left += WIDTH)
        for (uint64_t row = from - from % columns; row < to; row += columns) {
            uint64_t first = row + left > from ? row + left : from;
            uint64_t end = lesser(row + lesser(left + WIDTH, columns), to);
            if (first < end)
                job->plan->body(&(ParWork){job->ranges, first, end, NULL});
        }
}
