#include "runtime/threads/pool.h"

#include "runtime/core/memory.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    // Address space only: 10,000 frames of 8 KB fit three times, and pages come when they are used.
    LARGEST_STACK = 256 << 20,
    FEW_WORKERS = 8,
    SMALLEST_STACK = 4 << 20,
    STACK_RESERVE = 1 << 20, // for C functions, and for procedures that do not check
    SIGNAL_STACK = 128 << 10,
    SPINS = 1024, // some tens of microseconds
    YIELDS = 512,
    LONGEST_SLEEP_SHIFT = 9, // sleeps double from 1 ms to 512 ms
};

ParPool par_pool;
PAR_PER_THREAD ParWorker *par_worker;
PAR_PER_THREAD int par_worker_number;
PAR_PER_THREAD size_t par_stack_size;

static size_t stack_size = LARGEST_STACK;

// Endless recursion through FORALL fills every stack, so many workers get smaller ones. Under a
// limit on address space, the stacks together take at most a quarter of it.
static void choose_stack_size(int workers) {
    if (workers > FEW_WORKERS)
        stack_size /= 2;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        while (stack_size > SMALLEST_STACK && stack_size * (size_t)workers > limit.rlim_cur / 4)
            stack_size /= 2;
}

void par_create_pool(int size, int cpus, uint64_t grain) {
    size_t bytes = (size_t)size * sizeof(ParWorker);
    ParWorker *workers = aligned_alloc(_Alignof(ParWorker), bytes);
    if (!workers)
        par_fail_memory(NULL);
    par_pool.workers = memset(workers, 0, bytes);
    par_pool.size = size;
    par_pool.is_crowded = size > cpus;
    par_pool.grain = grain;
    for (int k = 0; k < size; k++)
        workers[k].number = k;
    choose_stack_size(size);
}

static void *end_of_stack(void) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        par_fail_memory(NULL);
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return lowest;
}

static void *run_worker(void *worker) {
    // A handler cannot run on a stack that has just overflowed. The far end of this one will do.
    char signal_stack[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    par_worker = worker;
    par_worker_number = par_worker->number;
    par_stack_limit = (uintptr_t)end_of_stack() + STACK_RESERVE;
    par_stack_size = (uintptr_t)signal_stack - par_stack_limit;
    par_worker->task();
    return NULL;
}

bool par_start_worker(int number, void (*task)(void)) {
    par_pool.workers[number].task = task;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    void *stack = number == 0 && par_pool.first_stack ? par_pool.first_stack(stack_size) : NULL;
    if (stack)
        pthread_attr_setstack(&attributes, stack, stack_size);
    pthread_attr_setguardsize(&attributes, STACK_RESERVE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    int problem = pthread_create(&thread, &attributes, run_worker, &par_pool.workers[number]);
    pthread_attr_destroy(&attributes);
    return problem == 0;
}

// ---- Waiting. All of it is relaxed: the work itself is published by its own flags.

static unsigned spin_limit(void) {
    return par_pool.is_crowded ? 0 : SPINS;
}

bool par_is_spinning(const ParPatience *patience) {
    return patience->rounds < spin_limit();
}

// Whether the worker was asleep.
static bool mark_awake(ParWorker *worker) {
    if (!atomic_load_explicit(&worker->is_asleep, memory_order_relaxed) ||
        !atomic_exchange_explicit(&worker->is_asleep, 0, memory_order_relaxed))
        return false;
    atomic_fetch_sub_explicit(&par_pool.sleepers, 1, memory_order_relaxed);
    return true;
}

static void sleep_once(ParPatience *patience, unsigned sleeps) {
    unsigned shift = sleeps < LONGEST_SLEEP_SHIFT ? sleeps : LONGEST_SLEEP_SHIFT;
    struct timespec limit = {.tv_nsec = 1000000L << shift};
    syscall(SYS_futex, &par_worker->is_asleep, FUTEX_WAIT_PRIVATE, 1, &limit, NULL, 0);
    if (!atomic_load_explicit(&par_worker->is_asleep, memory_order_relaxed))
        patience->rounds = 0;
}

void par_pause(ParPatience *patience) {
    unsigned round = patience->rounds++;
    unsigned bedtime = spin_limit() + YIELDS;
    if (round < spin_limit()) {
        par_relax();
    } else if (round < bedtime) {
        sched_yield();
    } else if (round == bedtime) {
        atomic_fetch_add_explicit(&par_pool.sleepers, 1, memory_order_relaxed);
        atomic_store_explicit(&par_worker->is_asleep, 1, memory_order_relaxed);
    } else {
        sleep_once(patience, round - bedtime - 1);
    }
}

void par_stop_pausing(ParPatience *patience) {
    if (patience->rounds > YIELDS)
        mark_awake(par_worker);
    patience->rounds = 0;
}

static bool wake(ParWorker *worker) {
    if (!mark_awake(worker))
        return false;
    syscall(SYS_futex, &worker->is_asleep, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    return true;
}

void par_wake(ParWorker *worker) {
    wake(worker);
}

void par_wake_some(uint64_t count) {
    if (atomic_load_explicit(&par_pool.sleepers, memory_order_relaxed) == 0)
        return;
    for (int k = 0; k < par_pool.size && count > 0; k++)
        count -= wake(&par_pool.workers[k]);
}
