// SEND and RECEIVE. A node keeps what it sends until all have come to the RECEIVE.
#include "interp/net/state.h"

#include <string.h>

static const char *node_name(NetCall call, const Topology *net, int64_t node) {
    return topology_node_name(call.one->machine->arena, net, (size_t)node);
}

// ---- SEND

void mail_require_received(NetCall call, const Node *node) {
    if (node->open_send.source)
        member_fail(call.one, 0, node->open_send, "this SEND is not followed by its RECEIVE");
}

void mail_start_send(NetCall call) {
    Node *node = meeting_node(call, "SEND");
    mail_require_received(call, node);
    node->open_send = call.span;
}

Value mail_sending(NetCall call) {
    Node *node = meeting_node(call, "SEND");
    size_t link = topology_link_at(call, node->net, 0);
    POOL_PUSH(call.pool, &node->sent,
              (Message){link, call.arguments[2].bytes, .size = (size_t)call.arguments[3].whole});
    return (Value){.whole = node->net->links.items[link].to.items[node->number] != NOBODY};
}

void mail_put(NetCall call) {
    Node *node = meeting_node(call, "SEND");
    if (node->sent.count == 0)
        NET_FAIL(call, "no item is being sent");
    Message *message = &LAST(node->sent);
    OutputText *bytes = &message->bytes;
    size_t more = (size_t)call.arguments[1].whole * message->size;
    message->count += (size_t)call.arguments[1].whole;
    if (more == 0)
        return;
    bytes->items = pool_reserve(call.pool, bytes->items, bytes->count + more, &bytes->capacity, 1);
    memcpy(bytes->items + bytes->count, call.arguments[0].bytes, more);
    bytes->count += more;
}

// ---- Delivery

static bool names_same_links(const Node *a, const Node *b) {
    for (size_t k = 0; k < a->sent.count && k < b->sent.count; k++)
        if (a->sent.items[k].link != b->sent.items[k].link)
            return false;
    return a->sent.count == b->sent.count;
}

static const char *link_list(Arena *arena, const Node *node) {
    const char *list = "";
    FOR_EACH (message, node->sent)
        list = arena_format(arena, "%s%s%s", list, *list ? ", " : "",
                            node->net->links.items[message->link].name);
    return list;
}

void mail_deliver(NetCall call, Topology *net) {
    Arena *arena = call.one->machine->arena;
    const Node *first = &net->nodes[0];
    for (size_t k = 1; k < net->count; k++)
        if (!names_same_links(first, &net->nodes[k]))
            member_fail(call.one, 0, first->waits_at,
                        "the subscript of a direction must be the same on all nodes, but node %s "
                        "sends to (%s) and node %s to (%s)",
                        node_name(call, net, 0), link_list(arena, first),
                        node_name(call, net, (int64_t)k), link_list(arena, &net->nodes[k]));
    for (size_t k = 0; k < net->count; k++) {
        FOR_EACH (message, net->nodes[k].sent) {
            int64_t neighbour = net->links.items[message->link].to.items[k];
            if (neighbour != NOBODY)
                POOL_PUSH(call.pool, &net->nodes[neighbour].arrived, *message);
        }
        net->nodes[k].sent.count = 0;
    }
}

// ---- RECEIVE

static Message *next_message(NetCall call, const Node *node, size_t link, int64_t sender) {
    bool has_taken_one = false;
    FOR_EACH (message, node->arrived) {
        if (message->link == link && !message->is_taken)
            return message;
        has_taken_one |= message->link == link;
    }
    NET_FAIL(call, "there is nothing to receive: node %s sent no %sitem in direction %s",
             node_name(call, node->net, sender), has_taken_one ? "further " : "",
             node->net->links.items[link].name);
}

Value mail_receiving(NetCall call) {
    Node *node = meeting_node(call, "RECEIVE");
    const Topology *net = node->net;
    size_t named = topology_link_at(call, net, 0);
    const Link *link = &net->links.items[named];
    bool is_along = call.arguments[2].whole;
    if (!is_along && link->opposite == NOBODY)
        NET_FAIL(call,
                 "the direction %s has no opposite; to take what travelled in it, write ALONG %s",
                 link->name, link->name);
    int64_t sender = (is_along ? link->from : link->to).items[node->number];
    if (sender == NOBODY) {
        node->received.items[named] = 0;
        return (Value){.whole = false};
    }
    Message *message = next_message(call, node, is_along ? named : (size_t)link->opposite, sender);
    if (strcmp(message->element, call.arguments[3].bytes) != 0)
        NET_FAIL(call, "node %s sent %s in direction %s, but this item receives %s",
                 node_name(call, net, sender), message->element,
                 net->links.items[message->link].name, call.arguments[3].bytes);
    message->is_taken = true;
    node->message = message;
    node->named_link = named;
    node->room = 0;
    return (Value){.whole = true};
}

static Node *receiver(NetCall call) {
    Node *node = meeting_node(call, "RECEIVE");
    if (!node->message)
        NET_FAIL(call, "no item is being received");
    return node;
}

void mail_get(NetCall call) {
    Node *node = receiver(call);
    const Message *message = node->message;
    Wide count = wide_min(call.arguments[1].whole, (Wide)message->count - node->room);
    if (count > 0 && message->size > 0)
        memcpy(call.arguments[0].bytes, message->bytes.items + node->room * message->size,
               (size_t)count * message->size);
    node->room += (size_t)call.arguments[1].whole;
}

void mail_end_item(NetCall call) {
    Node *node = receiver(call);
    size_t count = node->message->count;
    if (count > node->room)
        NET_FAIL(call, "a message of %zu element%s does not fit %s, which has %zu", count,
                 count > 1 ? "s" : "", call.arguments[0].bytes, node->room);
    node->received.items[node->named_link] = (int64_t)count;
    node->message = NULL;
}

void mail_end_receive(NetCall call) {
    Node *node = meeting_node(call, "RECEIVE");
    FOR_EACH (message, node->arrived) {
        const Link *link = &node->net->links.items[message->link];
        if (!message->is_taken)
            NET_FAIL(call, "no item receives what node %s sent in direction %s",
                     node_name(call, node->net, link->from.items[node->number]), link->name);
        POOL_RELEASE(call.pool, message->bytes);
    }
    node->arrived.count = 0;
    node->open_send = (Span){0};
}

Value mail_received(NetCall call) {
    const Node *node = call.one->members[0]->node; // or the node that started the caller
    if (!node)
        NET_FAIL(call, "RECEIVED outside a parallel part");
    return (Value){.whole = node->received.items[topology_link_at(call, node->net, 0)]};
}
