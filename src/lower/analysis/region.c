#include "lower/analysis/region.h"

#include "ir/walk.h"

#include <limits.h>

typedef struct {
    int level;
    int changes;
    const Expr *value; // of the latest assignment
    bool is_assigned;  // at the point that the walk has reached
    bool zero_is_read;
} Local;

struct Region {
    const Lowering *lowering;
    Map locals;
    VEC(Local *) assigned;
    unsigned traits;
    VarSet changed;                // variables that are changed by name
    VEC(const Expr *) all_changes; // a place for each of those, and every other changed place
    VEC(const Expr *) indirect_changes;
};

const Lowering *region_lowering(const Region *region) {
    return region->lowering;
}

unsigned region_traits(const Region *region) {
    return region->traits;
}

static Local *local_of(const Region *region, const Var *var) {
    return var ? map_get(&region->locals, var) : NULL;
}

static Local *declare(Region *region, const Var *var, int level) {
    Local *local = NEW(region->lowering->arena, Local, .level = level);
    map_put(region->lowering->arena, &region->locals, var, local);
    return local;
}

void region_adopt(Region *region, const Var *var, int level) {
    bool is_unseen = !local_of(region, var);
    Local *local = declare(region, var, level);
    local->changes = 2;
    local->zero_is_read |= is_unseen && var->kind == VAR_LOCAL;
}

bool region_declares(const Region *region, const Var *var) {
    return local_of(region, var) != NULL;
}

int region_level(const Region *region, const Var *var) {
    const Local *local = local_of(region, var);
    return local ? local->level : 0;
}

int region_expr_level(const Region *region, const Expr *expr) {
    if (expr->kind == EXPR_VAR)
        return region_level(region, expr->var);
    if (expr->kind == EXPR_COLLECTIVE ||
        (expr_is_call(expr) && (call_traits(region->lowering->effects, expr) & TRAIT_ALLOCATES ||
                                call_has_effect(region->lowering->effects, expr))))
        return INT_MAX;
    int level = 0;
    FOR_EACH_OPERAND (operand, expr)
        level = (int)wide_max(level, region_expr_level(region, *operand));
    return level;
}

const Expr *region_definition(const Region *region, const Var *var) {
    const Local *local = local_of(region, var);
    bool is_defined = local && local->changes == 1 && !local->zero_is_read && !var->is_exposed;
    return is_defined ? local->value : NULL;
}

bool region_assigns_first(const Region *region, const Var *var) {
    const Local *local = local_of(region, var);
    return var->is_scratch || (local && !local->zero_is_read);
}

bool region_changes(const Region *region, const Expr *place) {
    const Var *var = place ? root_variable(place) : NULL;
    if (var && (var->kind == VAR_INDEX || var->kind == VAR_BOUND))
        return false;
    if (region_declares(region, var) || (var && var_set_has(&region->changed, var)))
        return true;
    bool is_named = is_named_place(place);
    if (region->traits & TRAIT_WAITS && !(is_named && var->is_scratch))
        return true; // other processes act meanwhile
    const Expr **changes = is_named ? region->indirect_changes.items : region->all_changes.items;
    size_t count = is_named ? region->indirect_changes.count : region->all_changes.count;
    for (size_t k = 0; k < count; k++)
        if (overlap_of(region->lowering->aliases, place, changes[k]) != OVERLAP_NONE)
            return true;
    return false;
}

static bool call_may_vary(const Region *region, const Expr *call) {
    if (call->kind == EXPR_INTRINSIC || call_has_effect(region->lowering->effects, call))
        return true;
    Footprint footprint = {region->lowering->arena, .effects = region->lowering->effects};
    footprint_add_call(&footprint, call, NULL);
    FOR_EACH (access, footprint.accesses)
        if (region_changes(region, access->place))
            return true;
    return footprint.traits & (TRAIT_ALLOCATES | TRAIT_NEEDS_GROUP);
}

static bool may_vary(const Region *region, const Expr *expr, bool allows_indices) {
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_INDEX)
        return !allows_indices && region_declares(region, expr->var);
    if ((expr->kind == EXPR_VAR || expr->kind == EXPR_DEREF) && region_changes(region, expr))
        return true;
    if (expr->kind == EXPR_ADDRESS && region_is_one_place(region, expr))
        return false;
    if (expr->kind == EXPR_COLLECTIVE || (expr_is_call(expr) && call_may_vary(region, expr)))
        return true;
    FOR_EACH_OPERAND (operand, expr)
        if (may_vary(region, *operand, allows_indices))
            return true;
    return false;
}

