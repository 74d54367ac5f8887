#include "lower/sequence.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/query.h"

// The work on one statement's expressions.
typedef struct {
    const Sequencer *sequencer;
    Saved before;   // an empty block in it keeps room for saving an operand
    VarSet named;   // variables that the statement's calls may change by name
    size_t effects; // how many things with an effect have come out so far
} Flattener;

typedef struct {
    Expr **slot;
    bool is_place;
    Stmt *room;
    size_t effects; // of the flattener, once this operand was done
} Operand;

typedef VEC(Operand) Operands;

Expr *keep_value(Saved *saved, const char *name, Expr *value) {
    Var *var = new_scratch(saved->arena, name, type_of_copy(saved->arena, value->type));
    var->span = value->span;
    PUSH(saved->arena, &saved->vars, var);
    PUSH(saved->arena, &saved->body, stmt_set(saved->arena, var, value));
    return expr_copy(saved->arena, LAST(saved->body)->assign.target);
}

Expr *keep_bound(Saved *saved, const char *name, Expr *value) {
    Expr *bound = keep_value(saved, name, value);
    bound->var->is_bound = true;
    return bound;
}

static bool node_may_change(Expr *expr, void *named) {
    if (expr->kind != EXPR_VAR)
        return expr->kind == EXPR_DEREF || expr->kind >= EXPR_CALL;
    const Var *var = expr->var;
    bool is_own = var->kind == VAR_LOCAL || var->kind == VAR_VALUE;
    return !is_fixed(expr) && !(named && is_own && !var->is_exposed && !var_set_has(named, var));
}

// `named` is NULL if any variable may change.
static Expr *save_if_needed(Saved *saved, const char *name, Expr *value, VarSet *named) {
    bool may_change = search_expr(&(Search){.expr = node_may_change, .context = named}, value);
    return may_change || may_fail(value) ? keep_value(saved, name, value) : value;
}

static Expr *save_selectors(Saved *saved, Expr *place, VarSet *named) {
    if (place->kind == EXPR_DEREF && place->operand->kind == EXPR_VAR &&
        place->operand->var->owns_target)
        return place; // a copy of that pointer would seem to lead elsewhere
    FOR_EACH_OPERAND (operand, place)
        *operand = operand_is_place(place, operand_at) || (*operand)->kind == EXPR_ADDRESS
                       ? save_selectors(saved, *operand, named)
                       : save_if_needed(saved, place->kind == EXPR_INDEX ? "at" : "pointer",
                                        *operand, named);
    return place;
}

Expr *save_value(Saved *saved, const char *name, Expr *value) {
    return save_if_needed(saved, name, value, NULL);
}

Expr *save_place(Saved *saved, Expr *place) {
    return save_selectors(saved, place, NULL);
}

static void save_operand(Flattener *flattener, const Operand *operand) {
    Saved saved = {flattener->before.arena, flattener->before.vars, {0}};
    Expr *expr = *operand->slot;
    if (!operand->is_place) {
        *operand->slot = save_if_needed(&saved, "earlier", expr, &flattener->named);
    } else {
        Expr *root = designator_root(save_selectors(&saved, expr, &flattener->named));
        if (root->checked && !flattener->sequencer->in_lockstep) { // NIL fails before the effect
            PUSH(saved.arena, &saved.body,
                 stmt_eval(saved.arena, expr_address(saved.arena, expr_copy(saved.arena, root))));
            root->checked = false;
        }
    }
    flattener->before.vars = saved.vars;
    operand->room->block.body = saved.body;
}

static Expr *flatten(Flattener *flattener, Expr *expr, bool may_stay);

static void flatten_operand(Flattener *flattener, Operands *operands, Expr **slot, bool is_place,
                            bool may_stay) {
    Arena *arena = flattener->before.arena;
    *slot = flatten(flattener, *slot, may_stay);
    Stmt *room = stmt_block(arena, (Vars){0}, (Body){0});
    PUSH(arena, &flattener->before.body, room);
    PUSH(arena, operands, (Operand){slot, is_place, room, flattener->effects});
}

static void save_overtaken(Flattener *flattener, Operands operands) {
    FOR_EACH (operand, operands)
        if (operand->effects < flattener->effects)
            save_operand(flattener, operand);
}

