#include "interp/call.h"

#include "interp/evaluate.h"
#include "interp/execute.h"
#include "interp/foreign.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/value.h"
#include "interp/variables.h"
#include "ir/walk.h"

// Recursion ends when it has used half of the interpreter's own stack, or when it is deeper than
// the language promises and its variables take more than a large stack would hold. With four times
// as much it ends sooner, before it fills the memory.
enum { FEW_CALLS = 128, PROMISED_CALLS = 20000, LOCAL_BYTES_LIMIT = 512 * 1024 * 1024 };

typedef struct {
    const Group *group;
    const Expr *expr;
    Value *callees; // each is set to NIL once that member has made its call
    CallArgument *arguments;
    Value *results;
} Call;

// ---- Arguments

static void evaluate_argument(const Group *group, const Expr *call, size_t which,
                              CallArgument *argument) {
    const Expr *callee = call->call.callee;
    const Expr *expr = call->call.args.items[which];
    ParamTypes params = callee->type->proc.params;
    ParamType param = which < params.count ? params.items[which] : (ParamType){.type = expr->type};
    bool c_takes_address = callee->kind == EXPR_PROC && callee->proc->foreign &&
                           expr->type->kind == TYPE_ARRAY &&
                           (expr_is_designator(expr) || expr->kind == EXPR_STRING);
    *argument = (CallArgument){.expr = expr};
    if (param.by_reference || c_takes_address) {
        argument->values = evaluate_places(group, expr);
        argument->owners = column_new(group);
        for (size_t k = 0; k < group->count; k++)
            argument->owners[k].pointer = variable_owner(group, k, expr);
    } else {
        argument->values = evaluate_column(group, expr);
    }
    const Type *actual = expr->type;
    for (const Type *open = param.type; open->kind == TYPE_ARRAY && open->array.is_open;
         open = open->array.element, actual = actual->array.element) {
        Value *highs = variable_lengths(group, actual);
        for (size_t k = 0; k < group->count; k++)
            highs[k].whole--;
        POOL_PUSH(&group->machine->pool, &argument->highs, highs);
    }
}

static void free_argument(const Group *group, CallArgument *argument) {
    column_free(group, argument->values);
    column_free(group, argument->owners);
    FOR_EACH (highs, argument->highs)
        column_free(group, *highs);
    POOL_RELEASE(&group->machine->pool, argument->highs);
}

static void bind_argument(const Group *inside, size_t member, const Var *param,
                          const CallArgument *argument, size_t row) {
    if (param->kind == VAR_REFERENCE)
        variable_alias(inside, member, param, argument->values[row], argument->owners[row].pointer);
    else
        variable_define(inside, member, param, argument->values[row]);
    const Type *open = param->type;
    FOR_EACH (highs, argument->highs) {
        variable_define(inside, member, open->array.high->var, (*highs)[row]);
        open = open->array.element;
    }
}

// ---- Entering and leaving

static void check_stack(const Group *group, Span span) {
    const Machine *machine = group->machine;
    if (machine->stack_base - (const char *)__builtin_frame_address(0) > INTERP_STACK_SIZE / 2 ||
        (group->calls > PROMISED_CALLS && machine->local_bytes > LOCAL_BYTES_LIMIT) ||
        (group->calls > FEW_CALLS && machine->local_bytes / 4 > LOCAL_BYTES_LIMIT))
        member_fail(group, 0, span, "stack exhausted");
}

// A group inside a procedure, without members so far.
static Group entering(const Group *caller, const Proc *proc, const Expr *call) {
    Group inside = group_with_room(caller, caller->count);
    inside.proc = proc;
    inside.calls++;
    if (proc_in_library(proc) != proc_in_library(caller->proc)) {
        inside.library_call = proc_in_library(proc) ? call : NULL;
        inside.is_hidden = proc_in_library(proc);
    }
    return inside;
}

static bool encloses(const Proc *outer, const Proc *proc) {
    while (proc && proc->parent != outer)
        proc = proc->parent;
    return proc != NULL;
}

