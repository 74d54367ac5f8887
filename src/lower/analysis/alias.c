#include "lower/analysis/alias.h"

#include "ir/walk.h"
#include "lower/query.h"

// What a VAR parameter may be, or be part of.
typedef struct {
    VarSet variables; // globals, and other parameters of its procedure
    bool on_heap;     // or in a variable that a pointer may lead to
    bool is_shifted;
} Binding;

struct Aliases {
    Arena *arena;
    const Effects *effects;
    bool uses_addresses;
    Map bindings;
    bool grew;
};

static const Binding *binding_of(const Aliases *aliases, const Var *var) {
    static const Binding unbound;
    const Binding *binding = map_get(&aliases->bindings, var);
    return binding ? binding : &unbound;
}

bool is_named_place(const Expr *place) {
    const Var *var = place ? root_variable(place) : NULL;
    return var && var->kind != VAR_REFERENCE && !var->is_exposed;
}

// ---- Types

bool type_may_hold(const Type *outer, const Type *inner) {
    outer = type_innermost(outer);
    inner = type_innermost(inner);
    if (outer == inner || outer->kind == TYPE_RAW || inner->kind == TYPE_RAW)
        return true;
    if (outer->kind != TYPE_RECORD)
        return outer->kind == inner->kind && outer->size == inner->size;
    FOR_EACH (field, outer->record.fields)
        if (type_may_hold((*field)->type, inner))
            return true;
    return type_has_variants(outer);
}

static bool is_in_variant(const Expr *place) {
    for (; place->kind == EXPR_INDEX || place->kind == EXPR_FIELD; place = *expr_operand(place, 0))
        if (place->kind == EXPR_FIELD && place->field.field->in_variant)
            return true;
    return false;
}

static bool types_may_overlap(const Expr *a, const Expr *b) {
    return type_may_hold(a->type, b->type) || type_may_hold(b->type, a->type) || is_in_variant(a) ||
           is_in_variant(b);
}

static bool same_shape(const Type *a, const Type *b) {
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return same_shape(a->array.element, b->array.element);
    if (type_is_aggregate(a) || a->kind == TYPE_RAW)
        return a == b && a->kind != TYPE_RAW;
    return a->kind == b->kind && a->size == b->size;
}

// ---- Questions

static bool is_view(const Expr *root) {
    return root->kind == EXPR_DEREF && !root->operand->type->pointer.target;
}

// `root` is a dereference or NULL. A view is how a group reaches its VAR arguments.
static bool pointer_may_reach(const Aliases *aliases, const Expr *root, const Var *var) {
    if (var->is_exposed || binding_of(aliases, var)->on_heap)
        return true;
    if (var->kind == VAR_GLOBAL && var->module && var->module->is_foreign)
        return true;
    return root && is_view(root) && var->kind == VAR_GLOBAL;
}

static bool roots_may_meet(const Aliases *aliases, const Expr *a, const Expr *b) {
    const Var *left = a ? root_variable(a) : NULL;
    const Var *right = b ? root_variable(b) : NULL;
    if (left && right)
        return left == right || var_set_has(&binding_of(aliases, left)->variables, right) ||
               var_set_has(&binding_of(aliases, right)->variables, left) ||
               (binding_of(aliases, left)->on_heap && right->is_exposed &&
                right->kind == VAR_GLOBAL) ||
               (binding_of(aliases, right)->on_heap && left->is_exposed &&
                left->kind == VAR_GLOBAL);
    const Expr *indirect = left ? b : a;
    return !(left || right) ||
           pointer_may_reach(aliases, indirect ? designator_root(indirect) : NULL,
                             left ? left : right);
}

// Whether a root may begin anywhere in an array, or have a shape of its own.
static bool is_shifted(const Aliases *aliases, const Expr *root) {
    if (root->kind == EXPR_VAR)
        return binding_of(aliases, root->var)->is_shifted;
    return root_variable(root) != NULL;
}

