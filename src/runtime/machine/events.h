// The future of a simulation: events, the earliest first. Most are added in their order, and wait
// in a queue; the others go into a heap.
#pragma once

#include "runtime/machine/kind.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    double time;
    uint64_t order; // decides between events of one time
    int32_t what, where;
} ParEvent;

typedef struct {
    ParEvent *heap;
    size_t count, capacity;
    ParEvent *queue; // a ring buffer, whose size is a power of two
    size_t first, end, size;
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

static inline void par_add_to_heap(ParEvents *events, ParEvent event) {
    events->heap = par_with_room(events->heap, events->count, &events->capacity, sizeof event);
    par_sift_up(events, events->count++, event);
}

// The hole goes all the way down first, because the event that fills it is nearly always a late
// one.
static inline ParEvent par_take_from_heap(ParEvents *events) {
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

static inline ParEvent *par_queued(const ParEvents *events, size_t number) {
    return &events->queue[number & (events->size - 1)];
}

static inline void par_add_event(ParEvents *events, ParEvent event) {
    if (events->first < events->end && par_precedes(&event, par_queued(events, events->end - 1))) {
        par_add_to_heap(events, event);
        return;
    }
    size_t size = events->size;
    if (events->end - events->first == size) { // with a copy in each half, all numbers stay right
        events->size = size ? 2 * size : 16;
        events->queue = par_resized_block(events->queue, events->size, sizeof event);
        memcpy(events->queue + size, events->queue, size * sizeof event);
    }
    *par_queued(events, events->end++) = event;
}

static inline bool par_has_events(const ParEvents *events) {
    return events->count || events->first < events->end;
}

static inline ParEvent par_next_event(ParEvents *events) {
    bool is_queued =
        events->first < events->end &&
        (!events->count || par_precedes(par_queued(events, events->first), events->heap));
    return is_queued ? *par_queued(events, events->first++) : par_take_from_heap(events);
}

static inline void par_events_free(ParEvents *events) {
    free(events->heap);
    free(events->queue);
}
