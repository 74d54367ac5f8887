#include "lower/sync/group_call.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sequence.h"
#include "lower/sync/inline.h"
#include "lower/sync/steps.h"

// A scalar value travels as it is. Anything else travels as an address, with its open bounds.
typedef struct {
    const Field *value;
    VEC(const Field *) highs;
} Argument;

struct GroupProc {
    Proc *proc;
    const Type *record;
    const Field *family, *position, *outputs, *identity, *result;
    VEC(Argument) arguments;
    Group group;
};

static bool travels_by_address(const Var *param) {
    return param->kind == VAR_REFERENCE || type_is_aggregate(param->type);
}

static const Field *add_field(Arena *arena, RecordMembers *members, const char *name,
                              const Type *type) {
    Field *field = NEW(arena, Field, .name = name, .type = type);
    PUSH(arena, members, (RecordMember){.field = field});
    return field;
}

static void design_record(Arena *arena, GroupProc *made, const Proc *callee) {
    RecordMembers members = {0};
    made->family = add_field(arena, &members, "family", &type_address);
    made->position = add_field(arena, &members, "position", &type_longint);
    made->outputs = add_field(arena, &members, "outputs", &type_address);
    made->identity = add_field(arena, &members, "identity",
                               type_array(arena, expr_whole(arena, 0),
                                          expr_whole(arena, IDENTITY_WORDS - 1), &type_longint));
    if (callee->type->proc.result)
        made->result = add_field(arena, &members, "result", callee->type->proc.result);
    FOR_EACH (param, callee->params) {
        const char *name = arena_format(arena, "%s_%zu", (*param)->name, made->arguments.count + 1);
        Argument argument = {
            .value = add_field(arena, &members, name,
                               travels_by_address(*param) ? &type_address : (*param)->type)};
        for (const Type *type = (*param)->type; type_is_open(type); type = type->array.element)
            PUSH(arena, &argument.highs,
                 add_field(arena, &members,
                           arena_format(arena, "%s_high%zu", name, argument.highs.count),
                           &type_longint));
        PUSH(arena, &made->arguments, argument);
    }
    Type *record = type_record(arena, members);
    record->name = arena_format(arena, "%sMember", callee->name);
    made->record = record;
}

static Expr *field_of(Arena *arena, const Expr *member, const Field *field) {
    return expr_field(arena, expr_copy(arena, member), field);
}

// ---- The procedure

static const Type *viewed_type(Arena *arena, const Type *type, const Expr *member,
                               const Field *const *highs, Saved *entry) {
    if (!type_is_open(type))
        return type;
    Expr *high = save_value(entry, "high", field_of(arena, member, *highs));
    return type_array(arena, expr_whole(arena, 0), high,
                      viewed_type(arena, type->array.element, member, highs + 1, entry));
}

static Stmt *call_for_member(Lowering *lowering, const GroupProc *made, Proc *callee,
                             const Expr *member, Span span) {
    Arena *arena = lowering->arena;
    Saved entry = {.arena = arena};
    Exprs args = {0};
    for (size_t k = 0; k < callee->params.count; k++) {
        const Var *param = callee->params.items[k];
        const Argument *argument = &made->arguments.items[k];
        Expr *arg = field_of(arena, member, argument->value);
        if (travels_by_address(param))
            arg = expr_deref(
                arena, arg, viewed_type(arena, param->type, member, argument->highs.items, &entry));
        PUSH(arena, &args, arg);
    }
    Expr *call = expr_call(arena, expr_proc(arena, callee), args);
    call->span = span;
    Var *result = made->result ? new_scratch(arena, "result", made->result->type) : NULL;
    PUSH(arena, &entry.body, inline_call(lowering, call, result));
    if (result) {
        PUSH(arena, &entry.vars, result);
        PUSH(arena, &entry.body,
             stmt_assign(arena, field_of(arena, member, made->result), expr_var(arena, result)));
    }
    return stmt_block(arena, entry.vars, entry.body);
}

static Type *open_array_of(Arena *arena, const Type *element, Expr *high) {
    Type *type = type_array(arena, expr_whole(arena, 0), high, element);
    type->array.is_open = true;
    return type;
}

