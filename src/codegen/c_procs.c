// Procedures and calls. VAR parameters and aggregates are passed by address, an open array is
// followed by its upper bounds, and an aggregate result goes to an address that comes first.
// C functions follow C's own rules instead.
#include "codegen/c_printer.h"

#include <ctype.h>
#include <string.h>

// These give the one correctly rounded result, so the C compiler may fold and vectorise them. The
// rest of libm stays hidden from it, or a constant argument could change the last bit.
static const char EXACT_FUNCTIONS[] = " ceil copysign fabs floor fma nearbyint rint sqrt trunc ";

static bool is_foreign(const Proc *proc) {
    return proc && proc->foreign != FOREIGN_NO;
}

static bool by_address(const Proc *proc, ParamType param) {
    return param.by_reference || param.type->kind == TYPE_ARRAY ||
           (param.type->kind == TYPE_RECORD && !is_foreign(proc));
}

// Such a parameter is a void *, because its type may need later parameters.
static bool has_dynamic_rows(const Type *type) {
    return type->kind == TYPE_ARRAY && type_is_dynamic(type->array.element);
}

static bool fills_result(const Proc *proc, const Type *type) {
    return type->proc.result && type_is_aggregate(type->proc.result) && !is_foreign(proc);
}

static void add_item(Printer *p, Text *list, const char *item) {
    c_append(p, list, "%s%s", list->count ? ", " : "", item);
}

static const char *heading(Printer *p, const Proc *proc, const Type *type, const char *name,
                           const Text *params) {
    const char *declarator =
        arena_format(p->arena, "%s(%s%s)", name, params->count ? params->items : "void",
                     type->proc.is_variadic ? ", ..." : "");
    if (!type->proc.result || fills_result(proc, type))
        return arena_format(p->arena, "void %s", declarator);
    return c_declare(p, type->proc.result, declarator);
}

// `proc` is NULL for the type of a procedure value.
static const char *prototype(Printer *p, const Proc *proc, const Type *type, const char *name) {
    Text params = {0};
    if (fills_result(proc, type))
        add_item(p, &params, "void *");
    FOR_EACH (param, type->proc.params) {
        if (!by_address(proc, *param))
            add_item(p, &params, c_type(p, param->type));
        else if (has_dynamic_rows(param->type))
            add_item(p, &params, "void *");
        else
            add_item(p, &params, c_declare_pointer(p, param->type, ""));
        for (const Type *t = param->type; type_is_open(t) && !is_foreign(proc);
             t = t->array.element)
            add_item(p, &params, "int64_t");
    }
    return heading(p, proc, type, name, &params);
}

// ---- Declarations

static bool takes_only(const Proc *proc, bool (*accepts)(const Type *, const Proc *)) {
    FOR_EACH (param, proc->type->proc.params)
        if (param->by_reference || !accepts(param->type, proc))
            return false;
    return proc->type->proc.result && !proc->type->proc.is_variadic;
}

static bool is_result_type(const Type *type, const Proc *proc) {
    return type == proc->type->proc.result && type->kind == TYPE_REAL;
}

static bool is_number(const Type *type, const Proc *proc) {
    (void)proc;
    return type->kind <= TYPE_REAL;
}

static bool is_exact_builtin(Printer *p, const Proc *proc) {
    size_t count = proc->type->proc.params.count;
    if (is_foreign(proc) && proc->module->in_library && strcmp(proc->name, "prefetch") == 0)
        return true;
    if (!is_foreign(proc) || count == 0 || !takes_only(proc, is_result_type))
        return false;
    size_t length = strlen(proc->name);
    if (proc->type->proc.result->size == sizeof(float) && proc->name[--length] != 'f')
        return false;
    const char *word = arena_format(p->arena, " %.*s ", (int)length, proc->name);
    size_t wanted = strcmp(word, " fma ") == 0 ? 3 : strcmp(word, " copysign ") == 0 ? 2 : 1;
    return count == wanted && strstr(EXACT_FUNCTIONS, word);
}

