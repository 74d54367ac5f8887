// Keeps each node on one worker through all phases of its part. Left to itself, a phase that only
// sends would be too cheap to share, and the nodes' data would change caches twice in each round.
#include "ir/walk.h"
#include "lower/passes.h"

typedef struct {
    Arena *arena;
    Map dearest; // PartOrigin -> the Forall of its phase that costs most
    VEC(Forall *) phases;
} Census;

// An unknown cost, 0, counts as the highest.
static bool costs_more(const Forall *a, const Forall *b) {
    return a->cost - 1 > b->cost - 1;
}

static bool note_phase(Stmt *stmt, void *context) {
    Census *census = context;
    if (stmt->kind != STMT_FORALL || !stmt->forall.origin || !stmt->forall.origin->part)
        return false;
    Forall *phase = &stmt->forall;
    if (phase->is_anonymous) // the one process of a host
        return false;
    const Forall *dearest = map_get(&census->dearest, phase->origin->part);
    if (!dearest || costs_more(phase, dearest))
        map_put(census->arena, &census->dearest, phase->origin->part, phase);
    PUSH(census->arena, &census->phases, phase);
    return false;
}

void keep_nodes_on_workers(Lowering *lowering) {
    Census census = {.arena = lowering->arena};
    FOR_EACH (proc, lowering->program->procs)
        search_body(&(Search){.stmt = note_phase, .context = &census}, (*proc)->body);
    FOR_EACH (phase, census.phases) {
        const Forall *dearest = map_get(&census.dearest, (*phase)->origin->part);
        (*phase)->cost = dearest->cost;
        (*phase)->schedule = SCHEDULE_BLOCKS;
    }
}
