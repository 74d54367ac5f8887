// Turns a part, with its phases and the serial code between them, into the one process of a FORALL
// that every host runs. So a part takes one order, however many rounds it has. Under MPI the
// process also takes in the FOR loops that hold nothing but parts and assignments of scalars.
#include "lower/net/hosts.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/query.h"
#include "lower/rewrite.h"

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Map *parts;
    const LoweredPart *part; // the latest
    Var *net;
    VarSet variables; // their handles
    VarSet carried;   // those of them that lowering has made
    Body before;      // what serial code does first
    Vars edges;       // of the host's tile: low and high for each axis
    Var *is_sure, *may_print;
} Host;

static Stmt *call_at(const Host *host, Expr *call) {
    call->span = host->part->origin->span;
    return stmt_eval(host->arena, call);
}

static Stmt *take_first(Body *body) {
    body->count--;
    body->capacity--;
    return *body->items++;
}

// ---- Phases

typedef struct {
    const Expr *point;
    bool is_sure;
} Arrivals;

static bool note_arrival(Expr *expr, void *context) {
    Arrivals *arrivals = context;
    if (is_intrinsic(expr, INTRINSIC_SENDING))
        arrivals->is_sure &= expr->intrinsic.args.items[1]->kind == EXPR_NUMBER;
    if (is_intrinsic(expr, INTRINSIC_ARRIVE)) {
        const Expr *point = expr->intrinsic.args.items[0];
        arrivals->is_sure &= !arrivals->point || arrivals->point->number == point->number;
        arrivals->point = point;
    }
    return false;
}

// Even nodes that do not keep step agree if the phase has only one way to end.
static bool is_sure(const Host *host, Stmt *phase) {
    Arrivals arrivals = {.is_sure = true};
    search_stmt(&(Search){.expr = note_arrival, .context = &arrivals}, phase);
    return host->part->keeps_step || arrivals.is_sure;
}

static bool note_variable(Expr *expr, void *context) {
    Host *host = context;
    if (is_intrinsic(expr, INTRINSIC_OWN))
        var_set_add(host->arena, &host->variables, expr->intrinsic.args.items[0]->var);
    return false;
}

static Expr *edge(Host *host, size_t axis, bool is_high, Expr *bound) {
    while (host->edges.count < 2 * (axis + 1))
        PUSH(host->arena, &host->edges, new_scratch(host->arena, "edge", &type_longint));
    return expr_binary(host->arena, is_high ? OP_MIN : OP_MAX, bound,
                       expr_var(host->arena, host->edges.items[2 * axis + is_high]));
}

static void keep_to_own_nodes(Host *host, Stmt *phase) {
    Arena *arena = host->arena;
    for (size_t axis = 0; axis < phase->forall.indices.count; axis++) {
        ForallIndex *index = &phase->forall.indices.items[axis];
        index->low = edge(host, axis, false, index->low);
        index->high = edge(host, axis, true, index->high);
    }
    Body *frame = &phase->forall.body.items[0]->block.body;
    Exprs args = take_first(frame)->value->intrinsic.args;
    Expr *is_own = expr_intrinsic(arena, INTRINSIC_ENTER_HOSTED_NODE, args.items[0], args.items[1]);
    host->net = args.items[0]->var;
    phase->forall.body = body_of(arena, stmt_if(arena, is_own, phase->forall.body, (Body){0}));
    search_stmt(&(Search){.expr = note_variable, .context = host}, phase);
}

static Stmt *hosted_phase(Host *host, Stmt *phase) {
    Arena *arena = host->arena;
    bool may_print = footprint_of(host->lowering, phase).traits & TRAIT_PRINTS;
    Body body = body_of(arena, phase);
    PUSH(arena, &body, stmt_set(arena, host->is_sure, expr_whole(arena, is_sure(host, phase))));
    PUSH(arena, &body, stmt_set(arena, host->may_print, expr_whole(arena, may_print)));
    keep_to_own_nodes(host, phase);
    return stmt_block(arena, (Vars){0}, body);
}

static void host_phases(Host *host, Body body) {
    Arena *arena = host->arena;
    FOR_EACH (slot, body) {
        if ((*slot)->kind == STMT_FORALL) {
            *slot = hosted_phase(host, *slot);
            continue;
        }
        FOR_EACH_EXPR (expr, *slot)
            if (is_intrinsic(*expr, INTRINSIC_EXCHANGE))
                *expr = expr_intrinsic(
                    arena, INTRINSIC_EXCHANGE_HOSTED, (*expr)->intrinsic.args.items[0],
                    expr_var(arena, host->is_sure), expr_var(arena, host->may_print));
        FOR_EACH_BODY (inner, *slot)
            host_phases(host, *inner);
    }
}

// ---- Parts, and loops of them

// Serial code goes on making the carried variables, which comes before the first phase.
static Stmt *hosted_part(Host *host, Stmt *stmt) {
    host->part = map_get(host->parts, stmt);
    if (stmt->kind == STMT_FORALL) {
        keep_to_own_nodes(host, stmt);
        return stmt;
    }
    Body *body = &stmt->block.body;
    while (body->items[0]->kind != STMT_FORALL) {
        Stmt *opening = take_first(body);
        PUSH(host->arena, &host->before, opening);
        var_set_add(host->arena, &host->carried, opening->branch.condition->binary.left->var);
    }
    host_phases(host, *body);
    return stmt;
}

static bool stays_home(const LoweredPart *part) {
    return part->origin->part->reason_to_stay;
}

static bool is_beginning(const Stmt *stmt) {
    return is_intrinsic(stmt_call(stmt), INTRINSIC_BEGIN_PART);
}

static bool has_simple_bounds(const Stmt *loop) {
    return is_harmless(loop->count.from) && is_harmless(loop->count.to);
}

