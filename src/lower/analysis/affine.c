#include "lower/analysis/affine.h"

#include "ir/walk.h"
#include "lower/analysis/solver.h"

#include <string.h>

// Past these, an expression is just an unknown, and outer conditions are not used. Each OR among
// the conditions can double the solver's work.
enum {
    UNKNOWN_LIMIT = 24,
    NODE_LIMIT = 600,
    NONLINEAR_LIMIT = 4,
    RANGE_LIMIT = 8,
    SCOPE_LIMIT = 24,
    OR_LIMIT = 4
};
enum { BOTH_SIDES = 2 };

typedef struct {
    Wide constant;
    Wide factors[UNKNOWN_LIMIT];
    bool is_vague; // nothing is known of it
} Linear;

typedef struct {
    const Expr *expr; // NULL for the result of an operation
    int side;
} Unknown;

// `result = operand * scale` or `operand MOD scale`, where both sides have the same scale.
typedef struct {
    BinaryOp op;
    Linear result, operand, scale, magnitude;
} Nonlinear;

struct Question {
    Arena *arena;
    const Region *region;
    const Scope *shared;
    bool simultaneous;
    VEC(Unknown) unknowns;
    VEC(Nonlinear) nonlinear;
    VEC(Linear) zeros; // what is assumed to be zero
    const char *formula;
    int nodes; // visited so far
    bool is_impossible;
};

static const Linear VAGUE = {.is_vague = true};
static const char TRUTH[] = "0 = 0";

Question *question_begin(const Region *region, const Scope *shared, bool simultaneous) {
    Arena *arena = arena_create();
    return NEW(arena, Question, .arena = arena, .region = region, .shared = shared,
               .simultaneous = simultaneous, .formula = TRUTH);
}

// ---- Linear forms

static Linear constant(Wide value) {
    return (Linear){.constant = value};
}

static bool is_constant(const Linear *form) {
    for (size_t k = 0; k < UNKNOWN_LIMIT; k++)
        if (form->factors[k])
            return false;
    return !form->is_vague;
}

static bool add_multiple(Wide *sum, Wide factor, Wide term) {
    const Wide limit = (Wide)1 << 100;
    Wide magnitude = wide_max(factor, -factor);
    if (magnitude && wide_max(term, -term) > limit / magnitude)
        return false;
    *sum += factor * term;
    return wide_max(*sum, -*sum) <= limit;
}

// a + factor * b
static Linear plus(Linear a, Wide factor, Linear b) {
    bool fits = add_multiple(&a.constant, factor, b.constant);
    for (size_t k = 0; k < UNKNOWN_LIMIT; k++)
        fits &= !b.factors[k] || add_multiple(&a.factors[k], factor, b.factors[k]);
    return fits && !a.is_vague && !b.is_vague ? a : VAGUE;
}

static bool same_form(Linear a, Linear b) {
    Linear difference = plus(a, -1, b);
    return is_constant(&difference) && difference.constant == 0;
}

// ---- Formulas

static const char *compare(Question *question, Linear left, const char *relation, Linear right) {
    Linear form = plus(left, -1, right);
    if (form.is_vague)
        return TRUTH;
    Arena *arena = question->arena;
    const char *text = wide_text(arena, form.constant);
    for (size_t k = 0; k < UNKNOWN_LIMIT; k++)
        if (form.factors[k])
            text = arena_format(arena, "%s %c %s*x%zu", text, form.factors[k] < 0 ? '-' : '+',
                                wide_text(arena, wide_max(form.factors[k], -form.factors[k])), k);
    return arena_format(arena, "%s %s 0", text, relation);
}

static const char *both(Question *question, const char *a, const char *b) {
    return a == TRUTH ? b : b == TRUTH ? a : arena_format(question->arena, "%s and %s", a, b);
}

static const char *either(Question *question, const char *a, const char *b) {
    return a == TRUTH || b == TRUTH ? TRUTH : arena_format(question->arena, "(%s or %s)", a, b);
}

static const char *between(Question *question, Linear low, Linear value, Linear high) {
    return both(question, compare(question, value, ">=", low),
                compare(question, value, "<=", high));
}

