// Calls: what is called, and how each argument is passed.
#include "sema/builtins.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/expressions.h"
#include "sema/foreign.h"
#include "sema/helpers.h"

// ---- Arguments

static bool fits_open_array(Checker *c, const Type *formal, const Type *actual) {
    if (formal->kind != TYPE_ARRAY || !formal->array.is_open)
        return same_type(c, formal, actual);
    return actual->kind == TYPE_ARRAY &&
           fits_open_array(c, formal->array.element, actual->array.element);
}

// ARRAY OF BYTE takes anything. So does ARRAY OF WORD, but a part of a word needs a padded copy.
static Expr *as_raw_array(Checker *c, Expr *arg, const Type *unit, bool may_copy) {
    if (arg->kind == EXPR_NUMBER && arg->type == &type_longint && always_fits(arg, &type_integer))
        arg->type = &type_integer;
    const Type *fixed = arg->type;
    while (type_is_dynamic(fixed))
        fixed = fixed->array.element;
    bool needs_padding = fixed->size % unit->size != 0;
    if (holds_semaphore(c, fixed) || (needs_padding && (!may_copy || fixed != arg->type)))
        return NULL;
    Expr *count = expr_whole(c->arena, (fixed->size + unit->size - 1) / unit->size);
    for (const Type *type = arg->type; type != fixed; type = type->array.element)
        count = expr_times(c->arena, expr_length(c->arena, type), count);
    Expr *high = expr_minus(c->arena, count, expr_whole(c->arena, 1));
    const Type *units = type_array(c->arena, expr_whole(c->arena, 0), high, unit);
    return needs_padding ? bytes_of_value(c, arg, units) : view_as(c, arg, units);
}

static Expr *as_open_array(Checker *c, Expr *arg, ParamType param) {
    const Type *element = param.type->array.element;
    Expr *array = element == &type_char ? as_string(c, arg) : arg;
    if (fits_open_array(c, param.type, array->type))
        return array;
    return element->kind == TYPE_RAW ? as_raw_array(c, arg, element, !param.by_reference) : NULL;
}

static Expr *as_reference(Checker *c, Expr *arg, const Type *formal) {
    const Type *actual = arg->type;
    if (same_type(c, formal, actual))
        return arg;
    bool is_any_pointer = formal->kind == TYPE_POINTER && actual->kind == TYPE_POINTER &&
                          (is_address(c, formal) || is_address(c, actual));
    bool is_raw =
        formal->kind == TYPE_RAW && !type_is_dynamic(actual) && formal->size == actual->size;
    return is_any_pointer || is_raw ? view_as(c, arg, formal) : NULL;
}

static Expr *pass(Checker *c, Expr *arg, ParamType param) {
    if (param.type->kind == TYPE_ARRAY && param.type->array.is_open)
        return as_open_array(c, arg, param);
    return param.by_reference ? as_reference(c, arg, param.type)
                              : try_coerce(c, arg, param.type, NULL);
}

// ---- Procedures

static const char *callee_name(const Expr *callee) {
    return callee->kind == EXPR_PROC  ? callee->proc->name
           : callee->kind == EXPR_VAR ? callee->var->name
                                      : "this procedure";
}

static bool has_right_count(Checker *c, const Expr *callee, size_t count, Span span) {
    size_t wanted = callee->type->proc.params.count;
    if (count == wanted || (count > wanted && callee->type->proc.is_variadic))
        return true;
    report_error(c->diagnostics, span, "%s takes %zu argument%s, but has %zu here",
                 callee_name(callee), wanted, wanted == 1 ? "" : "s", count);
    if (wanted > 0)
        report_hint(c->diagnostics, "it is a %s", describe_type(c, callee->type));
    return false;
}

