#include "runtime/mpi/transfers.h"

#include "runtime/core/clock.h"
#include "runtime/core/failure.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    PIECE = 1 << 30, // MPI counts in ints
    // Times, in nanoseconds
    SPIN_TIME = 20 * 1000,
    YIELD_TIME = 2000 * 1000,
    CROWDED_YIELD_TIME = 200 * 1000,
    TIME_PER_BYTE = 2, // a long transfer may stand still while either end sleeps
    LONGEST_SLEEP = 2000 * 1000,
    SLEEP_SHARE = 32, // a sleep lengthens a wait by at most this part of it
};

ParRanks par_ranks;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PAR_PER_THREAD bool has_lock;

void par_mpi_lock(void) {
    pthread_mutex_lock(&lock);
    has_lock = true;
}

bool par_mpi_try_lock(void) {
    has_lock = pthread_mutex_trylock(&lock) == 0;
    return has_lock;
}

void par_mpi_unlock(void) {
    has_lock = false;
    pthread_mutex_unlock(&lock);
}

bool par_mpi_has_lock(void) {
    return has_lock;
}

MPI_Request *par_mpi_request(ParTransfers *transfers) {
    ParText *list = &transfers->requests;
    par_text_append(list, &(MPI_Request){MPI_REQUEST_NULL}, sizeof(MPI_Request));
    return (MPI_Request *)(list->bytes + list->length) - 1;
}

static int piece_of(size_t left) {
    return left < PIECE ? (int)left : PIECE;
}

void par_mpi_send(ParTransfers *transfers, const void *bytes, size_t size, int to, ParTag tag) {
    transfers->bytes += size;
    for (size_t done = 0; done < size; done += PIECE) {
        MPI_Request *request = par_mpi_request(transfers);
        par_mpi_lock();
        MPI_Isend((const char *)bytes + done, piece_of(size - done), MPI_BYTE, to, (int)tag,
                  MPI_COMM_WORLD, request);
        par_mpi_unlock();
    }
}

void par_mpi_receive(ParTransfers *transfers, void *bytes, size_t size, int from, ParTag tag) {
    transfers->bytes += size;
    for (size_t done = 0; done < size; done += PIECE) {
        MPI_Request *request = par_mpi_request(transfers);
        par_mpi_lock();
        MPI_Irecv((char *)bytes + done, piece_of(size - done), MPI_BYTE, from, (int)tag,
                  MPI_COMM_WORLD, request);
        par_mpi_unlock();
    }
}

static void pause_after(int64_t waited, size_t bytes) {
    int64_t awake = par_ranks.is_crowded ? CROWDED_YIELD_TIME : YIELD_TIME;
    if (waited > awake + (int64_t)bytes * TIME_PER_BYTE) {
        int64_t sleep = waited / SLEEP_SHARE;
        nanosleep(&(struct timespec){.tv_nsec = sleep < LONGEST_SLEEP ? sleep : LONGEST_SLEEP},
                  NULL);
    } else if (waited > SPIN_TIME || par_ranks.is_crowded) {
        sched_yield();
    }
}

static bool is_done(MPI_Request *request) {
    int done;
    par_mpi_lock();
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    par_mpi_unlock();
    return done;
}

void par_mpi_wait_for(MPI_Request *requests, size_t count, size_t bytes) {
    int64_t start = 0;
    for (size_t k = 0; k < count; k++)
        while (!is_done(&requests[k])) {
            int64_t time = par_nanoseconds();
            start = start ? start : time;
            pause_after(time - start, bytes);
        }
}

void par_mpi_wait(ParTransfers *transfers) {
    par_mpi_wait_for((MPI_Request *)transfers->requests.bytes,
                     transfers->requests.length / sizeof(MPI_Request), transfers->bytes);
    transfers->requests.length = 0;
    transfers->bytes = 0;
}

void par_mpi_withdraw(MPI_Request *request) {
    if (*request != MPI_REQUEST_NULL)
        MPI_Cancel(request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

void *par_mpi_reserve(ParBuffer *buffer, size_t size) {
    if (size > buffer->size || !buffer->bytes) {
        buffer->size = size + size / 8 + 1;
        buffer->bytes = realloc(buffer->bytes, buffer->size);
        if (!buffer->bytes)
            par_fail_memory(NULL);
    }
    return buffer->bytes;
}
