// Blocks of rows in two grids. The inner rows are computed while the halos travel.
#include "ranks.h"

#include <string.h>

enum { STEPS = 48 };

// Row 1 is the rank's first. The grid's own edges stay as they are.
static void relax(double (*restrict new)[N], double (*restrict old)[N], long from, long to) {
    long top = 2 - first_of(me), bottom = N - 1 - first_of(me);
    for (long i = from > top ? from : top; i <= to && i <= bottom; i++)
        for (long j = 1; j < N - 1; j++)
            new[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
}

static void step(double (*new)[N], double (*old)[N], long rows) {
    int up = me > 0 ? me - 1 : MPI_PROC_NULL;
    int down = me < ranks - 1 ? me + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Irecv(old[0], N, MPI_DOUBLE, up, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(old[rows + 1], N, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(old[1], N, MPI_DOUBLE, up, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(old[rows], N, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, &requests[3]);
    relax(new, old, 2, rows - 1);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    relax(new, old, 1, 1);
    relax(new, old, rows, rows);
}

int main(void) {
    start_ranks();
    long rows = count_of(me);
    size_t bytes = (rows + 2) * sizeof(double[N]);
    double(*grids[2])[N] = {allocate(bytes), allocate(bytes)};
    for (long i = 0; i <= rows + 1; i++)
        for (long j = 0; j < N; j++)
            grids[0][i][j] = (double)((7 * (first_of(me) + i - 1) + 3 * j) % 101);
    memcpy(grids[1], grids[0], bytes);

    double start = common_time();
    for (int k = 0; k < STEPS; k++)
        step(grids[(k + 1) % 2], grids[k % 2], rows);
    double seconds = common_time() - start;

    double checksum = checksum_so_far();
    for (long i = 1; i <= rows; i++)
        for (long j = 0; j < N; j++)
            checksum += grids[STEPS % 2][i][j];
    finish_ranks(seconds, checksum);
}
