// The intrinsics that ask about types, shapes and the program's surroundings.
#include "sema/constants.h"
#include "sema/fortran/intrinsics.h"

#include <float.h>

// ---- Types

typedef enum {
    ASK_HUGE,
    ASK_TINY,
    ASK_EPSILON,
    ASK_DIGITS,
    ASK_PRECISION,
    ASK_RANGE,
    ASK_MAXEXPONENT,
    ASK_MINEXPONENT,
    ASK_RADIX,
    ASK_KIND,
    ASK_BIT_SIZE,
    QUESTION_COUNT,
} Question;

static const double real_models[][QUESTION_COUNT] = {
    {FLT_MAX, FLT_MIN, FLT_EPSILON, FLT_MANT_DIG, FLT_DIG, -FLT_MIN_10_EXP, FLT_MAX_EXP,
     FLT_MIN_EXP},
    {DBL_MAX, DBL_MIN, DBL_EPSILON, DBL_MANT_DIG, DBL_DIG, -DBL_MIN_10_EXP, DBL_MAX_EXP,
     DBL_MIN_EXP},
};

static int decimal_range(int kind) {
    return (8 * kind - 1) * 30103 / 100000; // log10(2)
}

static Value *ask_model(Translator *t, const Invocation *call) {
    Question question = call->predefined->variant;
    DataType type = call->args[0]->type;
    int bits = 8 * type.kind;
    if (question >= ASK_RADIX)
        return scalar_value(t, question == ASK_BIT_SIZE ? type : default_integer,
                            whole(t, question == ASK_RADIX  ? 2
                                     : question == ASK_KIND ? type.kind
                                                            : bits));
    if (type.class == CLASS_INTEGER && question == ASK_HUGE)
        return scalar_value(t, type, whole(t, ((Wide)1 << (bits - 1)) - 1));
    if (type.class == CLASS_INTEGER)
        return scalar_value(t, default_integer,
                            whole(t, question == ASK_DIGITS ? bits - 1 : decimal_range(type.kind)));
    double answer = real_models[type.kind == 8][question];
    return question <= ASK_EPSILON
               ? scalar_value(t, type, real_constant(t->checker, ir_type(t, type, NULL), answer))
               : scalar_value(t, default_integer, whole(t, (Wide)answer));
}

// The kinds of gfortran, of which the widest are then refused where they are used.
static Value *selected_kind(Translator *t, const Invocation *call) {
    static const struct {
        int kind, precision, range;
    } reals[] = {{4, 6, 37}, {8, 15, 307}, {10, 18, 4931}, {16, 33, 4931}};
    Wide wanted[2] = {0};
    for (size_t k = 0; k < call->count; k++)
        if (call->args[k] && !require_whole_constant(t, call->args[k], "this", &wanted[k]))
            return NULL;
    for (int kind = 1; kind <= 16 && call->count == 1; kind *= 2)
        if (decimal_range(kind) >= wanted[0])
            return integer_result(t, whole(t, kind), NULL);
    for (size_t k = 0; k < COUNT_OF(reals) && call->count == 2; k++)
        if (reals[k].precision >= wanted[0] && reals[k].range >= wanted[1])
            return integer_result(t, whole(t, reals[k].kind), NULL);
    return integer_result(t, whole(t, -1), NULL);
}

// ---- Shapes

typedef enum { ASK_SIZE, ASK_SHAPE, ASK_LOW, ASK_HIGH } ShapeQuestion;

// An empty dimension runs from 1 to 0.
static Expr *ask_axis(Translator *t, const Value *array, ShapeQuestion question, int axis) {
    Bounds bounds[MAX_RANK];
    bounds_of_value(t, array, bounds);
    if (!array->axes[axis].count)
        return question == ASK_LOW
                   ? bounds[axis].low
                   : ERROR(t, array->span, "the last bound of an assumed size is not known");
    Expr *extent = extent_of(t, array, axis);
    if (question <= ASK_SHAPE)
        return extent;
    Expr *is_filled = operate(t, OP_MIN, extent, whole(t, 1));
    Expr *shift = shifted(t, bounds[axis].low, -1);
    shift = is_whole_constant(shift, 0) ? shift : product_of(t, shift, is_filled);
    return sum_of(t, shift, question == ASK_LOW ? whole(t, 1) : extent);
}

