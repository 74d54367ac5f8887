#include "bench.h"

static void eliminate(double *restrict row, const double *restrict pivot_row, long k) {
    double factor = row[k] /= pivot_row[k];
#pragma omp simd
    for (long j = k + 1; j < N; j++)
        row[j] -= factor * pivot_row[j];
}

int main(void) {
    double(*a)[N] = allocate(sizeof(double[N][N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            a[i][j] = i == j ? N : (double)((7 * i + 3 * j) % 101) / 101.0;

    double start = omp_get_wtime();
#pragma omp parallel
    for (long k = 0; k < N - 1; k++) {
#pragma omp for schedule(static)
        for (long i = k + 1; i < N; i++)
            eliminate(a[i], a[k], k);
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += a[i][j];
    report(seconds, checksum, (Work){.bytes = 16.0 * N * N * N / 3, .flops = 2.0 * N * N * N / 3});
}
