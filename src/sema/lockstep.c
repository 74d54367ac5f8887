// The procedures of the module Lockstep, in which a lowered program is written.
#include "sema/builtins.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/expressions.h"

#include <string.h>

static Expr *operator_argument(Checker *c, const AstExpr *ast) {
    Expr *op = require_whole(c, check_constant(c, ast, "the operator"), "the operator");
    if (op && (op->number < OP_ADD || op->number > OP_OR ||
               !(can_combine(op->number, &type_longint) || can_combine(op->number, &type_boolean))))
        return ERROR(c, ast->span, "the operator is sum, product, minimum, maximum, all or any");
    return op;
}

static Expr *text_argument(Checker *c, const AstExpr *ast, const char *role) {
    Expr *text = check_constant(c, ast, role);
    if (text && !is_text_constant(text))
        return ERROR(c, text->span, "%s must be a string", role);
    return text ? as_string(c, text) : NULL;
}

static Expr *pointer_argument(Checker *c, BuiltinCall call, size_t k) {
    Expr *value = check_expr(c, call.args[k]);
    if (value && value->type->kind == TYPE_POINTER)
        return value;
    return coerce(c, value, &type_address, NULL, argument_role(c, call, k));
}

// ---- Intrinsics

static Expr *intrinsic_argument(Checker *c, BuiltinCall call, size_t k, Exprs earlier) {
    const AstExpr *ast = call.args[k];
    char letter = intrinsics[call.builtin->variant].params[k];
    if (letter == 'o')
        return operator_argument(c, ast);
    if (letter == 'n')
        return text_argument(c, ast, argument_role(c, call, k));
    if (letter == 'a')
        return pointer_argument(c, call, k);
    if (letter == 'V')
        return check_variable(c, ast, argument_role(c, call, k));
    if (letter == 'w')
        return coerce(c, check_expr(c, ast), &type_longint, NULL, argument_role(c, call, k));
    // A value for the variable before it.
    const Type *type = LAST(earlier) ? LAST(earlier)->type : NULL;
    Expr *value = check_expr_for(c, ast, type);
    if (value && type && type_is_dynamic(type) && same_shape(c, type, value->type))
        return value;
    return coerce(c, value, type, describe_designator(c, call.args[k - 1]),
                  argument_role(c, call, k));
}

static Expr *intrinsic_function(Checker *c, BuiltinCall call) {
    Intrinsic which = call.builtin->variant;
    Expr *expr = NEW(c->arena, Expr, .kind = EXPR_INTRINSIC, .type = intrinsics[which].result,
                     .span = call.span, .intrinsic.which = which);
    bool is_good = true;
    for (size_t k = 0; k < call.count; k++) {
        PUSH(c->arena, &expr->intrinsic.args, intrinsic_argument(c, call, k, expr->intrinsic.args));
        is_good &= LAST(expr->intrinsic.args) != NULL;
    }
    return is_good ? expr : NULL;
}

static void intrinsic_procedure(Checker *c, BuiltinCall call, Body *out) {
    Expr *expr = intrinsic_function(c, call);
    if (expr)
        append(c, out, stmt_eval(c->arena, expr), call.span);
}

const Builtin *intrinsic_builtin(Checker *c, Intrinsic which) {
    const IntrinsicInfo *info = &intrinsics[which];
    size_t count = strlen(info->params);
    return NEW(c->arena, Builtin, info->name, count, count, .variant = which,
               .function = info->result ? intrinsic_function : NULL,
               .procedure = info->result ? NULL : intrinsic_procedure);
}

// ---- The others

static void contribute(Checker *c, BuiltinCall call, Body *out) {
    bool is_scan = call.builtin->variant;
    const Expr *op = operator_argument(c, call.args[0]);
    Expr *target = check_variable(c, call.args[1], argument_role(c, call, 1));
    Expr *value = check_expr(c, call.args[2]);
    if (!c->at.forall || c->at.forall->part || c->at.forall->stmt->forall.mode != FORALL_PARALLEL ||
        c->at.is_repeated)
        op = ERROR(c, call.span, "%s must stand in a FORALL ... IN PARALLEL, under no loop",
                   call.builtin->name);
    if (!op || !target || !value)
        return;
    const Type *type = target->type;
    while (is_scan && type->kind == TYPE_ARRAY)
        type = type->array.element;
    if (!can_combine(op->number, type) || is_scan != (target->type->kind == TYPE_ARRAY)) {
        report_error(c->diagnostics, target->span, "%s cannot combine into %s", call.builtin->name,
                     describe_value(c, target));
        return;
    }
    bool is_whole_total = type->kind == TYPE_WHOLE && op->number <= OP_MULTIPLY;
    const char *role = argument_role(c, call, 2);
    value = is_whole_total ? require_whole(c, value, role) : coerce(c, value, type, NULL, role);
    if (value)
        append(c, out,
               NEW(c->arena, Stmt, .kind = STMT_CONTRIBUTE, .checked = is_whole_total,
                   .contribute = {op->number, is_scan, target, value}),
               call.span);
}

static void fail(Checker *c, BuiltinCall call, Body *out) {
    const Expr *text = text_argument(c, call.args[0], "the message");
    if (text)
        append(c, out, stmt_trap(c->arena, call.span, text->string.bytes), call.span);
}

static Expr *view_bound(Checker *c, const AstExpr *ast) {
    Expr *bound = require_whole(c, check_expr(c, ast), "a bound");
    return bound ? expr_convert(c->arena, &type_longint, bound) : NULL;
}

static Expr *view(Checker *c, BuiltinCall call) {
    Expr *address = pointer_argument(c, call, 0);
    const Type *type = check_type_name(c, call.args[1]);
    if (call.count % 2 != 0)
        return ERROR(c, call.span, "View takes a low and a high bound for each dimension");
    for (size_t k = call.count; k > 2; k -= 2) {
        Expr *low = view_bound(c, call.args[k - 2]);
        Expr *high = view_bound(c, call.args[k - 1]);
        type = type && low && high ? type_array(c->arena, low, high, type) : NULL;
    }
    note_address_use(c);
    return address && type ? expr_deref(c->arena, address, type) : NULL;
}

const Builtin lockstep_builtins[] = {
    {"Reduce", 3, 3, .procedure = contribute, .variant = false},
    {"Scan", 3, 3, .procedure = contribute, .variant = true},
    {"Fail", 1, 1, .procedure = fail},
    {"View", 2, SIZE_MAX, .function = view},
    {0},
};
