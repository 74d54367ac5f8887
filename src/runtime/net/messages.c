// SEND and RECEIVE. A SEND copies its items to the node's outbox, and the neighbours
// copy them from there. Every outbox of a round lists the same links, skipped items included, so a
// node's own outbox tells it what it has to receive.
#include "runtime/core/failure.h"
#include "runtime/net/crowd.h"

#include <inttypes.h>
#include <stdlib.h>

void par_close_outbox(ParOutbox *outbox) {
    free(outbox->spill);
}

static __attribute__((noinline)) void enlarge(ParOutbox *outbox, size_t length) {
    outbox->capacity = length + length / 2;
    char *spill = realloc(outbox->spill, outbox->capacity);
    if (!spill)
        par_fail_memory(par_self.node ? par_self.node->sent_at : NULL);
    outbox->spill = outbox->spill ? spill : memcpy(spill, outbox->own, outbox->length);
}

// Makes the outbox end after `size` bytes at `start`, and returns those.
static char *extend(ParOutbox *outbox, size_t start, size_t size) {
    if (PAR_UNLIKELY(start + size > (outbox->spill ? outbox->capacity : sizeof outbox->own)))
        enlarge(outbox, start + size);
    outbox->length = start + size;
    return par_outbox_bytes(outbox) + start;
}

// Most items are one number, which is not worth a call.
static void copy(void *target, const void *source, size_t size) {
    if (size == sizeof(uint64_t))
        memcpy(target, source, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(target, source, sizeof(uint32_t));
    else if (size > 0)
        memcpy(target, source, size);
}

void par_add_item(ParOutbox *outbox, ParItem item, const void *elements) {
    size_t size = par_payload_of(&item);
    ParItem *head = (ParItem *)extend(outbox, par_item_aligned(outbox->length), sizeof item + size);
    *head = item;
    copy(head + 1, elements, size);
}

// ---- SEND

void par_fail_unreceived(const ParNode *node) {
    par_fail("this SEND is not followed by its RECEIVE", node->sent_at);
}

void par_start_send(ParSite site) {
    ParNode *node = par_running_node("SEND", site);
    if (node->sent_at)
        par_fail_unreceived(node);
    node->sent_at = site;
    node->signature = 0;
    node->turn ^= 1;
    node->outbox = par_outbox_of(node->net, node->number, node->turn);
    node->outbox->length = 0;
}

bool par_sending(const char *direction, int64_t subscript, const char *element, int64_t size,
                 ParSite site) {
    enum { HASH_FACTOR = 16777619 };
    ParNode *node = par_self.node;
    int32_t link = par_find_link(node->net, direction, subscript, site);
    node->signature = (node->signature ^ (uint32_t)link) * HASH_FACTOR + 1;
    node->item = par_item_aligned(node->outbox->length);
    *(ParItem *)extend(node->outbox, node->item, sizeof(ParItem)) =
        (ParItem){element, size, 0, link};
    return node->ports[link].to != PAR_NOBODY;
}

void par_put_data(const void *data, int64_t count) {
    ParNode *node = par_self.node;
    ParItem *item = (ParItem *)(par_outbox_bytes(node->outbox) + node->item);
    item->count += count;
    size_t size = (size_t)(count * item->size);
    copy(extend(node->outbox, node->outbox->length, size), data, size);
}

const char *par_sent_links(const ParNode *node) {
    ParText text = {0};
    const ParOutbox *outbox = node->outbox;
    PAR_FOR_ITEMS (item, outbox)
        par_text_format(&text, "%s%s", text.length ? ", " : "",
                        par_link_name(node->net, item->link));
    return par_message("(%s)", text.bytes ? text.bytes : "");
}

// ---- RECEIVE

static const ParItem *next_item(ParNode *node, int32_t sender, int32_t link, ParSite site) {
    const ParNet *net = node->net;
    int64_t earlier = node->ports[link].taken++;
    int64_t to_skip = earlier;
    const ParOutbox *outbox = par_outbox_of(net, sender, node->turn);
    PAR_FOR_ITEMS (item, outbox)
        if (item->link == link && to_skip-- == 0)
            return item;
    par_fail(par_message("there is nothing to receive: node %s sent no %sitem in direction %s",
                         par_node_name(net, sender), earlier > 0 ? "further " : "",
                         par_link_name(net, link)),
             site);
}

bool par_receiving(const char *direction, int64_t subscript, bool is_along, const char *element,
                   ParSite site) {
    ParNode *node = par_self.node;
    const ParNet *net = node->net;
    int32_t named = par_find_link(net, direction, subscript, site);
    ParPort *port = &node->ports[named];
    int32_t travelled = is_along ? named : port->opposite;
    if (travelled == PAR_NOBODY)
        par_fail(par_message("the direction %s has no opposite; to take what travelled in it, "
                             "write ALONG %s",
                             par_link_name(net, named), par_link_name(net, named)),
                 site);
    int32_t sender = is_along ? port->from : port->to;
    if (sender == PAR_NOBODY) {
        port->received = 0;
        return false;
    }
    const ParItem *item = next_item(node, sender, travelled, site);
    if (item->element != element && strcmp(item->element, element) != 0)
        par_fail(par_message("node %s sent %s in direction %s, but this item receives %s",
                             par_node_name(net, sender), item->element,
                             par_link_name(net, travelled), element),
                 site);
    node->intake = (ParIntake){(const char *)(item + 1), item->size, item->count, 0, named};
    return true;
}

void par_get_data(void *target, int64_t count) {
    ParIntake *intake = &par_self.node->intake;
    int64_t left = intake->length - intake->room;
    if (left > 0)
        copy(target, intake->next + intake->room * intake->size,
             (size_t)((count < left ? count : left) * intake->size));
    intake->room += count;
}

void par_end_item(const char *target, ParSite site) {
    ParNode *node = par_self.node;
    const ParIntake *intake = &node->intake;
    if (intake->length > intake->room)
        par_fail(par_message("a message of %" PRId64
                             " element%s does not fit %s, which has %" PRId64,
                             intake->length, intake->length > 1 ? "s" : "", target, intake->room),
                 site);
    node->ports[intake->link].received = intake->length;
}

void par_end_receive(ParSite site) {
    ParNode *node = par_self.node;
    const ParNet *net = node->net;
    const ParOutbox *outbox = node->outbox;
    PAR_FOR_ITEMS (item, outbox) {
        ParPort *port = &node->ports[item->link];
        if (port->from != PAR_NOBODY && port->taken-- == 0)
            par_fail(par_message("no item receives what node %s sent in direction %s",
                                 par_node_name(net, port->from), par_link_name(net, item->link)),
                     site);
    }
    node->sent_at = NULL;
}

int64_t par_received(const char *direction, int64_t subscript, ParSite site) {
    const ParNode *node = par_enclosing_node();
    if (!node)
        par_fail("RECEIVED outside a parallel part", site);
    return node->ports[par_find_link(node->net, direction, subscript, site)].received;
}
