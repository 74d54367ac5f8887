// Routes and times in the simulated networks, on many sizes and pseudo-random traffic.
#include "machine_harness.h"

static bool try_to_kill(ParMachine *machine, const char *text) {
    ParFault fault;
    ParRefusal refusal;
    return par_fault_parse(machine, text, &fault, &refusal) &&
           par_machine_fail(machine, fault, &refusal);
}

static void make_permutation(ParTransfer *transfers, int nodes, uint64_t size) {
    for (int node = 0; node < nodes; node++) {
        int other = below(node + 1);
        transfers[node] = (ParTransfer){.from = node, .size = size, .to = transfers[other].to};
        transfers[other].to = node;
    }
}

static void make_traffic(ParTransfer *transfers, int count, int nodes, int receivers, int longest) {
    for (int k = 0; k < count; k++)
        transfers[k] = (ParTransfer){below(nodes), below(receivers), .size = 1 + below(longest)};
}

// Delivers, and checks that every route is a walk from its sender to its receiver, past no dead
// switch. `shared` is the most routes on one link.
static ParDelivery deliver(ParMachine *machine, ParTransfer *transfers, int count, int *shared) {
    ParRoutes routes;
    ParDelivery delivery = par_machine_trace(machine, transfers, count, &routes);
    int *loads = PAR_BLOCK(int, machine->link_count);
    *shared = 0;
    for (int k = 0; k < count; k++) {
        int at = machine->place_of[transfers[k].from];
        for (size_t step = routes.first[k]; step < routes.first[k + 1]; step++) {
            int link = routes.links[step];
            EXPECT(machine->links[link].from == at);
            at = machine->links[link].to;
            EXPECT(!machine->stages || !machine->is_dead[at]);
            *shared = ++loads[link] > *shared ? loads[link] : *shared;
        }
        EXPECT(at == machine->place_of[transfers[k].to] && !machine->is_dead[at]);
        EXPECT(transfers[k].received == transfers[k].size);
        EXPECT(transfers[k].arrival <= delivery.end || !transfers[k].hops);
    }
    free(loads);
    par_routes_free(&routes);
    return delivery;
}

// ---- All kinds

static int *search_breadth_first(const ParMachine *machine, int from) {
    int *distances = memset(PAR_BLOCK(int, machine->places), -1, machine->places * sizeof(int));
    distances[from] = 0;
    for (int level = 0; level < machine->places; level++)
        for (int link = 0; link < machine->link_count; link++)
            if (distances[machine->links[link].from] == level &&
                distances[machine->links[link].to] < 0)
                distances[machine->links[link].to] = level + 1;
    return distances;
}

START_TEST(a_lone_message_takes_a_shortest_way_in_the_formulas_time) {
    bool cuts = _i % 2;
    ParMachine *machine = open_with(SPECS[_i / 2], cuts ? "ts=100,th=8,tb=0.5,switching=cut"
                                                        : "ts=100,th=8,tb=0.5,switching=store");
    int diameter = 0;
    double sum = 0;
    double now = 0;
    for (int from = 0; from < machine->nodes; from++) {
        int *distances = search_breadth_first(machine, from);
        for (int to = 0; to < machine->nodes; to++) {
            ParTransfer transfer = {from, to, 6, .ready = now};
            int shared;
            int hops = distances[to];
            if (to == from)
                continue;
            now = deliver(machine, &transfer, 1, &shared).end;
            EXPECT(transfer.hops == hops && par_machine_hops(machine, from, to) == hops);
            EXPECT(now - transfer.ready == (cuts ? 100 + hops * 8 + 3 : 100 + hops * (8 + 3)));
            diameter = hops > diameter ? hops : diameter;
            sum += hops;
        }
        free(distances);
    }
    ck_assert_int_eq(par_machine_distances(machine).diameter, diameter);
    ck_assert_double_eq_tol(par_machine_distances(machine).mean,
                            sum / machine->nodes / (machine->nodes - 1), 1e-12);
    par_machine_close(machine);
}

