// A fortified longjmp refuses to jump to a deeper frame, which is what resuming does.
#undef _FORTIFY_SOURCE

#include "runtime/threads/parking.h"

#include "runtime/core/memory.h"
#include "runtime/threads/cpus.h"
#include "runtime/threads/deadlock.h"
#include "runtime/threads/job.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/profile.h"
#include "runtime/threads/stealing.h"
#include "runtime/threads/team.h"

#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// The compiler's own jump takes a fifth of the room, but clang has it on few processors.
#if !defined(__clang__) || defined(__x86_64__)
typedef void *Context[5];
#define SAVE_CONTEXT(context) __builtin_setjmp(context)
#define JUMP_TO(context) __builtin_longjmp(context, 1)
#else
typedef jmp_buf Context;
#define SAVE_CONTEXT(context) _setjmp(context)
#define JUMP_TO(context) _longjmp(context, 1)
#endif

#define OWN_FRAME __attribute__((noinline))

enum {
    LONGEST_BATCH = 256, // processes that a worker takes at once
    BATCHES_PER_WORKER = 8,
    WAITS_PER_TURN = 4096,
    RESUME_GAP = 256, // between the frames being restored and those of the code that does it
};

// The processes of one job.
typedef struct Family {
    const ParJob *job;
    struct Family *older; // under the lock, like `started`
    uint64_t started;
    _Atomic uint64_t unfinished;
    ParQueue parent; // holds it while it is parked; empty for the outermost FORALL
    size_t depth;    // the bytes of stack that all the ancestors take
} Family;

typedef struct Scheduler Scheduler;

struct ParParked {
    ParParked *next;
    Scheduler *scheduler;
    ParWaiter waiter;
    Context *context; // among the frames
    size_t size;
    char frames[];
};

// A worker's part. Others touch only the first two fields, under the lock.
struct Scheduler {
    ParWorker *worker;
    ParQueue ready, yielded;
    Context home;
    char *base; // the frames of every process lie below this
    Family *batch;
    uint64_t next, end; // the positions of `batch` that this worker has yet to start
    Family *family;     // of the running process; NULL if there is none
    unsigned waits;     // of the running process
};

static PAR_PER_THREAD Scheduler scheduler;

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
// Under the lock.
static Family *youngest;   // of those with processes to start; the youngest goes first
static uint64_t movers;    // serving workers and ready processes; none means a deadlock
static ParWaiter *waiters; // all that are parked in a WAIT
static int servers;        // how many workers may take such processes; see count_servers
static _Atomic int wanted; // as a hint to idle workers: `servers` if `youngest` is set, else 0

void par_lock_scheduler(void) {
    pthread_mutex_lock(&lock);
}

void par_unlock_scheduler(void) {
    pthread_mutex_unlock(&lock);
}

static void enqueue(ParQueue *queue, ParParked *parked) {
    parked->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = parked;
    queue->last = parked;
}

static ParParked *dequeue(ParQueue *queue) {
    ParParked *parked = queue->first;
    if (parked)
        queue->first = parked->next;
    return parked;
}

// Relaxed: hints, after which the reader takes the lock.
static void set_hint(_Atomic bool *hint, bool value) {
    atomic_store_explicit(hint, value, memory_order_relaxed);
}

static void set_youngest(Family *family) {
    youngest = family;
    atomic_store_explicit(&wanted, family ? servers : 0, memory_order_relaxed);
}

bool par_has_waiting_work(void) {
    return atomic_load_explicit(&wanted, memory_order_relaxed) > par_worker_number ||
           atomic_load_explicit(&par_worker->has_ready, memory_order_relaxed);
}

// ---- Parking

static OWN_FRAME _Noreturn void leave(ParQueue *queue, Context *context, ParSite site) {
    char *low = __builtin_frame_address(0);
    size_t size = (size_t)(scheduler.base - low);
    ParParked *parked = malloc(sizeof *parked + size);
    if (!parked)
        par_fail_memory(site);
    *parked = (ParParked){.scheduler = &scheduler,
                          .waiter = {.site = site, .process = par_self},
                          .context = context,
                          .size = size};
    if (site)
        par_add_waiter(&waiters, &parked->waiter);
    enqueue(queue, parked);
    par_unlock_scheduler();
    // Only this worker can resume the process, so the copy need not be made under the lock.
    memcpy(parked->frames, low, size);
    par_tally(PAR_PARKS);
    JUMP_TO(scheduler.home);
}

// `site` is NULL unless the process is in a WAIT.
static OWN_FRAME void park(ParQueue *queue, ParSite site) {
    Family *volatile family = scheduler.family;
    volatile unsigned waits = scheduler.waits;
    Context context;
    if (!SAVE_CONTEXT(context))
        leave(queue, &context, site);
    scheduler.family = family;
    scheduler.waits = waits;
}

void par_park(ParQueue *queue, ParSite site) {
    if (!site)
        site = par_self.library_call;
    if (!scheduler.family)
        par_fail_deadlock(&(ParWaiter){.site = site, .process = par_self});
    park(queue, site);
}

void par_unpark(ParQueue *queue) {
    ParParked *parked = dequeue(queue);
    if (parked->waiter.site)
        par_remove_waiter(&parked->waiter);
    enqueue(&parked->scheduler->ready, parked);
    movers++;
    set_hint(&parked->scheduler->worker->has_ready, true);
    par_wake(parked->scheduler->worker);
}

