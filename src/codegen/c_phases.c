// What a distributed program says to its runtime: the shapes of its arrays, and what each phase
// accesses.
#include "codegen/c_printer.h"

#include "ir/distribution.h"
#include "ir/walk.h"

enum { MOST_DIMENSIONS = 8 }; // of a ParShape

// ---- Arrays

static const char *shape(Printer *p, const Type *type) {
    static const char *const allocators[] = {"PAR_ANYWHERE", "PAR_LOCAL",  "PAR_SPREAD",
                                             "PAR_CYCLE",    "PAR_RANDOM", "PAR_SBLOCK",
                                             "PAR_CBLOCK"};
    if (!type)
        return "0";
    Text dimensions = {0};
    int rank = 0;
    for (; type->kind == TYPE_ARRAY && rank < MOST_DIMENSIONS; type = type->array.element)
        c_append(p, &dimensions, "%s{%s, %s}", rank++ ? ", " : "", c_length(p, type),
                 allocators[type->array.allocator]);
    return arena_format(p->arena, "&(ParShape){%s, %d, {%s}}", c_size(p, type), rank,
                        rank ? dimensions.items : "{0}");
}

const char *c_open_array(Printer *p, const Var *var) {
    const Type *type = var->type;
    bool follows = (var->is_scratch || var->is_expanded) && !type_has_allocator(type);
    const char *flags = !var->is_scratch ? (follows ? "PAR_ZEROED | PAR_FOLLOWS" : "PAR_ZEROED")
                        : follows        ? "PAR_FOLLOWS"
                                         : "0";
    const char *array = arena_format(p->arena, "par_open_array(%s, %s, %s, %s)", c_size(p, type),
                                     shape(p, type), flags, c_position(p, var->span));
    if (var->is_scratch || type_starts_as_zero(type))
        return array;
    return c_initialise(p, type,
                        arena_format(p->arena, "par_borrow_array(%s, PAR_TO_UPDATE)", array));
}

Code c_allocate_array(Printer *p, const Expr *call) {
    return c_code(p, BINDS_POSTFIX, C_OTHER, "par_open_array(%s, %s, PAR_ZEROED, %s)",
                  c_expr(p, call->intrinsic.args.items[0]).text, shape(p, call->intrinsic.shape),
                  c_position(p, call->span));
}

// ---- Phases

static void add_field(Printer *p, Text *text, const char *name, const Expr *value) {
    if (value)
        c_append(p, text, ", .%s = %s", name, c_expr(p, value).text);
}

