// Delivery through routers with finite buffers, as on Triton/1. A router has a buffer for each link
// that leads to it and one for its processor. Packets leave a buffer in order and one at a time,
// and only for a buffer with room. Three measures keep that from deadlock:
//
// - Static priority: a router serves its links' buffers in a fixed order, and its processor's last.
// - Admission control: a processor sends only into a buffer that is less than half full. So there
//   is always room somewhere, and as every router can reach every other, some packet is next to it.
// - Detours: a packet that has waited for room takes any link that has some. At first it waits one
//   to two times as long as the longest packet needs for a hop, by a fixed pseudo-random sequence,
//   so that no pattern of detours repeats for ever.
#include "runtime/machine/events.h"
#include "runtime/machine/round.h"

#include <math.h>
#include <stdlib.h>

enum { NONE = 0, AT_DESTINATION = -1 };

typedef struct {
    ParPiece piece; // in a processor's buffer: all that is left of a message
    double ready;
    int32_t way; // the link that the router's table names, or AT_DESTINATION
    int32_t detours, next;
} Packet;

// That of a link has the link's number, and that of a processor comes after those.
typedef struct {
    int32_t first, last; // packets
    int32_t taken;       // places, also by packets that are still coming or going
    int32_t next;        // of the same router, in the order of priority; -1 at the end
    int32_t outlet;      // the link that it is sending on
    bool is_sending, may_detour;
    uint64_t timer; // the order of the event that ends the first packet's patience, or 0
    double alarm;   // when the router looks at it again, or 0
} Buffer;

typedef enum { ALARM, PACKET_HAS_LEFT, ROOM_IS_MADE, PATIENCE_ENDS } Happening;

typedef struct {
    ParRound *round;
    const ParMachine *machine;
    Buffer *buffers;
    int32_t *first_buffer; // of each router
    Packet *packets;       // packet 0 is NONE
    int32_t packet_count, unused;
    size_t packet_capacity;
    ParEvents events;
    uint64_t event_count;
    double now, patience;
} Network;

// The buffers are empty between rounds, so they are made only once.
static void find_buffers(Network *net) {
    const ParMachine *machine = net->machine;
    int count = machine->link_count + machine->places;
    bool is_new = !machine->state->workspace;
    if (is_new)
        machine->state->workspace = par_zeroed_block(count, sizeof(Buffer) + sizeof(int32_t));
    net->buffers = machine->state->workspace;
    net->first_buffer = (int32_t *)(net->buffers + count);
    if (!is_new)
        return;
    for (int router = 0; router < machine->places; router++) {
        net->first_buffer[router] = machine->link_count + router;
        net->buffers[machine->link_count + router].next = -1;
    }
    for (int link = machine->link_count - 1; link >= 0; link--) {
        net->buffers[link].next = net->first_buffer[machine->links[link].to];
        net->first_buffer[machine->links[link].to] = link;
    }
}

static bool is_processors(const Network *net, int buffer) {
    return buffer >= net->machine->link_count;
}

static int router_of(const Network *net, int buffer) {
    return is_processors(net, buffer) ? buffer - net->machine->link_count
                                      : net->machine->links[buffer].to;
}

// ---- Events

// Patience ends only when nothing else is left to happen at that time, which may be all there is.
static uint64_t schedule(Network *net, double time, Happening what, int buffer) {
    uint64_t order = ++net->event_count;
    if (what == PATIENCE_ENDS)
        order = par_scramble(order) << 40 | order | (uint64_t)1 << 63;
    par_add_event(&net->events, (ParEvent){time, order, what, buffer});
    return order;
}

static void set_alarm(Network *net, int buffer, double time) {
    if (time != INFINITY && (net->buffers[buffer].alarm != time || time == 0))
        schedule(net, net->buffers[buffer].alarm = time, ALARM, buffer);
}

// Many detours mean a crowded destination, where more of them would not help.
static void start_timer(Network *net, int number) {
    Buffer *buffer = &net->buffers[number];
    if (buffer->timer)
        return;
    double wear = net->packets[buffer->first].detours / 4.0;
    double waits = 1 + (double)(par_scramble(net->event_count) % 1024) / 1024 + wear * wear * wear;
    buffer->timer = schedule(net, net->now + waits * net->patience, PATIENCE_ENDS, number);
}

// ---- Buffers

static void push(Network *net, int number, ParPiece piece, double ready, int detours) {
    int packet = net->unused;
    if (packet) {
        net->unused = net->packets[packet].next;
    } else {
        packet = ++net->packet_count;
        net->packets = par_with_room(net->packets, packet, &net->packet_capacity, sizeof(Packet));
    }
    int router = router_of(net, number);
    int destination = net->machine->place_of[net->round->transfers[piece.message].to];
    int way =
        router == destination ? AT_DESTINATION : par_next_link(net->machine, router, destination);
    net->packets[packet] = (Packet){piece, ready, way, detours, NONE};
    Buffer *buffer = &net->buffers[number];
    *(buffer->first ? &net->packets[buffer->last].next : &buffer->first) = packet;
    buffer->last = packet;
    buffer->taken++;
}

