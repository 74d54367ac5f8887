// Moves a FOR into the FORALL that it repeats, where no process ever needs another. That removes
// the barrier of every round, and gangs then keep their elements in the cache from round to round.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/threads/gang.h"

static void sink(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    Stmt *loop = *slot;
    if (!is_plain_time_loop(loop))
        return;
    const Region *region = region_of(lowering, loop);
    Leaves leaves = leaves_of(arena, loop->count.body);
    Stmt *phase = NULL;
    Body asides = {0};
    FOR_EACH (each, leaves.slots) {
        if (is_aside(region, loop, **each))
            PUSH(arena, &asides, **each);
        else if (phase)
            return;
        else
            phase = **each;
    }
    if (leaves.vars.count || !phase || !is_phase(phase) || stmt_has_kind(phase, STMT_CONTRIBUTE) ||
        region_traits(region) != TRAIT_FORALL || !has_invariant_head(region, loop) ||
        !has_invariant_head(region, phase))
        return;

    Stmt *inner = with_body(arena, loop, phase->forall.body);
    Stmt *outer = with_body(arena, phase, body_of(arena, inner));
    const Scope *scope = scope_of_arm(arena, NULL, outer, 0);
    Footprint footprint = {arena, .effects = lowering->effects};
    footprint_add_stmt(&footprint, inner, scope);
    Access pair[2];
    if (stmt_has_kind(outer, STMT_COMBINE) ||
        find_conflict(region_of(lowering, outer), scope, &footprint, pair) ||
        !suits_gangs(lowering, outer))
        return;
    note_optimisation(lowering, outer, OPTIMISATION_LOOP_SUNK);
    Body body = body_of(arena, outer);
    if (asides.count)
        PUSH(arena, &body, with_body(arena, loop, asides));
    *slot = stmt_block(arena, (Vars){0}, body);
}

void sink_loops(Lowering *lowering) {
    transform_statements(lowering, sink);
}
