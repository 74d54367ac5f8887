// Whole numbers in register tiles. A product reads far fewer elements than it does operations, so
// it pays to find the operands' least and greatest values first. Interval arithmetic, done at run
// time and in reals, then shows that no check can fail and that narrow lanes will do.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/registers.h"
#include "lower/rewrite.h"

// Rounding cannot take a sum below this past the end of a LONGINT.
#define WIDEST ((Wide)1 << 62)

// Its ends are REAL constants or variables of the survey.
typedef struct {
    Expr *low, *high;
} Interval;

typedef struct {
    Product *product;
    Arena *arena;
    const Type *lanes; // what the loop computes in; NULL outside it
    Map intervals;     // from a variable
} Bounder;

static Interval interval_of(Bounder *bounder, const Expr *expr);

// ---- Arithmetic

static Expr *real(Arena *arena, Wide value) {
    return NEW(arena, Expr, .kind = EXPR_REAL, .type = &type_real, .real = (double)value);
}

static Interval constant(const Bounder *bounder, Range range) {
    return (Interval){real(bounder->arena, range.low), real(bounder->arena, range.high)};
}

static Expr *apply(const Bounder *bounder, BinaryOp op, const Expr *left, const Expr *right) {
    return expr_binary(bounder->arena, op, expr_copy(bounder->arena, left),
                       expr_copy(bounder->arena, right));
}

static Interval kept(const Bounder *bounder, Expr *low, Expr *high) {
    Saved *survey = &bounder->product->survey;
    return (Interval){keep_value(survey, "least", expr_convert(bounder->arena, &type_real, low)),
                      keep_value(survey, "most", expr_convert(bounder->arena, &type_real, high))};
}

static Expr *extreme_product(const Bounder *bounder, BinaryOp op, Interval a, Interval b) {
    return apply(bounder, op,
                 apply(bounder, op, apply(bounder, OP_MULTIPLY, a.low, b.low),
                       apply(bounder, OP_MULTIPLY, a.low, b.high)),
                 apply(bounder, op, apply(bounder, OP_MULTIPLY, a.high, b.low),
                       apply(bounder, OP_MULTIPLY, a.high, b.high)));
}

static Interval combined(const Bounder *bounder, BinaryOp op, Interval a, Interval b) {
    if (op == OP_MULTIPLY)
        return kept(bounder, extreme_product(bounder, OP_MIN, a, b),
                    extreme_product(bounder, OP_MAX, a, b));
    bool is_mirrored = op == OP_SUBTRACT;
    return kept(bounder, apply(bounder, op, a.low, is_mirrored ? b.high : b.low),
                apply(bounder, op, a.high, is_mirrored ? b.low : b.high));
}

static Interval with_zero(const Bounder *bounder, Interval a) {
    Expr *zero = real(bounder->arena, 0);
    return kept(bounder, apply(bounder, OP_MIN, a.low, zero), apply(bounder, OP_MAX, a.high, zero));
}

static void require_within(Bounder *bounder, Interval values, Range range) {
    Interval limits =
        constant(bounder, (Range){wide_max(range.low, -WIDEST), wide_min(range.high, WIDEST)});
    Product *product = bounder->product;
    Expr *test = expr_both(bounder->arena, apply(bounder, OP_GREATER_EQUAL, values.low, limits.low),
                           apply(bounder, OP_LESS_EQUAL, values.high, limits.high));
    product->fits = expr_both(bounder->arena, product->fits, test);
}

// ---- Variables

// Looks at all the values of an element that exists throughout the box.
static Interval surveyed(const Bounder *bounder, const Expr *element) {
    Arena *arena = bounder->arena;
    Saved *survey = &bounder->product->survey;
    Range range = range_of_type(element->type);
    Expr *ends[] = {keep_value(survey, "least", expr_number(arena, element->type, range.high)),
                    keep_value(survey, "most", expr_number(arena, element->type, range.low))};
    Body body = {0};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        Expr *value = apply(bounder, k ? OP_MAX : OP_MIN, ends[k], element);
        value->type = element->type;
        PUSH(arena, &body, stmt_set(arena, ends[k]->var, value));
    }
    // The index of the last subscript goes innermost.
    for (int is_outer = 0; is_outer < 2; is_outer++) {
        FOR_EACH (index, bounder->product->box.indices) {
            bool is_last =
                element->kind == EXPR_INDEX && mentions(element->index.index, index->var);
            if (mentions(element, index->var) && is_last != is_outer)
                body = body_of(arena, stmt_for(arena, index->var, index->low, index->high, body));
        }
    }
    PUSH(arena, &survey->body, clone_stmt(arena, stmt_block(arena, (Vars){0}, body)));
    return kept(bounder, ends[0], ends[1]);
}

