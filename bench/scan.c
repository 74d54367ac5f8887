#include "bench.h"

enum { ROUNDS = 10 };

// Each thread sums its part, and then scans it from the total of the parts before.
static void scan(double *restrict sums, const double *restrict x) {
    double totals[omp_get_max_threads()];
#pragma omp parallel
    {
        long me = omp_get_thread_num(), threads = omp_get_num_threads();
        long first = N * me / threads, limit = N * (me + 1) / threads;
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (long i = first; i < limit; i++)
            sum += x[i];
        totals[me] = sum;
#pragma omp barrier
        sum = 0;
        for (long other = 0; other < me; other++)
            sum += totals[other];
        for (long i = first; i < limit; i++)
            sums[i] = sum += x[i];
    }
}

int main(void) {
    double *x = allocate(sizeof(double[N]));
    double *sums = allocate(sizeof(double[N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        x[i] = (double)(i % 7);
        sums[i] = 1.0;
    }

    double start = omp_get_wtime();
    for (int round = 1; round <= ROUNDS; round++) {
        x[round] = 1.0;
        scan(sums, x);
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += sums[i];
    report(seconds, checksum, (Work){.bytes = 16.0 * N * ROUNDS, .flops = 1.0 * N * ROUNDS});
}
