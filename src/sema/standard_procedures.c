// The predeclared procedures that return no value.
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/expressions.h"

#include <string.h>

static void append_call(Checker *c, Body *out, Expr *call, Span span) {
    if (call)
        append(c, out, stmt_eval(c->arena, placed(call, span)), span);
}

static Expr *variable_of_kind(Checker *c, BuiltinCall call, TypeKind kind, const char *wanted) {
    Expr *variable = check_variable(c, call.args[0], "what is changed");
    if (variable && variable->type->kind != kind)
        return ERROR(c, variable->span, "%s needs %s, but this is %s", call.builtin->name, wanted,
                     describe_value(c, variable));
    return variable;
}

static Expr *amount(Checker *c, BuiltinCall call) {
    return call.count == 1 ? placed(expr_whole(c->arena, 1), call.span)
                           : require_whole(c, check_expr(c, call.args[1]), "the amount");
}

// ---- Combining

static void step_address(Checker *c, BuiltinCall call, Expr *target, Expr *bytes, Body *out) {
    Pins pins = {0};
    pin(c, target, &pins);
    BinaryOp op = call.builtin->variant == COMBINE_INC ? OP_ADD : OP_SUBTRACT;
    Expr *moved =
        apply_binary(c, op, cast(c, expr_copy(c->arena, target), &type_address), bytes, call.span);
    append(c, &pins.body, stmt_assign(c->arena, target, cast(c, moved, target->type)), call.span);
    append_pinned(c, out, pins, call.span);
}

static void step(Checker *c, BuiltinCall call, Body *out) {
    Expr *target = check_variable(c, call.args[0], "what is changed");
    Expr *value = amount(c, call);
    if (target && !type_is_ordinal(target->type) && target->type->kind != TYPE_POINTER) {
        report_error(c->diagnostics, target->span,
                     "%s needs a whole number or another ordinal, but this is %s",
                     call.builtin->name, describe_value(c, target));
        if (target->type->kind == TYPE_REAL && c->at.forall)
            report_hint(c->diagnostics, "processes add up reals with REDUCE(+, ...) IN SYNC");
    } else if (target && value && target->type->kind == TYPE_POINTER) {
        step_address(c, call, target, value, out);
    } else if (target && value) {
        append(c, out,
               NEW(c->arena, Stmt, .kind = STMT_COMBINE, .checked = true,
                   .combine = {.op = call.builtin->variant, .target = target, .value = value}),
               call.span);
    }
}

static void change_set(Checker *c, BuiltinCall call, Body *out) {
    Expr *target = variable_of_kind(c, call, TYPE_SET, "a set");
    Expr *value = check_expr(c, call.args[1]);
    value = target ? set_element(c, value, target->type) : NULL;
    if (value)
        append(c, out,
               NEW(c->arena, Stmt, .kind = STMT_COMBINE,
                   .combine = {.op = call.builtin->variant, .target = target, .value = value}),
               call.span);
}

// ---- NEW and DISPOSE

// The user's own ALLOCATE or DEALLOCATE, if one is visible.
static Expr *own_allocator(Checker *c, const char *name, Span span) {
    AstExpr ast = {AST_NAME, span, .name = intern(c->arena, &c->names, name, strlen(name))};
    const Symbol *symbol = scope_find(c, c->at.scope, ast.name);
    if (!symbol || symbol->kind != SYMBOL_PROC || symbol->routine->proc->module->in_library)
        return NULL;
    return placed(expr_proc(c->arena, symbol->routine->proc), span);
}

static Expr *allocator_call(Checker *c, Expr *allocator, const Expr *pointer, const Type *target) {
    ParamTypes params = allocator->type->proc.params;
    if (params.count != 2 || !params.items[0].by_reference || params.items[1].by_reference)
        return ERROR(c, allocator->span, "this calls %s, which must take a VAR ADDRESS and a size",
                     allocator->proc->name);
    Exprs args = {0};
    PUSH(c->arena, &args, expr_copy(c->arena, pointer));
    PUSH(c->arena, &args, placed(expr_size(c->arena, target), allocator->span));
    return apply_call(c, allocator, args, allocator->span);
}

// IF p # NIL THEN WITH VAR fresh: T DO p^ := fresh END END
static Stmt *reset_target(Checker *c, const Expr *pointer, const Type *target) {
    Arena *arena = c->arena;
    Vars fresh = {0};
    PUSH(arena, &fresh, var_new(arena, VAR_LOCAL, "fresh", target));
    Stmt *store = stmt_assign(arena, expr_deref(arena, expr_copy(arena, pointer), target),
                              placed(expr_var(arena, fresh.items[0]), pointer->span));
    Expr *exists =
        expr_binary(arena, OP_UNEQUAL, expr_copy(arena, pointer), expr_nil(arena, pointer->type));
    return stmt_if(arena, exists, body_of(arena, stmt_block(arena, fresh, body_of(arena, store))),
                   (Body){0});
}

