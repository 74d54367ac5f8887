#include "ir/type.h"

#include "ir/ir.h"

#define SCALAR(kind, name, bytes, ...)                                                             \
    { kind, name, NULL, bytes, bytes, __VA_ARGS__ }
#define ORDINAL(kind, name, bytes, from, to)                                                       \
    SCALAR(kind, name, bytes, .ordinal = {.low = (from), .high = (to)})

const Type type_integer = ORDINAL(TYPE_WHOLE, "INTEGER", 4, INT32_MIN, INT32_MAX);
const Type type_cardinal = ORDINAL(TYPE_WHOLE, "CARDINAL", 4, 0, UINT32_MAX);
const Type type_longint = ORDINAL(TYPE_WHOLE, "LONGINT", 8, INT64_MIN, INT64_MAX);
const Type type_longcard = ORDINAL(TYPE_WHOLE, "LONGCARD", 8, 0, UINT64_MAX);
const Type type_boolean = ORDINAL(TYPE_BOOLEAN, "BOOLEAN", 1, 0, 1);
const Type type_char = ORDINAL(TYPE_CHAR, "CHAR", 1, 0, UINT8_MAX);
const Type type_real = {.kind = TYPE_REAL, .name = "REAL", .size = 8, .align = 8};
const Type type_shortreal = {.kind = TYPE_REAL, .name = "SHORTREAL", .size = 4, .align = 4};
const Type type_address = {.kind = TYPE_POINTER, .name = "ADDRESS", .size = 8, .align = 8};
const Type type_semaphore = {.kind = TYPE_SEMAPHORE, .name = "SEMAPHORE", .size = 24, .align = 8};
const Type type_byte = {.kind = TYPE_RAW, .name = "BYTE", .size = 1, .align = 1};
const Type type_word = {.kind = TYPE_RAW, .name = "WORD", .size = 4, .align = 4};

static const Type bit_number =
    SCALAR(TYPE_WHOLE, NULL, 4, .ordinal = {.low = 0, .high = 31, .base = &type_cardinal});
const Type type_bitset = SCALAR(TYPE_SET, "BITSET", 4, .set = {&bit_number});

static size_t saturated(Wide size) {
    return (size_t)wide_min(size, SIZE_MAX);
}

static size_t aligned(size_t offset, size_t align) {
    return saturated(((Wide)offset + align - 1) / align * align);
}

const Type *type_subrange(Arena *arena, const Type *base, Wide low, Wide high) {
    base = type_base(base);
    return NEW(arena, Type, .kind = base->kind, .size = base->size, .align = base->align,
               .ordinal = {.low = low, .high = high, .base = base});
}

const Type *type_set(Arena *arena, const Type *element) {
    Wide words = (element->ordinal.high - element->ordinal.low) / 32 + 1;
    return NEW(arena, Type, .kind = TYPE_SET, .size = saturated(4 * words), .align = 4,
               .set = {element});
}

Type *type_array(Arena *arena, Expr *low, Expr *high, const Type *element) {
    Type *type = NEW(arena, Type, .kind = TYPE_ARRAY, .align = element->align,
                     .array = {.low = low, .high = high, .index = &type_longint, element});
    if (!type_is_dynamic(type) &&
        __builtin_mul_overflow(saturated(type_length(type)), element->size, &type->size))
        type->size = SIZE_MAX;
    return type;
}

static size_t alignment_of(const RecordMember *member) {
    if (member->field)
        return member->field->type->align;
    size_t align = 1;
    FOR_EACH (variant, member->variants)
        FOR_EACH (inner, *variant)
            align = (size_t)wide_max(align, alignment_of(inner));
    return align;
}

// Places the members from `offset` on, as C would, and returns where they end.
static size_t lay_out(Arena *arena, Type *record, RecordMembers members, size_t offset,
                      bool in_variant) {
    FOR_EACH (member, members) {
        size_t align = alignment_of(member);
        size_t start = offset = aligned(offset, align);
        record->align = (size_t)wide_max(record->align, align);
        if (member->field) {
            member->field->offset = start;
            member->field->in_variant = in_variant;
            PUSH(arena, &record->record.fields, member->field);
            offset = saturated((Wide)start + member->field->type->size);
        }
        FOR_EACH (variant, member->variants)
            offset = (size_t)wide_max(offset, lay_out(arena, record, *variant, start, true));
        offset = aligned(offset, align);
    }
    return offset;
}

Type *type_record(Arena *arena, RecordMembers members) {
    Type *type = NEW(arena, Type, .kind = TYPE_RECORD, .align = 1, .record = {.members = members});
    size_t end = lay_out(arena, type, members, 0, false);
    type->size = aligned(end, type->align);
    return type;
}

bool type_is_ordinal(const Type *type) {
    return type->kind <= TYPE_ENUM;
}

bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

bool type_is_open(const Type *type) {
    return type->kind == TYPE_ARRAY && type->array.is_open;
}

bool type_has_variants(const Type *record) {
    FOR_EACH (field, record->record.fields)
        if ((*field)->in_variant)
            return true;
    return false;
}

bool type_is_dynamic(const Type *type) {
    for (; type->kind == TYPE_ARRAY; type = type->array.element)
        if (type->array.is_open || !type->array.high || type->array.low->kind != EXPR_NUMBER ||
            type->array.high->kind != EXPR_NUMBER)
            return true;
    return false;
}

const Type *type_base(const Type *type) {
    return type_is_ordinal(type) && type->ordinal.base ? type->ordinal.base : type;
}

const Type *type_innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->array.element;
    return type;
}

bool type_starts_as_zero(const Type *type) {
    if (type_is_ordinal(type))
        return type->ordinal.low <= 0 && 0 <= type->ordinal.high;
    if (type->kind == TYPE_ARRAY)
        return type_starts_as_zero(type->array.element);
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields)
            if (!(*field)->in_variant && !type_starts_as_zero((*field)->type))
                return false;
    return true;
}

Wide type_length(const Type *array) {
    return wide_max(array->array.high->number - array->array.low->number + 1, 0);
}

static bool same_param_type(const Type *a, const Type *b) {
    if (!a || !b || a->kind != b->kind)
        return a == b;
    if (a->kind == TYPE_ARRAY && a->array.is_open && b->array.is_open)
        return same_param_type(a->array.element, b->array.element);
    return a == b || (a->kind == TYPE_PROC && type_same_signature(a, b));
}

bool type_same_signature(const Type *a, const Type *b) {
    if (a == b)
        return true;
    if (a->proc.params.count != b->proc.params.count ||
        a->proc.is_variadic != b->proc.is_variadic ||
        !same_param_type(a->proc.result, b->proc.result))
        return false;
    for (size_t k = 0; k < a->proc.params.count; k++) {
        ParamType left = a->proc.params.items[k];
        ParamType right = b->proc.params.items[k];
        if (left.by_reference != right.by_reference || !same_param_type(left.type, right.type))
            return false;
    }
    return true;
}

bool type_has_allocator(const Type *type) {
    return type->kind == TYPE_ARRAY &&
           (type->array.allocator != ALLOCATOR_NONE || type_has_allocator(type->array.element));
}

const char *allocator_name(Allocator allocator) {
    static const char *const names[] = {"",       "LOCAL",  "SPREAD", "CYCLE",
                                        "RANDOM", "SBLOCK", "CBLOCK"};
    return names[allocator];
}
