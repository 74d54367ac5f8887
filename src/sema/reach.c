#include "sema/reach.h"

#include "ir/walk.h"

typedef VEC(const void *) Nodes;

// The call graph, backwards. Besides the procedures it has one node, the graph itself, for
// whatever a procedure variable may hold.
typedef struct {
    Arena *arena;
    Map callers; // node -> Nodes
    Nodes waiters, readers;
    const Proc *current;
    const Expr *callee; // of the latest call
} CallGraph;

static void add_edge(CallGraph *graph, const void *caller, const void *callee) {
    Nodes *callers = map_get(&graph->callers, callee);
    if (!callers) {
        callers = NEW(graph->arena, Nodes, 0);
        map_put(graph->arena, &graph->callers, callee, callers);
    }
    PUSH(graph->arena, callers, caller);
}

static bool is_wait(const Expr *expr) {
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic.which == INTRINSIC_WAIT;
}

static bool note_use(Expr *expr, void *context) {
    CallGraph *graph = context;
    if (is_wait(expr))
        PUSH(graph->arena, &graph->waiters, graph->current);
    if (expr->kind == EXPR_CALL) {
        graph->callee = expr->call.callee;
        add_edge(graph, graph->current,
                 graph->callee->kind == EXPR_PROC ? (void *)graph->callee->proc : graph);
    }
    if (expr->kind == EXPR_PROC && expr != graph->callee)
        add_edge(graph, graph, expr->proc);
    return false;
}

// The nodes, and all that call them without going through `barrier`.
static Map with_callers(const CallGraph *graph, Nodes nodes, const void *barrier) {
    Map found = {0};
    while (nodes.count > 0) {
        const void *node = nodes.items[--nodes.count];
        if (node == barrier || map_get(&found, node))
            continue;
        map_put(graph->arena, &found, node, node);
        const Nodes *callers = map_get(&graph->callers, node);
        if (callers)
            FOR_EACH (caller, *callers)
                PUSH(graph->arena, &nodes, *caller);
    }
    return found;
}

Reach find_reach(Checker *c) {
    CallGraph graph = {.arena = c->arena};
    FOR_EACH (proc, c->program->procs) {
        graph.current = *proc;
        if ((*proc)->foreign == FOREIGN_INPUT)
            PUSH(c->arena, &graph.readers, *proc);
        search_body(&(Search){.expr = note_use, .context = &graph}, (*proc)->body);
    }
    // A WAIT excuses a program and input condemns it, so only the former is guessed at.
    Reach reach = {.waiters = with_callers(&graph, graph.waiters, NULL),
                   .readers = with_callers(&graph, graph.readers, &graph)};
    reach.values_wait = map_get(&reach.waiters, &graph);
    return reach;
}

static bool may_wait(Expr *expr, void *context) {
    const Reach *reach = context;
    if (expr->kind != EXPR_CALL)
        return is_wait(expr);
    const Expr *callee = expr->call.callee;
    return callee->kind == EXPR_PROC ? map_get(&reach->waiters, callee->proc) != NULL
                                     : reach->values_wait;
}

bool reaches_wait(const Reach *reach, Stmt *stmt) {
    return search_stmt(&(Search){.expr = may_wait, .context = (void *)reach}, stmt);
}