static Expr *check_argument(Checker *c, const Expr *callee, Expr *arg, size_t k) {
    ParamTypes params = callee->type->proc.params;
    if (k >= params.count) {
        TypeKind kind = arg->type->kind;
        if (kind == TYPE_RECORD || kind == TYPE_SEMAPHORE ||
            (kind == TYPE_SET && arg->type->size > 4))
            return ERROR(c, arg->span, "%s cannot be passed for '...'", describe_value(c, arg));
        return arg;
    }
    Expr *passed = pass(c, arg, params.items[k]);
    if (!passed) {
        bool by_reference = params.items[k].by_reference;
        report_mismatch(c, arg, params.items[k].type,
                        arena_format(c->arena, "%sargument %zu of %s", by_reference ? "VAR " : "",
                                     k + 1, callee_name(callee)));
        if (by_reference && !type_is_aggregate(arg->type))
            report_hint(c->diagnostics, "a VAR argument has exactly the type of its parameter");
    }
    return passed;
}

static bool suits_only_sibling(const Proc *proc, const Proc *sibling, Exprs args) {
    if (sibling->type->proc.params.count != args.count)
        return false;
    bool is_better = false;
    for (size_t k = 0; k < args.count; k++) {
        const Expr *arg = args.items[k];
        const Type *own = proc->type->proc.params.items[k].type;
        const Type *other = sibling->type->proc.params.items[k].type;
        if (sibling->type->proc.params.items[k].by_reference !=
            proc->type->proc.params.items[k].by_reference)
            return false;
        is_better |= arg && arg->type->kind == TYPE_WHOLE && own->kind == TYPE_WHOLE &&
                     other->kind == TYPE_WHOLE && !always_fits(arg, own) && always_fits(arg, other);
    }
    return is_better;
}

static Expr *best_callee(Checker *c, Expr *callee, Exprs args) {
    const Routine *routine = callee->kind == EXPR_PROC ? map_get(&c->routines, callee->proc) : NULL;
    const Symbol *sibling = routine ? routine->sibling : NULL;
    if (!sibling || sibling->kind != SYMBOL_PROC || sibling->pending ||
        callee->type->proc.is_variadic ||
        !suits_only_sibling(callee->proc, sibling->routine->proc, args))
        return callee;
    return placed(expr_proc(c->arena, sibling->routine->proc), callee->span);
}

Expr *apply_call(Checker *c, Expr *callee, Exprs args, Span span) {
    if (!has_right_count(c, callee, args.count, span))
        return NULL;
    callee = best_callee(c, callee, args);
    if (callee->kind == EXPR_PROC && callee->proc->foreign)
        prepare_c_strings(c, callee->proc, args);
    bool is_good = true;
    for (size_t k = 0; k < args.count; k++) {
        args.items[k] = args.items[k] ? check_argument(c, callee, args.items[k], k) : NULL;
        is_good &= args.items[k] != NULL;
    }
    if (!is_good)
        return NULL;
    Expr *call = placed(expr_call(c->arena, callee, args), span);
    call->checked = callee->kind != EXPR_PROC;
    if (c->at.forall && !call->checked && !c->at.scope->unit->module->in_library &&
        (callee->proc->foreign || callee->proc->module->in_library))
        PUSH(c->arena, c->at.forall->part ? &c->calls_in_parts : &c->calls_in_foralls, call);
    return call;
}

// A procedure may read a FOR's variable through a VAR parameter, since the loop keeps that up to
// date in serial code. The loop itself never sees a change.
static Expr *variable_argument(Checker *c, const AstExpr *ast, Expr *arg) {
    const Symbol *symbol = arg && ast->kind == AST_NAME ? named_symbol(c, ast) : NULL;
    if (!symbol || symbol->kind != SYMBOL_VAR || !symbol->loop_index || c->at.forall)
        return require_variable(c, ast, arg, "a VAR argument");
    report_warning(c->diagnostics, ast->span,
                   "'%s' controls a FOR, which will not see a change that this call makes",
                   ast->name);
    return placed(expr_var(c->arena, symbol->var), ast->span);
}

