// Type transfers. Arithmetic gives 64 bits whatever its operands are, so an ordinal may be cast to
// a type of another size: it is extended, or loses its high bits.
#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/helpers.h"

void note_address_use(Checker *c) {
    c->program->uses_addresses |= !c->at.scope->unit->module->in_library;
}

Expr *view_as(Checker *c, Expr *value, const Type *type) {
    note_address_use(c);
    if (expr_is_designator(value) || value->kind == EXPR_STRING)
        return expr_deref(c->arena, expr_address(c->arena, value), type);
    return bytes_of_value(c, value, type);
}

static Expr *wrapped(Checker *c, Expr *value, const Type *type);

// The ordinal type that has all bit patterns of a size, or NULL.
static const Type *unsigned_of_size(size_t size) {
    return size == 1 ? &type_char : size == 4 ? &type_cardinal : size == 8 ? &type_longcard : NULL;
}

static Expr *same_bits(Checker *c, Expr *value, const Type *type) {
    if (type_base(value->type) == type)
        return value;
    if (value->kind == EXPR_NUMBER && type->kind == TYPE_SET)
        return set_from_bits(c, type, (uint64_t)value->number);
    if (value->kind == EXPR_SET && is_constant(c, value) && type_is_ordinal(type))
        return wrapped(c, placed(expr_whole(c->arena, bits_of_set(value)), value->span), type);
    return NEW(c->arena, Expr, .kind = EXPR_CAST, .type = type, .span = value->span,
               .operand = value);
}

// The low bits of an ordinal, in a type that has all patterns of its size.
static Expr *wrapped(Checker *c, Expr *value, const Type *type) {
    Wide patterns = (Wide)1 << (8 * type->size);
    if (value->kind == EXPR_NUMBER) {
        Wide number = wide_mod(value->number - type->ordinal.low, patterns) + type->ordinal.low;
        return placed(expr_number(c->arena, type, number), value->span);
    }
    if (always_fits(value, type))
        return expr_convert(c->arena, type, value);
    if (value->type->size < type->size) {
        value = expr_convert(c->arena, &type_longint, value);
    } else if (value->type->size > type->size) {
        Expr *number =
            value->type->kind == TYPE_WHOLE ? value : expr_convert(c->arena, &type_longint, value);
        Expr *rest = expr_binary(c->arena, OP_MOD, number, expr_whole(c->arena, patterns));
        value = expr_convert(c->arena, unsigned_of_size(type->size), rest);
    }
    return same_bits(c, value, type);
}

// The result is checked, because the compiler relies on every ordinal being inside its type.
static Expr *cast_to_ordinal(Checker *c, Expr *value, const Type *type) {
    const Type *carrier = type->kind == TYPE_WHOLE ? type_base(type) : unsigned_of_size(type->size);
    if (!type_is_ordinal(value->type))
        value = same_bits(c, value,
                          value->type->size == type->size ? carrier
                                                          : unsigned_of_size(value->type->size));
    return convert_ordinal(c, wrapped(c, value, carrier), type, NULL);
}

Expr *cast(Checker *c, Expr *value, const Type *type) {
    const Type *source = value->type;
    if (source == type)
        return value;
    if (type_is_dynamic(source) || type_is_dynamic(type) || holds_semaphore(c, source) ||
        holds_semaphore(c, type))
        return ERROR(c, value->span, "%s cannot be cast to %s", describe_value(c, value),
                     describe_type(c, type));
    if (type->kind == TYPE_POINTER && type != &type_address && value->kind != EXPR_NIL)
        note_address_use(c);
    bool is_scalar = !type_is_aggregate(source) && !type_is_aggregate(type);
    bool may_resize = is_scalar && source->kind != TYPE_REAL && type->kind != TYPE_REAL &&
                      unsigned_of_size(source->size) && unsigned_of_size(type->size) &&
                      (type_is_ordinal(source) || type_is_ordinal(type));
    if (source->size != type->size && !may_resize)
        return ERROR(c, value->span,
                     "a cast needs equal sizes, but %s has %zu bytes and %s has %zu",
                     describe_type(c, source), source->size, describe_type(c, type), type->size);
    if (!is_scalar)
        return view_as(c, value, type);
    if (type_is_ordinal(type))
        return cast_to_ordinal(c, value, type);
    if (source->size != type->size)
        value = wrapped(c, value, unsigned_of_size(type->size));
    return same_bits(c, value, type);
}
