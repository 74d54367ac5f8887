// REDUCE and SCAN. A process stores its contribution at its position in an array, which the runtime
// folds in the fixed order. Where the order cannot matter and nothing can overflow, the function
// combines into a variable instead.
#include "codegen/c_printer.h"

#include "ir/walk.h"

static const char *operator_name(BinaryOp op) {
    if (op == OP_ADD || op == OP_MULTIPLY)
        return op == OP_ADD ? "PAR_SUM" : "PAR_PRODUCT";
    return op == OP_MIN || op == OP_AND ? "PAR_MINIMUM" : "PAR_MAXIMUM";
}

static const char *element_name(const Type *type) {
    static const char *const wholes[] = {[C_INT32] = "PAR_INT32",
                                         [C_UINT32] = "PAR_UINT32",
                                         [C_INT64] = "PAR_INT64",
                                         [C_UINT64] = "PAR_UINT64"};
    if (type->kind == TYPE_REAL)
        return type->size == sizeof(float) ? "PAR_FLOAT" : "PAR_DOUBLE";
    if (type->size == 1)
        return type->kind == TYPE_BOOLEAN ? "PAR_BOOLEAN" : "PAR_UINT8";
    return wholes[c_whole_of(type)];
}

const char *c_collective(Printer *p, BinaryOp op, bool is_scan, const Expr *target, Span span) {
    return arena_format(p->arena, "%s, %s, %s, %s%s", operator_name(op),
                        element_name(type_innermost(target->type)), c_address(p, target).text,
                        c_position(p, span), is_scan ? ", .is_scan = true" : "");
}

const char *c_describe_contribution(Printer *p, const Contribution *contribution) {
    const Stmt *stmt = contribution->first;
    const char *parts = contribution->accumulator        ? "PAR_FOLDED"
                        : contribution->by_every_process ? "PAR_EVERY"
                                                         : "PAR_SOME";
    return arena_format(p->arena, "%s, .parts = %s%s",
                        c_collective(p, stmt->contribute.op, stmt->contribute.is_scan,
                                     stmt->contribute.target, stmt->span),
                        parts, stmt->checked ? ", .is_checked = true" : "");
}

// ---- Finding the contributions

static Contribution *contribution_of(const Function *function, const Stmt *stmt) {
    FOR_EACH (contribution, function->contributions)
        if (expr_equal(contribution->first->contribute.target, stmt->contribute.target))
            return contribution;
    return NULL;
}

// The runtime gives a function too few processes at once to overflow a sum of 32-bit numbers.
static bool can_accumulate(const Stmt *stmt) {
    BinaryOp op = stmt->contribute.op;
    const Expr *value = stmt->contribute.value;
    if (stmt->contribute.is_scan || !type_is_ordinal(value->type) || op == OP_MULTIPLY)
        return false;
    return op != OP_ADD || c_holding(c_range_of(value)) <= C_UINT32;
}

static bool is_variable(const Expr *expr, const Var *var) {
    return expr->kind == EXPR_VAR && expr->var == var;
}

// Whether every process that reaches a statement reaches the start of its bodies, and their end.
static bool is_straight(const Forall *forall, const Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK)
        return !stmt->block.label;
    return stmt->kind == STMT_FOR && stmt->count.is_process_loop &&
           is_variable(stmt->count.from, forall->first) &&
           is_variable(stmt->count.to, forall->last);
}

static void find_contributions(Printer *p, Body body, bool by_every_process) {
    Function *function = p->function;
    FOR_EACH (item, body) {
        const Stmt *stmt = *item;
        if (stmt->kind == STMT_CONTRIBUTE) {
            if (!contribution_of(function, stmt))
                PUSH(p->arena, &function->contributions,
                     (Contribution){.first = stmt, .can_accumulate = true});
            Contribution *contribution = contribution_of(function, stmt);
            contribution->by_every_process |= by_every_process;
            contribution->can_accumulate &= can_accumulate(stmt);
        } else if (stmt->kind != STMT_FORALL) {
            FOR_EACH_BODY (inner, stmt)
                find_contributions(p, *inner,
                                   by_every_process && is_straight(function->forall, stmt));
        }
    }
}

void c_begin_contributions(Printer *p) {
    Function *function = p->function;
    find_contributions(p, function->forall->body, true);
    FOR_EACH (contribution, function->contributions) {
        const Type *element = type_innermost(contribution->first->contribute.target->type);
        contribution->parts = c_new_name(p, "parts");
        c_line(p, "%s = par_work->parts[%td];",
               c_declare(p, element, arena_format(p->arena, "*%s", contribution->parts)),
               contribution - function->contributions.items);
        if (!contribution->can_accumulate)
            continue;
        contribution->accumulator = c_new_name(p, "total");
        c_line(p, "%s = *%s;", c_declare(p, element, contribution->accumulator),
               contribution->parts);
    }
}

void c_end_contributions(Printer *p) {
    FOR_EACH (contribution, p->function->contributions)
        if (contribution->accumulator)
            c_line(p, "*%s = %s;", contribution->parts, contribution->accumulator);
}

// ---- Contributing

static void accumulate(Printer *p, const Stmt *stmt, const char *total, const char *value) {
    BinaryOp op = stmt->contribute.op;
    if (op == OP_MIN || op == OP_MAX)
        c_line(p, "%s = PAR_%s(%s, %s, %s);", total, op == OP_MIN ? "MIN" : "MAX",
               c_type(p, stmt->contribute.target->type), total, value);
    else
        c_line(p, "%s %s %s;", total, op == OP_ADD ? "+=" : op == OP_AND ? "&=" : "|=", value);
}

void c_contribute(Printer *p, const Stmt *stmt) {
    const Function *function = p->function;
    const Contribution *contribution = contribution_of(function, stmt);
    const char *value = c_expr(p, stmt->contribute.value).text;
    if (contribution->accumulator) {
        accumulate(p, stmt, contribution->accumulator, value);
        return;
    }
    c_line(p, "%s[%s - %s%s] = %s;", contribution->parts, c_access(p, function->process).name,
           c_access(p, function->forall->first).name,
           function->forall->indices.count > 1 ? " + par_strip.done" : "", value);
}
