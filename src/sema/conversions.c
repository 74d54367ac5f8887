#include "sema/conversions.h"

#include "sema/constants.h"
#include "sema/helpers.h"

#include <math.h>

// ---- Ranges

Range static_range(const Expr *ordinal) {
    if (ordinal->kind == EXPR_NUMBER)
        return (Range){ordinal->number, ordinal->number};
    return (Range){ordinal->type->ordinal.low, ordinal->type->ordinal.high};
}

bool always_fits(const Expr *ordinal, const Type *type) {
    Range range = static_range(ordinal);
    return type->ordinal.low <= range.low && range.high <= type->ordinal.high;
}

Expr *range_checked(Checker *c, CheckKind kind, Expr *value, Expr *low, Expr *high,
                    const Type *type, const char *subject) {
    if (low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER) {
        Range range = static_range(value);
        if (low->number <= range.low && range.high <= high->number)
            return value;
        if (value->kind == EXPR_NUMBER && kind != CHECK_LENGTH)
            report_certain_failure(c, value->span,
                                   arena_format(c->arena, "%s %s is outside [%s..%s] of %s",
                                                kind == CHECK_INDEX ? "index" : "value",
                                                wide_text(c->arena, value->number),
                                                wide_text(c->arena, low->number),
                                                wide_text(c->arena, high->number), subject));
    }
    return NEW(
        c->arena, Expr, .kind = EXPR_CHECK, .type = type, .span = value->span,
        .check = {.kind = kind, .value = value, .low = low, .high = high, .subject = subject});
}

// ---- By number

Expr *convert_ordinal(Checker *c, Expr *value, const Type *type, const char *subject) {
    Span span = value->span;
    if (!always_fits(value, type))
        value = range_checked(c, CHECK_RANGE, value, expr_whole(c->arena, type->ordinal.low),
                              expr_whole(c->arena, type->ordinal.high),
                              same_ordinal_family(type, value->type) ? type : value->type,
                              subject ? subject : describe_type(c, type));
    return placed(expr_convert(c->arena, type, value), span);
}

static Expr *to_real(Checker *c, Expr *value, const Type *type) {
    if (value->kind == EXPR_REAL)
        return real_constant(c, type, value->real);
    if (value->kind == EXPR_NUMBER) // rounded once, straight to the precision of the type
        return real_constant(
            c, type, type == &type_shortreal ? (float)value->number : (double)value->number);
    return expr_convert(c->arena, type, value);
}

static Expr *truncated(Checker *c, Expr *real, const Type *whole) {
    if (real->kind == EXPR_REAL) {
        Wide value = fabs(real->real) < 0x1p65 ? (Wide)real->real : whole->ordinal.high + 1;
        if (whole->ordinal.low <= value && value <= whole->ordinal.high)
            return placed(expr_number(c->arena, whole, value), real->span);
        report_certain_failure(c, real->span,
                               arena_format(c->arena, "the real %g has no whole value in %s",
                                            real->real, whole->name));
    }
    Expr *conversion = expr_convert(c->arena, whole, real);
    conversion->checked = true;
    return conversion;
}

Expr *convert_number(Checker *c, Expr *value, const Type *type) {
    if (type->kind == TYPE_REAL)
        return placed(to_real(c, value, type), value->span);
    if (value->type->kind == TYPE_REAL)
        value =
            truncated(c, value, type_base(type) == &type_longcard ? &type_longcard : &type_longint);
    return convert_ordinal(c, value, type, NULL);
}

// ---- As in an assignment

static Expr *to_ordinal(Checker *c, Expr *value, const Type *type, const char *subject) {
    if (type->kind == TYPE_CHAR && value->kind == EXPR_STRING && value->string.length == 0)
        value = placed(expr_number(c->arena, &type_char, 0), value->span);
    if (type->kind == TYPE_WHOLE && is_address(c, value->type) && value->kind != EXPR_NIL)
        value = cast(c, value, &type_longcard);
    return same_ordinal_family(type, value->type) ? convert_ordinal(c, value, type, subject) : NULL;
}

static Expr *to_array(Checker *c, Expr *value, const Type *type) {
    if (!is_text_constant(value))
        return same_type(c, type, value->type) ? value : NULL;
    value = as_string(c, value);
    if (type->array.element != &type_char || type_is_dynamic(type) ||
        (Wide)value->string.length > type_length(type))
        return NULL;
    value->type = type;
    return value;
}

static Expr *to_pointer(Checker *c, Expr *value, const Type *type) {
    if (value->type->kind == TYPE_WHOLE && is_address(c, type))
        return cast(c, value, type);
    if (value->type->kind != TYPE_POINTER)
        return NULL;
    if (same_type(c, type, value->type))
        return value;
    return is_address(c, type) || is_address(c, value->type) ? cast(c, value, type) : NULL;
}