// |a - b| >= distance
static const char *apart(Question *question, Linear a, Linear b, Linear distance) {
    return either(question, compare(question, plus(a, -1, b), ">=", distance),
                  compare(question, plus(b, -1, a), ">=", distance));
}

static void assume(Question *question, const char *formula) {
    question->formula = both(question, question->formula, formula);
}

// ---- Expressions

static Linear form_of(Question *question, int side, const Expr *expr);

static Linear new_unknown(Question *question, const Expr *expr, int side) {
    if (question->unknowns.count == UNKNOWN_LIMIT)
        return VAGUE;
    Linear form = {0};
    form.factors[question->unknowns.count] = 1;
    PUSH(question->arena, &question->unknowns, (Unknown){expr, side});
    return form;
}

static Linear unknown_for(Question *question, const Expr *expr, int side) {
    for (size_t k = 0; k < question->unknowns.count; k++) {
        const Unknown *unknown = &question->unknowns.items[k];
        if (unknown->side == side && unknown->expr && expr_equal(unknown->expr, expr)) {
            Linear form = {0};
            form.factors[k] = 1;
            return form;
        }
    }
    Linear form = new_unknown(question, expr, side);
    if (type_base(expr->type)->ordinal.low == 0)
        assume(question, compare(question, form, ">=", constant(0)));
    return form;
}

static bool is_shared_index(const Question *question, const Var *var) {
    for (const Scope *scope = question->shared; scope; scope = scope->outer)
        if (scope->stmt && scope->stmt->kind == STMT_FOR && scope->stmt->count.var == var)
            return region_level(question->region, var) == 0;
    return !region_declares(question->region, var);
}

static bool is_shared(const Question *question, const Linear *form) {
    for (size_t k = 0; k < question->unknowns.count; k++)
        if (form->factors[k] && question->unknowns.items[k].side != BOTH_SIDES)
            return false;
    return !form->is_vague;
}

static Linear magnitude_of(Question *question, Linear value) {
    Linear size = new_unknown(question, NULL, BOTH_SIDES);
    assume(question, compare(question, size, ">=", constant(0)));
    assume(question, either(question, compare(question, size, "=", value),
                            compare(question, plus(size, 1, value), "=", constant(0))));
    return size;
}

// Products and remainders with a shared scale are not affine, but two of them compare in a way that
// is: unless the operands are equal, the products are a whole scale apart, and so are operands that
// leave the same remainder. That is enough for a[i * n + j] and a[(i + 1) MOD n].
static void relate(Question *question, const Nonlinear *a, const Nonlinear *b) {
    const char *same = both(question, compare(question, a->operand, "=", b->operand),
                            compare(question, a->result, "=", b->result));
    const char *otherwise =
        a->op == OP_MULTIPLY ? apart(question, a->result, b->result, a->magnitude)
                             : either(question, apart(question, a->result, b->result, constant(1)),
                                      apart(question, a->operand, b->operand, a->magnitude));
    assume(question, either(question, same, otherwise));
}

static Linear nonlinear(Question *question, int side, BinaryOp op, Linear operand, Linear scale) {
    if (!is_shared(question, &scale) || question->nonlinear.count == NONLINEAR_LIMIT)
        return VAGUE;
    Nonlinear term = {op, new_unknown(question, NULL, side), operand, scale, VAGUE};
    FOR_EACH (other, question->nonlinear) {
        if (!same_form(other->scale, scale))
            continue;
        term.magnitude = other->magnitude;
        if (other->op == op)
            relate(question, &term, other);
    }
    if (term.magnitude.is_vague)
        term.magnitude = magnitude_of(question, scale);
    if (op == OP_MOD)
        assume(question, either(question, compare(question, scale, "=", constant(0)),
                                between(question, constant(0), term.result,
                                        plus(term.magnitude, -1, constant(1)))));
    PUSH(question->arena, &question->nonlinear, term);
    return term.result;
}

static Linear quotient(Question *question, int side, Linear dividend, Wide divisor) {
    Linear result = new_unknown(question, NULL, is_shared(question, &dividend) ? BOTH_SIDES : side);
    assume(question, between(question, constant(0), plus(dividend, -divisor, result),
                             constant(wide_max(divisor, -divisor) - 1)));
    return result;
}