// Cuts off one packet if the first entry is longer.
static ParPiece pop(Network *net, Buffer *buffer) {
    int packet = buffer->first;
    ParPiece *rest = &net->packets[packet].piece;
    ParPiece piece = *rest;
    uint64_t longest = net->machine->keys.packet;
    buffer->timer = 0;
    buffer->may_detour = false;
    if (longest && piece.size > longest) {
        *rest = (ParPiece){piece.message, .size = piece.size - longest};
        buffer->taken++;
        piece.size = longest;
        return piece;
    }
    buffer->first = net->packets[packet].next;
    net->packets[packet].next = net->unused;
    net->unused = packet;
    return piece;
}

// ---- Routers

static bool has_room(const Network *net, int from, int link) {
    int size = net->machine->keys.buffer;
    return net->buffers[link].taken < (is_processors(net, from) ? size / 2 : size);
}

// Sends a buffer's first packet if the link can take it. Gives when to try again, unless another
// event will say so.
static double try_link(Network *net, int from, int link) {
    const ParMachineLink *wire = &net->machine->links[link];
    if (!has_room(net, from, link))
        return INFINITY;
    if (wire->free_at > net->now) // with a packet of this round, or of an earlier one
        return net->buffers[link].taken ? INFINITY : wire->free_at;
    const Packet *packet = &net->packets[net->buffers[from].first];
    int detours = packet->detours + (link != packet->way);
    net->round->result.detours += link != packet->way;
    ParPiece piece = pop(net, &net->buffers[from]);
    double arrival = par_cross_link(net->round, piece, link, net->now);
    push(net, link, piece, arrival, detours);
    net->buffers[from].outlet = link;
    net->buffers[from].is_sending = true;
    schedule(net, wire->free_at, PACKET_HAS_LEFT, from);
    if (arrival == wire->free_at)
        net->buffers[link].alarm = arrival; // one event serves for both
    else
        set_alarm(net, link, arrival);
    return INFINITY;
}

static void forward(Network *net, int from, int router, int shortest) {
    Buffer *buffer = &net->buffers[from];
    bool is_blocked = !has_room(net, from, shortest);
    double retry = try_link(net, from, shortest);
    if (is_blocked && !is_processors(net, from))
        start_timer(net, from);
    const int32_t *first_link = net->machine->state->first_link;
    if (is_blocked && buffer->may_detour)
        for (int link = first_link[router]; link < first_link[router + 1] && !buffer->is_sending;
             link++)
            retry = fmin(retry, try_link(net, from, link));
    if (!buffer->is_sending)
        set_alarm(net, from, retry);
}

static void serve_buffer(Network *net, int number, int router) {
    Buffer *buffer = &net->buffers[number];
    while (buffer->first && !buffer->is_sending) {
        const Packet *packet = &net->packets[buffer->first];
        if (packet->ready > net->now) {
            set_alarm(net, number, packet->ready);
            return;
        }
        if (packet->way != AT_DESTINATION) {
            forward(net, number, router, packet->way);
            return;
        }
        par_note_arrival(net->round, pop(net, buffer), net->now);
        schedule(net, net->now, ROOM_IS_MADE, number);
    }
}

static void serve_router(Network *net, int router) {
    for (int buffer = net->first_buffer[router]; buffer >= 0; buffer = net->buffers[buffer].next)
        serve_buffer(net, buffer, router);
}

static void make_room(Network *net, int buffer) {
    net->buffers[buffer].taken--;
    if (!is_processors(net, buffer))
        serve_router(net, net->machine->links[buffer].from);
}

static void ring_alarm(Network *net, int buffer) {
    if (net->buffers[buffer].alarm == net->now)
        net->buffers[buffer].alarm = 0;
    serve_router(net, router_of(net, buffer));
}

static void finish_sending(Network *net, int buffer) {
    int link = net->buffers[buffer].outlet;
    net->buffers[buffer].is_sending = false;
    ring_alarm(net, link);
    serve_router(net, router_of(net, buffer));
    make_room(net, buffer);
}

static void happen(Network *net, ParEvent event) {
    net->now = event.time;
    switch ((Happening)event.what) {
    case ALARM: ring_alarm(net, event.where); break;
    case PACKET_HAS_LEFT: finish_sending(net, event.where); break;
    case ROOM_IS_MADE: make_room(net, event.where); break;
    case PATIENCE_ENDS:
        if (net->buffers[event.where].timer == event.order) {
            net->buffers[event.where].may_detour = true;
            serve_router(net, router_of(net, event.where));
        }
        break;
    }
}

void par_deliver_buffered(ParRound *round) {
    const ParMachine *machine = round->machine;
    const ParKeys *keys = &machine->keys;
    Network net = {.round = round, .machine = machine};
    find_buffers(&net);
    double longest = 0;
    for (int k = 0; k < round->count; k++) {
        int message = round->travelling[k];
        ParTransfer *transfer = &round->transfers[message];
        transfer->sent = par_spend_start_up(round, transfer->from, transfer->ready);
        int buffer = machine->link_count + machine->place_of[transfer->from];
        if (!net.buffers[buffer].first)
            set_alarm(&net, buffer, transfer->sent);
        push(&net, buffer, par_whole_message(round, message), transfer->sent, 0);
        longest = fmax(longest, (double)transfer->size);
    }
    longest = keys->packet ? fmin(longest, keys->packet) : longest;
    net.patience = keys->th + longest * keys->tb;
    while (par_has_events(&net.events))
        happen(&net, par_next_event(&net.events));
    par_events_free(&net.events);
    free(net.packets);
}
