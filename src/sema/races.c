#include "sema/races.h"

#include "ir/walk.h"
#include "sema/types.h"

// These bound the time that one FORALL takes; what lies past them is not looked at.
enum {
    MOST_COUNTERS = 4,
    MOST_ACCESSES = 64,
    MOST_STEPS = 8,
    DEEPEST_TERM = 16,
    MOST_STATEMENTS = 256
};
// A range that is computed at run time is tried as two values from here, far from any constant.
#define STAND_IN_BOUND (INT64_C(1) << 40)

// A variable that takes all values of a range: an index of the FORALL, or of a loop inside it.
typedef struct {
    const Var *var;
    Range range;
} Counter;

typedef struct {
    Counter items[MOST_COUNTERS];
    size_t count;
    bool is_guessed; // some range is a stand-in
} Counters;

// A field, or the subscript scale * var + offset.
typedef struct {
    const Field *field;
    const Var *var;
    Wide scale, offset;
} Step;

typedef struct {
    const Stmt *stmt;
    const Expr *place;
    bool is_store;
    const Var *root;
    Step steps[MOST_STEPS];
    size_t step_count;
    Counters counters;
} Access;

typedef struct {
    Checker *checker;
    const Map *ignored;
    size_t own_indices; // the first counters, which tell processes apart
    Map private;
    VEC(Access) accesses;
    size_t statements;
} Finder;

// ---- Collecting accesses

static bool is_small(Wide value) {
    return value >= INT32_MIN && value <= INT32_MAX;
}

static bool read_subscript(const Expr *e, Step *step, int depth) {
    while (e->kind == EXPR_CHECK || (e->kind == EXPR_CONVERT && type_is_ordinal(e->operand->type)))
        e = *expr_operand(e, 0);
    *step = e->kind == EXPR_NUMBER ? (Step){.offset = e->number}
            : e->kind == EXPR_VAR  ? (Step){.var = e->var, .scale = 1}
                                   : (Step){0};
    if (e->kind != EXPR_BINARY)
        return e->kind == EXPR_NUMBER ? is_small(e->number)
                                      : e->kind == EXPR_VAR && e->var->kind == VAR_INDEX;
    BinaryOp op = e->binary.op;
    Step a;
    Step b;
    if (op > OP_MULTIPLY || depth == DEEPEST_TERM ||
        !read_subscript(e->binary.left, &a, depth + 1) ||
        !read_subscript(e->binary.right, &b, depth + 1) || (a.var && b.var))
        return false;
    int sign = op == OP_SUBTRACT ? -1 : 1;
    step->scale =
        op == OP_MULTIPLY ? a.scale * b.offset + b.scale * a.offset : a.scale + sign * b.scale;
    step->offset = op == OP_MULTIPLY ? a.offset * b.offset : a.offset + sign * b.offset;
    step->var = step->scale == 0 ? NULL : a.var ? a.var : b.var;
    return is_small(step->scale) && is_small(step->offset);
}

static bool read_place(const Expr *place, Access *access, int depth) {
    if (place->kind == EXPR_VAR) {
        access->root = place->var;
        return true;
    }
    if ((place->kind != EXPR_INDEX && place->kind != EXPR_FIELD) || depth == MOST_STEPS ||
        !read_place(*expr_operand(place, 0), access, depth + 1))
        return false;
    Step *step = &access->steps[access->step_count++];
    if (place->kind == EXPR_INDEX)
        return read_subscript(place->index.index, step, 0);
    *step = (Step){.field = place->field.field};
    return true;
}

static void add_access(Finder *f, const Stmt *stmt, const Expr *place, bool is_store,
                       const Counters *counters) {
    Access access = {.stmt = stmt, .place = place, .is_store = is_store, .counters = *counters};
    if (f->accesses.count < MOST_ACCESSES && read_place(place, &access, 0) &&
        access.root->kind != VAR_INDEX && !map_get(&f->private, access.root))
        PUSH(f->checker->arena, &f->accesses, access);
}

