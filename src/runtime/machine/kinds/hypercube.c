// The hypercube: two-way links between nodes whose numbers differ in one bit. A message corrects
// the lowest bit first.
#include "runtime/machine/kind.h"

// As a grid of 2 x 2 x ... nodes it gets Gray-code embeddings, and barriers along each dimension.
static bool shape(ParMachine *machine, ParRefusal *refusal) {
    machine->rank = par_exponent(2, machine->nodes);
    for (int axis = 0; axis < machine->rank; axis++)
        machine->extents[axis] = 2;
    return machine->rank >= 0 ||
           par_refuse(refusal, "the size of a hypercube is a power of two, which %d is not",
                      machine->nodes);
}

static void wire(ParMachine *machine) {
    for (int node = 0; node < machine->nodes; node++)
        for (int bit = 1; bit < machine->nodes; bit *= 2)
            par_add_link(machine, node, node ^ bit);
}

static int next(const ParMachine *machine, int at, int to) {
    (void)machine;
    int wrong = at ^ to;
    return at ^ (wrong & -wrong);
}

// Each bit differs for half of all nodes.
static ParDistances distances(const ParMachine *machine) {
    return (ParDistances){machine->rank,
                          machine->rank * 0.5 * machine->nodes / (machine->nodes - 1)};
}

// Cubes in perspective, side by side and below each other.
static ParPosition locate(const ParMachine *machine, int node) {
    static const ParPosition cube[] = {{1.6, 0}, {0, 1.6}, {0.7, -0.7}};
    ParPosition position = {0, 0};
    for (int bit = 0; bit < machine->rank; bit++) {
        double stride = bit < 3 ? 0 : 3.4 * (1 << (bit - 3) / 2);
        ParPosition step = bit < 3   ? cube[bit]
                           : bit % 2 ? (ParPosition){stride, 0.1 * stride}
                                     : (ParPosition){-0.1 * stride, stride};
        position.x += (node >> bit & 1) * step.x;
        position.y += (node >> bit & 1) * step.y;
    }
    return position;
}

const ParKind par_hypercube_kind = {
    .name = "hypercube",
    .example = "16",
    .shape = shape,
    .wire = wire,
    .next = next,
    .distances = distances,
    .locate = locate,
};
