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

// The whole number whose bits a set of 64 is, as a set of 32. NULL if it may not fit.
static Expr *as_short_set(const Narrower *narrower, const Expr *set) {
    if (set->kind != EXPR_CAST || !is_signed_whole(set->operand))
        return NULL;
    const Type *type = narrowest(narrower->arena, range_of(&narrower->known, set->operand));
    if (type->size > sizeof(int32_t))
        return NULL;
    return NEW(narrower->arena, Expr, .kind = EXPR_CAST, .type = &type_bitset,
               .operand = expr_convert(narrower->arena, type, set->operand));
}

// And, Or and Xor work on 64 bits, of which the upper half is often known to be zero.
static void narrow_bits(const Narrower *narrower, Expr *cast) {
    const Expr *bits = cast->operand;
    if (bits->kind != EXPR_BINARY || bits->type->kind != TYPE_SET || !is_signed_whole(cast) ||
        !range_within(range_of(&narrower->known, cast), (Range){0, INT32_MAX}))
        return;
    Expr *left = as_short_set(narrower, bits->binary.left);
    Expr *right = as_short_set(narrower, bits->binary.right);
    if (!left || !right)
        return;
    cast->type = type_subrange(narrower->arena, &type_integer, 0, INT32_MAX);
    cast->operand = expr_binary(narrower->arena, bits->binary.op, left, right);
}

static Range narrow_expr(Narrower *narrower, Expr *expr, bool in_subscript) {
    if (narrower->narrows_results && expr->kind == EXPR_CAST)
        narrow_bits(narrower, expr);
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

// ---- Indices

typedef struct {
    const Var *index;
    Var *twin;
    bool is_used;
} Twinning;

static void use_twin(Twinning *twinning, Expr *expr) {
    if (expr->kind == EXPR_VAR && expr->var == twinning->index) {
        *expr = (Expr){.kind = EXPR_VAR, .type = twinning->twin->type, .var = twinning->twin};
        twinning->is_used = true;
    } else if (!expr_is_designator(expr)) {
        FOR_EACH_OPERAND (operand, expr)
            use_twin(twinning, *operand);
    }
}

static bool use_twin_in(Stmt *stmt, void *twinning) {
    FOR_EACH_EXPR (expr, stmt)
        use_twin(twinning, *expr);
    return false;
}

// Subscripts need an index of 64 bits, and a vector of those takes several operations to narrow. So
// arithmetic gets a counter of its own.
static Stmt *with_narrow_counter(Narrower *narrower, Stmt *loop) {
    Arena *arena = narrower->arena;
    Range values = range_of(&narrower->known, expr_var(arena, loop->count.var));
    if (!is_signed_whole(loop->count.from) || loop->count.var->type->kind != TYPE_WHOLE ||
        type_base(loop->count.var->type) == &type_longcard ||
        !range_within(values, (Range){INT32_MIN + 1, INT32_MAX}) ||
        stmt_has_kind(loop, STMT_CONTRIBUTE))
        return loop;
    Twinning twinning = {loop->count.var,
                         new_scratch(arena, loop->count.var->name, narrowest(arena, values)),
                         false};
    search_body(&(Search){.stmt = use_twin_in, .context = &twinning}, loop->count.body);
    if (!twinning.is_used)
        return loop;
    Var *counter = new_scratch(arena, "counter", &type_integer);
    Expr *next = expr_plus(arena, expr_var(arena, counter), expr_whole(arena, 1));
    next->type = &type_integer;
    Body body = body_of(arena, stmt_set(arena, counter, next));
    PUSH(arena, &body, stmt_set(arena, twinning.twin, expr_var(arena, counter)));
    body_append(arena, &body, loop->count.body);
    loop->count.body = body_of(arena, stmt_declare(arena, twinning.twin, body));
    Expr *before = expr_minus(arena, expr_copy(arena, loop->count.from), expr_whole(arena, 1));
    Body all = body_of(arena, stmt_set(arena, counter, before));
    PUSH(arena, &all, loop);
    return stmt_declare(arena, counter, all);
}

// ---- Statements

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
        if (stmt->kind == STMT_FOR && stmt->count.is_vector && stmt->count.is_process_loop)
            *each = with_narrow_counter(narrower, stmt);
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
