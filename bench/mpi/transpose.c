// Blocks of rows. A rank sends each other one its columns, transposes its own square while they
// travel, and then those that have come. Transposing goes by tiles.
#include "ranks.h"

#include <string.h>

enum { STEPS = 8, TILE = 16 };

static double *outbox, *inbox;

// to[i][j] = from[j][i] + more, where the rows of `from` are `stride` apart.
static void turn(double *restrict to, const double *restrict from, long rows, long columns,
                 long stride, double more) {
    for (long top = 0; top < rows; top += TILE)
        for (long left = 0; left < columns; left += TILE)
            for (long i = top; i < top + TILE && i < rows; i++)
                for (long j = left; j < left + TILE && j < columns; j++)
                    to[i * N + j] = from[j * stride + i] + more;
}

static void transpose(double *to, const double *from, double more) {
    long rows = count_of(me);
    MPI_Request requests[2 * ranks], *request = requests;
    for (int shift = 1; shift < ranks; shift++) {
        int other = (me + shift) % ranks;
        long at = first_of(other) * rows, columns = count_of(other);
        int size = (int)(rows * columns);
        MPI_Irecv(inbox + at, size, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, request++);
        for (long i = 0; i < rows; i++)
            memcpy(outbox + at + i * columns, from + i * N + first_of(other),
                   columns * sizeof(double));
        MPI_Isend(outbox + at, size, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, request++);
    }
    turn(to + first_of(me), from + first_of(me), rows, rows, N, more);
    MPI_Waitall((int)(request - requests), requests, MPI_STATUSES_IGNORE);
    for (int other = 0; other < ranks; other++)
        if (other != me)
            turn(to + first_of(other), inbox + first_of(other) * rows, rows, count_of(other), rows,
                 more);
}

int main(void) {
    start_ranks();
    long rows = count_of(me);
    size_t bytes = rows * sizeof(double[N]);
    double *a = allocate(bytes), *b = allocate(bytes);
    outbox = allocate(bytes);
    inbox = allocate(bytes);
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < N; j++)
            a[i * N + j] = b[i * N + j] = outbox[i * N + j] = inbox[i * N + j] =
                (double)((7 * (first_of(me) + i) + 3 * j) % 101);

    double start = common_time();
    for (int step = 0; step < STEPS; step++) {
        transpose(b, a, 1);
        transpose(a, b, step);
    }
    double seconds = common_time() - start;

    double checksum = checksum_so_far();
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < N; j++)
            checksum += a[i * N + j] * (double)(j % 5) + b[i * N + j] * (double)(j % 3);
    finish_ranks(seconds, checksum);
}
