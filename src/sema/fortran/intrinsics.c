#include "sema/fortran/intrinsics.h"

#include "sema/constants.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PARAMETERS = 6 };

// The specific names of Fortran 77, and the type that each takes.
static const struct {
    const char *name, *generic, *type;
} specifics[] = {
#define REAL_AND_DOUBLE(name)                                                                      \
    {name, name, "real"}, {                                                                        \
        "d" name, name, "real(8)"                                                                  \
    }
    REAL_AND_DOUBLE("sqrt"),
    REAL_AND_DOUBLE("exp"),
    REAL_AND_DOUBLE("sin"),
    REAL_AND_DOUBLE("cos"),
    REAL_AND_DOUBLE("tan"),
    REAL_AND_DOUBLE("asin"),
    REAL_AND_DOUBLE("acos"),
    REAL_AND_DOUBLE("atan"),
    REAL_AND_DOUBLE("sinh"),
    REAL_AND_DOUBLE("cosh"),
    REAL_AND_DOUBLE("tanh"),
    REAL_AND_DOUBLE("abs"),
    REAL_AND_DOUBLE("erf"),
    REAL_AND_DOUBLE("erfc"),
    REAL_AND_DOUBLE("gamma"),
#undef REAL_AND_DOUBLE
    {"alog", "log", "real"},
    {"dlog", "log", "real(8)"},
    {"alog10", "log10", "real"},
    {"dlog10", "log10", "real(8)"},
    {"iabs", "abs", "integer"},
    {"dint", "aint", "real(8)"},
    {"dnint", "anint", "real(8)"},
    {"csqrt", "sqrt", "complex"},
    {"cexp", "exp", "complex"},
    {"clog", "log", "complex"},
    {"csin", "sin", "complex"},
    {"ccos", "cos", "complex"},
    {"zsqrt", "sqrt", "complex(8)"},
    {"cdsqrt", "sqrt", "complex(8)"},
    {"zexp", "exp", "complex(8)"},
    {"cdexp", "exp", "complex(8)"},
    {"zlog", "log", "complex(8)"},
    {"cdlog", "log", "complex(8)"},
    {"cdsin", "sin", "complex(8)"},
    {"cdcos", "cos", "complex(8)"},
    {"dconjg", "conjg", "complex(8)"},
    {"cabs", "abs", NULL},
    {"cdabs", "abs", NULL},
    {"zabs", "abs", NULL},
    {"datan2", "atan2", NULL},
    {"amod", "mod", NULL},
    {"dmod", "mod", NULL},
    {"isign", "sign", NULL},
    {"dsign", "sign", NULL},
    {"idim", "dim", NULL},
    {"ddim", "dim", NULL},
    {"max0", "max", NULL},
    {"amax1", "max", NULL},
    {"dmax1", "max", NULL},
    {"min0", "min", NULL},
    {"amin1", "min", NULL},
    {"dmin1", "min", NULL},
    {"ifix", "int", NULL},
    {"idint", "int", NULL},
    {"trunc", "int", NULL},
    {"idnint", "nint", NULL},
    {"float", "real", NULL},
    {"sngl", "real", NULL},
    {"dfloat", "dble", NULL},
    {"dreal", "dble", NULL},
    {"dimag", "aimag", NULL},
    {"imag", "aimag", NULL},
    {"iachar", "ichar", NULL},
    {"achar", "char", NULL},
    {"and", "iand", NULL},
    {"or", "ior", NULL},
    {"xor", "ieor", NULL},
    {"lshift", "shiftl", NULL},
    {"rshift", "shifta", NULL},
    {"lnblnk", "len_trim", NULL},
    {"iargc", "command_argument_count", NULL},
    {"algama", "log_gamma", NULL},
    {"dlgama", "log_gamma", NULL},
    {"ran", "rand", NULL},
    {"getarg", "get_command_argument", NULL},
};

