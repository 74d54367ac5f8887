// What follows from the shape of a simulated machine: embeddings, signals and partitions.
#include "machine_harness.h"

// ---- Embeddings

static const struct {
    const char *machine, *grid;
    int longest;
} EMBEDDINGS[] = {
    {"hypercube:64", "torus:8x8", 1},
    {"hypercube:64", "ring:22", 1},
    {"hypercube:64", "torus:6x2x4", 1},
    {"hypercube:8", "ring:8", 1},
    {"hypercube:16", "line:11", 1},
    {"hypercube:16", "hypercube:16", 1},
    {"mesh:4x4", "ring:16", 1},
    {"mesh:5x6", "ring:30", 1},
    {"mesh:8x8", "ring:20", 1},
    {"mesh:4x4x4", "ring:64", 1},
    {"mesh:4x8", "mesh:8x4", 1},
    {"mesh:8x8", "mesh:3x5", 1},
    {"mesh:6x6", "torus:6x6", 2},
    {"torus:6x6", "torus:6x6", 1},
    {"mesh:5x5", "line:25", 1},
    {"mesh:4x4x4", "mesh:4x16", 1},
    {"line:9", "line:9", 1},
    {"line:9", "ring:9", 2},
    {"ring:16", "ring:16", 1},
    {"ring:16", "ring:6", 2},
    {"mesh:5x5", "ring:25", 2},
    {"hypercube:8,map=identity", "ring:8", 3},
};

START_TEST(neighbours_are_embedded_close_to_each_other) {
    ParMachine *machine = open_machine(EMBEDDINGS[_i].machine);
    ParMachine *grid = open_machine(EMBEDDINGS[_i].grid);
    ParPointPair pairs[400];
    for (int link = 0; link < grid->link_count; link++)
        pairs[link] = (ParPointPair){grid->links[link].from, grid->links[link].to};
    int32_t nodes[64];
    bool is_flat = grid->kind == &par_hypercube_kind; // as a program would number it
    ck_assert(par_machine_embed_net(machine, is_flat ? 1 : grid->rank,
                                    is_flat ? &grid->nodes : grid->extents, pairs, grid->link_count,
                                    nodes));
    int longest = 0;
    for (int link = 0; link < grid->link_count; link++)
        longest = (int)fmax(
            longest, par_machine_hops(machine, nodes[pairs[link].from], nodes[pairs[link].to]));
    ck_assert_msg(longest == EMBEDDINGS[_i].longest, "%s on %s: %d", EMBEDDINGS[_i].grid,
                  EMBEDDINGS[_i].machine, longest);
    par_machine_close(grid);
    par_machine_close(machine);
}

START_TEST(every_point_gets_a_node_of_its_own) {
    ParMachine *machine = open_machine(SPECS[_i]);
    for (int trial = 0; trial < 300; trial++) {
        int extents[4];
        int rank = 1 + below(4);
        int points = 1;
        for (int axis = 0; axis < rank; axis++)
            points *= extents[axis] = 1 + below(machine->nodes / points);
        int32_t nodes[64];
        bool is_taken[64] = {false};
        par_machine_embed(machine, rank, extents, nodes);
        EXPECT(nodes[0] == 0);
        for (int point = 0; point < points; point++) {
            EXPECT(nodes[point] >= 0 && nodes[point] < machine->nodes && !is_taken[nodes[point]]);
            is_taken[nodes[point]] = true;
        }
    }
    par_machine_close(machine);
}

// ---- Barriers, broadcasts and partitions

START_TEST(a_signal_spreads_one_node_at_a_time) {
    ParMachine *machine = open_machine("mesh:3x5,tau=2");
    double signalled[15];
    double known[15];
    for (int trial = 0; trial < 100; trial++) {
        for (int node = 0; node < 15; node++)
            signalled[node] = below(4) ? below(30) : PAR_WITHDRAWN;
        par_machine_global_or(machine, signalled, known);
        for (int node = 0; node < 15; node++) {
            double last = signalled[node];
            for (int other = 0; other < 15 && last != PAR_WITHDRAWN; other++)
                if (signalled[other] != PAR_WITHDRAWN)
                    last =
                        fmax(last, signalled[other] + 2 * par_machine_hops(machine, other, node));
            EXPECT(known[node] == last);
        }
    }
    par_machine_close(machine);
}

START_TEST(work_hides_a_fuzzy_barrier) {
    ParMachine *machine = open_machine("line:4,tau=1");
    double left[4];
    par_machine_fuzzy_barrier(machine, (double[]){0, 5, PAR_WITHDRAWN, 0}, (double[]){20, 5, 99, 1},
                              left);
    ck_assert(left[0] == 20 && left[1] == 5 && left[2] == PAR_WITHDRAWN && left[3] == 7);
    // The last node enters the next one at 23, when it knows that the first has left.
    double again[] = {20, 6, PAR_WITHDRAWN, 8};
    par_machine_fuzzy_barrier(machine, again, again, left);
    ck_assert(left[0] == 26 && left[3] == 23);
    par_machine_close(machine);
}

START_TEST(a_broadcast_network_leaves_the_links_alone) {
    ParMachine *machine = open_with("mesh:4x4,ts=10,th=1,tb=1,tau=0.5,switching=cut",
                                    _i ? "broadcast=network" : "broadcast=tree");
    double arrivals[16];
    ParDelivery delivery = par_machine_broadcast(machine, 0, 8, 100, arrivals);
    ck_assert_int_eq(delivery.messages, _i ? 0 : 15);
    ck_assert_double_eq(arrivals[15], _i ? 100 + 18 + 3 : 100 + 4 * 18 + 6);
    par_machine_close(machine);
}

START_TEST(partitions_cover_the_mesh_and_keep_their_links) {
    ParMachine *whole = open_machine("mesh:5x7");
    ParRectangle rectangles[35];
    ParRefusal refusal;
    ck_assert(par_machine_divide(whole, _i, rectangles, &refusal));
    int nodes = 0;
    for (int k = 0; k < _i; k++) {
        ParMachine *part = par_machine_cut(whole, rectangles[k], &refusal);
        EXPECT(part && part->nodes > 0);
        nodes += part->nodes;
        for (const ParMachineLink *link = part->links; link < part->links + part->link_count;
             link++)
            EXPECT(whole->links[par_link_in_whole(whole, rectangles[k], link)].to ==
                   par_node_in_whole(whole, rectangles[k], link->to));
        par_machine_close(part);
    }
    ck_assert_int_eq(nodes, 35);
    ck_assert(par_rectangle_parse(whole, "2x3@3x4", rectangles, &refusal));
    ck_assert(!par_machine_cut(whole, rectangles[0], &refusal));
    ck_assert(!par_rectangle_parse(whole, "2x3@3x5", rectangles, &refusal));
    par_machine_close(whole);
}

int main(void) {
    const TestLoop loops[] = {
        {neighbours_are_embedded_close_to_each_other, 0, PAR_COUNT_OF(EMBEDDINGS)},
        {every_point_gets_a_node_of_its_own, 0, PAR_COUNT_OF(SPECS)},
        {a_signal_spreads_one_node_at_a_time, 0, 1},
        {work_hides_a_fuzzy_barrier, 0, 1},
        {a_broadcast_network_leaves_the_links_alone, 0, 2},
        {partitions_cover_the_mesh_and_keep_their_links, 1, 36},
    };
    return run_loops("machine shapes", loops, PAR_COUNT_OF(loops));
}
