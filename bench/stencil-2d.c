#include "bench.h"

enum { STEPS = 48 };

static void relax(double (*restrict new)[N], double (*restrict old)[N]) {
#pragma omp for schedule(static)
    for (long i = 1; i < N - 1; i++)
#pragma omp simd
        for (long j = 1; j < N - 1; j++)
            new[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
}

int main(void) {
    double(*grids[2])[N] = {allocate(sizeof(double[N][N])), allocate(sizeof(double[N][N]))};
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            grids[0][i][j] = grids[1][i][j] = (double)((7 * i + 3 * j) % 101);

    double start = omp_get_wtime();
#pragma omp parallel
    for (int step = 0; step < STEPS; step++)
        relax(grids[(step + 1) % 2], grids[step % 2]);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += grids[STEPS % 2][i][j];
    report(seconds, checksum, (Work){.bytes = 16.0 * N * N * STEPS, .flops = 4.0 * N * N * STEPS});
}
