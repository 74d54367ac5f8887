// Node variables on several hosts. Each host has addresses for all slots, but touches only those
// whose home it is. The first also keeps copies of others for serial code, in their own places.
#pragma once

#include "runtime/net/variables.h"

typedef struct ParSpread {
    int32_t *homes; // for each slot
    // On the first host
    uint64_t placement; // the last whose homes these were found to be
    uint8_t *chunks;    // what it has of each chunk of the slots; NULL if it has no copies
} ParSpread;

// A range of the bytes from the first slot on.
typedef struct {
    uint64_t from, to;
} ParStretch;

// ---- spread.c

// Makes sure that the variable has a slot and a home for each of the net's processors.
void par_spread_over(ParNodeVariable *variable, ParNet *net, ParSite site);
// All hosts call this, to copy bytes between the homes of their slots. NULL stands for node 0.
void par_move_slots(const ParNodeVariable *variable, ParStretch stretch, const int32_t *sources,
                    const int32_t *targets, ParSite site);

// ---- errands.c

// Gives the first host a copy of all slots.
void par_copy_whole(ParNodeVariable *variable, bool will_change, ParSite site);
// Gives the homes what has changed in the copies, and forgets those.
void par_return_copies(ParNodeVariable *variable, ParSite site);
