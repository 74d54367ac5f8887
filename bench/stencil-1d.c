#include "bench.h"

enum { STEPS = 100000 };

static void relax(double *restrict new, const double *restrict old) {
#pragma omp for simd schedule(static)
    for (long i = 1; i < N - 1; i++)
        new[i] = 0.25 * (old[i - 1] + old[i + 1]) + 0.5 * old[i];
}

int main(void) {
    double *lines[2] = {allocate(sizeof(double[N])), allocate(sizeof(double[N]))};
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        lines[0][i] = lines[1][i] = (double)(7 * i % 101 + 1);

    double start = omp_get_wtime();
#pragma omp parallel
    for (int step = 0; step < STEPS; step++)
        relax(lines[(step + 1) % 2], lines[step % 2]);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += lines[STEPS % 2][i];
    report(seconds, checksum, (Work){.flops = 4.0 * N * STEPS});
}
