// Announces indirect reads ahead. In a[next[i]], the subscript of a later process is already known,
// so its element can be on its way from memory while this process runs.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/rewrite.h"

enum {
    DISTANCE = 32,          // processes; about as many misses as a core keeps in flight
    CACHED_BYTES = 1 << 20, // a smaller array is near enough
    STREAM_LIMIT = 4,
};

static bool is_element(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_INDEX;
}

static bool is_indirect(const Region *region, const Stmt *loop, const Access *access) {
    const Expr *place = access->place;
    while (place && place->kind == EXPR_FIELD)
        place = place->field.record;
    if (!place || place->kind != EXPR_INDEX || access->scope->outer ||
        !region_is_one_place(region, place->index.array) || may_fail(place->index.array))
        return false;
    const Type *array = place->index.array->type;
    Expr *subscript = place->index.index->kind == EXPR_CHECK ? place->index.index->check.value
                                                             : place->index.index;
    return (type_is_dynamic(array) || array->size > CACHED_BYTES) && !may_fail(subscript) &&
           region_is_stable(region, subscript) && mentions(subscript, loop->count.var) &&
           search_expr(&(Search){.expr = is_element}, subscript);
}

// The subscript is read by every process, so it is safe to read for any of them.
static Stmt *announcement(Lowering *lowering, const Stmt *loop, const Expr *place) {
    Arena *arena = lowering->arena;
    Rewriter rewriter = {.arena = arena};
    rewrite_as(&rewriter, loop->count.var,
               end_of_block(arena, loop->count.var, loop->count.to, DISTANCE + 1));
    Expr *ahead = without_checks(arena, rewrite_expr(&rewriter, place));
    Expr *call = runtime_call(lowering, "prefetch", NULL, expr_address(arena, ahead), NULL);
    call->call.callee->proc->foreign = FOREIGN_PURE;
    return stmt_eval(arena, call);
}

static void prefetch_in(Lowering *lowering, const Stmt *forall, Body body) {
    FOR_EACH (each, body) {
        Stmt *loop = *each;
        FOR_EACH_BODY (inner, loop)
            prefetch_in(lowering, loop->kind == STMT_FORALL ? loop : forall, *inner);
        if (loop->kind != STMT_FOR || !loop->count.is_process_loop || loop->count.is_vector ||
            loop->count.is_fallback || !is_phase(forall) || stmt_has_kind(loop, STMT_FORALL))
            continue;
        const Region *region = region_of(lowering, loop);
        Footprint footprint = footprint_of(lowering, loop);
        Body ahead = {0};
        FOR_EACH (access, footprint.accesses)
            if (access->use == USE_READ && access->scope && ahead.count < STREAM_LIMIT &&
                is_indirect(region, loop, access))
                PUSH(lowering->arena, &ahead, announcement(lowering, loop, access->place));
        if (!ahead.count)
            continue;
        body_append(lowering->arena, &ahead, loop->count.body);
        loop->count.body = ahead;
        note_optimisation(lowering, forall, OPTIMISATION_PREFETCHED);
    }
}

void prefetch_indirect_reads(Lowering *lowering) {
    for (size_t k = 0; k < lowering->program->procs.count; k++) // the first call declares one more
        prefetch_in(lowering, NULL, lowering->program->procs.items[k]->body);
}
