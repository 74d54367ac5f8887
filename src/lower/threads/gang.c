// Turns a FORALL inside out around its processes' loops:
//
//   for each process: s := 0; FOR k ... DO s := s + a[i,k] * b[k,j] END; c[i,j] := s
//
// becomes a loop over the gang that clears s, the FOR with a loop over the gang inside it, and a
// loop over the gang that stores c.
#include "lower/threads/gang.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/threads/strips.h"

enum {
    STREAMING_SIZE = 512, // long enough to stream along rows, and its arrays stay in the cache
    MASKED_SIZE = 32,     // enough to hide latencies, and few wait for the slowest
    SHORTEST_RANGE = 4,
};

static bool is_own_node(Expr *expr, void *context) {
    const Gang *gang = context;
    if (expr->kind == EXPR_VAR)
        return !var_set_has(&gang->common, expr->var) && !region_is_invariant(gang->region, expr);
    return expr->kind == EXPR_DEREF || expr->kind >= EXPR_CALL;
}

static bool is_common(const Gang *gang, const Expr *expr) {
    return !search_expr(&(Search){.expr = is_own_node, .context = (void *)gang}, (Expr *)expr);
}

// Whether neighbouring processes use neighbouring elements.
static bool is_in_step(const Gang *gang, const Expr *subscript) {
    if (subscript->kind == EXPR_CHECK)
        return is_in_step(gang, subscript->check.value);
    if (subscript->kind != EXPR_BINARY || subscript->binary.op > OP_SUBTRACT)
        return is_variable(subscript, gang->index);
    const Expr *left = subscript->binary.left;
    const Expr *right = subscript->binary.right;
    return is_common(gang, right)
               ? is_in_step(gang, left)
               : subscript->binary.op == OP_ADD && is_common(gang, left) && is_in_step(gang, right);
}

// Fields of small records lie close enough together.
static bool hinders_expr(Expr *expr, void *context) {
    const Gang *gang = context;
    if (expr->kind == EXPR_INDEX)
        return !is_common(gang, expr->index.index) &&
               !(expr->type->kind != TYPE_ARRAY && is_in_step(gang, expr->index.index));
    return (expr->kind == EXPR_DEREF && !region_is_one_place(gang->region, expr)) ||
           expr->kind == EXPR_INTRINSIC;
}

static bool is_common_definition(const Gang *gang, const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
           region_definition(gang->region, stmt->assign.target->var) &&
           is_common(gang, stmt->assign.value) && !may_fail(stmt->assign.value);
}

static bool is_common_loop(const Gang *gang, const Stmt *stmt) {
    return stmt->kind == STMT_FOR && is_common(gang, stmt->count.from) &&
           is_common(gang, stmt->count.to) && !may_fail(stmt->count.from);
}

static bool is_loop_or_jump(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind >= STMT_EXIT;
}

static bool has_only_scalars(const Stmt *block) {
    FOR_EACH (var, block->block.vars)
        if ((!type_is_ordinal((*var)->type) && (*var)->type->kind != TYPE_REAL) ||
            (*var)->is_exposed)
            return false;
    return !block->block.label;
}

// Finds what is common. False if a gang would not pay.
static bool survey(Gang *gang, Body body, bool in_loop) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (is_common_definition(gang, stmt)) {
            var_set_add(gang->arena, &gang->common, stmt->assign.target->var);
        } else if (is_common_loop(gang, stmt)) {
            var_set_add(gang->arena, &gang->common, stmt->count.var);
            gang->has_common_loop = true;
            if (!survey(gang, stmt->count.body, true))
                return false;
        } else if (stmt->kind == STMT_BLOCK) {
            if (!has_only_scalars(stmt) || !survey(gang, stmt->block.body, in_loop))
                return false;
        } else if (!in_loop && can_mask(gang, stmt)) {
            gang->has_masked_loop = true;
        } else if (in_loop
                       ? search_stmt(&(Search){is_loop_or_jump, hinders_expr, gang, false}, stmt)
                       : stmt_has_kind(stmt, STMT_FOR) || stmt_has_kind(stmt, STMT_FORALL)) {
            return false;
        }
    }
    return true;
}

static bool has_loop(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt);
}

static bool plan_gang(Gang *gang, const Lowering *lowering, const Stmt *forall, Body processes) {
    const ForallIndex *index = &LAST(forall->forall.indices);
    bool is_short = index->low->kind == EXPR_NUMBER && index->high->kind == EXPR_NUMBER &&
                    index->high->number - index->low->number + 1 < SHORTEST_RANGE;
    if (!is_phase(forall) || is_short || !search_body(&(Search){.stmt = has_loop}, processes))
        return false;
    *gang = (Gang){lowering->arena, region_of(lowering, forall), forall, index->var,
                   .rewriter = {.arena = lowering->arena}};
    FOR_EACH (outer, forall->forall.indices)
        if (outer != index)
            var_set_add(gang->arena, &gang->common, outer->var);
    return !(region_traits(gang->region) & ~(unsigned)(TRAIT_FORALL | TRAIT_UNBOUNDED)) &&
           survey(gang, processes, false) && (gang->has_common_loop || gang->has_masked_loop);
}