static Body without_rooms(Arena *arena, Body body) {
    Body flat = {0};
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_BLOCK)
            body_append(arena, &flat, (*stmt)->block.body);
        else
            PUSH(arena, &flat, *stmt);
    }
    return flat;
}

static Expr *flatten_short_circuit(Flattener *flattener, Expr *expr) {
    Saved *before = &flattener->before;
    Arena *arena = before->arena;
    expr->binary.left = flatten(flattener, expr->binary.left, false);
    Body outer = before->body;
    before->body = (Body){0};
    expr->binary.right = flatten(flattener, expr->binary.right, false);
    Body undecided = without_rooms(arena, before->body);
    before->body = outer;
    if (!undecided.count)
        return expr;

    Expr *holds = keep_value(before, "holds", expr->binary.left);
    PUSH(arena, &undecided, stmt_set(arena, holds->var, expr->binary.right));
    Expr *test = expr_copy(arena, holds);
    PUSH(arena, &before->body,
         stmt_if(arena, expr->binary.op == OP_AND ? test : expr_not(arena, test), undecided,
                 (Body){0}));
    return holds;
}

static Stmt *fill_elements(Saved *before, Expr *array, Wide first, AggregateItem item) {
    Arena *arena = before->arena;
    if (item.repeat == 1)
        return stmt_assign(arena, expr_index(arena, array, expr_whole(arena, first)), item.value);
    Var *k = var_new(arena, VAR_INDEX, "k", &type_longint);
    Stmt *store = stmt_assign(arena, expr_index(arena, array, expr_var(arena, k)),
                              save_value(before, "element", item.value));
    return stmt_for(arena, k, expr_whole(arena, first), expr_whole(arena, first + item.repeat - 1),
                    body_of(arena, store));
}

static Expr *flatten_constructor(Flattener *flattener, Expr *expr) {
    Saved *before = &flattener->before;
    Arena *arena = before->arena;
    Var *made = var_new(arena, VAR_LOCAL, "made", expr->type);
    PUSH(arena, &before->vars, made);
    Wide next = expr->type->kind == TYPE_ARRAY ? expr->type->array.low->number : 0;
    FOR_EACH (item, expr->aggregate) {
        item->value = flatten(flattener, item->value, false);
        Expr *whole = expr_var(arena, made);
        PUSH(arena, &before->body,
             item->field ? stmt_assign(arena, expr_field(arena, whole, item->field), item->value)
                         : fill_elements(before, whole, next, *item));
        next += item->repeat;
    }
    return expr_var(arena, made);
}

static bool has_effect(const Sequencer *sequencer, const Expr *expr) {
    return (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC) &&
           call_has_effect(sequencer->lowering->effects, expr);
}

static bool must_come_out(const Sequencer *sequencer, const Expr *expr) {
    return expr->kind == EXPR_COLLECTIVE || has_effect(sequencer, expr) ||
           (expr->kind == EXPR_CALL &&
            (type_is_aggregate(expr->type) ||
             (sequencer->is_wanted && sequencer->is_wanted(expr, sequencer->context))));
}

static Expr *flatten(Flattener *flattener, Expr *expr, bool may_stay) {
    if (expr->kind == EXPR_AGGREGATE)
        return flatten_constructor(flattener, expr);
    if (expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR))
        return flatten_short_circuit(flattener, expr);
    Operands operands = {0};
    FOR_EACH_OPERAND (operand, expr)
        flatten_operand(flattener, &operands, operand, operand_is_place(expr, operand_at), false);
    save_overtaken(flattener, operands);

    flattener->effects += has_effect(flattener->sequencer, expr);
    if (may_stay || !must_come_out(flattener->sequencer, expr))
        return expr;
    bool is_collective = expr->kind == EXPR_COLLECTIVE;
    const char *name = !is_collective ? "result" : expr->collective.is_scan ? "scanned" : "reduced";
    return keep_value(&flattener->before, name, expr);
}

