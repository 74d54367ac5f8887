// Array and structure constructors.
#include "sema/constants.h"
#include "sema/fortran/statements.h"

#include <string.h>

Value *vector_of(Translator *t, DataType type, Exprs elements) {
    Value shape = {
        .span = t->at.span, .rank = 1, .axes = {{whole(t, elements.count), whole(t, 1)}}};
    Expr *length =
        type.class == CLASS_CHARACTER ? expr_length(t->arena, elements.items[0]->type) : NULL;
    Value *vector = new_array(t, type, length, &shape);
    Expr *all =
        NEW(t->arena, Expr, EXPR_AGGREGATE, .type = vector->array->type, .span = t->at.span);
    FOR_EACH (element, elements) {
        *element = is_constant(t->checker, *element) ? *element : stable(t, *element);
        PUSH(t->arena, &all->aggregate,
             (AggregateItem){type.class == CLASS_INTEGER
                                 ? expr_convert(t->arena, vector->expr->type, *element)
                                 : *element,
                             .repeat = 1});
    }
    if (elements.count > 0)
        emit_assign(t, vector->array, all);
    vector->constants = elements;
    return as_result(t, vector);
}

// ---- Array constructors. The items are translated first, and each leaves a hole in the code. When
// their number and type are known, the holes are filled with the statements that store them.

typedef struct {
    Value *value;
    Stmt *hole;
} Item;

typedef struct {
    VEC(Item) items;
    DataType type;
    Expr *length; // of the texts
    bool is_typed, has_spec;
} Constructor;

static Stmt *leave_hole(Translator *t) {
    return emit(t, stmt_block(t->arena, (Vars){0}, (Body){0}));
}

static bool suits_constructor(Translator *t, Constructor *constructor, const Value *value) {
    if (!constructor->is_typed) {
        constructor->type = value->type;
        constructor->length = text_length(t, value);
        constructor->is_typed = true;
    }
    if (constructor->has_spec ? !is_assignable(constructor->type, value->type)
                              : !same_data_type(constructor->type, value->type) ||
                                    value->type.class == CLASS_SEMAPHORE)
        return ERROR(t, value->span, "this is %s, but the elements of this array are %s",
                     describe_operand(t, value), describe_data_type(t, constructor->type));
    return true;
}

// Gives how many elements the item adds, or NULL if only its run can tell.
static bool add_item(Translator *t, Constructor *constructor, const AstExpr *ast, Expr **count) {
    if (ast->kind != AST_IMPLIED_DO) {
        Value *value = translate_expr(t, ast);
        if (!value || !suits_constructor(t, constructor, value))
            return false;
        *count = size_of(t, value);
        PUSH(t->arena, &constructor->items, (Item){value, NULL});
        return true;
    }
    const AstImpliedDo *implied = ast->implied;
    Namespace *space = t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    Counting loop;
    bool is_good = begin_counting_apart(t, &loop, implied);
    Expr *each = whole(t, 0);
    FOR_EACH (item, implied->items) {
        Expr *own = NULL;
        is_good = is_good && add_item(t, constructor, *item, &own);
        if (is_good && !LAST(constructor->items).hole)
            LAST(constructor->items).hole = leave_hole(t);
        each = each && own && own->kind == EXPR_NUMBER ? shifted(t, each, own->number) : NULL;
    }
    end_counting(t, &loop);
    t->at.space = space->outer;
    *count = is_good && each ? product_of(t, at_least_zero(t, loop.trips), each) : NULL;
    return is_good;
}

// Without an array, the holes only count.
static void fill_holes(Translator *t, const Item *first, const Item *past, const Value *array,
                       Expr *next) {
    for (const Item *item = first; item < past; item++) {
        Body *outer = open_code(t);
        if (array) {
            Traversal traversal = begin_traversal(t, item->value);
            store_scalar(t, element_at(t, array, &next),
                         element_at(t, item->value, traversal.positions));
            emit_assign(t, next, shifted(t, next, 1));
            end_in_order(t, &traversal);
        } else {
            emit_assign(t, next, sum_of(t, next, size_of(t, item->value)));
        }
        item->hole->block.body = close_code(t, outer);
    }
}

// The loop itself is put off; what comes before it, such as its limits, is emitted.
static bool add_outermost_item(Translator *t, Constructor *constructor, const AstExpr *ast,
                               Body *loops, Expr **count) {
    size_t known = constructor->items.count;
    if (!add_item(t, constructor, ast, count))
        return false;
    Item *last = &LAST(constructor->items);
    if (!last->hole) {
        last->value = stable_value(t, last->value);
        last->hole = leave_hole(t);
    }
    Stmt *put_off = t->at.code->items[--t->at.code->count];
    PUSH(t->arena, loops, put_off);
    if (*count)
        return true;
    *count = new_local(t, "count", &type_longint);
    fill_holes(t, constructor->items.items + known, last + 1, NULL, *count);
    resume_code(t, copied_body(&(Copier){.translator = t}, body_of(t->arena, put_off)));
    return true;
}

