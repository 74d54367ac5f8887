#include "interp/semaphore.h"

#include "interp/evaluate.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/rehearsal.h"
#include "interp/task.h"
#include "interp/value.h"

// The bytes of a SEMAPHORE variable.
typedef struct {
    int64_t count;
    TaskQueue waiting;
} Semaphore;

// A process that polls under a lock should not need a whole turn to find that nothing changes.
enum { SIGNAL_ITERATIONS = TASK_TURN / 256 };

static void take(Machine *machine, Semaphore *semaphore, Task *task) {
    observe_wait(machine, task, semaphore, semaphore->count);
    semaphore->count--;
}

static void offer_turn(const Group *group) {
    if (group->machine->rehearsal && rehearsal_yields(group->machine))
        task_yield(group);
}

void semaphore_wait(const Group *group, const Expr *call) {
    if (group->in_lock_step)
        member_fail(group, 0, call->span,
                    "WAIT in lock-step: a group cannot enter a critical section; use an inner "
                    "FORALL ... IN PARALLEL");
    Value *place = evaluate_places(group, call->intrinsic.args.items[0]);
    Semaphore *semaphore = place->pointer;
    column_free(group, place);
    offer_turn(group);
    if (semaphore->count > 0) {
        take(group->machine, semaphore, group->task);
        return;
    }
    task_enqueue(&semaphore->waiting, group->task);
    task_block(group, call);
}

void semaphore_signal(const Group *group, const Expr *call) {
    Machine *machine = group->machine;
    Value *places = evaluate_places(group, call->intrinsic.args.items[0]);
    Value *counts = evaluate_column(group, call->intrinsic.args.items[1]);
    for (size_t k = 0; k < group->count; k++) {
        Semaphore *semaphore = places[k].pointer;
        if (counts[k].whole > INT64_MAX - semaphore->count)
            member_fail(group, k, call->span, "overflow: a semaphore's count does not fit LONGINT");
        observe_signal(machine, group->task, semaphore, semaphore->count, (int64_t)counts[k].whole);
        semaphore->count += (int64_t)counts[k].whole;
        while (semaphore->count > 0 && semaphore->waiting.first) {
            Task *waiter = task_dequeue(&semaphore->waiting);
            take(machine, semaphore, waiter);
            task_wake(machine, waiter);
        }
    }
    column_free(group, counts);
    column_free(group, places);
    offer_turn(group);
    task_spend(group, SIGNAL_ITERATIONS);
}