static Proc *declare_proc(Arena *arena, const Proc *callee, const Type *record) {
    Var *high = var_new(arena, VAR_BOUND, "high", &type_longint);
    Type *signature = NEW(arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8);
    PUSH(arena, &signature->proc.params, (ParamType){open_array_of(arena, record, NULL), true});
    Proc *proc = NEW(arena, Proc, .name = arena_format(arena, "%sTogether", callee->name),
                     .type = signature, .span = callee->span);
    PUSH(arena, &proc->params,
         var_new(arena, VAR_REFERENCE, "members",
                 open_array_of(arena, record, expr_var(arena, high))));
    return proc;
}

static GroupProc *group_proc_for(Group *caller, const Expr *call) {
    Lockstep *lockstep = caller->lockstep;
    Proc *callee = call->call.callee->proc;
    GroupProc *made = map_get(&lockstep->group_procs, callee);
    if (made)
        return made;
    Arena *arena = caller->arena;
    made = NEW(arena, GroupProc, 0);
    map_put(arena, &lockstep->group_procs, callee, made);
    design_record(arena, made, callee);
    made->proc = declare_proc(arena, callee, made->record);
    made->proc->module = lockstep->lowering->program->main->module;
    PUSH(arena, &lockstep->new_procs, made->proc);

    Var *members = made->proc->params.items[0];
    Var *index = var_new(arena, VAR_INDEX, "member", &type_longint);
    Expr *member = expr_index(arena, expr_var(arena, members), expr_var(arena, index));
    Stmt *forall = NEW(arena, Stmt, .kind = STMT_FORALL, .span = call->span,
                       .forall = {.mode = FORALL_SYNC,
                                  .origin = caller->forall->forall.origin,
                                  .is_anonymous = true});
    PUSH(arena, &forall->forall.indices,
         (ForallIndex){index, expr_whole(arena, 0), expr_copy(arena, members->type->array.high)});
    forall->forall.body =
        body_of(arena, call_for_member(lockstep->lowering, made, callee, member, call->span));
    Member *listed = NEW(arena, Member, .position = field_of(arena, member, made->position),
                         .family = field_of(arena, member, made->family),
                         .outputs = field_of(arena, member, made->outputs),
                         .identity = field_of(arena, member, made->identity));
    made->group = (Group){lockstep, arena, forall, .listed = listed};
    made->proc->body = lower_group(&made->group);
    return made;
}

// ---- The call

static void fill(Builder *builder, const Expr *member, const Field *field, Expr *value) {
    Arena *arena = builder->group->arena;
    Node *step =
        add_step(builder, RUN_PARALLEL, stmt_assign(arena, field_of(arena, member, field), value));
    step->step.is_described = true; // each process has a record of its own
    add_hidden_use(step, designator_root(member)->operand, USE_READ);
}

static void pass_argument(Builder *builder, const Expr *member, const Var *param,
                          const Argument *argument, Expr *arg) {
    Arena *arena = builder->group->arena;
    if (!travels_by_address(param)) {
        fill(builder, member, argument->value, arg);
        return;
    }
    pin_private(builder->group, arg);
    fill(builder, member, argument->value, expr_address(arena, expr_copy(arena, arg)));
    const Type *type = arg->type;
    FOR_EACH (high, argument->highs) {
        fill(builder, member, *high,
             expr_minus(arena, expr_length(arena, type), expr_whole(arena, 1)));
        type = type->array.element;
    }
}

static void introduce(Builder *builder, const GroupProc *made, const Expr *member,
                      unsigned traits) {
    Arena *arena = builder->group->arena;
    const Member *self = &builder->level->level.member;
    fill(builder, member, made->family, family_of(builder));
    fill(builder, member, made->position, expr_copy(arena, self->position));
    if (traits & TRAIT_PRINTS)
        fill(builder, member, made->outputs, expr_copy(arena, self->outputs));
    Expr *save =
        expr_intrinsic(arena, INTRINSIC_SAVE_IDENTITY, field_of(arena, member, made->identity));
    Node *step = add_step(builder, RUN_PARALLEL, stmt_eval(arena, save));
    step->step.is_described = true;
    add_hidden_use(step, designator_root(member)->operand, USE_READ);
}

