// Adds up what the nodes of one host send each other, into one message for each pair.
#include "runtime/core/memory.h"
#include "runtime/distributed/list.h"
#include "runtime/net/hosted/parcels.h"

// The messages of one sender form a chain, which is short: it has one for each neighbour. A link
// of a chain is the number of a message, counted from 1.
static PAR_LIST(ParMessage) messages;
static PAR_LIST(size_t) earlier; // for each message
static size_t *latest;           // for each node

// Node 0 may send to all, so its messages join the chains of their receivers.
static size_t *chain_of(int from, int to) {
    if (!latest)
        latest = par_new((uint64_t)par_host.nodes * sizeof *latest, NULL);
    return &latest[from == 0 ? to : from];
}

void par_tally_message(int from, int to, size_t size) {
    if (from == to || size == 0)
        return;
    size_t *chain = chain_of(from, to);
    for (size_t link = *chain; link; link = earlier.items[link - 1]) {
        ParMessage *message = &messages.items[link - 1];
        if (message->from == from && message->to == to) {
            message->size += size;
            return;
        }
    }
    PAR_PUSH(&messages, (ParMessage){from, to, size, NULL});
    PAR_PUSH(&earlier, *chain);
    *chain = messages.count;
}

void par_start_tallied(ParTraffic traffic, ParSite site) {
    par_transport_start(messages.items, messages.count, traffic, site);
    PAR_EACH (message, messages)
        *chain_of(message->from, message->to) = 0;
    messages.count = earlier.count = 0;
}

void par_carry_tallied(ParTraffic traffic, ParSite site) {
    if (messages.count == 0)
        return;
    par_start_tallied(traffic, site);
    par_transport_finish();
}