bool region_is_invariant(const Region *region, const Expr *expr) {
    return !may_vary(region, expr, false);
}

bool region_is_stable(const Region *region, const Expr *expr) {
    return !may_vary(region, expr, true);
}

bool region_keeps_shape(const Region *region, const Type *type) {
    for (; type_is_dynamic(type); type = type->array.element)
        if (!region_is_invariant(region, type->array.low) ||
            !region_is_invariant(region, type->array.high))
            return false;
    return true;
}

bool region_is_one_place(const Region *region, const Expr *place) {
    if (place->kind == EXPR_VAR)
        return !region_declares(region, place->var);
    if (place->kind == EXPR_DEREF && !region_keeps_shape(region, place->type))
        return false;
    FOR_EACH_OPERAND (operand, place)
        if (operand_is_place(place, operand_at) || (*operand)->kind == EXPR_ADDRESS
                ? !region_is_one_place(region, *operand)
                : !region_is_invariant(region, *operand))
            return false;
    return true;
}

// ---- The walk, in the order of the text

static void note_unknown_change(Region *region, const Expr *place) {
    Local *local = local_of(region, root_variable(place));
    if (local)
        local->changes += 2;
}

static bool note_use(Expr *expr, void *context) {
    Region *region = context;
    Local *local = expr->kind == EXPR_VAR ? local_of(region, expr->var) : NULL;
    if (local && !local->is_assigned)
        local->zero_is_read = true;
    if (expr_is_call(expr) || expr->kind == EXPR_ADDRESS)
        FOR_EACH_OPERAND (operand, expr)
            if (operand_is_place(expr, operand_at))
                note_unknown_change(region, *operand);
    return false;
}

static void note_uses(Region *region, Expr *expr) {
    search_expr(&(Search){.expr = note_use, .context = region}, expr);
}

static bool note_definition(Region *region, const Stmt *stmt, int level) {
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind != EXPR_VAR)
        return false;
    Local *local = local_of(region, stmt->assign.target->var);
    if (!local || local->level != level || type_is_aggregate(stmt->assign.target->type))
        return false;
    note_uses(region, stmt->assign.value);
    local->changes++;
    local->value = stmt->assign.value;
    if (!local->is_assigned)
        PUSH(region->lowering->arena, &region->assigned, local);
    local->is_assigned = true;
    return true;
}

static void walk(Region *region, const Stmt *stmt, int level) {
    if (note_definition(region, stmt, level))
        return;
    FOR_EACH_EXPR (expr, stmt)
        note_uses(region, *expr);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE || stmt->kind == STMT_CONTRIBUTE) {
        note_unknown_change(region, *stmt_expr(stmt, 0));
    } else if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars)
            declare(region, *var, level);
    } else if (stmt->kind == STMT_FOR) {
        region_adopt(region, stmt->count.var, level);
    } else if (stmt->kind == STMT_FORALL) {
        level++;
        FOR_EACH (index, stmt->forall.indices)
            region_adopt(region, index->var, level);
        if (stmt->forall.first) {
            region_adopt(region, stmt->forall.first, level);
            region_adopt(region, stmt->forall.last, level);
        }
    }
    FOR_EACH_BODY (body, stmt) {
        size_t before = region->assigned.count;
        FOR_EACH (inner, *body)
            walk(region, *inner, level);
        bool always_runs = stmt->kind == STMT_BLOCK && !stmt->block.label;
        while (!always_runs && region->assigned.count > before)
            region->assigned.items[--region->assigned.count]->is_assigned = false;
    }
}

static void note_change(Region *region, const Expr *place) {
    Arena *arena = region->lowering->arena;
    if (place && root_variable(place) &&
        !var_set_add(arena, &region->changed, root_variable(place)))
        return;
    place = place ? designator_root(place) : NULL;
    PUSH(arena, &region->all_changes, place);
    if (!is_named_place(place))
        PUSH(arena, &region->indirect_changes, place);
}

Region *region_of(const Lowering *lowering, const Stmt *stmt) {
    Region *region = NEW(lowering->arena, Region, .lowering = lowering);
    walk(region, stmt, 0);
    Footprint footprint = {lowering->arena, .effects = lowering->effects};
    footprint_add_stmt(&footprint, stmt, NULL);
    region->traits = footprint.traits;
    FOR_EACH (access, footprint.accesses)
        if (access->use & USE_CHANGE)
            note_change(region, access->place);
    return region;
}
