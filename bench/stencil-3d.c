#include "bench.h"

enum { STEPS = 32 };

static void relax(double (*restrict new)[N][N], double (*restrict old)[N][N]) {
#pragma omp for schedule(static)
    for (long i = 1; i < N - 1; i++)
        for (long j = 1; j < N - 1; j++)
#pragma omp simd
            for (long k = 1; k < N - 1; k++)
                new[i][j][k] = 0.4 * old[i][j][k] +
                               0.1 * (old[i - 1][j][k] + old[i + 1][j][k] + old[i][j - 1][k] +
                                      old[i][j + 1][k] + old[i][j][k - 1] + old[i][j][k + 1]);
}

int main(void) {
    double(*grids[2])[N][N] = {allocate(sizeof(double[N][N][N])),
                               allocate(sizeof(double[N][N][N]))};
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            for (long k = 0; k < N; k++)
                grids[0][i][j][k] = grids[1][i][j][k] = (double)((7 * i + 3 * j + 5 * k) % 101);

    double start = omp_get_wtime();
#pragma omp parallel
    for (int step = 0; step < STEPS; step++)
        relax(grids[(step + 1) % 2], grids[step % 2]);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            for (long k = 0; k < N; k++)
                checksum += grids[STEPS % 2][i][j][k];
    report(seconds, checksum,
           (Work){.bytes = 16.0 * N * N * N * STEPS, .flops = 8.0 * N * N * N * STEPS});
}
