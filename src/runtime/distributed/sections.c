// The elements of a lattice are a product of progressions, one for each subscript, as long as each
// subscript moves with one index of its own, and evenly. Other lattices are halved until that
// holds.
#include "runtime/distributed/sections.h"

enum { WRAPS_AS_REM = 2, NO_INDEX = -1 };

// A subscript's values, in rising order. There are two runs where they wrap round.
typedef struct {
    ParWide low, high, step;
} Run;

typedef struct {
    Run runs[2];
    int count;
} Values;

static ParWide floor_quotient(ParWide a, ParWide b) {
    return a / b - (a % b < 0);
}

static ParWide clamp(ParWide value, ParWide least, ParWide most) {
    return value < least ? least : value > most ? most : value;
}

bool par_is_linear(const ParAccess *access) {
    for (const ParSubscript *s = access->subscripts; s < access->subscripts + access->rank; s++)
        if (s->divisor || s->is_wrapped || s->is_clamped)
            return false;
    return true;
}

char *par_bounds_of(const ParAccess *access, int64_t *size) {
    *size = access->size;
    for (const ParSubscript *s = access->subscripts; s < access->subscripts + access->rank; s++)
        *size = s->high < s->low || *size <= 0 ? 0 : *size + (s->high - s->low) * s->stride;
    if (access->extent > 0 && *size > access->extent - access->offset)
        *size = access->extent - access->offset;
    return (char *)access->base + access->offset;
}

// ---- The values of one subscript

// False if they are not even.
static bool wrap(const ParSubscript *subscript, Values *values) {
    Run *run = values->runs;
    ParWide modulus = subscript->modulus;
    if (modulus <= 0 || (subscript->is_wrapped == WRAPS_AS_REM && run->low < 0)) {
        modulus = modulus < 0 ? -modulus : modulus;
        *run = (Run){subscript->is_wrapped == WRAPS_AS_REM ? 1 - modulus : 0, modulus - 1, 1};
        return true;
    }
    ParWide lap = floor_quotient(run->low, modulus) * modulus;
    run->low -= lap;
    run->high -= lap;
    if (run->high < modulus)
        return true;
    if (run->step > 1)
        return false;
    if (run->high - run->low + 1 >= modulus) {
        *run = (Run){0, modulus - 1, 1};
        return true;
    }
    values->runs[values->count++] = (Run){0, run->high - modulus, 1};
    run->high = modulus - 1;
    return true;
}

static bool shift_and_clamp(const ParSubscript *subscript, Run *run) {
    run->low += subscript->shift;
    run->high += subscript->shift;
    if (!subscript->is_clamped || (run->low >= subscript->least && run->high <= subscript->most))
        return true;
    if (subscript->least > subscript->most) {
        *run = (Run){subscript->low, subscript->high, 1};
        return true;
    }
    run->low = clamp(run->low, subscript->least, subscript->most);
    run->high = clamp(run->high, subscript->least, subscript->most);
    return run->step == 1 || run->low == run->high;
}

static void clip(const ParSubscript *subscript, Run *run) {
    if (run->low < subscript->low)
        run->low += (subscript->low - run->low + run->step - 1) / run->step * run->step;
    if (run->high > subscript->high)
        run->high = subscript->high;
}

// Gives the index along which the lattice must be halved first, if there is one. `used` has a bit
// for each index that an earlier subscript moves with.
static int find_values(const ParSubscript *subscript, const ParLattice *lattice, unsigned *used,
                       Values *values) {
    *values = (Values){{{subscript->from, subscript->to, 1}}, 1};
    Run *run = values->runs;
    ParWide width = run->high - run->low + 1;
    int moving = NO_INDEX;
    for (int k = 0; k < PAR_MOST_INDICES && width > 0; k++) {
        ParProgression index = lattice->indices[k];
        ParWide by = subscript->by[k];
        ParWide reach = by * index.step * (index.count - 1);
        run->low += by * index.first + (reach < 0 ? reach : 0);
        run->high += by * index.first + (reach > 0 ? reach : 0);
        if (reach == 0)
            continue;
        if (moving != NO_INDEX || *used >> k & 1)
            return moving != NO_INDEX ? moving : k;
        moving = k;
        *used |= 1U << k;
        run->step = (by < 0 ? -by : by) * index.step;
    }
    if (subscript->divisor < 0) {
        *run = (Run){subscript->low, subscript->high, 1};
        return NO_INDEX;
    }
    if (width <= 0) {
        values->count = 0;
        return NO_INDEX;
    }
    if (run->step <= width || run->step <= subscript->divisor)
        run->step = 1;
    else if (width > 1 || subscript->divisor)
        return moving;
    if (subscript->divisor)
        *run = (Run){floor_quotient(run->low, subscript->divisor),
                     floor_quotient(run->high, subscript->divisor), 1};
    if (subscript->is_wrapped && !wrap(subscript, values))
        return moving;
    for (int k = 0; k < values->count; k++) {
        if (!shift_and_clamp(subscript, &values->runs[k]))
            return moving;
        clip(subscript, &values->runs[k]);
    }
    return NO_INDEX;
}