typedef struct {
    const Var *var;
    Exprs values;
} Assignments;

static bool note_assignment(Stmt *stmt, void *context) {
    Assignments *found = context;
    if (stmt->kind == STMT_ASSIGN && is_variable(stmt->assign.target, found->var))
        found->values.items[found->values.count++] = stmt->assign.value;
    return false;
}

static Exprs values_given(Arena *arena, Body body, const Var *var) {
    Assignments found = {var, {.items = NEW_ARRAY(arena, Expr *, count_uses(body, var) + 1)}};
    search_body(&(Search){.stmt = note_assignment, .context = &found}, body);
    return found.values;
}

static const Expr *unchecked(const Expr *expr) {
    return expr->kind == EXPR_CHECK ? expr->check.value : expr;
}

// For `sum + term`, `term + sum` and `sum - term`: the term. Else NULL.
static const Expr *term_of(const Expr *value, const Var *sum) {
    if (value->kind != EXPR_BINARY || value->binary.op > OP_SUBTRACT)
        return NULL;
    if (is_variable(value->binary.left, sum))
        return value->binary.right;
    return value->binary.op == OP_ADD && is_variable(value->binary.right, sum) ? value->binary.left
                                                                               : NULL;
}

static bool stores_element(Stmt *stmt, void *context) {
    (void)context;
    return stmt->assign.target->kind != EXPR_VAR;
}

static Interval start_of(Bounder *bounder, const Var *var) {
    Product *product = bounder->product;
    Exprs values = values_given(bounder->arena, product->before, var);
    if (values.count == 0 && type_starts_as_zero(var->type))
        return constant(bounder, (Range){0, 0});
    if (values.count != 1 || count_uses(product->before, var) != 1)
        return constant(bounder, range_of_type(var->type));
    const Expr *value = unchecked(values.items[0]);
    bool is_known_ahead = value->kind == EXPR_INDEX && !may_fail(value) &&
                          !search_body(&(Search){.stmt = stores_element}, product->before) &&
                          box_covers(&product->box, value);
    return is_known_ahead ? surveyed(bounder, value)
                          : constant(bounder, range_of(&(Known){0}, value));
}

// A variable that the loop only adds to stays within its start, and a term for each round.
static Interval of_sum(Bounder *bounder, const Var *var, Exprs values) {
    const Stmt *loop = bounder->product->loop;
    Expr *depth = expr_extent(bounder->arena, loop->count.from, loop->count.to);
    Interval rounds = kept(bounder, depth, expr_copy(bounder->arena, depth));
    Interval total = start_of(bounder, var);
    FOR_EACH (value, values) {
        const Expr *sum = unchecked(*value);
        Interval term = with_zero(bounder, interval_of(bounder, term_of(sum, var)));
        total =
            combined(bounder, sum->binary.op, total, combined(bounder, OP_MULTIPLY, rounds, term));
    }
    return total;
}

static Interval of_variable(Bounder *bounder, const Expr *use) {
    const Product *product = bounder->product;
    const Var *var = use->var;
    FOR_EACH (operand, product->operands)
        if (operand->var == var)
            return surveyed(bounder, operand->element);
    if (var->kind == VAR_INDEX || !region_declares(product->region, var))
        return surveyed(bounder, use);
    const Expr *definition = region_definition(product->region, var);
    if (definition && !count_uses(product->before, var) && !count_uses(product->after, var))
        return interval_of(bounder, definition);
    Exprs values = values_given(bounder->arena, product->loop->count.body, var);
    bool is_sum = values.count && !values_given(bounder->arena, product->after, var).count;
    FOR_EACH (value, values)
        is_sum = is_sum && term_of(unchecked(*value), var);
    return is_sum && is_carried(product, var) ? of_sum(bounder, var, values)
                                              : constant(bounder, range_of_type(var->type));
}

// ---- Expressions

