// Storing a long run of elements past the cache. An ordinary store first reads its cache line from
// memory, which is a waste when the whole line is replaced. So the loop runs in short chunks, each
// fills a buffer, and the buffer goes out by non-temporal stores where the processor has them.
#pragma once

#include "runtime/core/memory.h"

// Longer chunks would keep the loads and the stores from overlapping.
enum { PAR_STREAM_BYTES = 256 };

typedef struct {
    char *target; // of the chunk's first element
    size_t size;  // of an element: a power of two
    uint64_t left, length;
    int64_t first, last;
} ParStream;

// All chunks but the first start at a multiple of their size. The last is followed by a fence,
// because the join does not order such stores.
static inline bool par_next_in_stream(ParStream *stream) {
    stream->target += stream->length * stream->size;
    stream->left -= stream->length;
    stream->first += (int64_t)stream->length;
    uint64_t room =
        (PAR_STREAM_BYTES - (uintptr_t)stream->target % PAR_STREAM_BYTES) / stream->size;
    stream->length = room < stream->left ? room : stream->left;
    stream->last = stream->first + (int64_t)stream->length - 1;
#ifdef __x86_64__
    if (stream->left == 0)
        __asm__ volatile("sfence" ::: "memory");
#endif
    return stream->left > 0;
}

// `place` is the element that iteration `from` stores.
#define PAR_STREAM(stream, from, to, place)                                                        \
    for (ParStream stream = {(char *)&(place), sizeof(place), (to) - (from) + 1, 0, from, 0};      \
         par_next_in_stream(&stream);)

#ifdef __AVX__
#define PAR_NON_TEMPORAL_STORE "vmovntdq %1, %0"
#else
#define PAR_NON_TEMPORAL_STORE "movntdq %1, %0"
#endif

static inline void par_flush_stream(const ParStream *stream, const void *buffer) {
#ifdef __x86_64__
    typedef char ParBytes __attribute__((vector_size(16)));
    if (stream->length * stream->size == PAR_STREAM_BYTES) {
        for (size_t k = 0; k < PAR_STREAM_BYTES / sizeof(ParBytes); k++)
            __asm__ volatile(PAR_NON_TEMPORAL_STORE
                             : "=m"(((ParBytes *)stream->target)[k])
                             : "x"(((const ParBytes *)buffer)[k]));
        return;
    }
#endif
    par_copy(stream->target, buffer, stream->length * stream->size);
}
