// Lines, meshes, rings and tori: two-way links along each axis, which in the last two also join its
// ends. A message corrects the last coordinate first. It goes the shorter way round, or upwards.
#include "runtime/machine/kind.h"

#include <math.h>
#include <stdlib.h>

static bool wraps(const ParMachine *machine) {
    return machine->kind == &par_ring_kind || machine->kind == &par_torus_kind;
}

// The signed number of steps from one coordinate to another.
static int steps(const ParMachine *machine, int extent, int from, int to) {
    int way = to - from;
    if (!wraps(machine))
        return way;
    return 2 * way > extent ? way - extent : 2 * way <= -extent ? way + extent : way;
}

// One step along an axis, on which the node is at `coordinate`.
static int neighbour(int node, int coordinate, int step, int extent, int stride) {
    int next = coordinate + step;
    return node + ((next < 0 ? extent - 1 : next == extent ? 0 : next) - coordinate) * stride;
}

static bool shape(ParMachine *machine, ParRefusal *refusal) {
    (void)machine, (void)refusal; // the extents are those of the SPEC
    return true;
}

static void wire(ParMachine *machine) {
    for (int node = 0; node < machine->nodes; node++)
        for (int axis = machine->rank - 1, stride = 1; axis >= 0; axis--) {
            int extent = machine->extents[axis];
            int at = node / stride % extent;
            bool is_closed = wraps(machine) && extent > 2;
            if (is_closed || at < extent - 1)
                par_add_link(machine, node, neighbour(node, at, 1, extent, stride));
            if (is_closed || at > 0)
                par_add_link(machine, node, neighbour(node, at, -1, extent, stride));
            stride *= extent;
        }
}

static int next(const ParMachine *machine, int node, int to) {
    for (int axis = machine->rank - 1, stride = 1, from = node;; axis--) {
        int extent = machine->extents[axis];
        int way = steps(machine, extent, from % extent, to % extent);
        if (way)
            return neighbour(node, from % extent, way > 0 ? 1 : -1, extent, stride);
        from /= extent;
        to /= extent;
        stride *= extent;
    }
}

static int hops(const ParMachine *machine, int from, int to) {
    int sum = 0;
    for (int axis = machine->rank - 1; axis >= 0; axis--) {
        int extent = machine->extents[axis];
        sum += abs(steps(machine, extent, from % extent, to % extent));
        from /= extent;
        to /= extent;
    }
    return sum;
}

// The axes add up, and along one the distance depends only on the difference.
static ParDistances distances(const ParMachine *machine) {
    int diameter = 0;
    double sum = 0;
    for (int axis = 0; axis < machine->rank; axis++) {
        int extent = machine->extents[axis];
        double others = (double)machine->nodes / extent;
        diameter += wraps(machine) ? extent / 2 : extent - 1;
        for (int difference = 1; difference < extent; difference++)
            sum += 2.0 * (extent - difference) * others * others *
                   abs(steps(machine, extent, 0, difference));
    }
    return (ParDistances){diameter, sum / machine->nodes / (machine->nodes - 1)};
}

static ParPosition to_and_fro(int step, int width) {
    int row = step / width;
    return (ParPosition){row % 2 ? width - 1 - step % width : step % width, row};
}

// A long line is laid in rows.
static ParPosition locate_on_line(const ParMachine *machine, int node) {
    return to_and_fro(node, machine->nodes <= 16 ? 16 : (int)ceil(sqrt(2.0 * machine->nodes)));
}

// So is a long ring. The number of rows is even, and its ends meet to the left of them.
static ParPosition locate_on_ring(const ParMachine *machine, int node) {
    int between = machine->nodes - 2;
    int width = (int)ceil(sqrt(2.0 * between));
    while ((between - 1) / width % 2 == 0)
        width++;
    if (node == 0 || node > between)
        return (ParPosition){-1, node ? (between - 1) / width : 0};
    return to_and_fro(node - 1, width);
}

// The layers of a solid lie behind each other, seen at a slant.
static ParPosition locate_in_grid(const ParMachine *machine, int node) {
    int at[3];
    par_coordinates(machine->rank, machine->extents, node, at);
    if (machine->rank == 2)
        return (ParPosition){at[1], at[0]};
    double gap = 0.8 * machine->extents[0] + 0.4;
    return (ParPosition){at[2] * gap + at[0] * 0.8, (at[1] * gap - at[0] * 0.8) * 0.75};
}

#define GRID .shape = shape, .wire = wire, .next = next, .hops = hops, .distances = distances

const ParKind par_ring_kind = {"ring", "16", GRID, .locate = locate_on_ring, .most_on_circle = 64};
const ParKind par_line_kind = {"line", "16", GRID, .locate = locate_on_line};
const ParKind par_mesh_kind = {"mesh", "4x4", GRID, .locate = locate_in_grid};
const ParKind par_torus_kind = {"torus", "8x8", GRID, .locate = locate_in_grid};
