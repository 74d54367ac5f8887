#include "sema/fortran/code.h"

#include "ir/walk.h"
#include "sema/conversions.h"
#include "sema/modules.h"

#include <stdarg.h>
#include <string.h>

enum { LARGEST_REPEATED = 24 }; // in nodes

// ---- Open code. Two kinds of block stand only there: one declares a variable for all that
// follows, and the other holds what is deferred. Their labels mark them.

static Label declaration_mark, deferral_mark;

bool is_declaration(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK && stmt->block.label == &declaration_mark;
}

bool is_deferred(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK && stmt->block.label == &deferral_mark;
}

Body *open_code(Translator *t) {
    Body *outer = t->at.code;
    t->at.code = NEW(t->arena, Body, 0);
    return outer;
}

Body suspend_code(Translator *t, Body *outer) {
    Body code = *t->at.code;
    t->at.code = outer;
    return code;
}

void resume_code(Translator *t, Body code) {
    body_append(t->arena, t->at.code, code);
}

Body close_code(Translator *t, Body *outer) {
    typedef struct {
        Body *place;
        Body code;
    } Deferred;
    Body code = suspend_code(t, outer);
    Body closed = {0};
    Body *tail = &closed;
    Vars vars = {0};
    VEC(Deferred) deferred = {0};
    FOR_EACH (stmt, code) {
        if (is_deferred(*stmt)) {
            PUSH(t->arena, &deferred, (Deferred){tail, (*stmt)->block.body});
        } else if (is_declaration(*stmt) && !type_is_dynamic((*stmt)->block.vars.items[0]->type)) {
            PUSH(t->arena, &vars, (*stmt)->block.vars.items[0]);
        } else {
            bool opens_block = is_declaration(*stmt);
            Stmt *own = opens_block ? stmt_block(t->arena, (*stmt)->block.vars, (Body){0}) : *stmt;
            append(t->checker, tail, own, (*stmt)->span);
            tail = opens_block ? &own->block.body : tail;
        }
    }
    for (size_t k = deferred.count; k-- > 0;)
        body_append(t->arena, deferred.items[k].place, deferred.items[k].code);
    if (vars.count == 0 || closed.count == 0)
        return closed;
    Stmt *block = stmt_block(t->arena, vars, closed);
    block->span = t->at.span;
    return body_of(t->arena, block);
}

void defer_code(Translator *t, Body *outer) {
    Body code = close_code(t, outer);
    if (code.count > 0)
        emit(t, stmt_block(t->arena, (Vars){0}, code))->block.label = &deferral_mark;
}

// ---- Statements

Stmt *emit(Translator *t, Stmt *stmt) {
    return append(t->checker, t->at.code, stmt, stmt->span.source ? stmt->span : t->at.span);
}

void emit_assign(Translator *t, Expr *target, Expr *value) {
    if (type_is_ordinal(target->type))
        value = expr_convert(t->arena, target->type, value);
    emit(t, stmt_assign(t->arena, target, value))->span = t->at.span;
}

void emit_eval(Translator *t, Expr *value) {
    emit(t, stmt_eval(t->arena, value));
}

void emit_if(Translator *t, Expr *condition, Body *outer) {
    Body then = close_code(t, outer);
    if (condition->kind != EXPR_NUMBER && then.count > 0)
        emit(t, stmt_if(t->arena, condition, then, (Body){0}));
    else if (is_whole_constant(condition, true))
        resume_code(t, then);
}

void emit_choice(Translator *t, Expr *condition, Body then, Body *outer) {
    Body otherwise = close_code(t, outer);
    if (condition->kind == EXPR_NUMBER)
        resume_code(t, condition->number ? then : otherwise);
    else
        emit(t, stmt_if(t->arena, condition, then, otherwise));
}

void emit_trap_if(Translator *t, Expr *condition, const char *message) {
    Body *outer = open_code(t);
    emit(t, stmt_trap(t->arena, t->at.span, message));
    emit_if(t, condition, outer);
}

Stmt *exit_from(Translator *t, Label *label) {
    return NEW(t->arena, Stmt, .kind = STMT_EXIT, .span = t->at.span, .exit = label);
}

Body labelled_block(Translator *t, Label *label, Body body) {
    if (!label)
        return body;
    Stmt *block = stmt_block(t->arena, (Vars){0}, body);
    block->block.label = label;
    return body_of(t->arena, block);
}

// ---- Variables

Expr *new_local(Translator *t, const char *name, const Type *type) {
    Vars vars = {0};
    PUSH(t->arena, &vars, var_new(t->arena, VAR_LOCAL, name, type));
    vars.items[0]->span = t->at.span;
    emit(t, stmt_block(t->arena, vars, (Body){0}))->block.label = &declaration_mark;
    return placed(expr_var(t->arena, vars.items[0]), t->at.span);
}

Expr *new_global(Translator *t, const char *name, const Type *type) {
    Var *var = var_new(t->arena, VAR_GLOBAL, name, type);
    var->span = t->at.span;
    var->module = t->module;
    PUSH(t->arena, &t->checker->globals.fixed, var);
    return placed(expr_var(t->arena, var), t->at.span);
}

Expr *temporary(Translator *t, const char *name, const Type *type) {
    Expr *variable = new_local(t, name, type);
    variable->var->is_scratch = true;
    return variable;
}

