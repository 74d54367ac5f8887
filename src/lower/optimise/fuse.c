// Joins neighbouring FORALLs over one range, where no process of the second needs another of the
// first. That saves a barrier, and a pass through memory.
//
// Two phases of one group often stay apart only because the first reads a row, a column or one
// element that the second overwrites, as in d[i,j] := MIN(d[i,j], d[i,k] + d[k,j]). A snapshot of
// those few elements, taken first, lets the phases join.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"

// In IR nodes. A larger loop would run out of registers, and take long to analyse.
enum { FUSED_SIZE_LIMIT = 400 };

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *first, *second;
    Body second_body; // in terms of the first's indices
    const Region *region;
    const Scope *scope;
    Footprint before, after;
    Exprs stale; // reads of the first that the second would overtake
} Fusion;

static bool is_complex(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind == STMT_FORALL ||
           (stmt->kind == STMT_CONTRIBUTE && stmt->contribute.is_scan);
}

static bool is_simple_phase(const Stmt *stmt) {
    return is_phase(stmt) && !has_intrinsic(stmt) &&
           !search_body(&(Search){.stmt = is_complex}, stmt->forall.body);
}

// A reduction's result comes only at the end of its FORALL.
static bool has_result_in_use(Stmt *stmt, void *context) {
    const Fusion *fusion = context;
    if (stmt->kind == STMT_CONTRIBUTE)
        FOR_EACH (later, fusion->after.accesses)
            if (overlap_of(fusion->lowering->aliases, stmt->contribute.target, later->place) !=
                OVERLAP_NONE)
                return true;
    return false;
}

// ---- Snapshots

static bool lacks_an_index(const Stmt *forall, const Expr *place) {
    FOR_EACH (index, forall->forall.indices)
        if (!mentions(place, index->var))
            return true;
    return false;
}

static bool has_stable_selectors(const Region *region, const Expr *place) {
    if (place == designator_root(place))
        return region_is_one_place(region, place);
    return has_stable_selectors(region, *expr_operand(place, 0)) &&
           (place->kind == EXPR_FIELD || region_is_stable(region, place->index.index));
}

// The place as every process reads it; NULL if they do so only under some condition.
static const Expr *unconditional_twin(const Fusion *fusion, const Expr *place) {
    FOR_EACH (access, fusion->before.accesses)
        if (access->place && access->scope == fusion->scope && expr_equal(access->place, place))
            return access->place;
    return NULL;
}

// The snapshot must not fail where the processes would not, nor hide a failure of theirs.
static bool can_snapshot(const Fusion *fusion, const Access *read) {
    const Expr *place = read->place;
    if (read->use != USE_READ || !place || type_is_aggregate(place->type) ||
        !lacks_an_index(fusion->first, place) || !has_stable_selectors(fusion->region, place) ||
        !contains(fusion->first, place))
        return false;
    FOR_EACH (other, fusion->before.accesses)
        if (may_conflict(fusion->region, NULL, other, read, BY_ONE_PROCESS))
            return false;
    return unconditional_twin(fusion, place) ||
           (!may_fail(place) && expr_exists(fusion->arena, place));
}

// Returns the element of the snapshot that a process is to read.
static Expr *take_snapshot(Fusion *fusion, const Expr *place, Vars *vars, Body *copies) {
    Arena *arena = fusion->arena;
    Stmt *copier = new_forall(arena, fusion->first, (Body){0});
    FOR_EACH (index, fusion->first->forall.indices)
        if (mentions(place, index->var))
            PUSH(arena, &copier->forall.indices,
                 (ForallIndex){index->var, expr_copy(arena, index->low),
                               expr_copy(arena, index->high)});
    const Type *type = type_over_indices(arena, copier, place->type);
    const Var *source = root_variable(place);
    PUSH(arena, vars,
         new_scratch(arena, arena_format(arena, "%s_old", source ? source->name : "value"), type));
    LAST(*vars)->span = fusion->first->span;
    LAST(*vars)->is_table = true;
    Expr *element = element_at_indices(arena, expr_var(arena, LAST(*vars)), copier);
    const Expr *twin = unconditional_twin(fusion, place);
    Stmt *copy =
        stmt_assign(arena, expr_copy(arena, element), expr_copy(arena, twin ? twin : place));
    copier->forall.body =
        body_of(arena, twin ? copy : stmt_when(arena, expr_exists(arena, place), copy));
    PUSH(arena, copies, copier->forall.indices.count ? copier : copier->forall.body.items[0]);
    return element;
}

static Stmt *after_snapshots(Fusion *fusion) {
    Arena *arena = fusion->arena;
    Vars vars = {0};
    Body copies = {0};
    Exprs taken = {0};
    Exprs elements = {0};
    FOR_EACH (place, fusion->stale) {
        size_t k = 0;
        while (k < taken.count && !expr_equal(taken.items[k], *place))
            k++;
        if (k == taken.count) {
            PUSH(arena, &taken, expr_copy(arena, *place));
            PUSH(arena, &elements, take_snapshot(fusion, LAST(taken), &vars, &copies));
        }
        **place = *expr_copy(arena, elements.items[k]);
    }
    PUSH(arena, &copies, fusion->first);
    return stmt_block(
        arena, vars,
        body_of(arena, stmt_if(arena, has_processes(arena, fusion->first), copies, (Body){0})));
}

// ---- Fusion

static Footprint footprint_in(const Fusion *fusion, Body body) {
    Footprint footprint = {fusion->arena, .effects = fusion->lowering->effects};
    FOR_EACH (stmt, body)
        footprint_add_stmt(&footprint, *stmt, fusion->scope);
    return footprint;
}

