#include "lower/graph.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/solver.h"
#include "lower/rewrite.h"
#include "lower/sync/group.h"
#include "lower/sync/inline.h"

typedef VEC(Access) Accesses;

static Accesses accesses_in(const Lowering *lowering, const Region *region, const Stmt *forall) {
    Footprint footprint = footprint_of(lowering, forall);
    Accesses chosen = {0};
    FOR_EACH (access, footprint.accesses)
        if (scope_level(access->scope) > 0 && access->span.source &&
            (access->use & USE_CHANGE ||
             (access->use & USE_READ && region_changes(region, access->place))))
            PUSH(lowering->arena, &chosen, *access);
    return chosen;
}

static void add_edge(Arena *arena, const Region *region, const Access *accesses, size_t from,
                     size_t to, Graph *graph) {
    const Access *a = &accesses[from];
    const Access *b = &accesses[to];
    bool joins = may_conflict(region, NULL, a, b, BY_TWO_PROCESSES);
    if (joins || (from != to && may_conflict(region, NULL, a, b, BY_ONE_PROCESS)))
        PUSH(arena, &graph->edges, (GraphEdge){from, to, reason_for(arena, a, b).kind, joins});
}

static Graph graph_of(Lowering *lowering, const Stmt *original) {
    Stmt *forall = clone_stmt(lowering->arena, original);
    expand_calls(lowering, forall);
    const Region *region = region_of(lowering, forall);
    Accesses accesses = accesses_in(lowering, region, forall);
    size_t count = (size_t)wide_min(accesses.count, GRAPH_ACCESSES);
    Graph graph = {.left_out = accesses.count - count};
    for (size_t to = 0; to < count; to++) {
        const Access *access = &accesses.items[to];
        PUSH(lowering->arena, &graph.accesses,
             (GraphAccess){access->span, access->use & USE_CHANGE});
        for (size_t from = 0; from <= to; from++)
            add_edge(lowering->arena, region, accesses.items, from, to, &graph);
    }
    return graph;
}

static void add_graphs(Lowering *lowering, const Map *wanted, Body body) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind != STMT_FORALL || (*stmt)->forall.mode != FORALL_SYNC) {
            FOR_EACH_BODY (inner, *stmt)
                add_graphs(lowering, wanted, *inner);
            continue;
        }
        Graph *graph = (*stmt)->forall.origin ? map_get(wanted, (*stmt)->forall.origin) : NULL;
        if (graph && graph->accesses.count == 0)
            *graph = graph_of(lowering, *stmt);
    }
}

Graph *dependence_graphs(Program *program) {
    Arena *arena = program->arena;
    Graph *graphs = NEW_ARRAY(arena, Graph, program->foralls.count);
    Map wanted = {0};
    for (size_t k = 0; k < program->foralls.count; k++)
        map_put(arena, &wanted, program->foralls.items[k], &graphs[k]);
    Lowering lowering = {program, arena, &(LowerOptions){0}, &(Report){0},
                         .solver = solver_create(arena)};
    unnest_procedures(&lowering);
    drop_unread_variables(&lowering);
    lowering.effects = analyse_effects(program);
    lowering.aliases = analyse_aliases(program, lowering.effects);
    isolate_constructors_and_collectives(&lowering);
    FOR_EACH (proc, program->procs)
        add_graphs(&lowering, &wanted, (*proc)->body);
    solver_destroy(lowering.solver);
    return graphs;
}
