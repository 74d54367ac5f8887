// Barriers and broadcasts. The barrier network is that of Keryell's MATISSES: along an axis, each
// node passes on the OR of its own signal and its neighbour's, which takes tau.
#include "runtime/machine/kind.h"

#include <math.h>
#include <stdlib.h>

// `times` says when each node's value is final: first its own, and then that of its whole row.
static void pass_along_row(const ParMachine *machine, double *times, int extent, int stride) {
    double tau = machine->keys.tau;
    for (int k = 1; k < extent; k++)
        times[k * stride] = par_later(times[k * stride], times[(k - 1) * stride] + tau);
    for (int k = extent - 2; k >= 0; k--)
        times[k * stride] = times[(k + 1) * stride] + tau;
}

// The same with a chain each way.
static void pass_both_ways(const ParMachine *machine, double *times, int extent, int stride,
                           double *upwards) {
    double tau = machine->keys.tau;
    upwards[0] = times[0];
    for (int k = 1; k < extent; k++)
        upwards[k] = par_later(times[k * stride], upwards[k - 1] + tau);
    double downwards = -INFINITY;
    for (int k = extent - 1; k >= 0; k--) {
        downwards = par_later(times[k * stride], downwards + tau);
        times[k * stride] = par_later(upwards[k], downwards);
    }
}

static void pass_along_axes(const ParMachine *machine, double *times) {
    double *upwards = PAR_BLOCK(double, machine->nodes);
    for (int axis = machine->rank - 1, stride = 1; axis >= 0; axis--) {
        int extent = machine->extents[axis];
        for (int block = 0; block < machine->nodes; block += extent * stride)
            for (double *row = times + block; row < times + block + stride; row++)
                if (machine->keys.chains == 1)
                    pass_along_row(machine, row, extent, stride);
                else
                    pass_both_ways(machine, row, extent, stride, upwards);
        stride *= extent;
    }
    free(upwards);
}

// Without axes, the last signal needs as many steps as the longest route.
static void pass_everywhere(const ParMachine *machine, double *times) {
    double last = -INFINITY;
    for (int node = 0; node < machine->nodes; node++)
        last = par_later(last, times[node]);
    int steps = par_machine_distances(machine).diameter * (machine->keys.chains == 1 ? 2 : 1);
    for (int node = 0; node < machine->nodes; node++)
        times[node] = last + steps * machine->keys.tau;
}

void par_machine_global_or(const ParMachine *machine, const double *signalled, double *known) {
    double *times = PAR_BLOCK(double, machine->nodes);
    for (int node = 0; node < machine->nodes; node++)
        times[node] = signalled[node] == PAR_WITHDRAWN ? -INFINITY : signalled[node];
    (machine->rank ? pass_along_axes : pass_everywhere)(machine, times);
    for (int node = 0; node < machine->nodes; node++)
        known[node] = signalled[node] == PAR_WITHDRAWN ? PAR_WITHDRAWN : times[node];
    free(times);
}

void par_machine_fuzzy_barrier(ParMachine *machine, const double *entered, const double *ready,
                               double *left) {
    double *free_at = machine->state->barrier_free;
    for (int node = 0; node < machine->nodes; node++)
        free_at[node] = entered[node] == PAR_WITHDRAWN ? PAR_WITHDRAWN
                                                       : par_later(entered[node], free_at[node]);
    par_machine_global_or(machine, free_at, free_at);
    for (int node = 0; node < machine->nodes; node++)
        left[node] =
            free_at[node] == PAR_WITHDRAWN ? PAR_WITHDRAWN : par_later(ready[node], free_at[node]);
    par_machine_global_or(machine, left, free_at);
}

// ---- Broadcasts

static void add_delivery(ParDelivery *sum, ParDelivery part) {
    sum->end = par_later(sum->end, part.end);
    sum->rounds += part.rounds;
    sum->phases += part.phases;
    sum->max_hops = part.max_hops > sum->max_hops ? part.max_hops : sum->max_hops;
    if (part.max_link_load > sum->max_link_load)
        sum->max_link_load = part.max_link_load;
    sum->messages += part.messages;
    sum->bytes += part.bytes;
    sum->hops += part.hops;
    sum->detours += part.detours;
}

// A binomial tree. The long steps come first, so that those of one round keep out of each other's
// way.
static ParDelivery send_down_tree(ParMachine *machine, int root, uint64_t size, double *arrivals) {
    int nodes = machine->nodes;
    ParDelivery sum = {0};
    ParTransfer *transfers = PAR_BLOCK(ParTransfer, nodes);
    for (int step = PAR_MOST_NODES / 2; step > 0; step /= 2) {
        size_t count = 0;
        for (int offset = 0; offset + step < nodes; offset += 2 * step) {
            int from = (root + offset) % nodes;
            transfers[count++] = (ParTransfer){
                .from = from, .to = (from + step) % nodes, .size = size, .ready = arrivals[from]};
        }
        add_delivery(&sum, par_machine_deliver(machine, transfers, count));
        for (size_t k = 0; k < count; k++)
            arrivals[transfers[k].to] = transfers[k].arrival;
    }
    free(transfers);
    return sum;
}

// The broadcast network joins the sender's link to all others, so the bytes pass a node in tau.
ParDelivery par_machine_broadcast(ParMachine *machine, int from, uint64_t size, double ready,
                                  double *arrivals) {
    const ParKeys *keys = &machine->keys;
    arrivals[from] = ready;
    if (!keys->broadcast)
        return send_down_tree(machine, from, size, arrivals);
    ParDelivery result = {.end = ready};
    for (int node = 0; node < machine->nodes; node++) {
        arrivals[node] = node == from || !size
                             ? ready
                             : ready + keys->ts +
                                   par_machine_hops(machine, from, node) * keys->tau +
                                   (double)size * keys->tb;
        result.end = par_later(result.end, arrivals[node]);
    }
    return result;
}
