// From the times of the cases to medians, speed-ups and serial shares.
#include "driver/bench/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static Figures own_figures(Arena *arena, const Case *one) {
    Figures figures = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    size_t count = one->times.count;
    if (count == 0 || one->failure)
        return figures;
    double *sorted = arena_copy(arena, one->times.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    figures.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    figures.least = sorted[0];
    figures.most = sorted[count - 1];
    figures.spread =
        figures.most > figures.least ? (figures.most - figures.least) / figures.median : 0;
    return figures;
}

static bool in_one_series(const Case *a, const Case *b) {
    return a->side == b->side && a->combination == b->combination &&
           strcmp(a->platform->family, b->platform->family) == 0;
}

static double ratio(double above, double below) {
    return below != 0 ? above / below : NAN;
}

// Amdahl's law says that the time on p processors is serial + parallel / p. The case and the one
// with the fewest processors give two equations for that. From one processor, it is the measure
// of Karp and Flatt.
static void compare_in_series(const Bench *bench, Case *one) {
    const Case *base = one;
    FOR_EACH (other, bench->cases)
        if (in_one_series(other, one) && other->platform->processors < base->platform->processors)
            base = other;
    double p = one->platform->processors;
    double base_p = base->platform->processors;
    Figures *figures = &one->figures;
    figures->speed_up = ratio(base->figures.median, figures->median);
    figures->efficiency = figures->speed_up * base_p / p;
    double parallel = ratio(base->figures.median - figures->median, 1 / base_p - 1 / p);
    double serial = figures->median - parallel / p;
    figures->serial_share = parallel < 0 ? 1 : serial < 0 ? 0 : ratio(serial, serial + parallel);
}

static bool face_each_other(const Bench *bench, const Case *a, const Case *b) {
    return a->combination == b->combination &&
           (bench->is_paired ? a->platform->processors == b->platform->processors
                             : a->platform == b->platform);
}

void work_out_figures(Bench *bench) {
    FOR_EACH (one, bench->cases)
        one->figures = own_figures(bench->arena, one);
    FOR_EACH (one, bench->cases) {
        if (!one->is_tied)
            compare_in_series(bench, one);
        FOR_EACH (first, bench->cases)
            if (bench->sides.count > 1 && first->side == bench->sides.items &&
                face_each_other(bench, first, one))
                one->figures.relative = ratio(one->figures.median, first->figures.median);
    }
}
