// Finds a home for each private variable of a group. One that a single phase uses is declared
// there. One that crosses a barrier is computed again if that is cheap, and otherwise becomes an
// element of a temporary array.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/rewrite.h"
#include "lower/sync/group.h"

enum {
    CHEAP_SIZE = 16,    // in IR nodes
    FEW_VARIABLES = 32, // so many may all live as long as the group
};

typedef struct {
    Group *group;
    Arena *arena;
    Rewriter rewriter;
    Map first_use; // from a variable to a phase
    VarSet crossing;
    Vars outside; // declared around all the phases
} Expander;

static void find_crossing(Expander *expander, const Phased *phased) {
    FOR_EACH (phase, phased->phases) {
        VarSet used = variables_in(expander->arena, body_of(expander->arena, (*phase)->stmt));
        FOR_EACH (var, used.list) {
            const Private *private = map_get(&expander->group->private_of, *var);
            if (!private)
                continue;
            if (map_get(&expander->first_use, *var) || private->loop != (*phase)->loop ||
                (private->is_pinned && phased->phases.count > 1))
                var_set_add(expander->arena, &expander->crossing, *var);
            map_put(expander->arena, &expander->first_use, *var, *phase);
        }
    }
}

// ---- Computing again

// The expression in terms of indices and invariants alone; NULL if it has no such form.
static Expr *stable_form(const Expander *expander, const Expr *expr, int *budget) {
    const Region *region = expander->group->region;
    if (--*budget < 0 || expr->kind >= EXPR_CALL)
        return NULL;
    if (expr->kind == EXPR_VAR && region_definition(region, expr->var))
        return stable_form(expander, region_definition(region, expr->var), budget);
    if ((expr->kind == EXPR_VAR || expr->kind == EXPR_DEREF) && !region_is_stable(region, expr))
        return NULL;
    Expr *copy = expr_copy_node(expander->arena, expr);
    FOR_EACH_OPERAND (operand, copy) {
        *operand = stable_form(expander, *operand, budget);
        if (!*operand)
            return NULL;
    }
    return copy;
}

static bool recompute(Expander *expander, const Private *private) {
    if (expander->group->lockstep->keeps_barriers || private->is_pinned || !private->definition ||
        !region_definition(expander->group->region, private->var))
        return false;
    Expr *form = stable_form(expander, expr_var(expander->arena, private->var), &(int){CHEAP_SIZE});
    if (!form || type_base(form->type)->kind != private->var->type->kind || form->kind == EXPR_NIL)
        return false;
    rewrite_as(&expander->rewriter, private->var, form);
    Expr *value = private->definition->assign.value;
    *private->definition =
        may_fail(value) ? *stmt_eval(expander->arena, value) : (Stmt){.kind = STMT_BLOCK};
    return true;
}

// ---- Arrays

static Expr *home_in(Expander *expander, const Node *level, const Var *var, const Type *type);

// Memory of a size that only the process knows, which it keeps from a node's entry to its exit.
static Expr *allocated(Expander *expander, const Node *level, const Node *owner, const Var *var,
                       const Type *type) {
    Arena *arena = expander->arena;
    Expr *address = home_in(expander, level, var, &type_address);
    Expr *memory = expr_intrinsic(arena, INTRINSIC_ALLOCATE, expr_size(arena, type));
    memory->span = var->span.source ? var->span : expander->group->forall->span;
    PUSH(arena, &owner->on_entry->block.body,
         stmt_assign(arena, expr_copy(arena, address), memory));
    PUSH(arena, &owner->on_exit->block.body,
         stmt_eval(arena, expr_intrinsic(arena, INTRINSIC_FREE, expr_copy(arena, address))));
    return expr_deref(arena, address, type);
}

// An array with an element of the type for each of the siblings of a level.
static Expr *row_in(Expander *expander, const Node *level, const Var *var, const Type *type) {
    const Forall *forall = &level->stmt->forall;
    for (size_t k = forall->indices.count; k-- > 0;) {
        Arena *arena = expander->arena;
        Expr *low = rewrite_expr(&expander->rewriter, forall->indices.items[k].low);
        Expr *high = rewrite_expr(&expander->rewriter, forall->indices.items[k].high);
        type = type_array(arena, as_bound(arena, low), as_bound(arena, high), type);
    }
    const Node *parent = enclosing(level, NODE_LEVEL);
    return level->level.is_ragged ? allocated(expander, parent, level, var, type)
                                  : home_in(expander, parent, var, type);
}

static Expr *own_element(Arena *arena, const Node *level, Expr *row) {
    FOR_EACH (index, level->stmt->forall.indices)
        row = expr_index(arena, row, expr_var(arena, index->var));
    return row;
}

