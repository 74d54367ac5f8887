#include "bench.h"

enum { ROUNDS = 5 };

int main(void) {
    int *restrict place = allocate(sizeof(int[N]));
    double *restrict source = allocate(sizeof(double[N]));
    double *restrict target = allocate(sizeof(double[N]));
    shuffle(place, N);
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        source[i] = (double)(i % 101);
        target[i] = 1.0;
    }

    double start = omp_get_wtime();
#pragma omp parallel
    for (int round = 1; round <= ROUNDS; round++) {
#pragma omp for schedule(static)
        for (long i = 0; i < N; i++)
            target[place[i]] = source[i] + round; // the author knows that no two stores collide
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += target[i] * (double)(i % 7);
    report(seconds, checksum, (Work){.bytes = 20.0 * N * ROUNDS});
}
