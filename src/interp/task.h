// Asynchronous processes, and who runs when.
//
// A task runs its children one after another, in index order, each until it ends or must wait. If
// all that are left wait, it waits itself. A task that runs for long gives the others a turn, so
// one that polls for another's work ends.
#pragma once

#include "interp/combine.h"
#include "interp/coroutine.h"
#include "interp/cost.h"

typedef struct {
    Task *first, *last;
} TaskQueue;

struct Task {
    Process process;
    Coroutine coroutine;
    Task *parent;
    const Group *starters; // the group whose FORALL started it; it lies in the parent's frames
    TaskQueue ready;       // children that can go on
    Task *next;            // in a queue: of a semaphore, or its parent's ready children
    bool awaits_children;  // it is paused, because none of them is ready
    const Expr *wait;      // the WAIT that it is paused in, or the user's call that led there
    Task *earlier_waiting, *later_waiting;
    Excesses *excesses; // NULL if it has had none
    Effort effort;
    struct Strand *strand;   // for the race detector
    struct Backlog *backlog; // for the recorder
};

static inline void task_enqueue(TaskQueue *queue, Task *task) {
    task->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

static inline Task *task_dequeue(TaskQueue *queue) {
    Task *task = queue->first;
    queue->first = task->next;
    return task;
}

// Runs the processes of one launch for each member, until all have ended.
void task_run_children(const Group *starters, Launch **launches, size_t count);

// Pauses the running task until task_wake; a deadlock ends the run.
void task_block(const Group *one, const Expr *wait);
void task_wake(Machine *machine, Task *task);

// Lets other tasks run, if there are any.
void task_yield(const Group *group);

// A turn lasts so many iterations of loops that need not end.
enum { TASK_TURN = 1 << 20 };

static inline void task_spend(const Group *group, int iterations) {
    if ((group->machine->turn_left -= iterations) < 0)
        task_yield(group);
}
