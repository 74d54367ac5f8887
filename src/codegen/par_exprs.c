// Expressions in the Par listing, with no more parentheses than they need.
#include "codegen/par_printer.h"

#include "ir/walk.h"

#include <assert.h>
#include <math.h>

typedef enum { LEVEL_RELATION, LEVEL_SUM, LEVEL_TERM, LEVEL_FACTOR } Level;

static const struct {
    const char *text;
    Level level;
} OPERATORS[] = {
    [OP_ADD] = {"+", LEVEL_SUM},
    [OP_SUBTRACT] = {"-", LEVEL_SUM},
    [OP_MULTIPLY] = {"*", LEVEL_TERM},
    [OP_DIVIDE] = {"/", LEVEL_TERM},
    [OP_REM] = {"REM", LEVEL_TERM},
    [OP_DIV] = {"DIV", LEVEL_TERM},
    [OP_MOD] = {"MOD", LEVEL_TERM},
    [OP_MIN] = {"MIN", LEVEL_FACTOR},
    [OP_MAX] = {"MAX", LEVEL_FACTOR},
    [OP_AND] = {"AND", LEVEL_TERM},
    [OP_OR] = {"OR", LEVEL_SUM},
    [OP_EQUAL] = {"=", LEVEL_RELATION},
    [OP_UNEQUAL] = {"#", LEVEL_RELATION},
    [OP_LESS] = {"<", LEVEL_RELATION},
    [OP_LESS_EQUAL] = {"<=", LEVEL_RELATION},
    [OP_GREATER] = {">", LEVEL_RELATION},
    [OP_GREATER_EQUAL] = {">=", LEVEL_RELATION},
    [OP_IN] = {"IN", LEVEL_RELATION},
};

static bool is_unsigned(const Expr *expr) {
    return type_base(expr->type) == &type_longcard;
}

// Whole types mix freely; only being LONGCARD or not changes what arithmetic does.
static const Expr *without_idle_conversions(const Expr *expr) {
    while (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_WHOLE &&
           expr->operand->type->kind == TYPE_WHOLE &&
           is_unsigned(expr) == is_unsigned(expr->operand))
        expr = expr->operand;
    return expr;
}

static Level level_of(const Expr *expr) {
    expr = without_idle_conversions(expr);
    if (expr->kind == EXPR_BINARY)
        return OPERATORS[expr->binary.op].level;
    bool has_sign = (expr->kind == EXPR_NUMBER && expr->number < 0) ||
                    (expr->kind == EXPR_REAL && signbit(expr->real)) ||
                    (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE);
    return has_sign ? LEVEL_SUM : LEVEL_FACTOR;
}

static void put_at_least(ParPrinter *p, const Expr *expr, Level level) {
    par_put(p, level_of(expr) < level ? "(%e)" : "%e", expr);
}

// For the few places where the width of a whole number shows.
static void put_exactly_typed(ParPrinter *p, const Expr *expr) {
    bool is_evident =
        expr->type->kind != TYPE_WHOLE || expr->kind == EXPR_CALL || expr->kind == EXPR_CAST ||
        (expr_is_designator(expr) && (expr->kind != EXPR_VAR || expr->var->kind != VAR_INDEX));
    if (is_evident)
        par_put(p, "%e", expr);
    else
        par_put(p, "VAL(%t, %e)", type_base(expr->type), expr);
}

// ---- Operators

static void put_operand(ParPrinter *p, const Expr *operand, const Expr *other, Level level) {
    bool decides_type = operand->kind == EXPR_NUMBER && is_unsigned(operand) &&
                        operand->number <= INT64_MAX &&
                        (other->kind == EXPR_NUMBER || !is_unsigned(other));
    if (decides_type)
        put_exactly_typed(p, operand);
    else
        put_at_least(p, operand, level);
}

