// The nodes of a net, in one memory. Between two meetings a node writes only its own state. It
// reads what its neighbours sent before the last one, while they fill their other outbox.
#pragma once

#include "runtime/net/topology.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/pool.h"

enum { PAR_LARGEST_OFFER = 8 };

typedef struct ParCrowd {
    const char *names[PAR_NAMED_LINKS]; // of the first links; NULL for a member of a family
    char *nodes;
    size_t stride;
    ParOutbox *outboxes;  // two for each node
    ParStamp *all_stamps; // two for each node
    // REDUCE and SCAN. Each node writes its own offer; the exchange turns them into results.
    void *offers, *results;
    size_t result_size, result_stride;
    int32_t leader;                     // the lowest node that runs here
    PAR_APART ParCollective collective; // written by the leader
    _Atomic bool has_output;            // set by any node, cleared by the exchange
    PAR_APART ParStamp *stamps;         // of the latest meeting; set by the exchange
    // For nodes that are parked at a meeting, under the scheduler's lock.
    int64_t arrived;
    ParQueue waiting;
} ParCrowd;

static inline ParNode *par_node_of(const ParNet *net, int64_t number) {
    return (ParNode *)(net->crowd->nodes + (size_t)number * net->crowd->stride);
}

static inline ParOutbox *par_outbox_of(const ParNet *net, int64_t number, int turn) {
    return &net->crowd->outboxes[turn * net->count + number];
}

void par_dismiss_crowd(ParNet *net);
void par_close_outbox(ParOutbox *outbox);
void par_add_item(ParOutbox *outbox, ParItem item, const void *elements);

// The steps of an exchange. The first stops the program unless all nodes have the same stamp.
void par_check_meeting(const ParNet *net);
void par_combine_offers(const ParNet *net);
void par_write_output(const ParNet *net);

// Parks the running node until all have arrived. The last one carries out the exchange.
void par_wait_for_nodes(int64_t point, ParSite site, int64_t (*exchange)(ParNet *net));

// Says why the nodes' stamps differ.
__attribute__((cold, noreturn)) void par_fail_meeting(const ParNet *net);
// The links that a node's SEND named, such as "(Dim(1), Left)".
const char *par_sent_links(const ParNode *node);