// The rest has the sign of the dividend.
static Linear truncated_quotient(Question *question, int side, Linear dividend, Wide divisor) {
    Linear result = new_unknown(question, NULL, is_shared(question, &dividend) ? BOTH_SIDES : side);
    Linear rest = plus(dividend, -divisor, result);
    Wide most = wide_max(divisor, -divisor) - 1;
    assume(question, either(question,
                            both(question, compare(question, dividend, ">=", constant(0)),
                                 between(question, constant(0), rest, constant(most))),
                            both(question, compare(question, dividend, "<", constant(0)),
                                 between(question, constant(-most), rest, constant(0)))));
    return result;
}

static Linear extreme(Question *question, int side, BinaryOp op, Linear left, Linear right) {
    Linear result = new_unknown(question, NULL, side);
    const char *relation = op == OP_MIN ? "<=" : ">=";
    assume(question, compare(question, result, relation, left));
    assume(question, compare(question, result, relation, right));
    assume(question, either(question, compare(question, result, "=", left),
                            compare(question, result, "=", right)));
    return result;
}

static Linear form_of_binary(Question *question, int side, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    if (op >= OP_AND)
        return VAGUE;
    Linear left = form_of(question, side, expr->binary.left);
    Linear right = form_of(question, side, expr->binary.right);
    if (op == OP_ADD || op == OP_SUBTRACT)
        return plus(left, op == OP_ADD ? 1 : -1, right);
    if (op == OP_MIN || op == OP_MAX)
        return extreme(question, side, op, left, right);
    if (op == OP_MULTIPLY && (is_constant(&left) || is_constant(&right)))
        return is_constant(&left) ? plus(constant(0), left.constant, right)
                                  : plus(constant(0), right.constant, left);
    if ((op == OP_DIV || op == OP_MOD) && is_constant(&right) && right.constant != 0) {
        if (left.is_vague)
            left = new_unknown(question, NULL, side);
        Linear whole = quotient(question, side, left, right.constant);
        return op == OP_DIV ? whole : plus(left, -right.constant, whole);
    }
    if ((op == OP_DIVIDE || op == OP_REM) && is_constant(&right) && right.constant != 0 &&
        !left.is_vague) {
        Linear whole = truncated_quotient(question, side, left, right.constant);
        return op == OP_DIVIDE ? whole : plus(left, -right.constant, whole);
    }
    if (is_shared(question, &left) && is_shared(question, &right))
        return VAGUE; // the caller makes it one shared unknown
    if (op == OP_MULTIPLY && is_shared(question, &left))
        return nonlinear(question, side, op, right, left);
    return op == OP_MULTIPLY || op == OP_MOD ? nonlinear(question, side, op, left, right) : VAGUE;
}

static Linear form_of_node(Question *question, int side, const Expr *expr) {
    if (expr->kind == EXPR_NUMBER)
        return constant(expr->number);
    if (expr->kind == EXPR_CHECK)
        return form_of(question, side, expr->check.value);
    if (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type))
        return form_of(question, side, expr->operand);
    if (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE)
        return plus(constant(0), -1, form_of(question, side, expr->unary.operand));
    if (expr->kind == EXPR_BINARY)
        return form_of_binary(question, side, expr);
    if (expr->kind != EXPR_VAR)
        return VAGUE;
    if (expr->var->kind == VAR_INDEX)
        return unknown_for(question, expr,
                           is_shared_index(question, expr->var) ? BOTH_SIDES : side);
    const Expr *definition = region_definition(question->region, expr->var);
    if (!definition)
        return VAGUE;
    // The definition ran at some earlier moment.
    bool simultaneous = question->simultaneous;
    question->simultaneous = false;
    Linear form = form_of(question, side, definition);
    question->simultaneous = simultaneous;
    return form;
}

static Linear form_of(Question *question, int side, const Expr *expr) {
    if (!type_is_ordinal(expr->type) || ++question->nodes > NODE_LIMIT)
        return VAGUE;
    Linear form = form_of_node(question, side, expr);
    if (form.is_vague && (region_is_invariant(question->region, expr) ||
                          (question->simultaneous && !region_expr_level(question->region, expr))))
        return unknown_for(question, expr, BOTH_SIDES);
    return form;
}

