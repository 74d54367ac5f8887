#include "interp/variables.h"

#include "interp/evaluate.h"
#include "interp/observe.h"
#include "interp/value.h"
#include "ir/walk.h"

static Value new_place(Machine *machine, const Type *type, size_t size) {
    Value place = {.bytes = pool_take_zeroed(&machine->pool, size), .size = size};
    value_initialise(type, place);
    return place;
}

void variable_add_global(const Group *serial, const Var *var, void *address) {
    Machine *machine = serial->machine;
    Value place = address ? (Value){.bytes = address, .size = var->type->size}
                          : new_place(machine, var->type, var->type->size);
    map_put(machine->arena, &machine->globals, var,
            NEW(machine->arena, Binding, .var = var, .owner = serial->task, .place = place));
}

static size_t bytes_held(const Binding *binding) {
    return sizeof(Binding) + (binding->var->kind == VAR_REFERENCE ? 0 : binding->place.size);
}

void variable_alias(const Group *group, size_t member, const Var *var, Value place, Task *owner) {
    Process *process = group->members[member];
    Binding *binding = pool_take(&group->machine->pool, sizeof(Binding));
    *binding = (Binding){var, process->bindings, group->proc, owner, place};
    process->bindings = binding;
    group->machine->local_bytes += bytes_held(binding);
}

void variable_declare(const Group *group, const Var *var) {
    Value *sizes = column_new(group);
    variable_measure(group, var->type, sizes);
    for (size_t k = 0; k < group->count; k++)
        variable_alias(group, k, var, new_place(group->machine, var->type, sizes[k].size),
                       group->task);
    column_free(group, sizes);
}

void variable_define(const Group *group, size_t member, const Var *var, Value value) {
    Pool *pool = &group->machine->pool;
    const Type *type = var->type;
    bool is_scalar = value_is_scalar(type);
    Value place = value;
    if (is_scalar || (value.size != type->size && !type_is_dynamic(type))) {
        place = (Value){.bytes = pool_take(pool, type->size), .size = type->size};
        value_store(type, place, value);
        if (!is_scalar)
            pool_give(pool, value.bytes, value.size);
    }
    variable_alias(group, member, var, place, group->task);
}

void variable_end(const Group *group, size_t member, const Binding *kept) {
    Machine *machine = group->machine;
    Process *process = group->members[member];
    while (process->bindings != kept) {
        Binding *binding = process->bindings;
        process->bindings = binding->outer;
        machine->local_bytes -= bytes_held(binding);
        if (binding->var->kind != VAR_REFERENCE) {
            if (machine->observer)
                observe_release(machine, binding->place);
            pool_give(&machine->pool, binding->place.bytes, binding->place.size);
        }
        pool_give(&machine->pool, binding, sizeof(Binding));
    }
}

Task *variable_owner(const Group *group, size_t member, const Expr *designator) {
    const Expr *root = designator_root(designator);
    return root->kind == EXPR_VAR ? variable_find(group, member, root->var)->owner
                                  : group->machine->serial;
}

Value *variable_lengths(const Group *group, const Type *array) {
    Value *lows = evaluate_bound(group, array->array.low);
    Value *lengths = evaluate_bound(group, array->array.high);
    for (size_t k = 0; k < group->count; k++)
        lengths[k].whole = wide_max(lengths[k].whole - lows[k].whole + 1, 0);
    column_free(group, lows);
    return lengths;
}

void variable_measure(const Group *group, const Type *type, Value *places) {
    if (type->kind != TYPE_ARRAY || !type_is_dynamic(type)) {
        for (size_t k = 0; k < group->count; k++)
            places[k].size = type->size;
        return;
    }
    variable_measure(group, type->array.element, places);
    Value *lengths = variable_lengths(group, type);
    for (size_t k = 0; k < group->count; k++)
        if (__builtin_mul_overflow(places[k].size, lengths[k].whole, &places[k].size))
            places[k].size = SIZE_MAX;
    column_free(group, lengths);
}

Wide variable_low_bound(const Group *one, const Type *array) {
    Value *column = evaluate_bound(one, array->array.low);
    Wide low = column->whole;
    column_free(one, column);
    return low;
}
