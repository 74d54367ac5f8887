#include "bench.h"

static void jump(int *restrict new_rank, int *restrict new_next, const int *restrict rank,
                 const int *restrict next) {
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        new_rank[i] = rank[i] + rank[next[i]];
        new_next[i] = next[next[i]];
    }
}

int main(void) {
    int *place = allocate(sizeof(int[N]));
    int(*next)[N] = allocate(sizeof(int[2][N]));
    int(*rank)[N] = allocate(sizeof(int[2][N]));
    shuffle(place, N);
#pragma omp parallel for schedule(static)
    for (long i = 0; i < N; i++) {
        next[0][place[i]] = place[i < N - 1 ? i + 1 : i];
        rank[0][place[i]] = i < N - 1;
        next[1][i] = rank[1][i] = 0;
    }

    double start = omp_get_wtime();
    int steps = 0;
    for (long reach = 1; reach < N; reach *= 2, steps++)
        jump(rank[(steps + 1) % 2], next[(steps + 1) % 2], rank[steps % 2], next[steps % 2]);
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum += (double)(rank[steps % 2][i] * (i % 7));
    report(seconds, checksum, (Work){.bytes = 24.0 * N * steps});
}