static const char *in_range(Question *question, Linear value, Linear low, Linear high,
                            bool is_inside) {
    return is_inside ? between(question, low, value, high)
                     : either(question, compare(question, value, "<", low),
                              compare(question, value, ">", high));
}

// One more range in a formula for being in some range, or in none. `so_far` may be NULL.
static const char *with_range(Question *question, const char *so_far, const char *range,
                              bool is_inside) {
    return !so_far     ? range
           : is_inside ? either(question, so_far, range)
                       : both(question, so_far, range);
}

static const char *formula_of_membership(Question *question, int side, const Expr *test,
                                         bool value) {
    const Expr *set = test->binary.right;
    if (set->kind != EXPR_SET || !set->set.count || set->set.count > RANGE_LIMIT)
        return TRUTH;
    Linear element = form_of(question, side, test->binary.left);
    const char *formula = NULL;
    FOR_EACH (item, set->set) {
        Linear first = form_of(question, side, item->first);
        Linear last = item->last ? form_of(question, side, item->last) : first;
        formula =
            with_range(question, formula, in_range(question, element, first, last, value), value);
    }
    return formula;
}

// A formula that is true at least when the condition has that value.
static const char *formula_of(Question *question, int side, const Expr *condition, bool value) {
    if (++question->nodes > NODE_LIMIT)
        return TRUTH;
    if (condition->kind == EXPR_VAR && region_definition(question->region, condition->var))
        return formula_of(question, side, region_definition(question->region, condition->var),
                          value);
    if (condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT)
        return formula_of(question, side, condition->unary.operand, !value);
    if (condition->kind == EXPR_UNARY && condition->unary.op == OP_ODD) {
        Linear number = form_of(question, side, condition->unary.operand);
        return number.is_vague
                   ? TRUTH
                   : compare(question, plus(number, -2, new_unknown(question, NULL, side)), "=",
                             constant(value));
    }
    if (condition->kind != EXPR_BINARY || condition->binary.op < OP_AND)
        return compare(question, form_of(question, side, condition), "=", constant(value));
    if (condition->binary.op == OP_IN)
        return formula_of_membership(question, side, condition, value);

    BinaryOp op = condition->binary.op;
    if (op == OP_AND || op == OP_OR) {
        const char *left = formula_of(question, side, condition->binary.left, value);
        const char *right = formula_of(question, side, condition->binary.right, value);
        return (op == OP_AND) == value ? both(question, left, right)
                                       : either(question, left, right);
    }
    static const char *const relations[][2] = {
        [OP_EQUAL] = {NULL, "="},      [OP_UNEQUAL] = {"=", NULL}, [OP_LESS] = {">=", "<"},
        [OP_LESS_EQUAL] = {">", "<="}, [OP_GREATER] = {"<=", ">"}, [OP_GREATER_EQUAL] = {"<", ">="},
    };
    Linear left = form_of(question, side, condition->binary.left);
    Linear right = form_of(question, side, condition->binary.right);
    return relations[op][value] ? compare(question, left, relations[op][value], right)
                                : apart(question, left, right, constant(1));
}

// ---- Assumptions

static void assume_zero(Question *question, Linear form) {
    question->is_impossible |= is_constant(&form) && form.constant != 0;
    PUSH(question->arena, &question->zeros, form);
    assume(question, compare(question, form, "=", constant(0)));
}

static Linear offset_of(Question *question, int side, const Expr *value, const Expr *base) {
    Linear form = form_of(question, side, value);
    return base ? plus(form, -1, form_of(question, side, base)) : form;
}

void assume_equal(Question *question, const Expr *left, const Expr *left_base, const Expr *right,
                  const Expr *right_base) {
    Linear first = offset_of(question, 0, left, left_base);
    assume_zero(question, plus(first, -1, offset_of(question, 1, right, right_base)));
}

static Linear index_form(Question *question, int side, Var *index) {
    return form_of(question, side,
                   NEW(question->arena, Expr, .kind = EXPR_VAR, .type = index->type, .var = index));
}

