// Makes one FORALL with several indices out of a rectangular nest, so that it starts its workers
// once.
#include "ir/walk.h"
#include "lower/analysis/region.h"

enum { MERGED_INDEX_LIMIT = 4 };

static Stmt *only_statement(Body body) {
    if (body.count != 1)
        return NULL;
    Stmt *stmt = body.items[0];
    bool is_bare = stmt->kind == STMT_BLOCK && !stmt->block.vars.count;
    return is_bare ? only_statement(stmt->block.body) : stmt;
}

static void merge(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Forall *outer = &(*slot)->forall;
    const Stmt *inner = (*slot)->kind == STMT_FORALL ? only_statement(outer->body) : NULL;
    if (!inner || inner->kind != STMT_FORALL || inner->forall.mode != outer->mode ||
        inner->forall.is_anonymous != outer->is_anonymous ||
        stmt_has_kind(inner, STMT_CONTRIBUTE) ||
        outer->indices.count + inner->forall.indices.count > MERGED_INDEX_LIMIT)
        return;
    const Region *region = region_of(lowering, *slot);
    if (region_traits(region) & (TRAIT_PRINTS | TRAIT_WAITS))
        return;
    FOR_EACH_EXPR (bound, inner)
        if (may_fail(*bound) || !region_is_invariant(region, *bound))
            return;
    FOR_EACH (index, inner->forall.indices)
        PUSH(lowering->arena, &outer->indices, *index);
    outer->body = inner->forall.body;
    report_for(lowering->arena, lowering->report, inner->forall.origin)->merged_into =
        outer->origin;
}

void merge_nests(Lowering *lowering) {
    transform_statements(lowering, merge);
}
