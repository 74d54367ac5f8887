// The call graph, and a summary of each procedure.
#include "lower/analysis/effects.h"

#include "ir/walk.h"
#include "lower/query.h"

typedef struct Vertex {
    Proc *proc;
    Procs alone; // just this procedure
    Summary summary;
    VEC(struct Vertex *) callees;
    bool is_value;
    int number, lowest; // of Tarjan's search for cycles; the number is 0 before it gets here
    bool on_stack;
} Vertex;

struct Effects {
    Arena *arena;
    Map vertices;
    Procs values; // the procedures that are used as values
    Map matches;  // from a procedure type to those of them that have it
    VEC(Vertex *) stack;
    int visited;
};

static Vertex *vertex_of(const Effects *effects, const Proc *proc) {
    return map_get(&effects->vertices, proc);
}

const Summary *summary_of(const Effects *effects, const Proc *proc) {
    return &vertex_of(effects, proc)->summary;
}

unsigned summary_use(const Summary *summary, const Var *var) {
    const unsigned *use = map_get(&summary->uses, var);
    return use ? *use : 0;
}

Procs possible_callees(const Effects *effects, const Expr *callee) {
    if (callee->kind == EXPR_PROC)
        return vertex_of(effects, callee->proc)->alone;
    Procs *matches = map_get(&effects->matches, callee->type);
    if (!matches) {
        matches = NEW(effects->arena, Procs, 0);
        FOR_EACH (proc, effects->values)
            if (type_same_signature((*proc)->type, callee->type))
                PUSH(effects->arena, matches, *proc);
        map_put(effects->arena, (Map *)&effects->matches, callee->type, matches); // a cache
    }
    return *matches;
}

static bool summary_changes_memory(const Summary *summary) {
    FOR_EACH (var, summary->touched)
        if ((*var)->kind != VAR_VALUE && summary_use(summary, *var) & USE_CHANGE)
            return true;
    return summary->heap_use & USE_CHANGE;
}

unsigned call_traits(const Effects *effects, const Expr *call) {
    static const unsigned intrinsic_traits[INTRINSIC_COUNT] = {
        [INTRINSIC_NEW] = TRAIT_ALLOCATES,
        [INTRINSIC_ALLOCATE] = TRAIT_ALLOCATES,
        [INTRINSIC_WAIT] = TRAIT_WAITS | TRAIT_NEEDS_GROUP,
        [INTRINSIC_SIGNAL] = TRAIT_SIGNALS,
        [INTRINSIC_HALT] = TRAIT_HALTS,
        [INTRINSIC_OPEN_OUTPUT] = TRAIT_ALLOCATES,
        [INTRINSIC_CLOSE_OUTPUT] = TRAIT_PRINTS,
        [INTRINSIC_OPEN_STORES] = TRAIT_ALLOCATES,
        [INTRINSIC_FAIL_WITH] = TRAIT_HALTS,
        [INTRINSIC_MEET] = TRAIT_WAITS | TRAIT_NEEDS_GROUP,
    };
    // Nets have a state of their own, as C functions do.
    if (call->kind == EXPR_INTRINSIC && intrinsic_acts_on_net(call->intrinsic.which))
        return intrinsic_traits[call->intrinsic.which] | TRAIT_FOREIGN;
    if (call->kind == EXPR_INTRINSIC)
        return intrinsic_traits[call->intrinsic.which];
    unsigned traits = 0;
    Procs callees = possible_callees(effects, call->call.callee);
    FOR_EACH (callee, callees) {
        const Summary *summary = summary_of(effects, *callee);
        traits |= summary->traits;
        if (call->call.callee->kind != EXPR_PROC && summary_changes_memory(summary))
            traits |= TRAIT_DISPATCHES;
    }
    return traits;
}

bool call_has_effect(const Effects *effects, const Expr *call) {
    if (call->kind == EXPR_INTRINSIC)
        return !call->type;
    Procs callees = possible_callees(effects, call->call.callee);
    FOR_EACH (callee, callees) {
        const Summary *summary = summary_of(effects, *callee);
        if (summary->traits & TRAIT_VISIBLE || summary_changes_memory(summary))
            return true;
    }
    return false;
}

