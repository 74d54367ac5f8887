// Cuts a group's body into steps. What lock-step promises and a phase does not give by itself (one
// winner for a store, ordered output, a common end to a loop) becomes further steps here, so that
// the scheduler needs to respect only dependences.
#include "lower/sync/steps.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/affine.h"
#include "lower/sequence.h"

static void add_body(Builder *builder, Body body);

static Node *add_node(Builder *builder, NodeKind kind, Stmt *stmt) {
    Group *group = builder->group;
    Node *node = new_node(group->arena, kind, stmt, builder->scope);
    node->parent = builder->parent;
    node->arm = builder->arm;
    PUSH(group->arena, node->parent ? &node->parent->arms.items[node->arm] : &group->roots, node);
    return node;
}

// Gives the node another arm, and returns the place inside it.
static Builder enter(const Builder *builder, Node *node) {
    Builder inner = *builder;
    inner.parent = node;
    inner.arm = node->arms.count;
    inner.scope = scope_of_arm(builder->group->arena, builder->scope, node->stmt, inner.arm);
    PUSH(builder->group->arena, &node->arms, (Nodes){0});
    return inner;
}

static Footprint new_footprint(const Builder *builder) {
    return (Footprint){builder->group->arena,
                       .effects = builder->group->lockstep->lowering->effects};
}

Node *add_step(Builder *builder, Runner runner, Stmt *stmt) {
    Node *node = add_node(builder, NODE_STEP, stmt);
    node->step.runner = runner;
    node->step.is_whole = runner == RUN_ONCE || stmt_body(stmt, 0);
    node->step.footprint = new_footprint(builder);
    return node;
}

void add_hidden_use(Node *step, const Expr *place, unsigned use) {
    footprint_add_place(&step->step.footprint, place, use, step->scope);
}

Var *add_scratch(Builder *builder, Node *level, const char *name, const Type *type) {
    Var *var = new_scratch(builder->group->arena, name, type);
    add_private(builder->group, var, level, builder->loop);
    region_adopt(builder->group->region, var, level ? scope_level(level->scope) + 1 : 0);
    return var;
}

void pin_private(Group *group, const Expr *place) {
    const Var *var = root_variable(place);
    Private *private = var ? map_get(&group->private_of, var) : NULL;
    if (private)
    private->is_pinned = true;
}

static int level_of(const Builder *builder, const Expr *expr) {
    return region_expr_level(builder->group->region, expr);
}

// ---- Simple statements

// An array with run-time bounds is no value that the scheduler could keep, so it is copied here.
static bool copies_first(Builder *builder, Stmt *stmt, const Access *store) {
    Expr *value = stmt->assign.value;
    Access load = {value, USE_READ, builder->scope, value->span};
    if (!type_is_dynamic(value->type) ||
        !may_conflict(builder->group->region, builder->scope, &load, store, BY_TWO_PROCESSES))
        return false;
    Saved saved = {.arena = builder->group->arena};
    stmt->assign.value = save_value(&saved, "copy", value);
    region_adopt(builder->group->region, saved.vars.items[0], scope_level(builder->scope));
    PUSH(saved.arena, &saved.body, stmt);
    add_stmt(builder, stmt_block(saved.arena, saved.vars, saved.body));
    return true;
}

static void add_assignment(Builder *builder, Stmt *stmt) {
    Group *group = builder->group;
    const Expr *target = stmt->assign.target;
    int value_level =
        (int)wide_min(level_of(builder, stmt->assign.value), scope_level(builder->scope));
    Access store = {target, USE_WRITE, builder->scope, target->span};
    if (builder->all_active && level_of(builder, target) == 0 && value_level == 0) {
        add_step(builder, RUN_ONCE, stmt)->step.is_patient = true;
    } else if (copies_first(builder, stmt, &store)) {
        return;
    } else if (may_collide(group->region, &store, value_level)) { // equal values need no winner
        add_colliding_store(builder, stmt);
    } else {
        add_step(builder, RUN_PARALLEL, stmt);
        Private *private =
            target->kind == EXPR_VAR ? map_get(&group->private_of, target->var) : NULL;
        if (private)
        private->definition = stmt;
    }
}

