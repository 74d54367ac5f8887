// When two types count as one, and how messages name a type.
#include "sema/types.h"

#include <ctype.h>

// A description stops after this many levels.
enum { DESCRIBED_DEPTH = 4 };

bool same_ordinal_family(const Type *a, const Type *b) {
    if (!type_is_ordinal(a) || a->kind != b->kind)
        return false;
    return a->kind != TYPE_ENUM || type_base(a) == type_base(b);
}

static bool same_values(const Type *a, const Type *b) {
    return same_ordinal_family(a, b) && a->ordinal.low == b->ordinal.low &&
           a->ordinal.high == b->ordinal.high;
}

static bool same_array(Checker *c, const Type *a, const Type *b) {
    bool same_bounds = a->array.is_open || b->array.is_open
                           ? a->array.is_open == b->array.is_open
                           : !type_is_dynamic(a) && !type_is_dynamic(b) &&
                                 same_values(a->array.index, b->array.index);
    return same_bounds && same_type(c, a->array.element, b->array.element);
}

static bool has_fixed_length(const Type *array) {
    return array->array.low->kind == EXPR_NUMBER && array->array.high->kind == EXPR_NUMBER;
}

bool same_shape(Checker *c, const Type *a, const Type *b) {
    if (a->kind != TYPE_ARRAY || b->kind != TYPE_ARRAY)
        return same_type(c, a, b) && !holds_semaphore(c, a);
    if (has_fixed_length(a) && has_fixed_length(b) && type_length(a) != type_length(b))
        return false;
    return same_shape(c, a->array.element, b->array.element);
}

// A pointer type without a name is told from others by its target alone.
static bool same_pointer(Checker *c, const Type *a, const Type *b) {
    a = revealed(c, a);
    b = revealed(c, b);
    if (a == b)
        return true;
    const Type *named = a->name ? a : b;
    const Opaque *opaque = map_get(&c->opaque_types, named);
    bool is_hidden = opaque && opaque->symbol->scope->unit != c->at.scope->unit;
    return !(a->name && b->name) && !is_hidden && a->pointer.target &&
           a->pointer.target == b->pointer.target;
}

bool same_signature(Checker *c, const Type *a, const Type *b) {
    if (a->proc.params.count != b->proc.params.count ||
        a->proc.is_variadic != b->proc.is_variadic || !a->proc.result != !b->proc.result)
        return false;
    for (size_t k = 0; k < a->proc.params.count; k++) {
        ParamType left = a->proc.params.items[k];
        ParamType right = b->proc.params.items[k];
        if (left.by_reference != right.by_reference || !same_type(c, left.type, right.type))
            return false;
    }
    return !a->proc.result || same_type(c, a->proc.result, b->proc.result);
}

bool same_type(Checker *c, const Type *a, const Type *b) {
    if (a == b || a->kind != b->kind)
        return a == b;
    switch (a->kind) {
    case TYPE_WHOLE:
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_ENUM: return type_base(a) == type_base(b) && same_values(a, b);
    case TYPE_SET: return same_values(a->set.element, b->set.element);
    case TYPE_ARRAY: return same_array(c, a, b);
    case TYPE_POINTER: return same_pointer(c, a, b);
    case TYPE_PROC: return same_signature(c, a, b);
    case TYPE_REAL:
    case TYPE_RECORD:
    case TYPE_SEMAPHORE:
    case TYPE_RAW: break;
    }
    return false;
}

// ---- Descriptions

const char *describe_ordinal(Checker *c, const Type *type, Wide value) {
    const Type *base = type_base(type);
    if (base->kind == TYPE_WHOLE || value < base->ordinal.low || value > base->ordinal.high)
        return wide_text(c->arena, value);
    if (base->kind == TYPE_ENUM)
        return base->ordinal.members.items[value];
    if (base->kind == TYPE_BOOLEAN)
        return value ? "TRUE" : "FALSE";
    return isprint((int)value) && value != '"' ? arena_format(c->arena, "\"%c\"", (int)value)
                                               : arena_format(c->arena, "%oC", (unsigned)value);
}

static const char *describe(Checker *c, const Type *type, int depth);

static const char *describe_signature(Checker *c, const Type *type, int depth) {
    const char *params = "";
    for (size_t k = 0; k < type->proc.params.count && k < 2 * DESCRIBED_DEPTH; k++) {
        ParamType param = type->proc.params.items[k];
        params = arena_format(c->arena, "%s%s%s%s", params, k ? ", " : "",
                              param.by_reference ? "VAR " : "", describe(c, param.type, depth));
    }
    const Type *result = type->proc.result;
    return arena_format(c->arena, "PROCEDURE (%s%s)%s%s", params,
                        type->proc.params.count > 2 * DESCRIBED_DEPTH ? ", ..." : "",
                        result ? ": " : "", result ? describe(c, result, depth) : "");
}

static const char *describe_array(Checker *c, const Type *type, int depth) {
    const char *index = "";
    if (!type->array.is_open)
        index = type->array.high->kind == EXPR_NUMBER && type->array.index != &type_longint
                    ? describe(c, type->array.index, depth)
                    : "[...]";
    return arena_format(c->arena, "ARRAY %s%sOF %s", index, *index ? " " : "",
                        describe(c, type->array.element, depth));
}

static const char *describe(Checker *c, const Type *type, int depth) {
    if (!type || (!type->name && depth++ == DESCRIBED_DEPTH))
        return "...";
    if (type->name)
        return type->name;
    if (type_is_ordinal(type))
        return arena_format(c->arena, type->ordinal.base ? "[%s..%s]" : "(%s, ... %s)",
                            describe_ordinal(c, type, type->ordinal.low),
                            describe_ordinal(c, type, type->ordinal.high));
    if (type->kind == TYPE_SET)
        return arena_format(c->arena, "SET OF %s", describe(c, type->set.element, depth));
    if (type->kind == TYPE_POINTER)
        return arena_format(c->arena, "POINTER TO %s", describe(c, type->pointer.target, depth));
    if (type->kind == TYPE_ARRAY)
        return describe_array(c, type, depth);
    return type->kind == TYPE_PROC ? describe_signature(c, type, depth) : "RECORD ... END";
}

const char *describe_type(Checker *c, const Type *type) {
    return describe(c, type, 0);
}
