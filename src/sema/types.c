#include "sema/types.h"

#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/expressions.h"

#include <string.h>

static const Type *build_type(Checker *c, const AstType *ast, bool may_be_dynamic);

static void remember(Checker *c, const AstType *ast, const Type *type) {
    map_put(c->arena, &c->type_of_text, ast, arena_copy(c->arena, &type, sizeof type));
}

// ---- Enumerations

static Symbols declare_members(Checker *c, const AstType *ast) {
    Type *type = NEW(c->arena, Type, .kind = TYPE_ENUM, .size = 4, .align = 4,
                     .ordinal.high = (Wide)ast->members.count - 1);
    Symbols members = {0};
    FOR_EACH (name, ast->members) {
        Symbol *member = declare(c, SYMBOL_CONST, *name);
        member->value = expr_number(c->arena, type, members.count);
        PUSH(c->arena, &members, member);
        PUSH(c->arena, &type->ordinal.members, name->text);
    }
    remember(c, ast, type);
    return members;
}

static void declare_enumerations_of_fields(Checker *c, AstFields fields) {
    FOR_EACH (field, fields) {
        declare_enumerations(c, (*field)->type);
        FOR_EACH (variant, (*field)->variants)
            declare_enumerations_of_fields(c, variant->fields);
    }
}

Symbols declare_enumerations(Checker *c, const AstType *ast) {
    switch (ast->kind) {
    case AST_ENUMERATION: return declare_members(c, ast);
    case AST_ARRAY:
        declare_enumerations(c, ast->array.index);
        declare_enumerations(c, ast->array.element);
        break;
    case AST_SET:
    case AST_POINTER: declare_enumerations(c, ast->element); break;
    case AST_RECORD: declare_enumerations_of_fields(c, ast->fields); break;
    case AST_NAMED_TYPE:
    case AST_SUBRANGE:
    case AST_OPEN_ARRAY:
    case AST_PROC_TYPE: break;
    }
    return (Symbols){0};
}

// ---- Names

const Type *as_type_name(Checker *c, const AstExpr *ast) {
    const Symbol *symbol = named_symbol(c, ast);
    return symbol && symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
}

const Type *check_type_name(Checker *c, const AstExpr *name) {
    const Symbol *symbol = named_symbol(c, name);
    if (!symbol)
        return ERROR(c, name->span, "expected the name of a type");
    if (symbol->kind == SYMBOL_TYPE)
        return symbol->type;
    if (symbol->kind != SYMBOL_INVALID)
        report_error(c->diagnostics, name->span, "'%s' is %s, not a type", symbol->name.text,
                     describe_symbol(symbol));
    return NULL;
}

static const Type *named_type(Checker *c, const AstType *ast, bool may_be_dynamic) {
    const Type *type = check_type_name(c, ast->name);
    if (!type || may_be_dynamic || !type_is_dynamic(type))
        return type;
    report_error(c->diagnostics, ast->span,
                 "%s has bounds computed at run time, so only variables can have it", type->name);
    return HINT(c, "a parameter can be an open array, such as ARRAY OF REAL");
}

// ---- Subranges

static Expr *check_bound(Checker *c, const AstExpr *ast) {
    Expr *bound = c->at.needs_constant ? check_constant(c, ast, "this bound") : check_expr(c, ast);
    return require_ordinal(c, bound, "a bound");
}

bool check_bounds(Checker *c, const AstType *range, Expr **low, Expr **high) {
    const Type *base = range->subrange.base ? check_type_name(c, range->subrange.base) : NULL;
    *low = check_bound(c, range->subrange.low);
    *high = check_bound(c, range->subrange.high);
    if (!*low || !*high || (range->subrange.base && !base))
        return false;
    const Type *wanted = base ? base : (*low)->type;
    const Expr *odd = same_ordinal_family(wanted, (*low)->type) ? *high : *low;
    if (same_ordinal_family(wanted, odd->type))
        return true;
    report_error(c->diagnostics, odd->span, "this bound is %s, but the range is of %s",
                 describe_value(c, odd), describe_type(c, type_base(wanted)));
    return false;
}

static bool holds(const Type *type, Wide low, Wide high) {
    return type->ordinal.low <= low && high <= type->ordinal.high;
}

static const Type *subrange_between(Checker *c, const AstType *ast, Expr *low, Expr *high) {
    if (low->number > high->number)
        return ERROR(c, ast->span, "the range [%s..%s] is empty",
                     describe_ordinal(c, low->type, low->number),
                     describe_ordinal(c, low->type, high->number));
    const Type *const wholes[] = {&type_cardinal, &type_integer, &type_longint, &type_longcard};
    const Type *base = type_base(low->type);
    if (ast->subrange.base)
        base = as_type_name(c, ast->subrange.base);
    else if (base->kind == TYPE_WHOLE)
        for (size_t k = COUNT_OF(wholes); k-- > 0;)
            base = holds(wholes[k], low->number, high->number) ? wholes[k] : base;
    if (!holds(base, low->number, high->number))
        return ERROR(c, ast->span, "this range does not lie inside %s", describe_type(c, base));
    return type_subrange(c->arena, base, low->number, high->number);
}

