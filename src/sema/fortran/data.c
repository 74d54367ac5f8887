// DATA statements become assignments at the start of the program. Zeros need none.
#include "ir/walk.h"
#include "sema/fortran/statements.h"

#include <math.h>

enum { MOST_DATA_STEPS = 1000000, MOST_DATA_STORES = 20000 };

typedef struct {
    Translator *translator;
    const AstSpec *spec;
    size_t next; // of the values
    Value *value;
    Wide repeat; // how many more objects get that value
    size_t steps, stores;
} Cursor;

static bool is_zero(const Expr *expr) {
    return is_whole_constant(expr, 0) ||
           (expr->kind == EXPR_REAL && expr->real == 0 && !signbit(expr->real));
}

// False if there is no value left, or after an error.
static bool load_value(Cursor *cursor, Span object) {
    Translator *t = cursor->translator;
    AstElements values = cursor->spec->data.values;
    while (cursor->repeat <= 0) {
        if (cursor->next == values.count)
            return ERROR(t, object, "this DATA statement has more variables than values");
        const AstElement *ast = &values.items[cursor->next++];
        cursor->repeat = 1;
        if (ast->repeat && !require_whole_constant(t, translate_expr(t, ast->repeat),
                                                   "a repeat count", &cursor->repeat))
            return false;
        cursor->value = require_scalar(t, translate_expr(t, ast->value), "a value in DATA");
        if (!cursor->value)
            return false;
        if (cursor->value->entity && cursor->value->entity->kind == ENTITY_VARIABLE)
            return ERROR(t, ast->value->span, "a value in DATA must be a constant");
    }
    return true;
}

// The next value as the variable holds it, for at most *count elements; sets that to how many.
static Expr *take_values(Cursor *cursor, const Value *variable, Wide *count) {
    Translator *t = cursor->translator;
    if (!load_value(cursor, variable->span) || !check_assignable(t, variable, cursor->value))
        return NULL;
    *count = wide_min(*count, cursor->repeat);
    cursor->repeat -= *count;
    if (variable->type.class == CLASS_CHARACTER)
        return fitted_text(t, cursor->value, text_length(t, variable));
    return stored_form(t, converted(t, cursor->value, variable->type), NULL);
}

static bool fill_variable(Cursor *cursor, const Value *variable) {
    Translator *t = cursor->translator;
    Expr *size = size_of(t, variable);
    if (size->kind != EXPR_NUMBER)
        return ERROR(t, variable->span, "DATA needs a variable of constant size");
    Body copy_back = {0};
    Expr *target = variable->rank == 0 ? variable->expr
                                       : flat_view(t, contiguous_array(t, variable, &copy_back),
                                                   variable->rank, size);
    Expr *all = NEW(t->arena, Expr, EXPR_AGGREGATE, .type = target->type, .span = variable->span);
    bool is_needed = false;
    for (Wide left = size->number, count; (count = left) > 0; left -= count) {
        Expr *value = take_values(cursor, variable, &count);
        if (!value)
            return false;
        is_needed |= !is_zero(value);
        PUSH(t->arena, &all->aggregate, (AggregateItem){value, .repeat = (size_t)count});
    }
    if (is_needed && ++cursor->stores > MOST_DATA_STORES)
        return ERROR(t, variable->span, "one DATA statement sets at most %d single elements",
                     MOST_DATA_STORES);
    if (is_needed && variable->rank == 0)
        emit_assign(t, target, all->aggregate.items[0].value);
    else if (is_needed)
        emit_assign(t, target, all);
    resume_code(t, copy_back);
    return true;
}

static bool fill_objects(Cursor *cursor, AstExprs objects);

// A loop whose elements all get one value stays a loop.
static bool fill_by_loop(Cursor *cursor, const AstImpliedDo *ast, Entity *index,
                         const Wide *limits) {
    Translator *t = cursor->translator;
    Var *var = var_new(t->arena, VAR_INDEX, index->spelling, &type_longint);
    index->value = scalar_value(t, default_integer, expr_var(t->arena, var));
    Body *outer = open_code(t);
    Value *variable = translate_variable(t, ast->items.items[0], "what DATA sets");
    bool is_good = require_scalar(t, variable, "what a DATA loop sets") &&
                   emit_assignment(t, variable, cursor->value);
    Body body = close_code(t, outer);
    emit(t, stmt_for(t->arena, var, whole(t, limits[0]), whole(t, limits[1]), body))->count.step =
        limits[2];
    return is_good;
}

static bool fill_loop(Cursor *cursor, const AstExpr *loop) {
    Translator *t = cursor->translator;
    const AstImpliedDo *ast = loop->implied;
    const AstExpr *texts[] = {ast->from, ast->to, ast->step};
    Wide limits[] = {0, 0, 1};
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        if (texts[k] &&
            !require_whole_constant(t, translate_expr(t, texts[k]), "a limit in DATA", &limits[k]))
            return false;
    if (limits[2] == 0)
        return ERROR(t, ast->step->span, "a step cannot be 0");
    Wide trips = wide_max((limits[1] - limits[0] + limits[2]) / limits[2], 0);
    Namespace *space = t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    Entity *index = own_entity(t, space, ast->variable);
    bool is_good = trips == 0 || load_value(cursor, loop->span);
    if (is_good && trips > 1 && cursor->repeat >= trips && ast->items.count == 1 &&
        ast->items.items[0]->kind != AST_IMPLIED_DO) {
        is_good = fill_by_loop(cursor, ast, index, limits);
        cursor->repeat -= trips;
        trips = 0;
    }
    for (Wide k = 0; k < trips && is_good; k++) {
        index->value = scalar_value(t, default_integer, whole(t, limits[0] + k * limits[2]));
        is_good = ++cursor->steps > MOST_DATA_STEPS
                      ? ERROR(t, loop->span, "the loops of a DATA statement run at most %d times",
                              MOST_DATA_STEPS) != NULL
                      : fill_objects(cursor, ast->items);
    }
    t->at.space = space->outer;
    return is_good;
}

static bool fill_objects(Cursor *cursor, AstExprs objects) {
    Translator *t = cursor->translator;
    FOR_EACH (object, objects) {
        if ((*object)->kind == AST_IMPLIED_DO) {
            if (!fill_loop(cursor, *object))
                return false;
            continue;
        }
        const Value *variable = translate_variable(t, *object, "what DATA sets");
        if (!variable || !fill_variable(cursor, variable))
            return false;
    }
    return true;
}

void translate_data(Translator *t, const AstSpec *data) {
    Situation around = t->at;
    t->at.span = data->span;
    t->copies = 0;
    Body *outer = open_code(t);
    Cursor cursor = {t, .spec = data};
    if (fill_objects(&cursor, data->data.objects) &&
        (cursor.repeat > 0 || cursor.next < data->data.values.count))
        report_warning(t->diagnostics, data->span,
                       "this DATA statement has more values than variables");
    if (!add_to_startup(t, close_code(t, outer)))
        report_error(t->diagnostics, data->span, "the subscripts in DATA must be constants");
    t->at = around;
}
