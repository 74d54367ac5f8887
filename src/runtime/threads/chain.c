#include "runtime/threads/chain.h"

#include "runtime/core/memory.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"

enum { WAITING, PRODUCED, FINISHED };

struct ParChain {
    const ParStages *stages;
    uint64_t links, cost;
    _Atomic uint64_t taken;
    _Atomic uint64_t carried; // written by the worker that has set `is_carrying`
    _Atomic bool is_carrying;
    _Atomic uint8_t *states; // each written by the worker that produces the link
    uint64_t held[];         // for each worker: 1 + its latest link if that is unfinished, or 0
};

ParChain *par_open_chain(const ParStages *stages, uint64_t links, uint64_t cost, ParSite site) {
    size_t head = sizeof(ParChain) + (size_t)par_pool.size * sizeof(uint64_t);
    ParChain *chain = par_zeroed(head + links, site);
    chain->stages = stages;
    chain->links = links;
    chain->cost = cost;
    chain->states = (_Atomic uint8_t *)((char *)chain + head);
    return chain;
}

// Gives carries to as many links as it can, unless another worker is doing so.
static void carry_on(ParChain *chain, const ParJob *job) {
    // Acquire and release: the flag is a lock.
    if (atomic_exchange_explicit(&chain->is_carrying, true, memory_order_acquire))
        return;
    uint64_t link = atomic_load_explicit(&chain->carried, memory_order_relaxed);
    // Acquire: sees the link's totals.
    for (; link < chain->links &&
           atomic_load_explicit(&chain->states[link], memory_order_acquire) == PRODUCED;
         link++)
        chain->stages->carry(job, link);
    // Release: publishes the carries.
    atomic_store_explicit(&chain->carried, link, memory_order_release);
    atomic_store_explicit(&chain->is_carrying, false, memory_order_release);
}

static bool try_to_finish(ParChain *chain, const ParJob *job, uint64_t link) {
    // Acquire: sees the link's carry.
    if (link >= atomic_load_explicit(&chain->carried, memory_order_acquire))
        return false;
    chain->stages->finish(job, link);
    // Relaxed: read only after the join.
    atomic_store_explicit(&chain->states[link], FINISHED, memory_order_relaxed);
    return true;
}

void par_run_link(ParChain *chain, const ParJob *job) {
    // Relaxed: a mere ticket.
    uint64_t link = atomic_fetch_add_explicit(&chain->taken, 1, memory_order_relaxed);
    chain->stages->produce(job, link);
    // Release: publishes the link's totals.
    atomic_store_explicit(&chain->states[link], PRODUCED, memory_order_release);
    carry_on(chain, job);
    uint64_t *held = &chain->held[par_worker->number];
    if (*held)
        try_to_finish(chain, job, *held - 1);
    *held = try_to_finish(chain, job, link) ? 0 : link + 1;
}

// ---- After the join, which has ordered everything

typedef struct {
    ParRange links;
    const ParChain *chain;
    const ParJob *job;
} RestCaptures;

static void finish_rest(const ParWork *work) {
    const RestCaptures *rest = work->captures;
    for (uint64_t link = work->from; link < work->to; link++)
        if (rest->chain->states[link] != FINISHED)
            rest->chain->stages->finish(rest->job, link);
}

void par_close_chain(ParChain *chain, const ParJob *job) {
    for (uint64_t link = chain->carried; link < chain->links; link++)
        chain->stages->carry(job, link);
    uint64_t unfinished = 0;
    for (uint64_t link = 0; link < chain->links; link++)
        unfinished += chain->states[link] != FINISHED;
    if (unfinished > 0) {
        ParPlan plan = {.body = finish_rest,
                        .site = job->plan->site,
                        .rank = 1,
                        .captures_size = sizeof(RestCaptures),
                        .cost = chain->cost * unfinished / chain->links + 1,
                        .is_internal = true};
        par_forall(&plan, &(RestCaptures){{0, chain->links}, chain, job});
    }
    par_release(chain);
}