static bool needs_first_host(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC ||
           type_is_aggregate(expr->type) || expr->type->kind == TYPE_POINTER;
}

// Each host can do this to its own copy of the variable.
static bool is_scalar_step(Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
           stmt->assign.target->var->kind != VAR_REFERENCE &&
           !search_stmt(&(Search){.expr = needs_first_host}, stmt);
}

static bool is_loop_of_parts(const Host *host, const Stmt *stmt) {
    if (stmt->kind != STMT_FOR || !has_simple_bounds(stmt))
        return false;
    bool has_part = false;
    FOR_EACH (inner, stmt->count.body) {
        const LoweredPart *part = map_get(host->parts, *inner);
        if (part ? stays_home(part) : !is_beginning(*inner) && !is_scalar_step(*inner))
            return false;
        has_part |= part != NULL;
    }
    return has_part;
}

static Stmt *hosted_loop(Host *host, Stmt *loop) {
    Body body = {0};
    FOR_EACH (stmt, loop->count.body)
        if (is_beginning(*stmt))
            PUSH(host->arena, &host->before, *stmt);
        else
            PUSH(host->arena, &body,
                 map_get(host->parts, *stmt) ? hosted_part(host, *stmt) : *stmt);
    loop->count.body = body;
    return loop;
}

static Expr *has_iterations(Arena *arena, const Stmt *loop) {
    return expr_binary(arena, loop->count.step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                       expr_copy(arena, loop->count.from), expr_copy(arena, loop->count.to));
}

// ---- The process

static Stmt *find_twin(Host *host, Rewriter *rewriter, Var *handle, Vars *vars) {
    Arena *arena = host->arena;
    Var *twin = new_scratch(arena, handle->name, &type_address);
    PUSH(arena, vars, twin);
    rewrite_as(rewriter, handle, expr_var(arena, twin));
    return stmt_set(arena, twin, expr_intrinsic(arena, INTRINSIC_TWIN, expr_var(arena, handle)));
}

static Stmt *process_around(Host *host, Stmt *code) {
    Arena *arena = host->arena;
    Rewriter rewriter = {.arena = arena};
    Vars vars = {0};
    Body all = body_of(arena, find_twin(host, &rewriter, host->net, &vars));
    Expr *net = expr_var(arena, vars.items[0]);
    Body joined = {0};
    FOR_EACH (handle, host->variables.list)
        PUSH(arena, &joined, find_twin(host, &rewriter, *handle, &vars));
    for (size_t k = 0; k < host->edges.count; k++) {
        PUSH(arena, &vars, host->edges.items[k]);
        PUSH(arena, &joined,
             stmt_set(arena, host->edges.items[k],
                      expr_intrinsic(arena, INTRINSIC_TILE_EDGE, expr_copy(arena, net),
                                     expr_whole(arena, k / 2), expr_whole(arena, k % 2))));
    }
    PUSH(arena, &vars, host->is_sure);
    PUSH(arena, &vars, host->may_print);
    PUSH(arena, &joined, rewrite_stmt(&rewriter, code));
    PUSH(arena, &joined, call_at(host, expr_intrinsic(arena, INTRINSIC_LEAVE_PART)));
    Expr *joins = call_at(host, expr_intrinsic(arena, INTRINSIC_JOIN_PART, net))->value;
    PUSH(arena, &all, stmt_if(arena, joins, joined, (Body){0}));

    Stmt *forall =
        NEW(arena, Stmt, .kind = STMT_FORALL, .span = host->part->origin->span,
            .forall = {FORALL_PARALLEL, .origin = host->part->origin,
                       .body = body_of(arena, stmt_block(arena, vars, all)), .is_anonymous = true});
    PUSH(arena, &forall->forall.indices,
         (ForallIndex){var_new(arena, VAR_INDEX, "host", &type_longint), expr_whole(arena, 0),
                       expr_whole(arena, 0)});
    return forall;
}

static Body with_preparations(Host *host, Stmt *code) {
    Arena *arena = host->arena;
    Body body = host->before;
    PUSH(arena, &body,
         call_at(host, expr_intrinsic(arena, INTRINSIC_SHARE_NET, expr_var(arena, host->net),
                                      expr_whole(arena, stays_home(host->part)))));
    FOR_EACH (handle, host->variables.list)
        PUSH(arena, &body,
             call_at(host,
                     expr_intrinsic(arena, INTRINSIC_LEND, expr_var(arena, *handle),
                                    expr_var(arena, host->net),
                                    expr_whole(arena, !var_set_has(&host->carried, *handle)))));
    PUSH(arena, &body, process_around(host, code));
    return body;
}

// The simulator's orders take no time, and it is to see the barrier at each PAREND.
static void host_parts_in(Lowering *lowering, const Map *parts, Body body) {
    Arena *arena = lowering->arena;
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        Host host = {lowering, arena, .parts = parts};
        bool is_loop = lowering->program->target == TARGET_MPI && is_loop_of_parts(&host, stmt);
        if (!is_loop && !map_get(parts, stmt)) {
            FOR_EACH_BODY (inner, stmt)
                host_parts_in(lowering, parts, *inner);
            continue;
        }
        host.is_sure = new_scratch(arena, "is_sure", &type_longint);
        host.may_print = new_scratch(arena, "may_print", &type_longint);
        Body hosted = with_preparations(&host, (is_loop ? hosted_loop : hosted_part)(&host, stmt));
        *slot = is_loop ? stmt_if(arena, has_iterations(arena, stmt), hosted, (Body){0})
                        : stmt_block(arena, (Vars){0}, hosted);
    }
}

void host_parts(Lowering *lowering, const Map *parts) {
    FOR_EACH (proc, lowering->program->procs)
        host_parts_in(lowering, parts, (*proc)->body);
}
