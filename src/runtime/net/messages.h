// SEND and RECEIVE. A SEND copies its items to the node's outbox, and the neighbours
// copy them from there. Every outbox of a round lists the same links, skipped items included, so a
// node's own SEND tells it what it has to receive. What is rare or long is left to messages.c.
#pragma once

#include "runtime/net/node.h"

int32_t par_look_up_link(const ParNode *node, const char *direction, int64_t subscript,
                         ParSite site);

// The C compiler gives equal constants one address. The number comes from branches, which the CPU
// predicts, and not from a table, so what follows need not wait for memory.
static inline int32_t par_link_of(const ParNode *node, const char *direction, int64_t subscript,
                                  ParSite site) {
#pragma GCC unroll 1
    for (int32_t link = 0; subscript == 0 && link < PAR_NAMED_LINKS; link++)
        if (node->names[link] == direction)
            return link;
    return par_look_up_link(node, direction, subscript, site);
}

// Most items are one number, which is not worth a call.
static inline void par_copy_elements(void *target, const void *source, size_t size) {
    if (size == sizeof(uint64_t))
        __builtin_memcpy(target, source, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        __builtin_memcpy(target, source, sizeof(uint32_t));
    else if (size > 0)
        __builtin_memcpy(target, source, size);
}

void par_enlarge_outbox(ParOutbox *outbox, size_t length);

static inline bool par_outbox_holds(const ParOutbox *outbox, size_t length) {
    return length <= sizeof outbox->own || length <= outbox->capacity;
}

// Adds an item without elements, and room for `size` bytes of them.
static inline ParItem *par_open_item(ParOutbox *outbox, size_t size) {
    size_t start = par_item_aligned(outbox->length), end = start + sizeof(ParItem) + size;
    if (PAR_UNLIKELY(!par_outbox_holds(outbox, end)))
        par_enlarge_outbox(outbox, end);
    ParItem *item = (ParItem *)(par_outbox_bytes(outbox) + start);
    outbox->length = end;
    return item;
}

// ---- SEND

static inline void par_start_send(ParSite site) {
    ParNode *node = par_running_node("SEND", site);
    if (node->sent_at)
        par_fail_unreceived(node);
    ParOutbox *outbox = node->outboxes[node->turn ^= 1];
    node->sent_at = site;
    node->signature = 0;
    node->due = 0;
    node->outbox = outbox;
    outbox->length = 0;
}

static inline bool par_sending(const char *direction, int64_t subscript, const char *element,
                               int64_t size, ParSite site) {
    const uint32_t hash_factor = 16777619;
    ParNode *node = par_self.node;
    int32_t link = par_link_of(node, direction, subscript, site);
    ParPort *port = &node->ports[link];
    port->taken = 0;
    node->due += port->from != PAR_NOBODY;
    node->signature = (node->signature ^ (uint32_t)link) * hash_factor + 1;
    ParItem *item = node->item = par_open_item(node->outbox, 0);
    *item = (ParItem){element, size, 0, link};
    return port->to != PAR_NOBODY;
}

// The item may move.
void par_enlarge_item(ParNode *node, size_t length);

static inline void par_put_bytes(ParNode *node, const void *data, size_t size) {
    ParOutbox *outbox = node->outbox;
    size_t start = outbox->length;
    if (PAR_UNLIKELY(!par_outbox_holds(outbox, start + size)))
        par_enlarge_item(node, start + size);
    char *end = par_outbox_bytes(outbox) + start;
    outbox->length = start + size;
    par_copy_elements(end, data, size);
}

// For one word the size is a constant, so the next item need not wait for it.
static inline void par_put_data(const void *data, int64_t count) {
    ParNode *node = par_self.node;
    size_t size = (size_t)(count * node->item->size);
    node->item->count += count;
    if (size == sizeof(uint64_t))
        par_put_bytes(node, data, sizeof(uint64_t));
    else
        par_put_bytes(node, data, size);
}

// ---- RECEIVE

__attribute__((cold, noreturn)) void par_fail_no_opposite(int32_t link, ParSite site);
__attribute__((cold, noreturn)) void par_fail_no_item(int32_t sender, int32_t link, ParSite site);
__attribute__((cold, noreturn)) void par_fail_to_fit(const char *target, ParSite site);
__attribute__((cold)) void par_check_all_taken(ParSite site);
__attribute__((cold)) void par_check_elements(int32_t sender, const ParItem *item,
                                              const char *element, ParSite site);

static inline const ParItem *par_take_item(ParNode *node, int32_t sender, int32_t link,
                                           ParSite site) {
    const ParOutbox *outbox = node->outbox + (sender - node->number);
    int32_t to_skip = node->ports[link].taken;
    PAR_FOR_ITEMS (item, outbox)
        if (item->link == link && to_skip-- == 0) {
            node->ports[link].taken++;
            node->due--;
            return item;
        }
    par_fail_no_item(sender, link, site);
}

static inline bool par_receiving(const char *direction, int64_t subscript, bool is_along,
                                 const char *element, ParSite site) {
    ParNode *node = par_self.node;
    int32_t named = par_link_of(node, direction, subscript, site);
    ParPort *port = &node->ports[named];
    int32_t travelled = is_along ? named : port->opposite;
    if (travelled == PAR_NOBODY)
        par_fail_no_opposite(named, site);
    int32_t sender = is_along ? port->from : port->to;
    if (sender == PAR_NOBODY) {
        port->received = 0;
        return false;
    }
    const ParItem *item = par_take_item(node, sender, travelled, site);
    if (item->element != element)
        par_check_elements(sender, item, element, site);
    node->intake = (ParIntake){item, 0, port};
    return true;
}

static inline void par_get_data(void *target, int64_t count) {
    ParIntake *intake = &par_self.node->intake;
    const ParItem *item = intake->item;
    int64_t done = intake->room, left = item->count - done;
    intake->room = done + count;
    if (count == 1 && done == 0 && left > 0 && item->size == sizeof(uint64_t))
        par_copy_elements(target, item + 1, sizeof(uint64_t));
    else if (left > 0)
        par_copy_elements(target, (const char *)(item + 1) + done * item->size,
                          (size_t)((count < left ? count : left) * item->size));
}

static inline void par_end_item(const char *target, ParSite site) {
    const ParIntake *intake = &par_self.node->intake;
    if (intake->item->count > intake->room)
        par_fail_to_fit(target, site);
    intake->port->received = intake->item->count;
}

static inline void par_end_receive(ParSite site) {
    ParNode *node = par_self.node;
    if (node->due != 0)
        par_check_all_taken(site);
    node->sent_at = NULL;
}

int64_t par_received(const char *direction, int64_t subscript, ParSite site);