// Tags after the pointer are accepted, and every variant gets the room of the largest.
static Expr *allocated_pointer(Checker *c, BuiltinCall call, const Type **target) {
    Expr *pointer = variable_of_kind(c, call, TYPE_POINTER, "a pointer");
    for (size_t k = 1; k < call.count; k++)
        require_ordinal(c, check_expr(c, call.args[k]), "a tag");
    if (pointer && is_address(c, pointer->type))
        return ERROR(c, pointer->span, "%s needs a pointer to a type, not an ADDRESS",
                     call.builtin->name);
    *target = pointer ? pointer_target(c, pointer->type, pointer->span) : NULL;
    return *target ? pointer : NULL;
}

static void allocate(Checker *c, BuiltinCall call, Body *out) {
    const Type *target;
    Expr *pointer = allocated_pointer(c, call, &target);
    if (!pointer)
        return;
    Expr *allocator = own_allocator(c, "ALLOCATE", call.span);
    if (!allocator) {
        Expr *fresh = placed(expr_intrinsic(c->arena, INTRINSIC_NEW), call.span);
        fresh->type = pointer->type;
        append(c, out, stmt_assign(c->arena, pointer, fresh), call.span);
        return;
    }
    Pins pins = {0};
    pin(c, pointer, &pins);
    append_call(c, &pins.body, allocator_call(c, allocator, pointer, target), call.span);
    append(c, &pins.body, reset_target(c, pointer, target), call.span);
    append_pinned(c, out, pins, call.span);
}

static void dispose(Checker *c, BuiltinCall call, Body *out) {
    const Type *target;
    Expr *pointer = allocated_pointer(c, call, &target);
    if (!pointer)
        return;
    Pins pins = {0};
    pin(c, pointer, &pins);
    Expr *deallocator = own_allocator(c, "DEALLOCATE", call.span);
    if (deallocator)
        append_call(c, &pins.body, allocator_call(c, deallocator, pointer, target), call.span);
    else if (!own_allocator(c, "ALLOCATE", call.span))
        append_call(c, &pins.body,
                    expr_intrinsic(c->arena, INTRINSIC_FREE, expr_copy(c->arena, pointer)),
                    call.span);
    else
        report_error(c->diagnostics, call.span,
                     "DISPOSE needs a DEALLOCATE to match your own ALLOCATE");
    Expr *nil = placed(expr_nil(c->arena, pointer->type), call.span);
    append(c, &pins.body, stmt_assign(c->arena, pointer, nil), MADE_UP);
    append_pinned(c, out, pins, call.span);
}

// ---- Semaphores and HALT

static void wait_for(Checker *c, BuiltinCall call, Body *out) {
    Expr *semaphore = variable_of_kind(c, call, TYPE_SEMAPHORE, "a SEMAPHORE");
    if (c->at.forall && c->at.forall->stmt->forall.mode == FORALL_SYNC) {
        report_error(c->diagnostics, call.span,
                     "WAIT in lock-step: a group cannot enter a critical section");
        report_hint(c->diagnostics, "put it in an inner FORALL ... IN PARALLEL");
    }
    // Even a faulty WAIT stays in the IR, where it excuses the assignments around it.
    semaphore = semaphore ? semaphore : expr_nil(c->arena, &type_address);
    append_call(c, out, expr_intrinsic(c->arena, INTRINSIC_WAIT, semaphore), call.span);
}

static void signal_to(Checker *c, BuiltinCall call, Body *out) {
    Expr *semaphore = variable_of_kind(c, call, TYPE_SEMAPHORE, "a SEMAPHORE");
    Expr *count = amount(c, call);
    if (!semaphore || !count)
        return;
    count = convert_ordinal(c, count, type_subrange(c->arena, &type_longint, 0, INT64_MAX),
                            "the count of SIGNAL");
    append_call(c, out, expr_intrinsic(c->arena, INTRINSIC_SIGNAL, semaphore, count), call.span);
}

static void halt(Checker *c, BuiltinCall call, Body *out) {
    Expr *status = call.count == 0
                       ? expr_whole(c->arena, 0)
                       : require_whole(c, check_expr(c, call.args[0]), "the exit status");
    if (status)
        append_call(c, out,
                    expr_intrinsic(c->arena, INTRINSIC_HALT,
                                   convert_ordinal(c, status, &type_longint, NULL)),
                    call.span);
}

const Builtin standard_procedures[] = {
    {"INC", 1, 2, .procedure = step, .variant = COMBINE_INC},
    {"DEC", 1, 2, .procedure = step, .variant = COMBINE_DEC},
    {"INCL", 2, 2, .procedure = change_set, .variant = COMBINE_INCL},
    {"EXCL", 2, 2, .procedure = change_set, .variant = COMBINE_EXCL},
    {"NEW", 1, SIZE_MAX, .procedure = allocate},
    {"DISPOSE", 1, SIZE_MAX, .procedure = dispose},
    {"WAIT", 1, 1, .procedure = wait_for},
    {"SIGNAL", 1, 2, .procedure = signal_to},
    {"HALT", 0, 1, .procedure = halt},
    {0},
};
