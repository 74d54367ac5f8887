#include "runtime/mpi/warden.h"

#include "runtime/core/failure.h"
#include "runtime/mpi/launcher.h"
#include "runtime/mpi/orders.h"
#include "runtime/mpi/transfers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_USAGE = 2,
    STACK_SIZE = 2 << 20,
    NAP = 10 * 1000 * 1000,              // nanoseconds between two looks for a notice
    SHORT_NAP = 200 * 1000,              // the same once the end is near
    FORWARDING_TIME = 100 * 1000 * 1000, // for mpirun to fetch the last output
    TAG_NOTICE = 0,
    TAG_TEXT,
};

typedef struct {
    uint64_t orders, steps;
} Progress;

typedef struct {
    enum {
        ENDED,    // to rank 0: this rank has come to an end at that point
        QUESTION, // say when you have come so far
        PASSED,   // to rank 0: this rank has
        TELL,     // your ending counts, so send its texts
        LEAVE,
    } kind;
    int rank; // the sender
    Progress at;
    int status;                       // these three for ENDED
    size_t message_size, output_size; // the first counts the zero byte
    uint64_t messages, bytes;         // for PASSED
} Notice;

static MPI_Comm wardens;
static sem_t has_started, has_agreed, has_left, doorbell;

// Written by the thread that ends, each before its flag.
static ParEnding own;
static Progress own_progress;
static _Atomic bool has_own, must_leave;

// The warden's alone, but that `agreed` and `total` are read after `has_agreed`.
static Notice earliest, question, total;
static bool has_reported, has_earliest, has_question, is_agreed;
static int answers;
static ParEnding agreed;
static void (*prepare_rank)(void);

static Progress progress(void) {
    uint64_t orders = par_orders_done; // first, so that the steps are not an earlier order's
    return (Progress){orders, par_steps_done};
}

static bool is_before(Progress a, Progress b) {
    return a.orders != b.orders ? a.orders < b.orders : a.steps < b.steps;
}

static void notify(int to, Notice notice) {
    notice.rank = par_ranks.rank;
    MPI_Send(&notice, sizeof notice, MPI_BYTE, to, TAG_NOTICE, wardens);
}

static void notify_others(Notice notice) {
    for (int to = 1; to < par_ranks.size; to++)
        notify(to, notice);
}

static bool start_thread(void *(*run)(void *)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int problem = pthread_create(&thread, &attributes, run, NULL);
    pthread_attr_destroy(&attributes);
    return problem == 0;
}

static void *end_for_another(void *unused) {
    (void)unused;
    par_end(agreed);
}

// The warden does not end the process, as a thread that waits for it may hold standard output.
static void let_end(void) {
    sem_post(&has_agreed);
    if (!has_own && !start_thread(end_for_another)) {
        fflush_unlocked(stdout);
        fputs(agreed.message ? agreed.message : "", stderr);
        _exit(agreed.status);
    }
}

// ---- On rank 0

static void consider(Notice ending) {
    if (has_earliest && !is_before(ending.at, earliest.at))
        return;
    earliest = ending;
    has_earliest = true;
    answers = 0;
    total = (Notice){0};
    notify_others((Notice){QUESTION, .at = ending.at});
}

static void count_answer(Notice answer) {
    if (is_before(earliest.at, answer.at))
        return;
    answers++;
    total.messages += answer.messages;
    total.bytes += answer.bytes;
}

static ParEnding fetch_ending(Notice ending) {
    char *texts = malloc(ending.message_size + ending.output_size + 1);
    if (!texts)
        return (ParEnding){ending.status, .message = "runtime error: out of memory\n"};
    char *output = texts + ending.message_size;
    notify(ending.rank, (Notice){.kind = TELL});
    MPI_Recv(texts, (int)ending.message_size, MPI_BYTE, ending.rank, TAG_TEXT, wardens,
             MPI_STATUS_IGNORE);
    MPI_Recv(output, (int)ending.output_size, MPI_BYTE, ending.rank, TAG_TEXT, wardens,
             MPI_STATUS_IGNORE);
    return (ParEnding){ending.status, ending.message_size ? texts : NULL, output,
                       ending.output_size};
}

static void decide(void) {
    if (is_agreed || !has_earliest || answers < par_ranks.size - 1)
        return;
    is_agreed = true;
    agreed = earliest.rank == 0 ? own : fetch_ending(earliest);
    let_end();
}

// ---- On every rank

static Notice own_notice(void) {
    return (Notice){ENDED, .at = own_progress, .status = own.status,
                    .message_size = own.message ? strlen(own.message) + 1 : 0,
                    .output_size = own.output_size < INT32_MAX ? own.output_size : INT32_MAX};
}

static void tell(void) {
    Notice ending = own_notice();
    MPI_Send(own.message, (int)ending.message_size, MPI_BYTE, 0, TAG_TEXT, wardens);
    MPI_Send(own.output, (int)ending.output_size, MPI_BYTE, 0, TAG_TEXT, wardens);
}

