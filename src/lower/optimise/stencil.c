#include "lower/optimise/stencil.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/affine.h"

enum { REACH_LIMIT = 8, GRID_LIMIT = 12 };

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Region *region;
    Stmt *code;
    Stencil *stencil;
    Footprint *footprints;             // of each phase
    bool is_plain[STENCIL_RANK_LIMIT]; // some offset in this dimension does not wrap round
} Finder;

// ---- Phases

// A reduction is taken in parts, so its order must not matter.
static bool is_unfit(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind != STMT_CONTRIBUTE)
        return stmt->kind == STMT_FORALL;
    return stmt->contribute.is_scan || stmt->contribute.op < OP_MIN ||
           stmt->contribute.target->kind != EXPR_VAR;
}

static bool find_phases(Finder *finder) {
    Stencil *stencil = finder->stencil;
    bool is_repeated = finder->code->kind == STMT_FOR;
    Leaves leaves = leaves_of(finder->arena, *stmt_body(finder->code, 0));
    for (size_t k = 0; !is_repeated && k < finder->code->block.vars.count; k++)
        PUSH(finder->arena, &leaves.vars, finder->code->block.vars.items[k]);
    FOR_EACH (var, leaves.vars) {
        if (!(*var)->is_scratch || (*var)->is_exposed)
            return false;
        if (!type_is_aggregate((*var)->type))
            PUSH(finder->arena, &stencil->scalars, *var);
    }
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        if (is_aside(finder->region, finder->code, stmt)) {
            PUSH(finder->arena, &stencil->asides, stmt);
            continue;
        }
        if (!is_phase(stmt) || !has_invariant_head(finder->region, stmt) || has_intrinsic(stmt) ||
            search_body(&(Search){.stmt = is_unfit}, stmt->forall.body) ||
            (stencil->rank && stencil->rank != stmt->forall.indices.count))
            return false;
        stencil->rank = stmt->forall.indices.count;
        PUSH(finder->arena, &stencil->phases, (StencilPhase){.stmt = stmt});
    }
    return stencil->phases.count > 1 && stencil->rank <= STENCIL_RANK_LIMIT;
}

// ---- Offsets

// The least distance from the index within which a subscript is known to stay; -1 if there is none.
static int distance(const Finder *finder, const Expr *subscript, Var *index, const Scope *scope) {
    Arena *arena = finder->arena;
    if (is_variable(subscript, index))
        return 0;
    for (int reach = 0; reach <= REACH_LIMIT; reach++) {
        Question *question = question_begin(finder->region, NULL, false);
        bool is_known =
            assume_outside(question, subscript,
                           expr_minus(arena, expr_var(arena, index), expr_whole(arena, reach)),
                           expr_plus(arena, expr_var(arena, index), expr_whole(arena, reach)));
        if (is_known)
            assume_reached(question, 0, scope);
        if (!question_is_possible(question))
            return reach;
        if (!is_known)
            break;
    }
    return -1;
}

// Sees through private names, and through checks that a whole ring passes.
static const Expr *meaning_of(const Finder *finder, const Expr *expr) {
    const Expr *definition =
        expr->kind == EXPR_VAR ? region_definition(finder->region, expr->var) : NULL;
    if ((expr->kind == EXPR_CHECK && expr->check.kind == CHECK_INDEX) || expr->kind == EXPR_CONVERT)
        return meaning_of(finder, *expr_operand(expr, 0));
    return definition ? meaning_of(finder, definition) : expr;
}

// Whether an expression is the index plus something that does not depend on it.
static bool is_shift(const Expr *expr, const Var *index) {
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_SUBTRACT)
        return is_variable(expr, index);
    bool is_on_right = expr->binary.op == OP_ADD && !mentions(expr->binary.left, index);
    return is_on_right ? is_shift(expr->binary.right, index)
                       : !mentions(expr->binary.right, index) && is_shift(expr->binary.left, index);
}

