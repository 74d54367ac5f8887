// OF, and the sections that may stand before it and in messages. Such a designator is checked like
// any other, once a made-up name stands for the node's variable and for each range.
#include "ir/walk.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/networks.h"
#include "sema/statements.h"

#include <string.h>

static const AstExpr *selected_from(const AstExpr *ast) {
    return ast->kind == AST_INDEX    ? ast->index.base
           : ast->kind == AST_SELECT ? ast->select.base
           : ast->kind == AST_DEREF  ? ast->pointer
           : ast->kind == AST_OF     ? ast->of.variable
                                     : NULL;
}

static bool has_range(const AstExpr *ast) {
    for (; ast; ast = selected_from(ast))
        if (ast->kind == AST_INDEX && ast->index.index->kind == AST_SECTION)
            return true;
    return false;
}

static bool is_of_all(const AstExpr *ast) {
    return ast->kind == AST_OF && ast->of.node->kind == AST_NAME &&
           strcmp(ast->of.node->name, "ALL") == 0;
}

// The name is not interned, so it hides nothing.
static AstExpr *stand_in(Checker *c, const char *text, Span span, Expr *value) {
    Name name = {arena_string(c->arena, text, strlen(text)), span};
    declare(c, value ? SYMBOL_FIELD : SYMBOL_INVALID, name)->value = value;
    return NEW(c->arena, AstExpr, .kind = AST_NAME, .span = span, .name = name.text);
}

// ---- Ranges

static Expr *pinned_bound(Checker *c, Expr *bound, Pins *pins) {
    return pinned_value(c, convert_ordinal(c, bound, &type_longint, NULL), "bound", pins);
}

static AstExpr *range_stand_in(Checker *c, const AstExpr *ast, Section *section) {
    AstType written = {.kind = AST_SUBRANGE,
                       .subrange = {NULL, ast->section.low, ast->section.high}};
    Expr *low;
    Expr *high;
    if (!check_bounds(c, &written, &low, &high))
        return stand_in(c, "", ast->span, NULL);
    SectionRange range = {var_new(c->arena, VAR_INDEX, "k", &type_longint),
                          .low = pinned_bound(c, low, &section->pins)};
    range.high = pinned_bound(c, high, &section->pins);
    PUSH(c->arena, &section->ranges, range);
    return stand_in(
        c, "", ast->span,
        expr_convert(c->arena, low->type->kind == TYPE_WHOLE ? &type_longint : type_base(low->type),
                     expr_var(c->arena, range.index)));
}

Stmt *range_loop(Checker *c, SectionRange range) {
    Stmt *loop = stmt_for(c->arena, range.index, expr_copy(c->arena, range.low),
                          expr_copy(c->arena, range.high), (Body){0});
    loop->span = MADE_UP;
    return loop;
}

// ---- OF

static Expr *node_place(Checker *c, const AstExpr *name, const AstExpr *of, Section *section) {
    Proc *proc = c->at.routine ? c->at.routine->proc : NULL;
    const Scope *nodes = proc && !c->at.needs_constant ? c->at.routine->node_scope : NULL;
    const Symbol *symbol = nodes && name->kind == AST_NAME ? scope_own(nodes, name->name) : NULL;
    mention(c, name->span, MENTION_SYMBOL, symbol);
    if (symbol && symbol->kind == SYMBOL_INVALID)
        return NULL;
    if (!symbol || symbol->kind != SYMBOL_VAR) {
        report_error(c->diagnostics, name->span, "'%s' is not a node variable",
                     span_text(c->arena, name->span));
        return HINT(c,
                    "OF needs one that an earlier PARBEGIN of this procedure or module declares");
    }
    if (!is_of_all(of))
        return net_place(c->nets, proc, symbol->var, check_coordinates(c, of->of.node), of->span);
    NetSweep sweep = net_sweep(c->nets, proc, symbol->var, of->span);
    section->sweep = sweep.loop;
    return sweep.place;
}

// A copy of the designator with the stand-ins. `of` is the OF behind it, if there is one.
static AstExpr *with_stand_ins(Checker *c, const AstExpr *ast, const AstExpr *of,
                               Section *section) {
    if (ast->kind == AST_OF)
        return with_stand_ins(c, ast->of.variable, ast, section);
    if (!selected_from(ast))
        return of ? stand_in(c, span_text(c->arena, ast->span), ast->span,
                             node_place(c, ast, of, section))
                  : (AstExpr *)ast;
    AstExpr *copy = arena_copy(c->arena, ast, sizeof *ast);
    *(ast->kind == AST_INDEX    ? &copy->index.base
      : ast->kind == AST_SELECT ? &copy->select.base
                                : &copy->pointer) =
        with_stand_ins(c, selected_from(ast), of, section);
    if (ast->kind == AST_INDEX && ast->index.index->kind == AST_SECTION)
        copy->index.index = range_stand_in(c, ast->index.index, section);
    return copy;
}

static bool varies(Expr *expr, void *context) {
    const Section *section = context;
    FOR_EACH (range, section->ranges)
        if (expr->kind == EXPR_VAR && expr->var == range->index)
            return true;
    return section->sweep && expr->kind == EXPR_VAR && expr->var == section->sweep->count.var;
}

// Pins the subscripts and pointers that are the same for all elements.
static void pin_fixed_parts(Checker *c, Expr *place, Section *section) {
    FOR_EACH_OPERAND (operand, place) {
        if (operand_is_place(place, operand_at))
            pin_fixed_parts(c, *operand, section);
        else if (!search_expr(&(Search){.expr = varies, .context = section}, *operand))
            *operand = pinned_value(c, *operand, "selector", &section->pins);
        else if (expr_is_designator(*operand))
            pin_fixed_parts(c, *operand, section);
    }
}

