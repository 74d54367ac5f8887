// Stores that may collide. Processes post them, and their parent delivers them after the join:
// at each place the highest rank wins, and among equal ranks the latest. Any schedule will do.
#pragma once

#include "runtime/core/process.h"

void *par_open_stores(ParSite site);
// Two targets are the same place, or do not overlap.
void par_post(void *stores, int64_t rank, void *target, const void *value, size_t size);
// The text is padded with zeros to `size` bytes.
void par_post_string(void *stores, int64_t rank, void *target, size_t size, const char *text,
                     size_t length);
// Also closes the stores.
void par_deliver(void *stores);

#define PAR_POST(T, stores, rank, target, ...)                                                     \
    par_post(stores, rank, target, (T[]){__VA_ARGS__}, sizeof(T))
