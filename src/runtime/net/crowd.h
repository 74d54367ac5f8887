// The nodes of a net, in one memory. Between two meetings a node writes only its own state. It
// reads what its neighbours sent before the last one, while they fill their other outbox.
#pragma once

#include "runtime/net/topology.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/pool.h"

enum { PAR_END_OF_PART = 0, PAR_LARGEST_OFFER = 8 };

// A node's end of a link. It repeats the node's part of the ParLink, since the node's work has
// usually driven that out of the cache.
typedef struct {
    int64_t received; // elements, by the last item that named the link
    int32_t taken;    // items that came over it in this round
    int32_t to, from, opposite;
} ParPort;

// The items of one SEND. A few numbers fit the outbox itself, which is two cache lines that are
// fetched together, so a neighbour on another worker waits for memory just once.
typedef struct {
    char *spill; // NULL until they do not fit
    size_t length, capacity;
    char own[104];
} ParOutbox;

// In an outbox each is followed by its elements, which are padded to its alignment.
typedef struct {
    const char *element; // the name of its type
    int64_t size, count;
    int32_t link;
} ParItem;

// The item that a node is receiving.
typedef struct {
    const char *next;
    int64_t size;   // of an element
    int64_t length; // of the message
    int64_t room;   // in the targets so far
    int32_t link;   // that the item named
} ParIntake;

typedef struct ParNode {
    ParNet *net;
    int32_t number;
    bool has_offer;
    uint8_t turn;       // which outbox this round uses; the same on all nodes
    uint32_t signature; // of the links that its SEND named
    ParSite sent_at;    // from a SEND to the end of its RECEIVE; otherwise NULL
    ParSite waits_at;
    ParOutbox *outbox; // of this round
    size_t item;       // where the one that it is sending starts
    ParIntake intake;
    ParText output;
    ParPort ports[];
} ParNode;

// Where a node has arrived. All nodes have the same, or else the program is wrong.
typedef struct {
    int32_t point;
    uint32_t signature;
} ParStamp;

typedef struct ParCrowd {
    char *nodes;
    size_t stride;
    ParOutbox *outboxes; // two for each node
    ParStamp *stamps;
    // REDUCE and SCAN. Each node writes its own offer; the exchange turns them into results.
    void *offers, *results;
    size_t result_size, result_stride;
    int32_t leader;                     // the lowest node that runs here
    PAR_APART ParCollective collective; // written by the leader
    _Atomic bool has_output;            // set by any node, cleared by the exchange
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

static inline char *par_outbox_bytes(const ParOutbox *outbox) {
    return outbox->spill ? outbox->spill : (char *)outbox->own;
}

static inline size_t par_item_aligned(size_t offset) {
    return offset + -offset % _Alignof(ParItem);
}

static inline size_t par_payload_of(const ParItem *item) {
    return (size_t)(item->size * item->count);
}

static inline const ParItem *par_item_at(const ParOutbox *outbox, size_t offset) {
    return offset < outbox->length ? (const ParItem *)(par_outbox_bytes(outbox) + offset) : NULL;
}

static inline const ParItem *par_item_after(const ParOutbox *outbox, const ParItem *item) {
    size_t start = (size_t)((const char *)(item + 1) - par_outbox_bytes(outbox));
    return par_item_at(outbox, par_item_aligned(start + par_payload_of(item)));
}

#define PAR_FOR_ITEMS(item, outbox)                                                                \
    for (const ParItem *item = par_item_at(outbox, 0); item; (item) = par_item_after(outbox, item))

__attribute__((cold, noreturn)) void par_fail_as_no_node(const char *statement, ParSite site);

// The caller, if it is a node. Otherwise the program stops.
static inline ParNode *par_running_node(const char *statement, ParSite site) {
    if (PAR_UNLIKELY(!par_self.node))
        par_fail_as_no_node(statement, site);
    return par_self.node;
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
__attribute__((cold, noreturn)) void par_fail_unreceived(const ParNode *node);