const Predefined *find_intrinsic(const char *name, bool is_function) {
    static const Predefined *const functions[] = {numeric_intrinsics,   inquiry_intrinsics,
                                                  text_intrinsics,      reducing_intrinsics,
                                                  reshaping_intrinsics, system_functions};
    for (size_t k = 0; k < COUNT_OF(specifics); k++)
        if (strcmp(name, specifics[k].name) == 0)
            name = specifics[k].generic;
    for (size_t k = 0; k < (is_function ? COUNT_OF(functions) : 1); k++)
        for (const Predefined *entry = is_function ? functions[k] : intrinsic_subroutines;
             entry->name; entry++)
            if (strcmp(name, entry->name) == 0)
                return entry;
    return NULL;
}

bool is_intrinsic_name(const char *name) {
    return find_intrinsic(name, true);
}

bool is_inquiry_name(const char *name) {
    const Predefined *predefined = find_intrinsic(name, true);
    return predefined && predefined->form == FORM_INQUIRY;
}

Subprogram *intrinsic_as_procedure(Translator *t, const Entity *entity) {
    const char *name = entity->name.text;
    for (size_t k = 0; k < COUNT_OF(specifics) && !map_get(&t->wrappers, name); k++) {
        if (strcmp(name, specifics[k].name) != 0 || !specifics[k].type)
            continue;
        const char *text = arena_format(
            t->arena, "%s function %s_of(x) result(y)\n%s x\nintrinsic %s\ny = %s(x)\nend\n",
            specifics[k].type, name, specifics[k].type, name, name);
        Subprogram *wrapper = subprogram_from_text(t, text);
        if (wrapper)
            map_put(t->arena, &t->passed_names, wrapper->ast->name.text, entity);
        map_put(t->arena, &t->wrappers, name, wrapper);
    }
    return map_get(&t->wrappers, name);
}

// ---- Arguments

typedef struct {
    const char *keywords[MOST_PARAMETERS], *rules[MOST_PARAMETERS];
    size_t count;
    bool repeats;
} Parameters;

static Parameters parameters_of(Translator *t, const Predefined *predefined) {
    Parameters parameters = {0};
    char *rest = arena_format(t->arena, "%s", predefined->params);
    for (char *word; (word = strsep(&rest, " ")) && *word;) {
        parameters.repeats = strcmp(word, "...") == 0;
        if (parameters.repeats)
            break;
        parameters.keywords[parameters.count] = strsep(&word, ":");
        parameters.rules[parameters.count++] = word;
    }
    return parameters;
}

static bool obeys(Translator *t, const char *rule, Value *value, const char *role) {
    static const char letters[] = "ircls*m";
    if (!strchr(rule, letters[value->type.class]) &&
        (!strchr(rule, '*') || value->type.class == CLASS_SEMAPHORE))
        return ERROR(t, value->span, "%s cannot be %s", role, describe_operand(t, value));
    if (strchr(rule, '[') && value->rank == 0)
        return ERROR(t, value->span, "%s must be an array", role);
    return (!strchr(rule, '.') || require_scalar(t, value, role)) &&
           (!strchr(rule, '&') || require_changeable(t, value, role));
}