void par_take_turns(void) {
    if (++scheduler.waits % WAITS_PER_TURN != 0 || !scheduler.family ||
        !(par_has_waiting_work() || scheduler.next < scheduler.end || scheduler.yielded.first))
        return;
    par_lock_scheduler();
    park(&scheduler.yielded, NULL);
}

static OWN_FRAME _Noreturn void restore(ParParked *parked, volatile char *gap) {
    *gap = 0;
    memcpy(scheduler.base - parked->size, parked->frames, parked->size);
    par_self = parked->waiter.process;
    Context *context = parked->context;
    free(parked);
    JUMP_TO(*context);
}

// First moves the stack pointer out of the way of the frames.
static OWN_FRAME _Noreturn void resume(ParParked *parked) {
    restore(parked, alloca(parked->size + RESUME_GAP));
}

// ---- Serving

static void finish_process(Family *family) {
    bool is_outermost = !family->depth;
    // Acquire and release: the last to finish sees all its siblings' stores, and passes them on.
    if (atomic_fetch_sub_explicit(&family->unfinished, 1, memory_order_acq_rel) != 1)
        return;
    if (is_outermost) {
        par_wake(&par_pool.workers[0]);
        return;
    }
    par_lock_scheduler();
    par_unpark(&family->parent);
    par_unlock_scheduler();
}

// Never returns, because its caller's frame is long gone if the process has been parked.
static OWN_FRAME _Noreturn void run_batch(void) {
    do {
        Family *family = scheduler.family = scheduler.batch;
        uint64_t position = scheduler.next++;
        scheduler.waits = 0;
        par_run_units(family->job, position, position + 1);
        finish_process(family);
    } while (scheduler.next < scheduler.end &&
             !atomic_load_explicit(&par_worker->has_ready, memory_order_relaxed));
    JUMP_TO(scheduler.home);
}

// A worker always serves from the same depth, so the base stays put while a process is parked.
static OWN_FRAME _Noreturn void launch(void) {
    scheduler.base = __builtin_frame_address(0);
    run_batch();
}

static void take_batch(void) {
    Family *family = scheduler.batch = youngest;
    uint64_t left = family->job->count - family->started;
    uint64_t size = left / (BATCHES_PER_WORKER * (uint64_t)servers) + 1;
    scheduler.next = family->started;
    scheduler.end = family->started += size < LONGEST_BATCH ? size : LONGEST_BATCH;
    if (family->started == family->job->count)
        set_youngest(family->older);
}

// With the lock held. Returns only if there is nothing to run, and then still holds it.
static void run_next(void) {
    ParParked *parked = dequeue(&scheduler.ready);
    if (parked) {
        movers--;
        set_hint(&par_worker->has_ready, scheduler.ready.first != NULL);
    } else if (scheduler.next < scheduler.end) {
        // The batch goes on.
    } else if (youngest) {
        take_batch();
    } else if (!(parked = dequeue(&scheduler.yielded))) {
        return;
    }
    par_unlock_scheduler();
    if (parked)
        resume(parked);
    launch();
}

OWN_FRAME void par_serve_waiting(void) {
    par_set_busy(true);
    par_lock_scheduler();
    scheduler.worker = par_worker;
    movers++;
    if (SAVE_CONTEXT(scheduler.home))
        par_lock_scheduler();
    scheduler.family = NULL;
    run_next();
    if (--movers == 0 && waiters)
        par_fail_deadlock(waiters);
    par_unlock_scheduler();
    par_set_busy(false);
}

// ---- Starting a FORALL

// A parked process stays with its worker. If that had no CPU, each SIGNAL to the process would cost
// a switch of threads, so surplus workers take none. Tests, with their grain of 0, want them to.
static int count_servers(void) {
    return par_pool.is_crowded && par_pool.grain ? par_usable_cpus("") : par_pool.size;
}

// Leaves the lock held.
static void open_family(Family *family) {
    if (family->job->count > 1)
        par_need_helpers();
    par_lock_scheduler();
    servers = servers ? servers : count_servers();
    family->older = youngest;
    set_youngest(family);
    uint64_t busy = family->job->count < (uint64_t)servers ? family->job->count : (uint64_t)servers;
    par_wake_some(busy - 1);
}

static void run_outermost(Family *family) {
    open_family(family);
    par_unlock_scheduler();
    ParPatience patience = {0};
    par_set_busy(false);
    // Acquire: sees the stores of all the processes.
    while (atomic_load_explicit(&family->unfinished, memory_order_acquire) > 0) {
        if (par_has_waiting_work()) {
            par_stop_pausing(&patience);
            par_serve_waiting();
        } else {
            par_steal_or_pause(&patience);
        }
    }
    par_set_busy(true);
    par_stop_pausing(&patience);
}

// Parked ancestors take no room on the stack, but count as if they did. Otherwise endless
// recursion through FORALL would use up all memory.
static void run_nested(Family *family) {
    char *here = __builtin_frame_address(0);
    family->depth = scheduler.family->depth + (size_t)(scheduler.base - here) + sizeof(ParParked);
    if (family->depth > par_stack_size)
        par_fail("stack exhausted", family->job->plan->site);
    open_family(family);
    park(&family->parent, NULL);
}

void par_run_waiting(const ParJob *job) {
    Family *family = par_scratch(sizeof *family, job->plan->site);
    *family = (Family){.job = job, .unfinished = job->count};
    if (scheduler.family)
        run_nested(family);
    else
        run_outermost(family);
    par_release(family);
}
