// The vibrating string with MPI: each rank has one piece, and swaps its ends with its neighbours.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 200000, STEPS = 400000000 / N < MOST_STEPS ? 400000000 / N : MOST_STEPS };

static void swap_ends(double *now, long count, int left, int right) {
    MPI_Request requests[4];
    MPI_Irecv(&now[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&now[count + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&now[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&now[count], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void advance(double *restrict old, double *restrict now, double *restrict new, long count) {
    for (long i = 1; i <= count; i++)
        new[i] = 2 * now[i] - old[i] + 0.01 * (now[i - 1] - 2 * now[i] + now[i + 1]);
    for (long i = 1; i <= count; i++) {
        old[i] = now[i];
        now[i] = new[i];
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    long before = (long)N * rank / ranks;
    long count = (long)N * (rank + 1) / ranks - before;
    double *old = calloc(count + 2, sizeof *old);
    double *now = calloc(count + 2, sizeof *now);
    double *new = calloc(count + 2, sizeof *new);
    if (!old || !now || !new)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    for (long i = 1; i <= count; i++)
        old[i] = now[i] = (double)(7 * (before + i) % 101);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 0; step < STEPS; step++) {
        swap_ends(now, count, left, right);
        advance(old, now, new, count);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;

    // The sum goes from left to right, so that it is the same for any number of ranks.
    double checksum = 0;
    MPI_Recv(&checksum, 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (long i = 1; i <= count; i++)
        checksum += now[i];
    MPI_Send(&checksum, 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD);
    if (right == MPI_PROC_NULL)
        printf("%.6f %.6f\n", seconds, checksum);
    MPI_Finalize();
}
