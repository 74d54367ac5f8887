// Swaps two buffers where a loop would copy a temporary back to its array in every round. While the
// loop runs, the array is wherever a pointer leads; it goes home once, at the end. This serves the
// steps that tiles do not take: those that read far away, or through other arrays.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/stencil.h"
#include "lower/rewrite.h"

enum { SIZE_LIMIT = 3000 }; // in IR nodes

// One `array[i] := temporary[i]` of a phase that does nothing else.
typedef struct {
    Stmt *block, *first, *second, *copy;
    Expr *array;
    Var *temporary;
} Step;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *code;
    const Region *region;
    Footprint footprint;
    VEC(Step) steps;
    Expr *guard; // where the swaps are right, and pay
    Vars vars;
    Body before, after;
} Rotator;

// ---- Finding the steps

// So no process of the second phase needs another's first.
static bool keeps_to_own_elements(const Rotator *rotator, const Stmt *first) {
    Footprint footprint = footprint_of(rotator->lowering, first);
    FOR_EACH (access, footprint.accesses) {
        const Expr *place = access->place;
        bool is_total = place && place->kind == EXPR_VAR && !type_is_aggregate(place->type);
        if (access->use & USE_CHANGE && !is_total && !(place && array_at_indices(place, first)))
            return false;
    }
    return !(footprint.traits & TRAIT_VISIBLE);
}

static bool is_own_temporary(const Rotator *rotator, const Step *step) {
    bool is_declared = false;
    FOR_EACH (var, step->block->block.vars)
        is_declared |= *var == step->temporary;
    size_t own = 0;
    Footprint footprint = footprint_of(rotator->lowering, step->first);
    FOR_EACH (access, footprint.accesses)
        own += access->place && !(access->use & USE_NAMED) &&
               root_variable(access->place) == step->temporary &&
               array_at_indices(access->place, step->first);
    return is_declared && step->temporary->is_scratch &&
           count_uses(step->block->block.body, step->temporary) == own + 1;
}

static bool is_loose(const Rotator *rotator, const Stmt *phase) {
    FOR_EACH_EXPR (bound, phase)
        if (!is_harmless(*bound))
            return true;
    return !has_invariant_head(rotator->region, phase);
}

static void add_steps(Rotator *rotator, Stmt *block, Stmt *first, Stmt *second) {
    if (!is_phase(first) || !is_phase(second) || !same_ranges(first, second) ||
        is_loose(rotator, first) || !keeps_to_own_elements(rotator, first))
        return;
    size_t count = rotator->steps.count;
    Leaves leaves = leaves_of(rotator->arena, second->forall.body);
    FOR_EACH (slot, leaves.slots) {
        Stmt *copy = **slot;
        bool is_copy =
            copy->kind == STMT_ASSIGN && copy->assign.target->type == copy->assign.value->type;
        Expr *array = is_copy ? array_at_indices(copy->assign.target, second) : NULL;
        Expr *source = array ? array_at_indices(copy->assign.value, second) : NULL;
        Step step = {block, first, second, .copy = copy};
        if (source && source->kind == EXPR_VAR) {
            step.array = expr_copy(rotator->arena, array);
            step.temporary = source->var;
        }
        for (size_t k = count; k < rotator->steps.count && step.array; k++)
            if (expr_equal(rotator->steps.items[k].array, array))
                step.array = NULL;
        if (!step.array || !is_own_temporary(rotator, &step)) {
            rotator->steps.count = count;
            return;
        }
        PUSH(rotator->arena, &rotator->steps, step);
    }
}

static void find_steps(Rotator *rotator, Stmt *stmt, bool repeats) {
    if (stmt->kind == STMT_FORALL)
        return;
    for (size_t k = 1; repeats && stmt->kind == STMT_BLOCK && k < stmt->block.body.count; k++)
        add_steps(rotator, stmt, stmt->block.body.items[k - 1], stmt->block.body.items[k]);
    FOR_EACH_BODY (body, stmt)
        FOR_EACH (inner, *body)
            find_steps(rotator, *inner, repeats || stmt_is_loop(stmt));
}

// ---- Whether the array can move

static bool selects_from(const Expr *place, const Expr *array) {
    while (!expr_equal(place, array) && (place->kind == EXPR_INDEX || place->kind == EXPR_FIELD))
        place = *expr_operand(place, 0);
    return expr_equal(place, array);
}

// How many places in the loop change the array; 0 if any reaches it other than by its name.
static size_t count_stores(const Rotator *rotator, const Expr *array) {
    size_t stores = 0;
    FOR_EACH (access, rotator->footprint.accesses) {
        if (overlap_of(rotator->lowering->aliases, access->place, array) == OVERLAP_NONE)
            continue;
        if (!access->place || access->use & USE_NAMED || !selects_from(access->place, array) ||
            !contains(rotator->code, access->place))
            return 0;
        stores += (access->use & USE_CHANGE) != 0;
    }
    return stores;
}