Expr *saved(Translator *t, Expr *value) {
    const Type *type = value->type;
    if (type->kind == TYPE_ARRAY && type->array.is_open)
        type = vector_type(t, type->array.element, type->array.low, type->array.high);
    Expr *variable = placed(temporary(t, "value", type), value->span);
    map_put(t->arena, &t->fixed, variable->var, variable->var);
    emit_assign(t, variable, value);
    return variable;
}

typedef enum { WHILE_NOTHING_CHANGES, WHILE_ARRAYS_CHANGE, FOREVER } Duration;

static bool variable_lasts(const Translator *t, const Var *var, Duration duration) {
    if (var->kind == VAR_INDEX || var->kind == VAR_BOUND || map_get(&t->fixed, var))
        return true;
    return duration == WHILE_NOTHING_CHANGES ||
           (duration == WHILE_ARRAYS_CHANGE && var->kind != VAR_REFERENCE);
}

static bool lasts(const Translator *t, const Expr *expr, Duration duration, int *budget) {
    if (expr->kind == EXPR_VAR)
        return variable_lasts(t, expr->var, duration);
    bool computes = expr->kind <= EXPR_PROC || expr->kind == EXPR_UNARY ||
                    expr->kind == EXPR_BINARY || expr->kind == EXPR_CONVERT ||
                    expr->kind == EXPR_AGGREGATE;
    bool reads = expr_is_designator(expr) || expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CHECK;
    if (--*budget < 0 ||
        !(duration == WHILE_NOTHING_CHANGES ? computes || reads : computes && !expr->checked))
        return false;
    FOR_EACH_OPERAND (operand, expr)
        if (!lasts(t, *operand, duration, budget))
            return false;
    return true;
}

static Expr *kept(Translator *t, Expr *value, Duration duration) {
    int budget = LARGEST_REPEATED;
    return lasts(t, value, duration, &budget) ? value : saved(t, value);
}

Expr *repeatable(Translator *t, Expr *value) {
    return kept(t, value, WHILE_NOTHING_CHANGES);
}

Expr *stable(Translator *t, Expr *value) {
    return kept(t, value, t->at.freezes ? FOREVER : WHILE_ARRAYS_CHANGE);
}

Expr *frozen(Translator *t, Expr *value) {
    return kept(t, value, FOREVER);
}

static Expr *kept_place(Translator *t, Expr *designator, Duration duration) {
    if (designator->kind == EXPR_VAR || designator->kind == EXPR_STRING)
        return designator;
    Expr *place = expr_copy_node(t->arena, designator);
    *expr_operand(place, 0) = kept_place(t, *expr_operand(place, 0), duration);
    if (place->kind == EXPR_INDEX)
        place->index.index = kept(t, place->index.index, duration);
    return place;
}

Expr *frozen_place(Translator *t, Expr *designator) {
    return kept_place(t, designator, FOREVER);
}

Expr *repeatable_place(Translator *t, Expr *designator) {
    return kept_place(t, designator, WHILE_NOTHING_CHANGES);
}

// ---- The library

static const Symbol *library_symbol(Translator *t, const char *name) {
    Names *names = &t->checker->names;
    const char *key = intern(t->arena, names, name, strlen(name));
    if (!map_get(&t->library, key)) {
        const char *dot = strchr(name, '.');
        const char *module = arena_format(t->arena, "Fortran%.*s", (int)(dot - name), name);
        map_put(t->arena, &t->library, key,
                support_symbol(t->checker, intern(t->arena, names, module, strlen(module)),
                               intern(t->arena, names, dot + 1, strlen(dot + 1))));
    }
    return map_get(&t->library, key);
}

const Type *library_type(Translator *t, const char *name) {
    return library_symbol(t, name)->type;
}

Expr *library_constant(Translator *t, const char *name) {
    return expr_copy(t->arena, library_symbol(t, name)->value);
}

Expr *call_library(Translator *t, const char *name, ...) {
    Proc *proc = library_symbol(t, name)->routine->proc;
    Exprs args = {0};
    va_list given;
    va_start(given, name);
    FOR_EACH (param, proc->type->proc.params) {
        Expr *arg = va_arg(given, Expr *);
        if (param->type->kind == TYPE_WHOLE || param->type->kind == TYPE_REAL) {
            arg = placed(expr_copy_node(t->arena, arg), arg->span.source ? arg->span : t->at.span);
            arg = convert_number(t->checker, arg, param->type);
        }
        PUSH(t->arena, &args, arg);
    }
    va_end(given);
    return expr_call(t->arena, placed(expr_proc(t->arena, proc), t->at.span), args);
}

Expr *call_for_kind(Translator *t, const char *name, int kind, Expr *first, Expr *second) {
    return call_library(t, arena_format(t->arena, "%s%d", name, kind), first, second);
}

// ---- Before the main program

typedef struct {
    Arena *arena;
    Map own; // the variables that the code declares
} Locals;

static bool note_locals(Stmt *stmt, void *context) {
    Locals *locals = context;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            map_put(locals->arena, &locals->own, *var, *var);
    return false;
}

static bool reads_variable(Expr *expr, void *context) {
    return expr->kind == EXPR_VAR && expr->var->kind != VAR_GLOBAL &&
           expr->var->kind != VAR_INDEX && !map_get(&((Locals *)context)->own, expr->var);
}

bool add_to_startup(Translator *t, Body code) {
    body_append(t->arena, &t->startup, code);
    return !search_body(
        &(Search){note_locals, reads_variable, .context = &(Locals){.arena = t->arena}}, code);
}