static void add_call(Builder *builder, Stmt *stmt) {
    const Expr *call = stmt_call(stmt);
    Footprint footprint = new_footprint(builder);
    footprint_add_call(&footprint, call, builder->scope);
    Access pair[2];
    bool is_foreign = call->call.callee->kind == EXPR_PROC && call->call.callee->proc->foreign;
    bool interferes = footprint.traits & (TRAIT_NEEDS_GROUP | TRAIT_ORDERS) ||
                      find_conflict(builder->group->region, builder->scope, &footprint, pair);
    if (interferes && is_foreign)
        add_step(builder, RUN_ORDERED, stmt);
    else if (interferes)
        add_group_call(builder, stmt);
    else if (stmt->kind == STMT_ASSIGN)
        add_assignment(builder, stmt);
    else
        add_step(builder, RUN_PARALLEL, stmt);
}

// ---- Branches and blocks

static void evaluate_once(Builder *builder, Node *level, const char *name, Expr **expr) {
    Arena *arena = builder->group->arena;
    Var *var = add_scratch(builder, level, name, (*expr)->type);
    add_stmt(builder, stmt_set(arena, var, *expr));
    *expr = expr_var(arena, var);
}

static void add_branch(Builder *builder, Stmt *stmt) {
    Expr **head = stmt_expr(stmt, 0);
    bool is_uniform = builder->all_active && level_of(builder, *head) == 0;
    if (is_uniform && !region_is_invariant(builder->group->region, *head))
        evaluate_once(builder, NULL, "choice", head);
    Node *node = add_node(builder, NODE_BRANCH, stmt);
    node->branch.is_uniform = is_uniform;
    FOR_EACH_BODY (body, stmt) {
        Builder inner = enter(builder, node);
        inner.all_active = is_uniform;
        add_body(&inner, *body);
    }
}

static Node *level_at(const Builder *builder, int level) {
    Node *node = builder->level;
    while (node && scope_level(node->scope) >= level)
        node = enclosing(node, NODE_LEVEL);
    return node;
}

// A temporary starts as zero just once, and has no room for bounds of its own.
static bool needs_entry_code(const Builder *builder, const Var *var) {
    return type_is_dynamic(var->type) || (!region_assigns_first(builder->group->region, var) &&
                                          (builder->loop || !type_starts_as_zero(var->type)));
}

static bool block_needs_node(const Builder *builder, const Stmt *block) {
    FOR_EACH (var, block->block.vars)
        if (region_level(builder->group->region, *var) > 0 && needs_entry_code(builder, *var))
            return true;
    return false;
}

static void declare(Builder *builder, const Stmt *block, Node *node) {
    FOR_EACH (var, block->block.vars) {
        Node *level = level_at(builder, region_level(builder->group->region, *var));
        Private *private = add_private(builder->group, *var, level, builder->loop);
        private->block = level && needs_entry_code(builder, *var) ? node : NULL;
        private->is_pinned = (*var)->is_exposed;
    }
}

static void add_block(Builder *builder, Stmt *stmt) {
    if (!block_needs_node(builder, stmt)) {
        declare(builder, stmt, NULL);
        add_body(builder, stmt->block.body);
        return;
    }
    Node *node = add_node(builder, NODE_BLOCK, stmt);
    declare(builder, stmt, node);
    Builder inner = enter(builder, node);
    add_body(&inner, stmt->block.body);
}

// ---- Loops

static Builder enter_loop(Builder *builder, Stmt *original, Stmt *head) {
    Node *node = add_node(builder, NODE_LOOP, head);
    node->loop.reason = *(Reason *)map_get(&builder->group->loop_reasons, original);
    node->loop.footprint = new_footprint(builder);
    footprint_add_stmt(&node->loop.footprint, original, builder->scope);
    Builder inner = enter(builder, node);
    inner.loop = node;
    return inner;
}

