// Node variables, and the way from each net intrinsic to its function.
#include "interp/net/state.h"
#include "interp/observe.h"
#include "interp/value.h"

// A processor's copy is made when it is first needed.
typedef struct {
    const Type *element;
    size_t size;
    VEC(char *) copies;
} NodeStorage;

static size_t processor_of(const Topology *net, size_t node) {
    return net->processors.count > 0 ? (size_t)net->processors.items[node] : node;
}

Wide net_processor(const Process *process) {
    return process->node ? (Wide)processor_of(process->node->net, process->node->number) : -1;
}

static Value open_variable(NetCall call) {
    const Type *element = call.expr->intrinsic.args.items[0]->type;
    Wide size = element->size * wide_max(call.arguments[2].whole, 0);
    if (size > PTRDIFF_MAX)
        NET_FAIL(call, "out of memory");
    return (Value){.pointer =
                       TAKE(call.pool, NodeStorage, .element = element, .size = (size_t)size)};
}

static void close_variable(NetCall call) {
    NodeStorage *variable = call.arguments[0].pointer;
    if (!variable)
        return;
    FOR_EACH (copy, variable->copies) {
        if (*copy && call.one->machine->observer)
            observe_release(call.one->machine, (Value){.bytes = *copy, .size = variable->size});
        pool_give(call.pool, *copy, variable->size);
    }
    POOL_RELEASE(call.pool, variable->copies);
    pool_give(call.pool, variable, sizeof *variable);
}

static Value locate(NetCall call, const Topology *net, size_t node, const char *name) {
    NodeStorage *variable = call.arguments[0].pointer;
    if (!variable)
        NET_FAIL(call, "%s has no bounds yet: the part that declares it has not run", name);
    size_t processor = processor_of(net, node);
    while (variable->copies.count <= processor)
        POOL_PUSH(call.pool, &variable->copies, NULL);
    char **copy = &variable->copies.items[processor];
    if (!*copy) {
        *copy = pool_take_zeroed(call.pool, variable->size);
        size_t step = variable->element->size;
        for (size_t at = 0; at < variable->size && !type_starts_as_zero(variable->element);
             at += step)
            value_initialise(variable->element, (Value){.bytes = *copy + at, .size = step});
    }
    return (Value){.pointer = *copy};
}

static Value locate_any(NetCall call) {
    const Topology *net = topology_at(call, 1);
    return locate(call, net, topology_node_at(call, net, 2), call.arguments[3].bytes);
}

static Value locate_own(NetCall call) {
    const Node *node = meeting_node(call, call.arguments[1].bytes);
    return locate(call, node->net, node->number, call.arguments[1].bytes);
}

static void offer(NetCall call) {
    bool is_scan = call.arguments[1].whole;
    Node *node = meeting_node(call, is_scan ? "SCAN" : "REDUCE");
    const Type *type = call.expr->intrinsic.args.items[2]->type;
    node->offer = (Collective){(BinaryOp)call.arguments[0].whole, type, is_scan, call.span};
    node->value = value_load(call.pool, type, call.arguments[2]);
}

static void accept(NetCall call) {
    value_store(call.expr->intrinsic.args.items[0]->type, call.arguments[0],
                meeting_node(call, "REDUCE")->value);
}

static void close_net(NetCall call) {
    topology_close(call.pool, call.arguments[0].pointer);
}

static void meet(NetCall call) {
    meeting_attend(call, (int64_t)call.arguments[0].whole);
}

static void arrive(NetCall call) {
    meeting_arrive(call, (int64_t)call.arguments[0].whole);
}

static Value exchange(NetCall call) {
    return (Value){.whole = meeting_exchange(call, topology_at(call, 0))};
}

static Value in_node(NetCall call) {
    return (Value){.whole = net_is_node(call.one->members[0])};
}

static Value in_part(NetCall call) {
    return (Value){.whole = call.one->members[0]->node != NULL};
}

// Each has one of the two.
static const struct {
    void (*procedure)(NetCall call);
    Value (*function)(NetCall call);
} handlers[INTRINSIC_COUNT] = {
    [INTRINSIC_OPEN_NET] = {.procedure = topology_open},
    [INTRINSIC_ADD_COORDINATE] = {.procedure = topology_add_coordinate},
    [INTRINSIC_ADD_DIRECTION] = {.procedure = topology_add_direction},
    [INTRINSIC_LINK] = {.procedure = topology_link},
    [INTRINSIC_IDENTIFY] = {.procedure = topology_identify},
    [INTRINSIC_CLOSE_NET] = {.procedure = close_net},
    [INTRINSIC_OPEN_NODE_VARIABLE] = {.function = open_variable},
    [INTRINSIC_CLOSE_NODE_VARIABLE] = {.procedure = close_variable},
    [INTRINSIC_LOCATE] = {.function = locate_any},
    [INTRINSIC_OWN] = {.function = locate_own},
    [INTRINSIC_BEGIN_PART] = {.procedure = meeting_begin_part},
    [INTRINSIC_ENTER_NODE] = {.procedure = meeting_enter_node},
    [INTRINSIC_IN_NODE] = {.function = in_node},
    [INTRINSIC_IN_PART] = {.function = in_part},
    [INTRINSIC_MEET] = {.procedure = meet},
    [INTRINSIC_ARRIVE] = {.procedure = arrive},
    [INTRINSIC_EXCHANGE] = {.function = exchange},
    [INTRINSIC_OFFER] = {.procedure = offer},
    [INTRINSIC_ACCEPT] = {.procedure = accept},
    [INTRINSIC_START_SEND] = {.procedure = mail_start_send},
    [INTRINSIC_SENDING] = {.function = mail_sending},
    [INTRINSIC_PUT] = {.procedure = mail_put},
    [INTRINSIC_RECEIVING] = {.function = mail_receiving},
    [INTRINSIC_GET] = {.procedure = mail_get},
    [INTRINSIC_END_ITEM] = {.procedure = mail_end_item},
    [INTRINSIC_END_RECEIVE] = {.procedure = mail_end_receive},
    [INTRINSIC_RECEIVED] = {.function = mail_received},
};

Value net_perform(const Group *one, const Expr *expr, const Value *arguments) {
    NetCall call = {one, &one->machine->pool, expr, expr->span, arguments};
    Intrinsic which = expr->intrinsic.which;
    if (handlers[which].function)
        return handlers[which].function(call);
    handlers[which].procedure(call);
    return (Value){0};
}
