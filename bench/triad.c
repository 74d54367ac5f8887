#include "bench.h"

enum { ROUNDS = 20 };

int main(void) {
    double *restrict a = allocate(sizeof(double[N]));
    double *restrict b = allocate(sizeof(double[N]));
    double *restrict c = allocate(sizeof(double[N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        a[i] = 1.0;
        b[i] = (double)(i % 100);
        c[i] = (double)(i % 7);
    }

    double start = omp_get_wtime();
#pragma omp parallel
    for (int round = 1; round <= ROUNDS; round++) {
#pragma omp single
        b[round] = 1.0;
#pragma omp for simd schedule(static)
        for (long i = 0; i < N; i++)
            a[i] = b[i] + round * c[i];
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += a[i];
    report(seconds, checksum, (Work){.bytes = 24.0 * N * ROUNDS, .flops = 2.0 * N * ROUNDS});
}