static bool read_type_spec(Translator *t, const AstExpr *ast, Constructor *constructor) {
    static const char *const words[] = {[BASE_INTEGER] = "integer",
                                        [BASE_REAL] = "real",
                                        [BASE_COMPLEX] = "complex",
                                        [BASE_LOGICAL] = "logical",
                                        [BASE_CHARACTER] = "character"};
    AstTypeSpec spec = {BASE_DERIVED, ast->span, .selectors = {(AstExpr **)&ast, 1, 1}};
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (words[k] && is_word(ast->kind == AST_CALL ? ast->call.callee : ast, words[k]))
            spec =
                (AstTypeSpec){(BaseType)k, ast->span,
                              .selectors = ast->kind == AST_CALL ? ast->call.args : (AstExprs){0}};
    constructor->is_typed = constructor->has_spec = true;
    if (!translate_type_spec(t, &spec, &constructor->type))
        return false;
    if (constructor->type.class != CLASS_CHARACTER)
        return true;
    const AstExpr *length = length_in_spec(&spec);
    constructor->length =
        length ? translate_scalar(t, length, CLASS_INTEGER, "a length") : whole(t, 1);
    return constructor->length;
}

static bool is_plain(const Constructor *constructor, AstElements elements) {
    FOR_EACH (element, elements)
        if (element->value->kind == AST_IMPLIED_DO)
            return false;
    FOR_EACH (item, constructor->items)
        if (item->value->rank > 0)
            return false;
    return constructor->length ? constructor->length->kind == EXPR_NUMBER && elements.count > 0
                               : !has_allocatable_parts(constructor->type);
}

static Value *plain_vector(Translator *t, const Constructor *constructor) {
    Exprs elements = {0};
    FOR_EACH (item, constructor->items)
        PUSH(t->arena, &elements,
             constructor->length
                 ? fitted_text(t, item->value, at_least_zero(t, constructor->length))
                 : stored_form(t, converted(t, item->value, constructor->type), NULL));
    return vector_of(t, constructor->type, elements);
}

Value *translate_array_constructor(Translator *t, const AstExpr *ast) {
    Constructor constructor = {0};
    if (ast->constructor.type && !read_type_spec(t, ast->constructor.type, &constructor))
        return NULL;
    Body loops = {0};
    Expr *total = whole(t, 0);
    FOR_EACH (element, ast->constructor.elements) {
        Expr *count;
        if (!add_outermost_item(t, &constructor, element->value, &loops, &count))
            return NULL;
        if (element->value->kind == AST_IMPLIED_DO && constructor.length && !constructor.has_spec &&
            constructor.length->kind != EXPR_NUMBER)
            return ERROR(t, ast->span, "texts from an implied DO need a constant length");
        total = frozen(t, sum_of(t, total, count));
    }
    if (!constructor.is_typed)
        return ERROR(t, ast->span, "an empty array needs a type, as in [REAL ::]");
    if (is_plain(&constructor, ast->constructor.elements))
        return plain_vector(t, &constructor);
    Value shape = {.span = ast->span, .rank = 1, .axes = {{total, whole(t, 1)}}};
    Value *array = new_array(t, constructor.type, constructor.length, &shape);
    Item *items = constructor.items.items;
    if (items)
        fill_holes(t, items, items + constructor.items.count, array,
                   new_local(t, "next", &type_longint));
    resume_code(t, loops);
    return as_result(t, array);
}

// ---- Structure constructors

Value *translate_structure(Translator *t, Entity *type, const AstExpr *call) {
    const Derived *derived = resolve_derived(t, type);
    Actuals actuals = {0};
    if (!derived || !translate_actuals(t, call->call.args, &actuals))
        return NULL;
    Entities components = derived->components->entities;
    VEC(const char *) names = {0};
    FOR_EACH (component, components)
        PUSH(t->arena, &names, (*component)->name.text);
    Actual **given = match_actuals(t, actuals, names.items, names.count, type->spelling);
    if (!given)
        return NULL;
    Value *record = variable_value(t, type->type, new_local(t, "structure", derived->record));
    emit_default_values(t, record);
    for (size_t k = 0; k < components.count; k++) {
        Entity *component = components.items[k];
        bool has_default = component->initial || component->attributes & IS_ALLOCATABLE ||
                           (component->type.derived && component->type.derived->prototype);
        if (!given[k] && !has_default)
            return ERROR(t, call->span, "the component '%s' needs a value", component->spelling);
        if (given[k] && !emit_assignment_to(t, component_storage(t, record, component),
                                            given[k]->span, actual_value(t, given[k])))
            return NULL;
    }
    Body *outer = open_code(t);
    emit_release(t, record);
    defer_code(t, outer);
    return as_result(t, record);
}