static const char *in_capitals(Translator *t, const char *word) {
    char *text = arena_format(t->arena, "%s", word);
    for (char *at = text; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return text;
}

Value *apply_intrinsic(Translator *t, const Predefined *predefined, Actuals actuals) {
    Parameters parameters = parameters_of(t, predefined);
    Invocation call = {predefined, in_capitals(t, predefined->name),
                       .count = parameters.repeats
                                    ? (size_t)wide_max(actuals.count, parameters.count)
                                    : parameters.count};
    const char **keywords = NEW_ARRAY(t->arena, const char *, call.count);
    for (size_t k = 0; k < call.count; k++)
        keywords[k] =
            k < parameters.count ? parameters.keywords[k] : arena_format(t->arena, "a%zu", k + 1);
    call.actuals = match_actuals(t, actuals, keywords, call.count, call.name);
    call.args = NEW_ARRAY(t->arena, Value *, call.count + MOST_PARAMETERS);
    for (size_t k = 0; k < call.count && call.actuals; k++) {
        Actual *actual = call.actuals[k];
        const char *rule = parameters.rules[k < parameters.count ? k : parameters.count - 1];
        const char *role =
            arena_format(t->arena, "the argument %s of %s", in_capitals(t, keywords[k]), call.name);
        if (!actual && !strchr(rule, '?'))
            return ERROR(t, t->at.span, "%s is missing", role);
        if (!actual)
            continue;
        bool is_outline = predefined->form == FORM_INQUIRY && k == 0 && !actual->procedure;
        call.args[k] = is_outline ? actual_outline(t, actual) : actual_value(t, actual);
        if (!call.args[k] || !obeys(t, rule, call.args[k], role))
            return NULL;
    }
    Elementwise each = {0};
    if (!call.actuals ||
        (predefined->form == FORM_ELEMENTAL && !begin_elementwise(t, &each, call.args, call.count)))
        return NULL;
    return end_elementwise(t, &each, predefined->handler(t, &call));
}

// The kind of a variable can be asked before the variable has a place, as in `REAL(KIND(X)) Y`.
static bool add_type_alone(Translator *t, const Predefined *predefined, AstExprs args,
                           Actuals *actuals) {
    Entity *entity = args.count == 1 && args.items[0]->kind == AST_NAME
                         ? find_entity(t->at.space, args.items[0]->name)
                         : NULL;
    if (predefined->form != FORM_INQUIRY || strncmp(predefined->params, "x:", 2) != 0 || !entity ||
        entity->kind > ENTITY_CONSTANT || !resolve_type(t, entity))
        return false;
    PUSH(
        t->arena, actuals,
        (Actual){.span = args.items[0]->span, .value = scalar_value(t, entity->type, whole(t, 0))});
    return true;
}

Value *translate_intrinsic(Translator *t, const Predefined *predefined, const AstExpr *call) {
    if (predefined->form == FORM_SPECIAL)
        return predefined->handler(
            t, &(Invocation){predefined, in_capitals(t, predefined->name), .ast = call});
    Actuals actuals = {0};
    if (!add_type_alone(t, predefined, call->call.args, &actuals) &&
        !translate_actuals(t, call->call.args, &actuals))
        return NULL;
    return apply_intrinsic(t, predefined, actuals);
}

// ---- For the handlers

bool apply_kind(Translator *t, const Value *kind, DataType *type) {
    return !kind || check_kind(t, kind, type);
}

Value *integer_result(Translator *t, Expr *number, const Value *kind) {
    DataType type = default_integer;
    return apply_kind(t, kind, &type) ? scalar_value(t, type, number) : NULL;
}

int axis_named(Translator *t, const Value *dim, int rank) {
    Wide number;
    if (!require_whole_constant(t, dim, "DIM", &number))
        return -1;
    if (number < 1 || number > rank)
        report_error(t->diagnostics, dim->span, "DIM must lie between 1 and %d", rank);
    return number < 1 || number > rank ? -1 : (int)number - 1;
}

bool unify_arguments(Translator *t, const Invocation *call, size_t count) {
    DataType type = call->args[0]->type;
    for (size_t k = 1; k < count; k++) {
        const Value *other = call->args[k];
        if (other->type.class != type.class || other->type.derived != type.derived)
            return ERROR(t, other->span,
                         "the arguments of %s must have one type, but this is %s and the first %s",
                         call->name, describe_operand(t, other),
                         describe_operand(t, call->args[0]));
        type = other->is_bit_pattern ? type : wider_type(type, other->type);
    }
    for (size_t k = 0; k < count; k++)
        call->args[k] = converted(t, call->args[k], type);
    return true;
}

Value *neutral_value(Translator *t, const Value *like) {
    if (is_numeric(like->type))
        return converted(t, scalar_value(t, default_integer, whole(t, 0)), like->type);
    return scalar_value(t, like->type,
                        like->type.class == CLASS_LOGICAL ? expr_boolean(t->arena, false)
                        : like->type.class == CLASS_CHARACTER
                            ? string_expr(t, " ", 1)
                            : new_local(t, "zero", like->expr->type));
}

Value *new_scalar(Translator *t, const Value *like) {
    Expr *length = text_length(t, like);
    return variable_value(t, like->type,
                          length ? new_text(t, length)
                                 : (like->type.derived ? new_local : temporary)(
                                       t, "result", ir_type(t, like->type, NULL)));
}
