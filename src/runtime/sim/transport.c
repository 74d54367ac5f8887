// The transport of the simulator. All nodes share this process's memory, so it moves no data, and
// only keeps time.
#include "runtime/distributed/transport.h"

#include "runtime/core/memory.h"
#include "runtime/library/library.h"
#include "runtime/sim/clocks.h"
#include "runtime/sim/faults.h"
#include "runtime/sim/ledger.h"
#include "runtime/sim/traffic.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double SECONDS_PER_MICROSECOND = 1e-6;

static int results; // a descriptor
static bool has_ended;
static double *entered;            // when each node came to the fuzzy barrier
static ParSiteCost *fuzzy_barrier; // NULL unless the nodes are in one

// ---- The start and the end

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static ParMachine *open_machine(void) {
    ParRefusal refusal;
    ParRectangle rectangle;
    ParMachine *machine = par_machine_open(setting(PAR_MACHINE_VARIABLE), &refusal);
    const char *partition = setting(PAR_RECTANGLE_VARIABLE);
    if (machine && *partition)
        machine = par_rectangle_parse(machine, partition, &rectangle, &refusal)
                      ? par_machine_cut(machine, rectangle, &refusal)
                      : NULL;
    if (!machine)
        par_fail_plainly(refusal.text, NULL);
    return machine;
}

static double simulated_seconds(void) {
    return par_own_time() * SECONDS_PER_MICROSECOND;
}

static ParEnding note_ending(ParEnding ending) {
    par_reach_outside();
    has_ended = true;
    return ending;
}

// A run that fails has no results, nor has one that is cut short because its reader has gone.
static int hand_over_results(ParEnding ending) {
    if (ending.message || !has_ended)
        return ending.status;
    par_transport_finish();
    par_ledger.figures.time = par_latest_time();
    if (!par_write_results(results))
        perror("parc: the results of the simulation are lost");
    return ending.status;
}

ParHost par_transport_open(void) {
    static const ParHosts ending = {note_ending, hand_over_results};
    results = (int)strtol(setting(PAR_RESULTS_VARIABLE), NULL, 10);
    fcntl(results, F_SETFD, FD_CLOEXEC);
    par_machine = open_machine();
    entered = par_new((uint64_t)par_machine->nodes * sizeof *entered, NULL);
    par_open_ledger();
    par_open_clocks();
    par_open_traffic();
    par_open_faults(setting(PAR_FAULTS_VARIABLE));
    par_lib_simulated_seconds = simulated_seconds;
    par_end_with(&ending);
    return (ParHost){par_machine->nodes, 0, par_machine->nodes - 1, .threads = 1, .is_timed = true};
}

// ---- Orders, for which there is no other host

void par_transport_order(const void *bytes, size_t size) {
    (void)bytes;
    (void)size;
}

void *par_transport_await(size_t *size) {
    *size = 0;
    return NULL;
}

void par_transport_join(void) {
}

// ---- Messages

void par_transport_start(const ParMessage *messages, size_t count, ParTraffic traffic,
                         ParSite site) {
    if (count == 0 && traffic != PAR_DIRECTION)
        return;
    par_settle_clocks();
    if (traffic == PAR_ERRAND) {
        par_send_errand(messages, count, site);
        return;
    }
    par_before_round(site);
    par_send_round(messages, count, site);
    par_after_round();
}

void par_transport_finish(void) {
    par_settle_clocks();
    par_await_messages();
    if (!fuzzy_barrier)
        return;
    double ready = par_latest_time();
    par_await_entries(entered);
    fuzzy_barrier->time += par_latest_time() - ready;
    fuzzy_barrier = NULL;
}

const ParMessage *par_transport_swap(const ParMessage *messages, size_t *count, ParSite site) {
    static ParMessage *received;
    par_transport_start(messages, *count, PAR_ROUND, site);
    par_transport_finish();
    PAR_SCOPED ParMessage *former = received; // which may hold the messages
    received = par_scratch(*count * sizeof *received, site);
    if (*count)
        memcpy(received, messages, *count * sizeof *received);
    qsort(received, *count, sizeof *received, par_by_receiver);
    return received;
}

// ---- Time

void par_transport_enter(int node) {
    par_run_on(node);
}

static void synchronise(ParSite site) {
    par_settle_clocks();
    if (!par_is_in_phase())
        par_hold_nodes_until(par_clocks[0]);
    double ready = par_latest_time();
    par_await_all();
    ParSiteCost *cost = par_site_cost(site);
    cost->barriers++;
    cost->time += par_latest_time() - ready;
}

void par_transport_barrier(ParSite site) {
    synchronise(site);
    par_ledger.figures.totals[PAR_PHASES]++;
    par_ledger.figures.totals[PAR_SIMD_PHASES] += par_end_phase();
}

void par_transport_global_or(ParSite site) {
    synchronise(site);
    par_ledger.figures.totals[PAR_GLOBAL_ORS]++;
}

void par_transport_arrive(ParSite site) {
    par_settle_clocks();
    memcpy(entered, par_clocks, (size_t)par_machine->nodes * sizeof *entered);
    fuzzy_barrier = par_site_cost(site);
}

void par_transport_broadcast(size_t size, ParSite site) {
    par_settle_clocks();
    par_send_broadcast(size, site);
}

void par_transport_disks(const uint64_t *sizes, bool is_writing, ParSite site) {
    par_settle_clocks();
    par_use_disks(sizes, is_writing, site);
}

void par_transport_embed(int rank, const int *extents, int32_t *nodes) {
    par_machine_embed(par_machine, rank, extents, nodes);
}

bool par_transport_embed_net(int rank, const int *extents, const int32_t (*pairs)[2], size_t count,
                             int32_t *nodes) {
    return par_machine_embed_net(par_machine, rank, extents, (const ParPointPair *)pairs, count,
                                 nodes);
}
