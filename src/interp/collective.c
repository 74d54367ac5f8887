#include "interp/collective.h"

#include "interp/evaluate.h"
#include "interp/message.h"
#include "interp/net/net.h"
#include "interp/operators.h"
#include "interp/value.h"
#include "ir/walk.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_POSITIONS = 1024, LANES = 32 };

// A product that has grown past this stays there, with its sign, unless a zero comes.
static const Wide TOO_LARGE = (Wide)1 << 100;

// Of an active sibling. A list of terms is in the order of their positions.
typedef struct {
    size_t position;
    size_t slot; // where its result goes
    Value value;
} Term;

typedef VEC(Term) Terms;

static Value identity_of(const Collective *how) {
    bool is_real = how->type->kind == TYPE_REAL;
    if (how->op == OP_MIN)
        return is_real ? (Value){.real = INFINITY} : (Value){.whole = how->type->ordinal.high};
    if (how->op == OP_MAX)
        return is_real ? (Value){.real = -INFINITY} : (Value){.whole = how->type->ordinal.low};
    if (how->op == OP_MULTIPLY || how->op == OP_AND)
        return is_real ? (Value){.real = 1.0} : (Value){.whole = 1};
    return is_real ? (Value){.real = -0.0} : (Value){.whole = 0};
}

static Wide product(Wide a, Wide b) {
    Wide result;
    if (__builtin_mul_overflow(a, b, &result))
        return (a < 0) == (b < 0) ? TOO_LARGE : -TOO_LARGE;
    return wide_min(wide_max(result, -TOO_LARGE), TOO_LARGE);
}

static Value combined(const Collective *how, Value a, Value b) {
    BinaryOp op = how->op;
    if (how->type->kind == TYPE_REAL)
        return (Value){.real = operate_real(op, how->type, a.real, b.real)};
    return (Value){.whole = op == OP_ADD                   ? a.whole + b.whole
                            : op == OP_MULTIPLY            ? product(a.whole, b.whole)
                            : op == OP_MIN || op == OP_AND ? wide_min(a.whole, b.whole)
                                                           : wide_max(a.whole, b.whole)};
}

static size_t block_end(Terms terms, size_t first) {
    size_t block = terms.items[first].position / BLOCK_POSITIONS;
    size_t end = first;
    while (end < terms.count && terms.items[end].position / BLOCK_POSITIONS == block)
        end++;
    return end;
}