static const Type *constant_subrange(Checker *c, const AstType *ast) {
    Context around = c->at;
    Expr *low;
    Expr *high;
    c->at.needs_constant = true;
    bool is_good = check_bounds(c, ast, &low, &high);
    c->at = around;
    return is_good ? subrange_between(c, ast, low, high) : NULL;
}

static const Type *ordinal_type(Checker *c, const AstType *ast, const char *role) {
    const Type *type = check_type(c, ast);
    if (type && !type_is_ordinal(type))
        return ERROR(c, ast->span, "%s must be an ordinal type, not %s", role,
                     describe_type(c, type));
    return type;
}

// ---- Arrays and records

void add_contents(const Checker *c, Contents *contents, const Type *part) {
    const Contents *inner = map_get(&c->contents, part);
    if (inner && inner->depth >= contents->depth)
        contents->depth = inner->depth + 1;
    contents->has_semaphore |= holds_semaphore(c, part);
}

const Type *finish_aggregate(Checker *c, const Type *type, Contents contents, Span span) {
    bool is_array = type->kind == TYPE_ARRAY;
    if (contents.depth >= NESTING_LIMIT)
        return ERROR(c, span, "this is nested too deeply: the limit is %d levels", NESTING_LIMIT);
    if (!type_is_dynamic(type) &&
        (type->size > TYPE_SIZE_LIMIT || (is_array && type_length(type) > TYPE_SIZE_LIMIT)))
        return ERROR(c, span, "this %s is too large: the limit is 1 TiB",
                     is_array ? "array" : "record");
    map_put(c->arena, &c->contents, type, arena_copy(c->arena, &contents, sizeof contents));
    return type;
}

bool holds_semaphore(const Checker *c, const Type *type) {
    const Contents *contents = type_is_aggregate(type) ? map_get(&c->contents, type) : NULL;
    if (!contents && type->kind == TYPE_ARRAY) // a parameter, a string or a view
        return holds_semaphore(c, type->array.element);
    return contents ? contents->has_semaphore : type->kind == TYPE_SEMAPHORE;
}

typedef struct {
    const Type *index; // NULL after an error
    Expr *low, *high;
} Dimension;

static Dimension fixed_dimension(Checker *c, const Type *index, Span span) {
    if (index && index->ordinal.high > INT64_MAX)
        index = ERROR(c, span, "the bounds of an array must fit LONGINT");
    if (!index)
        return (Dimension){0};
    return (Dimension){index, expr_whole(c->arena, index->ordinal.low),
                       expr_whole(c->arena, index->ordinal.high)};
}

// Bounds are computed before the arrays of their block exist.
static bool is_premature(Expr *expr, void *checker) {
    Checker *c = checker;
    const Frame *frame = c->at.scope->frame;
    const char *name = NULL;
    if (expr->kind == EXPR_VAR && type_is_dynamic(expr->type) &&
        map_get(&c->frames, expr->var) == frame)
        name = expr->var->name;
    if (expr->kind == EXPR_PROC && expr->proc->parent == frame->routine->proc &&
        frame->routine->frame == frame)
        name = expr->proc->name;
    if (name)
        report_error(c->diagnostics, expr->span,
                     "a bound cannot use '%s', which is declared in the same block", name);
    return name;
}

static Expr *frozen_bound(Checker *c, Expr *bound, const char *name) {
    Span span = bound->span;
    Var *var = add_variable(c, name, &type_longint, span);
    var->is_scratch = true;
    Stmt *store = stmt_assign(c->arena, placed(expr_var(c->arena, var), span),
                              convert_ordinal(c, bound, &type_longint, NULL));
    append(c, &c->at.scope->frame->setup, store, MADE_UP);
    return expr_var(c->arena, var);
}

static Dimension local_dimension(Checker *c, const AstType *range) {
    Expr *low;
    Expr *high;
    Search premature = {.expr = is_premature, .context = c};
    if (!check_bounds(c, range, &low, &high) || search_expr(&premature, low) ||
        search_expr(&premature, high))
        return (Dimension){0};
    if (low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER && low->number <= high->number)
        return fixed_dimension(c, subrange_between(c, range, low, high), range->span);
    Dimension dimension = {.index = low->type->kind == TYPE_WHOLE ? &type_longint
                                                                  : type_base(low->type)};
    dimension.low = low->kind == EXPR_NUMBER && low->number <= INT64_MAX
                        ? expr_whole(c->arena, low->number)
                        : frozen_bound(c, low, "low");
    dimension.high = frozen_bound(c, high, "high");
    return dimension;
}

