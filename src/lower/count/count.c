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
} Meter;

static Body count_body(Meter *meter, Body body, Stretch *stretch);

static bool is_users(Stmt *stmt, void *context) {
    (void)context;
    return span_is_users(stmt->span);
}

// What the compiler has made up counts as the library's too.
static bool is_in_library(const Proc *proc) {
    return !search_body(&(Search){.stmt = is_users}, proc->body);
}

// ---- Ticks

static size_t new_counter(Meter *meter) {
    return meter->in_library ? 0 : meter->counter_count++;
}

static void attribute(Meter *meter, size_t number, Wide operations) {
    if (!meter->in_library)
        PUSH(meter->arena, &meter->counting->spans,
             (CountedSpan){number, meter->span, (uint64_t)operations});
}

static Stmt *new_tick(Meter *meter, size_t number, Expr *amount) {
    Arena *arena = meter->arena;
    PUSH(arena, &meter->uses, expr_var(arena, meter->counting->counters));
    Expr *index =
        meter->in_library ? expr_var(arena, meter->caller) : expr_whole(arena, (Wide)number);
    return NEW(arena, Stmt, .kind = STMT_COMBINE,
               .combine = {COMBINE_INC, expr_index(arena, LAST(meter->uses), index), amount});
}

static Stretch new_stretch(Meter *meter) {
    return (Stretch){new_counter(meter), expr_whole(meter->arena, 0)};
}

// If these are the stretch's first operations, its tick is appended to `out`.
static void charge(Meter *meter, Stretch *stretch, Wide operations, Body *out) {
    if (operations == 0)
        return;
    if (!stretch->operations) {
        *stretch = new_stretch(meter);
        PUSH(meter->arena, out, new_tick(meter, stretch->counter, stretch->operations));
    }
    stretch->operations->number = wide_min(stretch->operations->number + operations, INT64_MAX);
    attribute(meter, stretch->counter, operations);
}

// Counts a body that begins with some operations of the statement around it.
static void count_inner(Meter *meter, Body *body, Stretch stretch, Wide first) {
    Body counted = {0};
    charge(meter, &stretch, first, &counted);
    body_append(meter->arena, &counted, count_body(meter, *body, &stretch));
    *body = counted;
}

// ---- Loops and branches

// NULL unless that can be worked out before the loop.
static Expr *trips_of(const Meter *meter, const Stmt *loop) {
    Arena *arena = meter->arena;
    const Expr *from = loop->count.from;
    const Expr *to = loop->count.to;
    Wide stride = loop->count.step > 0 ? loop->count.step : -loop->count.step;
    if (!is_harmless(from) || !is_harmless(to) || stride > INT32_MAX ||
        type_base(from->type) == &type_longcard || type_base(to->type) == &type_longcard ||
        !is_seamless(meter->lowering, loop))
        return NULL;
    Expr *extent =
        loop->count.step > 0 ? expr_extent(arena, from, to) : expr_extent(arena, to, from);
    return stride == 1
               ? extent
               : expr_binary(arena, OP_DIV, expr_plus(arena, extent, expr_whole(arena, stride - 1)),
                             expr_whole(arena, stride));
}

// What every iteration does is multiplied out, and so leaves the loop as it was.
static void count_for(Meter *meter, Stmt *loop, Body *out) {
    Arena *arena = meter->arena;
    Expr *trips = trips_of(meter, loop);
    Stretch each = trips ? new_stretch(meter) : (Stretch){0};
    count_inner(meter, &loop->count.body, each, !loop->count.is_process_loop);
    if (loop->count.is_process_loop) // later passes look for it at the start of its FORALL
        PUSH(arena, out, loop);
    if (trips && each.operations->number)
        PUSH(arena, out, new_tick(meter, each.counter, expr_times(arena, trips, each.operations)));
    if (!loop->count.is_process_loop)
        PUSH(arena, out, loop);
}

static Stmt *count_conditional_loop(Meter *meter, Stmt *loop) {
    count_inner(meter, &loop->loop.body, (Stretch){0}, head_cost(&meter->costs, loop));
    // A gang runs such a loop under a mask, but only if it changes nothing but private scalars.
    bool may_be_masked =
        meter->in_forall && is_innermost(loop) && is_seamless(meter->lowering, loop);
    return may_be_masked ? with_own_counts(meter->lowering, loop) : loop;
}

static void count_branches(Meter *meter, Stmt *branch) {
    Arena *arena = meter->arena;
    Body common[2] = {0};
    if (!meter->in_library && branch->branch.otherwise.count &&
        is_seamless(meter->lowering, branch))
        find_common_statements(&meter->costs, branch, common);
    Body starts[2] = {0};
    if (common[0].count)
        PUSH(arena, &meter->counting->twins, meter->counter_count);
    for (size_t k = 0; k < COUNT_OF(common) && common[k].count; k++) {
        Stretch *twin = NEW(arena, Stretch, 0);
        *twin = new_stretch(meter);
        PUSH(arena, &starts[k], new_tick(meter, twin->counter, twin->operations));
        FOR_EACH (stmt, common[k])
            map_put(arena, &meter->twins, *stmt, twin);
    }
    FOR_EACH_BODY (body, branch) {
        body_append(arena, &starts[body_at], count_body(meter, *body, &(Stretch){0}));
        *body = starts[body_at];
    }
}

