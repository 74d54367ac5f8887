#include "bench.h"

enum { STRIP = 1024 }; // pairs that lie side by side, so that their loop is vectorised

static void exchange(int *restrict smaller, int *restrict larger, long count) {
    for (long k = 0; k < count; k++) {
        int one = smaller[k], other = larger[k];
        smaller[k] = one < other ? one : other;
        larger[k] = one < other ? other : one;
    }
}

static void merge_step(int *key, long run, long distance) {
    long count = distance < STRIP ? distance : STRIP;
#pragma omp for schedule(static)
    for (long pair = 0; pair < N / 2; pair += count) {
        long i = 2 * pair - (pair & (distance - 1));
        if (i & run)
            exchange(key + i + distance, key + i, count);
        else
            exchange(key + i, key + i + distance, count);
    }
}

int main(void) {
    int *key = allocate(sizeof(int[N]));
    shuffle(key, N);
    int stages = __builtin_ctz(N);

    double start = omp_get_wtime();
#pragma omp parallel
    for (long run = 2; run <= N; run *= 2)
        for (long distance = run / 2; distance > 0; distance /= 2)
            merge_step(key, run, distance);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += (double)(key[i] * (i % 101));
    report(seconds, checksum, (Work){.bytes = 8.0 * N * stages * (stages + 1) / 2});
}