static void put_binary(ParPrinter *p, const Expr *e) {
    const char *text = OPERATORS[e->binary.op].text;
    Level level = OPERATORS[e->binary.op].level;
    Expr *left = e->binary.left;
    Expr *right = e->binary.right;
    if (e->binary.op == OP_IN)
        left = par_as_ordinal(p, left, right->type->set.element);
    else
        right = par_as_operand(p, right, left);
    if (level == LEVEL_FACTOR) {
        par_put(p, "%s(", text);
        put_operand(p, left, right, LEVEL_RELATION);
        par_put(p, ",\n");
        put_operand(p, right, left, LEVEL_RELATION);
        par_put(p, ")");
        return;
    }
    put_operand(p, left, right, level == LEVEL_RELATION ? LEVEL_SUM : level);
    par_put(p, " %s\n", text);
    put_operand(p, right, left, level + 1);
}

static void put_unary(ParPrinter *p, const Expr *e) {
    static const char *const texts[] = {
        [OP_NEGATE] = "-", [OP_ABS] = "ABS", [OP_NOT] = "NOT ", [OP_ODD] = "ODD", [OP_CAP] = "CAP"};
    par_put(p, texts[e->unary.op]);
    if (e->unary.op == OP_NEGATE || e->unary.op == OP_NOT)
        put_at_least(p, e->unary.operand, e->unary.op == OP_NOT ? LEVEL_FACTOR : LEVEL_TERM);
    else
        par_put(p, "(%e)", e->unary.operand);
}

static void put_conversion(ParPrinter *p, const Expr *e) {
    const Type *from = e->operand->type;
    if (e->type == &type_real && from->kind == TYPE_WHOLE)
        par_put(p, "FLOAT(%e)", e->operand);
    else if (e->type->kind == TYPE_WHOLE && !is_unsigned(e) && type_is_ordinal(from) &&
             from->kind != TYPE_WHOLE)
        par_put(p, "ORD(%e)", e->operand);
    else
        par_put(p, "VAL(%t, %e)", type_base(e->type), e->operand);
}

// ---- Designators

static void put_subscripts(ParPrinter *p, const Expr *e) {
    Expr *array = e->index.array;
    if (array->kind == EXPR_INDEX) {
        put_subscripts(p, array);
        par_put(p, ", ");
    } else {
        par_put(p, "%e[", array->kind == EXPR_STRING ? par_as_place(p, array, array->type) : array);
    }
    par_put(p, "%e", par_as_subscript(p, e->index.index, array->type));
}

static void put_deref(ParPrinter *p, const Expr *e) {
    Expr *pointer = e->operand;
    const Type *target = pointer->type->pointer.target;
    if (target && expr_is_designator(pointer) && par_same_type(p, target, e->type)) {
        par_put(p, "%e^", pointer);
        return;
    }
    const Type *element = e->type;
    while (type_is_dynamic(element))
        element = element->array.element;
    par_put(p, "%s(%e,\n", par_import(p, "Lockstep", "View"),
            par_as_value(p, pointer, &type_address));
    par_put(p, "%s", par_type_name(p, element));
    for (const Type *type = e->type; type != element; type = type->array.element)
        par_put(p, ",\n%e, %e", par_as_ordinal(p, type->array.low, &type_longint),
                par_as_ordinal(p, type->array.high, &type_longint));
    par_put(p, ")");
}

// ---- What the notation cannot say in an expression is a call of a small procedure

static const char *helper(ParPrinter *p, const void *purpose, const char *wish, bool *is_new) {
    const char *name = map_get(&p->helper_names, purpose);
    *is_new = !name;
    if (!name)
        name = par_claim(p, wish);
    map_put(p->arena, &p->helper_names, purpose, name);
    return name;
}

static void add_helper(ParPrinter *p, const char *name, const char *heading, const char *body) {
    const char *lines[] = {"", arena_format(p->arena, "PROCEDURE %s%s", name, heading), "BEGIN",
                           body, arena_format(p->arena, "END %s;", name)};
    for (size_t k = 0; k < COUNT_OF(lines); k++)
        PUSH(p->arena, &p->helpers, (ParLine){.depth = lines[k] == body, .text = lines[k]});
}

