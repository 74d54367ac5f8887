// The Benes network of k x k crossbars. One of n ports is a stage of n / k crossbars, k networks of
// n / k ports, and another stage; the innermost are the crossbars of the middle stage. So a path is
// known by its *middle*, whose digits to the base k name the subnetwork at each *depth*.
//
// Two paths that share a crossbar of an outer stage must take different subnetworks, which is an
// edge colouring. So is splitting traffic into permutations, for each of which the net is set once.
#include "runtime/machine/colouring.h"
#include "runtime/machine/round.h"

#include <stdlib.h>

enum { LONGEST_PATH = 2 * PAR_MOST_AXES };

static bool shape(ParMachine *machine, ParRefusal *refusal) {
    int k = machine->keys.k;
    int levels = par_exponent(k, machine->nodes);
    if (levels < 1)
        return par_refuse(refusal,
                          "the size of a Benes network is a power of k=%d (%d, %lld, ...), which "
                          "%d is not",
                          k, k, (long long)k * k, machine->nodes);
    if (levels == 1 && machine->keys.spare_switches)
        return par_refuse(refusal, "a single crossbar has no inner stage for spare_switches");
    machine->rank = 0;
    machine->stages = 2 * levels - 1;
    machine->switches = machine->stages * (machine->nodes / k) + machine->keys.spare_switches;
    return true;
}

// ---- Links. Each side of the middle stage has n links at each depth, counted from its outside.

// Those on the side of the senders come first, from the outside in, and then the others likewise.
static int link_number(const ParMachine *machine, int side, int depth, int index) {
    return (side * (machine->stages + 1) / 2 + depth) * machine->nodes + index;
}

static void wire_side(ParMachine *machine, int side) {
    int k = machine->keys.k;
    for (int depth = 0, ports = machine->nodes; ports > 1; depth++, ports /= k)
        for (int index = 0; index < machine->nodes; index++) {
            // Port p of subnetwork s has the index s * ports + p, and is on its crossbar p / k.
            int stage = side ? machine->stages - 1 - depth : depth;
            int inner = par_switch_place(machine, stage, index / k);
            int outer = !depth ? index
                               : par_switch_place(machine, side ? stage + 1 : stage - 1,
                                                  index / ports / k * ports + index % ports);
            par_add_link(machine, side ? inner : outer, side ? outer : inner);
        }
}

static void wire(ParMachine *machine) {
    wire_side(machine, 0);
    wire_side(machine, 1);
}

static void find_path(const ParMachine *machine, const ParTransfer *transfer, int middle,
                      int32_t *path) {
    int k = machine->keys.k;
    int from = transfer->from;
    int to = transfer->to;
    for (int depth = 0, ports = machine->nodes; ports > 1;
         depth++, ports /= k, from /= k, to /= k) {
        int first = middle * k / ports * ports;
        path[depth] = link_number(machine, 0, depth, first + from);
        path[machine->stages - depth] = link_number(machine, 1, depth, first + to);
    }
}

// ---- Dead crossbars

static bool is_dead(const ParMachine *machine, int link) {
    return machine->is_dead[machine->links[link].to];
}

// Whether no crossbar is dead on any path through this middle.
static bool is_intact(const ParMachine *machine, int middle) {
    for (int depth = 0, ports = machine->nodes; ports > 1; depth++, ports /= machine->keys.k) {
        int first = middle * machine->keys.k / ports * ports;
        for (int port = first; port < first + ports; port += machine->keys.k)
            if (is_dead(machine, link_number(machine, 0, depth, port)) ||
                machine->is_dead[machine->links[link_number(machine, 1, depth, port)].from])
                return false;
    }
    return true;
}

static bool lose_switch(ParMachine *machine, int stage, int index, ParRefusal *refusal) {
    ParMachineState *state = machine->state;
    int k = machine->keys.k;
    if (stage == 0 || stage == machine->stages - 1)
        return par_refuse(refusal,
                          "switch %d.%d is in an outer stage, so nodes %d to %d would be cut off; "
                          "only a switch of an inner stage can fail",
                          stage, index, index * k, index * k + k - 1);
    int place = par_switch_place(machine, stage, index);
    machine->is_dead[place] = true;
    if (stage == machine->stages / 2 && state->spare_switches_used < machine->keys.spare_switches) {
        par_rewire(machine, place,
                   par_switch_place(machine, machine->stages, state->spare_switches_used++));
        return true;
    }
    state->dead_switches++;
    int middles = machine->nodes / k;
    for (int step = 0; step < middles; step++) // with large steps first, which leave a subnetwork
        if (is_intact(machine, (step % k * (middles / k) + step / k + middles - 1) % middles))
            return true;
    return par_refuse(refusal, "without switch %d.%d every subnetwork has a dead switch", stage,
                      index);
}

// ---- Routing

typedef struct {
    int32_t message, middle;
} Circuit;