static const char *subscript_text(Printer *p, const Subscript *subscript) {
    Text text = {0};
    c_append(p, &text, "{%s, %s, %s", c_expr(p, subscript->stride).text,
             c_expr(p, subscript->low).text, c_expr(p, subscript->high).text);
    add_field(p, &text, "from", subscript->from);
    add_field(p, &text, "to", subscript->to);
    for (int k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
        add_field(p, &text, arena_format(p->arena, "by[%d]", k), subscript->by[k]);
    add_field(p, &text, "divisor", subscript->divisor);
    if (subscript->modulus)
        c_append(p, &text, ", .is_wrapped = %d", subscript->truncates ? 2 : 1);
    add_field(p, &text, "modulus", subscript->modulus);
    add_field(p, &text, "shift", subscript->shift);
    if (subscript->least || subscript->most)
        c_append(p, &text, ", .is_clamped = 1, .least = %s, .most = %s",
                 subscript->least ? c_expr(p, subscript->least).text : "INT64_MIN",
                 subscript->most ? c_expr(p, subscript->most).text : "INT64_MAX");
    c_append(p, &text, "}");
    return text.items;
}

static const char *declare_counting(Printer *p, const Stmt *stmt) {
    const Type *type = stmt->combine.target->type;
    const char *name = c_new_name(p, "counting");
    c_line(p, "static const ParCounting %s = {%s, %s, %s, %s, %s};", name,
           c_number(p, type->ordinal.low).text, c_number(p, type->ordinal.high).text,
           type_base(type)->ordinal.low < 0 ? "false" : "true",
           stmt->checked ? c_string(p, c_subject(p, stmt->combine.target)) : "0",
           c_position(p, stmt->span));
    return name;
}

// Such a variable travels with the captures.
static bool is_captured_by_value(const Forall *forall, const Expr *base) {
    FOR_EACH (capture, forall->captures)
        if (capture->by_value && base->kind == EXPR_ADDRESS && base->operand->kind == EXPR_VAR &&
            base->operand->var == capture->var)
            return true;
    return false;
}

static void print_section(Printer *p, const Forall *forall, const Section *section,
                          const char *counting) {
    static const char *const roles[] = {"GUIDES", "READS", "MAY_STORE", "STORES",   "GATHERS",
                                        "PUTS",   "POSTS", "ADDS",      "INCLUDES", "EXCLUDES"};
    if (is_captured_by_value(forall, section->base)) {
        c_line(p, "{PAR_GUIDES},");
        return;
    }
    Text text = {0};
    c_append(p, &text, "{PAR_%s, %s, %zu, %s, %zu", roles[section->role],
             c_expr(p, section->base).text, section->offset,
             section->size ? c_expr(p, section->size).text : "-1", section->unit);
    if (section->claim)
        c_append(p, &text, ", .claim = %d", section->claim);
    if (section->stage)
        c_append(p, &text, ", .stage = %d", section->stage);
    if (section->after_leader)
        c_append(p, &text, ", .after_leader = %zu", section->after_leader);
    if (counting)
        c_append(p, &text, ", .counting = &%s", counting);
    add_field(p, &text, "extent", section->extent);
    add_field(p, &text, "stores", section->stores);
    if (section->subscripts.count == 0) {
        c_line(p, "%s},", text.items);
        return;
    }
    c_open(p, "%s, .rank = %zu, (ParSubscript[])", text.items, section->subscripts.count);
    FOR_EACH (subscript, section->subscripts)
        c_line(p, "%s,", subscript_text(p, subscript));
    p->function->depth--;
    c_line(p, "}},");
}

void c_start_phase(Printer *p, const Function *inner, const char *name, const char *captures) {
    const Distribution *distribution = inner->forall->distribution;
    size_t count = distribution->sections.count;
    size_t scope = c_begin_scope(p);
    c_line(p, "{");
    p->function->depth++;
    const char **countings = NEW_ARRAY(p->arena, const char *, count);
    for (size_t k = 0; k < count; k++)
        if (distribution->sections.items[k].counting)
            countings[k] = declare_counting(p, distribution->sections.items[k].counting);
    c_line(p, "static ParRoutes *par_routes;");
    c_open(p, "const ParAccess par_accesses[] =");
    for (size_t k = 0; k < count; k++)
        print_section(p, inner->forall, &distribution->sections.items[k], countings[k]);
    p->function->depth--;
    c_line(p, "};");
    Text collectives = {0};
    FOR_EACH (contribution, inner->contributions)
        c_append(p, &collectives, "{%s}, ", c_describe_contribution(p, contribution));
    c_line(p, "%s(&(ParPhase){&%s_plan, &par_routes, %s, par_accesses, %zu%s});",
           distribution->is_everywhere ? "par_run_everywhere"
           : distribution->stays_home  ? "par_run_at_home"
                                       : "par_phase",
           name, captures, count,
           collectives.count ? arena_format(p->arena, ", (ParCollective[]){%s}, %zu",
                                            collectives.items, inner->contributions.count)
                             : "");
    c_close(p);
    c_end_scope(p, scope);
}

void c_send_contribution(Printer *p, const Stmt *stmt) {
    const Expr *target = stmt->combine.target;
    const char *amount = c_as(p, C_WIDE, c_expr(p, stmt->combine.value)).text;
    if (target->type->kind == TYPE_SET)
        amount = arena_format(p->arena, "%s - (%s)", amount,
                              c_number(p, target->type->set.element->ordinal.low).text);
    c_line(p, "par_contribute(%s(%s), %zu, %s);", stmt->combine.op == COMBINE_DEC ? "-" : "",
           amount, stmt->combine.section - 1, c_address(p, target).text);
}
