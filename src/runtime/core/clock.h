// The host's time, which never goes back.
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t par_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
