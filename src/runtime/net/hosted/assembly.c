// A meeting at which the hosts have to hear from each other. Each reports on its nodes to the
// first, which does what serial code does on threads, and answers.
#include "runtime/core/memory.h"
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"
#include "runtime/threads/folding.h"

// A report is a Heading, and for each node a Record, its new output and the heads of its items.
typedef struct {
    bool has_offers;
    ParCollective collective;
} Heading;

typedef struct {
    ParStamp stamp;
    ParSite waits_at, sent_at;
    char offer[PAR_LARGEST_OFFER];
    size_t output_length;
    size_t item_count; // 0 if the host's previous node has the same signature
} Record;

// The results of a REDUCE or SCAN follow: one, or one for each node.
typedef struct {
    ParMeeting meeting;
    size_t result_size, result_stride;
} Answer;

static char *offer_of(const ParCrowd *crowd, int64_t node) {
    return (char *)crowd->offers + (size_t)node * par_element_size(&crowd->collective);
}

static char *result_of(const ParCrowd *crowd, int64_t node) {
    return (char *)crowd->results + (size_t)node * crowd->result_stride;
}

// ---- On the other hosts

static void pack_record(const ParNode *node, size_t *reported, bool lists_items) {
    const ParCrowd *crowd = node->net->crowd;
    Record record = {crowd->stamps[node->number], node->waits_at, node->sent_at,
                     .output_length = node->output.length - *reported};
    memcpy(record.offer, offer_of(crowd, node->number), par_element_size(&crowd->collective));
    if (lists_items && node->sent_at)
        PAR_FOR_ITEMS (item, node->outbox)
            record.item_count++;
    par_pack(0, &record, sizeof record);
    if (record.output_length > 0)
        par_pack(0, node->output.bytes + *reported, record.output_length);
    *reported = node->output.length;
    if (record.item_count > 0)
        PAR_FOR_ITEMS (item, node->outbox)
            par_pack(0, &(ParItem){.link = item->link}, sizeof *item);
}

static void report(const ParNet *net) {
    const ParCrowd *crowd = net->crowd;
    const ParHosting *hosting = net->hosting;
    const int32_t *nodes = hosting->nodes.items;
    par_pack(0, &(Heading){par_own_meeting(net).has_offers, crowd->collective}, sizeof(Heading));
    for (size_t k = 0; k < hosting->nodes.count; k++)
        pack_record(par_node_of(net, nodes[k]), &hosting->reported[k],
                    k == 0 ||
                        crowd->stamps[nodes[k]].signature != crowd->stamps[nodes[k - 1]].signature);
}

// A node keeps its output until that has appeared, since it shows it if it fails.
static ParMeeting take_answer(const ParNet *net) {
    ParCrowd *crowd = net->crowd;
    const ParHosting *hosting = net->hosting;
    const Answer *answer = par_unpack(0, sizeof *answer);
    size_t size = crowd->result_size = answer->result_size;
    crowd->result_stride = answer->result_stride;
    for (size_t k = 0; k < hosting->nodes.count; k++) {
        int32_t node = hosting->nodes.items[k];
        if (!answer->meeting.has_offers)
            par_node_of(net, node)->output.length = hosting->reported[k] = 0;
        else if (k == 0 || answer->result_stride)
            memcpy(result_of(crowd, node), par_unpack(0, size), size);
    }
    return answer->meeting;
}

static ParMeeting attend(const ParNet *net) {
    report(net);
    par_carry_parcels(PAR_ROUND, net->hosting->site);
    par_expect_parcel(0);
    par_carry_parcels(PAR_ROUND, net->hosting->site);
    return take_answer(net);
}

// ---- On the first host

// Only the message about subscripts that differ looks at these, and only at two nodes' own.
static void unpack_items(ParNode *ghost, int host, size_t count) {
    static ParOutbox of_node_0;
    const ParStamp *stamps = ghost->net->crowd->stamps;
    char *items = (char *)par_unpack(host, count * sizeof(ParItem));
    if (ghost->number > 0 && stamps[ghost->number].signature == stamps[0].signature)
        return;
    ghost->outbox = ghost->number > 0 ? par_new(sizeof *ghost->outbox, NULL) : &of_node_0;
    *ghost->outbox = (ParOutbox){items, .length = count * sizeof(ParItem)};
}

static void unpack_record(ParNode *ghost, int host) {
    ParCrowd *crowd = ghost->net->crowd;
    const Record *record = par_unpack(host, sizeof *record);
    crowd->stamps[ghost->number] = record->stamp;
    ghost->waits_at = record->waits_at;
    ghost->sent_at = record->sent_at;
    memcpy(offer_of(crowd, ghost->number), record->offer, par_element_size(&crowd->collective));
    if (record->output_length > 0) {
        par_text_append(&ghost->output, par_unpack(host, record->output_length),
                        record->output_length);
        crowd->has_output = true;
    }
    unpack_items(ghost, host, record->item_count);
}

// Returns whether the nodes have made offers, if they agree.
static bool take_reports(const ParNet *net) {
    const ParHosting *hosting = net->hosting;
    PAR_EACH (host, hosting->members)
        par_expect_parcel(*host);
    par_carry_parcels(PAR_ROUND, hosting->site);
    bool has_offers = hosting->first_has_nodes && par_own_meeting(net).has_offers;
    PAR_EACH (host, hosting->members) {
        const Heading *heading = par_unpack(*host, sizeof *heading);
        if (hosting->first_has_nodes)
            continue;
        has_offers = heading->has_offers;
        net->crowd->collective = heading->collective;
    }
    for (int64_t node = 0; node < net->count; node++)
        if (par_home_of(net, node) > 0)
            unpack_record(par_node_of(net, node), par_home_of(net, node));
    return has_offers;
}

static void answer(const ParNet *net, ParMeeting meeting) {
    const ParCrowd *crowd = net->crowd;
    PAR_EACH (host, net->hosting->members) {
        par_pack(*host, &(Answer){meeting, crowd->result_size, crowd->result_stride},
                 sizeof(Answer));
        if (meeting.has_offers && !crowd->result_stride)
            par_pack(*host, crowd->results, crowd->result_size);
    }
    for (int64_t node = 0; meeting.has_offers && crowd->result_stride && node < net->count; node++)
        if (par_home_of(net, node) > 0)
            par_pack(par_home_of(net, node), result_of(crowd, node), crowd->result_size);
    par_carry_parcels(PAR_ROUND, net->hosting->site);
}

static ParMeeting chair(const ParNet *net) {
    bool has_offers = take_reports(net);
    ParMeeting meeting = par_conclude_meeting(net, has_offers);
    answer(net, meeting);
    return meeting;
}

ParMeeting par_assemble(const ParNet *net) {
    return par_host.first == 0 ? chair(net) : attend(net);
}