static bool may_stay_whole(const Sequencer *sequencer, const Stmt *stmt, size_t k) {
    const Expr *expr = *stmt_expr(stmt, k);
    if (!expr->type)
        return true;
    if (stmt->kind == STMT_ASSIGN && k == 1) {
        const Expr *target = stmt->assign.target;
        if (target->kind == EXPR_VAR && target->var->is_scratch && target->type == expr->type &&
            !mentions(expr, target->var))
            return true;
    }
    bool is_alone = stmt->kind == STMT_ASSIGN || !stmt_expr(stmt, 1);
    return !sequencer->in_lockstep && is_alone && !type_is_aggregate(expr->type) &&
           expr->kind != EXPR_COLLECTIVE;
}

static bool note_named(Expr *expr, void *context) {
    Flattener *flattener = context;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC)
        FOR_EACH_OPERAND (operand, expr)
            if (operand_is_place(expr, operand_at) && root_variable(*operand))
                var_set_add(flattener->before.arena, &flattener->named, root_variable(*operand));
    return false;
}

static bool needs_work(Expr *expr, void *context) {
    const Sequencer *sequencer = context;
    return expr->kind == EXPR_AGGREGATE || expr->kind == EXPR_COLLECTIVE ||
           (!sequencer->is_sparing && expr->type && must_come_out(sequencer, expr));
}

// Returns what has to run before the statement's own expressions.
static Saved flatten_stmt(const Sequencer *sequencer, Stmt *stmt) {
    Flattener flattener = {sequencer, .before = {sequencer->lowering->arena}};
    bool is_needed = false;
    FOR_EACH_EXPR (expr, stmt)
        is_needed |=
            search_expr(&(Search){.expr = needs_work, .context = (void *)sequencer}, *expr);
    if (!is_needed)
        return flattener.before;

    FOR_EACH_EXPR (expr, stmt)
        search_expr(&(Search){.expr = note_named, .context = &flattener}, *expr);
    bool has_target = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE;
    Operands operands = {0};
    for (size_t k = stmt->kind == STMT_CONTRIBUTE; stmt_expr(stmt, k); k++)
        flatten_operand(&flattener, &operands, stmt_expr(stmt, k), has_target && k == 0,
                        may_stay_whole(sequencer, stmt, k));
    save_overtaken(&flattener, operands);
    flattener.before.body = without_rooms(flattener.before.arena, flattener.before.body);
    return flattener.before;
}

// WHILE c DO s END, where c needs statements, is REPEAT ...; IF c THEN s END UNTIL NOT c.
static void turn_into_repeat(Saved *before, Stmt *loop) {
    Arena *arena = before->arena;
    Expr *goes_on = keep_value(before, "goesOn", loop->loop.condition);
    PUSH(arena, &before->body,
         stmt_if(arena, expr_copy(arena, goes_on), loop->loop.body, (Body){0}));
    loop->kind = STMT_REPEAT;
    loop->loop.condition = expr_not(arena, goes_on);
    loop->loop.body = (Body){0};
}

static void sequence_stmt(const Sequencer *sequencer, Stmt *stmt, Body *out) {
    Arena *arena = sequencer->lowering->arena;
    if (!sequencer->in_lockstep || stmt->kind != STMT_FORALL || stmt->forall.mode == FORALL_SYNC)
        FOR_EACH_BODY (body, stmt)
            *body = sequence_body(sequencer, *body);
    Saved before = flatten_stmt(sequencer, stmt);
    if (before.body.count && stmt->kind == STMT_WHILE)
        turn_into_repeat(&before, stmt);
    if (stmt->kind == STMT_REPEAT) {
        body_append(arena, &stmt->loop.body, before.body);
        before.body = (Body){0};
    }
    PUSH(arena, &before.body, stmt);
    append_scoped(arena, out, before.vars, before.body);
}

Body sequence_body(const Sequencer *sequencer, Body body) {
    Body out = {0};
    FOR_EACH (stmt, body)
        sequence_stmt(sequencer, *stmt, &out);
    return out;
}

static void sequence_program(const Sequencer *sequencer) {
    FOR_EACH (proc, sequencer->lowering->program->procs)
        (*proc)->body = sequence_body(sequencer, (*proc)->body);
}

void isolate_constructors_and_collectives(Lowering *lowering) {
    sequence_program(&(Sequencer){lowering, .is_sparing = true});
}

void order_side_effects(Lowering *lowering) {
    sequence_program(&(Sequencer){.lowering = lowering});
}
