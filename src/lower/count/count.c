// Cuts the code into stretches, and gives each its tick.
#include "lower/count/count.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/count/merge.h"
#include "lower/query.h"

typedef struct {
    size_t counter;
    Expr *operations; // the number in its tick; NULL while it has none
} Stretch;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Counting *counting;
    Costs costs;
    size_t counter_count;
    Exprs uses; // of the array of counters, whose length is known only at the end
    // The library has no counters of its own, and ticks the one that its caller has put here.
    Var *caller;
    bool in_library, in_forall;
    Span span; // the innermost statement of the user's
    Map twins; // from a statement that two branches have, to the stretch that pays for it
} Counter;

static Body count_body(Counter *counter, Body body, Stretch *stretch);

static bool is_users(Stmt *stmt, void *context) {
    (void)context;
    return stmt->span.source && !stmt->span.source->in_library;
}

// What the compiler has made up counts as the library's too.
static bool is_in_library(const Proc *proc) {
    return !search_body(&(Search){.stmt = is_users}, proc->body);
}

// ---- Ticks

static size_t new_counter(Counter *counter) {
    return counter->in_library ? 0 : counter->counter_count++;
}

static void attribute(Counter *counter, size_t number, Wide operations) {
    if (!counter->in_library)
        PUSH(counter->arena, &counter->counting->spans,
             (CountedSpan){number, counter->span, (uint64_t)operations});
}

static Stmt *new_tick(Counter *counter, size_t number, Expr *amount) {
    Arena *arena = counter->arena;
    PUSH(arena, &counter->uses, expr_var(arena, counter->counting->counters));
    Expr *index =
        counter->in_library ? expr_var(arena, counter->caller) : expr_whole(arena, (Wide)number);
    return NEW(arena, Stmt, .kind = STMT_COMBINE,
               .combine = {COMBINE_INC, expr_index(arena, LAST(counter->uses), index), amount});
}

static Stretch new_stretch(Counter *counter) {
    return (Stretch){new_counter(counter), expr_whole(counter->arena, 0)};
}

// If these are the stretch's first operations, its tick is appended to `out`.
static void charge(Counter *counter, Stretch *stretch, Wide operations, Body *out) {
    if (operations == 0)
        return;
    if (!stretch->operations) {
        *stretch = new_stretch(counter);
        PUSH(counter->arena, out, new_tick(counter, stretch->counter, stretch->operations));
    }
    stretch->operations->number = wide_min(stretch->operations->number + operations, INT64_MAX);
    attribute(counter, stretch->counter, operations);
}

// Counts a body that begins with some operations of the statement around it.
static void count_inner(Counter *counter, Body *body, Stretch stretch, Wide first) {
    Body counted = {0};
    charge(counter, &stretch, first, &counted);
    body_append(counter->arena, &counted, count_body(counter, *body, &stretch));
    *body = counted;
}

// ---- Loops and branches

// NULL unless that can be worked out before the loop.
static Expr *trips_of(const Counter *counter, const Stmt *loop) {
    Arena *arena = counter->arena;
    const Expr *from = loop->count.from;
    const Expr *to = loop->count.to;
    Wide stride = loop->count.step > 0 ? loop->count.step : -loop->count.step;
    if (!is_harmless(from) || !is_harmless(to) || stride > INT32_MAX ||
        type_base(from->type) == &type_longcard || type_base(to->type) == &type_longcard ||
        !is_seamless(counter->lowering, loop))
        return NULL;
    Expr *extent =
        loop->count.step > 0 ? expr_extent(arena, from, to) : expr_extent(arena, to, from);
    return stride == 1
               ? extent
               : expr_binary(arena, OP_DIV, expr_plus(arena, extent, expr_whole(arena, stride - 1)),
                             expr_whole(arena, stride));
}

// What every iteration does is multiplied out, and so leaves the loop as it was.
static void count_for(Counter *counter, Stmt *loop, Body *out) {
    Arena *arena = counter->arena;
    Expr *trips = trips_of(counter, loop);
    Stretch each = trips ? new_stretch(counter) : (Stretch){0};
    count_inner(counter, &loop->count.body, each, !loop->count.is_process_loop);
    if (loop->count.is_process_loop) // later passes look for it at the start of its FORALL
        PUSH(arena, out, loop);
    if (trips && each.operations->number)
        PUSH(arena, out,
             new_tick(counter, each.counter, expr_times(arena, trips, each.operations)));
    if (!loop->count.is_process_loop)
        PUSH(arena, out, loop);
}

static Stmt *count_conditional_loop(Counter *counter, Stmt *loop) {
    count_inner(counter, &loop->loop.body, (Stretch){0}, head_cost(&counter->costs, loop));
    // A gang runs such a loop under a mask, but only if it changes nothing but private scalars.
    bool may_be_masked =
        counter->in_forall && is_innermost(loop) && is_seamless(counter->lowering, loop);
    return may_be_masked ? with_own_counts(counter->lowering, loop) : loop;
}

