// A FORALL becomes a struct of captures, a function over a range of positions, a plan that
// describes both to the runtime, and a call that starts the processes.
#include "codegen/c_printer.h"

#include "ir/visits.h"
#include "ir/walk.h"

#include <string.h>

// A variable of the parent, as a member of the struct.
typedef struct {
    const Var *var;
    Access outer;
    bool by_value;
} Captured;

typedef struct {
    Printer *printer;
    const Stmt *stmt;
    const Forall *forall;
    const char *name; // of the struct and of the function
    VEC(Captured) captured;
    Map seen;
} Outline;

// ---- Captures

static void capture(Outline *outline, const Var *var, bool by_value);

static bool capture_bound(Expr *expr, void *context) {
    if (expr->kind == EXPR_VAR && expr->var->kind != VAR_GLOBAL)
        capture(context, expr->var, !type_is_aggregate(expr->var->type));
    return false;
}

// The bounds of an array come before it, as its declaration needs them.
static void capture(Outline *outline, const Var *var, bool by_value) {
    Printer *p = outline->printer;
    if (map_get(&outline->seen, var))
        return;
    map_put(p->arena, &outline->seen, var, var);
    Search search = {.expr = capture_bound, .context = outline, .into_types = true};
    for (const Type *type = var->type; type_is_dynamic(type); type = type->array.element) {
        search_expr(&search, type->array.low);
        search_expr(&search, type->array.high);
    }
    by_value |= var->kind == VAR_INDEX || var->kind == VAR_BOUND;
    PUSH(p->arena, &outline->captured, (Captured){var, c_access(p, var), by_value});
}

static const char *declare_captured(Printer *p, const Captured *captured) {
    const Type *type = captured->var->type;
    const char *name = captured->outer.name;
    if (!captured->by_value)
        return c_declare_pointer(p, type, name);
    if (captured->outer.whole == c_whole_of(type))
        return c_declare(p, type, name);
    return arena_format(p->arena, "%s %s", c_whole_name(captured->outer.whole), name);
}

static void print_struct(const Outline *outline) {
    Printer *p = outline->printer;
    c_open(p, "struct %s", outline->name);
    c_line(p, "ParRange par_ranges[%zu];", outline->forall->indices.count);
    FOR_EACH (captured, outline->captured) {
        const Type *type = captured->var->type;
        if (type->kind == TYPE_ARRAY && type_is_dynamic(type->array.element))
            c_line(p, "void *%s;", captured->outer.name);
        else
            c_line(p, "%s;", declare_captured(p, captured));
    }
    p->function->depth--;
    c_line(p, "};");
}

static void unpack_captures(const Outline *outline) {
    Printer *p = outline->printer;
    if (outline->captured.count)
        c_line(p, "const struct %s *par_outer = par_work->captures;", outline->name);
    FOR_EACH (captured, outline->captured) {
        Access access = captured->outer;
        access.is_pointer = !captured->by_value && captured->var->type->kind != TYPE_ARRAY;
        c_line(p, "%s = par_outer->%s;", declare_captured(p, captured), access.name);
        c_bind(p, captured->var, access);
    }
}

// ---- The function

static void declare_index(Printer *p, const Var *var, const char *value) {
    const char *name = c_new_name(p, var->name);
    c_bind(p, var, (Access){.name = name, .whole = C_INT64});
    c_line(p, "const int64_t %s = %s;", name, value);
}

static void print_strips(Printer *p, const Forall *forall) {
    size_t rank = forall->indices.count;
    c_open(p, "PAR_STRIPS(par_strip, par_work, %zu)", rank);
    for (size_t k = 0; k + 1 < rank; k++)
        declare_index(
            p, forall->indices.items[k].var,
            arena_format(p->arena, "par_row_index(par_work, %zu, par_strip.row, %zu)", rank, k));
    declare_index(p, forall->first, "par_strip.first");
    declare_index(p, forall->last, "par_strip.last");
    c_scope(p, forall->body);
    c_close(p);
}

// Most such FORALLs run as a plain loop in their parent, whose bounds the C compiler can then use.
static bool is_recursive_leaf(const Outline *outline) {
    return outline->printer->function->proc->checks_stack &&
           !search_body(&(Search){.stmt = finds_forall}, outline->forall->body);
}

static void print_function(const Outline *outline) {
    Printer *p = outline->printer;
    const Forall *forall = outline->forall;
    size_t scope = c_begin_scope(p);
    c_locate(p, outline->stmt->span);
    c_open(p, "static %svoid %s(const ParWork *par_work)",
           is_recursive_leaf(outline) ? "inline " : "", outline->name);
    unpack_captures(outline);
    c_begin_contributions(p);
    if (forall->indices.count > 1) {
        print_strips(p, forall);
    } else {
        declare_index(p, forall->first, "par_first(par_work)");
        declare_index(p, forall->last, "par_last(par_work)");
        c_scope(p, forall->body);
    }
    c_end_contributions(p);
    c_close(p);
    c_end_scope(p, scope);
}

// ---- The plan

// A message shows an index as the program would write it.
static const char *describe_index(Printer *p, const Var *var) {
    const Type *base = type_base(var->type);
    const char *kind = base->kind == TYPE_CHAR      ? "PAR_CHARACTER"
                       : base->kind == TYPE_BOOLEAN ? "PAR_NAMED, \"FALSE TRUE\""
                                                    : "PAR_NUMBER";
    if (base->kind == TYPE_ENUM) {
        Text members = {0};
        FOR_EACH (member, base->ordinal.members)
            c_append(p, &members, "%s%s", members.count ? " " : "", *member);
        kind = arena_format(p->arena, "PAR_NAMED, %s", c_quote(p, members.items, members.count));
    }
    return arena_format(p->arena, "{%s, %s}", c_string(p, var->name), kind);
}

