// Gravity with MPI: each rank has one block of bodies, and a copy of it travels round the ring.
#include "../mpi/ranks.h"

#include <math.h>
#include <string.h>

enum { STEPS = 300000000 / N / N > 1 ? 300000000 / N / N : 1, X = 0, Y, Z, MASS, COLUMNS };
static const double DT = 0.00001, SOFTENING = 0.01;

// Each array has a column for each quantity. The last block is filled up with bodies of no mass.
static void attract(const double *restrict own, const double *restrict guests, double *restrict a,
                    long size) {
    for (long j = 0; j < size; j++)
#pragma omp simd
        for (long i = 0; i < size; i++) {
            double dx = guests[X * size + j] - own[X * size + i];
            double dy = guests[Y * size + j] - own[Y * size + i];
            double dz = guests[Z * size + j] - own[Z * size + i];
            double square = dx * dx + dy * dy + dz * dz + SOFTENING;
            double pull = guests[MASS * size + j] / (square * sqrt(square));
            a[X * size + i] += pull * dx;
            a[Y * size + i] += pull * dy;
            a[Z * size + i] += pull * dz;
        }
}

static double *columns(long size) {
    return memset(allocate(COLUMNS * size * sizeof(double)), 0, COLUMNS * size * sizeof(double));
}

int main(void) {
    start_ranks();
    long size = block_size();
    double *own = columns(size), *guests = columns(size), *coming = columns(size);
    double *v = columns(size), *a = columns(size);
    for (long i = 0; i < count_of(me); i++) {
        long body = first_of(me) + i;
        own[X * size + i] = (double)(body % 17);
        own[Y * size + i] = (double)(body % 19);
        own[Z * size + i] = (double)(body % 29);
        own[MASS * size + i] = (double)(1 + body % 3);
    }

    double start = common_time();
    for (int step = 0; step < STEPS; step++) {
        memset(a, 0, MASS * size * sizeof *a);
        memcpy(guests, own, COLUMNS * size * sizeof *own);
        for (int hop = 1; hop < ranks; hop++) {
            MPI_Request requests[2];
            MPI_Irecv(coming, (int)(COLUMNS * size), MPI_DOUBLE, (me + ranks - 1) % ranks, 0,
                      MPI_COMM_WORLD, &requests[0]);
            MPI_Isend(guests, (int)(COLUMNS * size), MPI_DOUBLE, (me + 1) % ranks, 0,
                      MPI_COMM_WORLD, &requests[1]);
            attract(own, guests, a, size);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
            double *spare = guests;
            guests = coming;
            coming = spare;
        }
        attract(own, guests, a, size);
        for (long k = 0; k < MASS * size; k++) {
            v[k] += DT * a[k];
            own[k] += DT * v[k];
        }
    }
    double seconds = common_time() - start;

    double checksum = checksum_so_far();
    for (long i = 0; i < count_of(me); i++)
        checksum = checksum + own[X * size + i] * own[Y * size + i] + own[Z * size + i];
    finish_ranks(seconds, checksum);
}