static void add_reads(Finder *f, const Stmt *stmt, const Expr *e, bool is_place,
                      const Counters *counters) {
    if (!is_place && expr_is_designator(e))
        add_access(f, stmt, e, false, counters);
    if (e->kind == EXPR_SET || e->kind == EXPR_AGGREGATE)
        return;
    bool may_skip_right =
        e->kind == EXPR_BINARY && (e->binary.op == OP_AND || e->binary.op == OP_OR);
    for (size_t k = 0; expr_operand(e, k) && !(may_skip_right && k == 1); k++)
        add_reads(f, stmt, *expr_operand(e, k), operand_is_place(e, k), counters);
}

static bool add_counter(Counters *counters, const Var *var, const Expr *low, const Expr *high,
                        bool may_guess) {
    bool is_known = low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER;
    if (counters->count == MOST_COUNTERS || (is_known ? low->number > high->number : !may_guess))
        return false;
    Wide first = low->kind == EXPR_NUMBER ? low->number : STAND_IN_BOUND << counters->count;
    counters->items[counters->count++] =
        (Counter){var, {first, is_known ? high->number : first + 1}};
    counters->is_guessed |= !is_known;
    return true;
}

static bool add_indices(Counters *counters, const Forall *forall) {
    bool is_outermost = counters->count == 0;
    FOR_EACH (index, forall->indices)
        if (!add_counter(counters, index->var, index->low, index->high, is_outermost))
            return false;
    return true;
}

static void collect_body(Finder *f, Body body, const Counters *counters);

static void collect_nested(Finder *f, Stmt *stmt, Counters counters) {
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars)
            map_put(f->checker->arena, &f->private, *var, *var);
        collect_body(f, stmt->block.body, &counters);
    } else if (stmt->kind == STMT_FORALL && add_indices(&counters, &stmt->forall)) {
        collect_body(f, stmt->forall.body, &counters);
    } else if (stmt->kind == STMT_FOR && stmt->count.step == 1 &&
               add_counter(&counters, stmt->count.var, stmt->count.from, stmt->count.to, false)) {
        collect_body(f, stmt->count.body, &counters);
    }
}

// No EXIT can cut these statements short, because no LOOP is entered.
static void collect_body(Finder *f, Body body, const Counters *counters) {
    FOR_EACH (entry, body) {
        Stmt *stmt = *entry;
        if (++f->statements > MOST_STATEMENTS)
            return;
        if (map_get(f->ignored, stmt) || stmt->kind == STMT_CONTRIBUTE)
            continue;
        bool has_target = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE;
        for (size_t k = 0; stmt_expr(stmt, k); k++)
            add_reads(f, stmt, *stmt_expr(stmt, k), has_target && k == 0, counters);
        if (has_target)
            add_access(f, stmt, *stmt_expr(stmt, 0), true, counters);
        collect_nested(f, stmt, *counters);
    }
}

// ---- Finding two processes that meet

// A value for each counter of an access.
typedef struct {
    Wide values[MOST_COUNTERS];
    bool is_fixed[MOST_COUNTERS];
} Point;

// MOST_COUNTERS for a constant, and for an index from outside, which is the same in all processes.
static size_t counter_of(const Access *access, const Var *var) {
    for (size_t k = 0; k < access->counters.count; k++)
        if (access->counters.items[k].var == var)
            return k;
    return MOST_COUNTERS;
}

// Narrows `q` so that step k of `b` is that of `a` at `p`.
static bool match_step(const Access *a, const Point *p, const Access *b, Point *q, size_t k) {
    Step from = a->steps[k];
    Step to = b->steps[k];
    size_t known = counter_of(a, from.var);
    size_t sought = counter_of(b, to.var);
    if (from.field || to.field || (from.var && known == MOST_COUNTERS) ||
        (to.var && sought == MOST_COUNTERS))
        return from.field == to.field && from.var == to.var && from.scale == to.scale &&
               from.offset == to.offset;
    Wide distance = (from.var ? from.scale * p->values[known] : 0) + from.offset - to.offset;
    if (!to.var)
        return distance == 0;
    Wide value = distance / to.scale;
    Range range = b->counters.items[sought].range;
    bool is_possible = distance % to.scale == 0 && range.low <= value && value <= range.high &&
                       (!q->is_fixed[sought] || q->values[sought] == value);
    q->values[sought] = value;
    q->is_fixed[sought] = true;
    return is_possible;
}