void c_declare_proc(Printer *p, const Proc *proc) {
    if (proc->is_in_header) {
        map_put(p->arena, &p->c_names, proc, proc->name);
        return;
    }
    if (!is_foreign(proc)) {
        // gcc knows hundreds of C functions by name, all in lower case, even if they are static.
        const char *mark = islower((unsigned char)*proc->name) ? "_" : "";
        const char *name = c_new_name(p, arena_format(p->arena, "%s%s", proc->name, mark));
        map_put(p->arena, &p->c_names, proc, name);
        c_append(p, &p->declarations, "static %s;\n", prototype(p, proc, proc->type, name));
        return;
    }
    const char *name = c_new_name(p, arena_format(p->arena, "c_%s", proc->name));
    map_put(p->arena, &p->c_names, proc, name);
    bool is_const = proc->foreign == FOREIGN_PURE && takes_only(proc, is_number);
    c_append(p, &p->declarations, "%s%s __asm__(%s);\n", is_const ? "PAR_PURE " : "",
             prototype(p, proc, proc->type, name), c_string(p, proc->name));
}

// ---- Definitions

static bool is_moved_to_heap(const Var *var, ParamType param) {
    return var->on_heap && !by_address(NULL, param);
}

static void add_parameter(Printer *p, Text *list, const Var *var, ParamType param) {
    if (!by_address(NULL, param))
        add_item(p, list, c_declare(p, var->type, c_bind_value(p, var)));
    else if (has_dynamic_rows(param.type))
        add_item(p, list, arena_format(p->arena, "void *%s", c_bind_pointer(p, var)));
    else
        add_item(p, list, c_declare_pointer(p, var->type, c_bind_pointer(p, var)));
    const Type *own = var->type;
    for (const Type *t = param.type; type_is_open(t);
         t = t->array.element, own = own->array.element)
        add_item(p, list,
                 arena_format(p->arena, "int64_t %s", c_bind_value(p, own->array.high->var)));
}

static void settle_parameter(Printer *p, const Var *var, ParamType param) {
    const char *passed = c_access(p, var).name;
    if (has_dynamic_rows(param.type)) {
        c_line(p, "%s = %s;", c_declare_pointer(p, var->type, c_bind_pointer(p, var)), passed);
    } else if (is_moved_to_heap(var, param)) {
        c_declare_local(p, var);
        c_line(p, "*%s = %s;", c_access(p, var).name, passed);
    }
}

void c_define_proc(Printer *p, const Proc *proc) {
    if (is_foreign(proc))
        return;
    Function *outer = c_begin_function(p, NEW(p->arena, Function, .proc = proc));
    size_t scope = c_begin_scope(p);
    const ParamType *params = proc->type->proc.params.items;
    Text list = {0};
    if (fills_result(proc, proc->type))
        add_item(p, &list, "void *par_result");
    for (size_t k = 0; k < proc->params.count; k++)
        add_parameter(p, &list, proc->params.items[k], params[k]);
    c_locate(p, proc->span);
    c_open(p, "static %s", heading(p, proc, proc->type, map_get(&p->c_names, proc), &list));
    if (proc->checks_stack)
        c_line(p, "PAR_CHECK_STACK(%s);", c_position(p, proc->span));
    if (proc == p->program->main)
        c_prepare_globals(p);
    for (size_t k = 0; k < proc->params.count; k++)
        settle_parameter(p, proc->params.items[k], params[k]);
    c_scope(p, proc->body);
    c_close(p);
    c_end_scope(p, scope);
    c_end_function(p, outer);
}

// ---- Procedure values

// A function that is called as a procedure value is, and calls a C function as C does.
static void define_adapter(Printer *p, const Proc *proc, const char *name) {
    const Type *type = proc->type;
    Text params = {0};
    Text args = {0};
    if (fills_result(NULL, type))
        add_item(p, &params, c_declare(p, type->proc.result, "*par_result"));
    FOR_EACH (param, type->proc.params) {
        const char *own = arena_format(p->arena, "par_%zu", params.count);
        bool is_copied = by_address(NULL, *param) && !by_address(proc, *param);
        add_item(p, &params,
                 by_address(proc, *param) ? arena_format(p->arena, "void *%s", own)
                 : is_copied              ? c_declare_pointer(p, param->type, own)
                                          : c_declare(p, param->type, own));
        add_item(p, &args, arena_format(p->arena, "%s%s", is_copied ? "*" : "", own));
        for (const Type *t = param->type; type_is_open(t); t = t->array.element)
            add_item(p, &params, arena_format(p->arena, "int64_t par_%zu", params.count));
    }
    c_append(p, &p->declarations, "static %s {\n    %s %s(%s);\n}\n",
             heading(p, NULL, type, name, &params),
             fills_result(NULL, type) ? "*par_result =" : "return",
             (const char *)map_get(&p->c_names, proc), args.count ? args.items : "");
}