static Expr *and_at_most(Arena *arena, Expr *so_far, const Expr *small, const Expr *large) {
    if (so_far->kind == EXPR_NUMBER && !so_far->number)
        return so_far;
    if (small->kind == EXPR_NUMBER && large->kind == EXPR_NUMBER)
        return small->number <= large->number ? so_far : expr_boolean(arena, false);
    return expr_both(arena, so_far,
                     expr_binary(arena, OP_LESS_EQUAL,
                                 expr_as_whole(arena, expr_copy(arena, small)),
                                 expr_as_whole(arena, expr_copy(arena, large))));
}

// Whether the step's ranges lie in the array, and cover that many quarters of each dimension.
static Expr *and_covers(Arena *arena, Expr *so_far, const Step *step, int quarters) {
    const Type *type = step->array->type;
    FOR_EACH (index, step->second->forall.indices) {
        so_far = and_at_most(arena, so_far, type->array.low, index->low);
        so_far = and_at_most(arena, so_far, index->high, type->array.high);
        so_far = and_at_most(
            arena, so_far, expr_times(arena, expr_length(arena, type), expr_whole(arena, quarters)),
            expr_times(arena, expr_extent(arena, index->low, index->high), expr_whole(arena, 4)));
        type = type->array.element;
    }
    return so_far;
}

// Outside a step's ranges the buffers stay equal only if nothing else stores to the array.
static bool admit(Rotator *rotator, const Step *step) {
    Arena *arena = rotator->arena;
    size_t stores = count_stores(rotator, step->array);
    Expr *exists = expr_exists(arena, step->array);
    if (!stores || !exists || !region_is_one_place(rotator->region, step->array))
        return false;
    rotator->guard =
        and_covers(arena, expr_both(arena, rotator->guard, exists), step, stores > 1 ? 4 : 3);
    return rotator->guard->kind != EXPR_NUMBER || rotator->guard->number;
}

// ---- Moving it

typedef struct {
    Arena *arena;
    const Expr *array;
    Var *pointer;
    const Type *type;
} Redirection;

// The rows of a temporary are not those of its array, so each subscript takes its type anew.
static bool redirect_array(const Redirection *to, Expr *expr) {
    if (expr->type && expr->type->kind == TYPE_ARRAY && expr_equal(expr, to->array))
        *expr = *expr_deref(to->arena, expr_var(to->arena, to->pointer), to->type);
    else if (expr->kind == EXPR_INDEX && redirect_array(to, expr->index.array))
        expr->type = expr->index.array->type->array.element;
    else
        return false;
    return true;
}

static bool redirect(Expr *expr, void *to) {
    redirect_array(to, expr);
    return false;
}

static Var *add_pointer(Rotator *rotator, const char *name, const Expr *place) {
    Arena *arena = rotator->arena;
    Var *pointer = new_scratch(arena, name, &type_address);
    pointer->owns_target = true;
    PUSH(arena, &rotator->vars, pointer);
    PUSH(arena, &rotator->before,
         stmt_set(arena, pointer, expr_address(arena, expr_copy(arena, place))));
    return pointer;
}

static Stmt *copy_whole(Arena *arena, const Step *step, const Expr *target, const Expr *source) {
    Stmt *forall = new_forall(arena, step->second, (Body){0});
    forall->forall.is_anonymous = true;
    const Type *type = step->array->type;
    FOR_EACH (index, step->second->forall.indices) {
        add_index(arena, forall, index->var->name,
                  expr_as_whole(arena, expr_copy(arena, type->array.low)),
                  expr_as_whole(arena, expr_copy(arena, type->array.high)));
        type = type->array.element;
    }
    forall->forall.body = body_of(
        arena, stmt_assign(arena, element_at_indices(arena, expr_copy(arena, target), forall),
                           element_at_indices(arena, expr_copy(arena, source), forall)));
    return forall;
}

// The swap takes the copy's place, in a phase that will lose its FORALL.
static void swap_for_copy(Rotator *rotator, Step *step, Var *current, Var *next, const Type *type) {
    Arena *arena = rotator->arena;
    Redirection to = {arena, expr_var(arena, step->temporary), next, type};
    search_stmt(&(Search){.expr = redirect, .context = &to}, step->first);
    Var *held = new_scratch(arena, "held", &type_address);
    Body swap = body_of(arena, stmt_set(arena, held, expr_var(arena, current)));
    PUSH(arena, &swap, stmt_set(arena, current, expr_var(arena, next)));
    PUSH(arena, &swap, stmt_set(arena, next, expr_var(arena, held)));
    *step->copy = *stmt_declare(arena, held, swap);

    Vars kept = {0};
    FOR_EACH (var, step->block->block.vars)
        if (*var != step->temporary)
            PUSH(arena, &kept, *var);
    step->block->block.vars = kept;
    step->temporary = NULL;
}

