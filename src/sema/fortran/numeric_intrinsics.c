// The elemental intrinsics on numbers and bits.
#include "sema/constants.h"
#include "sema/fortran/intrinsics.h"

#include <math.h>
#include <string.h>

static Expr *call_libm(Translator *t, const char *name, DataType type, Expr *first, Expr *second) {
    static const struct {
        const char *name;
        double (*function)(double);
    } foldable[] = {{"sqrt", sqrt},   {"exp", exp},   {"log", log},     {"log10", log10},
                    {"sin", sin},     {"cos", cos},   {"tan", tan},     {"asin", asin},
                    {"acos", acos},   {"atan", atan}, {"trunc", trunc}, {"round", round},
                    {"floor", floor}, {"ceil", ceil}};
    for (size_t k = 0; k < COUNT_OF(foldable) && first->kind == EXPR_REAL; k++)
        if (strcmp(name, foldable[k].name) == 0)
            return real_constant(t->checker, first->type, foldable[k].function(first->real));
    return call_library(t,
                        arena_format(t->arena, "Libm.%s%s%s",
                                     type.class == CLASS_COMPLEX ? "c" : "", name,
                                     type.kind == 4 ? "f" : ""),
                        first, second);
}

static Value *math_function(Translator *t, const Invocation *call) {
    if (!unify_arguments(t, call, call->count))
        return NULL;
    const Value *x = call->args[0];
    return scalar_value(t, x->type,
                        call_libm(t, call->predefined->helper, x->type, x->expr,
                                  call->args[1] ? call->args[1]->expr : NULL));
}

// A function of the library's on a real and perhaps another number. `variant` is its result's
// class.
static Value *model_function(Translator *t, const Invocation *call) {
    const Value *x = call->args[0];
    Expr *result = call_for_kind(t, call->predefined->helper, x->type.kind, x->expr,
                                 call->args[1] ? call->args[1]->expr : NULL);
    return scalar_value(t, call->predefined->variant == CLASS_INTEGER ? default_integer : x->type,
                        result);
}

static Value *scale(Translator *t, const Invocation *call) {
    const Value *x = call->args[0];
    return scalar_value(t, x->type, call_libm(t, "scalbn", x->type, x->expr, call->args[1]->expr));
}

// ---- Conversions

// To the class `variant`, after the function `helper` if there is one.
static Value *conversion(Translator *t, const Invocation *call) {
    Value *x = call->args[0];
    DataType type = {call->predefined->variant, 4, NULL};
    if (type.class == CLASS_REAL && (x->type.class == CLASS_COMPLEX || call->predefined->helper))
        type.kind = x->type.kind;
    if (call->count == 1)
        type.kind = 8;
    if (!apply_kind(t, call->args[1], &type))
        return NULL;
    if (call->predefined->helper)
        x = scalar_value(t, x->type,
                         call_libm(t, call->predefined->helper, x->type, x->expr, NULL));
    Value *result = converted(t, x, type);
    result->is_bit_pattern = false;
    result->expr = type.class == CLASS_INTEGER ? stored_form(t, result, NULL) : result->expr;
    return result;
}

static Value *make_complex(Translator *t, const Invocation *call) {
    DataType type = {CLASS_COMPLEX, call->predefined->variant, NULL};
    if (!apply_kind(t, call->args[2], &type))
        return NULL;
    if (!call->args[1])
        return converted(t, call->args[0], type);
    DataType part = {CLASS_REAL, type.kind, NULL};
    return scalar_value(t, type,
                        complex_of(t, type.kind, converted(t, call->args[0], part)->expr,
                                   converted(t, call->args[1], part)->expr));
}

static Value *imaginary_part(Translator *t, const Invocation *call) {
    return scalar_value(t, (DataType){CLASS_REAL, call->args[0]->type.kind, NULL},
                        complex_part(t, call->args[0], true));
}

static Value *double_product(Translator *t, const Invocation *call) {
    DataType type = {CLASS_REAL, 8, NULL};
    return combine_scalars(t, OP_MULTIPLY, converted(t, call->args[0], type),
                           converted(t, call->args[1], type));
}