static void print_plan(const Outline *outline, const char *site) {
    static const char *const schedules[] = {"PAR_BLOCKS", "PAR_CYCLIC", "PAR_DYNAMIC",
                                            "PAR_ORDERED"};
    Printer *p = outline->printer;
    const Forall *forall = outline->forall;
    c_open(p, "static const ParPlan %s_plan =", outline->name);
    c_line(p, ".body = %s, .site = %s, .rank = %zu, .captures_size = sizeof(struct %s),",
           outline->name, site, forall->indices.count, outline->name);
    if (p->function->names_processes) {
        Text list = {0};
        FOR_EACH (index, forall->indices)
            c_append(p, &list, "%s%s", list.count ? ", " : "", describe_index(p, index->var));
        c_line(p, ".indices = (const ParIndex[]){%s},", list.items);
    }
    c_line(p, ".schedule = %s, .cost = %s,%s%s",
           forall->mode == FORALL_ORDERED ? "PAR_ORDERED" : schedules[forall->schedule],
           c_number(p, forall->cost).text, forall->may_wait ? " .may_wait = true," : "",
           forall->prints ? " .prints = true," : "");
    if (forall->goes_down_columns)
        c_line(p, ".goes_down_columns = true,");
    if (forall->least_run)
        c_line(p, ".least_run = %s,", c_number(p, forall->least_run).text);
    p->function->depth--;
    c_line(p, "};");
}

// ---- The start

static const char *captures_value(const Outline *outline) {
    Printer *p = outline->printer;
    Text text = {0};
    c_append(p, &text, "&(struct %s){{", outline->name);
    FOR_EACH (index, outline->forall->indices)
        c_append(p, &text, "%spar_range(%s, %s)",
                 index == outline->forall->indices.items ? "" : ", ", c_expr(p, index->low).text,
                 c_expr(p, index->high).text);
    c_append(p, &text, "}");
    FOR_EACH (captured, outline->captured) {
        bool has_address = captured->outer.is_pointer || captured->var->type->kind == TYPE_ARRAY;
        const char *prefix = captured->by_value ? (has_address ? "*" : "") : has_address ? "" : "&";
        c_append(p, &text, ", %s%s", prefix, captured->outer.name);
    }
    c_append(p, &text, "}");
    return text.items;
}

// Whether the current function is certain not to run in a process.
static bool is_serial_code(const Printer *p) {
    return p->function->proc == p->program->main && !p->function->forall;
}

static void print_start(const Outline *outline, const Function *inner) {
    Printer *p = outline->printer;
    if (outline->forall->distribution) {
        c_start_phase(p, inner, outline->name, captures_value(outline));
        return;
    }
    if (inner->contributions.count == 0) {
        const Forall *forall = outline->forall;
        bool is_light = !is_serial_code(p) && forall->indices.count == 1 && !forall->may_wait &&
                        !forall->prints;
        c_line(p, "%s(&%s_plan, %s);", is_light ? "PAR_NESTED_FORALL" : "par_forall", outline->name,
               captures_value(outline));
        return;
    }
    c_open(p, "par_forall_collect(&%s_plan, %s, (ParCollective[])", outline->name,
           captures_value(outline));
    FOR_EACH (contribution, inner->contributions)
        c_line(p, "{%s},", c_describe_contribution(p, contribution));
    p->function->depth--;
    c_line(p, "}, %zu);", inner->contributions.count);
}

static bool may_combine(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_COMBINE && stmt->combine.atomic && stmt->checked;
}

// Totals in the parent's own variables are complete now, and the variables may not outlive it.
static void settle_totals(const Outline *outline) {
    Printer *p = outline->printer;
    const Function *parent = p->function;
    if (is_serial_code(p) ||
        !search_body(&(Search){.stmt = may_combine, .expr = finds_call}, outline->forall->body))
        return;
    FOR_EACH (captured, outline->captured) {
        const Var *var = captured->var;
        const Type *element = type_innermost(var->type);
        bool is_own = var->kind != VAR_REFERENCE && !map_get(&parent->inherited, var) &&
                      !(var->kind == VAR_VALUE && type_is_aggregate(var->type));
        if (is_own && !captured->by_value &&
            (type_is_ordinal(element) || element->kind == TYPE_RECORD))
            c_line(p, "par_settle(%s%s, %s);",
                   captured->outer.is_pointer || var->type->kind == TYPE_ARRAY ? "" : "&",
                   captured->outer.name, c_size(p, var->type));
    }
}

// Named after its line. Each phase of a FORALL, and each copy of it, gets a number.
static const char *outline_name(Printer *p, Span span) {
    const char *line = arena_format(p->arena, "line_%d", span_position(span).line);
    return arena_format(p->arena, "forall_%s",
                        c_name_among(p, &p->foralls, line) + strlen("line_"));
}

void c_forall(Printer *p, const Stmt *stmt) {
    const Forall *forall = &stmt->forall;
    Span span = forall->origin ? forall->origin->span : stmt->span;
    Outline outline = {.printer = p, .stmt = stmt, .forall = forall, .name = outline_name(p, span)};
    FOR_EACH (item, forall->captures)
        capture(&outline, item->var, item->by_value);
    const char *site = c_position(p, span);

    bool in_library = span.source && span.source->in_library;
    Function *inner = NEW(p->arena, Function, .proc = p->function->proc, .forall = forall,
                          .user_span = p->function->user_span, .inherited = outline.seen,
                          .names_processes = !forall->is_anonymous && !in_library);
    Function *outer = c_begin_function(p, inner);
    print_struct(&outline);
    print_function(&outline);
    print_plan(&outline, site);
    c_end_function(p, outer);

    print_start(&outline, inner);
    settle_totals(&outline);
}