Section check_section(Checker *c, const AstExpr *ast, const char *role) {
    Section section = {0};
    Scope *around = c->at.scope;
    c->at.scope = scope_new(c);
    const AstExpr *plain = with_stand_ins(c, ast, NULL, &section);
    section.element = role ? check_variable(c, plain, role) : check_expr(c, plain);
    c->at.scope = around;
    if (section.element && (section.ranges.count > 0 || section.sweep))
        pin_fixed_parts(c, section.element, &section);
    return section;
}

Expr *check_of(Checker *c, const AstExpr *ast) {
    if (is_of_all(ast))
        return ERROR(c, ast->span, "OF ALL can only be assigned to");
    if (has_range(ast))
        return ERROR(c, ast->span, "a section with OF must be a whole side of an assignment");
    return check_section(c, ast, NULL).element;
}

// ---- Assignments. Each step goes inside the last, at `*hole`.

static void nest(Checker *c, Body **hole, Stmt *stmt) {
    append(c, *hole, stmt, MADE_UP);
    *hole = stmt_body(stmt, 0);
}

static Var *nested_variable(Checker *c, Body **hole, const Type *type) {
    Vars vars = {0};
    PUSH(c->arena, &vars, var_new(c->arena, VAR_LOCAL, "value", type));
    nest(c, hole, stmt_block(c->arena, vars, (Body){0}));
    return vars.items[0];
}

// The same shape, but no open array.
static const Type *closed(Checker *c, const Type *type) {
    if (!type_is_dynamic(type))
        return type;
    return type_array(c->arena, type->array.low, type->array.high, closed(c, type->array.element));
}

// A copy of the value, which no store to the target can change.
static Expr *gathered(Checker *c, Body **hole, Section source) {
    Arena *arena = c->arena;
    Span span = source.element->span;
    if (source.element->kind <= EXPR_PROC)
        return source.element;
    nest(c, hole, stmt_block(arena, source.pins.vars, source.pins.body));
    const Type *type = closed(c, source.element->type);
    for (size_t k = source.ranges.count; k-- > 0;)
        type = type_array(arena, source.ranges.items[k].low, source.ranges.items[k].high, type);
    Var *copy = nested_variable(c, hole, type);
    Body *inner = *hole;
    Expr *place = expr_var(arena, copy);
    FOR_EACH (range, source.ranges) {
        nest(c, &inner, range_loop(c, *range));
        place = expr_index(arena, place, expr_var(arena, range->index));
    }
    append(c, inner, stmt_assign(arena, place, source.element), MADE_UP);
    return placed(expr_var(arena, copy), span);
}

// A whole array that gets a section is a section too, so their bounds need not agree.
static void add_ranges(Checker *c, Section *target, size_t count) {
    Arena *arena = c->arena;
    pin_fixed_parts(c, target->element, target);
    while (target->ranges.count < count && target->element->type->kind == TYPE_ARRAY) {
        const Type *array = target->element->type;
        Var *index = var_new(arena, VAR_INDEX, "k", &type_longint);
        PUSH(arena, &target->ranges, (SectionRange){index, array->array.low, array->array.high});
        target->element = expr_index(arena, target->element, expr_var(arena, index));
    }
}

static void scatter(Checker *c, Body *hole, Section target, Expr *value, const AstStmt *ast) {
    Arena *arena = c->arena;
    const char *subject = span_text(arena, ast->assign.target->span);
    Span span = value->span;
    Body *before = hole;
    Body loops = {0};
    hole = &loops;
    if (target.sweep)
        nest(c, &hole, target.sweep);
    FOR_EACH (range, target.ranges) {
        const Type *array = value->type;
        if (array->kind != TYPE_ARRAY) {
            report_error(c->diagnostics, span, "%s needs an array with as many dimensions",
                         subject);
            return;
        }
        Expr *length = expr_extent(arena, range->low, range->high);
        Expr *check = range_checked(c, CHECK_LENGTH, placed(expr_length(arena, array), span),
                                    length, expr_copy(arena, length), &type_longint, subject);
        if (check->kind == EXPR_CHECK)
            append(c, before, stmt_eval(arena, check), MADE_UP);
        nest(c, &hole, range_loop(c, *range));
        Expr *offset =
            expr_minus(arena, expr_var(arena, range->index), expr_copy(arena, range->low));
        value =
            expr_index(arena, value, expr_plus(arena, offset, expr_copy(arena, array->array.low)));
    }
    assign_value(c, target.element, placed(value, span), subject, ast->span, hole);
    body_append(arena, before, loops);
}

bool check_node_assignment(Checker *c, const AstStmt *ast, Body *out) {
    const AstExpr *left = ast->assign.target;
    const AstExpr *right = ast->assign.value;
    bool has_of = left->kind == AST_OF || right->kind == AST_OF;
    if (!is_of_all(left) && !(has_of && (has_range(left) || has_range(right))))
        return false;
    Section target = check_section(c, left, "the target of an assignment");
    Section source = {0};
    if (has_range(right) && !is_of_all(right))
        source = check_section(c, right, NULL);
    else if (target.element)
        source.element = check_expr_for(c, right, target.element->type);
    if (!target.element || !source.element)
        return true;
    if (target.ranges.count < source.ranges.count)
        add_ranges(c, &target, source.ranges.count);
    nest(c, &out, stmt_block(c->arena, target.pins.vars, target.pins.body));
    Expr *value = gathered(c, &out, source);
    scatter(c, out, target, value, ast);
    return true;
}
