#include "interp/observe.h"

#include "interp/cost.h"
#include "interp/model.h"
#include "interp/races.h"
#include "interp/recorder.h"
#include "interp/rehearsal.h"
#include "interp/task.h"
#include "interp/trace.h"
#include "ir/walk.h"

#include <stdio.h>

typedef struct Observer {
    Cost *cost; // also numbers the steps of a trace
    ModelCheck model;
    RaceLog *race_log;
    Races *races; // while an IN PARALLEL runs
    Rehearsals rehearsals;
    Recorder *recorder;
    bool traces_stores; // the latest step is in the trace
} Observer;

struct Fork {
    Machine *machine;
    Task *parent;
    Effort children;
    StrandFamily *family;
};

const char *access_verb(AccessKind kind) {
    static const char *const verbs[] = {"reads", "stores to", "adds to", "includes in",
                                        "excludes from"};
    return verbs[kind];
}

void observe_begin(const Group *serial) {
    Machine *machine = serial->machine;
    const InterpOptions *options = machine->options;
    bool counts_steps = options->cost || options->trace || options->recording;
    if (!options->races && !options->model && !counts_steps)
        return;
    machine->observer =
        NEW(machine->arena, Observer, .cost = counts_steps ? cost_create(machine) : NULL,
            .race_log = options->races ? race_log_create(machine) : NULL,
            .recorder = options->recording ? recorder_create(serial, options->recording) : NULL);
}

// NULL if nobody records.
static Recorder *recorder_of(const Machine *machine) {
    return machine->observer && !machine->rehearsal ? machine->observer->recorder : NULL;
}

bool observe_finish(Machine *machine) {
    Observer *observer = machine->observer;
    if (!observer)
        return false;
    fflush(stdout);
    if (observer->recorder)
        record_end(observer->recorder);
    if (machine->options->cost)
        cost_print(observer->cost);
    races_destroy(observer->races);
    size_t violations = observer->model.violations;
    if (violations > 0)
        fprintf(stderr, "parc: found %zu violation%s of the model\n", violations,
                violations == 1 ? "" : "s");
    bool has_races = observer->race_log && race_log_close(observer->race_log);
    return has_races || violations > 0;
}

// ---- Steps and accesses

// Statements that the checker adds have no span. A call of the user's own procedure costs what
// its body does, and one of the library or of C is one step.
static bool is_step(const Group *group, const Stmt *stmt) {
    if (group->is_hidden || !stmt->span.source)
        return false;
    if (stmt->kind != STMT_EVAL || stmt->value->kind != EXPR_CALL)
        return true;
    const Expr *callee = stmt->value->call.callee;
    return callee->kind == EXPR_PROC && !callee->proc->is_initialiser &&
           (callee->proc->foreign || proc_in_library(callee->proc));
}

void observe_statement(const Group *group) {
    if (recorder_of(group->machine))
        record_statement(recorder_of(group->machine), group);
}

void observe_step(const Group *group, const Stmt *stmt, Span span) {
    Machine *machine = group->machine;
    if (!machine->observer->cost || machine->rehearsal)
        return;
    bool counts = is_step(group, stmt);
    if (counts)
        cost_step(machine->observer->cost, group);
    machine->observer->traces_stores = counts && machine->options->trace && !group->library_call;
    if (machine->observer->traces_stores)
        trace_step(group, span);
}

void observe_step_end(const Group *group, const Stmt *stmt, Span span) {
    if (recorder_of(group->machine) && is_step(group, stmt) && !group->library_call)
        record_step(recorder_of(group->machine), group, stmt, span);
}

void observe_test(const Group *group, const Stmt *stmt, Span span) {
    observe_step(group, stmt, span);
    observe_step_end(group, stmt, span);
}

void observe_referents(const Group *group, const Expr *deref, const Value *places) {
    if (recorder_of(group->machine))
        record_referents(recorder_of(group->machine), group, deref, places);
}

// Constants, and the indices and bounds that are a process's constants, are nobody's data.
static bool is_constant(const Expr *designator) {
    const Expr *root = designator_root(designator);
    return root->kind == EXPR_STRING || (root->kind == EXPR_VAR && (root->var->kind == VAR_INDEX ||
                                                                    root->var->kind == VAR_BOUND));
}

