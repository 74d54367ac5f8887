#include "runtime/net/messages.h"

#include "runtime/core/failure.h"
#include "runtime/net/crowd.h"

#include <inttypes.h>
#include <stdlib.h>

int32_t par_look_up_link(const ParNode *node, const char *direction, int64_t subscript,
                         ParSite site) {
    return par_find_link(node->net, direction, subscript, site);
}

void par_close_outbox(ParOutbox *outbox) {
    free(outbox->spill);
}

void par_enlarge_outbox(ParOutbox *outbox, size_t length) {
    outbox->capacity = length + length / 2;
    char *spill = realloc(outbox->spill, outbox->capacity);
    if (!spill)
        par_fail_memory(par_self.node ? par_self.node->sent_at : NULL);
    outbox->spill = outbox->spill ? spill : memcpy(spill, outbox->own, outbox->length);
}

void par_add_item(ParOutbox *outbox, ParItem item, const void *elements) {
    ParItem *head = par_open_item(outbox, par_payload_of(&item));
    *head = item;
    par_copy_elements(head + 1, elements, par_payload_of(&item));
}

// ---- SEND

void par_fail_unreceived(const ParNode *node) {
    par_fail("this SEND is not followed by its RECEIVE", node->sent_at);
}

void par_enlarge_item(ParNode *node, size_t length) {
    ptrdiff_t start = (char *)node->item - par_outbox_bytes(node->outbox);
    par_enlarge_outbox(node->outbox, length);
    node->item = (ParItem *)(par_outbox_bytes(node->outbox) + start);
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

void par_fail_no_opposite(int32_t link, ParSite site) {
    const char *name = par_link_name(par_self.node->net, link);
    par_fail(par_message("the direction %s has no opposite; to take what travelled in it, "
                         "write ALONG %s",
                         name, name),
             site);
}

void par_fail_no_item(int32_t sender, int32_t link, ParSite site) {
    const ParNet *net = par_self.node->net;
    bool had_some = false;
    PAR_FOR_ITEMS (item, par_outbox_of(net, sender, par_self.node->turn))
        had_some |= item->link == link;
    par_fail(par_message("there is nothing to receive: node %s sent no %sitem in direction %s",
                         par_node_name(net, sender), had_some ? "further " : "",
                         par_link_name(net, link)),
             site);
}

void par_check_elements(int32_t sender, const ParItem *item, const char *element, ParSite site) {
    const ParNet *net = par_self.node->net;
    if (strcmp(item->element, element) != 0)
        par_fail(par_message("node %s sent %s in direction %s, but this item receives %s",
                             par_node_name(net, sender), item->element,
                             par_link_name(net, item->link), element),
                 site);
}

void par_fail_to_fit(const char *target, ParSite site) {
    const ParIntake *intake = &par_self.node->intake;
    int64_t length = intake->item->count;
    par_fail(par_message("a message of %" PRId64 " element%s does not fit %s, which has %" PRId64,
                         length, length > 1 ? "s" : "", target, intake->room),
             site);
}

void par_check_all_taken(ParSite site) {
    ParNode *node = par_self.node;
    const ParNet *net = node->net;
    PAR_FOR_ITEMS (item, node->outbox) {
        ParPort *port = &node->ports[item->link];
        if (port->from != PAR_NOBODY && port->taken-- == 0)
            par_fail(par_message("no item receives what node %s sent in direction %s",
                                 par_node_name(net, port->from), par_link_name(net, item->link)),
                     site);
    }
}

int64_t par_received(const char *direction, int64_t subscript, ParSite site) {
    const ParNode *node = par_enclosing_node();
    if (!node)
        par_fail("RECEIVED outside a parallel part", site);
    return node->ports[par_find_link(node->net, direction, subscript, site)].received;
}
