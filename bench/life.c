#include "bench.h"

enum { STEPS = 60 };

static void live(int (*restrict new)[N], int (*restrict old)[N]) {
#pragma omp for schedule(static)
    for (long i = 1; i < N - 1; i++)
#pragma omp simd
        for (long j = 1; j < N - 1; j++) {
            int around = old[i - 1][j - 1] + old[i - 1][j] + old[i - 1][j + 1] + old[i][j - 1] +
                         old[i][j + 1] + old[i + 1][j - 1] + old[i + 1][j] + old[i + 1][j + 1];
            new[i][j] = (around == 3) | ((around == 2) & (old[i][j] == 1));
        }
}

int main(void) {
    int(*grids[2])[N] = {allocate(sizeof(int[N][N])), allocate(sizeof(int[N][N]))};
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            grids[0][i][j] = grids[1][i][j] = (i * i * 31 + i * j * 17 + j * j * j) % 1009 < 400;

    double start = omp_get_wtime();
#pragma omp parallel
    for (int step = 0; step < STEPS; step++)
        live(grids[(step + 1) % 2], grids[step % 2]);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += (double)(grids[STEPS % 2][i][j] * (i + j));
    report(seconds, checksum, (Work){.bytes = 8.0 * N * N * STEPS});
}
