#include "bench.h"

enum { STEPS = 48 };

static void relax(double (*restrict new)[N], double (*restrict old)[N]) {
#pragma omp for schedule(static)
    for (long i = 2; i < N - 2; i++)
#pragma omp simd
        for (long j = 2; j < N - 2; j++)
            new[i][j] = 0.4 * old[i][j] +
                        0.1 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) +
                        0.05 * (old[i - 2][j] + old[i + 2][j] + old[i][j - 2] + old[i][j + 2]);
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
    report(seconds, checksum, (Work){.bytes = 16.0 * N * N * STEPS, .flops = 11.0 * N * N * STEPS});
}
