#include "bench.h"

int main(void) {
    double *v = allocate(sizeof(double[N]));
    double *next = allocate(sizeof(double[N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        v[i] = (double)(i % 7);
        next[i] = 0;
    }

    int rounds = 0;
    double start = omp_get_wtime();
    for (long reach = 1; reach < N; reach *= 2, rounds++) {
        const double *restrict from = v;
        double *restrict to = next;
#pragma omp parallel
        {
#pragma omp for simd schedule(static) nowait
            for (long i = 0; i < N - reach; i++)
                to[i] = from[i] + from[i + reach];
#pragma omp for simd schedule(static) nowait
            for (long i = N - reach; i < N; i++)
                to[i] = from[i];
        }
        next = v;
        v = to;
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += v[i];
    report(seconds, checksum, (Work){.bytes = 16.0 * N * rounds, .flops = 1.0 * N * rounds});
}
