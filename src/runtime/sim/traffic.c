#include "runtime/sim/traffic.h"

#include "runtime/core/memory.h"
#include "runtime/sim/clocks.h"
#include "runtime/sim/ledger.h"

// From a node's first message that is on its way to its last.
typedef struct {
    double from, until;
    bool is_busy;
} Busy;

static Busy *busy;
static int32_t *busy_nodes;
static int busy_count;
static double rounds_end, errands_end; // 0 if there are none
static double *arrivals;               // for each node

void par_open_traffic(void) {
    uint64_t nodes = (uint64_t)par_machine->nodes;
    busy = par_new(nodes * sizeof *busy, NULL);
    busy_nodes = par_new(nodes * sizeof *busy_nodes, NULL);
    arrivals = par_new(nodes * sizeof *arrivals, NULL);
}

static void keep_busy(int node, double from, double until) {
    Busy *span = &busy[node];
    if (!span->is_busy) {
        *span = (Busy){from, until, true};
        busy_nodes[busy_count++] = node;
    }
    span->from = from < span->from ? from : span->from;
    span->until = par_later(span->until, until);
}

// Each message leaves when its sender is ready, but not before `earliest`.
static ParDelivery deliver(const ParMessage *messages, size_t count, double earliest,
                           ParSiteCost *cost) {
    PAR_SCOPED ParTransfer *transfers = par_scratch(count * sizeof *transfers, NULL);
    double last_ready = earliest;
    for (size_t k = 0; k < count; k++) {
        const ParMessage *message = &messages[k];
        transfers[k] = (ParTransfer){message->from, message->to, message->size,
                                     .ready = par_later(par_clocks[message->from], earliest)};
        last_ready = par_later(last_ready, transfers[k].ready);
    }
    ParDelivery delivery = par_machine_deliver(par_machine, transfers, count);
    for (const ParTransfer *transfer = transfers; transfer < transfers + count; transfer++) {
        keep_busy(transfer->from, transfer->ready, transfer->arrival);
        keep_busy(transfer->to, transfer->ready, transfer->arrival);
    }
    ParFigures *figures = &par_ledger.figures;
    figures->totals[PAR_MESSAGES] += delivery.messages;
    figures->totals[PAR_BYTES] += delivery.bytes;
    if (delivery.max_hops > figures->max_hops)
        figures->max_hops = delivery.max_hops;
    cost->messages += delivery.messages;
    cost->bytes += delivery.bytes;
    cost->time += par_later(delivery.end - last_ready, 0);
    return delivery;
}

void par_send_round(const ParMessage *messages, size_t count, ParSite site) {
    ParSiteCost *cost = par_site_cost(site);
    // Outside a phase, the nodes learn of the round when serial code comes to it.
    double earliest = par_is_in_phase() ? rounds_end : par_later(rounds_end, par_clocks[0]);
    ParDelivery delivery = deliver(messages, count, earliest, cost);
    rounds_end = par_later(rounds_end, delivery.end);
    ParFigures *figures = &par_ledger.figures;
    uint64_t rounds = delivery.rounds > 1 ? (uint64_t)delivery.rounds : 1;
    figures->totals[PAR_ROUNDS] += rounds;
    cost->rounds += rounds;
    if (delivery.max_link_load > figures->max_link_load)
        figures->max_link_load = delivery.max_link_load;
}

void par_send_errand(const ParMessage *messages, size_t count, ParSite site) {
    ParDelivery delivery =
        deliver(messages, count, par_clocks[par_node_at_work], par_site_cost(site));
    errands_end = par_later(errands_end, delivery.end);
}

static void communicate(int node, double from, double until) {
    par_spend(node, PAR_COMMUNICATING, par_later(par_clocks[node], from), until);
    par_clocks[node] = par_later(par_clocks[node], until);
}

void par_await_messages(void) {
    for (int k = 0; k < busy_count; k++) {
        Busy *span = &busy[busy_nodes[k]];
        communicate(busy_nodes[k], span->from, span->until);
        span->is_busy = false;
    }
    if (rounds_end > 0)
        par_hold_nodes_until(rounds_end);
    par_clocks[par_node_at_work] = par_later(par_clocks[par_node_at_work], errands_end);
    busy_count = 0;
    rounds_end = errands_end = 0;
}

void par_send_broadcast(size_t size, ParSite site) {
    double start = par_clocks[0];
    ParDelivery delivery = par_machine_broadcast(par_machine, 0, size, start, arrivals);
    for (int node = 0; node < par_machine->nodes; node++)
        communicate(node, start, arrivals[node]);
    par_ledger.figures.totals[PAR_BROADCASTS]++;
    par_ledger.figures.totals[PAR_BROADCAST_BYTES] += size;
    par_site_cost(site)->time += par_later(delivery.end - start, 0);
}

// ---- Disks

static int disk_of(int node) {
    int every = par_machine->keys.disks;
    return every ? node - node % every : 0;
}

static void move_to_or_from_disks(const uint64_t *sizes, bool is_writing, ParSite site) {
    PAR_SCOPED ParMessage *messages =
        par_scratch((uint64_t)par_machine->nodes * sizeof *messages, site);
    size_t count = 0;
    for (int node = 0; node < par_machine->nodes; node++) {
        int disk = disk_of(node);
        if (sizes[node] && disk != node)
            messages[count++] = is_writing ? (ParMessage){node, disk, sizes[node], NULL}
                                           : (ParMessage){disk, node, sizes[node], NULL};
    }
    deliver(messages, count, 0, par_site_cost(site));
    par_await_messages();
}

void par_use_disks(const uint64_t *sizes, bool is_writing, ParSite site) {
    par_hold_nodes_until(par_clocks[0]);
    if (is_writing)
        move_to_or_from_disks(sizes, is_writing, site);
    double start = par_latest_time();
    for (int node = 0; node < par_machine->nodes; node++) {
        int disk = disk_of(node);
        communicate(disk, 0, par_clocks[disk] + (double)sizes[node] * par_machine->keys.td);
        par_ledger.figures.totals[PAR_DISK_BYTES] += sizes[node];
    }
    par_site_cost(site)->time += par_latest_time() - start;
    if (!is_writing)
        move_to_or_from_disks(sizes, is_writing, site);
    par_hold_nodes_until(par_latest_time());
}