// Gives each active process a record in a new list, and returns a process's own.
static Expr *enlist(Builder *builder, const GroupProc *made, Var *count, Span span) {
    Arena *arena = builder->group->arena;
    Var *list = add_scratch(builder, NULL, "members", &type_address);
    Var *seat = add_scratch(builder, builder->level, "seat", &type_longint);
    Body take_seat = body_of(arena, stmt_set(arena, seat, expr_var(arena, count)));
    PUSH(arena, &take_seat,
         stmt_set(arena, count, expr_plus(arena, expr_var(arena, count), expr_whole(arena, 1))));
    Expr *memory =
        expr_intrinsic(arena, INTRINSIC_ALLOCATE,
                       expr_times(arena, expr_var(arena, count), expr_size(arena, made->record)));
    memory->span = span;
    add_step(builder, RUN_ONCE, stmt_set(arena, count, expr_whole(arena, 0)));
    add_step(builder, RUN_ORDERED, stmt_block(arena, (Vars){0}, take_seat))->stmt->span = span;
    add_step(builder, RUN_ONCE, stmt_set(arena, list, memory));

    Expr *high = expr_minus(arena, expr_var(arena, count), expr_whole(arena, 1));
    Expr *members = expr_deref(arena, expr_var(arena, list),
                               type_array(arena, expr_whole(arena, 0), high, made->record));
    return expr_index(arena, members, expr_var(arena, seat));
}

// A string has no address of its own in the notation.
static void give_strings_a_place(Builder *builder, Expr *call) {
    Arena *arena = builder->group->arena;
    FOR_EACH (arg, call->call.args) {
        if ((*arg)->kind != EXPR_STRING)
            continue;
        Var *text = add_scratch(builder, NULL, "text", (*arg)->type);
        add_step(builder, RUN_ONCE, stmt_set(arena, text, *arg));
        *arg = expr_var(arena, text);
    }
}

void add_group_call(Builder *builder, Stmt *stmt) {
    Group *group = builder->group;
    Arena *arena = group->arena;
    Expr *call = stmt_call(stmt);
    const Proc *callee = call->call.callee->proc;
    GroupProc *made = group_proc_for(group, call);
    PUSH(arena, &group->callees, made);
    give_strings_a_place(builder, call);

    Var *count = add_scratch(builder, NULL, "count", &type_longint);
    Expr *member = enlist(builder, made, count, call->span);
    Expr *members = member->index.array;
    introduce(builder, made, member, call_traits(group->lockstep->lowering->effects, call));
    for (size_t k = 0; k < callee->params.count; k++)
        pass_argument(builder, member, callee->params.items[k], &made->arguments.items[k],
                      call->call.args.items[k]);

    Exprs args = {0};
    PUSH(arena, &args, expr_copy(arena, members));
    Expr *together = expr_call(arena, expr_proc(arena, made->proc), args);
    together->span = call->span;
    Expr *anyone = expr_binary(arena, OP_GREATER, expr_var(arena, count), expr_whole(arena, 0));
    anyone->span = call->span;
    Node *step =
        add_step(builder, RUN_ONCE,
                 stmt_if(arena, anyone, body_of(arena, stmt_eval(arena, together)), (Body){0}));
    step->step.is_described = step->step.needs_processes = step->step.is_phase = true;
    footprint_add_call(&step->step.footprint, call, builder->scope);
    add_hidden_use(step, members->operand, USE_WRITE);

    if (made->result)
        add_step(builder, RUN_PARALLEL,
                 stmt_assign(arena, stmt->assign.target, field_of(arena, member, made->result)));
    Expr *release = expr_intrinsic(arena, INTRINSIC_FREE, expr_copy(arena, members->operand));
    step = add_step(builder, RUN_ONCE, stmt_eval(arena, release));
    step->step.is_described = true;
    add_hidden_use(step, members->operand, USE_WRITE);
    add_hidden_use(step, members, USE_WRITE); // or the pointer alone might be read in time
}

static void report_callees(Group *group, const Group *caller, Map *seen) {
    FOR_EACH (callee, caller->callees) {
        if (map_get(seen, *callee))
            continue;
        map_put(group->arena, seen, *callee, *callee);
        report_merge(group->arena, &group->report, &(*callee)->group.report);
        report_callees(group, &(*callee)->group, seen);
    }
}

void report_group_procs(Group *group) {
    report_callees(group, group, &(Map){0});
}