// Those of the caller's variables that a procedure can name.
static Binding *visible_in(const Proc *proc, Binding *bindings) {
    if (!proc->parent)
        return NULL;
    while (bindings && !encloses(bindings->proc, proc))
        bindings = bindings->outer;
    return bindings;
}

// Leaves each member's result in its process.
static void run_body(const Group *inside) {
    Group active = group_copy(inside);
    execute_body(&active, inside->proc->body);
    group_free(&active);
}

static void leave_procedure(const Group *inside, size_t member, Binding *callers_own) {
    variable_end(inside, member, visible_in(inside->proc, callers_own));
    inside->members[member]->bindings = callers_own;
    inside->members[member]->leaving = NULL;
}

Value call_from_outside(const Group *one, const Proc *proc, const Value *arguments) {
    Group inside = entering(one, proc, NULL);
    Process *process = inside.members[inside.count++] = one->members[0];
    Binding *own = process->bindings;
    process->bindings = NULL;
    for (size_t k = 0; k < proc->params.count; k++)
        if (proc->params.items[k]->kind == VAR_REFERENCE)
            variable_alias(&inside, 0, proc->params.items[k], arguments[k], one->task);
        else
            variable_define(&inside, 0, proc->params.items[k], arguments[k]);
    run_body(&inside);
    leave_procedure(&inside, 0, own);
    group_free(&inside);
    return process->result;
}

// ---- Subgroups. Each is the members, from `first` on, that call what that one calls.

static void call_procedure(const Call *call, size_t first) {
    const Group *group = call->group;
    const Proc *proc = call->callees[first].pointer;
    Group inside = entering(group, proc, call->expr);
    for (size_t k = first; k < group->count; k++) {
        if (call->callees[k].pointer != proc)
            continue;
        Process *process = inside.members[inside.count++] = group->members[k];
        call->results[k].pointer = process->bindings; // kept here until there is a result
        process->bindings = visible_in(proc, process->bindings);
        for (size_t which = 0; which < proc->params.count; which++)
            bind_argument(&inside, inside.count - 1, proc->params.items[which],
                          &call->arguments[which], k);
    }
    run_body(&inside);
    for (size_t k = first, member = 0; k < group->count; k++) {
        if (call->callees[k].pointer != proc)
            continue;
        leave_procedure(&inside, member++, call->results[k].pointer);
        call->results[k] = group->members[k]->result;
        call->callees[k].pointer = NULL;
    }
    group_free(&inside);
}

static void call_c_function(const Call *call, size_t first) {
    const Proc *proc = call->callees[first].pointer;
    for (size_t k = first; k < call->group->count; k++)
        if (call->callees[k].pointer == proc) {
            call->results[k] = foreign_call(call->group, k, proc, call->expr, call->arguments);
            call->callees[k].pointer = NULL;
        }
}

static void call_by_subgroups(const Call *call) {
    const Group *group = call->group;
    for (size_t k = 0; k < group->count; k++)
        if (!call->callees[k].pointer)
            member_fail(group, k, call->expr->span, "NIL is called");
    check_stack(group, call->expr->span);
    Split *split = call->expr->call.callee->kind == EXPR_PROC ? NULL : observe_split(group);
    for (size_t k = 0; k < group->count; k++) {
        const Proc *proc = call->callees[k].pointer;
        if (!proc)
            continue;
        observe_subgroup(split);
        (proc->foreign ? call_c_function : call_procedure)(call, k);
    }
    observe_join(split);
}

Value *call_evaluate(const Group *group, const Expr *expr) {
    Pool *pool = &group->machine->pool;
    size_t count = expr->call.args.count;
    Call call = {group, expr, evaluate_column(group, expr->call.callee),
                 pool_take(pool, count * sizeof(CallArgument)), column_new(group)};
    for (size_t which = 0; which < count; which++)
        evaluate_argument(group, expr, which, &call.arguments[which]);
    call_by_subgroups(&call);
    for (size_t which = 0; which < count; which++)
        free_argument(group, &call.arguments[which]);
    pool_give(pool, call.arguments, count * sizeof(CallArgument));
    column_free(group, call.callees);
    return call.results;
}
