// Takes the checks out of innermost FOR loops. A value that only grows or only shrinks with the
// index is in range throughout if it is at both ends. So the loop gets a test of its ends, and a
// copy without those checks. If the test fails the original runs, and fails where it should.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/prove.h"
#include "lower/rewrite.h"

// In IR nodes: larger loops gain too little for their second copy.
enum { BODY_LIMIT = 2000, DEFINITION_DEPTH_LIMIT = 8 };

// Wider values are tested against this first, so that sums and products of them cannot overflow.
static const Range MODEST = {INT32_MIN, UINT32_MAX};

typedef struct {
    Arena *arena;
    const Region *region;
    Stmt *loop;
    Known known; // where the copy runs
    Exprs sizes, tests;
    size_t gains;
} Hoister;

typedef enum { TREND_CONSTANT, TREND_MONOTONE, TREND_UNKNOWN } Trend;

static bool keeps_order(BinaryOp op, bool on_left) {
    return op <= OP_MULTIPLY || op == OP_MIN || op == OP_MAX ||
           (on_left && (op == OP_DIV || op == OP_DIVIDE));
}

// A copy of an expression in terms of the index and of invariant variables, without checks.
static Trend resolve(const Hoister *hoister, const Expr *expr, int depth, Expr **out) {
    const Expr *definition =
        expr->kind == EXPR_VAR ? region_definition(hoister->region, expr->var) : NULL;
    if (!expr->type || !type_is_ordinal(expr->type) || depth > DEFINITION_DEPTH_LIMIT)
        return TREND_UNKNOWN;
    if (definition)
        return resolve(hoister, definition, depth + 1, out);
    if (expr->kind == EXPR_CHECK || expr->kind == EXPR_CONVERT)
        return resolve(hoister, *expr_operand(expr, 0), depth, out);
    *out = expr_copy_node(hoister->arena, expr);
    if (expr->kind == EXPR_VAR && expr->var == hoister->loop->count.var)
        return TREND_MONOTONE;
    if (expr->kind == EXPR_NUMBER ||
        (expr->kind == EXPR_VAR && region_is_invariant(hoister->region, expr)))
        return TREND_CONSTANT;
    if (expr->kind != EXPR_BINARY || expr->type->kind != TYPE_WHOLE)
        return TREND_UNKNOWN;
    (*out)->checked = expr->binary.op <= OP_MOD; // what proved it may not hold of the copy
    Trend left = resolve(hoister, expr->binary.left, depth, &(*out)->binary.left);
    Trend right = left == TREND_UNKNOWN
                      ? left
                      : resolve(hoister, expr->binary.right, depth, &(*out)->binary.right);
    if (right != TREND_UNKNOWN)
        FOR_EACH_OPERAND (operand, *out)
            *operand = expr_as_whole(hoister->arena, *operand);
    if (right == TREND_UNKNOWN || (left == TREND_CONSTANT && right == TREND_CONSTANT))
        return right;
    bool is_monotone = left != right && keeps_order(expr->binary.op, left == TREND_MONOTONE);
    return is_monotone ? TREND_MONOTONE : TREND_UNKNOWN;
}

static void add_test(Hoister *hoister, Exprs *tests, Expr *smaller, Expr *larger) {
    Arena *arena = hoister->arena;
    if (tests == &hoister->tests &&
        range_of(&hoister->known, smaller).high <= range_of(&hoister->known, larger).low)
        return;
    Expr *test = expr_binary(arena, OP_LESS_EQUAL, expr_as_whole(arena, expr_copy(arena, smaller)),
                             expr_as_whole(arena, expr_copy(arena, larger)));
    FOR_EACH (other, *tests)
        if (expr_equal(*other, test))
            return;
    PUSH(arena, tests, test);
}

static void narrow(Hoister *hoister, Expr *value, Range limit) {
    Range range = range_of(&hoister->known, value);
    if (range.low < limit.low)
        add_test(hoister, &hoister->sizes, expr_whole(hoister->arena, limit.low), value);
    if (range.high > limit.high)
        add_test(hoister, &hoister->sizes, value, expr_whole(hoister->arena, limit.high));
}

// Makes the copy depend on a variable's being in a range.
static void narrow_variable(Hoister *hoister, Expr *use, Range limit) {
    const Stmt *loop = hoister->loop;
    Range range = range_of(&hoister->known, use);
    if (use->var == loop->count.var) {
        narrow(hoister, loop->count.from, limit);
        narrow(hoister, loop->count.to, limit);
    } else {
        narrow(hoister, use, limit);
    }
    know(hoister->arena, &hoister->known, use->var,
         (Range){wide_max(range.low, limit.low), wide_min(range.high, limit.high)});
}

