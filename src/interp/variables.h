// Declared variables: making them, finding them, and the sizes of their types.
#pragma once

#include "interp/machine.h"

static inline bool variable_is_foreign(const Var *var) {
    return var->kind == VAR_GLOBAL && var->module && var->module->is_foreign;
}

// Makes a global at the given place, or, if that is NULL, in new memory.
void variable_add_global(const Group *serial, const Var *var, void *address);

// Gives each member a fresh variable, in front of its other bindings.
void variable_declare(const Group *group, const Var *var);
// Gives one member a variable with the given value, and takes over the value's copy.
void variable_define(const Group *group, size_t member, const Var *var, Value value);
// Gives one member another name for a place.
void variable_alias(const Group *group, size_t member, const Var *var, Value place, Task *owner);
// Ends a member's variables, from the newest on, until `kept` is the first.
void variable_end(const Group *group, size_t member, const Binding *kept);

static inline Binding *variable_find(const Group *group, size_t member, const Var *var) {
    if (var->kind == VAR_GLOBAL)
        return map_get(&group->machine->globals, var);
    Binding *binding = group->members[member]->bindings;
    while (binding->var != var)
        binding = binding->outer;
    return binding;
}

// The task that made the variable which a designator selects from. The heap is serial code's.
Task *variable_owner(const Group *group, size_t member, const Expr *designator);

// Sets the size of each member's place to that of a type.
void variable_measure(const Group *group, const Type *type, Value *places);
// The column of an array type's lengths.
Value *variable_lengths(const Group *group, const Type *array);
// For a group of one.
Wide variable_low_bound(const Group *one, const Type *array);
