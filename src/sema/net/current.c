// Which net is current where. While the text is checked that is a guess, because a procedure comes
// before its calls. Then the flow of control through the whole program decides.
#include "ir/walk.h"
#include "sema/net/state.h"

#include <string.h>

// ---- Guessing

// The second run reads its files again.
static bool is_same_place(Span a, Span b) {
    return a.start == b.start && strcmp(a.source->path, b.source->path) == 0;
}

static Net *hinted_net(const Nets *nets, Span place) {
    FOR_EACH (hint, *nets->hints)
        if (is_same_place((*hint)->place, place))
            FOR_EACH (net, nets->nets)
                if (is_same_place((*net)->origin->span, (*hint)->net))
                    return *net;
    return NULL;
}

Net *guess_current_net(Nets *nets, const Proc *proc, const char *what, Span span) {
    Net *net = hinted_net(nets, span);
    if (!net || !net_is_visible(net, proc))
        net = nets->latest;
    for (size_t k = nets->nets.count; k-- > 0 && !(net && net_is_visible(net, proc));)
        net = nets->nets.items[k];
    if (net && net_is_visible(net, proc))
        return net;
    report_error(nets->diagnostics, span, "%s needs a net, and none can be seen from here", what);
    report_hint(nets->diagnostics, "declare one with DEFNET, and make it current with NET");
    return NULL;
}

// ---- What may be current at a place

typedef struct {
    bool is_reached;
    bool is_callers;    // the net that was current when the procedure was called
    const Net *nets[2]; // two are enough to know that it is not one
} Currency;

typedef struct {
    Currency entry, exit;
    int visited; // in which pass
} Visit;

typedef struct {
    Nets *nets;
    Map cells;  // a loop or Label -> the Currency that flows back or out to it
    Map visits; // Proc -> Visit
    VEC(Proc *) values;
    const Expr *callee; // of the call that is being searched for values
    int pass;
    bool has_grown;
    bool is_judging; // in the last pass
    Map judged;      // the places that have had their message or hint
    Visit *visit;    // of the procedure that is being followed
    const Proc *proc;
} Flow;

static bool join(Currency *into, Currency more) {
    bool grows = (more.is_reached && !into->is_reached) || (more.is_callers && !into->is_callers);
    into->is_reached |= more.is_reached;
    into->is_callers |= more.is_callers;
    for (size_t k = 0; k < 2; k++)
        if (more.nets[k] && more.nets[k] != into->nets[0] && !into->nets[1]) {
            into->nets[into->nets[0] != NULL] = more.nets[k];
            grows = true;
        }
    return grows;
}

// Puts what the caller had in place of the mention of it.
static Currency resolved(Currency currency, Currency callers) {
    if (currency.is_callers) {
        currency.is_callers = false;
        join(&currency, callers);
    }
    return currency;
}

static Currency *cell_of(Flow *flow, const void *key) {
    Arena *arena = flow->nets->arena;
    if (!map_get(&flow->cells, key))
        map_put(arena, &flow->cells, key, NEW(arena, Currency, 0));
    return map_get(&flow->cells, key);
}

// A procedure's own nets end with it, and then the caller's is current again.
static void leave_procedure(Flow *flow, Currency now) {
    Currency outside = {.is_reached = now.is_reached, .is_callers = now.is_callers};
    for (size_t k = 0; k < 2; k++) {
        bool is_own = now.nets[k] && now.nets[k]->owner == flow->proc;
        join(&outside, (Currency){.is_callers = is_own, .nets = {is_own ? NULL : now.nets[k]}});
    }
    flow->has_grown |= join(&flow->visit->exit, outside);
}

// ---- Judging the guesses

