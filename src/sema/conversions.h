// Making a value suit a type: implicitly as in an assignment, by number as with VAL, or by its
// bits. A range check is added unless the value's static type proves it needless.
#pragma once

#include "sema/types.h"

// What an ordinal expression can be, by its type alone.
Range static_range(const Expr *ordinal);
bool always_fits(const Expr *ordinal, const Type *type);
// The value, known from here on to lie in [low..high], which `type` covers.
Expr *range_checked(Checker *c, CheckKind kind, Expr *value, Expr *low, Expr *high,
                    const Type *type, const char *subject);

// The same number in an ordinal type. Messages name `subject`, or the type if that is NULL.
Expr *convert_ordinal(Checker *c, Expr *value, const Type *type, const char *subject);
// The same number in any ordinal or real type; a real is truncated.
Expr *convert_number(Checker *c, Expr *value, const Type *type);

// The value as an assignment would store it. NULL, without a message, if it cannot.
Expr *try_coerce(Checker *c, Expr *value, const Type *type, const char *subject);
// The same, with a message that says what `role` wants.
Expr *coerce(Checker *c, Expr *value, const Type *type, const char *subject, const char *role);
void report_mismatch(Checker *c, const Expr *value, const Type *type, const char *role);

// Each passes on a suitable value, and reports any other.
Expr *require_ordinal(Checker *c, Expr *value, const char *role);
Expr *require_whole(Checker *c, Expr *value, const char *role);
// Such as "INTEGER", "a whole number" or "a string".
const char *describe_value(Checker *c, const Expr *value);

// ---- casts.c

// The value's bits as another type.
Expr *cast(Checker *c, Expr *value, const Type *type);
// The bytes of a variable, or of a copy of any other value, as a type of that size.
Expr *view_as(Checker *c, Expr *value, const Type *type);
// Notes that from here on a pointer may lead anywhere.
void note_address_use(Checker *c);
