#include "driver/stack.h"

#include "driver/status.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

size_t affordable_stack(size_t wanted) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur / 4 < wanted ? limit.rlim_cur / 4 : wanted;
}

typedef struct {
    int (*function)(void *);
    void *argument;
    sigset_t mask; // the caller's
    int status;
} Call;

static void *make_call(void *argument) {
    Call *call = argument;
    pthread_sigmask(SIG_SETMASK, &call->mask, NULL);
    call->status = call->function(call->argument);
    return NULL;
}

int call_on_stack(size_t size, int (*function)(void *), void *argument) {
    Call call = {.function = function, .argument = argument};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &call.mask);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size);
    pthread_t thread;
    int problem = pthread_create(&thread, &attributes, make_call, &call);
    pthread_attr_destroy(&attributes);
    if (!problem)
        pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &call.mask, NULL);
    if (problem)
        return complain("cannot reserve %zu MiB of address space for a stack: %s; see 'ulimit -v'",
                        size >> 20, strerror(problem));
    return call.status;
}
