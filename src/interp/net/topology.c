// NET and IDENTIFY.
#include "interp/net/state.h"

#include <string.h>

static Numbers numbers(Pool *pool, size_t count, int64_t value) {
    Numbers all = {0};
    all.items = pool_reserve(pool, NULL, count, &all.capacity, sizeof *all.items);
    while (all.count < count)
        all.items[all.count++] = value;
    return all;
}

static Wide extent(NamedRange range) {
    return wide_max(range.high - range.low + 1, 0);
}

// ---- Arguments

void topology_require_serial(NetCall call, const char *statement) {
    if (!group_is_serial(call.one))
        NET_FAIL(call, "%s stands only in serial code", statement);
}

Topology *topology_at(NetCall call, size_t argument) {
    if (!call.arguments[argument].pointer)
        NET_FAIL(call, "no NET has made this net current");
    return call.arguments[argument].pointer;
}

size_t topology_node_at(NetCall call, const Topology *net, size_t argument) {
    Wide node = call.arguments[argument].whole;
    if (node < 0 || node >= net->count)
        NET_FAIL(call, "%s has no node %s", net->name, wide_text(call.one->machine->arena, node));
    return (size_t)node;
}

size_t topology_link_at(NetCall call, const Topology *net, size_t argument) {
    Arena *arena = call.one->machine->arena;
    const char *name = call.arguments[argument].bytes;
    Wide subscript = call.arguments[argument + 1].whole;
    FOR_EACH (direction, net->directions) {
        if (strcmp(direction->name, name) != 0)
            continue;
        if (subscript < direction->low || subscript > direction->high)
            NET_FAIL(call, "index %s is outside [%s..%s] of %s", wide_text(arena, subscript),
                     wide_text(arena, direction->low), wide_text(arena, direction->high), name);
        return direction->first + (size_t)(subscript - direction->low);
    }
    NET_FAIL(call, "the current net %s has no direction %s", net->name, name);
}

// ---- Names

static const char *tuple_name(Arena *arena, const int64_t *coordinates, size_t rank) {
    const char *name = "";
    for (size_t k = 0; k < rank; k++)
        name = arena_format(arena, "%s%s%s", name, k ? ", " : "", wide_text(arena, coordinates[k]));
    return rank > 1 ? arena_format(arena, "(%s)", name) : name;
}

const char *topology_node_name(Arena *arena, const Topology *net, size_t node) {
    int64_t *coordinates = NEW_ARRAY(arena, int64_t, net->coordinates.count);
    for (size_t k = net->coordinates.count; k-- > 0;) {
        NamedRange range = net->coordinates.items[k];
        coordinates[k] = (int64_t)(range.low + node % extent(range));
        node /= (size_t)extent(range);
    }
    return tuple_name(arena, coordinates, net->coordinates.count);
}

static const char *heading(Arena *arena, const Topology *net) {
    const char *ranges = "";
    FOR_EACH (range, net->coordinates)
        ranges = arena_format(arena, "%s%s%s = %s:%s", ranges, *ranges ? "; " : "", range->name,
                              wide_text(arena, range->low), wide_text(arena, range->high));
    return arena_format(arena, "%s(%s)", net->name, ranges);
}

// ---- NET

void topology_close(Pool *pool, Topology *net) {
    if (!net)
        return;
    meeting_dismiss_nodes(pool, net);
    FOR_EACH (link, net->links) {
        POOL_RELEASE(pool, link->to);
        POOL_RELEASE(pool, link->from);
    }
    POOL_RELEASE(pool, net->links);
    POOL_RELEASE(pool, net->directions);
    POOL_RELEASE(pool, net->coordinates);
    POOL_RELEASE(pool, net->processors);
    POOL_RELEASE(pool, net->holders);
    pool_give(pool, net, sizeof *net);
}

void topology_open(NetCall call) {
    topology_require_serial(call, "NET");
    Topology **net = call.arguments[0].pointer;
    topology_close(call.pool, *net);
    *net =
        TAKE(call.pool, Topology, .name = call.arguments[1].bytes, .span = call.span, .count = 1);
}

void topology_add_coordinate(NetCall call) {
    Topology *net = topology_at(call, 0);
    const Value *given = call.arguments;
    NamedRange range = {.name = given[1].bytes, .low = given[2].whole, .high = given[3].whole};
    POOL_PUSH(call.pool, &net->coordinates, range);
    if (net->count * extent(range) > INT32_MAX)
        member_fail(call.one, 0, net->span, "a net cannot have more than MAX(INTEGER) nodes");
    net->count *= (size_t)extent(range);
}