bool suits_gangs(const Lowering *lowering, const Stmt *forall) {
    Gang gang;
    return plan_gang(&gang, lowering, forall, forall->forall.body);
}

// ---- Turning inside out

Stmt *gang_process_loop(const Gang *gang, Body body) {
    return process_loop(gang->arena, gang->forall, expr_var(gang->arena, gang->lead),
                        expr_var(gang->arena, gang->tail), body);
}

Var *gang_array(Gang *gang, const Var *var, const Type *element) {
    Arena *arena = gang->arena;
    Var *array = map_get(&gang->arrays, var);
    if (array)
        return array;
    array = new_scratch(
        arena, var->name,
        type_array(arena, expr_whole(arena, 0), expr_whole(arena, gang->size - 1), element));
    map_put(arena, &gang->arrays, var, array);
    PUSH(arena, &gang->declared, array);
    Expr *lane = expr_minus(arena, expr_var(arena, gang->index), expr_var(arena, gang->lead));
    rewrite_as(&gang->rewriter, var, expr_index(arena, expr_var(arena, array), lane));
    return array;
}

static void flush(Gang *gang, Body *pending, Body *out) {
    if (pending->count)
        PUSH(gang->arena, out, gang_process_loop(gang, *pending));
    *pending = (Body){0};
}

static bool involves_gang(const Gang *gang, const Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (inner, stmt->block.body)
            if (involves_gang(gang, *inner))
                return true;
    return is_common_loop(gang, stmt) || is_common_definition(gang, stmt) || can_mask(gang, stmt);
}

static void distribute(Gang *gang, Body body, Body *pending, Body *out) {
    Arena *arena = gang->arena;
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (!involves_gang(gang, stmt)) {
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
            Stmt *loop = with_body(arena, stmt, inside);
            PUSH(arena, out, loop);
        } else if (stmt_is_loop(stmt)) {
            Stmt *loop = masked_loop(gang, stmt, pending);
            flush(gang, pending, out);
            PUSH(arena, out, loop);
        } else {
            PUSH(arena, out, stmt); // it reads nothing that the pending statements change
        }
    }
}

typedef struct {
    Arena *arena;
    Map loops; // from a variable to the process loops that use it
} Users;

static bool note_users(Stmt *stmt, void *context) {
    Users *users = context;
    if (stmt->kind != STMT_FOR || !stmt->count.is_process_loop)
        return false;
    VarSet used = variables_in(users->arena, stmt->count.body);
    FOR_EACH (var, used.list) {
        if (!map_get(&users->loops, *var))
            map_put(users->arena, &users->loops, *var, NEW(users->arena, Body, 0));
        PUSH(users->arena, (Body *)map_get(&users->loops, *var), stmt);
    }
    return false;
}

static void house_privates(Gang *gang, Body body) {
    Arena *arena = gang->arena;
    Users users = {.arena = arena};
    search_body(&(Search){.stmt = note_users, .context = &users}, body);
    FOR_EACH (each, gang->privates) {
        Var *var = *each;
        const Body *loops = map_get(&users.loops, var);
        if (var_set_has(&gang->common, var)) {
            PUSH(arena, &gang->declared, var);
        } else if (loops && loops->count == 1 && !map_get(&gang->arrays, var)) {
            Body *inside =
                &loops->items[0]->count.body; // which therefore sets it before it reads it
            *inside = body_of(arena, stmt_declare(arena, var, *inside));
        } else if (loops) {
            gang_array(gang, var, var->type);
        }
    }
}

static Stmt *turn_inside_out(Gang *gang, const Stmt *loop) {
    Arena *arena = gang->arena;
    gang->size = gang->has_masked_loop ? MASKED_SIZE : STREAMING_SIZE;
    gang->lead = var_new(arena, VAR_INDEX, "lead", &type_longint);
    gang->tail = new_scratch(arena, "tail", &type_longint);
    gang->tail->is_bound = true;
    PUSH(arena, &gang->declared, gang->tail);
    Body body =
        body_of(arena, stmt_set(arena, gang->tail,
                                end_of_block(arena, gang->lead, loop->count.to, gang->size)));
    Body pending = {0};
    distribute(gang, loop->count.body, &pending, &body);
    flush(gang, &pending, &body);
    house_privates(gang, body);

    Stmt *block = stmt_block(arena, gang->declared, rewrite_body(&gang->rewriter, body));
    Stmt *gangs =
        stmt_for(arena, gang->lead, loop->count.from, loop->count.to, body_of(arena, block));
    gangs->count.step = gang->size;
    gangs->span = loop->span;
    return gangs;
}

static void form_gang(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Gang gang;
    Stmt **loop = (*slot)->kind == STMT_FORALL ? find_process_loop(*slot) : NULL;
    if (!loop || !plan_gang(&gang, lowering, *slot, (*loop)->count.body))
        return;
    *loop = turn_inside_out(&gang, *loop);
    (*slot)->forall.least_run = STREAMING_SIZE;
    note_optimisation(lowering, *slot,
                      gang.has_masked_loop ? OPTIMISATION_MASKED : OPTIMISATION_GANGED);
}

void form_gangs(Lowering *lowering) {
    transform_statements(lowering, form_gang);
}