static Allocator check_allocator(Checker *c, Name name) {
    for (Allocator allocator = ALLOCATOR_LOCAL; allocator <= ALLOCATOR_CBLOCK; allocator++)
        if (name.text && strcmp(name.text, allocator_name(allocator)) == 0)
            return allocator;
    if (name.text) {
        report_error(c->diagnostics, name.span, "expected OF or an allocator, but found '%s'",
                     name.text);
        report_hint(c->diagnostics,
                    "the allocators are LOCAL, SPREAD, CYCLE, RANDOM, SBLOCK and CBLOCK");
    }
    return ALLOCATOR_NONE;
}

static const Type *array_type(Checker *c, const AstType *ast, bool may_be_dynamic) {
    const AstType *index = ast->array.index;
    Dimension dimension = may_be_dynamic && index->kind == AST_SUBRANGE
                              ? local_dimension(c, index)
                              : fixed_dimension(c, ordinal_type(c, index, "an index"), index->span);
    Allocator allocator = check_allocator(c, ast->array.allocator);
    const Type *element = build_type(c, ast->array.element, may_be_dynamic);
    if (!dimension.index || !element)
        return NULL;
    Type *type = type_array(c->arena, dimension.low, dimension.high, element);
    type->array.index = dimension.index;
    type->array.allocator = allocator;
    Contents contents = {0};
    add_contents(c, &contents, element);
    return finish_aggregate(c, type, contents, ast->span);
}

static const Type *open_array_type(Checker *c, const AstType *ast) {
    const Type *element = check_type(c, ast->element);
    if (!element)
        return NULL;
    Type *type = type_array(c->arena, expr_whole(c->arena, 0), NULL, element);
    type->array.is_open = true;
    return type;
}

// ---- Sets and procedures

static const Type *set_type(Checker *c, const AstType *ast) {
    const Type *element = ordinal_type(c, ast->element, "the element of a set");
    if (element && element->ordinal.high - element->ordinal.low >= SET_LIMIT)
        return ERROR(c, ast->span, "this set is too large: the limit is %d elements", SET_LIMIT);
    return element ? type_set(c->arena, element) : NULL;
}

const Type *check_signature(Checker *c, const AstSignature *ast) {
    Type *type = NEW(c->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8,
                     .proc.is_variadic = ast->is_variadic);
    FOR_EACH (group, ast->params) {
        ParamType param = {check_type(c, group->type), group->by_reference};
        if (param.type && !param.by_reference && holds_semaphore(c, param.type))
            param.type = ERROR(c, group->type->span,
                               "a semaphore cannot be copied, so this must be a VAR parameter");
        for (size_t k = 0; k == 0 || k < group->names.count; k++)
            PUSH(c->arena, &type->proc.params, param);
    }
    type->proc.result = ast->result ? check_type(c, ast->result) : NULL;
    return type;
}

bool signature_is_whole(const AstSignature *ast, const Type *type) {
    FOR_EACH (param, type->proc.params)
        if (!param->type)
            return false;
    return !ast->result || type->proc.result;
}

// ---- All types

static const Type *build_by_kind(Checker *c, const AstType *ast, bool may_be_dynamic) {
    switch (ast->kind) {
    case AST_NAMED_TYPE: return named_type(c, ast, may_be_dynamic);
    case AST_SUBRANGE: return constant_subrange(c, ast);
    case AST_ENUMERATION: return *(const Type **)map_get(&c->type_of_text, ast);
    case AST_ARRAY: return array_type(c, ast, may_be_dynamic);
    case AST_OPEN_ARRAY: return open_array_type(c, ast);
    case AST_RECORD: return check_record(c, ast);
    case AST_SET: return set_type(c, ast);
    case AST_POINTER: return check_pointer(c, ast);
    case AST_PROC_TYPE: break;
    }
    const Type *type = check_signature(c, ast->signature);
    return signature_is_whole(ast->signature, type) ? type : NULL;
}

static const Type *build_type(Checker *c, const AstType *ast, bool may_be_dynamic) {
    c->depth++;
    const Type *type = build_by_kind(c, ast, may_be_dynamic);
    c->depth--;
    return type;
}

const Type *check_type(Checker *c, const AstType *ast) {
    return build_type(c, ast, false);
}

const Type *check_variable_type(Checker *c, const AstType *ast) {
    if (!map_get(&c->type_of_text, ast))
        remember(c, ast, build_type(c, ast, c->at.scope->frame->routine != NULL));
    return *(const Type **)map_get(&c->type_of_text, ast);
}
