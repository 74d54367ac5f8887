// Which values a subscript may have, in terms of the FORALL's indices and of what serial code
// knows.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/distribute/plan.h"

enum { DEPTH_LIMIT = 24 }; // of operators and definitions

typedef struct {
    const Phase *phase;
    Arena *arena;
    const Scope *scope;
    int depth;
    bool is_widened;
} Describer;

static bool describe(Describer *d, const Expr *value, Subscript *form);

Expr *known_beforehand(const Phase *phase, const Expr *value) {
    if (!region_is_invariant(phase->region, value))
        return NULL;
    Expr *plain = without_checks(phase->arena, expr_copy(phase->arena, value));
    return is_harmless(plain) ? expr_convert(phase->arena, &type_longint, plain) : NULL;
}

bool is_linear(const Subscript *subscript) {
    return !subscript->divisor && !subscript->modulus && !subscript->least && !subscript->most;
}

// ---- Arithmetic in which NULL is 0. The results share nodes until the whole is copied.

static Expr *sum(Arena *arena, Expr *a, Expr *b) {
    return a && b ? expr_plus(arena, a, b) : a ? a : b;
}

static Expr *product(Arena *arena, Expr *a, Expr *b) {
    return a ? expr_times(arena, a, b) : NULL;
}

static void add(Arena *arena, Subscript *form, const Subscript *more) {
    bool is_point = form->from == form->to && more->from == more->to;
    form->from = sum(arena, form->from, more->from);
    form->to = is_point ? form->from : sum(arena, form->to, more->to);
    for (size_t k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
        form->by[k] = sum(arena, form->by[k], more->by[k]);
}

static void scale(Describer *d, Subscript *form, Expr *factor) {
    Arena *arena = d->arena;
    Expr *from = product(arena, form->from, factor);
    Expr *to = form->from == form->to ? from : product(arena, form->to, factor);
    bool has_sign = from == to || factor->kind == EXPR_NUMBER;
    bool falls = has_sign && from != to && factor->number < 0;
    form->from = !has_sign ? expr_binary(arena, OP_MIN, from, to) : falls ? to : from;
    form->to = !has_sign ? expr_binary(arena, OP_MAX, from, to) : falls ? from : to;
    for (size_t k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
        form->by[k] = product(arena, form->by[k], factor);
}

// ---- Variables

static bool move_alike(const Subscript *a, const Subscript *b) {
    for (size_t k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
        if (a->by[k] && b->by[k] ? !expr_equal(a->by[k], b->by[k]) : a->by[k] != b->by[k])
            return false;
    return true;
}

// A bound that is kept from going too far is taken as if it were not.
static bool describe_range(Describer *d, const Expr *low, const Expr *high, Subscript *form) {
    Subscript last;
    if (!describe(d, low, form) || !describe(d, high, &last))
        return false;
    form->least = last.most = NULL;
    form->from = sum(d->arena, form->from, form->shift);
    form->to = sum(d->arena, last.to, last.shift);
    form->shift = NULL;
    d->is_widened = true;
    return is_linear(form) && is_linear(&last) && move_alike(form, &last);
}

static bool describe_variable(Describer *d, const Var *var, Subscript *form) {
    for (const Scope *scope = d->scope; scope; scope = scope->outer) {
        const Stmt *stmt = scope->stmt;
        if (stmt && stmt->kind == STMT_FOR && stmt->count.var == var)
            return stmt->count.step > 0 ? describe_range(d, stmt->count.from, stmt->count.to, form)
                                        : describe_range(d, stmt->count.to, stmt->count.from, form);
        for (size_t k = 0; stmt && stmt->kind == STMT_FORALL && k < stmt->forall.indices.count;
             k++) {
            const ForallIndex *index = &stmt->forall.indices.items[k];
            if (index->var != var)
                continue;
            if (stmt != d->phase->forall)
                return describe_range(d, index->low, index->high, form);
            form->from = form->to = expr_whole(d->arena, 0);
            form->by[k] = expr_whole(d->arena, 1);
            return true;
        }
    }
    const Expr *definition = region_definition(d->phase->region, var);
    return definition && describe(d, definition, form);
}

// ---- Operators

static bool add_known(Arena *arena, Subscript *form, Expr *term) {
    if (is_linear(form)) {
        add(arena, form, &(Subscript){.from = term, .to = term});
        return true;
    }
    form->shift = sum(arena, form->shift, term);
    form->least = form->least ? sum(arena, form->least, term) : NULL;
    form->most = form->most ? sum(arena, form->most, term) : NULL;
    return true;
}

// `form OP known`
static bool apply(Describer *d, BinaryOp op, const Expr *operand, Subscript *form, Expr *known) {
    Arena *arena = d->arena;
    bool is_plain = is_linear(form);
    if (op == OP_ADD || op == OP_SUBTRACT)
        return add_known(arena, form,
                         op == OP_ADD ? known : expr_minus(arena, expr_whole(arena, 0), known));
    if (op == OP_MULTIPLY && is_plain) {
        scale(d, form, known);
    } else if ((op == OP_DIV || op == OP_DIVIDE) && is_plain) {
        if (op == OP_DIVIDE && range_of(&(Known){0}, operand).low < 0) // which rounds up
            form->to = expr_plus(arena, form->to, expr_minus(arena, known, expr_whole(arena, 1)));
        form->divisor = known;
    } else if ((op == OP_MOD || op == OP_REM) && !form->modulus && !form->shift && !form->least &&
               !form->most) {
        form->modulus = known;
        form->truncates = op == OP_REM;
    } else if (op == OP_MAX && !form->least) {
        form->least = known;
    } else if (op == OP_MIN && !form->most) {
        form->most = known;
    } else {
        return false;
    }
    return true;
}

static bool describe_binary(Describer *d, const Expr *value, Subscript *form) {
    BinaryOp op = value->binary.op;
    const Expr *left = value->binary.left;
    const Expr *right = value->binary.right;
    Expr *known = known_beforehand(d->phase, right);
    if (known)
        return describe(d, left, form) && apply(d, op, left, form, known);
    bool commutes = op == OP_ADD || op == OP_MULTIPLY || op == OP_MIN || op == OP_MAX;
    known = commutes ? known_beforehand(d->phase, left) : NULL;
    if (known)
        return describe(d, right, form) && apply(d, op, right, form, known);
    Subscript more;
    if ((op != OP_ADD && op != OP_SUBTRACT) || !describe(d, left, form) ||
        !describe(d, right, &more) || !is_linear(form) || !is_linear(&more))
        return false;
    if (op == OP_SUBTRACT)
        scale(d, &more, expr_whole(d->arena, -1));
    add(d->arena, form, &more);
    return true;
}

static bool describe_node(Describer *d, const Expr *value, Subscript *form) {
    form->from = form->to = known_beforehand(d->phase, value);
    if (form->from)
        return true;
    if (value->kind == EXPR_CHECK || value->kind == EXPR_CONVERT)
        return describe(d, *expr_operand(value, 0), form);
    if (value->kind == EXPR_VAR)
        return describe_variable(d, value->var, form);
    if (value->kind == EXPR_UNARY && value->unary.op == OP_NEGATE)
        return describe(d, value->unary.operand, form) &&
               apply(d, OP_MULTIPLY, value, form, expr_whole(d->arena, -1));
    return value->kind == EXPR_BINARY && describe_binary(d, value, form);
}

static bool describe(Describer *d, const Expr *value, Subscript *form) {
    *form = (Subscript){0};
    d->depth++;
    bool is_known =
        d->depth < DEPTH_LIMIT && type_is_ordinal(value->type) && describe_node(d, value, form);
    d->depth--;
    return is_known;
}

Knowledge describe_subscript(const Phase *phase, const Expr *value, const Scope *scope,
                             Subscript *subscript) {
    Describer describer = {phase, phase->arena, .scope = scope};
    if (!describe(&describer, value, subscript))
        return UNKNOWN;
    return describer.is_widened || !is_linear(subscript) ? BOUNDED : EXACT;
}