// The loop runs until a round in which no process is still in it:
//
//   REPEAT
//     active := (firstRound OR active) AND condition;
//     IF active THEN INC(running); body END
//   UNTIL running = 0
static void add_shrinking_loop(Builder *builder, Stmt *stmt) {
    Arena *arena = builder->group->arena;
    Var *active = add_scratch(builder, builder->level, "active", &type_boolean);
    Var *first_round = add_scratch(builder, NULL, "firstRound", &type_boolean);
    Var *running = add_scratch(builder, NULL, "running", &type_longint);
    Expr *goes_on = expr_copy(arena, stmt->loop.condition);
    Expr *enters = expr_binary(arena, OP_OR, expr_var(arena, first_round), expr_var(arena, active));
    enters->span = stmt->span;
    Stmt *vote = NEW(arena, Stmt, .kind = STMT_COMBINE, .span = stmt->span,
                     .combine = {COMBINE_INC, expr_var(arena, running), expr_whole(arena, 1)});
    Body round = {0};
    if (stmt->kind == STMT_WHILE) {
        enters = expr_binary(arena, OP_AND, enters, goes_on);
        PUSH(arena, &round, vote);
    }
    body_append(arena, &round, stmt->loop.body);
    if (stmt->kind == STMT_REPEAT) {
        PUSH(arena, &round, stmt_set(arena, active, expr_not(arena, goes_on)));
        PUSH(arena, &round,
             stmt_if(arena, expr_var(arena, active), body_of(arena, vote), (Body){0}));
    }

    add_step(builder, RUN_ONCE, stmt_set(arena, first_round, expr_boolean(arena, true)));
    Expr *is_over = expr_binary(arena, OP_EQUAL, expr_var(arena, running), expr_whole(arena, 0));
    Builder inner = enter_loop(
        builder, stmt,
        NEW(arena, Stmt, .kind = STMT_REPEAT, .span = stmt->span, .loop = {.condition = is_over}));
    inner.loop->loop.reason = (Reason){REASON_CONTROL, "", stmt->span, stmt->span};
    add_step(&inner, RUN_ONCE, stmt_set(arena, running, expr_whole(arena, 0)));
    add_step(&inner, RUN_PARALLEL, stmt_set(arena, active, enters));
    add_stmt(&inner, stmt_if(arena, expr_var(arena, active), round, (Body){0}));
    add_step(&inner, RUN_ONCE, stmt_set(arena, first_round, expr_boolean(arena, false)));
}

static void add_loop(Builder *builder, Stmt *stmt) {
    if (!map_get(&builder->group->loop_reasons, stmt)) {
        add_step(builder, RUN_PARALLEL, stmt);
    } else if (stmt->kind == STMT_FOR ||
               (builder->all_active && level_of(builder, stmt->loop.condition) == 0)) {
        Builder inner = enter_loop(builder, stmt, stmt);
        add_body(&inner, *stmt_body(stmt, 0));
    } else {
        add_shrinking_loop(builder, stmt);
    }
}

// ---- FORALLs

static Expr *process_count(Arena *arena, const Stmt *forall) {
    Expr *count = expr_whole(arena, 1);
    FOR_EACH (index, forall->forall.indices)
        count = expr_times(arena, count, expr_extent(arena, index->low, index->high));
    return count;
}

// `outer` numbers the parent among the parents.
static Expr *process_number(Arena *arena, const Stmt *forall, Expr *outer) {
    FOR_EACH (index, forall->forall.indices) {
        Expr *offset =
            expr_minus(arena, expr_convert(arena, &type_longint, expr_var(arena, index->var)),
                       expr_copy(arena, index->low));
        outer =
            outer ? expr_plus(arena,
                              expr_times(arena, outer, expr_extent(arena, index->low, index->high)),
                              offset)
                  : offset;
    }
    return outer;
}

