// Values, and how they lie in memory, which is as in C. A group computes a column of values, one
// for each member. Whoever is given a column frees it.
#pragma once

#include "interp/machine.h"

static inline Value *column_new(const Group *group) {
    return pool_take(&group->machine->pool, group->count * sizeof(Value));
}

// For places, for scalars, and for values that now belong to something else.
static inline void column_free(const Group *group, Value *column) {
    pool_give(&group->machine->pool, column, group->count * sizeof(Value));
}

// Also frees the copies that values of this type hold. A NULL type is that of no value.
void column_discard(const Group *group, Value *column, const Type *type);

// Whether a Value holds the whole value, and not a copy in the pool.
static inline bool value_is_scalar(const Type *type) {
    return type->kind != TYPE_SET && type->kind != TYPE_ARRAY && type->kind != TYPE_RECORD &&
           type->kind != TYPE_SEMAPHORE;
}

Value value_load(Pool *pool, const Type *type, Value place);
// A string that is shorter than the place is padded with zeros.
void value_store(const Type *type, Value place, Value value);
// Turns zeroed memory into a new variable.
void value_initialise(const Type *type, Value place);

// Whether a number is a value of an ordinal type.
static inline bool value_fits(const Type *type, Wide number) {
    return type->ordinal.low <= number && number <= type->ordinal.high;
}

bool value_set_has(const Type *set, const char *bytes, Wide element);
void value_set_put(const Type *set, char *bytes, Wide element, bool is_member);

// The elements of an array of any number of dimensions, in storage order.
const Type *value_element_type(const Type *array);
static inline Value value_element(const Type *element, Value array, size_t k) {
    return (Value){.bytes = array.bytes + k * element->size, .size = element->size};
}