static void put_new(ParPrinter *p, const Type *pointer) {
    bool is_new;
    const char *type = par_type_name(p, pointer);
    const char *name = helper(p, type, arena_format(p->arena, "New%s", type), &is_new);
    if (is_new) {
        const char *var = par_free_name(p, "fresh");
        add_helper(p, name, arena_format(p->arena, "() : %s;\rVAR %s : %s;", type, var, type),
                   arena_format(p->arena, "NEW(%s);\rRETURN %s", var, var));
    }
    par_put(p, "%s()", name);
}

static void put_check_call(ParPrinter *p, const Expr *e) {
    static const char *const failures[] = {[CHECK_INDEX] = "an index is outside its array",
                                           [CHECK_RANGE] = "a value is outside its range",
                                           [CHECK_LENGTH] = "the elements do not fit the array"};
    static const char *const names[] = {"CheckedIndex", "CheckedValue", "CheckedLength"};
    bool is_new;
    const char *name = helper(p, &names[e->check.kind], names[e->check.kind], &is_new);
    if (is_new)
        add_helper(
            p, name, "(value, low, high : LONGINT) : LONGINT;",
            arena_format(p->arena,
                         "IF (value < low) OR (value > high) THEN %s(\"%s\") END;\rRETURN value",
                         par_import(p, "Lockstep", "Fail"), failures[e->check.kind]));
    bool converts = e->type->kind != TYPE_WHOLE || is_unsigned(e);
    if (converts)
        par_put(p, "VAL(%t, ", type_base(e->type));
    par_put(p, "%s(%e,\n%e, %e)%s", name, par_as_ordinal(p, e->check.value, &type_longint),
            e->check.low, e->check.high, converts ? ")" : "");
}

// A check that its place does not imply.
static void put_check(ParPrinter *p, const Expr *e) {
    const Expr *low = e->check.low;
    const Expr *high = e->check.high;
    const Type *base = type_base(e->type);
    if (low->kind != EXPR_NUMBER || high->kind != EXPR_NUMBER) {
        put_check_call(p, e);
        return;
    }
    Wide least = wide_max(low->number, base->ordinal.low);
    Wide most = wide_min(high->number, base->ordinal.high);
    if (least > most)
        put_check_call(p, e);
    else if (least == base->ordinal.low && most == base->ordinal.high)
        par_put(p, "VAL(%t, %e)", base, e->check.value);
    else
        par_put(p, "VAL(%t, %e)", type_subrange(p->arena, base, least, most), e->check.value);
}

// ---- Calls

static void put_call(ParPrinter *p, const Expr *e) {
    const Expr *callee = e->call.callee;
    ParamTypes params = callee->type->proc.params;
    bool has_escapes = callee->kind == EXPR_PROC && callee->proc->foreign;
    par_put(p, "%e", callee);
    if (!e->type && e->call.args.count == 0)
        return;
    par_put(p, "(");
    for (size_t k = 0; k < e->call.args.count; k++) {
        Expr *arg = e->call.args.items[k];
        par_put(p, k ? ",\n" : "");
        if (k < params.count)
            arg = (params.items[k].by_reference ? par_as_place
                                                : par_as_value)(p, arg, params.items[k].type);
        if (arg->kind == EXPR_STRING)
            par_put_string(p, arg->string.bytes, arg->string.length, has_escapes);
        else if (k < params.count)
            par_put(p, "%e", arg);
        else
            put_exactly_typed(p, arg);
    }
    par_put(p, ")");
}

const char *par_operator_constant(ParPrinter *p, BinaryOp op) {
    static const char *const names[] = {
        [OP_ADD] = "sum",     [OP_MULTIPLY] = "product", [OP_MIN] = "minimum",
        [OP_MAX] = "maximum", [OP_AND] = "all",          [OP_OR] = "any"};
    return par_import(p, "Lockstep", names[op]);
}

