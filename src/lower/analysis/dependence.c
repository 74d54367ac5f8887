#include "lower/analysis/dependence.h"

#include "ir/walk.h"
#include "lower/analysis/affine.h"

// Each change is compared with every access, so past this many different ones a conflict is
// assumed.
enum { CHANGE_LIMIT = 200 };

bool uses_conflict(unsigned a, unsigned b) {
    a &= ~(unsigned)USE_NAMED;
    b &= ~(unsigned)USE_NAMED;
    bool commute =
        a == b && (a == USE_ADD || a == USE_TAKE || a == USE_INCLUDE || a == USE_EXCLUDE);
    return a && b && (a | b) & USE_CHANGE && !commute;
}

static int length_of(const Scope *scope) {
    return scope ? scope->length : 0;
}

// The innermost FORALL around both.
static const Scope *common_forall(const Scope *a, const Scope *b) {
    a = scope_forall(a);
    b = scope_forall(b);
    while (a != b) {
        if (scope_level(a) >= scope_level(b))
            a = a->forall_above;
        else
            b = b->forall_above;
    }
    return a;
}

// Whether two scopes are in different arms of a branch that is run once.
static bool exclude_each_other(const Scope *a, const Scope *b, const Scope *shared) {
    bool are_arms = false;
    while (a != b) {
        int difference = length_of(a) - length_of(b);
        are_arms = difference == 0 && a->stmt && a->stmt == b->stmt && a->arm != b->arm;
        a = difference >= 0 ? a->outer : a;
        b = difference <= 0 ? b->outer : b;
    }
    for (; are_arms && length_of(a) > length_of(shared); a = a->outer)
        are_arms = !a->stmt || !stmt_is_loop(a->stmt);
    return are_arms;
}

// The indices of the FORALLs around a scope whose levels are above `above`, up to `last`.
static Vars indices_of(Arena *arena, const Scope *scope, int above, int last) {
    Vars indices = {0};
    for (; scope_level(scope) > above; scope = scope->forall_above)
        if (scope->stmt && scope->stmt->kind == STMT_FORALL && scope->level <= last)
            FOR_EACH (index, scope->stmt->forall.indices)
                PUSH(arena, &indices, index->var);
    return indices;
}

static int depth_of(const Expr *place) {
    return place == designator_root(place) ? 0 : 1 + depth_of(*expr_operand(place, 0));
}

static bool fields_overlap(const Field *a, const Field *b) {
    return a->offset < b->offset + b->type->size && b->offset < a->offset + a->type->size;
}

typedef enum { PATHS_MATCH, PATHS_PART, PATHS_BLUR } Paths;

// Assumes that two selections of equal depth, from one object, name the same place. They part at
// different fields, and blur at fields that overlap.
static Paths assume_same_path(Question *question, const Expr *a, const Expr *b) {
    if (a->kind != EXPR_INDEX && a->kind != EXPR_FIELD)
        return PATHS_MATCH;
    const Expr *left = *expr_operand(a, 0);
    const Expr *right = *expr_operand(b, 0);
    Paths paths = assume_same_path(question, left, right);
    if (paths != PATHS_MATCH)
        return paths;
    if (a->kind == EXPR_FIELD && a->field.field != b->field.field)
        return fields_overlap(a->field.field, b->field.field) ? PATHS_BLUR : PATHS_PART;
    if (a->kind == EXPR_INDEX) {
        bool same_type = left->type == right->type && designator_root(a)->kind == EXPR_VAR;
        assume_equal(question, a->index.index, same_type ? NULL : left->type->array.low,
                     b->index.index, same_type ? NULL : right->type->array.low);
    }
    return PATHS_MATCH;
}

static bool assume_overlap(Question *question, const Expr *a, const Expr *b) {
    while (depth_of(a) > depth_of(b))
        a = *expr_operand(a, 0);
    while (depth_of(b) > depth_of(a))
        b = *expr_operand(b, 0);
    return assume_same_path(question, a, b) != PATHS_PART;
}

static Overlap overlap_in(const Region *region, const Expr *a, const Expr *b) {
    Overlap overlap = overlap_of(region_lowering(region)->aliases, a, b);
    if (overlap != OVERLAP_ANY || !a || !b)
        return overlap;
    const Expr *root = designator_root(a);
    bool is_one_object = root->kind == EXPR_DEREF && expr_equal(root, designator_root(b)) &&
                         region_is_one_place(region, root);
    return is_one_object ? OVERLAP_ALIGNED : OVERLAP_ANY;
}

// The level of the processes that each have their own copy of what both accesses name.
static int private_level(const Region *region, const Access *a, const Access *b) {
    const Var *var = a->place && b->place ? root_variable(a->place) : NULL;
    return var && var == root_variable(b->place) ? region_level(region, var) : 0;
}

