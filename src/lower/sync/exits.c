#include "lower/sync/exits.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/query.h"
#include "lower/sequence.h"

typedef struct {
    Arena *arena;
    const Label *label;
    Var *left, *result;
    bool is_tested; // the new code reads `left`
} ExitRemover;

static Body remove_exits(ExitRemover *remover, Body body);

// Whether one more step stays in range. Nothing in the test can overflow.
static Expr *has_room(Arena *arena, Var *next, Expr *last, Wide step) {
    if (step == 1 || step == -1)
        return expr_binary(arena, step > 0 ? OP_LESS : OP_GREATER, expr_var(arena, next),
                           expr_as_whole(arena, last));
    const Type *type = type_base(last->type) == &type_longcard ? &type_longcard : &type_longint;
    Expr *edge = expr_whole(arena, (step > 0 ? type->ordinal.low : type->ordinal.high) + step);
    Expr *exists = expr_binary(arena, step > 0 ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                               expr_as_whole(arena, expr_copy(arena, last)), edge);
    Expr *before_last = expr_minus(arena, last, expr_whole(arena, step));
    return expr_binary(arena, OP_AND, exists,
                       expr_binary(arena, step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                                   expr_var(arena, next), before_last));
}

Stmt *for_as_while(Arena *arena, Stmt *stmt, Stmt **loop) {
    Var *index = stmt->count.var;
    Wide step = stmt->count.step;
    bool is_unsigned = type_base(index->type) == &type_longcard;
    const Type *counter = is_unsigned ? &type_longcard : &type_longint;
    Var *next = new_scratch(arena, "next", counter);
    Var *more = new_scratch(arena, "more", &type_boolean);
    index->kind = VAR_LOCAL;
    index->is_scratch = true;

    Saved start = {.arena = arena};
    Expr *first = save_value(&start, "first", stmt->count.from);
    Expr *last = save_value(&start, "last", stmt->count.to);
    PUSH(arena, &start.body,
         stmt_set(arena, more,
                  expr_binary(arena, step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                              expr_copy(arena, first), expr_copy(arena, last))));
    Expr *from = expr_copy(arena, first);
    from->span = stmt->span;
    Stmt *begin = stmt_set(arena, next, checked_for(arena, counter, from, index->name));
    PUSH(arena, &start.body,
         stmt_if(arena, expr_var(arena, more), body_of(arena, begin), (Body){0}));

    Expr *value = expr_var(arena, next);
    value->span = stmt->span;
    Stmt *advance =
        stmt_set(arena, next, expr_plus(arena, expr_var(arena, next), expr_whole(arena, step)));
    Body body = {0};
    PUSH(arena, &body, stmt_set(arena, index, checked_for(arena, index->type, value, index->name)));
    PUSH(arena, &body, stmt_set(arena, more, has_room(arena, next, last, step)));
    PUSH(arena, &body, stmt_if(arena, expr_var(arena, more), body_of(arena, advance), (Body){0}));
    body_append(arena, &body, stmt->count.body);

    Vars inside = {0};
    PUSH(arena, &inside, index);
    *loop =
        stmt_while(arena, expr_var(arena, more), body_of(arena, stmt_block(arena, inside, body)));
    (*loop)->span = stmt->span;
    PUSH(arena, &start.body, *loop);
    PUSH(arena, &start.vars, next);
    PUSH(arena, &start.vars, more);
    return stmt_block(arena, start.vars, start.body);
}

static bool is_jump(Stmt *stmt, void *context) {
    const ExitRemover *remover = context;
    return remover->label ? stmt->kind == STMT_EXIT && stmt->exit == remover->label
                          : stmt->kind == STMT_RETURN;
}

static bool may_leave(ExitRemover *remover, Stmt *stmt) {
    return search_stmt(&(Search){.stmt = is_jump, .context = remover}, stmt);
}

static bool body_may_leave(ExitRemover *remover, Body body) {
    return search_body(&(Search){.stmt = is_jump, .context = remover}, body);
}

static bool always_leaves(ExitRemover *remover, Body body) {
    if (!body.count)
        return false;
    Stmt *last = LAST(body);
    return last->kind == STMT_BLOCK ? always_leaves(remover, last->block.body)
                                    : is_jump(last, remover);
}

static Expr *has_left(ExitRemover *remover) {
    remover->is_tested = true;
    return expr_var(remover->arena, remover->left);
}

