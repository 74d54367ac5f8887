#include "bench.h"

enum { BINS = 1000, ROUNDS = 20 };

int main(void) {
    int *restrict key = allocate(sizeof(int[N]));
    int count[BINS] = {0};
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        key[i] = (int)(i * i % 1000003 % BINS);

    double start = omp_get_wtime();
    for (int round = 1; round <= ROUNDS; round++) {
#pragma omp parallel for schedule(static) reduction(+ : count[:BINS])
        for (long i = 0; i < N; i++)
            count[key[i]]++;
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < BINS; i++)
        checksum += (double)(count[i] * i);
    report(seconds, checksum, (Work){.bytes = 4.0 * N * ROUNDS});
}
