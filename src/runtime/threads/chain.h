// A scan in one pass over memory. Its elements fall into links, and each link goes through three
// stages: it is produced, it gets its carry from the links before, and it is finished.
//
// Workers take links in rising order, so the carry is usually known while a link is still in the
// cache of the worker that produced it. Nobody ever waits for a carry: a link that has to be left
// is finished after the join.
#pragma once

#include "runtime/core/process.h"

typedef struct ParChain ParChain;

typedef struct {
    void (*produce)(const ParJob *job, uint64_t link);
    void (*carry)(const ParJob *job, uint64_t link); // for one link after another, in order
    void (*finish)(const ParJob *job, uint64_t link);
} ParStages;

// `cost` is that of finishing one link.
ParChain *par_open_chain(const ParStages *stages, uint64_t links, uint64_t cost, ParSite site);
// Produces the lowest link that is left, and does what can be done of the later stages.
void par_run_link(ParChain *chain, const ParJob *job);
// Once all links are produced, in this or any other way: does the rest, and frees the chain.
void par_close_chain(ParChain *chain, const ParJob *job);