START_TEST(spares_take_the_numbers_of_dead_nodes) {
    ParMachine *machine = open_with(SPECS[_i], "spares=3");
    ck_assert(try_to_kill(machine, "node=1") && try_to_kill(machine, "node=0@7"));
    ck_assert(try_to_kill(machine, "node=1"));
    ck_assert(!try_to_kill(machine, "node=1"));
    ck_assert_str_eq(par_place_name(machine, machine->nodes + 2).text, "n1");
    ParTransfer transfers[300];
    int shared;
    make_traffic(transfers, 300, machine->nodes, machine->nodes, 100);
    deliver(machine, transfers, 300, &shared);
    par_machine_close(machine);
}

START_TEST(links_and_senders_do_one_thing_at_a_time) {
    ParMachine *line = open_machine("line:3,ts=10,th=1,tb=1");
    ParTransfer both[] = {
        {0, 2, .size = 4}, {1, 2, 9, .ready = 2}, {2, 1, .size = 9}, {1, 0, .size = 0}};
    ParDelivery delivery = par_machine_deliver(line, both, 4);
    ck_assert(both[1].arrival == 22 && both[0].arrival == 27 && both[2].arrival == 20);
    ck_assert(delivery.messages == 3 && delivery.bytes == 22 && delivery.max_link_load == 2);
    ParTransfer later[] = {{1, 2, .size = 1}, {1, 0, .size = 1}};
    ck_assert_int_eq(par_machine_deliver(line, later, 2).max_link_load, 1);
    ck_assert(later[0].sent == 22 && later[0].arrival == 29 && later[1].arrival == 34);
    par_machine_close(line);
}

// ---- Benes

static void expect_one_setting(ParMachine *machine, ParTransfer *transfers, int count) {
    int shared;
    EXPECT(deliver(machine, transfers, count, &shared).rounds == 1 && shared == 1);
}

static void try_all_orders(ParMachine *machine, ParTransfer *transfers, int fixed) {
    if (fixed == machine->nodes)
        expect_one_setting(machine, transfers, fixed);
    for (int chosen = fixed; chosen < machine->nodes; chosen++) {
        int to = transfers[chosen].to;
        transfers[chosen].to = transfers[fixed].to;
        transfers[fixed].to = to;
        try_all_orders(machine, transfers, fixed + 1);
        transfers[fixed].to = transfers[chosen].to;
        transfers[chosen].to = to;
    }
}

START_TEST(every_permutation_of_eight_shares_no_link) {
    ParMachine *machine = open_machine("benes:8");
    ParTransfer transfers[8] = {0};
    make_permutation(transfers, 8, 1);
    try_all_orders(machine, transfers, 0);
    par_machine_close(machine);
}

static const char *const BENES[] = {"benes:4",        "benes:256",     "benes:243,k=3",
                                    "benes:64,k=4",   "benes:125,k=5", "benes:216,k=6",
                                    "benes:225,k=15", "saarbruecken"};

START_TEST(permutations_and_their_parts_share_no_link) {
    ParMachine *machine = open_machine(BENES[_i]);
    ParTransfer transfers[256] = {0};
    for (int trial = 0; trial < 200; trial++) {
        make_permutation(transfers, machine->nodes, 1);
        expect_one_setting(machine, transfers,
                           trial % 2 ? machine->nodes : 1 + below(machine->nodes));
    }
    par_machine_close(machine);
}

START_TEST(other_traffic_takes_as_many_rounds_as_its_busiest_port) {
    ParMachine *machine = open_machine(BENES[_i]);
    ParTransfer transfers[2000];
    for (int trial = 0; trial < 20; trial++) {
        int count = 1 + below(2000);
        int shared;
        make_traffic(transfers, count, machine->nodes, 1 + below(machine->nodes), 9);
        ParDelivery delivery = deliver(machine, transfers, count, &shared);
        int ports[2][256] = {{0}};
        int busiest = 0;
        for (int k = 0; k < count; k++)
            busiest = (int)fmax(busiest,
                                fmax(++ports[0][transfers[k].from], ++ports[1][transfers[k].to]));
        EXPECT(delivery.rounds == busiest && delivery.max_link_load == 1);
    }
    par_machine_close(machine);
}