void observe_access(const Group *group, AccessKind kind, const Expr *designator,
                    const Value *places) {
    Machine *machine = group->machine;
    Observer *observer = machine->observer;
    if (is_constant(designator))
        return;
    if (observer->races)
        races_access(observer->races, group, kind, designator, places);
    if (machine->rehearsal)
        return;
    if (observer->cost)
        cost_access(observer->cost, group, kind, places);
    if (machine->options->model && !group->library_call)
        model_access(&observer->model, group, kind, designator, places);
    if (observer->traces_stores && kind != ACCESS_READ && !group->library_call)
        trace_stores(group, designator, places);
    if (observer->recorder)
        record_access(observer->recorder, group, kind, designator, places);
}

void observe_release(Machine *machine, Value place) {
    if (machine->observer->races)
        races_release(machine->observer->races, place);
    if (machine->observer->cost)
        cost_release(machine->observer->cost, place);
    if (recorder_of(machine))
        record_release(recorder_of(machine), place);
}

// ---- What the run says

void observe_output(Machine *machine, const char *bytes, size_t count) {
    if (recorder_of(machine))
        record_output(recorder_of(machine), bytes, count);
}

void observe_message(Machine *machine, Span span, const char *kind, const char *text) {
    if (recorder_of(machine))
        record_message(recorder_of(machine), (Message){span, kind, text});
}

void observe_failure(const Group *group, size_t member, Span span) {
    if (recorder_of(group->machine))
        record_failure(recorder_of(group->machine), group, member, span);
}

// ---- Subgroups

Split *observe_split(const Group *group) {
    Observer *observer = group->machine->observer;
    return observer && observer->cost && group->count > 1 ? cost_split(observer->cost, group->task)
                                                          : NULL;
}

void observe_subgroup(Split *split) {
    if (split)
        cost_subgroup(split);
}

void observe_join(Split *split) {
    if (split)
        cost_join(split);
}

// ---- Asynchronous processes

// All that came before an IN PARALLEL of the serial task is ordered before it, and all that comes
// after is ordered after. So each is checked for races on its own.
void observe_parallel(const Group *starters, const Stmt *stmt) {
    Machine *machine = starters->machine;
    Observer *observer = machine->observer;
    if (!observer || !observer->race_log || starters->task != machine->serial)
        return;
    bool may_wait = rehearse(&observer->rehearsals, machine, stmt);
    observer->races = races_create(machine, observer->race_log, may_wait);
}

void observe_parallel_end(const Group *starters) {
    Machine *machine = starters->machine;
    if (!machine->observer || starters->task != machine->serial)
        return;
    if (machine->rehearsal)
        rehearsal_end();
    races_destroy(machine->observer->races);
    machine->observer->races = NULL;
}

Fork *observe_fork(const Group *starters) {
    Machine *machine = starters->machine;
    if (!machine->observer)
        return NULL;
    Races *races = machine->observer->races;
    return TAKE(&machine->pool, Fork, .machine = machine, .parent = starters->task,
                .family = races ? order_fork(races_order(races), starters->task->strand) : NULL);
}

void observe_start(Fork *fork, Task *child) {
    if (!fork)
        return;
    child->effort = effort_of_child(&fork->parent->effort);
    if (fork->family)
        child->strand = order_start(fork->family);
}

void observe_switch(Fork *fork, Task *child, bool runs) {
    if (fork && fork->family)
        order_switch(child->strand, runs);
}

void observe_end(Fork *fork, Task *child) {
    if (!fork)
        return;
    effort_gather(&fork->children, &child->effort);
    if (fork->family)
        order_end(child->strand);
    if (recorder_of(fork->machine))
        record_task_end(recorder_of(fork->machine), child);
}

void observe_fork_end(Fork *fork) {
    if (!fork)
        return;
    effort_join(&fork->parent->effort, &fork->children);
    if (fork->family)
        order_join(fork->family);
    pool_give(&fork->machine->pool, fork, sizeof(Fork));
}

void observe_signal(Machine *machine, Task *task, const void *semaphore, int64_t count,
                    int64_t added) {
    if (machine->observer && machine->observer->races)
        order_signal(task->strand, semaphore, count, added);
}

void observe_wait(Machine *machine, Task *task, const void *semaphore, int64_t count) {
    if (machine->observer && machine->observer->races)
        order_wait(task->strand, semaphore, count);
}