// For `x MOD n`, where x or x - n is near the index.
static int wrapped_distance(Finder *finder, GridUse *use, size_t dimension, const Expr *subscript,
                            const Scope *scope) {
    Arena *arena = finder->arena;
    const Expr *remainder = meaning_of(finder, subscript);
    if (remainder->kind != EXPR_BINARY || remainder->binary.op != OP_MOD)
        return -1;
    const Expr *period = remainder->binary.right;
    const Expr **known = &finder->stencil->periods[dimension];
    Var *index = use->phase->forall.indices.items[dimension].var;
    if (!is_shift(remainder->binary.left, index) || may_fail(period) ||
        !region_is_invariant(finder->region, period) || (*known && !expr_equal(*known, period)) ||
        type_base(remainder->type) == &type_longcard ||
        !region_is_stable(finder->region, remainder->binary.left))
        return -1;
    *known = period;
    Expr *position = without_checks(arena, expr_copy(arena, remainder->binary.left));
    for (int turns = 0; turns < 2; turns++) {
        int reach = distance(finder, position, index, scope);
        use->unwrapped[dimension] = position;
        if (reach >= 0)
            return reach;
        position = expr_minus(arena, position, expr_copy(arena, period));
    }
    return -1;
}

// ---- Grids

// The selection from an array that stays in one place by as many subscripts as there are indices.
static Expr *element_of(const Finder *finder, const Expr *place) {
    for (; place && place != designator_root(place); place = *expr_operand(place, 0)) {
        const Expr *array = place;
        size_t count = 0;
        for (; count < finder->stencil->rank && array->kind == EXPR_INDEX; count++)
            array = array->index.array;
        bool is_own = array->kind == EXPR_VAR && region_declares(finder->region, array->var);
        if (count == finder->stencil->rank &&
            (is_own || region_is_one_place(finder->region, array)))
            return type_is_dynamic(place->type) ? NULL : (Expr *)place;
    }
    return NULL;
}

static Grid *grid_for(Finder *finder, Expr *array) {
    FOR_EACH (grid, finder->stencil->grids) {
        if (expr_equal((*grid)->array, array))
            return *grid;
        if (overlap_of(finder->lowering->aliases, (*grid)->array, array) != OVERLAP_NONE)
            return NULL;
    }
    if (!expr_exists(finder->arena, array))
        return NULL;
    Grid *grid =
        NEW(finder->arena, Grid, without_checks(finder->arena, expr_copy(finder->arena, array)),
            .is_scratch = region_declares(finder->region, root_variable(array)));
    PUSH(finder->arena, &finder->stencil->grids, grid);
    return grid;
}

static bool is_result(Stmt *stmt, void *place) {
    return stmt->kind == STMT_CONTRIBUTE && stmt->contribute.target == place;
}

static bool add_use(Finder *finder, StencilPhase *phase, const Access *access) {
    if ((!(access->use & USE_CHANGE) && !region_changes(finder->region, access->place)) ||
        search_stmt(&(Search){.stmt = is_result, .context = (void *)access->place}, phase->stmt))
        return true;
    GridUse use = {.element = element_of(finder, access->place), .phase = phase->stmt};
    if (!use.element || !contains(phase->stmt, use.element))
        return false;
    Expr *selection = use.element;
    for (size_t k = finder->stencil->rank; k-- > 0; selection = selection->index.array) {
        const Expr *subscript = selection->index.index;
        if (subscript->type->kind != TYPE_WHOLE)
            return false;
        int reach =
            distance(finder, subscript, phase->stmt->forall.indices.items[k].var, access->scope);
        finder->is_plain[k] |= reach > 0;
        if (reach < 0)
            reach = wrapped_distance(finder, &use, k, subscript, access->scope);
        if (reach < 0 || (reach > 0 && access->use & USE_CHANGE))
            return false;
        phase->reach[k] = (int)wide_max(phase->reach[k], reach);
    }
    use.grid = grid_for(finder, selection);
    PUSH(finder->arena, &finder->stencil->uses, use);
    return use.grid != NULL;
}

// ---- Copies that can be swaps

static size_t uses_in(const Stencil *stencil, const Grid *grid, const Stmt *phase) {
    size_t count = 0;
    FOR_EACH (use, stencil->uses)
        count += use->grid == grid && (!phase || use->phase == phase);
    return count;
}