// Whether `b`, in some other process `q`, touches what `a` touches at `p`.
static bool meets(const Finder *f, const Access *a, const Point *p, const Access *b, Point *q) {
    *q = (Point){0};
    for (size_t k = 0; k < a->step_count && k < b->step_count; k++)
        if (!match_step(a, p, b, q, k))
            return false;
    bool is_other = false;
    for (size_t k = 0; k < f->own_indices; k++) {
        Range range = b->counters.items[k].range;
        if (!q->is_fixed[k])
            q->values[k] = p->values[k] == range.low ? range.high : range.low;
        is_other |= q->values[k] != p->values[k];
    }
    return is_other;
}

// Tries the first, second and last value of each counter of `a`.
static bool find_meeting(const Finder *f, const Access *a, Point *p, const Access *b, Point *q,
                         size_t k) {
    if (k == a->counters.count)
        return meets(f, a, p, b, q);
    Range range = a->counters.items[k].range;
    const Wide tried[] = {range.low, wide_min(range.low + 1, range.high), range.high};
    for (size_t t = 0; t < COUNT_OF(tried); t++) {
        p->values[k] = tried[t];
        if (find_meeting(f, a, p, b, q, k + 1))
            return true;
    }
    return false;
}

static bool is_one_place(const Finder *f, const Access *access) {
    for (size_t k = 0; k < access->step_count; k++)
        if (counter_of(access, access->steps[k].var) < f->own_indices)
            return false;
    return true;
}

// Processes may all store to one place, which then holds one of their values, and they may
// combine. Neither counts here unless a process reads what could be another's value.
static bool is_harmless(const Finder *f, const Access *store, const Access *other) {
    const Stmt *a = store->stmt;
    const Stmt *b = other->stmt;
    bool stores_constant = a->kind == STMT_ASSIGN && a->assign.value->kind <= EXPR_PROC;
    if (!other->is_store)
        return stores_constant && is_one_place(f, store) && b->span.start > a->span.start;
    return a == b || a->kind == STMT_COMBINE || b->kind == STMT_COMBINE || is_one_place(f, store) ||
           is_one_place(f, other) ||
           (stores_constant && expr_equal(a->assign.value, b->assign.value));
}

static const char *describe_process(const Finder *f, const Access *access, const Point *p) {
    Checker *c = f->checker;
    const char *text = "process";
    for (size_t k = 0; k < f->own_indices; k++) {
        const Var *index = access->counters.items[k].var;
        text = arena_format(c->arena, "%s%s %s = %s", text, k ? "," : "", index->name,
                            describe_ordinal(c, index->type, p->values[k]));
    }
    return text;
}

static Race race_between(const Finder *f, const Access *store, const Access *other) {
    Point p = {0};
    Point q = {0};
    if (!store->is_store || store->root != other->root || is_harmless(f, store, other) ||
        !(find_meeting(f, store, &p, other, &q, 0) || find_meeting(f, other, &q, store, &p, 0)))
        return (Race){0};
    bool is_certain = !store->counters.is_guessed && !other->counters.is_guessed;
    return (Race){.stmt = store->stmt,
                  .store = store->place,
                  .other = other->place,
                  .process = is_certain ? describe_process(f, store, &p) : "one process",
                  .other_is_store = other->is_store,
                  .is_one_place = is_one_place(f, store),
                  .is_certain = is_certain};
}

Race find_race(Checker *c, const Stmt *forall, const Map *ignored) {
    Finder f = {.checker = c, .ignored = ignored, .own_indices = forall->forall.indices.count};
    Counters counters = {0};
    if (forall->forall.mode != FORALL_PARALLEL || !add_indices(&counters, &forall->forall))
        return (Race){0};
    collect_body(&f, forall->forall.body, &counters);
    Race found = {0};
    FOR_EACH (store, f.accesses)
        FOR_EACH (other, f.accesses) {
            Race race = race_between(&f, store, other);
            if (race.is_certain)
                return race;
            found = found.stmt ? found : race;
        }
    return found;
}
