// DO loops. The text of a counting loop sees the IR's index. The variable itself follows that index
// unless other processes share it, and lowering drops those stores where nobody reads them.
#include "sema/loops.h"
#include "sema/conversions.h"
#include "sema/fortran/statements.h"

typedef struct {
    Value *from, *to, *step;
} Limits;

static Value *translate_limit(Translator *t, const AstExpr *ast) {
    Value *limit = require_scalar(t, translate_expr(t, ast), "a limit of a DO");
    if (limit && limit->type.class > CLASS_REAL)
        return ERROR(t, ast->span, "a limit of a DO must be INTEGER or REAL, but this is %s",
                     describe_operand(t, limit));
    return limit;
}

static bool translate_limits(Translator *t, const AstImpliedDo *ast, Limits *limits) {
    limits->from = translate_limit(t, ast->from);
    limits->to = translate_limit(t, ast->to);
    limits->step =
        ast->step ? translate_limit(t, ast->step) : scalar_value(t, default_integer, whole(t, 1));
    if (limits->step && is_whole_constant(limits->step->expr, 0))
        return ERROR(t, ast->step->span, "a step cannot be 0");
    return limits->from && limits->to && limits->step;
}

static Expr *real_trips(Translator *t, DataType type, Expr *from, Expr *to, Expr *step) {
    Expr *distance = operate(t, OP_ADD, operate(t, OP_SUBTRACT, to, from), step);
    Value *trips = scalar_value(t, type, operate(t, OP_DIVIDE, distance, step));
    return frozen(t, converted(t, trips, default_integer)->expr);
}

// `from + trips * step`, held to the type without a check.
static Expr *value_after(Translator *t, DataType type, Expr *from, Expr *step, Expr *trips) {
    const Type *stored = ir_type(t, type, NULL);
    if (type.class == CLASS_REAL)
        return operate(t, OP_ADD, from,
                       operate(t, OP_MULTIPLY, expr_convert(t->arena, stored, trips), step));
    Expr *value = sum_of(t, from, product_of(t, trips, step));
    value = operate(t, OP_MIN, value, whole(t, stored->ordinal.high));
    return expr_convert(t->arena, stored, operate(t, OP_MAX, value, whole(t, stored->ordinal.low)));
}

static Stmt *store_control(Translator *t, const Entity *variable, Expr *place, Expr *value) {
    Stmt *store = stmt_assign(t->arena, place, value);
    store->span = MADE_UP;
    const Subprogram *home = variable->home->owner;
    const Subprogram *here = t->at.space->owner;
    bool is_local = place->kind == EXPR_VAR && place->var->kind == VAR_LOCAL;
    bool may_be_shared = is_local ? home != here && home->usage.has_processes
                                  : t->has_processes && here->ast->kind >= UNIT_SUBROUTINE &&
                                        !(variable->attributes & IS_DUMMY);
    if (may_be_shared && !t->at.region)
        restrict_to_serial_code(t->checker, store);
    return store;
}

// `place` is NULL if the variable is not to follow.
static void open_loop(Translator *t, Counting *loop, Entity *variable, Limits limits, Expr *place) {
    DataType type = variable->type;
    const Type *stored = ir_type(t, type, NULL);
    Expr *step = frozen(t, with_type(t, limits.step, type)->expr);
    bool is_direct = step->kind == EXPR_NUMBER && step->number != 0;
    Expr *from = with_type(t, limits.from, type)->expr;
    Expr *to = with_type(t, limits.to, type)->expr;
    from = is_direct && place ? stable(t, from) : frozen(t, from);
    to = is_direct && place ? stable(t, to) : frozen(t, to);
    loop->trips = type.class == CLASS_REAL ? real_trips(t, type, from, to, step)
                                           : triplet_count(t, from, to, step);
    if (place)
        loop->last_store = store_control(
            t, variable, place,
            frozen(t, value_after(t, type, from, step, at_least_zero(t, loop->trips))));
    Var *index =
        var_new(t->arena, VAR_INDEX, variable->spelling, is_direct ? stored : &type_longint);
    index->span = t->at.span;
    loop->stmt =
        is_direct ? stmt_for(t->arena, index, from, to, (Body){0})
                  : stmt_for(t->arena, index, whole(t, 0), shifted(t, loop->trips, -1), (Body){0});
    loop->stmt->span = t->at.span;
    loop->stmt->count.step = is_direct ? step->number : 1;
    loop->stmt->checked = is_direct && !(always_fits(from, stored) && always_fits(to, stored));

    loop->outer = open_code(t);
    Expr *current = placed(expr_var(t->arena, index), t->at.span);
    if (!is_direct && type.class == CLASS_INTEGER)
        current =
            saved(t, expr_convert(t->arena, stored, sum_of(t, from, product_of(t, current, step))));
    else if (!is_direct)
        current = saved(t, value_after(t, type, from, step, current));
    if (place)
        PUSH(t->arena, t->at.code, store_control(t, variable, place, current));
    loop->variable = variable;
    loop->outer_value = variable->value;
    loop->outer_region = variable->value_region;
    variable->value = scalar_value(t, type, current);
    variable->value->entity = variable;
    variable->value_region = t->at.region;
}