static void count_branches(Counter *counter, Stmt *branch) {
    Arena *arena = counter->arena;
    Body common[2] = {0};
    if (!counter->in_library && branch->branch.otherwise.count &&
        is_seamless(counter->lowering, branch))
        find_common_statements(&counter->costs, branch, common);
    Body starts[2] = {0};
    if (common[0].count)
        PUSH(arena, &counter->counting->twins, counter->counter_count);
    for (size_t k = 0; k < COUNT_OF(common) && common[k].count; k++) {
        Stretch *twin = NEW(arena, Stretch, 0);
        *twin = new_stretch(counter);
        PUSH(arena, &starts[k], new_tick(counter, twin->counter, twin->operations));
        FOR_EACH (stmt, common[k])
            map_put(arena, &counter->twins, *stmt, twin);
    }
    FOR_EACH_BODY (body, branch) {
        body_append(arena, &starts[body_at], count_body(counter, *body, &(Stretch){0}));
        *body = starts[body_at];
    }
}

// ---- Statements

static bool may_enter_library(Expr *expr, void *costs) {
    const Proc *callee = named_callee(expr);
    return expr->kind == EXPR_CALL &&
           (!callee || (!callee->foreign && is_in_library(callee) && !is_leaf(costs, callee)));
}

static void count_head(Counter *counter, Stmt *stmt, Stretch *stretch, Body *out) {
    Stretch *twin = map_get(&counter->twins, stmt);
    if (stmt->kind != STMT_REPEAT)
        charge(counter, twin ? twin : stretch, head_cost(&counter->costs, stmt), out);
    Expr *varying = varying_cost(counter->arena, stmt);
    if (varying) {
        size_t number = new_counter(counter);
        attribute(counter, number, 1);
        PUSH(counter->arena, out, new_tick(counter, number, varying));
    }
    if (!counter->in_library && head_has(stmt, may_enter_library, &counter->costs)) {
        size_t number = new_counter(counter);
        attribute(counter, number, 1);
        Expr *value = expr_whole(counter->arena, (Wide)number);
        precede_head(counter->arena, stmt, stmt_set(counter->arena, counter->caller, value), out);
    }
}

static bool sets_caller(const Counter *counter, const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && root_variable(stmt->assign.target) == counter->caller;
}

static void count_stmt(Counter *counter, Stmt *stmt, Stretch *stretch, Body *out) {
    bool goes_on =
        stmt->kind == STMT_BLOCK ? !stmt->block.label : is_seamless(counter->lowering, stmt);
    count_head(counter, stmt, stretch, out);
    if (stmt->kind == STMT_BLOCK) {
        stmt->block.body = count_body(counter, stmt->block.body, stretch);
    } else if (stmt->kind == STMT_IF) {
        count_branches(counter, stmt);
    } else if (stmt->kind == STMT_WHILE || stmt->kind == STMT_REPEAT) {
        stmt = count_conditional_loop(counter, stmt);
    } else if (stmt->kind != STMT_FOR) {
        FOR_EACH_BODY (body, stmt)
            count_inner(counter, body, (Stretch){0}, 0);
    }
    if (stmt->kind == STMT_FOR)
        count_for(counter, stmt, out);
    else
        PUSH(counter->arena, out, stmt);
    if (!goes_on)
        *stretch = (Stretch){0};
}

static Body count_body(Counter *counter, Body body, Stretch *stretch) {
    Body out = {0};
    Span outer = counter->span;
    bool in_forall = counter->in_forall;
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        counter->span = is_users(stmt, NULL) ? stmt->span : outer;
        counter->in_forall = in_forall || stmt->kind == STMT_FORALL;
        if (sets_caller(counter, stmt))
            PUSH(counter->arena, &out, stmt);
        else
            count_stmt(counter, stmt, stretch, &out);
    }
    counter->span = outer;
    counter->in_forall = in_forall;
    return out;
}

// ---- The program

static bool opens_coordinate(Expr *expr, void *context) {
    (void)context;
    return is_intrinsic(expr, INTRINSIC_ADD_COORDINATE);
}

// Laying out a net stands for wiring the machine, and takes no time.
static bool is_counted(Counter *counter, const Proc *proc) {
    return !proc->foreign && !is_leaf(&counter->costs, proc) &&
           !search_body(&(Search){.expr = opens_coordinate}, proc->body);
}

static const Type *counters_type(Arena *arena, size_t count) {
    return type_array(arena, expr_whole(arena, 0), expr_whole(arena, (Wide)count - 1),
                      &type_longint);
}

void count_operations(Lowering *lowering) {
    Program *program = lowering->program;
    Arena *arena = lowering->arena;
    Var *counters = var_new(arena, VAR_GLOBAL, "operations", counters_type(arena, 1));
    lowering->report->counting = NEW(arena, Counting, .counters = counters);
    Counter counter = {lowering,
                       arena,
                       lowering->report->counting,
                       costs_of(program),
                       .counter_count = 1, // for the library, until it has a caller
                       .caller = var_new(arena, VAR_GLOBAL, "caller", &type_longint)};
    // Who is a leaf must be settled before any procedure has ticks.
    Procs counted = {0};
    FOR_EACH (proc, program->procs)
        if (is_counted(&counter, *proc))
            PUSH(arena, &counted, *proc);
    FOR_EACH (proc, counted) {
        counter.in_library = is_in_library(*proc);
        counter.span = (*proc)->span;
        count_inner(&counter, &(*proc)->body, (Stretch){0}, 0);
    }
    counters->type = counters_type(arena, counter.counter_count);
    FOR_EACH (use, counter.uses)
        (*use)->type = counters->type;
    PUSH(arena, &program->globals, counters);
    PUSH(arena, &program->globals, counter.caller);
}
