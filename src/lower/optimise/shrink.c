// Removes temporary arrays that have lost their purpose.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"

enum { SIZE_LIMIT = 2000 }; // in IR nodes

typedef struct {
    Arena *arena;
    const Stmt *forall;
    const Var *array;
    Exprs elements; // each process's own
} Uses;

static bool note_element(Expr *expr, void *context) {
    Uses *uses = context;
    if (expr->kind == EXPR_ADDRESS && root_variable(expr->operand) == uses->array)
        return true; // it may lead to other elements
    if (is_intrinsic(expr, INTRINSIC_POST) &&
        root_variable(expr->intrinsic.args.items[2]) == uses->array)
        return true; // the store arrives when the process has ended
    const Expr *array = array_at_indices(expr, uses->forall);
    if (array && is_variable(array, uses->array) && !may_fail(expr))
        PUSH(uses->arena, &uses->elements, expr);
    return false;
}

// The FORALL that runs once whenever the body does, if it is the only statement to use the array.
static Stmt *only_user(Arena *arena, Body body, const Var *array) {
    Stmt *user = NULL;
    Leaves leaves = leaves_of(arena, body);
    FOR_EACH (slot, leaves.slots) {
        if (!count_uses((Body){*slot, 1, 1}, array))
            continue;
        if (user)
            return NULL;
        user = **slot;
    }
    if (user && user->kind == STMT_IF && !user->branch.otherwise.count &&
        !mentions(user->branch.condition, array))
        return only_user(arena, user->branch.then, array);
    return user && user->kind == STMT_FORALL ? user : NULL;
}

// Puts a private variable in place of an array of which each process uses only its own element, so
// often in all. Returns it, or NULL if that is not so.
static Var *use_private(Arena *arena, const Stmt *forall, const Var *array, size_t count) {
    Uses uses = {arena, forall, array, {0}};
    if (search_body(&(Search){.expr = note_element, .context = &uses}, forall->forall.body) ||
        uses.elements.count != count || type_is_aggregate(uses.elements.items[0]->type))
        return NULL;
    Var *own = arena_copy(arena, array, sizeof *array);
    own->type = uses.elements.items[0]->type;
    FOR_EACH (element, uses.elements)
        **element =
            (Expr){.kind = EXPR_VAR, .type = own->type, .span = (*element)->span, .var = own};
    return own;
}

static bool make_private(Arena *arena, Body body, const Var *array) {
    Stmt *forall = only_user(arena, body, array);
    Var *own = forall ? use_private(arena, forall, array, count_uses(body, array)) : NULL;
    if (own)
        forall->forall.body = body_of(arena, stmt_declare(arena, own, forall->forall.body));
    return own != NULL;
}

static bool combines_into(Stmt *stmt, void *array) {
    return stmt->kind == STMT_COMBINE && root_variable(stmt->combine.target) == array;
}

void count_in_privates(Arena *arena, Stmt *forall) {
    Body *body = &forall->forall.body;
    if (!stmt_has_kind(forall, STMT_COMBINE) || has_inner_forall(forall) ||
        body_size(*body) > SIZE_LIMIT)
        return;
    Leaves leaves = leaves_of(arena, *body);
    FOR_EACH (slot, leaves.slots) {
        Expr *target = (**slot)->kind == STMT_ASSIGN ? (**slot)->assign.target : NULL;
        const Expr *array = target ? array_at_indices(target, forall) : NULL;
        if (!array || array->kind != EXPR_VAR || !array->var->is_scratch ||
            array->var->is_exposed || mentions((**slot)->assign.value, array->var) ||
            !search_stmt(&(Search){.stmt = combines_into, .context = array->var}, forall))
            continue;
        bool is_first = true;
        for (Stmt ***earlier = leaves.slots.items; earlier < slot; earlier++)
            is_first = is_first && !count_uses((Body){*earlier, 1, 1}, array->var);
        Expr *element = expr_copy(arena, target);
        Var *own =
            is_first ? use_private(arena, forall, array->var, count_uses(*body, array->var)) : NULL;
        if (!own)
            continue;
        Body inside = body_of(arena, stmt_block(arena, (Vars){0}, *body));
        PUSH(arena, &inside, stmt_assign(arena, element, expr_var(arena, own)));
        *body = body_of(arena, stmt_declare(arena, own, inside));
    }
}

static Stmt *scan_into(Arena *arena, const Stmt *forall, const Var *array) {
    Leaves leaves = leaves_of(arena, forall->forall.body);
    FOR_EACH (slot, leaves.slots)
        if ((**slot)->kind == STMT_CONTRIBUTE && is_variable((**slot)->contribute.target, array))
            return **slot;
    return NULL;
}

// A scan that the next phase only copies to an array can go there at once.
static bool scan_directly(Lowering *lowering, Body body, const Var *array) {
    Arena *arena = lowering->arena;
    if (body.count != 2 || !is_phase(body.items[0]) || !is_phase(body.items[1]) ||
        !same_ranges(body.items[0], body.items[1]) || body.items[1]->forall.indices.count != 1 ||
        count_uses(body, array) != 2)
        return false;
    Stmt *scan = scan_into(arena, body.items[0], array);
    const Expr *source;
    Expr *target = copied_array(arena, body.items[1], &source);
    if (!scan || !target || !is_variable(source, array) || stmt_may_fail(body.items[1]) ||
        target->type->array.element != array->type->array.element ||
        !region_is_one_place(region_of(lowering, stmt_block(arena, (Vars){0}, body)), target))
        return false;
    Footprint footprint = footprint_of(lowering, body.items[0]);
    FOR_EACH (access, footprint.accesses)
        if (overlap_of(lowering->aliases, access->place, target) != OVERLAP_NONE)
            return false;
    Expr *first = expr_index(arena, target, expr_copy(arena, array->type->array.low));
    scan->contribute.target = expr_deref(arena, expr_address(arena, first), array->type);
    note_optimisation(lowering, body.items[0], OPTIMISATION_DIRECT_SCAN);
    erase(body.items[1]);
    return true;
}

void shrink_block(Lowering *lowering, Stmt *block) {
    Vars kept = {0};
    FOR_EACH (each, block->block.vars) {
        Var *var = *each;
        bool is_gone = var->type->kind == TYPE_ARRAY && !var->is_exposed &&
                       (make_private(lowering->arena, block->block.body, var) ||
                        (var->is_scratch && scan_directly(lowering, block->block.body, var)));
        if (!is_gone)
            PUSH(lowering->arena, &kept, var);
    }
    block->block.vars = kept;
}

static void shrink(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if ((*slot)->kind == STMT_BLOCK && !has_many_arrays(*slot))
        shrink_block(lowering, *slot);
}

void shrink_temporaries(Lowering *lowering) {
    transform_statements(lowering, shrink);
}
