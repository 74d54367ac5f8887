#include "interp/order.h"

struct StrandFamily {
    Order *order;
    Strand *parent;
    LogicalTime joined; // 0 until the FORALL ends
    const VectorClock *at_start, *at_end;
};

struct Strand {
    StrandFamily *family;
    uint64_t number;
    const VectorClock *clock; // what semaphores have told it
    bool runs;
};

// Counts of a semaphore that one SIGNAL gave.
typedef struct Tokens {
    const VectorClock *clock;
    int64_t count;
    struct Tokens *newer;
} Tokens;

typedef struct {
    Tokens *oldest, *newest;
    int64_t count;
} TokenQueue;

// All that a strand knows and has done so far.
static const VectorClock *published(Order *order, const Strand *strand) {
    return strand ? clock_with(order->pool, strand->clock, strand->number, order->now++) : NULL;
}

StrandFamily *order_fork(Order *order, Strand *parent) {
    return TAKE(order->pool, StrandFamily, .order = order, .parent = parent,
                .at_start = order->may_wait ? published(order, parent) : NULL);
}

Strand *order_start(StrandFamily *family) {
    Order *order = family->order;
    return TAKE(order->pool, Strand, .family = family, .number = order->strands++,
                .clock = family->at_start);
}

void order_switch(Strand *strand, bool runs) {
    strand->runs = runs;
}

void order_end(Strand *strand) {
    StrandFamily *family = strand->family;
    if (family->parent)
        family->at_end = clock_join(family->order->pool, family->at_end, strand->clock);
}

void order_join(StrandFamily *family) {
    family->joined = ++family->order->now;
    if (family->parent)
        family->parent->clock = family->at_end;
}

static void add_tokens(Order *order, TokenQueue *queue, const VectorClock *clock, int64_t count) {
    if (count == 0)
        return;
    Tokens *tokens = TAKE(order->pool, Tokens, .clock = clock, .count = count);
    *(queue->oldest ? &queue->newest->newer : &queue->oldest) = tokens;
    queue->newest = tokens;
    queue->count += count;
}

// A count that the queue does not know of was there from the start, and orders nothing.
static TokenQueue *queue_of(Order *order, const void *semaphore, int64_t count) {
    TokenQueue *queue = map_get(&order->semaphores, semaphore);
    if (!queue || queue->count != count) {
        queue = TAKE(order->pool, TokenQueue, .count = 0);
        add_tokens(order, queue, NULL, count);
        map_put(order->arena, &order->semaphores, semaphore, queue);
    }
    return queue;
}

void order_signal(Strand *strand, const void *semaphore, int64_t count, int64_t added) {
    Order *order = strand->family->order;
    if (order->may_wait)
        add_tokens(order, queue_of(order, semaphore, count), published(order, strand), added);
}

void order_wait(Strand *strand, const void *semaphore, int64_t count) {
    Order *order = strand->family->order;
    TokenQueue *queue = queue_of(order, semaphore, count);
    Tokens *tokens = queue->oldest;
    strand->clock = clock_join(order->pool, strand->clock, tokens->clock);
    queue->count--;
    if (--tokens->count == 0) {
        queue->oldest = tokens->newer;
        pool_give(order->pool, tokens, sizeof(Tokens));
    }
}

bool order_precedes(const Strand *earlier, LogicalTime time, const Strand *running) {
    // Once a FORALL has ended, all that its processes did counts as its parent's, at that time.
    for (; earlier; time = earlier->family->joined, earlier = earlier->family->parent) {
        if (earlier->runs || time <= clock_get(running->clock, earlier->number))
            return true;
        if (!earlier->family->joined)
            return false;
    }
    return true;
}
