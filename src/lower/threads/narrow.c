// Gives whole-number operations the narrowest types and cheapest forms that their ranges allow.
// It comes late, as the analyses before it expect LONGINT results, DIV and MOD.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/analysis/region.h"

typedef struct {
    Arena *arena;
    const Region *region; // of the procedure
    Known known;
    bool in_vector_loop;
    bool narrows_results; // not in a loop over lanes, whose widths are chosen already
} Narrower;

static const Type *narrowest(Arena *arena, Range range) {
    const Type *base = range_within(range, range_of_type(&type_integer))    ? &type_integer
                       : range_within(range, range_of_type(&type_cardinal)) ? &type_cardinal
                                                                            : &type_longint;
    return type_subrange(arena, base, range.low, range.high);
}

static bool is_signed_whole(const Expr *expr) {
    return expr->type && expr->type->kind == TYPE_WHOLE && type_base(expr->type) != &type_longcard;
}

// The C printer picks an operation's form by the types of its operands.
static void show_range(Arena *arena, Expr **slot, Range range) {
    Expr *expr = *slot;
    if (is_signed_whole(expr) && expr->kind != EXPR_NUMBER &&
        !range_within(range_of_type(expr->type), range))
        *slot = NEW(arena, Expr, .kind = EXPR_CONVERT, .type = narrowest(arena, range),
                    .span = expr->span, .operand = expr);
}

// A vector loop does better without the branch that AND and OR imply.
static void drop_short_circuit(Expr *expr) {
    if ((expr->binary.op == OP_AND || expr->binary.op == OP_OR) && is_harmless(expr->binary.right))
        expr->binary.op = expr->binary.op == OP_AND ? OP_MIN : OP_MAX;
}

static Range narrow_expr(Narrower *narrower, Expr *expr, bool in_subscript) {
    Range operands[3] = {range_of_type(NULL), range_of_type(NULL), range_of_type(NULL)};
    FOR_EACH_OPERAND (operand, expr)
        operands[operand_at < 2 ? operand_at : 2] =
            narrow_expr(narrower, *operand,
                        expr->kind == EXPR_INDEX || (in_subscript && expr->kind == EXPR_BINARY &&
                                                     expr->binary.op <= OP_MULTIPLY));
    if (expr->kind == EXPR_CAST && expr->operand->type->size != expr->type->size)
        expr->operand = expr_convert(
            narrower->arena, expr->type->size == sizeof(int64_t) ? &type_longint : &type_integer,
            expr->operand);
    Range range = range_of_node(&narrower->known, expr, operands);
    bool is_binary = expr->kind == EXPR_BINARY;
    bool divides = is_binary && expr->binary.op >= OP_DIVIDE && expr->binary.op <= OP_MOD;
    bool to_real = expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_REAL;
    if (divides || to_real || (narrower->narrows_results && is_binary && expr->binary.op >= OP_MIN))
        FOR_EACH_OPERAND (operand, expr)
            if (expr->type->kind != TYPE_WHOLE || is_signed_whole(expr))
                show_range(narrower->arena, operand, operands[operand_at]);
    bool is_ring = is_binary && expr->binary.op <= OP_MULTIPLY;
    if (narrower->narrows_results && (is_binary || expr->kind == EXPR_UNARY) &&
        is_signed_whole(expr) && !expr->checked && !(in_subscript && is_ring))
        expr->type = narrowest(narrower->arena, range);
    if (narrower->in_vector_loop && is_binary)
        drop_short_circuit(expr);
    return range;
}

static void narrow_body(Narrower *narrower, Body body) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        Range last = {0};
        FOR_EACH_EXPR (expr, stmt)
            last = narrow_expr(narrower, *expr, false);
        if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_VAR &&
            region_definition(narrower->region, stmt->assign.target->var))
            know(narrower->arena, &narrower->known, stmt->assign.target->var, last);
        know_indices(narrower->arena, &narrower->known, stmt);
        // A counter that is known to stop short of its type's end gets a plain C loop.
        if (stmt->kind == STMT_FOR && type_base(stmt->count.to->type) == &type_longint)
            stmt->count.to->type =
                type_subrange(narrower->arena, &type_longint, last.low, last.high);
        Narrower outer = *narrower;
        if (stmt->kind == STMT_FOR) {
            narrower->in_vector_loop = stmt->count.is_vector;
            narrower->narrows_results = stmt->count.is_vector && stmt->count.is_process_loop;
        }
        FOR_EACH_BODY (inner, stmt)
            narrow_body(narrower, *inner);
        narrower->in_vector_loop = outer.in_vector_loop;
        narrower->narrows_results = outer.narrows_results;
    }
}

void narrow_arithmetic(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs) {
        Stmt *whole = stmt_block(lowering->arena, (Vars){0}, (*proc)->body);
        narrow_body(
            &(Narrower){lowering->arena, region_of(lowering, whole), .in_vector_loop = false},
            (*proc)->body);
    }
}
