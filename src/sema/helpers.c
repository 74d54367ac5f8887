#include "sema/helpers.h"

#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/procedures.h"

static Proc *helper_new(Checker *c, const char *name, const Type *type) {
    Proc *proc =
        NEW(c->arena, Proc, .name = name, .type = type, .module = c->units.items[0]->module);
    FOR_EACH (param, type->proc.params)
        add_parameter(c, proc, *param, (Name){.text = "value"});
    PUSH(c->arena, &c->program->procs, proc);
    return proc;
}

static Proc *function_new(Checker *c, const char *name, const Type *param, const Type *result) {
    Type *type =
        NEW(c->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8, .proc.result = result);
    PUSH(c->arena, &type->proc.params, (ParamType){.type = param});
    return helper_new(c, name, type);
}

static Expr *call_with(Checker *c, Proc *function, Expr *arg) {
    Exprs args = {0};
    PUSH(c->arena, &args, arg);
    return placed(expr_call(c->arena, expr_proc(c->arena, function), args), arg->span);
}

static Stmt *returning(Checker *c, Expr *value) {
    return NEW(c->arena, Stmt, .kind = STMT_RETURN, .value = value);
}

// FOR k := 0 TO HIGH(value) DO IF value[k] = 0C THEN RETURN k END END; RETURN HIGH(value) + 1
static Proc *length_function(Checker *c) {
    Arena *arena = c->arena;
    Type *open = type_array(arena, expr_whole(arena, 0), NULL, &type_char);
    open->array.is_open = true;
    Proc *proc = function_new(c, "StringLength", open, &type_longint);
    Var *text = proc->params.items[0];
    Var *k = var_new(arena, VAR_INDEX, "k", &type_longint);
    Expr *character = expr_index(arena, expr_var(arena, text), expr_var(arena, k));
    Expr *is_end = expr_binary(arena, OP_EQUAL, character, expr_number(arena, &type_char, 0));
    Stmt *test =
        stmt_if(arena, is_end, body_of(arena, returning(c, expr_var(arena, k))), (Body){0});
    Expr *high = expr_copy(arena, text->type->array.high);
    PUSH(arena, &proc->body, stmt_for(arena, k, expr_whole(arena, 0), high, body_of(arena, test)));
    PUSH(arena, &proc->body, returning(c, expr_length(arena, text->type)));
    return proc;
}

Expr *length_of_string(Checker *c, Expr *text) {
    if (!c->length)
        c->length = length_function(c);
    return call_with(c, c->length, text);
}

// VAR bytes: type; BEGIN View(ADR(bytes), T) := value; RETURN bytes END
Expr *bytes_of_value(Checker *c, Expr *value, const Type *type) {
    Arena *arena = c->arena;
    Proc *proc = function_new(c, "BytesOf", value->type, type);
    Vars result = {0};
    PUSH(arena, &result, var_new(arena, VAR_LOCAL, "bytes", type));
    Expr *front = view_as(c, expr_var(arena, result.items[0]), value->type);
    Body body = body_of(arena, stmt_assign(arena, front, expr_var(arena, proc->params.items[0])));
    PUSH(arena, &body, returning(c, expr_var(arena, result.items[0])));
    proc->body = body_of(arena, stmt_block(arena, result, body));
    return call_with(c, proc, value);
}

// ---- Adapters

static bool is_adaptable(Checker *c, ParamType a, ParamType b) {
    if (!a.type || !b.type || a.by_reference != b.by_reference)
        return !a.type && !b.type;
    return same_type(c, a.type, b.type) ||
           (!a.by_reference && a.type->kind == TYPE_WHOLE && b.type->kind == TYPE_WHOLE);
}

static bool can_adapt(Checker *c, const Type *own, const Type *wanted) {
    if (own->proc.params.count != wanted->proc.params.count || own->proc.is_variadic)
        return false;
    for (size_t k = 0; k < own->proc.params.count; k++)
        if (!is_adaptable(c, own->proc.params.items[k], wanted->proc.params.items[k]))
            return false;
    return is_adaptable(c, (ParamType){.type = own->proc.result},
                        (ParamType){.type = wanted->proc.result});
}

static Proc *adapter_new(Checker *c, const Expr *value, const Type *type) {
    Proc *adapter = helper_new(c, value->proc->name, type);
    Exprs args = {0};
    FOR_EACH (param, adapter->params)
        PUSH(c->arena, &args, placed(expr_var(c->arena, *param), value->span));
    Context user = c->at;
    c->at.forall = NULL; // naming a procedure in a FORALL is no call of it
    Expr *call = apply_call(c, expr_copy(c->arena, value), args, value->span);
    c->at = user;
    if (call && call->type)
        adapter->body =
            body_of(c->arena, returning(c, try_coerce(c, call, type->proc.result, NULL)));
    else if (call)
        adapter->body = body_of(c->arena, stmt_eval(c->arena, call));
    return adapter;
}

Expr *adapted_procedure(Checker *c, const Expr *value, const Type *type) {
    if (value->kind != EXPR_PROC || !value->proc->module->in_library ||
        !can_adapt(c, value->type, type))
        return NULL;
    // One adapter serves each signature, so that equal procedures stay equal.
    Routine *routine = map_get(&c->routines, value->proc);
    FOR_EACH (adapter, routine->adapters)
        if (same_signature(c, (*adapter)->type, type))
            return placed(expr_proc(c->arena, *adapter), value->span);
    PUSH(c->arena, &routine->adapters, adapter_new(c, value, type));
    return placed(expr_proc(c->arena, LAST(routine->adapters)), value->span);
}