// ---- Statements

static bool may_enter_library(Expr *expr, void *costs) {
    const Proc *callee = named_callee(expr);
    return expr->kind == EXPR_CALL &&
           (!callee || (!callee->foreign && is_in_library(callee) && !is_leaf(costs, callee)));
}

static void count_head(Meter *meter, Stmt *stmt, Stretch *stretch, Body *out) {
    Stretch *twin = map_get(&meter->twins, stmt);
    if (stmt->kind != STMT_REPEAT)
        charge(meter, twin ? twin : stretch, head_cost(&meter->costs, stmt), out);
    Expr *varying = varying_cost(meter->arena, stmt);
    if (varying) {
        size_t number = new_counter(meter);
        attribute(meter, number, 1);
        PUSH(meter->arena, out, new_tick(meter, number, varying));
    }
    if (!meter->in_library && head_has(stmt, may_enter_library, &meter->costs)) {
        size_t number = new_counter(meter);
        attribute(meter, number, 1);
        Expr *value = expr_whole(meter->arena, (Wide)number);
        precede_head(meter->arena, stmt, stmt_set(meter->arena, meter->caller, value), out);
    }
}

static bool sets_caller(const Meter *meter, const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && root_variable(stmt->assign.target) == meter->caller;
}

static void count_stmt(Meter *meter, Stmt *stmt, Stretch *stretch, Body *out) {
    bool goes_on =
        stmt->kind == STMT_BLOCK ? !stmt->block.label : is_seamless(meter->lowering, stmt);
    count_head(meter, stmt, stretch, out);
    if (stmt->kind == STMT_BLOCK) {
        stmt->block.body = count_body(meter, stmt->block.body, stretch);
        if (map_get(&meter->counting->unrun, stmt))
            keep_only_ticks(stmt);
    } else if (stmt->kind == STMT_IF) {
        count_branches(meter, stmt);
    } else if (stmt->kind == STMT_WHILE || stmt->kind == STMT_REPEAT) {
        stmt = count_conditional_loop(meter, stmt);
    } else if (stmt->kind != STMT_FOR) {
        FOR_EACH_BODY (body, stmt)
            count_inner(meter, body, (Stretch){0}, 0);
    }
    if (stmt->kind == STMT_FOR)
        count_for(meter, stmt, out);
    else
        PUSH(meter->arena, out, stmt);
    if (!goes_on)
        *stretch = (Stretch){0};
}

static Body count_body(Meter *meter, Body body, Stretch *stretch) {
    Body out = {0};
    Span outer = meter->span;
    bool in_forall = meter->in_forall;
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        meter->span = is_users(stmt, NULL) ? stmt->span : outer;
        meter->in_forall = in_forall || stmt->kind == STMT_FORALL;
        if (sets_caller(meter, stmt) || map_get(&meter->counting->uncounted, stmt))
            PUSH(meter->arena, &out, stmt);
        else
            count_stmt(meter, stmt, stretch, &out);
    }
    meter->span = outer;
    meter->in_forall = in_forall;
    return out;
}

// ---- The program

static bool opens_coordinate(Expr *expr, void *context) {
    (void)context;
    return is_intrinsic(expr, INTRINSIC_ADD_COORDINATE);
}

// Laying out a net stands for wiring the machine, and takes no time.
static bool is_counted(Meter *meter, const Proc *proc) {
    return !proc->foreign && !is_leaf(&meter->costs, proc) &&
           !search_body(&(Search){.expr = opens_coordinate}, proc->body);
}

static const Type *counters_type(Arena *arena, size_t count) {
    return type_array(arena, expr_whole(arena, 0), expr_whole(arena, (Wide)count - 1),
                      &type_longint);
}

Counting *counting_of(const Lowering *lowering) {
    Counting **counting = &lowering->report->counting;
    return *counting = *counting ? *counting : NEW(lowering->arena, Counting, 0);
}

void count_operations(Lowering *lowering) {
    Program *program = lowering->program;
    Arena *arena = lowering->arena;
    Var *counters = var_new(arena, VAR_GLOBAL, "operations", counters_type(arena, 1));
    counting_of(lowering)->counters = counters;
    Meter meter = {lowering,
                   arena,
                   counting_of(lowering),
                   costs_of(program),
                   .counter_count = 1, // for the library, until it has a caller
                   .caller = var_new(arena, VAR_GLOBAL, "caller", &type_longint)};
    // Who is a leaf must be settled before any procedure has ticks.
    Procs counted = {0};
    FOR_EACH (proc, program->procs)
        if (is_counted(&meter, *proc))
            PUSH(arena, &counted, *proc);
    FOR_EACH (proc, counted) {
        meter.in_library = is_in_library(*proc);
        meter.span = (*proc)->span;
        count_inner(&meter, &(*proc)->body, (Stretch){0}, 0);
    }
    counters->type = counters_type(arena, meter.counter_count);
    FOR_EACH (use, meter.uses)
        (*use)->type = counters->type;
    PUSH(arena, &program->globals, counters);
    PUSH(arena, &program->globals, meter.caller);
}