START_TEST(a_dead_crossbar_costs_one_round_unless_there_is_a_spare) {
    for (int trial = 0; trial < 40; trial++) {
        bool has_spare = trial % 2;
        ParMachine *machine = open_with(BENES[_i], has_spare ? "spare_switches=1" : "spares=0");
        int stage = 1 + below(machine->stages - 2);
        char fault[40];
        snprintf(fault, sizeof fault, "switch=%d.%d", stage,
                 below(par_switches_per_stage(machine)));
        EXPECT(try_to_kill(machine, fault));
        ParTransfer transfers[256] = {0};
        int shared;
        make_permutation(transfers, machine->nodes, 1);
        ParDelivery delivery = deliver(machine, transfers, machine->nodes, &shared);
        EXPECT(delivery.rounds == (has_spare && stage == machine->stages / 2 ? 1 : 2));
        EXPECT(delivery.max_link_load == 1);
        par_machine_close(machine);
    }
}

START_TEST(crossbars_fail_until_no_subnetwork_is_whole) {
    ParMachine *machine = open_machine(BENES[_i]);
    for (;;) {
        char fault[40];
        snprintf(fault, sizeof fault, "switch=%d.%d", 1 + below(machine->stages - 2),
                 below(par_switches_per_stage(machine)));
        if (!try_to_kill(machine, fault))
            break;
        ParTransfer transfers[300];
        int shared;
        make_traffic(transfers, 300, machine->nodes, machine->nodes, 9);
        EXPECT(deliver(machine, transfers, 300, &shared).max_link_load == 1);
    }
    ck_assert_int_ge(machine->state->dead_switches, 2);
    par_machine_close(machine);
}

// ---- De Bruijn

static const char *const CROWDED[] = {
    "debruijn:3,ts=0,buffer=2",
    "debruijn:16,ts=0,buffer=2",
    "debruijn:37,ts=0,buffer=3,packet=5",
    "debruijn:64,ts=0,th=0,tb=0,buffer=2",
    "debruijn:64,ts=0,th=0,buffer=2,switching=cut",
    "debruijn:64,ts=0,tb=0,buffer=2,switching=cut",
    "debruijn:50,d=3,ts=0,buffer=2",
    "triton1,packet=16",
};

// What enters a router and does not leave it is what was sent to it, to the byte.
START_TEST(an_overloaded_net_delivers_every_packet_once) {
    ParMachine *machine = open_machine(CROWDED[_i]);
    enum { COUNT = 4000 };
    static ParTransfer transfers[COUNT];
    int64_t balance[260] = {0};
    uint64_t detours = 0;
    for (int trial = 0; trial < 3; trial++) {
        int shared;
        make_traffic(transfers, COUNT, machine->nodes, trial ? machine->nodes : 2, 40);
        detours += deliver(machine, transfers, COUNT, &shared).detours;
        for (int k = 0; k < COUNT; k++) {
            balance[transfers[k].to] += (int64_t)transfers[k].size;
            balance[transfers[k].from] -= (int64_t)transfers[k].size;
        }
    }
    for (int link = 0; link < machine->link_count; link++) {
        balance[machine->links[link].to] -= (int64_t)machine->links[link].bytes;
        balance[machine->links[link].from] += (int64_t)machine->links[link].bytes;
    }
    for (int router = 0; router < machine->places; router++)
        EXPECT(balance[router] == 0);
    ck_assert(detours > 0 || machine->nodes == 3);
    par_machine_close(machine);
}

START_TEST(packets_follow_each_other_through_the_routers) {
    ParMachine *machine = open_machine("debruijn:16,ts=5,th=1,tb=1,packet=9");
    ParTransfer transfer = {0, 15, .size = 90};
    ck_assert(par_machine_deliver(machine, &transfer, 1).end == 5 + (4 + 9) * 10);
    par_machine_close(machine);
}

