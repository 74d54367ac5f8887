// What the hand-written side of every kernel needs: memory, input, and the line that run.py reads.
#pragma once

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Aligned to a cache line, and left untouched, so that each page goes to the thread that fills it.
static inline void *allocate(size_t bytes) {
    void *block = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!block) {
        perror("aligned_alloc");
        exit(EXIT_FAILURE);
    }
    return block;
}

// The same permutation of 0..count-1 as Bench.Shuffle gives.
static inline void shuffle(int *values, long count) {
    long state = 1;
    for (long k = 0; k < count; k++) {
        state = state * 48271 % 2147483647;
        long other = state % (k + 1);
        values[k] = other < k ? values[other] : 0;
        values[other] = (int)k;
    }
}

// What the algorithm asks of the machine; 0 where that says nothing about it.
typedef struct {
    double bytes; // read and written, if every step goes once through each of its arrays
    double flops;
} Work;

static inline void report(double seconds, double checksum, Work work) {
    printf("%.6f %.6f %.0f %.0f\n", seconds, checksum, work.bytes, work.flops);
}