static Expr *check_callee(Checker *c, const AstExpr *ast, const Symbol *symbol) {
    if (symbol && symbol->kind == SYMBOL_PROC)
        return placed(expr_proc(c->arena, symbol->routine->proc), ast->span);
    if (symbol && (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_MODULE))
        return ERROR(c, ast->span, "'%s' is %s, not a procedure", symbol->name.text,
                     describe_symbol(symbol));
    Expr *callee = symbol && symbol->kind == SYMBOL_INVALID ? NULL : check_expr(c, ast);
    if (!callee || callee->type->kind == TYPE_PROC)
        return callee;
    report_error(c->diagnostics, ast->span, "%s is %s, not a procedure",
                 describe_designator(c, ast), describe_value(c, callee));
    return callee->type->kind == TYPE_ARRAY ? HINT(c, "a subscript stands in [square brackets]")
                                            : NULL;
}

static Expr *check_procedure_call(Checker *c, const AstExpr *call, const Symbol *symbol) {
    Expr *callee = check_callee(c, call->call.callee, symbol);
    ParamTypes params = callee ? callee->type->proc.params : (ParamTypes){0};
    Exprs args = {0};
    FOR_EACH (ast, call->call.args) {
        ParamType param = args.count < params.count ? params.items[args.count] : (ParamType){0};
        // An unknown procedure may be one that takes types or operators.
        bool is_excused = !callee && ((*ast)->kind == AST_OPERATOR || as_type_name(c, *ast));
        Expr *arg = is_excused ? NULL : check_expr_for(c, *ast, param.type);
        PUSH(c->arena, &args, param.by_reference ? variable_argument(c, *ast, arg) : arg);
    }
    return callee ? apply_call(c, callee, args, call->span) : NULL;
}

// ---- All calls

// T(x) gives the bits of x, which is never what is meant between whole and real numbers.
static Expr *type_transfer(Checker *c, const AstExpr *call, const Type *type) {
    if (call->call.args.count != 1)
        return ERROR(c, call->span, "a type transfer takes one argument");
    Expr *value = check_expr(c, call->call.args.items[0]);
    if (!value)
        return NULL;
    const Type *source = value->type;
    if (source->kind == TYPE_REAL && type->kind == TYPE_REAL)
        return convert_number(c, value, type);
    if ((source->kind == TYPE_REAL && type_is_ordinal(type)) ||
        (type_is_ordinal(source) && type->kind == TYPE_REAL)) {
        report_error(c->diagnostics, call->span,
                     "a type transfer does not convert between whole and real numbers");
        return HINT(c, "use FLOAT, TRUNC or VAL for the number, or SYSTEM.CAST for the bits");
    }
    return cast(c, value, type);
}

Expr *check_function_call(Checker *c, const AstExpr *call) {
    const Symbol *symbol = named_symbol(c, call->call.callee);
    if (symbol && symbol->kind == SYMBOL_BUILTIN)
        return call_builtin_function(c, symbol->builtin, call);
    if (symbol && symbol->kind == SYMBOL_TYPE)
        return type_transfer(c, call, symbol->type);
    Expr *result = check_procedure_call(c, call, symbol);
    if (result && !result->type)
        return ERROR(c, call->span, "%s returns no value", callee_name(result->call.callee));
    return result;
}

void check_call_statement(Checker *c, const AstExpr *call, Body *out) {
    const Symbol *symbol = named_symbol(c, call->call.callee);
    if (symbol && symbol->kind == SYMBOL_BUILTIN) {
        call_builtin_procedure(c, symbol->builtin, call, out);
        return;
    }
    Expr *result = check_procedure_call(c, call, symbol);
    if (!result)
        return;
    bool may_drop = symbol && symbol->kind == SYMBOL_PROC &&
                    symbol->routine->heading->proc->signature->result_is_optional;
    if (result->type && !may_drop)
        report_error(c->diagnostics, call->span, "the result of %s is not used",
                     callee_name(result->call.callee));
    append(c, out, stmt_eval(c->arena, result), call->span);
}
