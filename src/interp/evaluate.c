#include "interp/evaluate.h"

#include "interp/call.h"
#include "interp/collective.h"
#include "interp/heap.h"
#include "interp/intrinsics.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/operators.h"
#include "interp/value.h"
#include "interp/variables.h"

#include <string.h>

static inline Value *uniform(const Group *group, Value value) {
    Value *column = column_new(group);
    for (size_t k = 0; k < group->count; k++)
        column[k] = value;
    return column;
}

Value *evaluate_bound(const Group *group, const Expr *bound) {
    if (!group->is_observed)
        return evaluate_column(group, bound);
    Group unobserved = *group;
    unobserved.is_observed = false;
    return evaluate_column(&unobserved, bound);
}

// Most bounds are numbers, and get no column.
static Value *varying_bound(const Group *group, const Expr *bound) {
    return bound->kind == EXPR_NUMBER ? NULL : evaluate_bound(group, bound);
}

static Wide bound_of(const Expr *bound, const Value *column, size_t member) {
    return column ? column[member].whole : bound->number;
}

// ---- Designators

static Value string_place(Machine *machine, const Expr *string) {
    char *bytes = map_get(&machine->strings, string);
    if (!bytes) {
        bytes = arena_allocate(machine->arena, string->type->size + 1);
        memcpy(bytes, string->string.bytes, string->string.length);
        map_put(machine->arena, &machine->strings, string, bytes);
    }
    return (Value){.bytes = bytes, .size = string->type->size};
}

static Value *variable_places(const Group *group, const Var *var) {
    if (var->kind == VAR_GLOBAL)
        return uniform(group, variable_find(group, 0, var)->place);
    Value *places = column_new(group);
    for (size_t k = 0; k < group->count; k++)
        places[k] = variable_find(group, k, var)->place;
    return places;
}

static Value *element_places(const Group *group, const Expr *expr) {
    const Type *array = expr->index.array->type;
    Value *places = evaluate_places(group, expr->index.array);
    Value *indices = evaluate_column(group, expr->index.index);
    Value *lows = varying_bound(group, array->array.low);
    variable_measure(group, array->array.element, places);
    for (size_t k = 0; k < group->count; k++)
        places[k].bytes +=
            (size_t)(indices[k].whole - bound_of(array->array.low, lows, k)) * places[k].size;
    column_free(group, lows);
    column_free(group, indices);
    return places;
}

static Value *field_places(const Group *group, const Expr *expr) {
    Value *places = evaluate_places(group, expr->field.record);
    for (size_t k = 0; k < group->count; k++) {
        places[k].bytes += expr->field.field->offset;
        places[k].size = expr->type->size;
    }
    return places;
}

static Value *referent_places(const Group *group, const Expr *expr) {
    Value *places = evaluate_column(group, expr->operand);
    for (size_t k = 0; k < group->count; k++) {
        if (expr->checked && !places[k].pointer)
            member_fail(group, k, expr->span, "NIL is followed");
        if (places[k].pointer && heap_is_disposed(group->machine, places[k].pointer))
            member_fail(group, k, expr->span, "a pointer to a disposed variable is followed");
        if (expr->checked && !group->library_call &&
            heap_is_foreign_to(group->machine, group->members[k], places[k].pointer))
            member_fail(group, k, expr->span, "a pointer made outside the node is followed");
    }
    variable_measure(group, expr->type, places);
    if (group->is_observed)
        observe_referents(group, expr, places);
    return places;
}

Value *evaluate_places(const Group *group, const Expr *designator) {
    ExprKind kind = designator->kind;
    return kind == EXPR_VAR     ? variable_places(group, designator->var)
           : kind == EXPR_INDEX ? element_places(group, designator)
           : kind == EXPR_FIELD ? field_places(group, designator)
           : kind == EXPR_DEREF ? referent_places(group, designator)
                                : uniform(group, string_place(group->machine, designator));
}

static Value *read_designator(const Group *group, const Expr *designator) {
    Value *column = evaluate_places(group, designator);
    if (group->is_observed)
        observe_access(group, ACCESS_READ, designator, column);
    for (size_t k = 0; k < group->count; k++)
        column[k] = value_load(&group->machine->pool, designator->type, column[k]);
    return column;
}

// ---- Operations

// Only the members whose left operand does not decide go on to the right one.
static Value *short_circuit(const Group *group, const Expr *expr) {
    bool undecided = expr->binary.op == OP_AND;
    Value *column = evaluate_column(group, expr->binary.left);
    Group rest = group_where(group, column, undecided);
    if (rest.count > 0) {
        Value *right = evaluate_column(&rest, expr->binary.right);
        for (size_t k = 0, next = 0; k < group->count; k++)
            if (column[k].whole == undecided)
                column[k] = right[next++];
        column_free(&rest, right);
    }
    group_free(&rest);
    return column;
}

