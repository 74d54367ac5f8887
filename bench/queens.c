#include "bench.h"

enum { CUT_OFF = 3 }; // rows from here on are searched without tasks

typedef struct {
    unsigned columns, rising, falling;
} Taken;

static inline int is_free(Taken taken, int row, int c) {
    return !((taken.columns >> c | taken.rising >> (row + c) | taken.falling >> (row - c + N)) & 1);
}

static inline Taken take(Taken taken, int row, int c) {
    return (Taken){taken.columns | 1u << c, taken.rising | 1u << (row + c),
                   taken.falling | 1u << (row - c + N)};
}

static int ways(int row, Taken taken) {
    if (row == N)
        return 1;
    int found = 0;
    for (int c = 0; c < N; c++)
        if (is_free(taken, row, c))
            found += ways(row + 1, take(taken, row, c));
    return found;
}

static int ways_by_tasks(int row, Taken taken) {
    if (row >= CUT_OFF || row == N)
        return ways(row, taken);
    int found = 0;
    for (int c = 0; c < N; c++)
        if (is_free(taken, row, c)) {
#pragma omp task shared(found)
            {
                int below = ways_by_tasks(row + 1, take(taken, row, c));
#pragma omp atomic
                found += below;
            }
        }
#pragma omp taskwait
    return found;
}

int main(void) {
    double checksum = 0;

    double start = omp_get_wtime();
#pragma omp parallel
#pragma omp single
    checksum = ways_by_tasks(0, (Taken){0});
    double seconds = omp_get_wtime() - start;

    report(seconds, checksum, (Work){0});
}
