// Timed accesses in the order of the text, from which a scheduler picks those to compare one with.
//
// Comparing all pairs would take quadratic time. So in a long ledger only an access's neighbours
// stand for themselves. The others are sorted into a few kinds, and a kind stands for all its
// members at once, with the least favourable of their times. That may cost a barrier, never a
// result.
#pragma once

#include "lower/sync/group.h"

typedef struct {
    Access access;
    const Node *node; // NULL if it stands for accesses to any place, by any process
    size_t order;
    int time;
} TimedAccess;

typedef VEC(TimedAccess *) TimedAccesses;

// A zeroed ledger is empty.
typedef struct {
    TimedAccesses entries;
    VEC(struct Kind *) kinds;
    VEC(struct Kind *) kind_of; // for each entry
} Ledger;

// From now on the access's time may only get later.
void ledger_add(Arena *arena, Ledger *ledger, TimedAccess *timed);
// These append what stands for all the entries, from the last to the first; and for those whose
// order is above `order`. What they append holds until the ledger's next use.
void ledger_recall(Arena *arena, Ledger *ledger, TimedAccesses *out);
void ledger_foresee(Arena *arena, Ledger *ledger, size_t order, TimedAccesses *out);

// Whether it stores the result of a REDUCE or SCAN, which exists only when its FORALL has ended.
bool is_contribution(const TimedAccess *timed);