// A bound that may fail can be evaluated before the group starts, if the group is sure to get to
// it.
static bool evaluate_up_front(Builder *builder, Expr **bound) {
    Group *group = builder->group;
    for (const Node *node = builder->parent; node; node = node->parent)
        if (node->kind != NODE_BLOCK && (node->kind != NODE_LEVEL || node->level.is_ragged))
            return false;
    Var *var = var_new(group->arena, VAR_LOCAL, "bound", (*bound)->type);
    Stmt *stmt = stmt_set(group->arena, var, *bound);
    for (const Node *level = builder->level; level; level = enclosing(level, NODE_LEVEL))
        stmt = stmt_if(group->arena, has_processes(group->arena, level->stmt),
                       body_of(group->arena, stmt), (Body){0});
    PUSH(group->arena, &group->bounds, var);
    PUSH(group->arena, &group->preamble, stmt);
    *bound = expr_var(group->arena, var);
    return true;
}

// Makes the bounds safe to evaluate again and again. Returns whether they are invariant.
static bool settle_bounds(Builder *builder, Stmt *forall) {
    const Region *region = builder->group->region;
    bool is_rectangular = true;
    FOR_EACH_EXPR (bound, forall) {
        if (region_is_invariant(region, *bound) &&
            (!may_fail(*bound) || evaluate_up_front(builder, bound)))
            continue;
        is_rectangular = false;
        if (!region_is_stable(region, *bound) || may_fail(*bound))
            evaluate_once(builder, builder->level, bound_at % 2 ? "high" : "low", bound);
    }
    return is_rectangular;
}

Expr *family_of(Builder *builder) {
    Arena *arena = builder->group->arena;
    Member *member = &builder->level->level.member;
    if (!member->family) {
        Var *family =
            add_scratch(builder, enclosing(builder->level, NODE_LEVEL), "family", &type_char);
        member->family = expr_address(arena, expr_var(arena, family));
        pin_private(builder->group, member->family->operand);
    }
    return expr_copy(arena, member->family);
}

static Runner parent_runner(const Builder *builder) {
    return builder->level ? RUN_PARALLEL : RUN_ONCE;
}

static Expr *open_output(Builder *builder, const Stmt *forall) {
    Arena *arena = builder->group->arena;
    Footprint footprint = new_footprint(builder);
    footprint_add_stmt(&footprint, forall, builder->scope);
    if (!(footprint.traits & TRAIT_PRINTS))
        return NULL;
    Var *outputs = add_scratch(builder, builder->level, "outputs", &type_address);
    Expr *open = expr_intrinsic(arena, INTRINSIC_OPEN_OUTPUT, process_count(arena, forall));
    open->span = forall->span;
    add_step(builder, parent_runner(builder), stmt_set(arena, outputs, open));
    return expr_var(arena, outputs);
}

// The statements of a level, with those of plain blocks spliced in.
static void gather(Builder *builder, Body body, Body *out) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_BLOCK && !block_needs_node(builder, *stmt)) {
            declare(builder, *stmt, NULL);
            gather(builder, (*stmt)->block.body, out);
        } else {
            PUSH(builder->group->arena, out, *stmt);
        }
    }
}

// Where siblings end by all doing the same, as in `y[i] := REDUCE(...)`, their parent can do it.
static Body take_common_ending(const Builder *inner, Body *body) {
    size_t start = body->count;
    for (; start > 0; start--) {
        const Stmt *last = body->items[start - 1];
        if (last->kind != STMT_ASSIGN ||
            level_of(inner, last->assign.target) >= inner->scope->level ||
            level_of(inner, last->assign.value) >= inner->scope->level)
            break;
    }
    size_t count = body->count - start;
    Body ending = {count ? body->items + start : NULL, count, count};
    body->count = start;
    return ending;
}

