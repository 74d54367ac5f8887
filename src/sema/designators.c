#include "sema/designators.h"

#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/hints.h"

enum { LONGEST_QUOTED = 40 };

// The last name in a designator.
static const char *last_name(const AstExpr *ast) {
    while (ast->kind == AST_INDEX || ast->kind == AST_DEREF)
        ast = ast->kind == AST_INDEX ? ast->index.base : ast->pointer;
    return ast->kind == AST_NAME     ? ast->name
           : ast->kind == AST_SELECT ? ast->select.name.text
                                     : "the array";
}

const char *describe_designator(Checker *c, const AstExpr *ast) {
    if (ast->kind == AST_NAME || ast->span.end - ast->span.start > LONGEST_QUOTED)
        return last_name(ast);
    return span_text(c->arena, ast->span);
}

// ---- Selections

// What a selection is made from. Where a constant is needed, that is the constant's value.
static Expr *check_selected(Checker *c, const AstExpr *ast) {
    Expr *base = check_expr(c, ast);
    if (!base || !type_is_aggregate(base->type) || expr_is_designator(base) ||
        base->kind == EXPR_STRING || (c->at.needs_constant && ast->kind != AST_CALL))
        return base;
    report_error(c->diagnostics, ast->span, "nothing can be selected from the result of a call");
    return HINT(c, "assign it to a variable first");
}

static Expr *constant_element(Checker *c, const Expr *array, Wide index) {
    Wide position = index - array->type->array.low->number;
    if (array->kind == EXPR_STRING)
        return expr_number(c->arena, &type_char,
                           position < (Wide)array->string.length
                               ? (unsigned char)array->string.bytes[position]
                               : 0);
    const AggregateItem *item = array->aggregate.items;
    for (; position >= (Wide)item->repeat; item++)
        position -= item->repeat;
    return expr_copy(c->arena, item->value);
}

static Expr *checked_subscript(Checker *c, const AstExpr *ast, const Type *array, Expr *index) {
    const Type *type = array->array.index;
    if (!same_ordinal_family(type, index->type))
        return ERROR(c, index->span, "a subscript of %s must be %s, but this is %s", last_name(ast),
                     type->kind == TYPE_WHOLE ? "a whole number" : describe_type(c, type),
                     describe_value(c, index));
    if (array->array.high->kind == EXPR_NUMBER && type != &type_longint && always_fits(index, type))
        return index;
    return range_checked(c, CHECK_INDEX, index, expr_copy(c->arena, array->array.low),
                         expr_copy(c->arena, array->array.high), type, last_name(ast));
}

Expr *check_index(Checker *c, const AstExpr *ast) {
    Expr *array = check_selected(c, ast->index.base);
    Expr *index = check_expr(c, ast->index.index);
    if (!array || !index)
        return NULL;
    array = as_string(c, array);
    if (array->type->kind != TYPE_ARRAY) {
        if (ast->index.base->kind == AST_INDEX)
            return ERROR(c, index->span, "%s has too many subscripts", last_name(ast));
        report_error(c->diagnostics, array->span, "%s is %s, not an array",
                     describe_designator(c, ast->index.base), describe_value(c, array));
        return array->type->kind == TYPE_POINTER ? HINT(c, "follow the pointer with ^ first")
                                                 : NULL;
    }
    index = checked_subscript(c, ast, array->type, index);
    if (!index)
        return NULL;
    const Expr *value = constant_value(c, array);
    if (c->at.needs_constant && index->kind == EXPR_NUMBER && !expr_is_designator(value))
        return constant_element(c, value, index->number);
    return expr_index(c->arena, array, index);
}

Expr *check_field(Checker *c, const AstExpr *ast) {
    Name name = ast->select.name;
    Expr *record = check_selected(c, ast->select.base);
    if (!record)
        return NULL;
    if (record->type->kind != TYPE_RECORD) {
        report_error(c->diagnostics, record->span, "%s is %s, not a record",
                     describe_designator(c, ast->select.base), describe_value(c, record));
        return record->type->kind == TYPE_POINTER
                   ? HINT(c, "follow the pointer first: ^.%s", name.text)
                   : NULL;
    }
    const Field *field = find_field(c, record->type, name.text);
    mention(c, name.span, MENTION_FIELD, field);
    if (!field) {
        report_error(c->diagnostics, name.span, "%s has no field '%s'",
                     record->type->name ? record->type->name : "this record", name.text);
        hint_at_field(c, record->type, name.text);
        return NULL;
    }
    const Expr *value = constant_value(c, record);
    if (c->at.needs_constant && value->kind == EXPR_AGGREGATE)
        FOR_EACH (item, value->aggregate)
            if (item->field == field)
                return expr_copy(c->arena, item->value);
    return expr_field(c->arena, record, field);
}

