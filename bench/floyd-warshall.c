#include "bench.h"

static void shorten(int *restrict row, const int *restrict from_k, int to_k) {
#pragma omp simd
    for (long j = 0; j < N; j++)
        row[j] = row[j] < to_k + from_k[j] ? row[j] : to_k + from_k[j];
}

int main(void) {
    int(*d)[N] = allocate(sizeof(int[N][N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            d[i][j] = i == j ? 0 : (int)((i * i * 31 + i * j * 17 + j * j * j) % 9973 + 1);

    double start = omp_get_wtime();
#pragma omp parallel
    for (long k = 0; k < N; k++) {
#pragma omp for schedule(static)
        for (long i = 0; i < N; i++)
            if (i != k) // step k leaves row k as it is, so one matrix is enough
                shorten(d[i], d[k], d[i][k]);
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += d[i][j];
    report(seconds, checksum, (Work){.bytes = 8.0 * N * N * N});
}