static bool narrow_leaf(Expr *expr, void *hoister) {
    if (expr->kind == EXPR_VAR)
        narrow_variable(hoister, expr, MODEST);
    else if (expr->kind == EXPR_BINARY && expr->binary.op >= OP_DIVIDE &&
             expr->binary.op <= OP_MOD && expr->binary.right->kind == EXPR_VAR)
        narrow_variable(hoister, expr->binary.right, (Range){1, MODEST.high});
    return false;
}

// Whether a resolved expression cannot fail, if need be by asking for modest operands.
static bool make_safe(Hoister *hoister, Expr *form) {
    for (int attempt = 0; attempt < 2; attempt++) {
        prove_checks_in(hoister->arena, &hoister->known, NULL, stmt_eval(hoister->arena, form));
        if (!may_fail(form))
            return true;
        search_expr(&(Search){.expr = narrow_leaf, .context = hoister}, form);
    }
    return false;
}

// Whether a monotone form is plainly one that grows with the index.
static bool rises(const Expr *form, const Var *index) {
    if (form->kind != EXPR_BINARY)
        return is_variable(form, index);
    BinaryOp op = form->binary.op;
    return ((op == OP_ADD || op == OP_SUBTRACT) && rises(form->binary.left, index)) ||
           (op == OP_ADD && rises(form->binary.right, index));
}

// An array's upper bound, which has a value wherever the array has.
static bool is_last_index(const Expr *bound) {
    return bound->kind == EXPR_BINARY && bound->binary.op == OP_SUBTRACT && !bound->checked &&
           bound->binary.left->kind == EXPR_VAR && bound->binary.right->kind == EXPR_NUMBER;
}

static bool hoist_check(Hoister *hoister, const Expr *check) {
    Expr *forms[3] = {0};
    FOR_EACH_OPERAND (operand, check) {
        Trend trend = resolve(hoister, *operand, 0, &forms[operand_at]);
        if (trend > (operand_at ? TREND_CONSTANT : TREND_MONOTONE))
            return false;
        if (operand_at && is_last_index(*operand) &&
            region_is_invariant(hoister->region, (*operand)->binary.left))
            forms[operand_at] = *operand;
        else if (!make_safe(hoister, forms[operand_at]))
            return false;
    }
    Range values = range_of(&hoister->known, forms[0]);
    bool is_rising = rises(forms[0], hoister->loop->count.var);
    FOR_EACH_EXPR (end, hoister->loop) {
        Rewriter at_end = {.arena = hoister->arena};
        rewrite_as(&at_end, hoister->loop->count.var, *end);
        Expr *value = rewrite_expr(&at_end, forms[0]);
        bool is_top = (end_at == 1) == (hoister->loop->count.step > 0);
        if (!(is_rising && is_top) && values.low < range_of(&hoister->known, forms[1]).high)
            add_test(hoister, &hoister->tests, forms[1], value);
        if (!(is_rising && !is_top) && values.high > range_of(&hoister->known, forms[2]).low)
            add_test(hoister, &hoister->tests, value, forms[2]);
    }
    return true;
}

// Gathers the invariants of a value that is made of them and the index by operations on bits.
static bool is_made_of_bits(const Hoister *hoister, Expr *expr, Exprs *invariants) {
    if (expr->kind == EXPR_VAR && region_is_invariant(hoister->region, expr) &&
        expr->type->kind == TYPE_WHOLE) {
        PUSH(hoister->arena, invariants, expr);
        return true;
    }
    if (expr->kind != EXPR_CAST && expr->kind != EXPR_CONVERT && expr->kind != EXPR_CHECK &&
        !(expr->kind == EXPR_BINARY && expr->type->kind == TYPE_SET))
        return expr->kind == EXPR_NUMBER ||
               (expr->kind == EXPR_VAR && expr->var == hoister->loop->count.var);
    FOR_EACH_OPERAND (operand, expr)
        if (!is_made_of_bits(hoister, *operand, invariants))
            return false;
    return true;
}