// ---- From elements to bytes

static bool visit_bytes(const ParSurvey *survey, char *start, int64_t size) {
    const ParBlock *block = survey->block;
    const ParAccess *access = survey->access;
    if (access->extent > 0 && start + size > (char *)access->base + access->extent)
        size = (char *)access->base + access->extent - start;
    if (block) { // a view may claim more than there is
        char *end =
            start + size < block->start + block->size ? start + size : block->start + block->size;
        start = start > block->start ? start : block->start;
        size = end - start;
    }
    for (int64_t count; size > 0; start += count, size -= count) {
        int owner = par_owner_of_bytes(block, start, size, &count);
        if (owner != survey->node && survey->visit(survey->context, owner, start, count))
            return true;
    }
    return false;
}

// How many of some equal runs of bytes, from the first on, are certain to be the node's own.
static int64_t count_own(const ParSurvey *survey, const char *start, int64_t stride, int64_t size) {
    const ParBlock *block = survey->block;
    if (!block || block->layout.axis_count == 0)
        return survey->node == 0 ? INT64_MAX : 0;
    int64_t offset = start - block->start;
    int64_t element = block->layout.element;
    if (offset < 0 || stride % element != 0 || offset % element + size > element)
        return 0;
    ParStretch stretch = par_stretch(&block->layout, offset, stride);
    return block->nodes[stretch.place] == survey->node ? stretch.count : 0;
}

// The steps of the progressions are in bytes.
static bool visit_product(const ParSurvey *survey, char *start, int64_t size,
                          const ParProgression *loops, int64_t rank) {
    if (rank == 0)
        return visit_bytes(survey, start, size);
    for (int64_t k = 0; k < loops->count;) {
        char *element = start + k * loops->step;
        int64_t own = rank == 1 ? count_own(survey, element, loops->step, size) : 0;
        if (own >= loops->count - k)
            break;
        if (own == 0 && visit_product(survey, element, size, loops + 1, rank - 1))
            return true;
        k += own ? own : 1;
    }
    return false;
}

// Chooses a run for each subscript from number `chosen` on. Where the last ones leave no gaps, they
// make the element larger.
static bool visit_choices(const ParSurvey *survey, const Values *values, ParProgression *loops,
                          int64_t chosen) {
    const ParAccess *access = survey->access;
    if (chosen < access->rank) {
        const ParSubscript *subscript = &access->subscripts[chosen];
        for (const Run *run = values[chosen].runs; run < values[chosen].runs + values[chosen].count;
             run++) {
            if (run->low > run->high)
                continue;
            int64_t count = (int64_t)((run->high - run->low) / run->step + 1);
            loops[chosen] =
                (ParProgression){(int64_t)(run->low - subscript->low) * subscript->stride, count,
                                 count > 1 ? (int64_t)run->step * subscript->stride : 0};
            if (visit_choices(survey, values, loops, chosen + 1))
                return true;
        }
        return false;
    }
    char *start = (char *)access->base + access->offset;
    for (int64_t k = 0; k < chosen; k++)
        start += loops[k].first;
    int64_t size = access->size;
    while (chosen > 0 && (loops[chosen - 1].count == 1 || loops[chosen - 1].step == size))
        size *= loops[--chosen].count;
    return visit_product(survey, start, size, loops, chosen);
}

static bool survey_halves(const ParSurvey *survey, const ParLattice *lattice, int along) {
    ParLattice half = *lattice;
    ParProgression *index = &half.indices[along];
    index->count /= 2;
    if (par_survey(survey, &half))
        return true;
    index->first += index->count * index->step;
    index->count = lattice->indices[along].count - index->count;
    return par_survey(survey, &half);
}

bool par_survey(const ParSurvey *survey, const ParLattice *lattice) {
    const ParAccess *access = survey->access;
    Values values[access->rank + 1];
    ParProgression loops[access->rank + 1];
    loops[0] = (ParProgression){0};
    unsigned used = 0;
    for (int64_t k = 0; k < access->rank; k++) {
        int along = find_values(&access->subscripts[k], lattice, &used, &values[k]);
        if (along != NO_INDEX)
            return survey_halves(survey, lattice, along);
    }
    return visit_choices(survey, values, loops, 0);
}