// ---- Arithmetic

static Value *absolute(Translator *t, const Invocation *call) {
    Value *x = call->args[0];
    if (x->type.class != CLASS_COMPLEX)
        return scalar_value(t, x->type, operate_on(t, OP_ABS, x->expr));
    DataType type = {CLASS_REAL, x->type.kind, NULL};
    Expr *real = complex_part(t, x, false);
    return scalar_value(t, type, call_libm(t, "hypot", type, real, complex_part(t, x, true)));
}

static Value *conjugate(Translator *t, const Invocation *call) {
    return mirrored(t, call->args[0], false);
}

// MOD, MODULO, SIGN and DIM
static Value *paired(Translator *t, const Invocation *call) {
    if (!unify_arguments(t, call, 2))
        return NULL;
    DataType type = call->args[0]->type;
    Expr *a = call->args[0]->expr;
    Expr *b = call->args[1]->expr;
    BinaryOp op = call->predefined->variant;
    const char *helper = call->predefined->helper;
    if (type.class == CLASS_REAL)
        return scalar_value(t, type,
                            op == OP_REM || op == OP_MULTIPLY
                                ? call_libm(t, op == OP_REM ? "fmod" : "copysign", type, a, b)
                                : call_for_kind(t, helper, type.kind, a, b));
    if (op == OP_REM || (op == OP_MOD && b->kind == EXPR_NUMBER && b->number > 0))
        return scalar_value(t, type, operate(t, op, a, b));
    if (op == OP_SUBTRACT)
        return scalar_value(t, type, at_least_zero(t, operate(t, op, a, b)));
    return scalar_value(t, type, call_library(t, helper, a, b));
}

// It is as long as the longest.
static Value *extreme_text(Translator *t, const Invocation *call) {
    Expr *length = whole(t, 0);
    for (size_t k = 0; k < call->count; k++)
        length = frozen(t, operate(t, OP_MAX, length, text_length(t, call->args[k])));
    Value *result = scalar_value(t, default_character, new_text(t, length));
    BinaryOp op = call->predefined->variant == OP_MAX ? OP_GREATER : OP_LESS;
    for (size_t k = 0; k < call->count; k++) {
        Body *outer = open_code(t);
        store_text(t, result->expr, call->args[k]);
        emit_if(t,
                k == 0 ? expr_boolean(t->arena, true) : compare_texts(t, op, call->args[k], result),
                outer);
    }
    return result;
}

static Value *extremum(Translator *t, const Invocation *call) {
    if (!unify_arguments(t, call, call->count))
        return NULL;
    Value *result = call->args[0];
    if (result->type.class == CLASS_CHARACTER)
        return extreme_text(t, call);
    for (size_t k = 1; k < call->count; k++)
        result = combine_scalars(t, call->predefined->variant, result, call->args[k]);
    const char *wanted = call->predefined->helper;
    return !wanted ? result
                   : converted(t, result, wanted[0] == 'r' ? default_real : default_integer);
}

static Value *is_not_a_number(Translator *t, const Invocation *call) {
    Expr *x = repeatable(t, call->args[0]->expr);
    return scalar_value(t, default_logical, operate(t, OP_UNEQUAL, x, x));
}

// Only the chosen one is evaluated, where that could fail.
static Value *merge(Translator *t, const Invocation *call) {
    if (!unify_arguments(t, call, 2))
        return NULL;
    Expr *mask = call->args[2]->expr;
    if (mask->kind == EXPR_NUMBER)
        return call->args[!mask->number];
    Value *result = new_scalar(t, call->args[0]);
    Body branches[2];
    for (size_t k = 0; k < 2; k++) {
        Body *outer = open_code(t);
        if (has_allocatable_parts(result->type))
            emit_assign(t, result->expr, call->args[k]->expr);
        else
            store_scalar(t, result, call->args[k]);
        branches[k] = close_code(t, outer);
    }
    emit(t, stmt_if(t->arena, mask, branches[0], branches[1]));
    return as_result(t, result);
}

// ---- Bits

