// FOR loops, the process loops of a FORALL among them. A counter has 64 bits, and never overflows.
#include "codegen/c_rows.h"

#include "ir/walk.h"

// A loop's limits in C.
typedef struct {
    const char *from, *to;
    CWhole counter;
    Range values; // that the counter can have at the start of an iteration
} Limits;

static Limits limits_of(Printer *p, const Stmt *stmt) {
    Range from = c_range_of(stmt->count.from);
    Range to = c_range_of(stmt->count.to);
    Range both = c_hull(from, to);
    CWhole counter = c_holds(C_INT64, both) ? C_INT64 : c_holding(both);
    Code last = c_expr(p, stmt->count.to);
    if (last.whole > counter)
        last = c_as(p, counter, last);
    Range values = stmt->count.step > 0 ? (Range){from.low, to.high} : (Range){to.low, from.high};
    return (Limits){c_expr(p, stmt->count.from).text, c_operand(p, last, BINDS_SUM), counter,
                    values};
}

// Whether the step after the last iteration fits the counter. By then, any value is known to fit
// the variable's type.
static bool can_step_past(const Stmt *stmt, const Limits *limits) {
    const Type *type = stmt->count.var->type;
    Wide step = stmt->count.step;
    Wide past = step + (step > 0 ? wide_min(limits->values.high, type->ordinal.high)
                                 : wide_max(limits->values.low, type->ordinal.low));
    return c_holds(limits->counter, (Range){past, past});
}

static void open_loop(Printer *p, const Stmt *stmt, const Limits *limits, const char *name) {
    const char *type = c_whole_name(limits->counter);
    Wide step = stmt->count.step;
    const char *stride = c_number(p, step > 0 ? step : -step).text;
    if (can_step_past(stmt, limits) && step <= INT64_MAX && step >= -INT64_MAX) {
        const char *advance = step == 1 ? "++"
                              : step == -1
                                  ? "--"
                                  : arena_format(p->arena, " %c= %s", step > 0 ? '+' : '-', stride);
        c_open(p, "for (%s %s = %s; %s %s %s; %s%s)", type, name, limits->from, name,
               step > 0 ? "<=" : ">=", limits->to, name, advance);
    } else if (step == 1 && (stmt->count.is_process_loop || stmt->count.is_vector)) {
        c_open(p, "PAR_FOR_EACH(%s, %s, %s, %s)", type, name, limits->from, limits->to);
    } else {
        c_open(p, "PAR_FOR_%s(%s, %s, %s, %s, %s)", step > 0 ? "UP" : "DOWN", type, name,
               limits->from, limits->to, stride);
    }
}

static bool declares_memory(Stmt *stmt, void *context) {
    (void)context;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (type_is_aggregate((*var)->type) || c_is_large_set((*var)->type) ||
                (*var)->on_heap || (*var)->is_exposed)
                return true;
    return false;
}

// Processes are independent, but in C they would share the memory of a private aggregate.
static bool is_independent(const Stmt *stmt) {
    return stmt->count.is_vector &&
           !search_body(&(Search){.stmt = declares_memory}, stmt->count.body);
}

static void print_loop(Printer *p, const Stmt *stmt, const Limits *limits, const char *name) {
    const Var *var = stmt->count.var;
    if (stmt->count.is_unrolled)
        c_line(p, "PAR_UNROLLED");
    if (is_independent(stmt))
        c_line(p, stmt->count.is_process_loop ? "PAR_INDEPENDENT" : "PAR_ACROSS_LANES");
    c_locate(p, stmt->count.is_process_loop && p->function->forall->origin
                    ? p->function->forall->origin->span
                    : stmt->span);
    open_loop(p, stmt, limits, name);
    if (stmt->checked)
        c_check_fits(p, name, limits->values, var->type, var->name, stmt->span);
    if (stmt->count.is_process_loop && p->function->names_processes &&
        c_calls_may_fail(p, stmt->count.body))
        c_line(p, "par_self.index = %s;", name);
    c_scope(p, stmt->count.body);
    c_close(p);
}

// The notes of deferred checks have room for one chunk of iterations.
static void print_chunked_loop(Printer *p, const Stmt *stmt, Limits limits, const char *name) {
    const char *chunk = c_new_name(p, "chunk");
    c_open(p, "PAR_CHUNKS(%s, %s, %s)", chunk, limits.from, limits.to);
    limits.from = arena_format(p->arena, "%s.first", chunk);
    limits.to = arena_format(p->arena, "%s.last", chunk);
    p->function->note_step = arena_format(p->arena, "%s - %s", name, limits.from);
    print_loop(p, stmt, &limits, name);
    c_report_notes(p, name, limits.from);
    c_close(p);
}

static void print_streamed_loop(Printer *p, const Stmt *stmt, Limits limits, const Expr *target) {
    Access index = c_access(p, stmt->count.var);
    c_bind(p, stmt->count.var, (Access){.name = limits.from, .whole = C_INT64});
    const char *stream = c_new_name(p, "stream");
    c_line(p, "if (%s <= %s)", limits.from, limits.to);
    c_open(p, "PAR_STREAM(%s, %s, %s, %s)", stream, limits.from, limits.to, c_expr(p, target).text);
    c_bind(p, stmt->count.var, index);
    const char *buffer = c_new_name(p, "buffer");
    c_line(p, "PAR_ALIGNED %s[PAR_STREAM_BYTES / %zu];", c_declare(p, target->type, buffer),
           target->type->size);
    limits.from = arena_format(p->arena, "%s.first", stream);
    limits.to = arena_format(p->arena, "%s.last", stream);
    p->function->streamed = target;
    p->function->stream_element =
        arena_format(p->arena, "%s[%s - %s]", buffer, index.name, limits.from);
    print_loop(p, stmt, &limits, index.name);
    p->function->streamed = NULL;
    c_line(p, "par_flush_stream(&%s, %s);", stream, buffer);
    c_close(p);
}

void c_for(Printer *p, const Stmt *stmt) {
    Function *function = p->function;
    Function before = *function;
    stmt = c_anchor_rows(p, stmt);
    Limits limits = limits_of(p, stmt);
    function->notes = (Notes){0};
    // The notes are declared in the enclosing block, so their names outlive the loop.
    bool has_notes = stmt->count.step == 1 && limits.counter == C_INT64 && c_declare_notes(p, stmt);

    size_t scope = c_begin_scope(p);
    const char *name = c_new_name(p, stmt->count.var->name);
    c_bind(p, stmt->count.var, (Access){.name = name, .whole = limits.counter});
    function->breakable = NULL;
    function->in_vector_loop = stmt->count.is_vector;
    if (stmt->count.is_process_loop)
        function->process = stmt->count.var;
    const Expr *streamed = c_streamed_target(function->forall, stmt);
    if (has_notes)
        print_chunked_loop(p, stmt, limits, name);
    else if (streamed)
        print_streamed_loop(p, stmt, limits, streamed);
    else
        print_loop(p, stmt, &limits, name);
    c_end_scope(p, scope);

    function->breakable = before.breakable;
    function->in_vector_loop = before.in_vector_loop;
    function->process = before.process;
    function->notes = before.notes;
    function->note_step = before.note_step;
}
