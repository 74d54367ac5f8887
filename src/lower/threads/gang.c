// Turns a FORALL inside out where each process runs the same FOR loop:
//
//   for each process: s := 0; FOR k ... DO s := s + a[i,k] * b[k,j] END; c[i,j] := s
//
// A gang of neighbouring processes takes each iteration together, with an array for each private
// variable. The innermost loop then runs across processes and along memory, so it vectorises, and
// each process still does its own operations in its own order.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/region.h"
#include "lower/rewrite.h"
#include "lower/threads/strips.h"

// Long enough to stream along rows, short enough for its arrays to stay in the first-level cache.
enum { GANG_SIZE = 512 };

typedef struct {
    Arena *arena;
    const Region *region; // of the process loop
    const Stmt *forall;
    Var *index, *lead, *tail; // the gang is the processes [lead..tail]
    VarSet common;            // variables that the whole gang has one value for
    Vars privates;
    Rewriter rewriter;
} Gang;

static bool is_own_node(Expr *expr, void *context) {
    const Gang *gang = context;
    if (expr->kind == EXPR_VAR)
        return !var_set_has(&gang->common, expr->var) && !region_is_invariant(gang->region, expr);
    return expr->kind == EXPR_DEREF || expr->kind >= EXPR_CALL;
}

static bool is_common(const Gang *gang, const Expr *expr) {
    return !search_expr(&(Search){.expr = is_own_node, .context = (void *)gang}, (Expr *)expr);
}

// Whether neighbouring processes use neighbouring elements, or the same one.
static bool is_in_step(const Gang *gang, const Expr *subscript) {
    if (subscript->kind == EXPR_CHECK)
        return is_in_step(gang, subscript->check.value);
    if (subscript->kind != EXPR_BINARY || subscript->binary.op > OP_SUBTRACT)
        return subscript->kind == EXPR_VAR && subscript->var == gang->index;
    const Expr *left = subscript->binary.left;
    const Expr *right = subscript->binary.right;
    return is_common(gang, right)
               ? is_in_step(gang, left)
               : subscript->binary.op == OP_ADD && is_common(gang, left) && is_in_step(gang, right);
}

static bool hinders_expr(Expr *expr, void *context) {
    const Gang *gang = context;
    if (expr->kind == EXPR_INDEX)
        return !is_common(gang, expr->index.index) &&
               !(expr->type->kind != TYPE_ARRAY && is_in_step(gang, expr->index.index));
    return expr->kind == EXPR_DEREF || expr->kind == EXPR_INTRINSIC ||
           (expr->kind == EXPR_CALL && call_traits(region_lowering(gang->region)->effects, expr));
}

static bool is_common_definition(const Gang *gang, const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
           region_definition(gang->region, stmt->assign.target->var) &&
           is_common(gang, stmt->assign.value) && !may_fail(stmt->assign.value);
}

static bool is_common_loop(const Gang *gang, const Stmt *stmt) {
    return stmt->kind == STMT_FOR && !stmt->checked && is_common(gang, stmt->count.from) &&
           is_common(gang, stmt->count.to) && !may_fail(stmt->count.from);
}

static bool is_loop_or_jump(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind >= STMT_EXIT;
}

// Finds what is common and what is private. False if a gang would not pay.
static bool survey(Gang *gang, Body body, bool in_loop) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (is_common_definition(gang, stmt)) {
            var_set_add(gang->arena, &gang->common, stmt->assign.target->var);
        } else if (is_common_loop(gang, stmt)) {
            var_set_add(gang->arena, &gang->common, stmt->count.var);
            if (!survey(gang, stmt->count.body, true))
                return false;
        } else if (stmt->kind == STMT_BLOCK) {
            FOR_EACH (var, stmt->block.vars)
                if (!type_is_ordinal((*var)->type) && (*var)->type->kind != TYPE_REAL)
                    return false;
            if (!survey(gang, stmt->block.body, in_loop))
                return false;
        } else if (in_loop
                       ? search_stmt(&(Search){is_loop_or_jump, hinders_expr, gang, false}, stmt)
                       : stmt_has_kind(stmt, STMT_FOR)) {
            return false;
        }
    }
    return true;
}

// ---- Turning inside out

static void flush(Gang *gang, Body *pending, Body *out) {
    if (pending->count)
        PUSH(gang->arena, out,
             process_loop(gang->arena, gang->forall, expr_var(gang->arena, gang->lead),
                          expr_var(gang->arena, gang->tail), *pending));
    *pending = (Body){0};
}

static bool has_common_part(const Gang *gang, const Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (inner, stmt->block.body)
            if (has_common_part(gang, *inner))
                return true;
    return is_common_loop(gang, stmt) || is_common_definition(gang, stmt);
}

