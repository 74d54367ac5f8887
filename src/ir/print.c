#include "ir/print.h"

#include "base/map.h"
#include "base/names.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

typedef struct {
    Arena *arena;
    FILE *out;
    Names names;
    Map uses;      // interned name -> size_t *: how many things have it
    Map spellings; // variable, procedure or label -> text
    int depth;
} Printer;

static const char *const UNARY_NAMES[] = {"neg", "abs", "not", "odd", "cap"};
static const char *const BINARY_NAMES[] = {"+",   "-",  "*", "/", "rem", "div", "mod", "min", "max",
                                           "and", "or", "=", "#", "<",   "<=",  ">",   ">=",  "in"};

static const char *spelling(Printer *p, const void *thing, const char *name) {
    const char *text = map_get(&p->spellings, thing);
    if (text)
        return text;
    text = intern(p->arena, &p->names, name ? name : "_", name ? strlen(name) : 1);
    size_t *uses = map_get(&p->uses, text);
    if (uses)
        text = arena_format(p->arena, "%s.%zu", text, ++*uses);
    else
        map_put(p->arena, &p->uses, text, NEW(p->arena, size_t, 1));
    map_put(p->arena, &p->spellings, thing, text);
    return text;
}

static void print_expr(Printer *p, const Expr *expr);
static void print_type(Printer *p, const Type *type);

// Formats: %s text, %w Wide, %e expression, %t type, %v variable, %l label, and %! for a flag
// that says "checked".
static void put(Printer *p, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (; *format; format++) {
        if (*format != '%') {
            fputc(*format, p->out);
            continue;
        }
        switch (*++format) {
        case 's': fputs(va_arg(values, const char *), p->out); break;
        case 'w': fputs(wide_text(p->arena, va_arg(values, Wide)), p->out); break;
        case 'e': print_expr(p, va_arg(values, const Expr *)); break;
        case 't': print_type(p, va_arg(values, const Type *)); break;
        case '!': fputs(va_arg(values, int) ? "!" : "", p->out); break;
        case 'v': {
            const Var *var = va_arg(values, const Var *);
            fputs(spelling(p, var, var->name), p->out);
            break;
        }
        case 'l': {
            const Label *label = va_arg(values, const Label *);
            if (label)
                fprintf(p->out, " @%s", spelling(p, label, label->name));
            break;
        }
        }
    }
    va_end(values);
}

// ---- Types

static void print_signature(Printer *p, const Type *type) {
    put(p, "proc(");
    FOR_EACH (param, type->proc.params)
        put(p, "%s%s%t", param == type->proc.params.items ? "" : ", ",
            param->by_reference ? "var " : "", param->type);
    put(p, "%s)", type->proc.is_variadic ? ", ..." : "");
    if (type->proc.result)
        put(p, ": %t", type->proc.result);
}

static void print_array_type(Printer *p, const Type *type) {
    put(p, "[");
    if (type->array.high)
        put(p, "%e..%e", type->array.low, type->array.high);
    if (type->array.allocator)
        put(p, " %s", allocator_name(type->array.allocator));
    put(p, "] %t", type->array.element);
}

static void print_type(Printer *p, const Type *type) {
    if (type->name && type->kind != TYPE_ARRAY) {
        put(p, "%s", type->name);
    } else if (type_is_ordinal(type)) {
        const char *base = type_base(type)->name;
        put(p, "%s(%w..%w)", base ? base : "enum", type->ordinal.low, type->ordinal.high);
    } else if (type->kind == TYPE_SET) {
        put(p, "set of %t", type->set.element);
    } else if (type->kind == TYPE_ARRAY) {
        print_array_type(p, type);
    } else if (type->kind == TYPE_POINTER) { // the target is only named, as it may lead back here
        const Type *target = type->pointer.target;
        put(p, "^%s", target && target->name ? target->name : "");
    } else if (type->kind == TYPE_PROC) {
        print_signature(p, type);
    } else if (type->kind == TYPE_RECORD) {
        put(p, "record(");
        FOR_EACH (field, type->record.fields)
            put(p, "%s%s: %t", field == type->record.fields.items ? "" : ", ", (*field)->name,
                (*field)->type);
        put(p, ")");
    }
}

