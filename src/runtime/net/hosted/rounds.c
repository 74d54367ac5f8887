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
    PAR_EACH (number, border->senders) {
        const ParNode *node = par_node_of(net, *number);
        int host = par_home_of(net, node->ports[link].to);
        PAR_FOR_ITEMS (item, node->outbox)
            if (item->link == link) {
                par_pack(host, &item->count, sizeof item->count);
                par_pack(host, item + 1, par_payload_of(item));
            }
    }
    PAR_EACH (ghost, border->ghosts)
        par_expect_parcel(par_home_of(net, *ghost));
}

// A ghost has carried out the same SEND as the leader, so only the lengths of its items are news.
static void unpack_items(const ParNet *net, int32_t link) {
    int turn = net->hosting->rounds.turn;
    PAR_EACH (ghost, net->hosting->borders[link].ghosts) {
        int host = par_home_of(net, *ghost);
        PAR_FOR_ITEMS (model, par_outbox_of(net, net->crowd->leader, turn))
            if (model->link == link) {
                ParItem item = *model;
                item.count = *(const int64_t *)par_unpack(host, sizeof item.count);
                par_add_item(par_outbox_of(net, *ghost, turn), item,
                             par_unpack(host, par_payload_of(&item)));
            }
    }
}

static void empty_ghosts(const ParNet *net) {
    const ParHosting *hosting = net->hosting;
    PAR_EACH (link, hosting->rounds.links)
        PAR_EACH (ghost, hosting->borders[*link].ghosts)
            par_outbox_of(net, *ghost, hosting->rounds.turn)->length = 0;
}

static bool has_parcels(const ParHosting *hosting) {
    return hosting->is_shared && hosting->nodes.count > 0;
}

void par_start_rounds(const ParNet *net) {
    ParRounds *rounds = &net->hosting->rounds;
    rounds->are_in_flight = true;
    if (!par_host.is_timed && !has_parcels(net->hosting))
        return;
    empty_ghosts(net);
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