static void put_intrinsic(ParPrinter *p, const Expr *e) {
    static const char *const spelled[INTRINSIC_COUNT] = {
        [INTRINSIC_WAIT] = "WAIT",
        [INTRINSIC_SIGNAL] = "SIGNAL",
        [INTRINSIC_HALT] = "HALT",
        // A listing for distributed memory is only read, so no module need export these.
        [INTRINSIC_SHARE_NET] = "ShareNet",
        [INTRINSIC_LEND] = "Lend",
        [INTRINSIC_TWIN] = "Twin",
        [INTRINSIC_JOIN_PART] = "JoinPart",
        [INTRINSIC_LEAVE_PART] = "LeavePart",
        [INTRINSIC_TILE_EDGE] = "TileEdge",
        [INTRINSIC_ENTER_HOSTED_NODE] = "EnterHostedNode",
        [INTRINSIC_EXCHANGE_HOSTED] = "ExchangeHosted",
        [INTRINSIC_REACH] = "Reach",
        [INTRINSIC_END_ERRAND] = "EndErrand",
        [INTRINSIC_FETCH_VARIABLE] = "FetchVariable",
    };
    Intrinsic which = e->intrinsic.which;
    if (which == INTRINSIC_NEW) {
        put_new(p, e->type);
        return;
    }
    const IntrinsicInfo *info = &intrinsics[which];
    par_put(p, "%s(", info->name ? par_import(p, "Lockstep", info->name) : spelled[which]);
    for (size_t k = 0; k < e->intrinsic.args.count; k++) {
        Expr *arg = e->intrinsic.args.items[k];
        par_put(p, k ? ",\n" : "");
        if (info->params[k] == 'o')
            par_put(p, "%s", par_operator_constant(p, (BinaryOp)arg->number));
        else if (info->params[k] == 'V' || info->params[k] == 'n')
            par_put(p, "%e", arg);
        else
            par_put(p, "%e",
                    par_as_value(p, arg,
                                 info->params[k] == 'w'   ? &type_longint
                                 : info->params[k] == 'a' ? &type_address
                                                          : e->intrinsic.args.items[k - 1]->type));
    }
    par_put(p, ")");
}

static void put_set(ParPrinter *p, const Expr *e) {
    const Type *element = e->type->set.element;
    par_put(p, "%t{", e->type);
    FOR_EACH (item, e->set) {
        par_put(p, item == e->set.items ? "%e" : ",\n%e", par_as_value(p, item->first, element));
        if (item->last)
            par_put(p, "..%e", par_as_value(p, item->last, element));
    }
    par_put(p, "}");
}

void par_put_expr(ParPrinter *p, const Expr *e) {
    e = without_idle_conversions(e);
    switch (e->kind) {
    case EXPR_NUMBER: par_put(p, "%s", par_ordinal(p, e->type, e->number)); break;
    case EXPR_REAL: par_put_real(p, e->real, e->type); break;
    case EXPR_STRING: par_put_string(p, e->string.bytes, e->string.length, false); break;
    case EXPR_NIL: par_put(p, "NIL"); break;
    case EXPR_PROC: par_put(p, "%s", par_proc_name(p, e->proc)); break;
    case EXPR_VAR: par_put(p, "%v", e->var); break;
    case EXPR_INDEX:
        put_subscripts(p, e);
        par_put(p, "]");
        break;
    case EXPR_FIELD:
        par_put(p, "%e.%s", e->field.record,
                par_field_name(p, e->field.record->type, e->field.field));
        break;
    case EXPR_DEREF: put_deref(p, e); break;
    case EXPR_ADDRESS: par_put(p, "%s(%e)", par_import(p, "SYSTEM", "ADR"), e->operand); break;
    case EXPR_UNARY: put_unary(p, e); break;
    case EXPR_BINARY: put_binary(p, e); break;
    case EXPR_CONVERT: put_conversion(p, e); break;
    case EXPR_CAST:
        par_put(p, "%s(%t, ", par_import(p, "SYSTEM", "CAST"), e->type);
        put_exactly_typed(p, e->operand);
        par_put(p, ")");
        break;
    case EXPR_CHECK: put_check(p, e); break;
    case EXPR_SET: put_set(p, e); break;
    case EXPR_CALL: put_call(p, e); break;
    case EXPR_INTRINSIC: put_intrinsic(p, e); break;
    case EXPR_AGGREGATE:
    case EXPR_COLLECTIVE: assert(!"lowering leaves none of these"); break;
    }
}