// Makes a loop end once the process has left.
static Stmt *with_early_end(ExitRemover *remover, Stmt *stmt) {
    Arena *arena = remover->arena;
    Stmt *loop = stmt;
    if (stmt->kind == STMT_FOR)
        stmt = for_as_while(arena, stmt, &loop);
    loop->loop.body = remove_exits(remover, loop->loop.body);
    Expr *left = has_left(remover);
    if (loop->kind == STMT_WHILE) {
        loop->loop.condition =
            expr_binary(arena, OP_AND, expr_not(arena, left), loop->loop.condition);
    } else if (loop->kind == STMT_REPEAT) {
        loop->loop.condition = expr_binary(arena, OP_OR, left, loop->loop.condition);
    } else {
        if (!loop->loop.label)
            loop->loop.label = NEW(arena, Label, "loop");
        Stmt *exit = NEW(arena, Stmt, .kind = STMT_EXIT, .exit = loop->loop.label);
        PUSH(arena, &loop->loop.body, stmt_if(arena, left, body_of(arena, exit), (Body){0}));
    }
    return stmt;
}

// In `IF c THEN leave END; rest`, the rest can join the other arm, and needs no flag.
static Body *arm_that_goes_on(ExitRemover *remover, Stmt *stmt) {
    bool parts = stmt->kind == STMT_IF && always_leaves(remover, stmt->branch.then) &&
                 !body_may_leave(remover, stmt->branch.otherwise);
    return parts ? &stmt->branch.otherwise : NULL;
}

static Body remove_exits(ExitRemover *remover, Body body) {
    Arena *arena = remover->arena;
    Body out = {0};
    for (size_t k = 0; k < body.count; k++) {
        Stmt *stmt = body.items[k];
        if (!may_leave(remover, stmt)) {
            PUSH(arena, &out, stmt);
            continue;
        }
        if (is_jump(stmt, remover)) {
            if (stmt->kind == STMT_RETURN && stmt->value)
                PUSH(arena, &out, stmt_set(arena, remover->result, stmt->value));
            PUSH(arena, &out, stmt_set(arena, remover->left, expr_boolean(arena, true)));
            break;
        }
        Body rest = {body.items + k + 1, body.count - k - 1, body.count - k - 1};
        Body *arm = arm_that_goes_on(remover, stmt);
        if (arm)
            body_append(arena, arm, rest);
        if (stmt_is_loop(stmt))
            stmt = with_early_end(remover, stmt);
        else
            FOR_EACH_BODY (inner, stmt)
                *inner = remove_exits(remover, *inner);
        PUSH(arena, &out, stmt);
        if (!arm && rest.count)
            PUSH(arena, &out,
                 stmt_if(arena, expr_not(arena, has_left(remover)), remove_exits(remover, rest),
                         (Body){0}));
        break;
    }
    return out;
}

static bool forget_flag(Stmt *stmt, void *flag) {
    if (stmt->kind == STMT_ASSIGN && mentions(stmt->assign.target, flag))
        *stmt = (Stmt){.kind = STMT_BLOCK};
    return false;
}

static Body after_clearing(Arena *arena, Var *flag, Body body) {
    Body all = body_of(arena, stmt_set(arena, flag, expr_boolean(arena, false)));
    body_append(arena, &all, body);
    return all;
}

Stmt *without_exits(Arena *arena, Body body, const Label *label, Var *result) {
    ExitRemover remover = {arena, label, new_scratch(arena, "left", &type_boolean),
                           .result = result};
    body = remove_exits(&remover, body);
    if (remover.is_tested)
        return stmt_declare(arena, remover.left, after_clearing(arena, remover.left, body));
    search_body(&(Search){.stmt = forget_flag, .context = remover.left}, body);
    return stmt_block(arena, (Vars){0}, body);
}

Stmt *loop_as_repeat(Arena *arena, Stmt *loop) {
    ExitRemover remover = {arena, loop->loop.label,
                           .left = new_scratch(arena, "left", &type_boolean)};
    Body body = remover.label ? remove_exits(&remover, loop->loop.body) : loop->loop.body;
    *loop = (Stmt){.kind = STMT_REPEAT,
                   .span = loop->span,
                   .loop = {.condition = expr_var(arena, remover.left),
                            .body = after_clearing(arena, remover.left, body)}};
    return stmt_declare(arena, remover.left, body_of(arena, loop));
}