static bool is_always_empty(const Stmt *forall) {
    FOR_EACH (index, forall->forall.indices)
        if (index->low->kind == EXPR_NUMBER && index->high->kind == EXPR_NUMBER &&
            index->low->number > index->high->number)
            return true;
    return false;
}

static bool is_never_reached(const Builder *builder) {
    if (!builder->scope || builder->all_active)
        return false;
    Question *question = question_begin(builder->group->region, NULL, false);
    assume_reached(question, 0, builder->scope);
    return !question_is_possible(question);
}

static void add_level(Builder *builder, Stmt *stmt) {
    Arena *arena = builder->group->arena;
    const Member *listed = builder->level ? NULL : builder->group->listed;
    bool is_ragged = !settle_bounds(builder, stmt);
    if (is_always_empty(stmt) || is_never_reached(builder))
        return;
    Member member = listed ? *listed
                           : (Member){.position = process_number(arena, stmt, NULL),
                                      .outputs = open_output(builder, stmt)};
    const Expr *parent_rank = builder->level ? builder->level->level.member.rank : NULL;
    if (!is_ragged && (parent_rank || !builder->level))
        member.rank =
            process_number(arena, stmt, parent_rank ? expr_copy(arena, parent_rank) : NULL);

    Node *node = add_node(builder, NODE_LEVEL, stmt);
    node->level.is_ragged = is_ragged;
    node->level.is_uniform = builder->all_active && !is_ragged;
    node->level.member = member;
    Builder inner = enter(builder, node);
    inner.level = node;
    inner.all_active = node->level.is_uniform;
    Body body = {0};
    gather(&inner, stmt->forall.body, &body);
    Body ending = builder->level ? take_common_ending(&inner, &body) : (Body){0};
    add_body(&inner, body);

    if (member.outputs && !listed) {
        Expr *close =
            expr_intrinsic(arena, INTRINSIC_CLOSE_OUTPUT, expr_copy(arena, member.outputs));
        add_step(builder, parent_runner(builder), stmt_eval(arena, close));
    }
    if (ending.count)
        add_stmt(builder, stmt_if(arena, has_processes(arena, stmt), ending, (Body){0}));
}

// The whole group evaluates the bounds before any child runs.
static void add_asynchronous(Builder *builder, Stmt *stmt) {
    FOR_EACH_EXPR (bound, stmt)
        if (!region_is_stable(builder->group->region, *bound))
            evaluate_once(builder, builder->level, bound_at % 2 ? "high" : "low", bound);
    add_step(builder, RUN_PARALLEL, stmt);
}

void add_stmt(Builder *builder, Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_EVAL:
        if (stmt_call(stmt) && stmt_call(stmt)->kind == EXPR_CALL)
            add_call(builder, stmt);
        else if (stmt->kind == STMT_EVAL)
            add_step(builder, RUN_PARALLEL, stmt);
        else if (stmt->assign.value->kind == EXPR_COLLECTIVE)
            add_collective(builder, stmt);
        else
            add_assignment(builder, stmt);
        break;
    case STMT_IF:
    case STMT_CASE: add_branch(builder, stmt); break;
    case STMT_WHILE:
    case STMT_REPEAT:
    case STMT_LOOP:
    case STMT_FOR: add_loop(builder, stmt); break;
    case STMT_BLOCK: add_block(builder, stmt); break;
    case STMT_FORALL:
        if (stmt->forall.mode == FORALL_SYNC)
            add_level(builder, stmt);
        else
            add_asynchronous(builder, stmt);
        break;
    case STMT_COMBINE:
    case STMT_TRAP:
    case STMT_EXIT: // the last three cannot stand here
    case STMT_RETURN:
    case STMT_CONTRIBUTE: add_step(builder, RUN_PARALLEL, stmt); break;
    }
}

static void add_body(Builder *builder, Body body) {
    FOR_EACH (stmt, body)
        add_stmt(builder, *stmt);
}

void build_steps(Group *group) {
    add_level(&(Builder){.group = group, .all_active = true}, group->forall);
}
