// A parcel starts with its length. Both sides know how much room its receiver has; what exceeds
// that follows in a second message, and the room grows. So a time loop takes one message a step.
#include "runtime/net/hosted/parcels.h"

#include "runtime/core/memory.h"
#include "runtime/distributed/list.h"

#include <string.h>

enum { FIRST_ROOM = 1024, LARGEST_ROOM = 64 << 20, ALIGNMENT = 8 };

// One way between this host and another.
typedef struct {
    PAR_LIST(char) bytes; // their count is what has been packed, or unpacked
    size_t room;
    bool is_used; // in this exchange
} Channel;

typedef struct {
    Channel *channels; // for each host
    PAR_LIST(int) used;
} Side;

static Side outgoing, incoming;
static ParMessage *messages;
static size_t message_count;
static ParTraffic posted_traffic;
static ParSite posted_site;

static size_t aligned(size_t size) {
    return size + -size % ALIGNMENT;
}

static size_t *length_of(const Channel *channel) {
    return (size_t *)channel->bytes.items;
}

static void open_channels(void) {
    uint64_t hosts = (uint64_t)par_host.nodes;
    outgoing.channels = par_new(hosts * sizeof(Channel), NULL);
    incoming.channels = par_new(hosts * sizeof(Channel), NULL);
    messages = par_new(2 * hosts * sizeof *messages, NULL);
    for (uint64_t host = 0; host < hosts; host++)
        outgoing.channels[host].room = incoming.channels[host].room = FIRST_ROOM;
}

static Channel *use(Side *side, int host) {
    if (PAR_UNLIKELY(!messages))
        open_channels();
    Channel *channel = &side->channels[host];
    if (!channel->is_used) {
        channel->is_used = true;
        channel->bytes.count = sizeof *length_of(channel);
        PAR_PUSH(&side->used, host);
    }
    return channel;
}

void par_pack(int host, const void *bytes, size_t size) {
    Channel *channel = use(&outgoing, host);
    PAR_RESERVE(&channel->bytes, channel->bytes.count + aligned(size));
    memcpy(channel->bytes.items + channel->bytes.count, bytes, size);
    channel->bytes.count += aligned(size);
    *length_of(channel) = channel->bytes.count;
}

void par_expect_parcel(int host) {
    Channel *channel = use(&incoming, host);
    PAR_RESERVE(&channel->bytes, channel->room);
}

const void *par_unpack(int host, size_t size) {
    Channel *channel = &incoming.channels[host];
    channel->bytes.count += aligned(size);
    return channel->bytes.items + channel->bytes.count - aligned(size);
}

// ---- The exchange

static void add_message(const Side *side, int host, size_t start, size_t end) {
    bool is_out = side == &outgoing;
    messages[message_count++] =
        (ParMessage){is_out ? par_host.first : host, is_out ? host : par_host.first, end - start,
                     side->channels[host].bytes.items + start};
}

void par_post_parcels(ParTraffic traffic, ParSite site) {
    posted_traffic = traffic;
    posted_site = site;
    message_count = 0;
    PAR_EACH (host, outgoing.used) {
        const Channel *channel = &outgoing.channels[*host];
        add_message(&outgoing, *host, 0,
                    channel->bytes.count < channel->room ? channel->bytes.count : channel->room);
    }
    PAR_EACH (host, incoming.used)
        add_message(&incoming, *host, 0, incoming.channels[*host].room);
    if (message_count > 0)
        par_transport_start(messages, message_count, traffic, site);
}

static void add_rests(Side *side) {
    PAR_EACH (host, side->used) {
        Channel *channel = &side->channels[*host];
        size_t length = *length_of(channel);
        channel->is_used = false;
        if (length <= channel->room)
            continue;
        PAR_RESERVE(&channel->bytes, length);
        add_message(side, *host, channel->room, length);
        channel->room = length < LARGEST_ROOM / 2 ? 2 * length : LARGEST_ROOM;
    }
    side->used.count = 0;
}

void par_await_parcels(void) {
    if (message_count == 0)
        return;
    par_transport_finish();
    message_count = 0;
    add_rests(&outgoing);
    add_rests(&incoming);
    if (message_count == 0)
        return;
    par_transport_start(messages, message_count, posted_traffic, posted_site);
    par_transport_finish();
}

void par_carry_parcels(ParTraffic traffic, ParSite site) {
    par_post_parcels(traffic, site);
    par_await_parcels();
}
