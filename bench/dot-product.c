#include "bench.h"

enum { ROUNDS = 40 };

int main(void) {
    double *restrict x = allocate(sizeof(double[N]));
    double *restrict y = allocate(sizeof(double[N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        x[i] = (double)(i % 100) / 4.0;
        y[i] = (double)(i % 7);
    }

    double checksum = 0;
    double start = omp_get_wtime();
    for (int round = 1; round <= ROUNDS; round++) {
        x[round] = 1.0;
        double dot = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : dot)
        for (long i = 0; i < N; i++)
            dot += x[i] * y[i];
        checksum += dot;
    }
    report(omp_get_wtime() - start, checksum,
           (Work){.bytes = 16.0 * N * ROUNDS, .flops = 2.0 * N * ROUNDS});
}
