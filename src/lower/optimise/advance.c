// The second phase of a stencil is often more than a copy: it finishes a rule, as in Life, or
// stores under a condition. If it concerns only each process's own elements, it can move to the end
// of the first phase, and work on a new temporary. What is left is a plain copy, which tiles turn
// into a swap, as rotate.c does. That copy stores every element of the range without a check, so
// each user has to answer for it.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/stencil.h"
#include "lower/rewrite.h"

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Region *region;
    Body copies;
} Advancer;

// The arrays that a phase changes; none if it concerns more than its processes' own elements.
static Exprs changed_arrays(const Advancer *advancer, const Stmt *block, const Stmt *phase) {
    Exprs arrays = {0};
    const Region *step = region_of(advancer->lowering, block);
    Footprint footprint = footprint_of_elements(advancer->lowering, phase);
    FOR_EACH (access, footprint.accesses) {
        if (!(access->use & USE_CHANGE) && !region_changes(step, access->place))
            continue;
        Expr *array = access->place ? array_at_indices(access->place, phase) : NULL;
        if (!array || type_is_aggregate(access->place->type) || access->use & USE_NAMED ||
            !contains(phase, access->place))
            return (Exprs){0};
        bool is_new = access->use & USE_CHANGE;
        FOR_EACH (other, arrays)
            is_new = is_new && !expr_equal(*other, array);
        if (is_new && !region_is_one_place(advancer->region, array))
            return (Exprs){0};
        if (is_new)
            PUSH(advancer->arena, &arrays, array);
    }
    return arrays;
}

static bool is_plain_copy(Arena *arena, const Stmt *phase) {
    Leaves leaves = leaves_of(arena, phase->forall.body);
    FOR_EACH (slot, leaves.slots)
        if ((**slot)->kind != STMT_ASSIGN || !array_at_indices((**slot)->assign.value, phase))
            return false;
    return true;
}

static void advance(Advancer *advancer, Stmt *block, Stmt *first, Stmt *second) {
    Arena *arena = advancer->arena;
    Exprs arrays = changed_arrays(advancer, block, second);
    if (!arrays.count || is_plain_copy(arena, second))
        return;
    Vars values = {0};
    Body moved = {0};
    Body stores = {0};
    Body copies = {0};
    FOR_EACH (array, arrays) {
        Expr *element = element_at_indices(arena, expr_copy(arena, *array), second);
        PUSH(arena, &values, new_scratch(arena, "value", element->type));
        PUSH(arena, &block->block.vars,
             new_scratch(arena, "next", type_over_indices(arena, second, element->type)));
        Expr *next = element_at_indices(arena, expr_var(arena, LAST(block->block.vars)), second);
        replace_by_variable(second->forall.body, element, LAST(values));
        PUSH(arena, &moved, stmt_set(arena, LAST(values), expr_copy(arena, element)));
        PUSH(arena, &stores,
             stmt_assign(arena, expr_copy(arena, next), expr_var(arena, LAST(values))));
        PUSH(arena, &copies, stmt_assign(arena, element, next));
    }
    body_append(arena, &moved, second->forall.body);
    body_append(arena, &moved, stores);
    PUSH(arena, &first->forall.body,
         stmt_block(arena, values, with_indices_of(arena, first, second, moved)));
    second->forall.body = copies;
    body_append(arena, &advancer->copies, copies);
    shrink_block(advancer->lowering, block);
}

static bool advance_in(Stmt *block, void *context) {
    Advancer *advancer = context;
    size_t count = block->kind == STMT_BLOCK ? block->block.body.count : 0;
    while (count && block->block.body.items[count - 1]->kind == STMT_ASSIGN)
        count--; // the results of reductions
    if (count < 2)
        return false;
    Stmt *first = block->block.body.items[count - 2];
    Stmt *second = block->block.body.items[count - 1];
    if (is_phase(first) && is_phase(second) && same_ranges(first, second) &&
        has_invariant_head(advancer->region, first) && !stmt_has_kind(second, STMT_CONTRIBUTE))
        advance(advancer, block, first, second);
    return false;
}

bool find_with_swaps(Lowering *lowering, const Stmt *code, SwapFinder *find, void *context) {
    Stmt *advanced = clone_stmt(lowering->arena, code);
    Advancer advancer = {lowering, lowering->arena, region_of(lowering, advanced), {0}};
    search_stmt(&(Search){.stmt = advance_in, .context = &advancer}, advanced);
    Body swaps = {0};
    size_t swapped = 0;
    if (advancer.copies.count && find(context, advanced, &swaps))
        FOR_EACH (swap, swaps)
            FOR_EACH (copy, advancer.copies)
                swapped += *swap == *copy;
    return (swapped && swapped == advancer.copies.count) ||
           find(context, clone_stmt(lowering->arena, code), &swaps);
}
