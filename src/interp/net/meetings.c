// The nodes of a part, and what happens when all of them have come to a meeting.
#include "interp/net/state.h"
#include "interp/output.h"

enum { PLACES_SHOWN = 8, NODES_SHOWN = 4 };

bool net_is_node(const Process *process) {
    return process->node && process->node->process == process;
}

Node *meeting_node(NetCall call, const char *statement) {
    const Process *process = call.one->members[0];
    if (!net_is_node(process))
        NET_FAIL(call, "%s %s", statement,
                 process->launch ? "inside a FORALL" : "outside a parallel part");
    return process->node;
}

void meeting_begin_part(NetCall call) {
    topology_require_serial(call, "PARBEGIN");
    Topology *net = topology_at(call, 0);
    if (net->nodes)
        return;
    topology_find_opposites(net);
    net->nodes = pool_take(call.pool, net->count * sizeof(Node));
    for (size_t k = 0; k < net->count; k++) {
        net->nodes[k] = (Node){.net = net, .number = k};
        for (size_t link = 0; link < net->links.count; link++)
            POOL_PUSH(call.pool, &net->nodes[k].received, 0);
    }
}

void meeting_dismiss_nodes(Pool *pool, Topology *net) {
    for (size_t k = 0; net->nodes && k < net->count; k++) {
        POOL_RELEASE(pool, net->nodes[k].sent);
        POOL_RELEASE(pool, net->nodes[k].arrived);
        POOL_RELEASE(pool, net->nodes[k].received);
    }
    pool_give(pool, net->nodes, net->count * sizeof(Node));
}

void meeting_enter_node(NetCall call) {
    Topology *net = topology_at(call, 0);
    if (!net->nodes)
        NET_FAIL(call, "no part has begun on %s", net->name);
    Process *process = call.one->members[0];
    process->node = &net->nodes[topology_node_at(call, net, 1)];
    process->node->process = process;
    process->collects = true;
    process->sink = &process->node->output;
}

// ---- Nodes that wait at different statements

typedef VEC(const Node *) Nodes;

static const char *node_list(Arena *arena, Nodes nodes) {
    const char *list = nodes.count > 1 ? "nodes " : "node ";
    for (size_t k = 0; k < nodes.count && k < NODES_SHOWN; k++)
        list = arena_format(arena, "%s%s%s", list,
                            k == 0                 ? ""
                            : k + 1 == nodes.count ? " and "
                                                   : ", ",
                            topology_node_name(arena, nodes.items[k]->net, nodes.items[k]->number));
    if (nodes.count > NODES_SHOWN)
        list = arena_format(arena, "%s and %zu more", list, nodes.count - NODES_SHOWN);
    return arena_format(arena, "%s wait%s", list, nodes.count > 1 ? "" : "s");
}

static const char *place_of(Arena *arena, const Node *node) {
    return arena_format(arena, "at %s%s", node->point == END_OF_PART ? "the PAREND of " : "",
                        message_place(arena, node->waits_at));
}

static _Noreturn void fail_meeting(const Group *serial, const Topology *net) {
    Arena *arena = serial->machine->arena;
    VEC(Nodes) places = {0};
    Nodes ended = {0};
    for (size_t number = 0; number < net->count; number++) {
        const Node *node = &net->nodes[number];
        size_t k = 0;
        while (k < places.count && places.items[k].items[0]->point != node->point)
            k++;
        if (node->point != END_OF_PART && k == places.count)
            PUSH(arena, &places, (Nodes){0});
        PUSH(arena, node->point == END_OF_PART ? &ended : &places.items[k], node);
    }
    if (ended.count > 0)
        PUSH(arena, &places, ended);
    const char *text = arena_format(arena, "%s here", node_list(arena, places.items[0]));
    for (size_t k = 1; k < places.count && k < PLACES_SHOWN; k++)
        text = arena_format(arena, "%s; %s %s", text, node_list(arena, places.items[k]),
                            place_of(arena, places.items[k].items[0]));
    member_fail(serial, 0, places.items[0].items[0]->waits_at,
                "the nodes do not reach the same SEND, REDUCE or SCAN: %s", text);
}

// ---- Meetings

void meeting_arrive(NetCall call, int64_t point) {
    Node *node = meeting_node(call, "RECEIVE");
    if (point == END_OF_PART)
        mail_require_received(call, node);
    node->point = point;
    node->waits_at = call.span;
}

static void combine_offers(NetCall call, Topology *net) {
    Value *values = pool_take(call.pool, net->count * sizeof(Value));
    for (size_t k = 0; k < net->count; k++)
        values[k] = net->nodes[k].value;
    collective_of_list(call.one, &net->nodes[0].offer, values, net->count);
    for (size_t k = 0; k < net->count; k++) {
        net->nodes[k].value = values[k];
        net->nodes[k].offer.type = NULL;
    }
    pool_give(call.pool, values, net->count * sizeof(Value));
}

int64_t meeting_exchange(NetCall call, Topology *net) {
    if (!net->nodes || net->count == 0)
        return END_OF_PART;
    // Whoever does this does it for the main program.
    Process *main = &call.one->machine->serial->process;
    Group serial = *call.one;
    serial.members = &main;
    call.one = &serial;

    bool all_agree = true;
    for (size_t k = 1; k < net->count; k++)
        all_agree &= net->nodes[k].point == net->nodes[0].point;
    if (all_agree && net->nodes[0].offer.type) {
        combine_offers(call, net);
        return net->nodes[0].point;
    }
    for (size_t k = 0; k < net->count; k++)
        output_pass_on(&serial, &net->nodes[k].output);
    if (!all_agree)
        fail_meeting(&serial, net);
    mail_deliver(call, net);
    return net->nodes[0].point;
}

void meeting_attend(NetCall call, int64_t point) {
    meeting_arrive(call, point);
    Topology *net = call.one->members[0]->node->net;
    if (++net->arrivals == net->count) {
        net->arrivals = 0;
        meeting_exchange(call, net);
        while (net->waiting.first)
            task_wake(call.one->machine, task_dequeue(&net->waiting));
    } else if (point != END_OF_PART) {
        task_enqueue(&net->waiting, call.one->task);
        task_block(call.one, call.expr);
    }
}

Value net_combine(const Group *one, const Expr *collective, Value value) {
    Node *node = one->members[0]->node;
    node->offer = (Collective){collective->collective.op, collective->type,
                               collective->collective.is_scan, collective->span};
    node->value = value;
    // The address tells it from every other meeting.
    meeting_attend((NetCall){one, &one->machine->pool, collective, collective->span, NULL},
                   (intptr_t)collective);
    return node->value;
}
