// The de Bruijn network of any size N: one-way links from X to (d X + a) mod N, for each a < d.
//
// After k hops a packet from X can be at d^k X + r for any r < d^k, and the digits of r are the
// links to take. So a router's table needs only one row for each distance, which holds an interval
// of routers; the first row that holds the destination gives a shortest way.
#include "runtime/machine/round.h"

enum { MOST_ROWS = 20 };

typedef struct {
    int64_t first, length; // it may wrap round
} Row;

static Row row_after(const ParMachine *machine, Row row) {
    int d = machine->keys.d;
    return (Row){row.first * d % machine->state->routers, row.length * d};
}

static bool shape(ParMachine *machine, ParRefusal *refusal) {
    int d = machine->keys.d;
    machine->rank = 0;
    return d == 2 || d <= machine->nodes + machine->keys.spares ||
           par_refuse(refusal, "d=%d needs at least %d nodes, not %d", d, d, machine->nodes);
}

static void wire(ParMachine *machine) {
    int routers = machine->state->routers;
    for (int router = 0; router < routers; router++)
        for (int digit = 0; digit < machine->keys.d; digit++) {
            int to = (machine->keys.d * router + digit) % routers;
            if (to != router)
                par_add_link(machine, router, to);
        }
}

static int next(const ParMachine *machine, int at, int to) {
    int routers = machine->state->routers;
    int d = machine->keys.d;
    for (Row row = {at, 1};;) {
        row = row_after(machine, row);
        int64_t offset = to - row.first + (to < row.first ? routers : 0);
        if (offset < row.length)
            return (int)((d * at + offset / (row.length / d)) % routers);
    }
}

static void deliver(ParRound *round) {
    par_deliver_or_repeat(round, par_deliver_buffered);
}

// Adds an interval that does not wrap to some that are sorted by their starts. Spares are left out.
static int add_interval(const ParMachine *machine, Row *intervals, int count, int64_t first,
                        int64_t end) {
    end = end < machine->nodes ? end : machine->nodes;
    int hole = count;
    for (; hole > 0 && intervals[hole - 1].first > first; hole--)
        intervals[hole] = intervals[hole - 1];
    intervals[hole] = (Row){first, end - first};
    return count + 1;
}

static int64_t covered(const Row *intervals, int count) {
    int64_t sum = 0;
    int64_t reached = 0;
    for (int k = 0; k < count; k++) {
        int64_t first = intervals[k].first > reached ? intervals[k].first : reached;
        int64_t end = intervals[k].first + intervals[k].length;
        if (end > first) {
            sum += end - first;
            reached = end;
        }
    }
    return sum;
}

// Every node that the first k rows of a table lack adds one hop.
static ParDistances distances(const ParMachine *machine) {
    int diameter = 0;
    int64_t sum = 0;
    for (int node = 0; node < machine->nodes; node++) {
        Row intervals[2 * MOST_ROWS];
        Row row = {node, 1};
        for (int hops = 0, count = 0;; hops++, row = row_after(machine, row)) {
            int64_t end = row.first + row.length;
            count = add_interval(machine, intervals, count, row.first, end);
            if (end > machine->state->routers)
                count = add_interval(machine, intervals, count, 0, end - machine->state->routers);
            int64_t further = machine->nodes - covered(intervals, count);
            sum += further;
            diameter = hops > diameter ? hops : diameter;
            if (!further)
                break;
        }
    }
    return (ParDistances){diameter, (double)sum / machine->nodes / (machine->nodes - 1)};
}

const ParKind par_debruijn_kind = {
    .name = "debruijn",
    .example = "260",
    .defaults = ",d=2,buffer=8",
    .has_spare_routers = true,
    .shape = shape,
    .wire = wire,
    .next = next,
    .deliver = deliver,
    .distances = distances,
};