Code c_proc_value(Printer *p, const Proc *proc) {
    const char *name = map_get(&p->c_names, proc);
    if (strcmp(prototype(p, proc, proc->type, ""), prototype(p, NULL, proc->type, "")) != 0) {
        const char *adapter = arena_format(p->arena, "par_adapted_%s", name);
        if (!map_get(&p->c_names, name))
            define_adapter(p, proc, adapter);
        map_put(p->arena, &p->c_names, name, adapter);
        name = adapter;
    }
    return c_code(p, BINDS_PREFIX, C_OTHER, "(ParProc)%s", name);
}

// ---- Calls

static const Proc *direct_callee(const Expr *call) {
    return call->call.callee->kind == EXPR_PROC ? call->call.callee->proc : NULL;
}

bool c_call_fills_result(const Expr *call) {
    return fills_result(direct_callee(call), call->call.callee->type);
}

static const char *address_argument(Printer *p, const Type *wanted, const Expr *arg) {
    Code address = c_address(p, arg);
    if (has_dynamic_rows(wanted) ||
        strcmp(c_declare_pointer(p, wanted, ""), c_declare_pointer(p, arg->type, "")) == 0)
        return address.text;
    return arena_format(p->arena, "(void *)%s", c_operand(p, address, BINDS_PREFIX));
}

static const char *upper_bound(Printer *p, const Type *array) {
    if (array->array.is_open)
        return c_expr(p, array->array.high).text;
    if (array->array.low->kind == EXPR_NUMBER && array->array.high->kind == EXPR_NUMBER)
        return c_number(p, type_length(array) - 1).text;
    return arena_format(p->arena, "%s - 1", c_length(p, array));
}

static void add_argument(Printer *p, Text *list, const Proc *proc, ParamType param,
                         const Expr *arg) {
    add_item(p, list,
             by_address(proc, param) ? address_argument(p, param.type, arg)
                                     : c_value_for(p, param.type, arg).text);
    const Type *own = arg->type;
    for (const Type *t = param.type; type_is_open(t) && !is_foreign(proc); t = t->array.element) {
        add_item(p, list, upper_bound(p, own));
        own = own->array.element;
    }
}

static const char *arguments(Printer *p, const Expr *call, const char *result) {
    ParamTypes params = call->call.callee->type->proc.params;
    Text list = {0};
    if (result)
        add_item(p, &list, result);
    for (size_t k = 0; k < call->call.args.count; k++) {
        const Expr *arg = call->call.args.items[k];
        if (k < params.count)
            add_argument(p, &list, direct_callee(call), params.items[k], arg);
        else if (type_is_ordinal(arg->type))
            add_item(p, &list, c_as(p, c_whole_of(arg->type), c_expr(p, arg)).text);
        else
            add_item(p, &list, c_expr(p, arg).text);
    }
    return list.count ? list.items : "";
}

static const char *callee_text(Printer *p, const Expr *call) {
    const Proc *proc = direct_callee(call);
    if (proc && is_exact_builtin(p, proc))
        return arena_format(p->arena, "__builtin_%s", proc->name);
    if (proc)
        return map_get(&p->c_names, proc);
    const char *value = c_operand(p, c_expr(p, call->call.callee), BINDS_PREFIX);
    if (call->checked)
        value = arena_format(p->arena, "PAR_CALLEE(%s, %s)", value, c_site(p, call->span));
    return arena_format(p->arena, "((%s)%s)", prototype(p, NULL, call->call.callee->type, "(*)"),
                        value);
}

// A procedure value may be one of the library's.
static bool enters_library(Printer *p, const Proc *proc) {
    if (!p->function->user_span.source)
        return false;
    return !proc || (!is_foreign(proc) && proc->span.source && proc->span.source->in_library &&
                     c_proc_may_fail(p, proc));
}

Code c_call(Printer *p, const Expr *call, const char *result) {
    const Proc *proc = direct_callee(call);
    CWhole whole = call->type ? c_whole_of(call->type) : C_OTHER;
    Code code =
        c_code(p, BINDS_POSTFIX, whole, "%s(%s)", callee_text(p, call), arguments(p, call, result));
    if (proc && proc->foreign == FOREIGN_INPUT)
        return c_code(p, BINDS_POSTFIX, whole, "(PAR_CHECK_SERIAL(%s), %s)", c_site(p, call->span),
                      code.text);
    if (enters_library(p, proc))
        return c_code(p, BINDS_POSTFIX, whole, "PAR_LIBRARY(%s, %s)", c_position(p, call->span),
                      code.text);
    return code;
}