// A subscript such as Xor(i, distance) stays below a power of two if its operands do.
static bool hoist_by_operands(Hoister *hoister, const Expr *check) {
    Exprs invariants = {0};
    if (check->check.low->kind != EXPR_NUMBER || check->check.high->kind != EXPR_NUMBER ||
        !is_made_of_bits(hoister, check->check.value, &invariants))
        return false;
    Range allowed = {check->check.low->number, check->check.high->number};
    Known trial = {.outer = &hoister->known};
    FOR_EACH (use, invariants)
        know(hoister->arena, &trial, (*use)->var, allowed);
    if (!range_within(
            range_of(&trial,
                     without_checks(hoister->arena, expr_copy(hoister->arena, check->check.value))),
            allowed))
        return false;
    FOR_EACH (use, invariants)
        narrow_variable(hoister, *use, allowed);
    return true;
}

static bool hoist_nil_check(Hoister *hoister, const Expr *deref) {
    if (!is_harmless(deref->operand) || !region_is_invariant(hoister->region, deref->operand))
        return false;
    Expr *test = expr_exists(hoister->arena, deref);
    FOR_EACH (other, hoister->tests)
        if (expr_equal(*other, test))
            return true;
    PUSH(hoister->arena, &hoister->tests, test);
    return true;
}

// Returns what stands for the expression in the copy.
static Expr *strip(Hoister *hoister, Expr *expr) {
    Expr *form;
    bool is_hoisted = expr->kind == EXPR_CHECK
                          ? hoist_check(hoister, expr) || hoist_by_operands(hoister, expr)
                      : expr->kind == EXPR_DEREF
                          ? expr->checked && hoist_nil_check(hoister, expr)
                          : expr->checked && resolve(hoister, expr, 0, &form) != TREND_UNKNOWN &&
                                make_safe(hoister, form);
    FOR_EACH_OPERAND (operand, expr)
        replace_operand(hoister->arena, expr, operand_at, strip(hoister, *operand));
    hoister->gains += is_hoisted;
    expr->checked &= !is_hoisted;
    return is_hoisted && expr->kind == EXPR_CHECK ? expr->check.value : expr;
}

static bool strip_stmt(Stmt *stmt, void *hoister) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = strip(hoister, *expr);
    return false;
}

static Expr *conjunction(Arena *arena, Exprs tests) {
    Expr *all = tests.items[0];
    for (size_t k = 1; k < tests.count; k++)
        all = expr_binary(arena, OP_AND, all, tests.items[k]);
    return all;
}

static bool is_plain(const Expr *bound) {
    return bound->kind == EXPR_NUMBER || bound->kind == EXPR_VAR;
}

static Stmt *with_fast_copy(Lowering *lowering, const Known *known, Stmt *loop) {
    Arena *arena = lowering->arena;
    if (loop->count.is_fallback || !is_plain(loop->count.from) ||
        body_size(loop->count.body) > BODY_LIMIT)
        return loop;
    Hoister hoister = {arena, region_of(lowering, loop), loop, .known = {.outer = known}};
    if (region_traits(hoister.region) & TRAIT_VISIBLE)
        return loop;
    Stmt *fast = rewrite_stmt(&(Rewriter){.arena = arena}, loop);
    if (loop->checked) {
        narrow_variable(&hoister, expr_var(arena, loop->count.var),
                        range_of_type(loop->count.var->type));
        fast->checked = false;
        hoister.gains++;
    }
    search_body(&(Search){.stmt = strip_stmt, .context = &hoister}, fast->count.body);
    FOR_EACH (test, hoister.tests)
        PUSH(arena, &hoister.sizes, *test);
    if (!hoister.gains || !hoister.sizes.count)
        return hoister.gains ? fast : loop;
    loop->count.is_fallback = true;
    Stmt *choice = stmt_if(arena, conjunction(arena, hoister.sizes), body_of(arena, fast),
                           body_of(arena, loop));
    choice->span = loop->span;
    return choice;
}

static void hoist_in(Lowering *lowering, Known *known, const Stmt *forall, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        know_indices(lowering->arena, known, stmt);
        if (stmt->kind == STMT_FOR && is_innermost(stmt))
            *slot = with_fast_copy(lowering, known, stmt);
        else
            FOR_EACH_BODY (inner, stmt)
                hoist_in(lowering, known, stmt->kind == STMT_FORALL ? stmt : forall, *inner);
        if (*slot != stmt && forall)
            note_optimisation(lowering, forall, OPTIMISATION_CHECKS_HOISTED);
    }
}

void hoist_checks(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        hoist_in(lowering, &(Known){0}, NULL, (*proc)->body);
}