// ---- Expressions

static void print_text(Printer *p, const char *bytes, size_t length) {
    put(p, "\"");
    for (size_t k = 0; k < length; k++) {
        unsigned char c = bytes[k];
        fprintf(p->out, iscntrl(c) || c == '"' || c == '\\' ? "\\x%02x" : "%c", c);
    }
    put(p, "\"");
}

static void print_number(Printer *p, const Expr *expr) {
    const Type *base = type_base(expr->type);
    if (base->kind == TYPE_BOOLEAN)
        put(p, expr->number ? "true" : "false");
    else if (base->kind == TYPE_CHAR)
        put(p, "char(%w)", expr->number);
    else if (base->kind == TYPE_ENUM && expr->number >= 0 && expr->number <= base->ordinal.high)
        put(p, "%s", base->ordinal.members.items[expr->number]);
    else
        put(p, "%w", expr->number);
}

static void print_real(Printer *p, const Expr *expr) {
    const char *digits = arena_format(p->arena, "%.17g", expr->real);
    put(p, "%s%s%s", digits, strpbrk(digits, ".en") ? "" : ".0", expr->type->size == 4 ? "f" : "");
}

static void print_operand(Printer *p, const Expr *expr) {
    put(p, expr->kind == EXPR_BINARY ? "(%e)" : "%e", expr);
}

static void print_arguments(Printer *p, Exprs args) {
    put(p, "(");
    FOR_EACH (arg, args)
        put(p, "%s%e", arg == args.items ? "" : ", ", *arg);
    put(p, ")");
}

static void print_constructor(Printer *p, const Expr *expr) {
    put(p, "%t{", expr->type);
    if (expr->kind == EXPR_SET)
        FOR_EACH (item, expr->set) {
            put(p, "%s%e", item == expr->set.items ? "" : ", ", item->first);
            if (item->last)
                put(p, "..%e", item->last);
        }
    else
        FOR_EACH (item, expr->aggregate) {
            put(p, "%s%e", item == expr->aggregate.items ? "" : ", ", item->value);
            if (item->repeat > 1)
                put(p, " by %w", (Wide)item->repeat);
        }
    put(p, "}");
}

static const char *intrinsic_name(Intrinsic which) {
    static const char *const spelled[INTRINSIC_COUNT] = {[INTRINSIC_NEW] = "New",
                                                         [INTRINSIC_WAIT] = "Wait",
                                                         [INTRINSIC_SIGNAL] = "Signal",
                                                         [INTRINSIC_HALT] = "Halt"};
    return intrinsics[which].name ? intrinsics[which].name : spelled[which];
}

