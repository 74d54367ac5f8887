#include "runtime/sim/clocks.h"

#include "runtime/core/memory.h"
#include "runtime/sim/counts.h"
#include "runtime/sim/ledger.h"

#include <math.h>

double *par_clocks;
int par_node_at_work;

static bool is_in_phase;
// In SIMD mode the clocks wait until all nodes have done their work, which is kept here till then.
static bool is_in_step;
static uint64_t *unclocked;
static bool has_unclocked;
static double *known;       // when each node has the result of a barrier
static double barrier_time; // if all come to it together

static double latest_of(const double *times) {
    double latest = 0;
    for (int node = 0; node < par_machine->nodes; node++)
        latest = times[node] > latest ? times[node] : latest;
    return latest;
}

void par_open_clocks(void) {
    uint64_t nodes = (uint64_t)par_machine->nodes;
    par_clocks = par_new(nodes * sizeof *par_clocks, NULL);
    known = par_new(nodes * sizeof *known, NULL);
    unclocked = par_new(nodes * sizeof *unclocked, NULL);
    par_machine_global_or(par_machine, par_clocks, known);
    barrier_time = latest_of(known);
}

double par_latest_time(void) {
    return latest_of(par_clocks);
}

void par_hold_nodes_until(double time) {
    for (int node = 0; node < par_machine->nodes; node++)
        par_clocks[node] = par_clocks[node] > time ? par_clocks[node] : time;
}

// ---- Work

static double duration(uint64_t operations) {
    return (double)operations * par_machine->keys.op;
}

static void compute(int node, uint64_t operations) {
    double from = par_clocks[node];
    par_clocks[node] += duration(operations);
    par_spend(node, PAR_COMPUTING, from, par_clocks[node]);
}

static void collect(void) {
    uint64_t operations = par_take_operations();
    if (operations == 0)
        return;
    par_ledger.figures.totals[PAR_OPERATIONS] += operations;
    par_ledger.figures.totals[PAR_SERIAL_OPERATIONS] += is_in_phase ? 0 : operations;
    if (!is_in_step) {
        compute(par_node_at_work, operations);
        return;
    }
    par_note_operations(par_node_at_work);
    unclocked[par_node_at_work] += operations;
    has_unclocked = true;
}

// When the work would end in MIMD mode, with the barrier that SIMD mode saves.
static double end_out_of_step(void) {
    double end = 0;
    for (int node = 0; node < par_machine->nodes; node++)
        end = fmax(end, par_clocks[node] + duration(unclocked[node]));
    return end + barrier_time;
}

void par_settle_clocks(void) {
    collect();
    if (!has_unclocked)
        return;
    has_unclocked = false;
    double start = par_latest_time();
    double end = start + duration(par_take_simd_operations(par_machine->keys.merge));
    is_in_step = par_machine->keys.mode == PAR_SIMD || end <= end_out_of_step();
    if (is_in_step)
        par_hold_nodes_until(start);
    for (int node = 0; node < par_machine->nodes; node++) {
        compute(node, unclocked[node]);
        unclocked[node] = 0;
    }
    if (is_in_step)
        par_hold_nodes_until(end);
}

double par_own_time(void) {
    collect();
    return par_clocks[par_node_at_work] + duration(unclocked[par_node_at_work]);
}

// ---- Phases

static void begin_phase(void) {
    is_in_phase = true;
    par_hold_nodes_until(par_clocks[0]);
    is_in_step = par_machine->keys.mode != PAR_MIMD;
    if (is_in_step)
        par_note_operations(PAR_NO_NODE);
}

void par_run_on(int node) {
    if (is_in_phase && node == par_node_at_work)
        return;
    collect();
    if (!is_in_phase)
        begin_phase();
    par_node_at_work = node;
}

bool par_is_in_phase(void) {
    return is_in_phase;
}

bool par_end_phase(void) {
    bool was_in_step = is_in_step;
    is_in_phase = is_in_step = false;
    par_node_at_work = 0;
    return was_in_step;
}

// ---- Barriers

static bool are_barriers_free(void) {
    return is_in_step || par_machine->keys.mode == PAR_SIMD;
}

void par_await_all(void) {
    if (are_barriers_free())
        par_hold_nodes_until(par_latest_time());
    else
        par_machine_global_or(par_machine, par_clocks, par_clocks);
}

void par_await_entries(const double *entered) {
    if (are_barriers_free()) {
        par_hold_nodes_until(latest_of(entered));
    } else if (par_machine->keys.fuzzy) {
        par_machine_fuzzy_barrier(par_machine, entered, par_clocks, par_clocks);
    } else {
        par_machine_global_or(par_machine, entered, known);
        for (int node = 0; node < par_machine->nodes; node++)
            par_clocks[node] = fmax(par_clocks[node], known[node]);
    }
}
