#include "bench.h"

enum { LIMIT = 500 };

#ifdef WITH_ISPC
void iterate_row(int *count, int size, double cy, int limit);
#else
static void iterate_row(int *count, int size, double cy, int limit) {
    for (int j = 0; j < size; j++) {
        double cx = 2.5 * j / size - 2.0, x = 0, y = 0;
        int n = 0;
        for (; n < limit && x * x + y * y <= 4.0; n++) {
            double t = x * x - y * y + cx;
            y = 2.0 * x * y + cy;
            x = t;
        }
        count[j] = n;
    }
}
#endif

int main(void) {
    int(*count)[N] = allocate(sizeof(int[N][N]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            count[i][j] = -1;

    double start = omp_get_wtime();
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < N; i++)
        iterate_row(count[i], N, 2.5 * i / N - 1.25, LIMIT);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        for (long j = 0; j < N; j++)
            checksum += count[i][j];
    report(seconds, checksum, (Work){.flops = 8.0 * checksum});
}
