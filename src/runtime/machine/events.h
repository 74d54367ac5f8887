// The future of a simulation: a heap of events, the earliest first.
#pragma once

#include "runtime/machine/kind.h"

typedef struct {
    double time;
    uint64_t order; // decides between events of one time, so no two have the same
    int32_t what, where;
} ParEvent;

typedef struct {
    ParEvent *heap;
    size_t count, capacity;
} ParEvents;

static inline bool par_precedes(const ParEvent *event, const ParEvent *other) {
    return (event->time < other->time) |
           ((event->time == other->time) & (event->order < other->order));
}

static inline void par_sift_up(ParEvents *events, size_t hole, ParEvent event) {
    for (; hole > 0 && par_precedes(&event, &events->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        events->heap[hole] = events->heap[(hole - 1) / 2];
    events->heap[hole] = event;
}

static inline void par_add_event(ParEvents *events, ParEvent event) {
    if (events->count == events->capacity) {
        events->capacity = 2 * events->capacity + 16;
        events->heap = par_resized_block(events->heap, events->capacity, sizeof event);
    }
    par_sift_up(events, events->count++, event);
}

// The hole goes all the way down first, because the event that fills it is nearly always a late
// one.
static inline ParEvent par_next_event(ParEvents *events) {
    ParEvent *heap = events->heap;
    ParEvent first = heap[0];
    size_t count = --events->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += par_precedes(&heap[child + 1], &heap[child]) & (child + 1 < count);
        heap[hole] = heap[child];
        hole = child;
    }
    par_sift_up(events, hole, heap[count]);
    return first;
}