static void print_expr(Printer *p, const Expr *e) {
    static const char *const checks[] = {"index", "range", "length"};
    switch (e->kind) {
    case EXPR_NUMBER: print_number(p, e); break;
    case EXPR_REAL: print_real(p, e); break;
    case EXPR_STRING: print_text(p, e->string.bytes, e->string.length); break;
    case EXPR_NIL: put(p, "nil"); break;
    case EXPR_PROC: put(p, "%s", spelling(p, e->proc, e->proc->name)); break;
    case EXPR_VAR: put(p, "%v", e->var); break;
    case EXPR_INDEX: put(p, "%e[%e]", e->index.array, e->index.index); break;
    case EXPR_FIELD: put(p, "%e.%s", e->field.record, e->field.field->name); break;
    case EXPR_DEREF:
        if (e->operand->type->pointer.target == e->type)
            put(p, "%e^%!", e->operand, e->checked);
        else
            put(p, "view%!(%e, %t)", e->checked, e->operand, e->type);
        break;
    case EXPR_ADDRESS: put(p, "address(%e)", e->operand); break;
    case EXPR_UNARY:
        put(p, "%s%!(%e)", UNARY_NAMES[e->unary.op], e->checked, e->unary.operand);
        break;
    case EXPR_BINARY:
        print_operand(p, e->binary.left);
        put(p, " %s%! ", BINARY_NAMES[e->binary.op], e->checked);
        print_operand(p, e->binary.right);
        break;
    case EXPR_CONVERT: put(p, "convert%!(%e, %t)", e->checked, e->operand, e->type); break;
    case EXPR_CAST: put(p, "cast(%e, %t)", e->operand, e->type); break;
    case EXPR_CHECK:
        put(p, "%s!%s(%e, %e..%e)", checks[e->check.kind], e->check.deferred ? "?" : "",
            e->check.value, e->check.low, e->check.high);
        break;
    case EXPR_SET:
    case EXPR_AGGREGATE: print_constructor(p, e); break;
    case EXPR_CALL:
        put(p, "%e%!", e->call.callee, e->checked);
        print_arguments(p, e->call.args);
        break;
    case EXPR_INTRINSIC:
        put(p, "$%s%!", intrinsic_name(e->intrinsic.which), e->checked);
        print_arguments(p, e->intrinsic.args);
        break;
    case EXPR_COLLECTIVE:
        put(p, "%s%!(%s, %e)", e->collective.is_scan ? "scan" : "reduce", e->checked,
            BINARY_NAMES[e->collective.op], e->collective.value);
        break;
    }
}

// ---- Statements

static void print_stmt(Printer *p, const Stmt *stmt);

static void new_line(Printer *p) {
    fprintf(p->out, "\n%*s", 2 * p->depth, "");
}

static void print_body(Printer *p, Body body) {
    p->depth++;
    FOR_EACH (stmt, body) {
        new_line(p);
        print_stmt(p, *stmt);
    }
    p->depth--;
}

static void print_part(Printer *p, const char *heading, Body body) {
    if (body.count == 0)
        return;
    new_line(p);
    put(p, heading);
    print_body(p, body);
}

static void print_var(Printer *p, const Var *var) {
    put(p, "%v: %t%s%s", var, var->type, var->is_scratch ? " scratch" : "",
        var->on_heap ? " {heap}" : "");
}

static void print_case(Printer *p, const Stmt *stmt) {
    put(p, "case%! %e", stmt->checked, stmt->select.selector);
    FOR_EACH (arm, stmt->select.arms) {
        new_line(p);
        put(p, "when");
        FOR_EACH (label, arm->labels)
            put(p, label->low == label->high ? " %w" : " %w..%w", label->low, label->high);
        print_body(p, arm->body);
    }
    print_part(p, "else", stmt->select.otherwise);
}

static void print_for(Printer *p, const Stmt *stmt) {
    put(p, "for%! %v: %t in %e..%e", stmt->checked, stmt->count.var, stmt->count.var->type,
        stmt->count.from, stmt->count.to);
    if (stmt->count.step != 1)
        put(p, " by %w", stmt->count.step);
    put(p, "%s%s", stmt->count.is_process_loop ? " {processes}" : "",
        stmt->count.is_vector ? " {vector}" : "");
    print_body(p, stmt->count.body);
}

static void print_block(Printer *p, const Stmt *stmt) {
    put(p, "block%l", stmt->block.label);
    FOR_EACH (var, stmt->block.vars) {
        new_line(p);
        put(p, "  var ");
        print_var(p, *var);
    }
    print_body(p, stmt->block.body);
}

static void print_plan(Printer *p, const Forall *forall) {
    static const char *const schedules[] = {"blocks", "cyclic", "dynamic", "inline"};
    put(p, " {strip %v..%v, %s, cost %w%s%s", forall->first, forall->last,
        schedules[forall->schedule], (Wide)forall->cost, forall->may_wait ? ", may wait" : "",
        forall->prints ? ", prints" : "");
    FOR_EACH (capture, forall->captures)
        put(p, "%s %s%v", capture == forall->captures.items ? ", captures" : "",
            capture->by_value ? "" : "&", capture->var);
    put(p, "}");
}

