// Node variables. Each has a slot for every processor of the largest net that it was used in.
#pragma once

#include "runtime/net/net.h"

struct ParNodeVariable {
    // Whoever finds too few slots makes more, under the lock. Since all who run at one time use the
    // same net, none of them has an address yet.
    _Atomic int64_t processors;
    char *block, *slots;
    uint64_t stride;
    uint64_t size;
    struct ParSpread *spread; // with distributed memory: where each slot is
    uint64_t pattern_size;    // 0 if the variable starts as zero bytes
    char pattern[];
};

static inline char *par_slot_of(const ParNodeVariable *variable, int64_t processor) {
    return variable->slots + (uint64_t)processor * variable->stride;
}

typedef bool ParIsHere(const ParNodeVariable *variable, int64_t processor);

// Makes more slots. Unless `is_here` is NULL, it touches only those that it names.
void par_grow_variable(ParNodeVariable *variable, int64_t wanted, ParIsHere *is_here, ParSite site);