typedef struct {
    const Scope *shared, *common;
    int same_up_to;   // the level up to which the processes agree
    int differ_up_to; // and the one up to which they must then differ somewhere; 0 for none
    bool simultaneous;
} Parting;

static bool is_plainly(const Expr *subscript, const Var *index) {
    while (subscript->kind == EXPR_CHECK)
        subscript = subscript->check.value;
    return subscript->kind == EXPR_VAR && subscript->var == index;
}

// The two are of one depth. Fields above the subscript could overlap with a shift.
static bool both_select_by(const Expr *a, const Expr *b, const Var *index) {
    bool is_found = false;
    for (; a != designator_root(a); a = *expr_operand(a, 0), b = *expr_operand(b, 0)) {
        if (a->kind != b->kind || (a->kind == EXPR_FIELD && a->field.field != b->field.field))
            is_found = false;
        else if (a->kind == EXPR_INDEX)
            is_found |= is_plainly(a->index.index, index) && is_plainly(b->index.index, index);
    }
    return is_found;
}

// The commonest case by far, which needs no question: each process uses its own element.
static bool are_own_elements(const Expr *a, const Expr *b, const Parting *parting) {
    if (designator_root(a)->kind != EXPR_VAR ||
        !expr_equal(designator_root(a), designator_root(b)) || depth_of(a) != depth_of(b))
        return false;
    for (const Scope *scope = parting->common; scope_level(scope) > parting->same_up_to;
         scope = scope->forall_above)
        if (scope->stmt && scope->stmt->kind == STMT_FORALL &&
            scope->level <= parting->differ_up_to)
            FOR_EACH (index, scope->stmt->forall.indices)
                if (!both_select_by(a, b, index->var))
                    return false;
    return true;
}

static bool may_meet(const Region *region, const Access *a, const Access *b, Parting parting) {
    Overlap overlap = overlap_in(region, a->place, b->place);
    if (overlap == OVERLAP_NONE || (overlap == OVERLAP_ALIGNED && parting.differ_up_to &&
                                    are_own_elements(a->place, b->place, &parting)))
        return false;
    Arena *arena = region_lowering(region)->arena;
    Question *question = question_begin(region, parting.shared, parting.simultaneous);
    if (overlap == OVERLAP_ALIGNED && !assume_overlap(question, a->place, b->place)) {
        assume_different(question, (Vars){0});
        return question_is_possible(question);
    }
    assume_same(question, indices_of(arena, parting.common, 0, parting.same_up_to));
    if (parting.differ_up_to)
        assume_different(
            question, indices_of(arena, parting.common, parting.same_up_to, parting.differ_up_to));
    assume_reached(question, 0, a->scope);
    assume_reached(question, 1, b->scope);
    return question_is_possible(question);
}

bool may_conflict(const Region *region, const Scope *shared, const Access *a, const Access *b,
                  Parties parties) {
    if (!uses_conflict(a->use, b->use))
        return false;
    const Scope *common = common_forall(a->scope, b->scope);
    int level = scope_level(common);
    int owner = private_level(region, a, b);
    if (parties == BY_TWO_PROCESSES)
        return owner < level &&
               may_meet(region, a, b, (Parting){shared, common, owner, level, false});
    if (exclude_each_other(a->scope, b->scope, shared))
        return false;
    if (owner && a->place->kind == EXPR_VAR)
        return true;
    return may_meet(region, a, b, (Parting){shared, common, level, 0, false});
}

bool may_collide(const Region *region, const Access *access, int levels) {
    int owner = private_level(region, access, access);
    return owner < levels && may_meet(region, access, access,
                                      (Parting){access->scope, access->scope, owner, levels, true});
}

static bool is_among(const Access *access, const Access *const *others, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (others[k]->use == access->use && others[k]->scope == access->scope && access->place &&
            others[k]->place && expr_equal(others[k]->place, access->place))
            return true;
    return false;
}

bool find_conflict(const Region *region, const Scope *scope, const Footprint *footprint,
                   Access pair[2]) {
    int level = scope_level(scope);
    const Access *tried[CHANGE_LIMIT];
    size_t count = 0;
    FOR_EACH (change, footprint->accesses) {
        if (!(change->use & USE_CHANGE) || is_among(change, tried, count))
            continue;
        if (count == CHANGE_LIMIT) {
            pair[0] = pair[1] = *change;
            return true;
        }
        tried[count++] = change;
        FOR_EACH (other, footprint->accesses) {
            int owner = private_level(region, change, other);
            if (uses_conflict(change->use, other->use) && owner < level &&
                may_meet(region, change, other, (Parting){scope, scope, owner, level, false})) {
                pair[0] = *change;
                pair[1] = *other;
                return true;
            }
        }
    }
    return false;
}
