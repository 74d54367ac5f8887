// Take and Noguchi's dragon net: log n stages of 2 x 2 switches. In phase s all switches of stage t
// are crossed if s has bit t, which joins each node v to v XOR s. The net routes nothing: it sweeps
// through its n phases in Gray-code order, and a message waits for the one that suits it.
#include "runtime/machine/round.h"

#include <stdlib.h>

enum { MOST_SPREAD_NODES = 1024 }; // spreading makes n * n pieces

static int gray(int number) {
    return number ^ number >> 1;
}

static int place_in_gray_code(int code) {
    for (int shift = 1; shift < PAR_MOST_AXES; shift *= 2)
        code ^= code >> shift;
    return code;
}

static bool shape(ParMachine *machine, ParRefusal *refusal) {
    machine->rank = 0;
    machine->stages = par_exponent(2, machine->nodes);
    machine->switches = machine->stages * (machine->nodes / 2);
    if (machine->stages < 1)
        return par_refuse(refusal,
                          "the size of a dragon net is a power of two (2, 4, ...), which %d is not",
                          machine->nodes);
    return machine->keys.spread != PAR_SPREAD_ALWAYS || machine->nodes <= MOST_SPREAD_NODES ||
           par_refuse(refusal, "spread=always is limited to %d nodes", MOST_SPREAD_NODES);
}

// n lines run through all stages, and a switch of stage t joins two that differ in bit t.
static int place_on_line(const ParMachine *machine, int stage, int line) {
    if (stage < 0 || stage == machine->stages)
        return line;
    return par_switch_place(machine, stage, line >> (stage + 1) << stage | line % (1 << stage));
}

static void wire(ParMachine *machine) {
    for (int stage = 0; stage <= machine->stages; stage++)
        for (int line = 0; line < machine->nodes; line++)
            par_add_link(machine, place_on_line(machine, stage - 1, line),
                         place_on_line(machine, stage, line));
}

static void send_in_phase(ParRound *round, ParPiece piece, int sender, int phase, double start) {
    const ParMachine *machine = round->machine;
    int32_t path[PAR_MOST_AXES + 1];
    for (int stage = 0; stage <= machine->stages; stage++)
        path[stage] = stage * machine->nodes + (sender ^ phase % (1 << stage));
    par_send_over(round, piece, sender, start, path);
}

// ---- One sweep, in which every message goes straight to its destination

typedef struct {
    int32_t step, message; // of the sweep
} Slot;

static int compare_slots(const void *one, const void *other) {
    const Slot *a = one;
    const Slot *b = other;
    return a->step != b->step ? a->step - b->step : a->message - b->message;
}

static Slot *sorted_slots(const ParRound *round) {
    Slot *slots = PAR_BLOCK(Slot, round->count);
    for (int k = 0; k < round->count; k++) {
        const ParTransfer *transfer = &round->transfers[round->travelling[k]];
        slots[k] = (Slot){place_in_gray_code(transfer->from ^ transfer->to), round->travelling[k]};
    }
    qsort(slots, round->count, sizeof *slots, compare_slots);
    return slots;
}

static bool starts_phase(const Slot *slots, int k) {
    return k == 0 || slots[k].step != slots[k - 1].step;
}

static void sweep(ParRound *round, const Slot *slots) {
    double start = 0;
    for (int k = 0; k < round->count; k++) {
        if (starts_phase(slots, k))
            start = par_set_switches(round);
        send_in_phase(round, par_whole_message(round, slots[k].message),
                      round->transfers[slots[k].message].from, gray(slots[k].step), start);
    }
    round->result.phases = round->machine->nodes;
}

// ---- Two sweeps, which spread each stream over all nodes and collect it again

