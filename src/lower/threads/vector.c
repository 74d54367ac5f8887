// Finds the process loops that the C compiler can vectorise, and defers their last checks.
#include "lower/threads/vector.h"

#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"
#include "lower/passes.h"
#include "lower/query.h"

#include <string.h>

enum { CALL_DEPTH_LIMIT = 3, VECTOR_GAIN = 4, TIGHT_SIZE = 32 };

typedef struct {
    int depth; // of calls
    const char *obstacle;
} Inspection;

static const char *obstacle_in(Body body, int depth);

// After such a failure the loop can go on with a value that is in range.
static bool can_be_deferred(const Expr *check) {
    return check->check.kind == CHECK_RANGE && check->check.low->kind == EXPR_NUMBER &&
           check->check.high->kind == EXPR_NUMBER;
}

static const char *obstacle_of_call(const Expr *call, int depth) {
    const Proc *callee = call->call.callee->kind == EXPR_PROC ? call->call.callee->proc : NULL;
    FOR_EACH_OPERAND (operand, call)
        if (operand_is_place(call, operand_at) || type_is_aggregate((*operand)->type))
            return "a call";
    if (callee && callee->foreign) // these two are instructions
        return strcmp(callee->name, "sqrt") == 0 || strcmp(callee->name, "fabs") == 0 ? NULL
                                                                                      : "a call";
    return callee && depth < CALL_DEPTH_LIMIT && !obstacle_in(callee->body, depth + 1) ? NULL
                                                                                       : "a call";
}

static const char *obstacle_of_expr(const Expr *expr, int depth) {
    if (expr->kind == EXPR_CHECK && (depth > 0 || !can_be_deferred(expr)))
        return "a subscript that must be checked";
    if (expr->checked)
        return expr->kind == EXPR_DEREF ? "a pointer that must be checked"
                                        : "arithmetic that must be checked";
    if (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_WHOLE &&
        expr->binary.op >= OP_DIVIDE && expr->binary.op <= OP_MOD &&
        expr->binary.right->kind != EXPR_NUMBER)
        return "a whole division";
    if (expr->kind == EXPR_INDEX && has_expr_kind(expr->index.index, EXPR_CAST))
        return "a subscript made of bits"; // one load at a time beats a gather
    if (expr->kind == EXPR_INTRINSIC)
        return is_intrinsic(expr, INTRINSIC_POST) ? "stores that may collide" : "a call";
    return expr->kind == EXPR_CALL ? obstacle_of_call(expr, depth) : NULL;
}

static const char *obstacle_of_stmt(const Stmt *stmt, int depth) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (type_is_aggregate((*var)->type) || (*var)->is_exposed)
                return "a private array or record";
    if (stmt->kind == STMT_ASSIGN && type_is_aggregate(stmt->assign.target->type))
        return "a copy of an array or record";
    const Var *target = stmt->kind == STMT_ASSIGN ? root_variable(stmt->assign.target) : NULL;
    if (target && target->is_tally)
        return "counts that may meet in one bin";
    if (stmt->kind == STMT_COMBINE && (stmt->combine.atomic || stmt->checked || depth > 0))
        return stmt->combine.atomic ? "an atomic update" : "arithmetic that must be checked";
    if (stmt_is_loop(stmt) || stmt->kind == STMT_FORALL)
        return "an inner loop";
    return stmt->kind == STMT_CASE ? "a CASE" : stmt->kind == STMT_TRAP ? "an error stop" : NULL;
}

static bool inspect_expr(Expr *expr, void *context) {
    Inspection *inspection = context;
    inspection->obstacle = obstacle_of_expr(expr, inspection->depth);
    return inspection->obstacle;
}

static bool inspect_stmt(Stmt *stmt, void *context) {
    Inspection *inspection = context;
    inspection->obstacle = obstacle_of_stmt(stmt, inspection->depth);
    return inspection->obstacle;
}