static void judge(Flow *flow, const Expr *use, const Net *guess, const char *what, Currency now) {
    Nets *nets = flow->nets;
    const Net *net = now.nets[0];
    if (!now.is_reached || (net == guess && !now.nets[1]))
        return;
    const void *place = use->span.source->text + use->span.start;
    if (map_get(&flow->judged, place))
        return;
    map_put(nets->arena, &flow->judged, place, use);
    if (!net) {
        if (nets->diagnostics->errors > 0) // one of them may have cost a NET
            return;
        report_error(nets->diagnostics, use->span, "no net is current at this %s", what);
        report_hint(nets->diagnostics, "make %s current with NET first", guess->origin->name);
    } else if (now.nets[1]) {
        report_error(nets->diagnostics, use->span,
                     "the compiler cannot tell which net is current at this %s: %s or %s", what,
                     net->origin->name, now.nets[1]->origin->name);
        report_hint(nets->diagnostics, "put a NET before it, on every path");
    } else if (use->intrinsic.which == INTRINSIC_IDENTIFY) {
        report_error(nets->diagnostics, use->span,
                     "IDENTIFY gives a processor to a node of the current net, which is %s, not %s",
                     net->origin->name, guess->origin->name);
    } else if (nets->is_second_run || !net_is_visible(net, flow->proc)) {
        report_error(nets->diagnostics, use->span,
                     "the net %s is current at this %s, but cannot be seen from here",
                     net->origin->name, what);
    } else {
        PUSH(nets->arena, nets->hints,
             NEW(nets->arena, struct NetHint, use->span, net->origin->span));
    }
}

static const Net *net_in(const Flow *flow, const Expr *call, size_t k) {
    const Expr *handle = call->intrinsic.args.items[k];
    return handle->kind == EXPR_VAR ? map_get(&flow->nets->net_of, handle->var) : NULL;
}

static void follow_intrinsic(Flow *flow, const Expr *call, Currency *now) {
    static const char *const uses[INTRINSIC_COUNT] = {[INTRINSIC_BEGIN_PART] = "PARBEGIN",
                                                      [INTRINSIC_IDENTIFY] = "IDENTIFY",
                                                      [INTRINSIC_LOCATE] = "OF"};
    Intrinsic which = call->intrinsic.which;
    if (which == INTRINSIC_HALT) {
        *now = (Currency){0};
    } else if (which == INTRINSIC_OPEN_NET && now->is_reached) {
        *now = (Currency){.is_reached = true, .nets = {net_in(flow, call, 0)}};
    } else if (uses[which] && flow->is_judging) {
        const Net *guess = net_in(flow, call, which == INTRINSIC_LOCATE);
        if (guess)
            judge(flow, call, guess, uses[which], resolved(*now, flow->visit->entry));
    }
}

// ---- Following the program

static void follow_body(Flow *flow, Body body, Currency *now);

// What is current after the call, in the terms of the callee.
static Currency follow_procedure(Flow *flow, const Proc *proc, Currency entry) {
    Arena *arena = flow->nets->arena;
    if (!map_get(&flow->visits, proc))
        map_put(arena, &flow->visits, proc, NEW(arena, Visit, 0));
    Visit *visit = map_get(&flow->visits, proc);
    flow->has_grown |= join(&visit->entry, entry);
    if (visit->visited != flow->pass) {
        Visit *outer_visit = flow->visit;
        const Proc *outer = flow->proc;
        visit->visited = flow->pass;
        flow->visit = visit;
        flow->proc = proc;
        Currency now = {.is_reached = true, .is_callers = true};
        follow_body(flow, proc->body, &now);
        leave_procedure(flow, now);
        flow->visit = outer_visit;
        flow->proc = outer;
    }
    return visit->exit;
}

static void follow_call(Flow *flow, const Expr *callee, Currency *now) {
    Currency entry = resolved(*now, flow->visit->entry);
    if (callee->kind == EXPR_PROC) {
        *now = resolved(follow_procedure(flow, callee->proc, entry), *now);
        return;
    }
    Currency after = {0};
    FOR_EACH (proc, flow->values)
        if (type_same_signature((*proc)->type, callee->type))
            join(&after, resolved(follow_procedure(flow, *proc, entry), *now));
    if (after.is_reached)
        *now = after;
}

static void follow_expr(Flow *flow, const Expr *expr, Currency *now) {
    bool may_skip =
        expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR);
    FOR_EACH_OPERAND (operand, expr) {
        Currency before = *now;
        follow_expr(flow, *operand, now);
        if (may_skip && operand_at == 1)
            join(now, before);
    }
    if (expr->kind == EXPR_INTRINSIC)
        follow_intrinsic(flow, expr, now);
    else if (expr->kind == EXPR_CALL && now->is_reached)
        follow_call(flow, expr->call.callee, now);
}

