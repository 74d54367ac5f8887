// Fits expressions to their places in the Par listing. Checks and conversions that the checker
// will put back are dropped. Where the IR is laxer than the notation, a conversion, a cast or a
// view is wrapped around. The results share nodes with the program, and are only for printing.
#include "codegen/par_printer.h"

#include "ir/build.h"
#include "ir/walk.h"

static Expr *without_whole_conversions(Expr *expr) {
    while (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_WHOLE &&
           expr->operand->type->kind == TYPE_WHOLE)
        expr = expr->operand;
    return expr;
}

Expr *par_as_ordinal(ParPrinter *p, Expr *expr, const Type *type) {
    while (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type))
        expr = expr->operand;
    if (type->kind == TYPE_WHOLE && expr->type->kind == TYPE_WHOLE)
        return expr;
    return expr_convert(p->arena, type->kind == TYPE_WHOLE ? &type_longint : type_base(type), expr);
}

// Whether a value in [low..high] always passes the check.
static bool is_implied(const Expr *check, Wide low, Wide high) {
    const Type *type = check->check.value->type;
    const Expr *least = check->check.low;
    const Expr *most = check->check.high;
    return least->kind == EXPR_NUMBER && most->kind == EXPR_NUMBER &&
           least->number <= wide_max(low, type->ordinal.low) &&
           most->number >= wide_min(high, type->ordinal.high);
}

Expr *par_as_subscript(ParPrinter *p, Expr *index, const Type *array) {
    const Expr *low = array->array.low;
    const Expr *high = array->array.high;
    const Expr *check = index;
    while (check->kind == EXPR_CONVERT && type_is_ordinal(check->operand->type))
        check = check->operand;
    if (check->kind == EXPR_CHECK && expr_equal(check->check.low, low) &&
        expr_equal(check->check.high, high))
        index = check->check.value;
    return par_as_ordinal(p, index, par_index_type(array));
}

// A string that is not just a constant becomes a global, which the module's body sets first.
static Expr *string_variable(ParPrinter *p, Expr *string, const Type *type) {
    Var *var = var_new(p->arena, VAR_GLOBAL, "text", type);
    map_put(p->arena, &p->spellings, var, par_claim(p, var->name));
    PUSH(p->arena, &p->string_settings, stmt_assign(p->arena, expr_var(p->arena, var), string));
    return expr_var(p->arena, var);
}

// Dynamic arrays suit each other whatever their bounds.
static bool same_shape(ParPrinter *p, const Type *a, const Type *b) {
    bool is_dynamic = type_is_dynamic(a) || type_is_dynamic(b);
    if (!is_dynamic || a->kind != b->kind)
        return par_same_type(p, a, b);
    return same_shape(p, a->array.element, b->array.element);
}

// The wanted type, with each bound that it leaves open taken from the actual one.
static const Type *closed_like(ParPrinter *p, const Type *wanted, const Type *actual) {
    if (!type_is_dynamic(wanted))
        return wanted;
    return type_array(p->arena, actual->array.low, actual->array.high,
                      closed_like(p, wanted->array.element, actual->array.element));
}

static Expr *viewed_as(ParPrinter *p, Expr *place, const Type *type) {
    return expr_deref(p->arena, expr_address(p->arena, place), closed_like(p, type, place->type));
}

Expr *par_as_place(ParPrinter *p, Expr *expr, const Type *type) {
    if (expr->kind == EXPR_STRING)
        return string_variable(p, expr, closed_like(p, type, expr->type));
    bool suits = type_is_dynamic(type) ? same_shape(p, type, expr->type)
                                       : par_same_type(p, type, expr->type);
    return suits || !expr_is_designator(expr) ? expr : viewed_as(p, expr, type);
}

static Expr *cast_to(ParPrinter *p, Expr *expr, const Type *type) {
    return NEW(p->arena, Expr, .kind = EXPR_CAST, .type = type, .operand = expr);
}

static bool is_address(const Type *type) {
    return type->kind == TYPE_POINTER && !type->pointer.target;
}

static Expr *as_pointer(ParPrinter *p, Expr *expr, const Type *type) {
    while (expr->kind == EXPR_CAST && expr->operand->type->kind == TYPE_POINTER)
        expr = expr->operand;
    if (expr->kind == EXPR_NIL || expr->kind == EXPR_ADDRESS || is_address(type) ||
        is_address(expr->type) || par_same_type(p, expr->type, type))
        return expr;
    return cast_to(p, expr, type);
}

Expr *par_as_value(ParPrinter *p, Expr *expr, const Type *type) {
    if (type_is_ordinal(type)) {
        expr = without_whole_conversions(expr);
        if (expr->kind == EXPR_CHECK && is_implied(expr, type->ordinal.low, type->ordinal.high))
            expr = expr->check.value;
        return par_as_ordinal(p, expr, type);
    }
    if (type->kind == TYPE_POINTER)
        return as_pointer(p, expr, type);
    if (type->kind == TYPE_SET && !par_same_type(p, expr->type, type))
        return cast_to(p, expr, type);
    if (type->kind != TYPE_ARRAY)
        return expr;
    if (expr->kind == EXPR_STRING) {
        bool shows_padding = type_is_dynamic(type) && type->array.is_open &&
                             type_length(expr->type) > wide_max(expr->string.length, 1);
        return shows_padding ? string_variable(p, expr, expr->type) : expr;
    }
    return par_as_place(p, expr, type);
}

Expr *par_as_operand(ParPrinter *p, Expr *expr, const Expr *model) {
    if (expr->type->kind == TYPE_POINTER && model->kind != EXPR_NIL)
        return as_pointer(p, expr, model->type);
    return expr->type->kind == TYPE_SET ? par_as_value(p, expr, model->type) : expr;
}
