// Warns where the text shows that some nodes come to a SEND, REDUCE or SCAN and others do not:
// under a branch or a FOR that the coordinates alone decide, in a net of constant size.
#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/net/state.h"

// So many of the lowest nodes are tried, and the highest.
enum { NODES_TRIED = 4096 };

typedef struct {
    Nets *nets;
    const Part *part;
    Wide node;
    bool is_known; // cleared by whatever the node's coordinates do not tell
} Trial;

static Wide coordinate(Trial *trial, const Var *var) {
    Wide node = trial->node;
    for (size_t k = trial->part->coordinates.count; k-- > 0;) {
        Axis axis = trial->part->net->axes.items[k];
        Wide extent = axis.high->number - axis.low->number + 1;
        if (trial->part->coordinates.items[k] == var)
            return axis.low->number + node % extent;
        node /= extent;
    }
    return trial->is_known = false;
}

static Wide operate(Trial *trial, BinaryOp op, Wide a, Wide b) {
    if (op == OP_IN || (op >= OP_DIVIDE && op <= OP_MOD && b == 0))
        return trial->is_known = false;
    return ordinal_result(op, a, b);
}

static Wide value_of(Trial *trial, const Expr *expr) {
    Wide value = 0;
    if (!type_is_ordinal(expr->type)) {
        trial->is_known = false;
    } else if (expr->kind == EXPR_NUMBER || expr->kind == EXPR_VAR) {
        value = expr->kind == EXPR_NUMBER ? expr->number : coordinate(trial, expr->var);
    } else if (expr->kind == EXPR_CONVERT || expr->kind == EXPR_CHECK) {
        value = value_of(trial, *expr_operand(expr, 0));
    } else if (expr->kind == EXPR_BINARY) {
        Wide left = value_of(trial, expr->binary.left);
        value = operate(trial, expr->binary.op, left, value_of(trial, expr->binary.right));
    } else {
        trial->is_known &= expr->kind == EXPR_UNARY && expr->unary.op != OP_CAP;
        Wide operand = trial->is_known ? value_of(trial, expr->unary.operand) : 0;
        value = !trial->is_known              ? 0
                : expr->unary.op == OP_NEGATE ? -operand
                : expr->unary.op == OP_ABS    ? wide_max(operand, -operand)
                : expr->unary.op == OP_NOT    ? !operand
                                              : operand & 1;
    }
    trial->is_known &= value >= INT64_MIN && value <= INT64_MAX;
    return trial->is_known ? value : 0;
}

// How often the node runs one body of a branch or FOR.
static Wide runs_of(Trial *trial, const Stmt *stmt, size_t arm) {
    Wide value = value_of(trial, *stmt_expr(stmt, 0));
    if (stmt->kind == STMT_IF)
        return value != (Wide)arm;
    if (stmt->kind == STMT_FOR)
        return wide_max(
            (value_of(trial, stmt->count.to) - value + stmt->count.step) / stmt->count.step, 0);
    for (size_t k = 0; k < stmt->select.arms.count; k++)
        FOR_EACH (label, stmt->select.arms.items[k].labels)
            if (label->low <= value && value <= label->high)
                return k == arm;
    return arm == stmt->select.arms.count;
}

static const Expr *meeting_in_expr(const Expr *expr) {
    if (expr->kind == EXPR_COLLECTIVE ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic.which == INTRINSIC_START_SEND))
        return expr;
    FOR_EACH_OPERAND (operand, expr) {
        const Expr *meeting = meeting_in_expr(*operand);
        if (meeting ||
            (expr->kind == EXPR_BINARY && expr->binary.op >= OP_AND && expr->binary.op <= OP_OR))
            return meeting;
    }
    return NULL;
}

// One that whoever runs the statements comes to.
static const Expr *meeting_in(Body body) {
    FOR_EACH (stmt, body) {
        const Expr *meeting = (*stmt)->kind == STMT_BLOCK ? meeting_in((*stmt)->block.body) : NULL;
        FOR_EACH_EXPR (expr, *stmt)
            meeting = meeting ? meeting : meeting_in_expr(*expr);
        if (meeting)
            return meeting;
    }
    return NULL;
}

static const char *node_name(Trial trial) {
    Arena *arena = trial.nets->arena;
    const char *name = "";
    FOR_EACH (var, trial.part->coordinates)
        name = arena_format(arena, "%s%s%s", name, *name ? ", " : "",
                            wide_text(arena, coordinate(&trial, *var)));
    return trial.part->coordinates.count > 1 ? arena_format(arena, "(%s)", name) : name;
}

static void warn(const Expr *meeting, Trial more, Trial fewer, const Stmt *stmt) {
    report_warning(more.nets->diagnostics, meeting->span,
                   "all nodes must reach this %s together, but node %s %s node %s%s",
                   meeting->kind != EXPR_COLLECTIVE ? "SEND"
                   : meeting->collective.is_scan    ? "SCAN"
                                                    : "REDUCE",
                   node_name(more),
                   stmt->kind == STMT_FOR ? "comes here more often than" : "does and",
                   node_name(fewer), stmt->kind == STMT_FOR ? "" : " does not");
    if (meeting->kind != EXPR_COLLECTIVE)
        report_hint(more.nets->diagnostics,
                    "let all nodes send; one with nothing to say can send an empty section");
}

// Whether the arm is worth a closer look: all nodes run it, or that is not known.
static bool check_arm(Trial first, const Stmt *stmt, size_t arm) {
    Wide runs = runs_of(&first, stmt, arm);
    const Expr *meeting = meeting_in(*stmt_body(stmt, arm));
    Wide count = first.part->origin->net->nodes;
    for (Wide k = 1; first.is_known && k < wide_min(count, NODES_TRIED + 1); k++) {
        Trial other = {first.nets, first.part, k < NODES_TRIED ? k : count - 1, true};
        Wide other_runs = runs_of(&other, stmt, arm);
        if (!other.is_known || other_runs == runs)
            continue;
        if (meeting)
            warn(meeting, runs > other_runs ? first : other, runs > other_runs ? other : first,
                 stmt);
        return false;
    }
    return !first.is_known || runs > 0;
}

static void check_body(Trial first, Body body) {
    FOR_EACH (each, body) {
        const Stmt *stmt = *each;
        bool decides = stmt->kind == STMT_IF || stmt->kind == STMT_CASE || stmt->kind == STMT_FOR;
        FOR_EACH_BODY (inner, stmt)
            if (stmt->kind != STMT_FORALL && (!decides || check_arm(first, stmt, inner_at)))
                check_body(first, *inner);
    }
}

void warn_of_divergence(Nets *nets, const Part *part) {
    if (part->origin->net->nodes > 1)
        check_body((Trial){nets, part, 0, true}, part->forall->forall.body);
}
