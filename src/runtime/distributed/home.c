// A FORALL that is not distributed. Of each array it borrows one stretch, from the first byte that
// any of its processes may access to the last.
#include "runtime/distributed/sections.h"
#include "runtime/threads/folding.h"
#include "runtime/threads/forall.h"

typedef struct {
    char *start, *end;
} Hull;

static bool widen(void *context, int owner, char *start, int64_t size) {
    (void)owner;
    Hull *hull = context;
    hull->start = hull->start && hull->start < start ? hull->start : start;
    hull->end = hull->end > start + size ? hull->end : start + size;
    return false;
}

// For the access and the later ones to its block, whose places in `blocks` it clears.
static void borrow_for(const ParPhase *phase, const ParLattice *all, const ParBlock **blocks,
                       int first) {
    const ParBlock *block = blocks[first];
    Hull hull = {0};
    ParPurpose purpose = PAR_TO_READ;
    for (int k = first; k < phase->access_count; k++) {
        const ParAccess *access = &phase->accesses[k];
        if (blocks[k] != block)
            continue;
        blocks[k] = NULL;
        purpose = access->use == PAR_READS ? purpose : PAR_TO_UPDATE;
        if (access->size < 0)
            widen(&hull, 0, block->start, block->size);
        else
            par_survey(&(ParSurvey){access, NULL, -1, widen, &hull}, all);
    }
    par_borrow(hull.start, hull.end - hull.start, purpose);
}

void par_run_at_home(const ParPhase *phase) {
    const ParRange *ranges = phase->captures;
    ParLattice all;
    uint64_t count = 1;
    for (uint32_t k = 0; k < PAR_MOST_INDICES; k++) {
        ParRange range = k < phase->plan->rank ? ranges[k] : (ParRange){0, 1};
        all.indices[k] = (ParProgression){range.low, (int64_t)range.count, 1};
        count = par_times(count, range.count);
    }
    const ParBlock *blocks[phase->access_count + 1];
    for (int k = 0; k < phase->access_count; k++)
        blocks[k] = par_block_at(phase->accesses[k].base);
    for (int k = 0; k < phase->access_count && count > 0 && count <= INT64_MAX; k++)
        if (blocks[k])
            borrow_for(phase, &all, blocks, k);
    for (const ParCollective *total = phase->collectives;
         total && total < phase->collectives + phase->collective_count; total++)
        if (!total->is_scan)
            par_borrow(total->target, (int64_t)par_element_size(total), PAR_TO_UPDATE);
    par_forall_collect(phase->plan, phase->captures, phase->collectives, phase->collective_count);
}