// ---- Summaries

static bool add_bits(unsigned *bits, unsigned more) {
    bool grows = (*bits | more) != *bits;
    *bits |= more;
    return grows;
}

static bool add_use(Arena *arena, Summary *summary, Var *var, unsigned use) {
    if (!var)
        return add_bits(&summary->heap_use, use & ~(unsigned)USE_NAMED);
    if (!map_get(&summary->uses, var)) {
        map_put(arena, &summary->uses, var, NEW(arena, unsigned, 0));
        PUSH(arena, &summary->touched, var);
    }
    return add_bits(map_get(&summary->uses, var), use);
}

// A C function may call back any procedure that it could have been given.
static bool add_callbacks(Effects *effects, Vertex *vertex) {
    bool grew = false;
    FOR_EACH (callee, vertex->callees) {
        const Summary *summary = &(*callee)->summary;
        grew |= add_bits(&vertex->summary.traits, summary->traits & TRAIT_VISIBLE);
        for (size_t k = 0; k < summary->touched.count; k++) {
            Var *var = summary->touched.items[k];
            if (var->kind == VAR_GLOBAL)
                grew |= add_use(effects->arena, &vertex->summary, var, summary_use(summary, var));
        }
    }
    return grew;
}

static bool summarise_foreign(Effects *effects, Vertex *vertex) {
    const Proc *proc = vertex->proc;
    Summary *summary = &vertex->summary;
    bool acts = proc->foreign == FOREIGN_ANYTHING || proc->foreign == FOREIGN_INPUT;
    summary->traits |= acts ? TRAIT_FOREIGN : proc->foreign == FOREIGN_OUTPUT ? TRAIT_PRINTS : 0;
    summary->heap_use |= acts ? USE_READ | USE_WRITE : 0;
    FOR_EACH (param, proc->params) {
        bool writes = (*param)->kind == VAR_REFERENCE && proc->foreign != FOREIGN_OUTPUT;
        add_use(effects->arena, summary, *param, USE_READ | (writes ? USE_WRITE : 0));
        if ((*param)->type->kind == TYPE_POINTER)
            summary->heap_use |= USE_READ;
    }
    return add_callbacks(effects, vertex);
}

// Returns whether the summary grew.
static bool summarise(Effects *effects, Vertex *vertex) {
    if (vertex->proc->foreign)
        return summarise_foreign(effects, vertex);
    Footprint footprint = {.arena = effects->arena, .effects = effects};
    FOR_EACH (stmt, vertex->proc->body)
        footprint_add_stmt(&footprint, *stmt, NULL);
    bool grew = add_bits(&vertex->summary.traits, footprint.traits);
    FOR_EACH (access, footprint.accesses)
        grew |= add_use(effects->arena, &vertex->summary,
                        access->place ? root_variable(access->place) : NULL, access->use);
    return grew;
}

// Summarises the procedures on the stack from `first` on, which all call each other.
static void summarise_cycle(Effects *effects, size_t first) {
    Vertex **members = effects->stack.items + first;
    size_t count = effects->stack.count - first;
    bool is_recursive = count > 1;
    FOR_EACH (callee, members[0]->callees)
        is_recursive |= *callee == members[0];
    for (size_t k = 0; k < count; k++) {
        members[k]->on_stack = false;
        members[k]->summary.is_recursive = is_recursive;
        members[k]->summary.traits = is_recursive ? TRAIT_UNBOUNDED : 0;
    }
    bool grew;
    do {
        grew = false;
        for (size_t k = count; k-- > 0;)
            grew |= summarise(effects, members[k]);
    } while (grew && is_recursive);
    effects->stack.count = first;
}

