// The steps in which processes' values meet: REDUCE, SCAN, and stores that may collide.
#include "ir/build.h"
#include "lower/sync/inline.h"
#include "lower/sync/steps.h"

static void name_whole_row(Builder *builder, Expr **use) {
    Private *private = map_get(&builder->group->private_of, (*use)->var);
    private->is_pinned = true;
    PUSH(builder->group->arena, &private->in_rows, use);
}

static void add_contribution(Builder *builder, const Stmt *stmt) {
    const Expr *collective = stmt->assign.value;
    Stmt *contribution =
        NEW(builder->group->arena, Stmt, .kind = STMT_CONTRIBUTE, .checked = collective->checked,
            .span = collective->span,
            .contribute = {collective->collective.op, collective->collective.is_scan,
                           stmt->assign.target, collective->collective.value});
    add_step(builder, RUN_PARALLEL, contribution);
    if (collective->collective.is_scan)
        name_whole_row(builder, &contribution->contribute.target);
}

// The members of a group procedure come from many FORALLs, so each says where it belongs.
static void add_listed_collective(Builder *builder, const Stmt *stmt) {
    Arena *arena = builder->group->arena;
    const Expr *collective = stmt->assign.value;
    Var *value = stmt->assign.target->var;
    Var *family = add_scratch(builder, builder->level, "families", &type_address);
    Var *position = add_scratch(builder, builder->level, "positions", &type_longint);
    family->is_scratch = false; // NIL marks those that are not active
    add_step(builder, RUN_PARALLEL, stmt_set(arena, value, collective->collective.value));
    add_step(builder, RUN_PARALLEL, stmt_set(arena, family, family_of(builder)));
    add_step(builder, RUN_PARALLEL,
             stmt_set(arena, position, expr_copy(arena, builder->level->level.member.position)));

    Expr *combine = expr_intrinsic(
        arena, collective->collective.is_scan ? INTRINSIC_SCAN_FAMILIES : INTRINSIC_REDUCE_FAMILIES,
        expr_whole(arena, collective->collective.op), expr_var(arena, value),
        expr_var(arena, family), expr_var(arena, position));
    combine->span = collective->span;
    combine->checked = collective->checked;
    add_step(builder, RUN_ONCE, stmt_eval(arena, combine))->step.needs_processes = true;
    for (size_t k = 1; k < combine->intrinsic.args.count; k++)
        name_whole_row(builder, &combine->intrinsic.args.items[k]);
}

// NIL loses to every procedure, and is called, with its error, when only it is left.
static void add_first_value(Builder *builder, const Stmt *stmt) {
    Arena *arena = builder->group->arena;
    Var *first = stmt->assign.target->var;
    Expr *is_open =
        expr_binary(arena, OP_EQUAL, expr_var(arena, first), expr_nil(arena, first->type));
    Stmt *claim = stmt_set(arena, first, stmt->assign.value->collective.value);
    add_step(builder, RUN_ONCE, stmt_set(arena, first, expr_nil(arena, first->type)));
    add_step(builder, RUN_ORDERED, stmt_if(arena, is_open, body_of(arena, claim), (Body){0}));
}

void add_collective(Builder *builder, Stmt *stmt) {
    if (stmt->assign.value->collective.op == OP_FIRST)
        add_first_value(builder, stmt);
    else if (builder->level->level.member.identity)
        add_listed_collective(builder, stmt);
    else
        add_contribution(builder, stmt);
}

void add_colliding_store(Builder *builder, Stmt *stmt) {
    Arena *arena = builder->group->arena;
    Expr *target = stmt->assign.target;
    const Expr *rank = builder->level->level.member.rank;
    if (!rank || type_is_dynamic(target->type)) {
        add_step(builder, RUN_ORDERED, stmt);
        return;
    }
    Var *stores = add_scratch(builder, NULL, "stores", &type_address);
    add_step(builder, RUN_ONCE,
             stmt_set(arena, stores, expr_intrinsic(arena, INTRINSIC_OPEN_STORES)));

    Expr *post = expr_intrinsic(arena, INTRINSIC_POST, expr_var(arena, stores),
                                expr_copy(arena, rank), target, stmt->assign.value);
    post->span = stmt->span;
    Node *posting = add_step(builder, RUN_PARALLEL, stmt_eval(arena, post));
    posting->step.is_described = true;
    add_hidden_use(posting, expr_var(arena, stores), USE_READ);
    add_hidden_use(posting, expr_copy(arena, target), USE_NAMED); // for the bounds in its type
    pin_private(builder->group, target);

    Expr *deliver = expr_intrinsic(arena, INTRINSIC_DELIVER, expr_var(arena, stores));
    deliver->span = target->span;
    Node *delivery = add_step(builder, RUN_ONCE, stmt_eval(arena, deliver));
    delivery->step.needs_processes = delivery->step.is_phase = true;
    add_hidden_use(delivery, expr_var(arena, stores), USE_WRITE);
    add_hidden_use(delivery, expr_copy(arena, target), USE_WRITE);
}