// A place of the type for each process of a level.
static Expr *home_in(Expander *expander, const Node *level, const Var *var, const Type *type) {
    if (level)
        return own_element(expander->arena, level, row_in(expander, level, var, type));
    Var *array = arena_copy(expander->arena, var, sizeof *var);
    array->type = type;
    array->span = expander->group->forall->span;
    array->is_scratch = region_assigns_first(expander->group->region, var);
    array->is_expanded = true;
    PUSH(expander->arena, &expander->outside, array);
    return expr_var(expander->arena, array);
}

static void start_afresh(Expander *expander, const Private *private, const Expr *home) {
    Arena *arena = expander->arena;
    Var *fresh = var_new(arena, VAR_LOCAL, "fresh", home->type);
    Stmt *copy = stmt_assign(arena, expr_copy(arena, home), expr_var(arena, fresh));
    PUSH(arena, &private->block->on_entry->block.body,
         stmt_declare(arena, fresh, body_of(arena, copy)));
}

static void expand(Expander *expander, const Private *private) {
    Arena *arena = expander->arena;
    const Var *var = private->var;
    Expr *home;
    if (type_is_dynamic(var->type)) {
        home = allocated(expander, private->level, private->block, var,
                         rewrite_type(&expander->rewriter, var->type));
    } else {
        Expr *row = row_in(expander, private->level, var, var->type);
        FOR_EACH (use, private->in_rows)
            **use = expr_copy(arena, row);
        home = own_element(arena, private->level, row);
    }
    bool is_zeroed = type_is_dynamic(var->type) && type_starts_as_zero(var->type);
    if (private->block && !is_zeroed && !region_assigns_first(expander->group->region, var))
        start_afresh(expander, private, home);
    rewrite_as(&expander->rewriter, var, home);
    PUSH(arena, &expander->group->report.temporaries, (Temporary){var->name, var->type, var->span});
}

static void declare_in_phase(Expander *expander, const Private *private, const Phase *phase) {
    const Node *node = type_is_dynamic(private->var->type) ? private->block : private->level;
    Stmt *block = map_get(&phase->blocks, node);
    PUSH(expander->arena, &block->block.vars, private->var);
}

// ---- Lifetimes

// Some statements of a body, with both ends.
typedef struct {
    size_t first, last;
} Stretch;

static Map find_lifetimes(Arena *arena, Body body) {
    Map lifetimes = {0};
    for (size_t k = 0; k < body.count; k++) {
        VarSet used = variables_in(arena, (Body){&body.items[k], 1, 1});
        FOR_EACH (var, used.list) {
            if (!map_get(&lifetimes, *var))
                map_put(arena, &lifetimes, *var, NEW(arena, Stretch, .first = k));
            ((Stretch *)map_get(&lifetimes, *var))->last = k;
        }
    }
    return lifetimes;
}

// Many variables would fill the memory together, so each half of the code declares its own.
static void append_in_scopes(Arena *arena, Body *out, Vars vars, Body body) {
    if (vars.count <= FEW_VARIABLES || body.count < 2) {
        append_scoped(arena, out, vars, body);
        return;
    }
    size_t middle = body.count / 2;
    Map lifetimes = find_lifetimes(arena, body);
    Vars early = {0};
    Vars late = {0};
    Vars throughout = {0};
    FOR_EACH (var, vars) {
        const Stretch *life = map_get(&lifetimes, *var);
        PUSH(arena,
             life && life->last < middle     ? &early
             : life && life->first >= middle ? &late
                                             : &throughout,
             *var);
    }
    Body halves = {0};
    size_t rest = body.count - middle;
    append_in_scopes(arena, &halves, early, (Body){body.items, middle, middle});
    append_in_scopes(arena, &halves, late, (Body){body.items + middle, rest, rest});
    append_scoped(arena, out, throughout, halves);
}

Body add_temporaries(Group *group, Phased *phased) {
    Expander expander = {group, group->arena, .rewriter = {.arena = group->arena}};
    find_crossing(&expander, phased);
    FOR_EACH (each, group->privates) {
        const Private *private = *each;
        const Phase *phase = map_get(&expander.first_use, private->var);
        if (!private->level)
            PUSH(group->arena, &expander.outside, private->var);
        else if (!var_set_has(&expander.crossing, private->var) && !private->in_rows.count && phase)
            declare_in_phase(&expander, private, phase);
        else if (phase && !recompute(&expander, private))
            expand(&expander, private);
    }
    settle_phases(group, phased);
    Body body = {0};
    append_in_scopes(group->arena, &body, expander.outside,
                     rewrite_body(&expander.rewriter, phased->body));
    return body;
}