static Value reduce(const Collective *how, Terms terms) {
    Value total = identity_of(how);
    for (size_t k = 0; k < terms.count;) {
        Value lanes[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = identity_of(how);
        for (size_t end = block_end(terms, k); k < end; k++) {
            Value *lane = &lanes[terms.items[k].position % LANES];
            *lane = combined(how, *lane, terms.items[k].value);
        }
        for (size_t width = LANES / 2; width > 0; width /= 2)
            for (size_t lane = 0; lane < width; lane++)
                lanes[lane] = combined(how, lanes[lane], lanes[lane + width]);
        total = combined(how, total, lanes[0]);
    }
    return total;
}

static void scan(const Collective *how, Terms terms) {
    Value carry = identity_of(how);
    for (size_t k = 0; k < terms.count;) {
        Value prefix = identity_of(how);
        for (size_t end = block_end(terms, k); k < end; k++) {
            prefix = combined(how, prefix, terms.items[k].value);
            terms.items[k].value = combined(how, carry, prefix);
        }
        carry = combined(how, carry, prefix);
    }
}

// Replaces each term's value by its result.
static void combine_terms(const Collective *how, Terms terms) {
    if (how->is_scan) {
        scan(how, terms);
        return;
    }
    Value total = reduce(how, terms);
    FOR_EACH (term, terms)
        term->value = total;
}

static Value checked_result(const Collective *how, const Group *group, size_t member, Value value) {
    if (how->type->kind == TYPE_WHOLE && !value_fits(how->type, value.whole))
        member_fail(group, member, how->span, "overflow: the result of %s does not fit %s",
                    how->is_scan ? "SCAN" : "REDUCE", type_base(how->type)->name);
    return value;
}

void collective_of_list(const Group *one, const Collective *how, Value *values, size_t count) {
    Terms terms = {0};
    for (size_t k = 0; k < count; k++)
        POOL_PUSH(&one->machine->pool, &terms, (Term){k, k, values[k]});
    combine_terms(how, terms);
    FOR_EACH (term, terms)
        values[term->slot] = checked_result(how, one, 0, term->value);
    POOL_RELEASE(&one->machine->pool, terms);
}

// ---- In lock-step

void collective_apply(const Group *group, const Expr *expr, Value *values) {
    Collective how = {expr->collective.op, expr->type, expr->collective.is_scan, expr->span};
    if (net_is_node(group->members[0])) {
        values[0] = net_combine(group, expr, values[0]);
        return;
    }
    if (!group->in_lock_step)
        member_fail(group, 0, expr->span, "%s outside lock-step", how.is_scan ? "SCAN" : "REDUCE");
    Terms siblings = {0};
    for (size_t k = 0; k < group->count; k++) {
        const Process *member = group->members[k];
        POOL_PUSH(&group->machine->pool, &siblings, (Term){member->position, k, values[k]});
        if (k + 1 < group->count && group->members[k + 1]->launch == member->launch)
            continue;
        combine_terms(&how, siblings);
        FOR_EACH (term, siblings)
            values[term->slot] = checked_result(&how, group, term->slot, term->value);
        siblings.count = 0;
    }
    POOL_RELEASE(&group->machine->pool, siblings);
}

// ---- Contributions of asynchronous processes

void collective_contribute(const Group *group, const Stmt *stmt) {
    Value *value = evaluate_column(group, stmt->contribute.value);
    const Process *process = group->members[0];
    POOL_PUSH(&group->machine->pool, &process->launch->contributions,
              (Contribution){stmt, process->position, *value});
    column_free(group, value);
}

static void find_contributions(Arena *arena, Body body, Body *found) {
    FOR_EACH (stmt, body)
        if ((*stmt)->kind == STMT_CONTRIBUTE)
            PUSH(arena, found, *stmt);
        else if ((*stmt)->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, *stmt)
                find_contributions(arena, *inner, found);
}

static const Body *contributions_in(Machine *machine, const Stmt *forall) {
    Body *found = map_get(&machine->contributors, forall);
    if (!found) {
        found = NEW_ARRAY(machine->arena, Body, 1);
        find_contributions(machine->arena, forall->forall.body, found);
        map_put(machine->arena, &machine->contributors, forall, found);
    }
    return found;
}

static int by_position(const void *a, const void *b) {
    size_t left = ((const Term *)a)->position;
    size_t right = ((const Term *)b)->position;
    return (left > right) - (left < right);
}

static void store_terms(const Collective *how, const Group *one, Terms terms, Value array) {
    FOR_EACH (term, terms)
        value_store(how->type, value_element(how->type, array, term->slot),
                    checked_result(how, one, 0, term->value));
}

static void finish_statement(const Group *parent, const Launch *launch, const Stmt *stmt) {
    const Type *type = value_element_type(stmt->contribute.target->type);
    Collective how = {stmt->contribute.op, type, stmt->contribute.is_scan, stmt->span};
    Terms terms = {0};
    FOR_EACH (given, launch->contributions)
        if (given->stmt == stmt)
            POOL_PUSH(&parent->machine->pool, &terms,
                      (Term){given->position, given->position, given->value});
    if (terms.count > 0)
        qsort(terms.items, terms.count, sizeof(Term), by_position);
    Value *target = evaluate_places(parent, stmt->contribute.target);
    if (!how.is_scan) {
        value_store(type, *target, checked_result(&how, parent, 0, reduce(&how, terms)));
    } else if (target->size / type->size < launch->count) {
        member_fail(parent, 0, stmt->span, "the array of a Scan has fewer elements than processes");
    } else {
        scan(&how, terms);
        store_terms(&how, parent, terms, *target);
    }
    column_free(parent, target);
    POOL_RELEASE(&parent->machine->pool, terms);
}

void collective_finish(const Group *parent, Launch *launch) {
    FOR_EACH (stmt, *contributions_in(parent->machine, launch->stmt))
        finish_statement(parent, launch, *stmt);
    POOL_RELEASE(&parent->machine->pool, launch->contributions);
}

// ---- Lists of processes

void collective_in_families(const Group *one, const Expr *call, const Value *arguments) {
    const Type *type = value_element_type(call->intrinsic.args.items[1]->type);
    Collective how = {(BinaryOp)arguments[0].whole, type,
                      call->intrinsic.which == INTRINSIC_SCAN_FAMILIES, call->span};
    Value values = arguments[1];
    void **families = arguments[2].pointer;
    const int64_t *positions = arguments[3].pointer;
    size_t count = values.size / type->size;
    if (arguments[2].size != count * sizeof *families ||
        arguments[3].size != count * sizeof *positions)
        member_fail(one, 0, call->span, "values, families and positions differ in length");
    Terms siblings = {0};
    for (size_t k = 0; k < count;) {
        const void *family = families[k];
        siblings.count = 0;
        for (; k < count && (!families[k] || families[k] == family); k++) {
            if (families[k])
                POOL_PUSH(&one->machine->pool, &siblings,
                          (Term){(size_t)positions[k], k,
                                 value_load(NULL, type, value_element(type, values, k))});
            families[k] = NULL;
        }
        combine_terms(&how, siblings);
        store_terms(&how, one, siblings, values);
    }
    POOL_RELEASE(&one->machine->pool, siblings);
}