// Piece p goes by way of node from XOR p. The receiver puts the pieces back in order.
static void sweep_pieces(ParRound *round, bool collects) {
    uint64_t n = round->machine->nodes;
    for (int step = 0; step < (int)n; step++) {
        double start = par_set_switches(round);
        int phase = gray(step);
        for (int k = 0; k < round->count; k++) {
            const ParTransfer *stream = &round->transfers[round->travelling[k]];
            int sender = collects ? stream->to ^ phase : stream->from;
            uint64_t number = collects ? sender ^ stream->from : phase;
            ParPiece piece = {round->travelling[k], .is_first = number == 0,
                              .is_relayed = !collects,
                              .size = stream->size / n + (number < stream->size % n)};
            if (piece.size)
                send_in_phase(round, piece, sender, phase, start);
        }
    }
    round->result.phases += (int)n;
}

static bool is_permutation(const ParRound *round) {
    bool sends[MOST_SPREAD_NODES] = {false};
    bool receives[MOST_SPREAD_NODES] = {false};
    for (int k = 0; k < round->count; k++) {
        const ParTransfer *transfer = &round->transfers[round->travelling[k]];
        if (sends[transfer->from] || receives[transfer->to])
            return false;
        sends[transfer->from] = receives[transfer->to] = true;
    }
    return true;
}

static double phase_time(const ParMachine *machine, uint64_t size) {
    const ParKeys *keys = &machine->keys;
    int hops = machine->stages + 1;
    int copies = keys->switching == PAR_CUT_THROUGH ? 1 : hops;
    return keys->ts + hops * keys->th + copies * (double)size * keys->tb;
}

static bool is_to_be_spread(const ParRound *round, const Slot *slots) {
    const ParMachine *machine = round->machine;
    if (machine->keys.spread == PAR_SPREAD_NEVER || machine->nodes > MOST_SPREAD_NODES ||
        !is_permutation(round))
        return false;
    double straight = 0;
    uint64_t longest = 0;
    uint64_t longest_in_phase = 0;
    for (int k = 0; k < round->count; k++) {
        uint64_t size = round->transfers[slots[k].message].size;
        longest = size > longest ? size : longest;
        if (starts_phase(slots, k) || size > longest_in_phase)
            longest_in_phase = size;
        if (k + 1 == round->count || starts_phase(slots, k + 1))
            straight += phase_time(machine, longest_in_phase);
    }
    uint64_t piece = (longest + machine->nodes - 1) / machine->nodes;
    return machine->keys.spread == PAR_SPREAD_ALWAYS ||
           2 * machine->nodes * phase_time(machine, piece) < straight;
}

static void deliver(ParRound *round) {
    Slot *slots = sorted_slots(round);
    if (is_to_be_spread(round, slots)) {
        sweep_pieces(round, false);
        sweep_pieces(round, true);
    } else {
        sweep(round, slots);
    }
    free(slots);
}

// ---- A grid of n x n cells as an all-to-all: each node gets n cells, whose neighbours are spread
// evenly over all nodes.

// The cells of nodes 2x and 2x + 1 alternate along two crossing diagonals.
static int torus_node(int n, int i, int j) {
    int diagonal = (i + j) % 2 ? i + j + 1 : i - j + n;
    return diagonal % n + i % 2;
}

// They alternate along a diagonal loop that is reflected at the edges.
static int mesh_node(int n, int i, int j) {
    if ((i + j) % 2)
        return abs(i - j) - 1 + (i + (i > j)) % 2;
    return i + j < n ? i + j + (i + 1) % 2 : 2 * n - 2 - i - j + i % 2;
}

// With the pairs in Gray code, like the phases, half of a node's cells need mostly one half of
// those.
static int gray_node(int node) {
    return 2 * gray(node / 2) + node % 2;
}

static int assign(const ParMachine *machine, int rank, const int *extents, bool wraps, int point) {
    int n = machine->nodes;
    if (rank != 2 || extents[0] != n || extents[1] != n)
        return -1;
    int (*node_of)(int, int, int) = wraps ? torus_node : mesh_node;
    // The first cell must be on node 0, and XOR keeps every message in its phase.
    return gray_node(node_of(n, point / n, point % n)) ^ node_of(n, 0, 0);
}

const ParKind par_dragon_kind = {
    .name = "dragon",
    .example = "8",
    .defaults = ",switching=cut",
    .shape = shape,
    .wire = wire,
    .deliver = deliver,
    .assign = assign,
};
