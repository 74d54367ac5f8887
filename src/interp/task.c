#include "interp/task.h"

#include "interp/execute.h"
#include "interp/forall.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/output.h"
#include "interp/rehearsal.h"
#include "interp/variables.h"

// ---- Deadlock

typedef struct {
    const Task *first; // to start waiting there
    size_t count;
} WaitingPlace;

static const char *waiters_text(Arena *arena, WaitingPlace place) {
    if (!place.first->parent)
        return "the main program waits";
    const char *first = identity_text(arena, place.first->process.identity);
    return place.count > 1
               ? arena_format(arena, "process %s and %zu more wait", first, place.count - 1)
               : arena_format(arena, "process %s waits", first);
}

static _Noreturn void report_deadlock(Machine *machine) {
    if (machine->rehearsal)
        machine_stop(machine, STATUS_ERROR);
    Arena *arena = machine->arena;
    const Task *task = machine->waiting;
    while (task->earlier_waiting)
        task = task->earlier_waiting;
    Map by_statement = {0};
    VEC(WaitingPlace *) places = {0};
    Span span = task->wait->span;
    for (; task; task = task->later_waiting) {
        WaitingPlace *place = map_get(&by_statement, task->wait);
        if (!place) {
            place = NEW(arena, WaitingPlace, .first = task);
            map_put(arena, &by_statement, task->wait, place);
            PUSH(arena, &places, place);
        }
        place->count++;
    }
    const char *text = NULL;
    FOR_EACH (place, places) {
        const char *who = waiters_text(arena, **place);
        text = text ? arena_format(arena, "%s; %s at %s", text, who,
                                   message_place(arena, (*place)->first->wait->span))
                    : arena_format(arena, "%s here", who);
    }
    message_report(machine, span, RUNTIME_ERROR, "deadlock: %s", text);
    machine_stop(machine, STATUS_ERROR);
}

// ---- Pausing

static void pause_task(Machine *machine, Task *task) {
    if (!task->parent)
        report_deadlock(machine);
    coroutine_pause(&task->coroutine, &machine->frames);
}

void task_block(const Group *one, const Expr *wait) {
    Machine *machine = one->machine;
    Task *task = one->task;
    task->wait = one->library_call ? one->library_call : wait;
    task->earlier_waiting = machine->waiting;
    task->later_waiting = NULL;
    if (machine->waiting)
        machine->waiting->later_waiting = task;
    machine->waiting = task;
    pause_task(machine, task);
}

void task_wake(Machine *machine, Task *task) {
    if (task->earlier_waiting)
        task->earlier_waiting->later_waiting = task->later_waiting;
    *(task->later_waiting ? &task->later_waiting->earlier_waiting : &machine->waiting) =
        task->earlier_waiting;
    task_enqueue(&task->parent->ready, task);
    for (task = task->parent; task->awaits_children; task = task->parent) {
        task->awaits_children = false;
        task_enqueue(&task->parent->ready, task);
    }
}

void task_yield(const Group *group) {
    Task *task = group->task;
    group->machine->turn_left = TASK_TURN;
    if (!task->parent)
        return;
    task_enqueue(&task->parent->ready, task);
    pause_task(group->machine, task);
}

// ---- Running

static void run_process(void *context) {
    Task *task = context;
    Process *member = &task->process;
    Group self = forall_group(task->starters, &member, 1);
    self.task = task;
    const Binding *inherited = member->bindings;
    forall_bind_indices(&self, 0);
    execute_body(&self, member->launch->stmt->forall.body);
    variable_end(&self, 0, inherited);
    output_move(&self.machine->pool, &member->launch->unfinished, &member->text);
}

// The processes of a FORALL that have not started yet.
typedef struct {
    Launch **launches;
    size_t count, started;
    size_t *ends; // how many processes each launch and those before it have
} Unstarted;

static Task *next_child(const Group *starters, Unstarted *unstarted, Fork *fork) {
    Machine *machine = starters->machine;
    size_t number = unstarted->started++;
    if (machine->rehearsal)
        number = rehearsal_nth(machine, number, unstarted->count);
    size_t low = 0;
    for (size_t high = starters->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (unstarted->ends[middle] > number)
            high = middle;
        else
            low = middle + 1;
    }
    Launch *launch = unstarted->launches[low];
    size_t position = number - (unstarted->ends[low] - launch->count);
    Task *task = TAKE(&machine->pool, Task, .parent = starters->task, .starters = starters,
                      .process = forall_process(starters->members[low], launch, position));
    observe_start(fork, task);
    return task;
}

static bool starts_another(Machine *machine, const Task *self, const Unstarted *unstarted) {
    if (unstarted->started == unstarted->count)
        return false;
    return !self->ready.first || !machine->rehearsal || rehearsal_starts_first(machine);
}

void task_run_children(const Group *starters, Launch **launches, size_t count) {
    Machine *machine = starters->machine;
    Task *self = starters->task;
    Unstarted unstarted = {launches, count, 0,
                           pool_take(&machine->pool, starters->count * sizeof(size_t))};
    for (size_t k = 0, end = 0; k < starters->count; k++)
        unstarted.ends[k] = end += launches[k]->count;
    Fork *fork = observe_fork(starters);
    for (size_t alive = count; alive > 0;) {
        bool is_new = starts_another(machine, self, &unstarted);
        if (!is_new && !self->ready.first) {
            self->awaits_children = self->parent != NULL;
            pause_task(machine, self);
            continue;
        }
        Task *child = is_new ? next_child(starters, &unstarted, fork) : task_dequeue(&self->ready);
        machine->turn_left = TASK_TURN;
        observe_switch(fork, child, true);
        bool has_ended = coroutine_run(&child->coroutine, &machine->frames, run_process, child);
        observe_switch(fork, child, false);
        if (has_ended) {
            observe_end(fork, child);
            pool_give(&machine->pool, child, sizeof(Task));
            alive--;
        } else if (self->ready.first && self->ready.last == child) {
            task_yield(starters); // it gave up its turn, perhaps for a process of another parent
        }
    }
    observe_fork_end(fork);
    pool_give(&machine->pool, unstarted.ends, starters->count * sizeof(size_t));
}
