// What the hand-written side of every kernel needs: memory, and the line that run.py reads.
#pragma once

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Aligned to a cache line, and left untouched, so that each page goes to the thread that fills it.
static inline void *allocate_reals(size_t count) {
    void *block = aligned_alloc(64, (count * sizeof(double) + 63) / 64 * 64);
    if (!block) {
        perror("aligned_alloc");
        exit(EXIT_FAILURE);
    }
    return block;
}

static inline void report(double seconds, double checksum) {
    printf("%.6f %.6f\n", seconds, checksum);
}