Overlap overlap_of(const Aliases *aliases, const Expr *a, const Expr *b) {
    if (!roots_may_meet(aliases, a, b))
        return OVERLAP_NONE;
    if (!a || !b)
        return OVERLAP_ANY;
    const Expr *left = designator_root(a);
    const Expr *right = designator_root(b);
    if (left->kind == EXPR_VAR && expr_equal(left, right))
        return OVERLAP_ALIGNED;
    if (aliases->uses_addresses || is_shifted(aliases, left) || is_shifted(aliases, right))
        return OVERLAP_ANY;
    if (same_shape(left->type, right->type))
        return OVERLAP_ALIGNED;
    if (left->kind == EXPR_VAR && right->kind == EXPR_VAR)
        return OVERLAP_ANY;
    if (left->kind == right->kind && !is_view(left) && !is_view(right))
        return OVERLAP_NONE;
    return types_may_overlap(a, b) ? OVERLAP_ANY : OVERLAP_NONE;
}

// ---- Following the calls

static void raise_flag(Aliases *aliases, bool *flag) {
    aliases->grew |= !*flag;
    *flag = true;
}

static void bind_to(Aliases *aliases, Binding *binding, Var *var) {
    aliases->grew |= var_set_add(aliases->arena, &binding->variables, var);
}

static void bind(Aliases *aliases, Var *param, const Expr *arg) {
    if (!map_get(&aliases->bindings, param))
        map_put(aliases->arena, &aliases->bindings, param, NEW(aliases->arena, Binding, 0));
    Binding *binding = map_get(&aliases->bindings, param);
    Var *root = root_variable(arg);
    if (!root || root->is_exposed || binding_of(aliases, root)->on_heap)
        raise_flag(aliases, &binding->on_heap);
    if (!root)
        return;
    if (is_shifted(aliases, designator_root(arg)) || is_in_variant(arg))
        raise_flag(aliases, &binding->is_shifted);
    if (param->is_exposed)
        raise_flag(aliases, &root->is_exposed);
    if (root->kind == VAR_GLOBAL)
        bind_to(aliases, binding, root);
    Vars inherited = binding_of(aliases, root)->variables.list;
    FOR_EACH (var, inherited)
        if ((*var)->kind == VAR_GLOBAL)
            bind_to(aliases, binding, *var);
}

static void bind_arguments(Aliases *aliases, const Proc *callee, Exprs args) {
    for (size_t k = 0; k < callee->params.count; k++) {
        Var *param = callee->params.items[k];
        if (param->kind != VAR_REFERENCE)
            continue;
        bind(aliases, param, args.items[k]);
        for (size_t other = 0; other < k; other++)
            if (callee->params.items[other]->kind == VAR_REFERENCE &&
                roots_may_meet(aliases, args.items[k], args.items[other]))
                bind_to(aliases, map_get(&aliases->bindings, param), callee->params.items[other]);
    }
}

typedef struct {
    Aliases *aliases;
    const Expr *viewed; // an address that is dereferenced on the spot, and so goes nowhere
} Binder;

static bool follow(Expr *expr, void *context) {
    Binder *binder = context;
    if (expr->kind == EXPR_DEREF) {
        binder->viewed = expr->operand;
    } else if (expr->kind == EXPR_ADDRESS && expr != binder->viewed) {
        Var *var = root_variable(expr->operand);
        if (var)
            raise_flag(binder->aliases, &var->is_exposed);
    } else if (expr->kind == EXPR_CALL) {
        Procs callees = possible_callees(binder->aliases->effects, expr->call.callee);
        FOR_EACH (callee, callees)
            bind_arguments(binder->aliases, *callee, expr->call.args);
    }
    return false;
}

const Aliases *analyse_aliases(Program *program, const Effects *effects) {
    Aliases *aliases = NEW(program->arena, Aliases, .arena = program->arena, .effects = effects,
                           .uses_addresses = program->uses_addresses);
    Search search = {.expr = follow, .context = &(Binder){.aliases = aliases}};
    do {
        aliases->grew = false;
        // Callers mostly follow their callees in the text, so backwards needs fewer rounds.
        for (size_t k = program->procs.count; k-- > 0;)
            search_body(&search, program->procs.items[k]->body);
    } while (aliases->grew);
    return aliases;
}
