// A net's life on several hosts: its nodes are divided among them for a part, and called back to
// the first where a part cannot be sent or the homes change.
#include "runtime/net/hosted/hosting.h"

#include "runtime/core/memory.h"
#include "runtime/net/hosted/parcels.h"
#include "runtime/net/hosted/spread.h"

#include <stdlib.h>

// ---- The own nodes

static bool is_own(const ParNet *net, int64_t node) {
    return !net->hosting->is_shared || par_is_hosted(par_home_of(net, node));
}

static void add_once(ParNumbers *list, int32_t number) {
    for (size_t k = list->count; k-- > 0;)
        if (list->items[k] == number)
            return;
    PAR_PUSH(list, number);
}

static void widen_tile(const ParNet *net, int64_t node) {
    for (int32_t axis = net->rank; axis-- > 0;) {
        ParCoordinate range = net->coordinates[axis];
        int64_t *edges = net->hosting->tile[axis];
        int64_t value = range.low + node % (range.high - range.low + 1);
        node /= range.high - range.low + 1;
        edges[0] = value < edges[0] ? value : edges[0];
        edges[1] = value > edges[1] ? value : edges[1];
    }
}

static void note_crossings(const ParNet *net, int32_t node) {
    ParHosting *hosting = net->hosting;
    for (int32_t link = 0; link < net->link_count; link++) {
        int32_t neighbour = net->links[link].to[node];
        if (neighbour == PAR_NOBODY || is_own(net, neighbour) == is_own(net, node))
            continue;
        if (is_own(net, node)) {
            PAR_PUSH(&hosting->borders[link].senders, node);
        } else {
            PAR_PUSH(&hosting->borders[link].ghosts, node);
            hosting->roles[neighbour] = PAR_ON_RIM;
        }
    }
}

// A node that was a ghost has missed some rounds, and holds what its host last reported. As
// ghosts come to no meetings, stamps cannot take turns.
static void start_afresh(const ParNet *net, int64_t number) {
    ParNode *node = par_node_of(net, number);
    node->turn = 0;
    node->sent_at = NULL;
    node->stamp = node->next_stamp = &net->crowd->stamps[number];
    par_outbox_of(net, number, 0)->length = par_outbox_of(net, number, 1)->length = 0;
}

static void forget_division(const ParNet *net) {
    ParHosting *hosting = net->hosting;
    hosting->first_has_nodes = false;
    hosting->all_roles = 0;
    hosting->nodes.count = hosting->members.count = 0;
    for (int32_t link = 0; link < net->link_count; link++)
        hosting->borders[link].senders.count = hosting->borders[link].ghosts.count = 0;
    for (int32_t axis = 0; axis < net->rank; axis++) {
        hosting->tile[axis][0] = INT32_MAX;
        hosting->tile[axis][1] = INT32_MIN;
    }
}

static void divide(ParNet *net, bool is_shared) {
    ParHosting *hosting = net->hosting;
    forget_division(net);
    hosting->is_shared = is_shared;
    hosting->running = PAR_OWN;
    for (int32_t node = 0; node < net->count; node++) {
        start_afresh(net, node);
        hosting->roles[node] = is_own(net, node) ? PAR_INNER : PAR_GHOST;
        if (is_own(net, node))
            PAR_PUSH(&hosting->nodes, node);
        else if (par_host.first == 0)
            add_once(&hosting->members, par_home_of(net, node));
        hosting->first_has_nodes |= par_home_of(net, node) == 0;
    }
    for (int32_t node = 0; is_shared && node < net->count; node++)
        note_crossings(net, node);
    PAR_EACH (node, hosting->nodes) {
        widen_tile(net, *node);
        hosting->all_roles |= hosting->roles[*node];
    }
    net->crowd->leader = hosting->nodes.count > 0 ? hosting->nodes.items[0] : 0;
    par_free(hosting->reported);
    hosting->reported = par_new(hosting->nodes.count * sizeof(size_t), net->site);
}

static void open_hosting(ParNet *net, int32_t *homes) {
    static uint64_t placements;
    ParHosting *hosting = net->hosting =
        par_new(sizeof *hosting + (size_t)net->rank * sizeof hosting->tile[0], net->site);
    hosting->homes = homes;
    hosting->placement = ++placements;
    hosting->roles = par_new((uint64_t)net->count, net->site);
    hosting->borders = par_new((size_t)net->link_count * sizeof(ParBorder), net->site);
}

static void close_hosting(ParNet *net) {
    ParHosting *hosting = net->hosting;
    if (!hosting)
        return;
    for (int32_t link = 0; link < net->link_count; link++) {
        free(hosting->borders[link].senders.items);
        free(hosting->borders[link].ghosts.items);
    }
    void *blocks[] = {hosting->homes,
                      hosting->borders,
                      hosting->reported,
                      hosting->nodes.items,
                      hosting->members.items,
                      hosting->roles,
                      hosting->rounds.links.items,
                      hosting->variables.items,
                      hosting};
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++)
        free(blocks[k]);
    net->hosting = NULL;
}