static void print_forall(Printer *p, const Forall *forall) {
    static const char *const modes[] = {"sync", "parallel", "ordered"};
    put(p, "forall %s%s", modes[forall->mode], forall->is_anonymous ? " anonymous" : "");
    FOR_EACH (index, forall->indices)
        put(p, "%s %v: %t in %e..%e", index == forall->indices.items ? "" : ",", index->var,
            index->var->type, index->low, index->high);
    if (forall->first)
        print_plan(p, forall);
    print_body(p, forall->body);
}

static void print_stmt(Printer *p, const Stmt *s) {
    static const char *const combines[] = {"inc", "dec", "incl", "excl"};
    switch (s->kind) {
    case STMT_ASSIGN: put(p, "%e := %e", s->assign.target, s->assign.value); break;
    case STMT_COMBINE:
        put(p, "%s%! %e, %e%s", combines[s->combine.op], s->checked, s->combine.target,
            s->combine.value, s->combine.atomic ? " {atomic}" : "");
        break;
    case STMT_EVAL: put(p, "%e", s->value); break;
    case STMT_IF:
        put(p, "if %e", s->branch.condition);
        print_body(p, s->branch.then);
        print_part(p, "else", s->branch.otherwise);
        break;
    case STMT_CASE: print_case(p, s); break;
    case STMT_WHILE:
        put(p, "while %e", s->loop.condition);
        print_body(p, s->loop.body);
        break;
    case STMT_REPEAT:
        put(p, "repeat");
        print_body(p, s->loop.body);
        new_line(p);
        put(p, "until %e", s->loop.condition);
        break;
    case STMT_LOOP:
        put(p, "loop%l", s->loop.label);
        print_body(p, s->loop.body);
        break;
    case STMT_FOR: print_for(p, s); break;
    case STMT_BLOCK: print_block(p, s); break;
    case STMT_EXIT: put(p, "exit%l", s->exit); break;
    case STMT_RETURN: put(p, s->value ? "return %e" : "return", s->value); break;
    case STMT_FORALL: print_forall(p, &s->forall); break;
    case STMT_CONTRIBUTE:
        put(p, "contribute%! %s(%s, %e) to %e", s->checked,
            s->contribute.is_scan ? "scan" : "reduce", BINARY_NAMES[s->contribute.op],
            s->contribute.value, s->contribute.target);
        break;
    case STMT_TRAP:
        put(p, "trap ");
        print_text(p, s->trap, strlen(s->trap));
        break;
    }
}

// ---- Procedures

static void print_proc(Printer *p, const Proc *proc) {
    static const char *const kinds[] = {"proc", "C proc", "pure C proc", "output C proc",
                                        "input C proc"};
    put(p, "\n%s %s(", kinds[proc->foreign], spelling(p, proc, proc->name));
    FOR_EACH (param, proc->params) {
        put(p, "%s%s", param == proc->params.items ? "" : ", ",
            (*param)->kind == VAR_REFERENCE ? "var " : "");
        print_var(p, *param);
    }
    put(p, "%s)", proc->type->proc.is_variadic ? ", ..." : "");
    if (proc->type->proc.result)
        put(p, ": %t", proc->type->proc.result);
    if (proc->parent)
        put(p, " inside %s", spelling(p, proc->parent, proc->parent->name));
    put(p, "%s", proc->checks_stack ? " {checks stack}" : "");
    print_body(p, proc->body);
    put(p, "\n");
}

static bool is_library(const Module *module) {
    return module && module->in_library;
}

void print_ir(const Program *program, FILE *out) {
    Printer printer = {.arena = program->arena, .out = out};
    put(&printer, "program %s\n", program->name);
    FOR_EACH (var, program->globals) {
        if (is_library((*var)->module))
            continue;
        put(&printer, "var ");
        print_var(&printer, *var);
        put(&printer, "\n");
    }
    FOR_EACH (proc, program->procs)
        if (!is_library((*proc)->module))
            print_proc(&printer, *proc);
}