static void distribute(Gang *gang, Body body, Body *pending, Body *out) {
    Arena *arena = gang->arena;
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (!has_common_part(gang, stmt)) {
            PUSH(arena, pending, stmt);
        } else if (stmt->kind == STMT_BLOCK) {
            FOR_EACH (var, stmt->block.vars) {
                PUSH(arena, &gang->privates, *var);
                if (!region_assigns_first(gang->region, *var))
                    PUSH(arena, pending, stmt_set(arena, *var, initial_value(arena, (*var)->type)));
            }
            distribute(gang, stmt->block.body, pending, out);
        } else if (stmt->kind == STMT_FOR) {
            flush(gang, pending, out);
            Body inside = {0};
            distribute(gang, stmt->count.body, pending, &inside);
            flush(gang, pending, &inside);
            stmt->count.body = inside;
            PUSH(arena, out, stmt);
        } else {
            PUSH(arena, out, stmt); // it reads nothing that the pending statements change
        }
    }
}

// For each private variable, the process loops that use it.
static void find_users(Gang *gang, Body body, Map *users) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind != STMT_FOR)
            continue;
        if (!(*stmt)->count.is_process_loop) {
            find_users(gang, (*stmt)->count.body, users);
            continue;
        }
        VarSet used = variables_in(gang->arena, (*stmt)->count.body);
        FOR_EACH (var, used.list) {
            if (!map_get(users, *var))
                map_put(gang->arena, users, *var, NEW(gang->arena, Body, 0));
            PUSH(gang->arena, (Body *)map_get(users, *var), *stmt);
        }
    }
}

// Returns the variables that the gang declares.
static Vars house_privates(Gang *gang, Body body) {
    Arena *arena = gang->arena;
    Map users = {0};
    find_users(gang, body, &users);
    Vars vars = {0};
    FOR_EACH (each, gang->privates) {
        Var *var = *each;
        const Body *loops = map_get(&users, var);
        if (var_set_has(&gang->common, var)) {
            PUSH(arena, &vars, var);
        } else if (loops && loops->count == 1) { // which therefore sets it before it reads it
            Body *inside = &loops->items[0]->count.body;
            *inside = body_of(arena, stmt_declare(arena, var, *inside));
        } else if (loops) {
            PUSH(arena, &vars,
                 new_scratch(arena, var->name,
                             type_array(arena, expr_whole(arena, 0),
                                        expr_whole(arena, GANG_SIZE - 1), var->type)));
            Expr *lane =
                expr_minus(arena, expr_var(arena, gang->index), expr_var(arena, gang->lead));
            rewrite_as(&gang->rewriter, var, expr_index(arena, expr_var(arena, LAST(vars)), lane));
        }
    }
    return vars;
}

static Stmt *turn_inside_out(Gang *gang, const Stmt *loop) {
    Arena *arena = gang->arena;
    Expr *rest = expr_minus(arena, expr_copy(arena, loop->count.to), expr_var(arena, gang->lead));
    Expr *tail = expr_plus(arena, expr_var(arena, gang->lead),
                           expr_binary(arena, OP_MIN, rest, expr_whole(arena, GANG_SIZE - 1)));
    Body body = body_of(arena, stmt_set(arena, gang->tail, tail));
    Body pending = {0};
    distribute(gang, loop->count.body, &pending, &body);
    flush(gang, &pending, &body);
    Vars vars = house_privates(gang, body);
    PUSH(arena, &vars, gang->tail);

    Stmt *gangs =
        stmt_for(arena, gang->lead, loop->count.from, loop->count.to,
                 body_of(arena, stmt_block(arena, vars, rewrite_body(&gang->rewriter, body))));
    gangs->count.step = GANG_SIZE;
    gangs->span = loop->span;
    return gangs;
}

static bool is_short(const ForallIndex *index) {
    enum { SHORTEST = 4 };
    return index->low->kind == EXPR_NUMBER && index->high->kind == EXPR_NUMBER &&
           index->high->number - index->low->number + 1 < SHORTEST;
}

static void form_gang(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    const Stmt *forall = *slot;
    if (forall->kind != STMT_FORALL || forall->forall.mode != FORALL_PARALLEL)
        return;
    const ForallIndex *index = &LAST(forall->forall.indices);
    Stmt **loop = find_process_loop(forall);
    if (index->var->type->kind != TYPE_WHOLE || type_base(index->var->type) == &type_longcard ||
        is_short(index) ||
        !stmt_has_kind(stmt_block(lowering->arena, (Vars){0}, (*loop)->count.body), STMT_FOR))
        return;
    Arena *arena = lowering->arena;
    Gang gang = {arena,
                 region_of(lowering, *loop),
                 forall,
                 index->var,
                 var_new(arena, VAR_INDEX, "lead", &type_longint),
                 new_scratch(arena, "tail", &type_longint),
                 .rewriter = {.arena = arena}};
    if (!region_traits(gang.region) && survey(&gang, (*loop)->count.body, false))
        *loop = turn_inside_out(&gang, *loop);
}

void form_gangs(Lowering *lowering) {
    transform_statements(lowering, form_gang);
}