Expr *check_deref(Checker *c, const AstExpr *ast) {
    Expr *pointer = check_expr(c, ast->pointer);
    if (!pointer)
        return NULL;
    if (pointer->type->kind != TYPE_POINTER)
        return ERROR(c, ast->span, "%s is %s, not a pointer", describe_designator(c, ast->pointer),
                     describe_value(c, pointer));
    const Type *target = pointer_target(c, pointer->type, ast->span);
    if (!target)
        return NULL;
    if (is_address(c, pointer->type))
        note_address_use(c);
    Expr *place = expr_deref(c->arena, pointer, target);
    place->checked = true;
    return place;
}

// ---- Variables

static void report_changed_index(Checker *c, const AstExpr *ast, const Var *index) {
    const Frame *frame = map_get(&c->frames, index);
    if (frame && frame->forall->part) {
        report_error(c->diagnostics, ast->span, "'%s' is a coordinate, a constant in each node",
                     index->name);
    } else if (frame) {
        report_error(c->diagnostics, ast->span,
                     "'%s' is the index of a FORALL, a constant in each process", index->name);
        report_hint(c->diagnostics, "copy it to a variable of the FORALL's VAR section");
    } else {
        report_error(c->diagnostics, ast->span,
                     "'%s' controls a FOR, and cannot be changed inside it", index->name);
        report_hint(c->diagnostics, "use a WHILE loop, or another variable");
    }
}

Expr *require_variable(Checker *c, const AstExpr *ast, Expr *expr, const char *role) {
    if (!expr)
        return NULL;
    const Expr *root = designator_root(expr);
    // A conversion that has nothing to do gives its operand, which is still no variable.
    bool is_written_as_place =
        ast->kind == AST_CALL
            ? expr->kind == EXPR_DEREF && !expr->checked
            : (ast->kind >= AST_NAME && ast->kind <= AST_DEREF) || ast->kind == AST_OF;
    if (!is_written_as_place || !expr_is_designator(root) || is_constant(c, root))
        return ERROR(c, ast->span, "%s must be a variable, but this is %s", role,
                     root->kind == EXPR_PROC ? "a procedure"
                     : is_constant(c, root)  ? "a constant"
                                             : "an expression");
    if (root->kind == EXPR_VAR && root->var->kind == VAR_INDEX) {
        report_changed_index(c, ast, root->var);
        return NULL;
    }
    return expr;
}

Expr *check_variable(Checker *c, const AstExpr *ast, const char *role) {
    return require_variable(c, ast, check_expr(c, ast), role);
}

// ---- Evaluating once

Expr *pinned_value(Checker *c, Expr *value, const char *name, Pins *pins) {
    if (value->kind == EXPR_NUMBER || (value->kind == EXPR_VAR && value->var->kind == VAR_INDEX))
        return value;
    Var *var = var_new(c->arena, VAR_LOCAL, name, value->type);
    var->span = value->span;
    var->is_scratch = true;
    PUSH(c->arena, &pins->vars, var);
    Expr *use = placed(expr_var(c->arena, var), value->span);
    append(c, &pins->body, stmt_assign(c->arena, expr_copy(c->arena, use), value), MADE_UP);
    return use;
}

Expr *pin(Checker *c, Expr *designator, Pins *pins) {
    if (designator->kind == EXPR_FIELD) {
        pin(c, designator->field.record, pins);
    } else if (designator->kind == EXPR_INDEX) {
        pin(c, designator->index.array, pins);
        designator->index.index = pinned_value(c, designator->index.index, "subscript", pins);
    } else if (designator->kind == EXPR_DEREF) {
        designator->operand = pinned_value(c, designator->operand, "pointer", pins);
    }
    return designator;
}

void append_pinned(Checker *c, Body *out, Pins pins, Span span) {
    if (pins.vars.count > 0)
        append(c, out, stmt_block(c->arena, pins.vars, pins.body), span);
    else
        body_append(c->arena, out, pins.body);
}