void topology_add_direction(NetCall call) {
    Arena *arena = call.one->machine->arena;
    Topology *net = topology_at(call, 0);
    const Value *given = call.arguments;
    NamedRange range = {given[1].bytes, given[3].whole, given[4].whole, given[2].whole,
                        net->links.count};
    POOL_PUSH(call.pool, &net->directions, range);
    for (Wide k = range.low; k <= range.high; k++) {
        const char *name = range.is_family
                               ? arena_format(arena, "%s(%s)", range.name, wide_text(arena, k))
                               : range.name;
        POOL_PUSH(call.pool, &net->links,
                  (Link){name, numbers(call.pool, net->count, NOBODY),
                         numbers(call.pool, net->count, NOBODY), NOBODY});
    }
}

void topology_link(NetCall call) {
    Arena *arena = call.one->machine->arena;
    Topology *net = topology_at(call, 0);
    call.span = net->span;
    Link *link = &net->links.items[topology_link_at(call, net, 1)];
    size_t node = topology_node_at(call, net, 3);
    const int64_t *coordinates = call.arguments[4].pointer;
    size_t neighbour = 0;
    for (size_t k = 0; k < net->coordinates.count; k++) {
        NamedRange range = net->coordinates.items[k];
        if (coordinates[k] < range.low || coordinates[k] > range.high)
            NET_FAIL(call, "the neighbour of node %s in direction %s is %s, which is outside %s",
                     topology_node_name(arena, net, node), link->name,
                     tuple_name(arena, coordinates, net->coordinates.count), heading(arena, net));
        neighbour = (size_t)(neighbour * extent(range) + coordinates[k] - range.low);
    }
    if (link->from.items[neighbour] != NOBODY)
        NET_FAIL(call, "nodes %s and %s have the same neighbour, %s, in direction %s",
                 topology_node_name(arena, net, (size_t)link->from.items[neighbour]),
                 topology_node_name(arena, net, node), topology_node_name(arena, net, neighbour),
                 link->name);
    link->to.items[node] = (int64_t)neighbour;
    link->from.items[neighbour] = (int64_t)node;
}

// Makes `back` the opposite of `there`, if it undoes it.
static void try_opposite(Topology *net, size_t there, size_t back) {
    Link *link = &net->links.items[there];
    for (size_t node = 0; node < net->count; node++)
        if (link->to.items[node] != NOBODY &&
            net->links.items[back].to.items[link->to.items[node]] != (int64_t)node)
            return;
    link->opposite = (int64_t)back;
}

void topology_find_opposites(Topology *net) {
    for (size_t k = 0; k < net->directions.count; k++) {
        NamedRange own = net->directions.items[k];
        size_t beside = k % 2 ? k - 1 : k + 1;
        NamedRange partner = beside < net->directions.count ? net->directions.items[beside] : own;
        for (Wide subscript = own.low; subscript <= own.high; subscript++) {
            size_t link = own.first + (size_t)(subscript - own.low);
            try_opposite(net, link, link);
            if (partner.is_family == own.is_family && partner.low <= subscript &&
                subscript <= partner.high)
                try_opposite(net, link, partner.first + (size_t)(subscript - partner.low));
        }
    }
}

// ---- IDENTIFY

static void number_processors(Pool *pool, Topology *net) {
    for (int64_t node = (int64_t)net->processors.count; node < (int64_t)net->count; node++) {
        POOL_PUSH(pool, &net->processors, node);
        POOL_PUSH(pool, &net->holders, node);
    }
}

void topology_identify(NetCall call) {
    topology_require_serial(call, "IDENTIFY");
    Topology *net = topology_at(call, 0);
    Topology *former = topology_at(call, 2);
    number_processors(call.pool, net);
    number_processors(call.pool, former);
    size_t node = topology_node_at(call, net, 1);
    int64_t wanted = former->processors.items[topology_node_at(call, former, 3)];
    while ((int64_t)net->holders.count <= wanted)
        POOL_PUSH(call.pool, &net->holders, NOBODY);
    int64_t own = net->processors.items[node];
    int64_t holder = net->holders.items[own] = net->holders.items[wanted];
    if (holder != NOBODY)
        net->processors.items[holder] = own;
    net->processors.items[node] = wanted;
    net->holders.items[wanted] = (int64_t)node;
}
