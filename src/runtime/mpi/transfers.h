// Sending and receiving between ranks, and waiting for that. Two threads of a rank call MPI, worker
// 0 and the warden (warden.h), and one lock keeps them apart.
#pragma once

#include "runtime/core/text.h"

#include <mpi.h>
#include <stdatomic.h>

typedef struct {
    int rank, size;
    bool is_crowded; // this machine has more ranks than CPUs, so spinning only delays the others
    _Atomic uint64_t messages, bytes; // of data that this rank has sent; written by worker 0
} ParRanks;

extern ParRanks par_ranks;

typedef enum { PAR_TAG_ORDER, PAR_TAG_JOINED, PAR_TAG_DATA, PAR_TAG_SWAPPED } ParTag;

// Transfers under way. A zeroed list is empty.
typedef struct {
    ParText requests; // of MPI_Request
    size_t bytes;
} ParTransfers;

void par_mpi_lock(void);
bool par_mpi_try_lock(void);
void par_mpi_unlock(void);
bool par_mpi_has_lock(void);

// These take the lock themselves. A transfer may have any size, which both ends must know.
void par_mpi_send(ParTransfers *transfers, const void *bytes, size_t size, int to, ParTag tag);
void par_mpi_receive(ParTransfers *transfers, void *bytes, size_t size, int from, ParTag tag);
// Room for the request of a call that the caller makes itself.
MPI_Request *par_mpi_request(ParTransfers *transfers);
// Waits for all of them and empties the list. A long wait leaves the CPU to others.
void par_mpi_wait(ParTransfers *transfers);
void par_mpi_wait_for(MPI_Request *requests, size_t count, size_t bytes);
// With the lock held: cancels a receive, if there is one.
void par_mpi_withdraw(MPI_Request *request);

// Memory that is used again and again, aligned for any type. A zeroed buffer is empty.
typedef struct {
    char *bytes;
    size_t size;
} ParBuffer;

// Makes it hold at least so much, and keeps its bytes.
void *par_mpi_reserve(ParBuffer *buffer, size_t size);
