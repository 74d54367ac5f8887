#include "interp/value.h"

#include <string.h>

// Memory is copied, not cast, because an ADDRESS need not be aligned.
#define READ(T, bytes) (*(T *)memcpy(&(T){0}, bytes, sizeof(T)))
#define WRITE(T, bytes, value) memcpy(bytes, &(T){(T)(value)}, sizeof(T))

void column_discard(const Group *group, Value *column, const Type *type) {
    if (type && !value_is_scalar(type))
        for (size_t k = 0; k < group->count; k++)
            pool_give(&group->machine->pool, column[k].bytes, column[k].size);
    column_free(group, column);
}

static Wide load_whole(const char *bytes, size_t size, bool is_signed) {
    if (size == 4)
        return is_signed ? (Wide)READ(int32_t, bytes) : (Wide)READ(uint32_t, bytes);
    if (size == 8)
        return is_signed ? (Wide)READ(int64_t, bytes) : (Wide)READ(uint64_t, bytes);
    if (size == 2)
        return is_signed ? (Wide)READ(int16_t, bytes) : (Wide)READ(uint16_t, bytes);
    return is_signed ? (Wide)READ(int8_t, bytes) : (Wide)READ(uint8_t, bytes);
}

static void store_whole(char *bytes, size_t size, Wide number) {
    if (size == 4)
        WRITE(uint32_t, bytes, number);
    else if (size == 8)
        WRITE(uint64_t, bytes, number);
    else if (size == 2)
        WRITE(uint16_t, bytes, number);
    else
        WRITE(uint8_t, bytes, number);
}

Value value_load(Pool *pool, const Type *type, Value place) {
    switch (type->kind) {
    case TYPE_WHOLE: {
        const Type *base = type->ordinal.base ? type->ordinal.base : type;
        return (Value){.whole = load_whole(place.bytes, type->size, base->ordinal.low < 0)};
    }
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_ENUM:
    case TYPE_RAW: return (Value){.whole = load_whole(place.bytes, type->size, false)};
    case TYPE_REAL:
        return (Value){.real = type->size == sizeof(float) ? READ(float, place.bytes)
                                                           : READ(double, place.bytes)};
    case TYPE_POINTER:
    case TYPE_PROC: return (Value){.pointer = READ(void *, place.bytes)};
    case TYPE_SET:
    case TYPE_ARRAY:
    case TYPE_RECORD:
    case TYPE_SEMAPHORE: break;
    }
    place.bytes = memcpy(pool_take(pool, place.size), place.bytes, place.size);
    return place;
}

void value_store(const Type *type, Value place, Value value) {
    switch (type->kind) {
    case TYPE_WHOLE:
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_ENUM:
    case TYPE_RAW: store_whole(place.bytes, type->size, value.whole); break;
    case TYPE_REAL:
        if (type->size == sizeof(float))
            WRITE(float, place.bytes, value.real);
        else
            WRITE(double, place.bytes, value.real);
        break;
    case TYPE_POINTER:
    case TYPE_PROC: WRITE(void *, place.bytes, value.pointer); break;
    case TYPE_SET:
    case TYPE_ARRAY:
    case TYPE_RECORD:
    case TYPE_SEMAPHORE: {
        size_t size = value.size < place.size ? value.size : place.size;
        memcpy(place.bytes, value.bytes, size);
        memset(place.bytes + size, 0, place.size - size);
        break;
    }
    }
}

void value_initialise(const Type *type, Value place) {
    if (type_starts_as_zero(type))
        return;
    if (type->kind == TYPE_ARRAY) {
        const Type *element = value_element_type(type);
        for (size_t k = 0; k * element->size < place.size; k++)
            value_initialise(element, value_element(element, place, k));
    } else if (type->kind == TYPE_RECORD) {
        FOR_EACH (field, type->record.fields)
            if (!(*field)->in_variant)
                value_initialise((*field)->type, (Value){.bytes = place.bytes + (*field)->offset,
                                                         .size = (*field)->type->size});
    } else {
        store_whole(place.bytes, type->size, type->ordinal.low);
    }
}

bool value_set_has(const Type *set, const char *bytes, Wide element) {
    if (!value_fits(set->set.element, element))
        return false;
    size_t bit = (size_t)(element - set->set.element->ordinal.low);
    return READ(uint32_t, bytes + bit / 32 * 4) >> bit % 32 & 1;
}

void value_set_put(const Type *set, char *bytes, Wide element, bool is_member) {
    size_t bit = (size_t)(element - set->set.element->ordinal.low);
    uint32_t word = READ(uint32_t, bytes + bit / 32 * 4);
    uint32_t mask = UINT32_C(1) << bit % 32;
    WRITE(uint32_t, bytes + bit / 32 * 4, is_member ? word | mask : word & ~mask);
}

const Type *value_element_type(const Type *array) {
    while (array->kind == TYPE_ARRAY)
        array = array->array.element;
    return array;
}