static void follow_exprs(Flow *flow, const Stmt *stmt, Currency *now) {
    FOR_EACH_EXPR (expr, stmt)
        follow_expr(flow, *expr, now);
}

static void follow_arms(Flow *flow, const Stmt *stmt, Currency *now) {
    const Expr *condition = stmt->kind == STMT_IF ? stmt->branch.condition : NULL;
    Currency after = {0};
    FOR_EACH_BODY (arm, stmt) {
        bool is_dead = condition
                           ? condition->kind == EXPR_NUMBER && condition->number == (Wide)arm_at
                           : stmt->checked && arm == &stmt->select.otherwise;
        Currency inside = is_dead ? (Currency){0} : *now;
        follow_body(flow, *arm, &inside);
        join(&after, inside);
    }
    *now = after;
}

static bool surely_runs(const Stmt *loop) {
    if (loop->kind != STMT_FOR)
        return loop->kind != STMT_WHILE;
    const Expr *from = loop->count.from;
    const Expr *to = loop->count.to;
    return from->kind == EXPR_NUMBER && to->kind == EXPR_NUMBER &&
           (loop->count.step > 0 ? from->number <= to->number : from->number >= to->number);
}

static void follow_loop(Flow *flow, const Stmt *loop, Currency *now) {
    Currency *back = cell_of(flow, loop);
    if (loop->kind == STMT_FOR)
        follow_exprs(flow, loop, now);
    join(now, *back);
    if (loop->kind == STMT_WHILE)
        follow_exprs(flow, loop, now);
    Currency head = *now;
    follow_body(flow, *stmt_body(loop, 0), now);
    if (loop->kind == STMT_REPEAT)
        follow_exprs(flow, loop, now);
    flow->has_grown |= join(back, *now);
    if (loop->kind == STMT_LOOP)
        *now = loop->loop.label ? *cell_of(flow, loop->loop.label) : (Currency){0};
    else if (!surely_runs(loop))
        *now = head;
}

static void follow_stmt(Flow *flow, const Stmt *stmt, Currency *now) {
    bool is_loop = stmt->kind >= STMT_WHILE && stmt->kind <= STMT_FOR;
    if (!is_loop)
        follow_exprs(flow, stmt, now);
    Currency inside = *now; // no process can change it
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_COMBINE:
    case STMT_EVAL:
    case STMT_CONTRIBUTE: return;
    case STMT_IF:
    case STMT_CASE: follow_arms(flow, stmt, now); return;
    case STMT_WHILE:
    case STMT_REPEAT:
    case STMT_LOOP:
    case STMT_FOR: follow_loop(flow, stmt, now); return;
    case STMT_BLOCK:
        follow_body(flow, stmt->block.body, now);
        if (stmt->block.label)
            join(now, *cell_of(flow, stmt->block.label));
        return;
    case STMT_FORALL: follow_body(flow, stmt->forall.body, &inside); return;
    case STMT_EXIT: join(cell_of(flow, stmt->exit), *now); break;
    case STMT_RETURN: leave_procedure(flow, *now); break;
    case STMT_TRAP: break;
    }
    *now = (Currency){0};
}

static void follow_body(Flow *flow, Body body, Currency *now) {
    FOR_EACH (stmt, body)
        follow_stmt(flow, *stmt, now);
}

static bool note_value(Expr *expr, void *context) {
    Flow *flow = context;
    if (expr->kind == EXPR_CALL)
        flow->callee = expr->call.callee;
    if (expr->kind == EXPR_PROC && expr != flow->callee && !map_get(&flow->judged, expr->proc)) {
        map_put(flow->nets->arena, &flow->judged, expr->proc, expr);
        PUSH(flow->nets->arena, &flow->values, expr->proc);
    }
    return false;
}

bool confirm_current_nets(Nets *nets) {
    Flow flow = {.nets = nets, .has_grown = true};
    FOR_EACH (proc, nets->program->procs)
        search_body(&(Search){.expr = note_value, .context = &flow}, (*proc)->body);
    flow.judged = (Map){0};
    while (!flow.is_judging) {
        flow.is_judging = !flow.has_grown;
        flow.has_grown = false;
        flow.pass++;
        follow_procedure(&flow, nets->program->main, (Currency){.is_reached = true});
    }
    return nets->is_second_run || nets->hints->count == 0;
}
