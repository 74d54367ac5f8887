// REDUCE and SCAN in a list of processes. Positions may have gaps, which count as the identity,
// so the order of a FORALL's own collectives is kept without visiting them.
#include "runtime/threads/collective.h"

#include "runtime/core/memory.h"
#include "runtime/threads/folding.h"

// The members of a family are among the processes [from, to).
typedef struct {
    const ParCollective *collective;
    void *const *families;
    const int64_t *positions;
    uint64_t from, to;
} Family;

static void *value_of(const Family *family, uint64_t process) {
    return (char *)family->collective->target + process * par_element_size(family->collective);
}

// Where the members in the same block as `process` end.
static uint64_t block_end(const Family *family, uint64_t process) {
    int64_t block = family->positions[process] / PAR_BLOCK;
    while (process < family->to &&
           (!family->families[process] || family->positions[process] / PAR_BLOCK == block))
        process++;
    return process;
}

static ParPartial reduce_reals(const Family *family, uint64_t from, uint64_t to) {
    const ParCollective *collective = family->collective;
    uint64_t lanes[PAR_LANES];
    par_fill_identity(collective, lanes, PAR_LANES);
    for (uint64_t k = from; k < to; k++) {
        if (!family->families[k])
            continue;
        char *lane =
            (char *)lanes + family->positions[k] % PAR_LANES * par_element_size(collective);
        ParPartial value = par_load(collective, value_of(family, k));
        par_store(collective, lane, par_join(collective, par_load(collective, lane), value));
    }
    return par_fold(collective, lanes, PAR_LANES);
}

// From left to right. A scan also stores each member's result.
static ParPartial run_through(const Family *family, uint64_t from, uint64_t to, ParPartial carry) {
    const ParCollective *collective = family->collective;
    ParPartial prefix = par_identity(collective);
    for (uint64_t k = from; k < to; k++) {
        if (!family->families[k])
            continue;
        prefix = par_join(collective, prefix, par_load(collective, value_of(family, k)));
        if (collective->is_scan)
            par_store(collective, value_of(family, k), par_join(collective, carry, prefix));
    }
    return prefix;
}

static void combine(const Family *family) {
    const ParCollective *collective = family->collective;
    bool has_lanes = par_combines_reals(collective) && !collective->is_scan;
    ParPartial carry = par_identity(collective);
    for (uint64_t from = family->from, to; from < family->to; from = to) {
        to = block_end(family, from);
        carry = par_join(collective, carry,
                         has_lanes ? reduce_reals(family, from, to)
                                   : run_through(family, from, to, carry));
    }
    if (!collective->is_scan)
        for (uint64_t k = family->from; k < family->to; k++)
            if (family->families[k])
                par_store(collective, value_of(family, k), carry);
}

void par_combine_families(const ParCollective *collective, void *families, const int64_t *positions,
                          uint64_t count) {
    void *const *names = families;
    for (uint64_t from = 0, to; from < count; from = to) {
        to = from + 1;
        if (!names[from])
            continue;
        while (to < count && (!names[to] || names[to] == names[from]))
            to++;
        combine(&(Family){collective, names, positions, from, to});
    }
    par_clear(families, count * sizeof *names);
}
