// The messages of a SEND. The simulator times a round for each direction. Between hosts the items
// of all directions travel together, in one parcel for each pair that a named link joins.
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"

static const ParNode *leader_of(const ParNet *net) {
    return par_node_of(net, net->crowd->leader);
}

// Calls `visit` once for each link that the SEND has named, in order.
static void for_named_links(ParNet *net, void (*visit)(ParNet *net, int32_t link)) {
    ParHosting *hosting = net->hosting;
    hosting->rounds++;
    PAR_FOR_ITEMS (item, leader_of(net)->outbox)
        if (hosting->borders[item->link].round != hosting->rounds) {
            hosting->borders[item->link].round = hosting->rounds;
            visit(net, item->link);
        }
}

static void time_round(ParNet *net, int32_t link) {
    const int32_t *to = net->links[link].to;
    for (int64_t node = 0; node < net->count; node++)
        PAR_FOR_ITEMS (item, par_node_of(net, node)->outbox)
            if (item->link == link && to[node] != PAR_NOBODY)
                par_tally_message(par_home_of(net, node), par_home_of(net, to[node]),
                                  par_payload_of(item));
    par_start_tallied(PAR_DIRECTION, leader_of(net)->sent_at);
}

static void pack_items(ParNet *net, int32_t link) {
    const ParBorder *border = &net->hosting->borders[link];
    PAR_EACH (node, border->senders)
        PAR_FOR_ITEMS (item, par_node_of(net, *node)->outbox)
            if (item->link == link)
                par_pack(par_home_of(net, net->links[link].to[*node]), item,
                         sizeof *item + par_payload_of(item));
    PAR_EACH (host, border->sources)
        par_expect_parcel(*host);
}

static void unpack_items(ParNet *net, int32_t link) {
    ParHosting *hosting = net->hosting;
    int turn = leader_of(net)->turn;
    PAR_EACH (host, hosting->borders[link].sources)
        for (const ParItem *item; (item = par_unpack(*host, 0));) {
            par_add_item(par_outbox_of(net, item->sender, turn), item);
            PAR_PUSH(&hosting->senders, item->sender);
            par_unpack(*host, sizeof *item + par_payload_of(item));
        }
}

void par_start_rounds(ParNet *net) {
    ParHosting *hosting = net->hosting;
    hosting->is_in_flight = true;
    if (par_host.is_timed) {
        par_transport_arrive(leader_of(net)->sent_at);
        for_named_links(net, time_round);
    } else if (hosting->is_shared && hosting->nodes.count > 0) {
        for_named_links(net, pack_items);
        par_post_parcels(PAR_ROUND, leader_of(net)->sent_at);
    }
}

void par_finish_rounds(ParNet *net) {
    ParHosting *hosting = net->hosting;
    hosting->is_in_flight = false;
    if (par_host.is_timed) {
        par_transport_finish();
    } else if (hosting->is_shared && hosting->nodes.count > 0) {
        PAR_EACH (ghost, hosting->senders)
            par_outbox_of(net, *ghost, !leader_of(net)->turn)->length = 0;
        hosting->senders.count = 0;
        par_await_parcels();
        for_named_links(net, unpack_items);
    }
}