static void heed(Notice notice) {
    switch (notice.kind) {
    case ENDED: consider(notice); break;
    case QUESTION: question = notice, has_question = true; break;
    case PASSED: count_answer(notice); break;
    case TELL: tell(); break;
    case LEAVE: must_leave = true; break;
    }
}

static void speak(void) {
    if (has_own && !has_reported) {
        has_reported = true;
        if (par_ranks.rank == 0)
            consider(own_notice());
        else
            notify(0, own_notice());
    }
    if (has_question && !is_before(progress(), question.at)) {
        has_question = false;
        has_reported = true; // an ending from here on is too late to count
        notify(0, (Notice){PASSED, .at = question.at, .messages = par_ranks.messages,
                           .bytes = par_ranks.bytes});
    }
    decide();
}

static void nap(bool is_short) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    time.tv_nsec += is_short ? SHORT_NAP : NAP;
    time.tv_sec += time.tv_nsec / 1000000000;
    time.tv_nsec %= 1000000000;
    sem_clockwait(&doorbell, CLOCK_MONOTONIC, &time);
}

// Returns with the lock held, when it is time to leave. It never queues for the lock, which would
// cost worker 0 a system call at each unlocking.
static void watch(void) {
    Notice notice;
    MPI_Request request = MPI_REQUEST_NULL;
    for (bool is_near_end = false;; nap(is_near_end)) {
        if (!par_mpi_try_lock())
            continue;
        for (int has_come = true; has_come;) {
            if (request == MPI_REQUEST_NULL)
                MPI_Irecv(&notice, sizeof notice, MPI_BYTE, MPI_ANY_SOURCE, TAG_NOTICE, wardens,
                          &request);
            MPI_Test(&request, &has_come, MPI_STATUS_IGNORE);
            if (has_come)
                heed(notice);
            is_near_end |= has_come || has_own;
        }
        if (must_leave)
            break;
        speak();
        par_mpi_unlock();
    }
    par_mpi_withdraw(&request);
}

static void *run_warden(void *unused) {
    (void)unused;
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED) {
        fputs("error: this MPI library was built without support for threads\n", stderr);
        _exit(STATUS_USAGE);
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &par_ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &par_ranks.size);
    MPI_Comm_dup(MPI_COMM_WORLD, &wardens);
    prepare_rank();
    sem_post(&has_started);

    watch();
    if (par_ranks.rank == 0)
        notify_others((Notice){.kind = LEAVE});
    par_mpi_await_no_more();
    MPI_Comm_free(&wardens);
    MPI_Finalize();
    if (par_ranks.rank > 0)
        let_end();
    sem_post(&has_left);
    return NULL;
}

// ---- The thread that ends. After a fault inside MPI it ends alone, and mpirun ends the others.

static void wait_for(sem_t *event) {
    while (sem_wait(event) != 0)
        continue;
}

static ParEnding agree(ParEnding ending) {
    if (par_mpi_has_lock() || has_own) // the second time, writing the last output has failed
        return ending;
    own = ending;
    own_progress = progress();
    has_own = true;
    sem_post(&doorbell);
    wait_for(&has_agreed);
    if (par_ranks.rank > 0)
        exit(0);
    return agreed;
}

static void print_statistics(void) {
    const char *wish = getenv("PAR_STATS");
    if (wish && strtol(wish, NULL, 10) == 1)
        fprintf(stderr,
                "ranks: %d\norders: %" PRIu64 "\nmessages: %" PRIu64 "\nbytes: %" PRIu64 "\n",
                par_ranks.size, par_orders_done, total.messages + par_ranks.messages,
                total.bytes + par_ranks.bytes);
}

// MPI cannot be stopped while messages may be under way. Its own comment would be a second message.
static void abort_job(int status) {
    if (par_report_to_launcher(status))
        status = EXIT_FAILURE; // MPICH takes an abort with 0 for a crash
    else
        nanosleep(&(struct timespec){.tv_nsec = FORWARDING_TIME}, NULL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    par_mpi_lock();
    MPI_Abort(MPI_COMM_WORLD, status);
}

static int leave(ParEnding ending) {
    if (par_mpi_has_lock() || par_ranks.rank > 0) {
        if (ending.message) // which this rank has printed itself
            par_report_to_launcher(ending.status);
        return ending.status;
    }
    if (has_own)
        print_statistics();
    if (!has_own || earliest.rank != 0 || par_orders_given != par_orders_done)
        abort_job(ending.status);
    must_leave = true;
    sem_post(&doorbell);
    wait_for(&has_left);
    exit(par_report_to_launcher(ending.status) ? 0 : ending.status); // MPICH has an exit handler
}

void par_mpi_start_warden(void (*prepare)(void)) {
    sem_t *events[] = {&has_started, &has_agreed, &has_left, &doorbell};
    for (size_t k = 0; k < sizeof events / sizeof *events; k++)
        sem_init(events[k], false, 0);
    prepare_rank = prepare;
    if (!start_thread(run_warden))
        par_fail_memory(NULL);
    wait_for(&has_started);
    static const ParHosts hosts = {agree, leave};
    par_end_with(&hosts);
}