static Linear index_difference(Question *question, Var *index) {
    Linear first = index_form(question, 0, index);
    return plus(first, -1, index_form(question, 1, index));
}

void assume_same(Question *question, Vars indices) {
    FOR_EACH (index, indices)
        assume_zero(question, index_difference(question, *index));
}

void assume_different(Question *question, Vars indices) {
    const char *formula = NULL;
    FOR_EACH (index, indices) {
        Linear difference = index_difference(question, *index);
        bool is_zero = false; // the common case, which needs no solver
        FOR_EACH (zero, question->zeros)
            is_zero |= same_form(*zero, difference);
        if (is_zero)
            continue;
        const char *differs = apart(question, difference, constant(0), constant(1));
        formula = formula ? either(question, formula, differs) : differs;
    }
    question->is_impossible |= !formula;
    assume(question, formula ? formula : TRUTH);
}

bool assume_outside(Question *question, const Expr *value, const Expr *low, const Expr *high) {
    Linear form = form_of(question, 0, value);
    Linear lowest = form_of(question, 0, low);
    const char *outside = in_range(question, form, lowest, form_of(question, 0, high), false);
    question->formula = outside == TRUTH ? TRUTH : both(question, question->formula, outside);
    return outside != TRUTH;
}

static void assume_range(Question *question, int side, Var *index, const Expr *from, const Expr *to,
                         Wide step) {
    Linear value = index_form(question, side, index);
    Linear first = form_of(question, side, from);
    Linear last = form_of(question, side, to);
    assume(question, step > 0 ? between(question, first, value, last)
                              : between(question, last, value, first));
    if (step != 1 && step != -1)
        assume(question,
               compare(question, value, "=", plus(first, step, new_unknown(question, NULL, side))));
}

static const char *formula_of_arm(Question *question, int side, const Stmt *select, size_t arm) {
    bool is_labelled = arm < select->select.arms.count;
    Linear selector = form_of(question, side, select->select.selector);
    const char *formula = NULL;
    size_t count = 0;
    for (size_t k = is_labelled ? arm : 0; k < arm + is_labelled; k++) {
        FOR_EACH (label, select->select.arms.items[k].labels) {
            if (++count > RANGE_LIMIT)
                return TRUTH;
            const char *range = in_range(question, selector, constant(label->low),
                                         constant(label->high), is_labelled);
            formula = with_range(question, formula, range, is_labelled);
        }
    }
    return formula ? formula : TRUTH;
}

// `ors` counts those in the conditions used so far. The first may have a few more.
static void assume_condition(Question *question, const char *formula, int *ors) {
    int more = 0;
    for (const char *at = formula; (at = strstr(at, " or ")); at++)
        more++;
    if (*ors + more <= OR_LIMIT || (*ors == 0 && more <= 2 * RANGE_LIMIT)) {
        assume(question, formula);
        *ors += more;
    }
}

void assume_reached(Question *question, int side, const Scope *scope) {
    question->simultaneous = false; // conditions and bounds were evaluated earlier
    int ors = 0;
    for (int used = 0; scope && !question->is_impossible; scope = scope->outer, used++) {
        const Stmt *stmt = scope->stmt;
        if (stmt && stmt->kind == STMT_FORALL) {
            FOR_EACH (index, stmt->forall.indices)
                assume_range(question, side, index->var, index->low, index->high, 1);
        } else if (used >= SCOPE_LIMIT) {
            continue;
        } else if (scope->condition) {
            assume_condition(question,
                             formula_of(question, side, scope->condition, scope->arm == 0), &ors);
        } else if (stmt && stmt->kind == STMT_FOR && stmt->count.var->kind == VAR_INDEX) {
            assume_range(question, side, stmt->count.var, stmt->count.from, stmt->count.to,
                         stmt->count.step);
        } else if (stmt && stmt->kind == STMT_CASE) {
            assume_condition(question, formula_of_arm(question, side, stmt, scope->arm), &ors);
        }
    }
}

bool question_is_possible(Question *question) {
    bool is_possible =
        !question->is_impossible && (question->formula == TRUTH ||
                                     solver_may_hold(region_lowering(question->region)->solver,
                                                     question->unknowns.count, question->formula));
    arena_destroy(question->arena);
    return is_possible;
}
