#include "sema/builtins.h"

#include "sema/constants.h"
#include "sema/expressions.h"
#include "sema/networks.h"
#include "sema/types.h"

#include <string.h>

typedef struct {
    const char *name;
    const Type *type;
} NamedType;

static const Type type_proc = {.kind = TYPE_PROC, .name = "PROC", .size = 8, .align = 8};
static const Type type_shortint = {
    TYPE_WHOLE, "SHORTINT",
    NULL,       4,
    4,          .ordinal = {.low = INT16_MIN, .high = INT16_MAX, .base = &type_integer}};
static const Type type_shortcard = {
    TYPE_WHOLE, "SHORTCARD", NULL,
    4,          4,           .ordinal = {.low = 0, .high = UINT16_MAX, .base = &type_cardinal}};

static const NamedType standard_types[] = {
    {"INTEGER", &type_integer},   {"CARDINAL", &type_cardinal},   {"LONGINT", &type_longint},
    {"LONGCARD", &type_longcard}, {"SHORTINT", &type_shortint},   {"SHORTCARD", &type_shortcard},
    {"REAL", &type_real},         {"LONGREAL", &type_real},       {"SHORTREAL", &type_shortreal},
    {"BOOLEAN", &type_boolean},   {"CHAR", &type_char},           {"BITSET", &type_bitset},
    {"PROC", &type_proc},         {"SEMAPHORE", &type_semaphore}, {0},
};

static const NamedType system_types[] = {
    {"ADDRESS", &type_address},     {"WORD", &type_word},
    {"BYTE", &type_byte},           {"LOC", &type_byte},
    {"BITSET", &type_bitset},       {"INTEGER32", &type_integer},
    {"CARDINAL32", &type_cardinal}, {"INTEGER64", &type_longint},
    {"CARDINAL64", &type_longcard}, {"REAL32", &type_shortreal},
    {"REAL64", &type_real},         {0},
};

static const struct {
    const char *name;
    BinaryOp op;
} lockstep_operators[] = {{"sum", OP_ADD},     {"product", OP_MULTIPLY}, {"minimum", OP_MIN},
                          {"maximum", OP_MAX}, {"all", OP_AND},          {"any", OP_OR}};

// ---- Declaring them

static Name name_of(Checker *c, const char *text) {
    return (Name){.text = intern(c->arena, &c->names, text, strlen(text))};
}

static void declare_types(Checker *c, const NamedType *types) {
    for (; types->name; types++)
        declare(c, SYMBOL_TYPE, name_of(c, types->name))->type = types->type;
}

static void declare_constant(Checker *c, const char *name, Expr *value) {
    declare(c, SYMBOL_CONST, name_of(c, name))->value = value;
}

static void declare_builtin(Checker *c, const Builtin *builtin) {
    declare(c, SYMBOL_BUILTIN, name_of(c, builtin->name))->builtin = builtin;
}

static void declare_builtins(Checker *c, const Builtin *builtins) {
    for (; builtins->name; builtins++)
        declare_builtin(c, builtins);
}

static void open_module(Checker *c, const char *name) {
    Symbol *module = symbol_new(c, SYMBOL_MODULE, name_of(c, name));
    module->exports = c->at.scope = NEW(c->arena, Scope, 0);
    map_put(c->arena, &c->built_in_modules, module->name.text, module);
}

void predeclare(Checker *c) {
    c->predeclared = c->at.scope = NEW(c->arena, Scope, 0);
    declare_types(c, standard_types);
    declare_constant(c, "FALSE", expr_boolean(c->arena, false));
    declare_constant(c, "TRUE", expr_boolean(c->arena, true));
    declare_constant(c, "NIL", expr_nil(c->arena, &type_address));
    declare_builtins(c, standard_functions);
    declare_builtins(c, standard_procedures);
    declare_builtins(c, net_builtins);

    open_module(c, "SYSTEM");
    declare_types(c, system_types);
    declare_builtins(c, system_builtins);
    scope_enter(c, c->at.scope, scope_own(c->predeclared, name_of(c, "SIZE").text), (Span){0});

    open_module(c, "Lockstep");
    declare_builtins(c, lockstep_builtins);
    for (Intrinsic which = 0; which < INTRINSIC_COUNT; which++)
        if (intrinsics[which].name)
            declare_builtin(c, intrinsic_builtin(c, which));
    for (size_t k = 0; k < COUNT_OF(lockstep_operators); k++)
        declare_constant(c, lockstep_operators[k].name,
                         expr_whole(c->arena, lockstep_operators[k].op));
}

// ---- Calling them

static bool has_right_count(Checker *c, BuiltinCall call) {
    const Builtin *builtin = call.builtin;
    if (call.count >= builtin->fewest && call.count <= builtin->most)
        return true;
    const char *wanted = builtin->most == builtin->fewest ? ""
                         : builtin->most == SIZE_MAX
                             ? " or more"
                             : arena_format(c->arena, " or %zu", builtin->most);
    report_error(c->diagnostics, call.span, "%s takes %zu%s argument%s, but has %zu here",
                 builtin->name, builtin->fewest, wanted,
                 builtin->most == 1 && builtin->fewest == 1 ? "" : "s", call.count);
    return false;
}

static BuiltinCall call_of(const Builtin *builtin, const AstExpr *ast) {
    return (BuiltinCall){builtin, ast->call.args.items, ast->call.args.count, ast->span};
}

Expr *call_builtin_function(Checker *c, const Builtin *builtin, const AstExpr *call) {
    if (!builtin->function)
        return ERROR(c, call->span, "%s returns no value", builtin->name);
    return has_right_count(c, call_of(builtin, call)) ? builtin->function(c, call_of(builtin, call))
                                                      : NULL;
}

void call_builtin_procedure(Checker *c, const Builtin *builtin, const AstExpr *call, Body *out) {
    if (!builtin->procedure)
        report_error(c->diagnostics, call->span, "the result of %s is not used", builtin->name);
    else if (has_right_count(c, call_of(builtin, call)))
        builtin->procedure(c, call_of(builtin, call), out);
}

const char *argument_role(Checker *c, BuiltinCall call, size_t k) {
    return call.count == 1
               ? arena_format(c->arena, "the argument of %s", call.builtin->name)
               : arena_format(c->arena, "argument %zu of %s", k + 1, call.builtin->name);
}

const Type *type_of_argument(Checker *c, const AstExpr *ast) {
    const Type *type = as_type_name(c, ast);
    if (type)
        return type;
    bool was_dead = c->at.is_dead;
    c->at.is_dead = true;
    Expr *value = check_expr(c, ast);
    c->at.is_dead = was_dead;
    return value ? as_string(c, value)->type : NULL;
}
