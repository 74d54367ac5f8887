#include "bench.h"

int main(void) {
    double(*restrict a)[N] = allocate(sizeof(double[N][N]));
    double(*restrict b)[N] = allocate(sizeof(double[N][N]));
    double(*restrict c)[N] = allocate(sizeof(double[N][N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++) {
            a[i][j] = (double)((i + 2 * j) % 17) / 10.0;
            b[i][j] = (double)((3 * i + j) % 13) / 10.0;
            c[i][j] = 1.0;
        }

    double start = omp_get_wtime();
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        double *restrict row = c[i];
        for (long j = 0; j < N; j++)
            row[j] = 0;
        for (long k = 0; k < N; k++) {
            double factor = a[i][k];
#pragma omp simd
            for (long j = 0; j < N; j++)
                row[j] += factor * b[k][j];
        }
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += c[i][j];
    report(seconds, checksum, (Work){.flops = 2.0 * N * N * N});
}