static const char *obstacle_in(Body body, int depth) {
    Inspection inspection = {.depth = depth};
    search_body(&(Search){inspect_stmt, inspect_expr, &inspection, false}, body);
    return inspection.obstacle;
}

const char *vector_obstacle(Body body) {
    return obstacle_in(body, 0);
}

static bool reads_memory(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_VAR
               ? expr->var->kind == VAR_GLOBAL
               : expr_is_designator(expr) || (expr->kind == EXPR_CALL && !is_leaf_call(expr));
}

bool is_leaf_call(const Expr *call) {
    return !obstacle_of_call(call, 0) &&
           !search_body(&(Search){.expr = reads_memory}, call->call.callee->proc->body);
}

Stmt *lane_loop(Arena *arena, Var *lane, Wide count, Body body) {
    Stmt *loop = stmt_for(arena, lane, expr_whole(arena, 0), expr_whole(arena, count - 1), body);
    loop->count.is_vector = true;
    return loop;
}

static bool defer(Expr *expr, void *context) {
    (void)context;
    if (expr->kind == EXPR_CHECK)
        expr->check.deferred = true;
    return false;
}

static Span first_span(Body body, Span otherwise) {
    FOR_EACH (stmt, body) {
        Span span = (*stmt)->kind == STMT_BLOCK ? first_span((*stmt)->block.body, (Span){0})
                                                : (*stmt)->span;
        if (span.source)
            return span;
    }
    return otherwise;
}

static void note_loop(Lowering *lowering, const Stmt *forall, const Stmt *loop,
                      const char *obstacle) {
    ForallReport *report = report_for(lowering->arena, lowering->report, forall->forall.origin);
    LoopNote note = {span_position(first_span(loop->count.body, loop->span)).line, obstacle};
    FOR_EACH (other, report->loops)
        if (other->line == note.line && other->obstacle == obstacle)
            return;
    if (note.line)
        PUSH(lowering->arena, &report->loops, note);
}

static bool holds_other_loops(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_FORALL || (stmt->kind == STMT_FOR && stmt->count.is_vector);
}

static bool is_slow_stmt(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind == STMT_COMBINE || stmt->kind == STMT_EVAL;
}

static bool is_tight(const Stmt *loop) {
    return body_size(loop->count.body) <= TIGHT_SIZE &&
           !search_body(&(Search){.stmt = is_slow_stmt, .expr = finds_call}, loop->count.body);
}

static void mark_loops(Lowering *lowering, const Stmt *forall, Body body) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (stmt->kind == STMT_FORALL || (stmt->kind == STMT_FOR && stmt->count.is_fallback))
            continue;
        FOR_EACH_BODY (inner, stmt)
            mark_loops(lowering, forall, *inner);
        if (stmt->kind == STMT_FOR && stmt->count.is_vector)
            note_loop(lowering, forall, stmt, NULL);
        if (stmt->kind != STMT_FOR || !stmt->count.is_process_loop ||
            search_body(&(Search){.stmt = holds_other_loops}, stmt->count.body))
            continue;
        const char *obstacle = forall->forall.mode == FORALL_ORDERED
                                   ? "processes that take turns"
                                   : vector_obstacle(stmt->count.body);
        stmt->count.is_vector = !obstacle;
        stmt->count.is_unrolled = is_tight(stmt);
        if (!obstacle)
            search_body(&(Search){.expr = defer}, stmt->count.body);
        note_loop(lowering, forall, stmt, obstacle);
    }
}

static bool is_vector_loop(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_FOR && stmt->count.is_vector;
}

static void mark(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if ((*slot)->kind != STMT_FORALL)
        return;
    Forall *forall = &(*slot)->forall;
    mark_loops(lowering, *slot, forall->body);
    if (search_body(&(Search){.stmt = is_vector_loop}, forall->body))
        forall->cost = (forall->cost + VECTOR_GAIN - 1) / VECTOR_GAIN;
}

void mark_vector_loops(Lowering *lowering) {
    transform_statements(lowering, mark);
}