static Value *binary(const Group *group, const Expr *expr) {
    if (expr->binary.op == OP_AND || expr->binary.op == OP_OR)
        return short_circuit(group, expr);
    Value *left = evaluate_column(group, expr->binary.left);
    operate_binary(group, expr, left, evaluate_column(group, expr->binary.right));
    return left;
}

static Value *applied(const Group *group, const Expr *expr, const Expr *operand,
                      void (*apply)(const Group *, const Expr *, Value *)) {
    Value *column = evaluate_column(group, operand);
    apply(group, expr, column);
    return column;
}

static _Noreturn void fail_check(const Group *group, size_t member, const Expr *expr, Wide value,
                                 Range range) {
    Arena *arena = group->machine->arena;
    if (expr->check.kind == CHECK_LENGTH)
        member_fail(group, member, expr->span, "%s elements do not fit %s, which has %s",
                    wide_text(arena, value), expr->check.subject, wide_text(arena, range.high));
    member_fail(group, member, expr->span, "%s %s is outside [%s..%s] of %s",
                expr->check.kind == CHECK_INDEX ? "index" : "value", wide_text(arena, value),
                wide_text(arena, range.low), wide_text(arena, range.high), expr->check.subject);
}

static void apply_check(const Group *group, const Expr *expr, Value *values) {
    Value *lows = varying_bound(group, expr->check.low);
    Value *highs = varying_bound(group, expr->check.high);
    for (size_t k = 0; k < group->count; k++) {
        Wide low = bound_of(expr->check.low, lows, k);
        Wide high = bound_of(expr->check.high, highs, k);
        if (values[k].whole < low || values[k].whole > high)
            fail_check(group, k, expr, values[k].whole, (Range){low, high});
    }
    column_free(group, highs);
    column_free(group, lows);
}

// ---- Constructors

static Value *fresh_values(const Group *group, const Type *type) {
    Value *column = column_new(group);
    for (size_t k = 0; k < group->count; k++) {
        column[k].bytes = pool_take_zeroed(&group->machine->pool, type->size);
        column[k].size = type->size;
        value_initialise(type, column[k]);
    }
    return column;
}

static Value *set_constructor(const Group *group, const Expr *expr) {
    Value *sets = fresh_values(group, expr->type);
    FOR_EACH (item, expr->set) {
        Value *firsts = evaluate_column(group, item->first);
        Value *lasts = item->last ? evaluate_column(group, item->last) : firsts;
        for (size_t k = 0; k < group->count; k++)
            for (Wide element = firsts[k].whole; element <= lasts[k].whole; element++)
                value_set_put(expr->type, sets[k].bytes, element, true);
        if (item->last)
            column_free(group, lasts);
        column_free(group, firsts);
    }
    return sets;
}

static Value *aggregate_constructor(const Group *group, const Expr *expr) {
    Value *aggregates = fresh_values(group, expr->type);
    size_t next = 0;
    FOR_EACH (item, expr->aggregate) {
        const Type *type = item->field ? item->field->type : expr->type->array.element;
        size_t offset = item->field ? item->field->offset : next;
        size_t repeat = item->field ? 1 : item->repeat;
        Value *values = evaluate_column(group, item->value);
        for (size_t k = 0; k < group->count; k++) {
            Value first = {.bytes = aggregates[k].bytes + offset};
            for (size_t copy = 0; copy < repeat; copy++)
                value_store(type, value_element(type, first, copy), values[k]);
        }
        column_discard(group, values, item->value->type);
        next = offset + repeat * type->size;
    }
    return aggregates;
}

Value *evaluate_column(const Group *group, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NUMBER: return uniform(group, (Value){.whole = expr->number});
    case EXPR_REAL:
        return uniform(group, (Value){.real = expr->type->size == sizeof(float) ? (float)expr->real
                                                                                : expr->real});
    case EXPR_NIL: return uniform(group, (Value){.pointer = NULL});
    case EXPR_PROC: return uniform(group, (Value){.pointer = expr->proc});
    case EXPR_STRING:
    case EXPR_VAR:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_DEREF: return read_designator(group, expr);
    case EXPR_ADDRESS: return evaluate_places(group, expr->operand); // a place starts with one
    case EXPR_UNARY: return applied(group, expr, expr->unary.operand, operate_unary);
    case EXPR_BINARY: return binary(group, expr);
    case EXPR_CONVERT: return applied(group, expr, expr->operand, operate_convert);
    case EXPR_CAST: return applied(group, expr, expr->operand, operate_cast);
    case EXPR_CHECK: return applied(group, expr, expr->check.value, apply_check);
    case EXPR_SET: return set_constructor(group, expr);
    case EXPR_AGGREGATE: return aggregate_constructor(group, expr);
    case EXPR_CALL: return call_evaluate(group, expr);
    case EXPR_INTRINSIC: return intrinsic_evaluate(group, expr);
    case EXPR_COLLECTIVE: break;
    }
    return applied(group, expr, expr->collective.value, collective_apply);
}