static bool can_count(Translator *t, Entity *variable, Span span) {
    if (!resolve_type(t, variable))
        return false;
    if (variable->kind != ENTITY_VARIABLE || variable->dimensions.count ||
        variable->type.class > CLASS_REAL)
        return ERROR(t, span, "a DO needs a scalar INTEGER or REAL variable");
    if (variable->value &&
        (variable->value_region == t->at.region || variable->layout == STAGE_WAITING))
        return ERROR(t, span, "'%s' is an index here, so it cannot be changed", variable->spelling);
    return true;
}

// Each node counts with a variable of its own, which starts as the serial one.
static Entity *copy_for_node(Translator *t, Entity *serial) {
    Namespace *part = t->at.space;
    while (part->kind != SPACE_COUNTERS)
        part = part->outer;
    Entity *own = own_entity(t, part, serial->name);
    own->type = serial->type;
    own->typing = STAGE_DONE;
    const Storage *storage = storage_of(t, own);
    PUSH(t->arena, &part->entry,
         stmt_assign(t->arena, storage->base,
                     serial->value ? serial->value->expr : serial->storage->base));
    return own;
}

bool begin_counting(Translator *t, Counting *loop, const AstImpliedDo *ast) {
    Limits limits;
    Entity *variable = entity_named(t, ast->variable);
    bool is_good = translate_limits(t, ast, &limits);
    is_good &= can_count(t, variable, ast->variable.span);
    const Storage *storage = is_good ? storage_of(t, variable) : NULL;
    *loop = (Counting){0};
    if (!storage || (!variable->value &&
                     !require_changeable(t, whole_value(t, storage, ast->variable.span), "it"))) {
        loop->outer = open_code(t);
        return false;
    }
    if (t->at.part && t->at.region == t->at.part && variable->home->region != t->at.part &&
        variable->home->kind != SPACE_PART)
        variable = copy_for_node(t, variable);
    bool is_own = variable->home->kind == SPACE_PART ? t->at.region == t->at.part
                                                     : variable->home->region == t->at.region;
    bool follows = is_own || (t->at.sweep && t->at.sweep->sweep.kind == SWEEP_CONCURRENT);
    if (storage->base->kind == EXPR_VAR)
        map_put(t->arena, &t->counters, storage->base->var, variable);
    open_loop(t, loop, variable, limits, follows ? variable->storage->base : NULL);
    return true;
}

bool begin_counting_apart(Translator *t, Counting *loop, const AstImpliedDo *ast) {
    Limits limits;
    bool is_good = translate_limits(t, ast, &limits);
    Entity *variable =
        namesake_in(t, t->at.space, ast->variable, find_entity(t->at.space, ast->variable.text));
    *loop = (Counting){0};
    if (is_good && can_count(t, variable, ast->variable.span))
        open_loop(t, loop, variable, limits, NULL);
    else
        loop->outer = open_code(t);
    return loop->variable;
}

void end_counting(Translator *t, const Counting *loop) {
    Body body = close_code(t, loop->outer);
    if (!loop->variable) {
        resume_code(t, body);
        return;
    }
    loop->variable->value = loop->outer_value;
    loop->variable->value_region = loop->outer_region;
    loop->stmt->count.body = body;
    emit(t, loop->stmt);
    if (loop->last_store)
        PUSH(t->arena, t->at.code, loop->last_store);
}

static Body iteration(Translator *t, AstBody body) {
    Body code = translate_body(t, body);
    return labelled_block(t, t->at.construct->cycle, code);
}

// A condition that needs statements is tested inside a LOOP.
static void translate_while(Translator *t, const AstStmt *ast) {
    Body *outer = open_code(t);
    Expr *condition = ast->loop.condition ? translate_condition(t, ast->loop.condition) : NULL;
    Construct *construct = t->at.construct;
    if (condition && t->at.code->count == 0) {
        suspend_code(t, outer);
        emit(t, stmt_while(t->arena, condition, iteration(t, ast->loop.body)))->span = ast->span;
        return;
    }
    Label *label = NEW(t->arena, Label, "loop");
    if (condition)
        emit(t, stmt_if(t->arena, expr_not(t->arena, condition),
                        body_of(t->arena, exit_from(t, label)), (Body){0}));
    Body body = close_code(t, outer);
    construct->exit = label;
    body_append(t->arena, &body, iteration(t, ast->loop.body));
    construct->exit = NULL;
    emit(t, NEW(t->arena, Stmt, STMT_LOOP, .loop = {.body = body, .label = label}));
}

void translate_loop(Translator *t, const AstStmt *ast) {
    if (ast->kind != AST_FOR) {
        translate_while(t, ast);
        return;
    }
    const AstExpr *control = ast->count.control;
    Counting loop;
    begin_counting(t, &loop,
                   &(AstImpliedDo){.variable = {control->name, control->span},
                                   ast->count.from,
                                   ast->count.to,
                                   ast->count.step});
    resume_code(t, iteration(t, ast->count.body));
    end_counting(t, &loop);
}
