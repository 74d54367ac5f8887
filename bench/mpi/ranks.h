// What the hand-written side of every kernel on ranks needs, besides bench.h.
#pragma once

#include "../bench.h"

#include <mpi.h>

static int me, ranks;

static inline void start_ranks(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

// Each rank has a block of the N rows or elements.
static inline long block_size(void) {
    return (N + ranks - 1) / ranks;
}

static inline long first_of(int rank) {
    return rank * block_size() < N ? rank * block_size() : N;
}

static inline long count_of(int rank) {
    return first_of(rank + 1) - first_of(rank);
}

static inline double common_time(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

// A checksum goes from rank to rank, so that it is the same for any number of them.
static inline double checksum_so_far(void) {
    double checksum = 0;
    if (me > 0)
        MPI_Recv(&checksum, 1, MPI_DOUBLE, me - 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return checksum;
}

static inline void finish_ranks(double seconds, double checksum) {
    if (me < ranks - 1)
        MPI_Send(&checksum, 1, MPI_DOUBLE, me + 1, 1, MPI_COMM_WORLD);
    else
        report(seconds, checksum, (Work){0});
    MPI_Finalize();
}