static Value *ask_shape(Translator *t, const Invocation *call) {
    ShapeQuestion question = call->predefined->variant;
    const Value *array = call->args[0];
    const Value *dim = question == ASK_SHAPE ? NULL : call->args[1];
    DataType type = default_integer;
    if (!apply_kind(t, call->args[call->count - 1], &type))
        return NULL;
    if (dim && dim->expr->kind == EXPR_NUMBER) {
        int axis = axis_named(t, dim, array->rank);
        Expr *answer = axis < 0 ? NULL : ask_axis(t, array, question, axis);
        return answer ? scalar_value(t, type, answer) : NULL;
    }
    Exprs answers = {0};
    for (int k = 0; k < array->rank; k++) {
        PUSH(t->arena, &answers, ask_axis(t, array, question, k));
        if (!LAST(answers))
            return NULL;
    }
    if (question == ASK_SIZE && !dim)
        return scalar_value(t, type, size_of(t, array));
    Value *vector = vector_of(t, type, answers);
    if (!dim)
        return vector;
    Expr *which = frozen(t, dim->expr);
    emit_check(t, CHECK_RANGE, which, whole(t, 1), whole(t, array->rank), "DIM");
    return element_at(t, vector, &(Expr *){shifted(t, which, -1)});
}

static Value *ask_length(Translator *t, const Invocation *call) {
    return integer_result(t, text_length(t, call->args[0]), call->args[1]);
}

static Value *ask_allocation(Translator *t, const Invocation *call) {
    const Storage *storage = call->actuals[0]->storage;
    if (!storage || storage->descriptor.count == 0)
        return ERROR(t, call->args[0]->span, "ALLOCATED needs an ALLOCATABLE variable");
    return scalar_value(t, default_logical, is_allocated(t, storage));
}

static Value *ask_presence(Translator *t, const Invocation *call) {
    AstExprs args = call->ast->call.args;
    const Entity *dummy = args.count == 1 && args.items[0]->kind == AST_NAME
                              ? find_entity(t->at.space, args.items[0]->name)
                              : NULL;
    if (!dummy || !dummy->presence)
        return ERROR(t, call->ast->span, "PRESENT needs an OPTIONAL argument");
    return scalar_value(t, default_logical, expr_var(t->arena, dummy->presence));
}

// ---- Others

static Value *count_arguments(Translator *t, const Invocation *call) {
    return scalar_value(t, default_integer, call_library(t, call->predefined->helper));
}

static Value *count_received(Translator *t, const Invocation *call) {
    return translate_received(t, call->ast);
}

static Value *refuse(Translator *t, const Invocation *call) {
    return ERROR(t, call->ast->span, "%s, like %s, is not supported", call->name,
                 call->predefined->helper);
}

#define MODEL(name, classes, question)                                                             \
    { name, "x:" classes, FORM_INQUIRY, ask_model, question, NULL }

const Predefined inquiry_intrinsics[] = {
    MODEL("huge", "ir", ASK_HUGE),
    MODEL("tiny", "r", ASK_TINY),
    MODEL("epsilon", "r", ASK_EPSILON),
    MODEL("digits", "ir", ASK_DIGITS),
    MODEL("precision", "rc", ASK_PRECISION),
    MODEL("range", "irc", ASK_RANGE),
    MODEL("maxexponent", "r", ASK_MAXEXPONENT),
    MODEL("minexponent", "r", ASK_MINEXPONENT),
    MODEL("radix", "ir", ASK_RADIX),
    MODEL("kind", "ircls", ASK_KIND),
    MODEL("bit_size", "i", ASK_BIT_SIZE),
    {"selected_int_kind", "r:i.", FORM_WHOLE, selected_kind, 0, NULL},
    {"selected_real_kind", "p:i.? r:i.?", FORM_WHOLE, selected_kind, 0, NULL},
    {"size", "array:*m[ dim:i.? kind:i.?", FORM_INQUIRY, ask_shape, ASK_SIZE, NULL},
    {"shape", "source:* kind:i.?", FORM_INQUIRY, ask_shape, ASK_SHAPE, NULL},
    {"lbound", "array:*m[ dim:i.? kind:i.?", FORM_INQUIRY, ask_shape, ASK_LOW, NULL},
    {"ubound", "array:*m[ dim:i.? kind:i.?", FORM_INQUIRY, ask_shape, ASK_HIGH, NULL},
    {"len", "string:s kind:i.?", FORM_INQUIRY, ask_length, 0, NULL},
    {"allocated", "array:*m", FORM_INQUIRY, ask_allocation, 0, NULL},
    {"present", "", FORM_SPECIAL, ask_presence, 0, NULL},
    {"command_argument_count", "", FORM_WHOLE, count_arguments, 0, "System.ArgumentCount"},
    {"received", "", FORM_SPECIAL, count_received, 0, NULL},
    {"associated", "", FORM_SPECIAL, refuse, 0, "POINTER"},
    {"null", "", FORM_SPECIAL, refuse, 0, "POINTER"},
    {"this_image", "", FORM_SPECIAL, refuse, 0, "all of coarrays"},
    {"num_images", "", FORM_SPECIAL, refuse, 0, "all of coarrays"},
    {0},
};