static Expr *fold_bits(Translator *t, const char *name, const Value *a, const Value *b) {
    if (!b || a->expr->kind != EXPR_NUMBER || b->expr->kind != EXPR_NUMBER)
        return NULL;
    Wide x = a->expr->number;
    Wide y = b->expr->number;
    bool is_small_shift =
        x >= 0 && y >= 0 && y < 8 * a->type.kind && x << y >> (8 * a->type.kind - 1) == 0;
    return strcmp(name, "iand") == 0   ? whole(t, x & y)
           : strcmp(name, "ior") == 0  ? whole(t, x | y)
           : strcmp(name, "ieor") == 0 ? whole(t, x ^ y)
           : is_small_shift && (strcmp(name, "ishft") == 0 || strcmp(name, "shiftl") == 0)
               ? whole(t, x << y)
               : NULL;
}

// The library's function takes the size in bits after the arguments, if it needs that.
static Value *bit_function(Translator *t, const Invocation *call) {
    if (call->predefined->variant && !unify_arguments(t, call, 2))
        return NULL;
    DataType type = call->args[0]->type;
    Expr *args[4];
    for (size_t k = 0; k < COUNT_OF(args); k++)
        args[k] = call->args[k] ? call->args[k]->expr : whole(t, 8 * type.kind);
    Expr *result = fold_bits(t, call->predefined->name, call->args[0], call->args[1]);
    result = result ? result
                    : call_library(t, call->predefined->helper, args[0], args[1], args[2], args[3]);
    if (result->type != &type_longint)
        return scalar_value(t, result->type == &type_boolean ? default_logical : default_integer,
                            result);
    return scalar_value(t, type, expr_convert(t->arena, ir_type(t, type, NULL), result));
}

#define MATH(name, classes, helper)                                                                \
    { name, "x:" classes, FORM_ELEMENTAL, math_function, 0, helper }
#define CONVERSION(name, params, class, helper)                                                    \
    { name, params, FORM_ELEMENTAL, conversion, class, helper }
#define MODEL(name, params, class, helper)                                                         \
    { name, params, FORM_ELEMENTAL, model_function, class, helper }
#define EXTREMUM(name, op, result)                                                                 \
    { name, "a1:irs a2:irs ...", FORM_ELEMENTAL, extremum, op, result }
#define BITS(name, params, unifies, helper)                                                        \
    { name, params, FORM_ELEMENTAL, bit_function, unifies, "Bits." helper }

