// Range checks, at once or deferred, and finding out which calls can fail at all.
#include "codegen/c_printer.h"

#include "ir/visits.h"
#include "ir/walk.h"

static const struct {
    const char *macro, *badness;
} kinds[] = {
    [CHECK_INDEX] = {"PAR_INDEX", "PAR_BAD_INDEX"},
    [CHECK_RANGE] = {"PAR_RANGE", "PAR_BAD_VALUE"},
    [CHECK_LENGTH] = {"PAR_LENGTH", "PAR_BAD_LENGTH"},
};

static Range range_of_check(const Expr *check) {
    return c_hull(c_range_of(check->check.value),
                  c_hull(c_range_of(check->check.low), c_range_of(check->check.high)));
}

// `all` is the range of the value and both bounds.
static Code immediate_check(Printer *p, CheckKind kind, Range all, const char *arguments) {
    if (c_holds(C_INT64, all))
        return c_code(p, BINDS_POSTFIX, C_INT64, "%s(%s)", kinds[kind].macro, arguments);
    CWhole whole = c_holding(all);
    return c_code(p, BINDS_POSTFIX, whole, "PAR_CHECK(%s, %s, %s)", c_whole_name(whole),
                  kinds[kind].badness, arguments);
}

static const char *bounds_of(Printer *p, const Expr *check) {
    return arena_format(p->arena, "%s, %s", c_expr(p, check->check.low).text,
                        c_expr(p, check->check.high).text);
}

Code c_check(Printer *p, const Expr *check) {
    const char *value = c_expr(p, check->check.value).text;
    FOR_EACH (note, p->function->notes)
        if (note->check == check)
            return c_code(p, BINDS_POSTFIX, c_holding(range_of_check(check)),
                          "PAR_NOTE(%s, %s, %s, %s)", note->name, p->function->note_step, value,
                          bounds_of(p, check));
    Code code =
        immediate_check(p, check->check.kind, range_of_check(check),
                        arena_format(p->arena, "%s, %s, %s, %s", value, bounds_of(p, check),
                                     c_string(p, check->check.subject), c_site(p, check->span)));
    return code.whole == C_WIDE ? c_as(p, c_whole_of(check->type), code) : code;
}

void c_check_fits(Printer *p, const char *value, Range range, const Type *type, const char *subject,
                  Span span) {
    Range allowed = {type->ordinal.low, type->ordinal.high};
    if (allowed.low <= range.low && range.high <= allowed.high)
        return;
    const char *arguments =
        arena_format(p->arena, "%s, %s, %s, %s, %s", value, c_number(p, allowed.low).text,
                     c_number(p, allowed.high).text, c_string(p, subject), c_site(p, span));
    c_line(p, "%s;", immediate_check(p, CHECK_RANGE, c_hull(range, allowed), arguments).text);
}

// ---- Deferred checks

typedef struct {
    Printer *printer;
    Map inner; // the variables that the loop declares
} Deferral;

static bool is_inner_variable(Expr *expr, void *context) {
    return expr->kind == EXPR_VAR && map_get(&((Deferral *)context)->inner, expr->var);
}

// The bounds are evaluated again after the loop, so those that vary in it are checked at once.
static bool declare_note(Expr *expr, void *context) {
    Printer *p = ((Deferral *)context)->printer;
    Search varies = {.expr = is_inner_variable, .context = context};
    if (expr->kind != EXPR_CHECK || !expr->check.deferred ||
        c_holding(range_of_check(expr)) == C_WIDE || search_expr(&varies, expr->check.low) ||
        search_expr(&varies, expr->check.high))
        return false;
    Note note = {expr, c_new_name(p, "notes")};
    PUSH(p->arena, &p->function->notes, note);
    c_line(p, "PAR_NOTES(%s, %s);", c_whole_name(c_holding(range_of_check(expr))), note.name);
    return false;
}