// Finds the middles of a permutation, or of part of one: a digit at each depth.
static void choose_middles(const ParRound *round, Circuit *circuits, int count) {
    const ParMachine *machine = round->machine;
    int k = machine->keys.k;
    ParEdge *edges = PAR_BLOCK(ParEdge, count);
    for (int crossbars = machine->nodes / k, served = k; crossbars > 1;
         crossbars /= k, served *= k) {
        for (int c = 0; c < count; c++) {
            const ParTransfer *transfer = &round->transfers[circuits[c].message];
            edges[c].ends[0] = circuits[c].middle + transfer->from / served;
            edges[c].ends[1] = circuits[c].middle + transfer->to / served;
        }
        par_colour_edges(edges, count, machine->state->workspace);
        for (int c = 0; c < count; c++)
            circuits[c].middle += edges[c].colour * (crossbars / k);
    }
    free(edges);
}

static bool is_taken(const ParMachine *machine, int link) {
    return machine->links[link].round == machine->state->round;
}

static bool try_circuit(ParRound *round, Circuit circuit, double start) {
    const ParMachine *machine = round->machine;
    const ParTransfer *transfer = &round->transfers[circuit.message];
    int32_t path[LONGEST_PATH];
    find_path(machine, transfer, circuit.middle, path);
    for (int hop = 0; machine->state->dead_switches && hop <= machine->stages; hop++)
        if (is_taken(machine, path[hop]) || is_dead(machine, path[hop]))
            return false;
    par_send_over(round, par_whole_message(round, circuit.message), transfer->from, start, path);
    return true;
}

// Tries the same way through each other outermost subnetwork first. The paths of a dead crossbar
// all fit there, so one more setting is enough for them.
static bool try_other_middles(ParRound *round, Circuit circuit, double start) {
    const ParMachine *machine = round->machine;
    const ParTransfer *transfer = &round->transfers[circuit.message];
    if (is_taken(machine, link_number(machine, 0, 0, transfer->from)) ||
        is_taken(machine, link_number(machine, 1, 0, transfer->to)))
        return false;
    int k = machine->keys.k;
    int middles = machine->nodes / k;
    for (int step = 0; step < middles; step++) {
        int middle = (circuit.middle + step % k * (middles / k) + step / k) % middles;
        if (try_circuit(round, (Circuit){circuit.message, middle}, start))
            return true;
    }
    return false;
}

// Sends those that an attempt succeeds for, and moves the others to `left`. Gives their number.
static int send_all(ParRound *round, const Circuit *circuits, int count, double start,
                    bool (*attempt)(ParRound *, Circuit, double), Circuit *left) {
    int left_count = 0;
    for (int c = 0; c < count; c++)
        if (!attempt(round, circuits[c], start))
            left[left_count++] = circuits[c];
    return left_count;
}

// Sorts the messages by permutation, and gives where each of those ends.
static int *split_traffic(const ParRound *round, Circuit *circuits, int *permutations) {
    ParEdge *edges = PAR_BLOCK(ParEdge, round->count);
    for (int c = 0; c < round->count; c++) {
        const ParTransfer *transfer = &round->transfers[round->travelling[c]];
        edges[c] = (ParEdge){.ends = {transfer->from, transfer->to}};
    }
    *permutations = par_colour_edges(edges, round->count, round->machine->state->workspace);
    int *ends = PAR_BLOCK(int, *permutations + 1);
    for (int c = 0; c < round->count; c++)
        ends[edges[c].colour + 1]++;
    for (int p = 0; p < *permutations; p++)
        ends[p + 1] += ends[p];
    for (int c = 0; c < round->count; c++)
        circuits[ends[edges[c].colour]++] = (Circuit){.message = round->travelling[c]};
    free(edges);
    return ends;
}

static void deliver(ParRound *round) {
    ParMachineState *state = round->machine->state;
    if (!state->workspace)
        state->workspace = PAR_BLOCK(int32_t, round->machine->nodes);
    Circuit *circuits = PAR_BLOCK(Circuit, round->count);
    int *ends = split_traffic(round, circuits, &round->result.rounds);
    int waiting = 0; // for want of a dead crossbar; they gather at the front
    for (int p = 0, first = 0; p < round->result.rounds; first = ends[p++]) {
        double start = par_set_switches(round);
        Circuit *left = circuits + waiting;
        choose_middles(round, circuits + first, ends[p] - first);
        int count = send_all(round, circuits + first, ends[p] - first, start, try_circuit, left);
        waiting += send_all(round, left, count, start, try_other_middles, left);
    }
    for (; waiting; round->result.rounds++)
        waiting = send_all(round, circuits, waiting, par_set_switches(round), try_other_middles,
                           circuits);
    free(ends);
    free(circuits);
}

const ParKind par_benes_kind = {
    .name = "benes",
    .example = "256",
    .defaults = ",k=2,switching=cut",
    .shape = shape,
    .wire = wire,
    .deliver = deliver,
    .lose_switch = lose_switch,
};