static void move_array(Rotator *rotator, const Step *step) {
    Arena *arena = rotator->arena;
    const Expr *array = step->array;
    const Type *type = type_of_copy(arena, array->type);
    const Var *root = root_variable(array);
    Var *spare = new_scratch(arena, "spare", type);
    spare->span = step->temporary->span;
    PUSH(arena, &rotator->vars, spare);

    Expr *is_whole = and_covers(arena, expr_boolean(arena, true), step, 4);
    if (is_whole->kind != EXPR_NUMBER || !is_whole->number)
        PUSH(arena, &rotator->before,
             stmt_when(arena, expr_not(arena, is_whole),
                       copy_whole(arena, step, expr_var(arena, spare), array)));
    Var *current = add_pointer(rotator, root ? root->name : "array", array);
    Var *next = add_pointer(rotator, step->temporary->name, expr_var(arena, spare));
    Expr *is_away = expr_binary(arena, OP_EQUAL, expr_var(arena, current),
                                expr_address(arena, expr_var(arena, spare)));
    PUSH(arena, &rotator->after,
         stmt_when(arena, is_away, copy_whole(arena, step, array, expr_var(arena, spare))));

    FOR_EACH (other, rotator->steps)
        if (expr_equal(other->array, array))
            swap_for_copy(rotator, other, current, next, type);
    search_stmt(&(Search){.expr = redirect, .context = &(Redirection){arena, array, current, type}},
                rotator->code);
}

// ---- The whole

static bool take_steps(void *context, Stmt *code, Body *swaps) {
    Rotator *rotator = context;
    rotator->code = code;
    rotator->region = region_of(rotator->lowering, rotator->code);
    rotator->footprint = footprint_of(rotator->lowering, rotator->code);
    rotator->steps.count = 0;
    rotator->guard = expr_boolean(rotator->arena, true);
    find_steps(rotator, rotator->code, false);
    FOR_EACH (step, rotator->steps) {
        if (!admit(rotator, step))
            return false;
        PUSH(rotator->arena, swaps, step->copy);
    }
    return rotator->steps.count > 0;
}

static bool has_label(Stmt *stmt, void *label) {
    return (stmt->kind == STMT_BLOCK && stmt->block.label == label) ||
           (stmt->kind == STMT_LOOP && stmt->loop.label == label);
}

static bool jumps_out(Stmt *stmt, void *code) {
    return stmt->kind == STMT_RETURN ||
           (stmt->kind == STMT_EXIT &&
            !search_stmt(&(Search){.stmt = has_label, .context = stmt->exit}, code));
}

// A block with a label is taken whole, so that the loops in it may leave it.
static bool try_rotating(Lowering *lowering, Stmt **slot) {
    Arena *arena = lowering->arena;
    Stmt *loop = *slot;
    Rotator rotator = {lowering, .arena = arena};
    if (!(stmt_is_loop(loop) || (loop->kind == STMT_BLOCK && loop->block.label)) ||
        !stmt_has_kind(loop, STMT_FORALL) || body_size(*stmt_body(loop, 0)) > SIZE_LIMIT ||
        search_stmt(&(Search){.stmt = jumps_out, .context = loop}, loop) ||
        !find_with_swaps(lowering, loop, take_steps, &rotator))
        return false;
    FOR_EACH (step, rotator.steps)
        if (step->temporary)
            move_array(&rotator, step);
    FOR_EACH (step, rotator.steps) {
        if (step->second->kind != STMT_FORALL)
            continue;
        note_optimisation(lowering, step->second, OPTIMISATION_ROTATED);
        *step->second = *stmt_block(arena, (Vars){0}, step->second->forall.body);
    }
    PUSH(arena, &rotator.before, rotator.code);
    body_append(arena, &rotator.before, rotator.after);
    *slot = stmt_block(arena, rotator.vars, rotator.before);
    if (rotator.guard->kind != EXPR_NUMBER)
        *slot = stmt_if(arena, rotator.guard, body_of(arena, *slot), body_of(arena, loop));
    return true;
}

static void rotate_in(Lowering *lowering, Body body) {
    FOR_EACH (slot, body)
        if ((*slot)->kind != STMT_FORALL && !try_rotating(lowering, slot))
            FOR_EACH_BODY (inner, *slot)
                rotate_in(lowering, *inner);
}

// A process may not move an array: others may be using the elements that it leaves alone.
void rotate_buffers(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        if (!(*proc)->foreign && !summary_of(lowering->effects, *proc)->runs_in_process)
            rotate_in(lowering, (*proc)->body);
}