// WORD and BYTE go with every type of their size.
static bool is_raw_match(const Expr *value, const Type *type) {
    const Type *source = value->type;
    if (source == type || (source->kind != TYPE_RAW && type->kind != TYPE_RAW) ||
        type_is_dynamic(source) || type_is_dynamic(type))
        return false;
    return source->size == type->size ||
           (source->kind == TYPE_WHOLE && (type == &type_word || value->kind == EXPR_NUMBER));
}

Expr *try_coerce(Checker *c, Expr *value, const Type *type, const char *subject) {
    if (holds_semaphore(c, type))
        return NULL;
    if (is_raw_match(value, type))
        return cast(c, value, type);
    if (value->kind == EXPR_NIL && (type->kind == TYPE_POINTER || type->kind == TYPE_PROC) &&
        (value->type == &type_address || same_type(c, type, value->type)))
        return placed(expr_nil(c->arena, type), value->span);
    switch (type->kind) {
    case TYPE_WHOLE:
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_ENUM: return to_ordinal(c, value, type, subject);
    case TYPE_REAL:
        if (value->kind == EXPR_REAL ||
            (value->kind == EXPR_NUMBER && value->type->kind == TYPE_WHOLE))
            return convert_number(c, value, type);
        break;
    case TYPE_ARRAY: return to_array(c, value, type);
    case TYPE_POINTER: return to_pointer(c, value, type);
    case TYPE_PROC:
        return same_type(c, type, value->type) ? value : adapted_procedure(c, value, type);
    case TYPE_SET:
    case TYPE_RECORD:
    case TYPE_SEMAPHORE:
    case TYPE_RAW: break;
    }
    return same_type(c, type, value->type) ? value : NULL;
}

// ---- Messages

const char *describe_value(Checker *c, const Expr *value) {
    if (value->kind == EXPR_STRING)
        return arena_format(c->arena, "a string of %zu characters", value->string.length);
    if (value->kind == EXPR_NIL)
        return "NIL";
    bool is_computed = value->kind == EXPR_NUMBER || value->kind == EXPR_BINARY ||
                       value->kind == EXPR_UNARY || value->kind == EXPR_COLLECTIVE ||
                       (value->kind == EXPR_VAR && value->var->kind == VAR_INDEX);
    return value->type->kind == TYPE_WHOLE && is_computed ? "a whole number"
                                                          : describe_type(c, value->type);
}

static const char *likely_fix(const Expr *value, const Type *type) {
    TypeKind from = value->type->kind;
    TypeKind to = type->kind;
    if (from == TYPE_PROC && to != TYPE_PROC && value->type->proc.result)
        return "a call needs its parentheses, even without arguments";
    if (to == TYPE_REAL && from == TYPE_WHOLE)
        return type == &type_real ? "convert it with FLOAT" : "convert it with VAL(SHORTREAL, ...)";
    if (to == TYPE_REAL && from == TYPE_REAL)
        return "convert it with VAL";
    if (to == TYPE_WHOLE && from == TYPE_REAL)
        return "convert it with TRUNC";
    if (to == TYPE_WHOLE && type_is_ordinal(value->type))
        return "convert it with ORD";
    if (from == TYPE_WHOLE && to == TYPE_BOOLEAN)
        return "compare it with 0";
    if (from == TYPE_WHOLE && type_is_ordinal(type))
        return to == TYPE_CHAR ? "convert it with CHR" : "convert it with VAL";
    if (from == TYPE_RECORD && to == TYPE_RECORD && !type->name && !value->type->name)
        return "each RECORD in the text is a type of its own; give it a name, and use that twice";
    return NULL;
}

void report_mismatch(Checker *c, const Expr *value, const Type *type, const char *role) {
    if (holds_semaphore(c, type) && holds_semaphore(c, value->type)) {
        report_error(c->diagnostics, value->span, "a semaphore cannot be copied");
        return;
    }
    report_error(c->diagnostics, value->span, "%s must be %s, but this is %s", role,
                 describe_type(c, type), describe_value(c, value));
    const char *fix = likely_fix(value, type);
    if (type->kind == TYPE_SEMAPHORE)
        fix = "a semaphore starts at 0; raise it with SIGNAL(s, n)";
    if (fix)
        report_hint(c->diagnostics, "%s", fix);
}

Expr *coerce(Checker *c, Expr *value, const Type *type, const char *subject, const char *role) {
    if (!value || !type)
        return NULL;
    Expr *result = try_coerce(c, value, type, subject);
    if (!result)
        report_mismatch(c, value, type, role);
    return result;
}

Expr *require_ordinal(Checker *c, Expr *value, const char *role) {
    if (!value || type_is_ordinal(value->type))
        return value;
    return ERROR(c, value->span, "%s must be a whole number or another ordinal, but this is %s",
                 role, describe_value(c, value));
}

Expr *require_whole(Checker *c, Expr *value, const char *role) {
    if (!value || value->type->kind == TYPE_WHOLE)
        return value;
    return ERROR(c, value->span, "%s must be a whole number, but this is %s", role,
                 describe_value(c, value));
}