const Predefined numeric_intrinsics[] = {
    MATH("sqrt", "rc", "sqrt"),
    MATH("exp", "rc", "exp"),
    MATH("log", "rc", "log"),
    MATH("log10", "r", "log10"),
    MATH("sin", "rc", "sin"),
    MATH("cos", "rc", "cos"),
    MATH("tan", "rc", "tan"),
    MATH("asin", "r", "asin"),
    MATH("acos", "r", "acos"),
    MATH("atan", "r", "atan"),
    MATH("sinh", "rc", "sinh"),
    MATH("cosh", "rc", "cosh"),
    MATH("tanh", "rc", "tanh"),
    MATH("asinh", "r", "asinh"),
    MATH("acosh", "r", "acosh"),
    MATH("atanh", "r", "atanh"),
    MATH("erf", "r", "erf"),
    MATH("erfc", "r", "erfc"),
    MATH("gamma", "r", "tgamma"),
    MATH("log_gamma", "r", "lgamma"),
    MATH("bessel_j0", "r", "j0"),
    MATH("bessel_j1", "r", "j1"),
    MATH("bessel_y0", "r", "y0"),
    MATH("bessel_y1", "r", "y1"),
    MATH("hypot", "r y:r", "hypot"),
    {"atan2", "y:r x:r", FORM_ELEMENTAL, math_function, 0, "atan2"},
    CONVERSION("int", "a:irc kind:i.?", CLASS_INTEGER, NULL),
    CONVERSION("nint", "a:r kind:i.?", CLASS_INTEGER, "round"),
    CONVERSION("floor", "a:r kind:i.?", CLASS_INTEGER, "floor"),
    CONVERSION("ceiling", "a:r kind:i.?", CLASS_INTEGER, "ceil"),
    CONVERSION("real", "a:irc kind:i.?", CLASS_REAL, NULL),
    CONVERSION("dble", "a:irc", CLASS_REAL, NULL),
    CONVERSION("aint", "a:r kind:i.?", CLASS_REAL, "trunc"),
    CONVERSION("anint", "a:r kind:i.?", CLASS_REAL, "round"),
    CONVERSION("logical", "l:l kind:i.?", CLASS_LOGICAL, NULL),
    {"cmplx", "x:irc y:ir? kind:i.?", FORM_ELEMENTAL, make_complex, 4, NULL},
    {"dcmplx", "x:irc y:ir?", FORM_ELEMENTAL, make_complex, 8, NULL},
    {"aimag", "z:c", FORM_ELEMENTAL, imaginary_part, 0, NULL},
    {"dprod", "x:r y:r", FORM_ELEMENTAL, double_product, 0, NULL},
    {"abs", "a:irc", FORM_ELEMENTAL, absolute, 0, NULL},
    {"mod", "a:ir p:ir", FORM_ELEMENTAL, paired, OP_REM, NULL},
    {"modulo", "a:ir p:ir", FORM_ELEMENTAL, paired, OP_MOD, "Math.Modulo"},
    {"sign", "a:ir b:ir", FORM_ELEMENTAL, paired, OP_MULTIPLY, "Math.Sign"},
    {"dim", "x:ir y:ir", FORM_ELEMENTAL, paired, OP_SUBTRACT, "Math.Dim"},
    EXTREMUM("max", OP_MAX, NULL),
    EXTREMUM("amax0", OP_MAX, "real"),
    EXTREMUM("max1", OP_MAX, "integer"),
    EXTREMUM("min", OP_MIN, NULL),
    EXTREMUM("amin0", OP_MIN, "real"),
    EXTREMUM("min1", OP_MIN, "integer"),
    {"conjg", "z:c", FORM_ELEMENTAL, conjugate, 0, NULL},
    MODEL("exponent", "x:r", CLASS_INTEGER, "Math.Exponent"),
    MODEL("fraction", "x:r", CLASS_REAL, "Math.Fraction"),
    MODEL("set_exponent", "x:r i:i", CLASS_REAL, "Math.SetExponent"),
    MODEL("spacing", "x:r", CLASS_REAL, "Math.Spacing"),
    MODEL("rrspacing", "x:r", CLASS_REAL, "Math.Rrspacing"),
    MODEL("nearest", "x:r s:r", CLASS_REAL, "Math.Nearest"),
    {"scale", "x:r i:i", FORM_ELEMENTAL, scale, 0, NULL},
    {"isnan", "x:r", FORM_ELEMENTAL, is_not_a_number, 0, NULL},
    {"merge", "tsource:* fsource:* mask:l", FORM_ELEMENTAL, merge, 0, NULL},
    BITS("iand", "i:i j:i", true, "Iand"),
    BITS("ior", "i:i j:i", true, "Ior"),
    BITS("ieor", "i:i j:i", true, "Ieor"),
    BITS("not", "i:i", false, "Not"),
    BITS("btest", "i:i pos:i", false, "Btest"),
    BITS("ibset", "i:i pos:i", false, "Ibset"),
    BITS("ibclr", "i:i pos:i", false, "Ibclr"),
    BITS("ibits", "i:i pos:i len:i", false, "Ibits"),
    BITS("ishft", "i:i shift:i", false, "Ishft"),
    BITS("ishftc", "i:i shift:i size:i?", false, "Ishftc"),
    BITS("shiftl", "i:i shift:i", false, "Shiftl"),
    BITS("shiftr", "i:i shift:i", false, "Shiftr"),
    BITS("shifta", "i:i shift:i", false, "Shifta"),
    BITS("popcnt", "i:i", false, "Popcnt"),
    BITS("leadz", "i:i", false, "Leadz"),
    BITS("trailz", "i:i", false, "Trailz"),
    {0},
};
