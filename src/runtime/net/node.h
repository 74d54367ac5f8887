// The state of a node. Compiled code sees it, so that a small item or a meeting takes no call.
#pragma once

#include "runtime/core/text.h"

enum { PAR_NOBODY = -1, PAR_END_OF_PART = 0, PAR_NAMED_LINKS = 8 };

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
    const ParItem *item;
    int64_t room;  // in the targets so far
    ParPort *port; // that the item named
} ParIntake;

// Where a node has arrived. All nodes have the same, or else the program is wrong.
typedef struct {
    int32_t point;
    uint32_t signature;
} ParStamp;

typedef struct ParNode {
    struct ParNet *net;
    const char *const *names;     // of the first links
    ParStamp *stamp, *next_stamp; // they take turns
    int32_t number;
    bool has_offer;
    uint8_t turn;       // which outbox this round uses; the same on all nodes
    uint32_t signature; // of the links that its SEND named
    int32_t due;        // items that have yet to be received
    ParSite sent_at;    // from a SEND to the end of its RECEIVE; otherwise NULL
    ParSite waits_at;
    ParOutbox *outboxes[2];
    ParOutbox *outbox; // of this round; those of all nodes lie side by side
    ParItem *item;     // that it is sending
    ParIntake intake;
    ParText output;
    ParPort ports[];
} ParNode;

static inline char *par_outbox_bytes(const ParOutbox *outbox) {
    if (PAR_UNLIKELY(outbox->spill))
        return outbox->spill;
    return (char *)outbox->own;
}

static inline size_t par_item_aligned(size_t offset) {
    return (offset + _Alignof(ParItem) - 1) & -_Alignof(ParItem);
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

__attribute__((cold, noreturn)) void par_fail_unreceived(const ParNode *node);
void par_note_output(const ParNode *node);

static inline void par_become_node(ParNode *node) {
    par_self.node = node;
    par_self.collected = &node->output;
    par_self.line = NULL;
}

static inline void par_arrive_at(int64_t point, ParSite site) {
    ParNode *node = par_running_node("RECEIVE", site);
    if (point == PAR_END_OF_PART && node->sent_at)
        par_fail_unreceived(node);
    node->waits_at = site;
    // In a time loop with one or two meetings both stamps stay the same, and so in every cache.
    ParStamp stamp = {(int32_t)point, node->sent_at ? node->signature : 0};
    ParStamp *place = node->next_stamp;
    node->next_stamp = node->stamp;
    node->stamp = place;
    if (place->point != stamp.point || place->signature != stamp.signature)
        *place = stamp;
    if (PAR_UNLIKELY(node->output.length > 0))
        par_note_output(node);
}