// Tarjan, "Depth-first search and linear graph algorithms": callees are finished before callers.
static void visit(Effects *effects, Vertex *vertex) {
    size_t position = effects->stack.count;
    PUSH(effects->arena, &effects->stack, vertex);
    vertex->number = vertex->lowest = ++effects->visited;
    vertex->on_stack = true;
    FOR_EACH (callee, vertex->callees) {
        if (!(*callee)->number)
            visit(effects, *callee);
        if ((*callee)->on_stack && (*callee)->lowest < vertex->lowest)
            vertex->lowest = (*callee)->lowest;
    }
    if (vertex->lowest == vertex->number)
        summarise_cycle(effects, position);
}

// ---- The call graph

typedef struct {
    Effects *effects;
    Vertex *caller;
    const Expr *callee; // of the call that is being searched
} Linker;

// Also names the memory that a pointer owns.
static bool note_value(Expr *expr, void *context) {
    Linker *linker = context;
    if (expr->kind == EXPR_VAR && expr->var->owns_target && !expr->var->owned) {
        Var *owner = expr->var;
        owner->owned = NEW(linker->effects->arena, Var, .kind = owner->kind, .name = owner->name,
                           .type = &type_byte, .span = owner->span);
    }
    if (expr->kind == EXPR_CALL)
        linker->callee = expr->call.callee;
    if (expr->kind != EXPR_PROC || expr == linker->callee)
        return false;
    Vertex *vertex = vertex_of(linker->effects, expr->proc);
    if (!vertex->is_value)
        PUSH(linker->effects->arena, &linker->effects->values, expr->proc);
    vertex->is_value = true;
    return false;
}

static void link_to(const Linker *linker, const Expr *callee) {
    Procs procs = possible_callees(linker->effects, callee);
    FOR_EACH (proc, procs)
        PUSH(linker->effects->arena, &linker->caller->callees, vertex_of(linker->effects, *proc));
}

static bool note_call(Expr *expr, void *context) {
    if (expr->kind == EXPR_CALL)
        link_to(context, expr->call.callee);
    return false;
}

static void link_callbacks(const Linker *linker) {
    FOR_EACH (param, linker->caller->proc->params)
        if ((*param)->type->kind == TYPE_PROC)
            link_to(linker, &(Expr){.kind = EXPR_VAR, .type = (*param)->type, .var = *param});
}

static void mark_in_process(Vertex *vertex) {
    if (vertex->summary.runs_in_process)
        return;
    vertex->summary.runs_in_process = true;
    FOR_EACH (callee, vertex->callees)
        mark_in_process(*callee);
}

static void mark_calls_of_processes(Effects *effects, Body body) {
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == STMT_FORALL) {
            Vertex processes = {0};
            Linker linker = {.effects = effects, .caller = &processes};
            search_body(&(Search){.expr = note_call, .context = &linker}, (*stmt)->forall.body);
            mark_in_process(&processes);
            continue;
        }
        FOR_EACH_BODY (inner, *stmt)
            mark_calls_of_processes(effects, *inner);
    }
}

const Effects *analyse_effects(Program *program) {
    Arena *arena = program->arena;
    Effects *effects = NEW(arena, Effects, .arena = arena);
    FOR_EACH (proc, program->procs) {
        Vertex *vertex = NEW(arena, Vertex, .proc = *proc);
        PUSH(arena, &vertex->alone, *proc);
        map_put(arena, &effects->vertices, *proc, vertex);
    }
    Linker linker = {.effects = effects};
    FOR_EACH (proc, program->procs)
        search_body(&(Search){.expr = note_value, .context = &linker}, (*proc)->body);
    FOR_EACH (proc, program->procs) {
        linker.caller = vertex_of(effects, *proc);
        search_body(&(Search){.expr = note_call, .context = &linker}, (*proc)->body);
        if ((*proc)->foreign)
            link_callbacks(&linker);
    }
    FOR_EACH (proc, program->procs) {
        if (!vertex_of(effects, *proc)->number)
            visit(effects, vertex_of(effects, *proc));
        mark_calls_of_processes(effects, (*proc)->body);
    }
    return effects;
}
