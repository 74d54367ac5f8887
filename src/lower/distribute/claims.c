// Where the processes of a phase run. Each access that could be their home makes a claim, and the
// runtime takes the highest among those whose array has a layout by then.
#include "lower/distribute/planner.h"
#include "lower/optimise/leaves.h"

// What a claim is made of: its rank, then how many indices it moves with, then whether it is
// central.
enum {
    CLAIM_READ = 1,
    CLAIM_TEMPORARY,
    CLAIM_GUIDE,
    CLAIM_STORE,
    CLAIM_SCAN,
    CLAIM_RANK = 100,
    CLAIM_INDEX = 10
};

int claim_of(const Planner *planner, const Use *use) {
    const Described *described = &use->described;
    FOR_EACH (subscript, described->section.subscripts)
        if (!is_linear(subscript))
            return 0;
    int rank = is_own_contribution(use) ? CLAIM_SCAN
               : described->variable &&
                       (described->variable->is_scratch || described->variable->is_expanded)
                   ? CLAIM_TEMPORARY
               : use->access->use & USE_CHANGE ? CLAIM_STORE
                                               : CLAIM_READ;
    bool is_central = array_at_indices(use->access->place, planner->phase.forall);
    return described->indices && !described->is_vague
               ? rank * CLAIM_RANK + described->indices * CLAIM_INDEX + is_central
               : 0;
}

bool is_at_home(const Planner *planner, const Use *use) {
    int claim = claim_of(planner, use);
    bool is_highest = claim > 0;
    for (size_t k = 0; is_highest && claim / CLAIM_RANK == CLAIM_READ && k < planner->uses.count;
         k++)
        is_highest = claim_of(planner, &planner->uses.items[k]) <= claim;
    return is_highest;
}

// ---- Guides

static const Section *home_of(const Stmt *stmt) {
    const Section *home = NULL;
    if (stmt->kind == STMT_FORALL && stmt->forall.distribution)
        FOR_EACH (section, stmt->forall.distribution->sections)
            if (section->claim / CLAIM_RANK == CLAIM_STORE &&
                (!home || section->claim > home->claim))
                home = section;
    return home;
}

void add_guides(Arena *arena, Body body) {
    const Stmt *leader = NULL; // the nearest that follows
    for (size_t k = body.count; k-- > 0;) {
        const Stmt *stmt = body.items[k];
        if (home_of(stmt)) {
            leader = stmt;
        } else if (leader && stmt->kind == STMT_FORALL && stmt->forall.distribution &&
                   !stmt->forall.distribution->stays_home &&
                   stmt->forall.origin == leader->forall.origin && same_ranges(stmt, leader)) {
            Distribution guide = {0};
            PUSH(arena, &guide.sections, *home_of(leader));
            Section section = distribution_copy(arena, &guide)->sections.items[0];
            section.role = ROLE_GUIDES;
            section.claim += (CLAIM_GUIDE - CLAIM_STORE) * CLAIM_RANK;
            PUSH(arena, &stmt->forall.distribution->sections, section);
        }
    }
}