// In the order of evaluation, because a later check may fail on a value that an earlier made up.
static void declare_notes_in_expr(Deferral *deferral, Expr *expr) {
    FOR_EACH_OPERAND (operand, expr)
        declare_notes_in_expr(deferral, *operand);
    declare_note(expr, deferral);
}

static void declare_notes_in_body(Deferral *deferral, Body body) {
    FOR_EACH (item, body) {
        const Stmt *stmt = *item;
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_COMBINE && stmt->kind != STMT_EVAL &&
            stmt->kind != STMT_IF && stmt->kind != STMT_CASE && stmt->kind != STMT_BLOCK &&
            stmt->kind != STMT_CONTRIBUTE)
            continue;
        if (stmt->kind == STMT_BLOCK)
            FOR_EACH (var, stmt->block.vars)
                map_put(deferral->printer->arena, &deferral->inner, *var, *var);
        FOR_EACH_EXPR (expr, stmt)
            declare_notes_in_expr(deferral, *expr);
        FOR_EACH_BODY (inner, stmt)
            declare_notes_in_body(deferral, *inner);
    }
}

bool c_declare_notes(Printer *p, const Stmt *loop) {
    Deferral deferral = {.printer = p};
    map_put(p->arena, &deferral.inner, loop->count.var, loop->count.var);
    declare_notes_in_body(&deferral, loop->count.body);
    return p->function->notes.count > 0;
}

void c_report_notes(Printer *p, const char *index, const char *first) {
    FOR_EACH (note, p->function->notes) {
        const Expr *check = note->check;
        c_line(p, "PAR_REPORT(%s, %s, %s, %s, %s, %s, %s);", note->name, index, first,
               kinds[check->check.kind].badness, bounds_of(p, check),
               c_string(p, check->check.subject), c_site(p, check->span));
    }
}

// ---- What can fail

// Longer chains of calls are not followed, and count as failing.
enum { DEEPEST_CALL = 32 };

typedef struct {
    Printer *printer;
    int depth;
} Inquiry;

static bool proc_may_fail(Inquiry inquiry, const Proc *proc);

static bool call_may_fail(Expr *expr, void *context) {
    if (expr->kind == EXPR_INTRINSIC)
        return expr->intrinsic.which != INTRINSIC_IN_FORALL;
    if (expr->kind != EXPR_CALL)
        return false;
    const Expr *callee = expr->call.callee;
    return callee->kind != EXPR_PROC || proc_may_fail(*(Inquiry *)context, callee->proc);
}

static bool expr_may_fail(Expr *expr, void *context) {
    return expr->checked || expr->kind == EXPR_CHECK || call_may_fail(expr, context);
}

static bool stmt_may_fail(Stmt *stmt, void *context) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if ((*var)->on_heap)
                return true;
    return stmt->checked || stmt->kind == STMT_TRAP || finds_forall(stmt, context);
}

static bool proc_may_fail(Inquiry inquiry, const Proc *proc) {
    static const bool verdicts[] = {false, true};
    Printer *p = inquiry.printer;
    if (proc->foreign != FOREIGN_NO)
        return proc->foreign == FOREIGN_INPUT;
    if (proc->checks_stack || ++inquiry.depth > DEEPEST_CALL)
        return true;
    const bool *verdict = map_get(&p->may_fail, proc);
    if (!verdict) {
        Search search = {.stmt = stmt_may_fail, .expr = expr_may_fail, .context = &inquiry};
        verdict = &verdicts[search_body(&search, proc->body)];
        map_put(p->arena, &p->may_fail, proc, verdict);
    }
    return *verdict;
}

bool c_proc_may_fail(Printer *p, const Proc *proc) {
    return proc_may_fail((Inquiry){p, 0}, proc);
}

bool c_calls_may_fail(Printer *p, Body body) {
    Search search = {.stmt = finds_forall, .expr = call_may_fail, .context = &(Inquiry){p, 0}};
    return search_body(&search, body);
}