ParHosting *par_hosting_of(ParNet *net) {
    if (!net->hosting)
        open_hosting(net, par_place_processors(net));
    return net->hosting;
}

// ---- Orders. What RECEIVED tells outlasts a part, so the ports go with the nodes.

static size_t size_of_ports(const ParNet *net) {
    return (size_t)net->link_count * sizeof(ParPort);
}

// The handle, the net, the homes and the ports.
static void take_nodes(const void *data, size_t size) {
    (void)size;
    const char *next = data;
    ParNet *net = *(ParNet *const *)par_skip(&next, sizeof(ParNet *));
    if (par_host.first > 0) {
        ParNet *handle = net;
        par_set_twin(handle, net = par_read_net(&next));
        open_hosting(net, par_read_copy(&next, (size_t)net->processor_count * sizeof(int32_t)));
        par_begin_part(net, net->site);
        for (int64_t node = 0; node < net->count; node++)
            memcpy(par_node_of(net, node)->ports, par_skip(&next, size_of_ports(net)),
                   size_of_ports(net));
    }
    divide(net, true);
}

static void share(ParNet *net) {
    ParText order = {0};
    par_write_piece(&order, &net, sizeof(ParNet *));
    par_write_net(&order, net);
    par_write_piece(&order, net->hosting->homes, (size_t)net->processor_count * sizeof(int32_t));
    for (int64_t node = 0; node < net->count; node++)
        par_write_piece(&order, par_node_of(net, node)->ports, size_of_ports(net));
    par_on_all_hosts(take_nodes, order.bytes, order.length);
    free(order.bytes);
}

static void drop_twin(const void *data, size_t size) {
    (void)size;
    if (par_host.first == 0)
        return;
    ParNet *twin = par_forget_twin(*(void *const *)data);
    close_hosting(twin);
    par_close_net(twin);
}

static void return_ports(const void *data, size_t size) {
    (void)size;
    const ParNet *net = par_twin(*(void *const *)data);
    if (par_host.first > 0)
        PAR_EACH (node, net->hosting->nodes)
            par_pack(0, par_node_of(net, *node)->ports, size_of_ports(net));
    PAR_EACH (host, net->hosting->members)
        par_expect_parcel(*host);
    par_carry_parcels(PAR_ERRAND, net->site);
    for (int64_t node = 0; par_host.first == 0 && node < net->count; node++)
        if (!is_own(net, node))
            memcpy(par_node_of(net, node)->ports,
                   par_unpack(par_home_of(net, node), size_of_ports(net)), size_of_ports(net));
}

static bool is_shared(const ParNet *net) {
    return net && net->hosting && net->hosting->is_shared;
}

static void recall(ParNet *net) {
    if (!is_shared(net))
        return;
    if (net->link_count > 0)
        par_on_all_hosts(return_ports, &net, sizeof(ParNet *));
    par_on_all_hosts(drop_twin, &net, sizeof(ParNet *));
    divide(net, false);
}

// ---- Serial code

void par_close_hosted_net(ParNet *net) {
    if (is_shared(net))
        par_on_all_hosts(drop_twin, &net, sizeof(ParNet *));
    if (net)
        close_hosting(net);
    par_close_net(net);
}

void par_open_hosted_net(void **net, const char *name, ParSite site) {
    par_require_serial("NET", site);
    par_close_hosted_net(*net);
    *net = NULL;
    par_open_net(net, name, site);
}

void par_identify_hosted(ParNet *net, int64_t node, ParNet *former, int64_t former_node,
                         ParSite site) {
    par_require_serial("IDENTIFY", site);
    recall(net);
    par_identify(net, node, former, former_node, site);
    close_hosting(net);
}

void par_share_net(ParNet *net, bool stays_home) {
    ParHosting *hosting = par_hosting_of(net);
    hosting->stays_home = stays_home;
    hosting->variables.count = 0;
    if (stays_home)
        recall(net);
    if (!stays_home && !hosting->is_shared && par_has_other_hosts() && net->count > 0)
        share(net);
    else if (!hosting->reported)
        divide(net, false);
}

// ---- Parts

bool par_join_part(ParNet *net, ParSite site) {
    if (!net)
        return false;
    ParHosting *hosting = net->hosting;
    hosting->site = site;
    if (hosting->is_shared && !par_is_everywhere) {
        recall(net);
        PAR_EACH (variable, hosting->variables)
            par_copy_whole(*variable, true, site);
    }
    return par_host.first == 0 || hosting->nodes.count > 0;
}

void par_leave_part(void) {
    par_steps_done = 0;
}

int64_t par_tile_edge(const ParNet *net, int64_t axis, bool is_high) {
    return net->hosting->tile[axis][is_high];
}

bool par_enter_hosted_node(ParNet *net, int64_t node) {
    if (!(net->hosting->roles[node] & net->hosting->running))
        return false;
    if (par_host.is_timed)
        par_transport_enter(par_home_of(net, node));
    par_become_node(par_node_of(net, node));
    return true;
}