// A traced round is always simulated. These times are exact in binary, so moving them loses
// nothing.
START_TEST(a_remembered_round_goes_as_a_simulated_one) {
    const char *spec = "debruijn:30,spares=1,ts=0.5,th=1,tb=0.25,packet=8,buffer=2";
    ParMachine *simulating = open_machine(spec);
    ParMachine *remembering = open_machine(spec);
    enum { COUNT = 600 };
    static ParTransfer pattern[COUNT], simulated[COUNT], remembered[COUNT];
    make_traffic(pattern, COUNT, 30, 30, 40);
    double end = 0;
    // Each change is followed by a repetition. '<' starts while the round before is on its way.
    for (const char *step = "==s=t=r=f=<="; *step; step++) {
        pattern[7].size += *step == 's';
        pattern[8].to = (pattern[8].to + (*step == 't')) % 30;
        pattern[9].ready += *step == 'r' ? 2000 : 0;
        if (*step == 'f')
            ck_assert(try_to_kill(simulating, "node=4") && try_to_kill(remembering, "node=4"));
        for (int k = 0; k < COUNT; k++) {
            simulated[k] = pattern[k];
            simulated[k].ready += *step == '<' ? end - 2000 : end + 3;
            remembered[k] = simulated[k];
        }
        int shared;
        ParDelivery wanted = deliver(simulating, simulated, COUNT, &shared);
        ParDelivery got = par_machine_deliver(remembering, remembered, COUNT);
        EXPECT(got.end == wanted.end && got.detours == wanted.detours);
        EXPECT(got.max_hops == wanted.max_hops && got.max_link_load == wanted.max_link_load);
        for (const ParTransfer *a = simulated, *b = remembered; a < simulated + COUNT; a++, b++)
            EXPECT(a->sent == b->sent && a->arrival == b->arrival && a->hops == b->hops &&
                   a->received == b->received);
        for (int k = 0; k < simulating->link_count; k++) {
            const ParMachineLink *a = &simulating->links[k];
            const ParMachineLink *b = &remembering->links[k];
            EXPECT(a->messages == b->messages && a->bytes == b->bytes && a->busy == b->busy &&
                   a->free_at == b->free_at);
        }
        end = wanted.end;
    }
    ck_assert(remembering->state->memories && !simulating->state->memories);
    par_machine_close(simulating);
    par_machine_close(remembering);
}

// ---- Dragon

START_TEST(a_long_stream_is_spread_over_two_sweeps) {
    ParMachine *machine = open_machine("dragon:16,ts=1,th=0,tb=1");
    ParTransfer transfers[16] = {0};
    int shared;
    make_permutation(transfers, 16, 1600);
    ParDelivery delivery = deliver(machine, transfers, 16, &shared);
    ck_assert(delivery.phases == 32 && delivery.end == 32 * 101 && delivery.max_link_load == 1);
    make_permutation(transfers, 16, 1);
    ck_assert_int_eq(deliver(machine, transfers, 16, &shared).phases, 16);
    par_machine_close(machine);
}

int main(void) {
    const TestLoop loops[] = {
        {a_lone_message_takes_a_shortest_way_in_the_formulas_time, 0, 2 * PAR_COUNT_OF(SPECS)},
        {spares_take_the_numbers_of_dead_nodes, 0, PAR_COUNT_OF(SPECS)},
        {links_and_senders_do_one_thing_at_a_time, 0, 1},
        {every_permutation_of_eight_shares_no_link, 0, 1},
        {permutations_and_their_parts_share_no_link, 0, PAR_COUNT_OF(BENES)},
        {other_traffic_takes_as_many_rounds_as_its_busiest_port, 0, PAR_COUNT_OF(BENES)},
        {a_dead_crossbar_costs_one_round_unless_there_is_a_spare, 0, PAR_COUNT_OF(BENES)},
        {crossbars_fail_until_no_subnetwork_is_whole, 0, PAR_COUNT_OF(BENES)},
        {an_overloaded_net_delivers_every_packet_once, 0, PAR_COUNT_OF(CROWDED)},
        {packets_follow_each_other_through_the_routers, 0, 1},
        {a_remembered_round_goes_as_a_simulated_one, 0, 1},
        {a_long_stream_is_spread_over_two_sweeps, 0, 1},
    };
    return run_loops("machine", loops, PAR_COUNT_OF(loops));
}
