// The messages of a SEND. The simulator times a round for each direction. Between hosts the items
// of all directions travel together, in one parcel for each pair that a named link joins.
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"

static void list_named_links(ParHosting *hosting, const ParOutbox *outbox) {
    ParRounds *rounds = &hosting->rounds;
    rounds->number++;
    rounds->links.count = 0;
    PAR_FOR_ITEMS (item, outbox)
        if (hosting->borders[item->link].named_by != rounds->number) {
            hosting->borders[item->link].named_by = rounds->number;
            PAR_PUSH(&rounds->links, item->link);
        }
}

static void time_round(const ParNet *net, int32_t link, ParSite site) {
    const int32_t *to = net->links[link].to;
    for (int64_t node = 0; node < net->count; node++)
        PAR_FOR_ITEMS (item, par_node_of(net, node)->outbox)
            if (item->link == link && to[node] != PAR_NOBODY)
                par_tally_message(par_home_of(net, node), par_home_of(net, to[node]),
                                  par_payload_of(item));
    par_start_tallied(PAR_DIRECTION, site);
}

static void pack_items(const ParNet *net, int32_t link) {
    const ParBorder *border = &net->hosting->borders[link];
    PAR_EACH (node, border->senders)
        PAR_FOR_ITEMS (item, par_node_of(net, *node)->outbox)
            if (item->link == link)
                par_pack(par_home_of(net, net->links[link].to[*node]), item,
                         sizeof *item + par_payload_of(item));
    PAR_EACH (host, border->sources)
        par_expect_parcel(*host);
}

static void unpack_items(const ParNet *net, int32_t link) {
    ParRounds *rounds = &net->hosting->rounds;
    PAR_EACH (host, net->hosting->borders[link].sources)
        for (const ParItem *item; (item = par_unpack(*host, 0));) {
            par_add_item(par_outbox_of(net, item->sender, rounds->turn), item);
            PAR_PUSH(&rounds->ghosts, item->sender);
            par_unpack(*host, sizeof *item + par_payload_of(item));
        }
}

static bool has_parcels(const ParHosting *hosting) {
    return hosting->is_shared && hosting->nodes.count > 0;
}

void par_start_rounds(const ParNet *net) {
    ParRounds *rounds = &net->hosting->rounds;
    rounds->are_in_flight = true;
    if (!par_host.is_timed && !has_parcels(net->hosting))
        return;
    PAR_EACH (ghost, rounds->ghosts)
        par_outbox_of(net, *ghost, rounds->turn)->length = 0;
    rounds->ghosts.count = 0;
    const ParNode *leader = par_node_of(net, net->crowd->leader);
    rounds->turn = leader->turn;
    list_named_links(net->hosting, leader->outbox);
    if (par_host.is_timed) {
        par_transport_arrive(leader->sent_at);
        PAR_EACH (link, rounds->links)
            time_round(net, *link, leader->sent_at);
    } else {
        PAR_EACH (link, rounds->links)
            pack_items(net, *link);
        par_post_parcels(PAR_ROUND, leader->sent_at);
    }
}

void par_finish_rounds(const ParNet *net) {
    ParRounds *rounds = &net->hosting->rounds;
    rounds->are_in_flight = false;
    if (par_host.is_timed) {
        par_transport_finish();
    } else if (has_parcels(net->hosting)) {
        par_await_parcels();
        PAR_EACH (link, rounds->links)
            unpack_items(net, *link);
    }
}