static Grid *grid_at(const Stencil *stencil, const Expr *element) {
    FOR_EACH (use, stencil->uses)
        if (use->element == element && array_at_indices(element, use->phase))
            return use->grid;
    return NULL;
}

// Whether all that a phase does to a grid is to store each process's element, once, and then read
// it.
static bool fills(const Finder *finder, const Stmt *phase, const Grid *grid) {
    Leaves leaves = leaves_of(finder->arena, phase->forall.body);
    const GridUse *first = NULL;
    FOR_EACH (use, finder->stencil->uses) {
        if (use->grid == grid && use->phase == phase && !array_at_indices(use->element, phase))
            return false;
        if (!first && use->grid == grid && use->phase == phase)
            first = use;
    }
    FOR_EACH (slot, leaves.slots)
        if (first && (**slot)->kind == STMT_ASSIGN && (**slot)->assign.target == first->element)
            return true;
    return false;
}

static bool has_partner(const Stencil *stencil, const Grid *grid) {
    FOR_EACH (other, stencil->grids)
        if ((*other)->partner && (*other == grid || (*other)->partner == grid))
            return true;
    return false;
}

// The two buffers agree outside the copied range only as long as nothing else stores there.
static bool is_only_change(const Finder *finder, const Grid *grid, const Stmt *copy) {
    for (size_t k = 0; k < finder->stencil->phases.count; k++)
        FOR_EACH (access, finder->footprints[k].accesses)
            if (access->use & USE_CHANGE && access->place != copy->assign.target &&
                overlap_of(finder->lowering->aliases, access->place, grid->array) != OVERLAP_NONE)
                return false;
    return true;
}

static void find_swaps(const Finder *finder, const Stmt *filler, const Stmt *copier) {
    const Stencil *stencil = finder->stencil;
    Leaves leaves = leaves_of(finder->arena, copier->forall.body);
    FOR_EACH (slot, leaves.slots) {
        Stmt *copy = **slot;
        Grid *target = copy->kind == STMT_ASSIGN ? grid_at(stencil, copy->assign.target) : NULL;
        Grid *source = target ? grid_at(stencil, copy->assign.value) : NULL;
        if (source && !target->is_scratch && !has_partner(stencil, source) &&
            !has_partner(stencil, target) &&
            copy->assign.target->type->size == copy->assign.value->type->size &&
            uses_in(stencil, target, copier) == 1 &&
            uses_in(stencil, source, NULL) == uses_in(stencil, source, filler) + 1 &&
            fills(finder, filler, source) && is_only_change(finder, target, copy)) {
            source->partner = target;
            source->copier = copier;
            source->copy = copy;
        }
    }
}

bool find_stencil(Lowering *lowering, Stmt *code, Stencil *stencil) {
    Arena *arena = lowering->arena;
    Finder finder = {lowering, arena, region_of(lowering, code), code, stencil, .footprints = NULL};
    if (region_traits(finder.region) & ~(unsigned)(TRAIT_FORALL | TRAIT_UNBOUNDED) ||
        !find_phases(&finder))
        return false;
    finder.footprints = NEW_ARRAY(arena, Footprint, stencil->phases.count);
    int reach = 0;
    for (size_t k = 0; k < stencil->phases.count; k++) {
        StencilPhase *phase = &stencil->phases.items[k];
        finder.footprints[k] = footprint_of_elements(lowering, phase->stmt);
        FOR_EACH (access, finder.footprints[k].accesses)
            if (!add_use(&finder, phase, access))
                return false;
        for (size_t d = 0; d < stencil->rank; d++)
            reach += phase->reach[d];
    }
    for (size_t d = 0; d < stencil->rank; d++)
        if (stencil->periods[d] && finder.is_plain[d])
            return false;
    for (size_t k = 1; k < stencil->phases.count; k++)
        if (same_ranges(stencil->phases.items[k - 1].stmt, stencil->phases.items[k].stmt))
            find_swaps(&finder, stencil->phases.items[k - 1].stmt, stencil->phases.items[k].stmt);
    return reach > 0 && stencil->grids.count <= GRID_LIMIT;
}