static bool is_followed(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->type->kind == TYPE_WHOLE &&
           (expr->binary.op <= OP_MULTIPLY || expr->binary.op == OP_MIN ||
            expr->binary.op == OP_MAX);
}

static Interval interval_of(Bounder *bounder, const Expr *expr) {
    if (expr->kind == EXPR_CHECK ||
        (expr->kind == EXPR_CONVERT && expr->operand->type->kind == TYPE_WHOLE))
        return interval_of(bounder, *expr_operand(expr, 0));
    if (is_followed(expr))
        return combined(bounder, expr->binary.op, interval_of(bounder, expr->binary.left),
                        interval_of(bounder, expr->binary.right));
    if (expr->kind == EXPR_UNARY && expr->type->kind == TYPE_WHOLE) {
        Interval operand = interval_of(bounder, expr->unary.operand);
        Interval negated =
            combined(bounder, OP_SUBTRACT, constant(bounder, (Range){0, 0}), operand);
        return expr->unary.op == OP_ABS
                   ? (Interval){real(bounder->arena, 0),
                                combined(bounder, OP_MAX, operand, negated).high}
                   : negated;
    }
    if (expr->kind != EXPR_VAR || expr->type->kind != TYPE_WHOLE)
        return constant(bounder, range_of(&(Known){0}, expr));
    Interval *known = map_get(&bounder->intervals, expr->var);
    if (!known) {
        // A variable that turns out to depend on itself has the whole of its type meanwhile.
        known = NEW(bounder->arena, Interval, NULL);
        *known = constant(bounder, range_of_type(expr->type));
        map_put(bounder->arena, &bounder->intervals, expr->var, known);
        *known = of_variable(bounder, expr);
    }
    return *known;
}

static bool is_arithmetic(const Expr *expr) {
    return is_followed(expr) || (expr->kind == EXPR_UNARY && expr->type->kind == TYPE_WHOLE);
}

static bool is_range_check(const Expr *expr) {
    return expr->kind == EXPR_CHECK && expr->check.kind == CHECK_RANGE &&
           expr->type->kind == TYPE_WHOLE && expr->check.low->kind == EXPR_NUMBER &&
           expr->check.high->kind == EXPR_NUMBER;
}

// Adds what a node needs to the tests. True if it could fail all the same.
static bool stays_unsafe(Expr *expr, void *context) {
    Bounder *bounder = context;
    if (is_range_check(expr))
        require_within(bounder, interval_of(bounder, expr),
                       (Range){expr->check.low->number, expr->check.high->number});
    else if (is_arithmetic(expr) && (expr->checked || bounder->lanes))
        require_within(bounder, interval_of(bounder, expr),
                       range_of_type(bounder->lanes ? bounder->lanes : expr->type));
    else
        return expr->kind == EXPR_CHECK || expr->checked ||
               (expr->kind == EXPR_CAST && is_arithmetic(expr->operand)); // it needs its width
    return false;
}

static bool use_lanes(Expr *expr, void *lanes) {
    if (is_arithmetic(expr))
        expr->type = lanes;
    return false;
}

static bool drop_checks_of(Stmt *stmt, void *arena) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = without_checks(arena, *expr);
    return false;
}

// The widest of the whole types that the loop carries; NULL if there is none.
static const Type *lane_type(const Product *product) {
    const Type *lanes = NULL;
    FOR_EACH (var, product->carried)
        if ((*var)->type->kind == TYPE_WHOLE && (!lanes || (*var)->type->size > lanes->size))
            lanes = type_base((*var)->type);
    return lanes;
}

bool bound_magnitudes(Product *product) {
    Arena *arena = product->arena;
    product->fits = expr_boolean(arena, true);
    Bounder bounder = {product, arena, .lanes = NULL};
    Search unsafe = {.expr = stays_unsafe, .context = &bounder};
    if (search_body(&unsafe, product->before) || search_body(&unsafe, product->after))
        return false;
    bounder.lanes = lane_type(product);
    Body round = product->loop->count.body;
    if (search_body(&unsafe, round))
        return false;
    Body parts[] = {product->before, round, product->after};
    for (size_t k = 0; k < COUNT_OF(parts); k++)
        search_body(&(Search){.stmt = drop_checks_of, .context = arena}, parts[k]);
    if (bounder.lanes)
        search_body(&(Search){.expr = use_lanes, .context = (void *)bounder.lanes}, round);
    return true;
}