static bool processes_stay_apart(Fusion *fusion) {
    bool is_one_group = fusion->first->forall.origin == fusion->second->forall.origin &&
                        !stmt_has_kind(fusion->first, STMT_CONTRIBUTE) &&
                        !stmt_has_kind(fusion->second, STMT_CONTRIBUTE);
    if (search_stmt(&(Search){.stmt = has_result_in_use, .context = fusion}, fusion->first))
        return false;
    FOR_EACH (earlier, fusion->before.accesses) {
        bool conflicts = false;
        FOR_EACH (later, fusion->after.accesses)
            conflicts =
                conflicts || may_conflict(fusion->region, NULL, earlier, later, BY_TWO_PROCESSES);
        if (conflicts && !(is_one_group && can_snapshot(fusion, earlier)))
            return false;
        if (conflicts)
            PUSH(fusion->arena, &fusion->stale, (Expr *)earlier->place);
    }
    return true;
}

static bool same_allocators(const Type *a, const Type *b) {
    for (; a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY;
         a = a->array.element, b = b->array.element)
        if (a->array.allocator != b->array.allocator)
            return false;
    return true;
}

static bool is_stored_array(const Access *access) {
    const Var *var = access->place ? root_variable(access->place) : NULL;
    return access->use & USE_CHANGE && access->place && !(var && var->is_scratch);
}

// With distributed memory, a process runs on the node that has what it stores.
static bool run_on_same_nodes(const Fusion *fusion) {
    if (fusion->lowering->program->target == TARGET_THREADS ||
        fusion->first->forall.origin == fusion->second->forall.origin)
        return true;
    FOR_EACH (earlier, fusion->before.accesses)
        FOR_EACH (later, fusion->after.accesses)
            if (is_stored_array(earlier) && is_stored_array(later) &&
                !same_allocators(designator_root(earlier->place)->type,
                                 designator_root(later->place)->type))
                return false;
    return true;
}

// `declared` are variables whose declarations stand between the two.
static bool can_fuse(Fusion *fusion, Vars declared) {
    Arena *arena = fusion->arena;
    const Stmt *first = fusion->first;
    const Stmt *second = fusion->second;
    if (!is_simple_phase(first) || !is_simple_phase(second) || !same_ranges(first, second) ||
        first->forall.is_anonymous != second->forall.is_anonymous ||
        body_size(first->forall.body) + body_size(second->forall.body) > FUSED_SIZE_LIMIT)
        return false;
    // A failure of the first must not be overtaken by one of the second.
    if (first->forall.origin != second->forall.origin && stmt_may_fail(first) &&
        stmt_may_fail(second))
        return false;

    fusion->second_body = with_indices_of(arena, first, second, second->forall.body);
    Stmt *trial = stmt_copy_node(arena, first);
    trial->forall.body = (Body){0};
    body_append(arena, &trial->forall.body, first->forall.body);
    body_append(arena, &trial->forall.body, fusion->second_body);
    fusion->region = region_of(fusion->lowering, trial);
    if (region_traits(fusion->region) & ~(unsigned)TRAIT_FORALL)
        return false;
    FOR_EACH_EXPR (bound, trial)
        if (!region_is_invariant(fusion->region, *bound))
            return false;
    FOR_EACH (var, declared)
        if (!region_keeps_shape(fusion->region, (*var)->type))
            return false;
    fusion->scope = scope_of_arm(arena, NULL, trial, 0);
    fusion->before = footprint_in(fusion, first->forall.body);
    fusion->after = footprint_in(fusion, fusion->second_body);
    return run_on_same_nodes(fusion) && processes_stay_apart(fusion);
}

// The result goes to the side that is inside blocks, whose variables it may use.
static void fuse_neighbours(Lowering *lowering, Stmt **left, Stmt **right) {
    Arena *arena = lowering->arena;
    Leaves before = leaves_of(arena, (Body){left, 1, 1});
    Leaves after = leaves_of(arena, (Body){right, 1, 1});
    if (!before.slots.count || !after.slots.count || (before.vars.count && after.vars.count))
        return;
    Stmt **first = LAST(before.slots);
    Stmt **second = after.slots.items[0];
    Fusion fusion = {lowering, arena, *first, *second, .stale = {0}};
    if (!can_fuse(&fusion, after.vars))
        return;
    Optimisation kind = fusion.stale.count ? OPTIMISATION_SNAPSHOT : OPTIMISATION_FUSED;
    note_optimisation(lowering, *first, kind);
    note_optimisation(lowering, *second, kind);
    body_append(arena, &fusion.first->forall.body, fusion.second_body);
    Stmt *fused = fusion.stale.count ? after_snapshots(&fusion) : fusion.first;
    *first = before.vars.count ? fused : stmt_block(arena, (Vars){0}, (Body){0});
    *second = before.vars.count ? stmt_block(arena, (Vars){0}, (Body){0}) : fused;
}

static bool is_empty(Arena *arena, Stmt **slot) {
    return !leaves_of(arena, (Body){slot, 1, 1}).slots.count;
}

void fuse_body(Lowering *lowering, Body body) {
    Stmt **previous = NULL;
    FOR_EACH (slot, body) {
        FOR_EACH_BODY (inner, *slot)
            fuse_body(lowering, *inner);
        bool may_have_phase = (*slot)->kind == STMT_FORALL || (*slot)->kind == STMT_BLOCK;
        if (previous && may_have_phase)
            fuse_neighbours(lowering, previous, slot);
        if (!may_have_phase || !is_empty(lowering->arena, slot))
            previous = may_have_phase ? slot : NULL;
    }
}

void fuse_phases(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        if (summary_of(lowering->effects, *proc)->traits & TRAIT_FORALL)
            fuse_body(lowering, (*proc)->body);
}
