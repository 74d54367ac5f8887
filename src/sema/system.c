// The procedures of the module SYSTEM.
#include "ir/walk.h"
#include "sema/builtins.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/expressions.h"

static Expr *address_of(Checker *c, BuiltinCall call) {
    Expr *place = check_expr(c, call.args[0]);
    if (place && is_text_constant(place))
        place = as_string(c, place);
    else if (place && !(expr_is_designator(place) && is_constant(c, designator_root(place))))
        place = require_variable(c, call.args[0], place, "the argument of ADR");
    note_address_use(c);
    return place ? expr_address(c->arena, place) : NULL;
}

static Expr *cast_function(Checker *c, BuiltinCall call) {
    const Type *type = check_type_name(c, call.args[0]);
    Expr *value = check_expr(c, call.args[1]);
    return type && value ? cast(c, value, type) : NULL;
}

static Expr *typed_argument(Checker *c, BuiltinCall call, size_t k, const Type *type) {
    return coerce(c, check_expr(c, call.args[k]), type, NULL, argument_role(c, call, k));
}

static Expr *moved_address(Checker *c, BuiltinCall call) {
    Expr *address = typed_argument(c, call, 0, &type_address);
    return apply_binary(c, call.builtin->variant, address,
                        typed_argument(c, call, 1, &type_longint), call.span);
}

static Expr *address_difference(Checker *c, BuiltinCall call) {
    Expr *first = typed_argument(c, call, 0, &type_address);
    Expr *second = typed_argument(c, call, 1, &type_address);
    if (!first || !second)
        return NULL;
    return apply_binary(c, OP_SUBTRACT, cast(c, first, &type_longint),
                        cast(c, second, &type_longint), call.span);
}

const Builtin system_builtins[] = {
    {"ADR", 1, 1, .function = address_of},
    {"TSIZE", 1, SIZE_MAX, .function = size_function},
    {"CAST", 2, 2, .function = cast_function},
    {"ADDADR", 2, 2, .function = moved_address, .variant = OP_ADD},
    {"SUBADR", 2, 2, .function = moved_address, .variant = OP_SUBTRACT},
    {"DIFADR", 2, 2, .function = address_difference},
    {0},
};
