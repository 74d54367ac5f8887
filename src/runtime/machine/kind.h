// What a kind of network must provide, and what it may use. A kind is one file of kinds/, with its
// name in PAR_KINDS. A direct network needs only `wire` and `next`; hypercube.c is an example.
#pragma once

#include "runtime/machine/machine.h"

#define PAR_KINDS(X) X(ring) X(line) X(mesh) X(torus) X(hypercube) X(benes) X(debruijn) X(dragon)

typedef struct ParRound ParRound;
typedef struct ParMemories ParMemories;

typedef struct {
    double x, y; // neighbours should be about 1 apart
} ParPosition;

struct ParKind {
    const char *name;
    const char *example;    // of a size. One with an x takes two or three extents.
    const char *defaults;   // ",key=value...", or NULL
    bool has_spare_routers; // spares are part of the network's shape

    // Checks the size, which is in `nodes`, `rank` and `extents`, and corrects the last two or sets
    // `stages` and `switches`. Without it any size will do, and `rank` becomes 0.
    bool (*shape)(ParMachine *machine, ParRefusal *refusal);
    // Calls par_add_link for each link. In a direct network they go in the order of their starts.
    void (*wire)(ParMachine *machine);
    // In a direct network: the neighbour of a router on the way to another.
    int (*next)(const ParMachine *machine, int at, int to);

    // All the rest may be NULL.
    void (*deliver)(ParRound *round); // else messages follow `next` and never wait for room
    int (*hops)(const ParMachine *machine, int from, int to); // quicker than following `next`
    ParDistances (*distances)(const ParMachine *machine);     // quicker than trying all pairs
    // The node of a point of a grid that has more points than there are nodes, or -1.
    int (*assign)(const ParMachine *machine, int rank, const int *extents, bool wraps, int point);
    bool (*lose_switch)(ParMachine *machine, int stage, int index, ParRefusal *refusal);
    ParPosition (*locate)(const ParMachine *machine, int router); // else on a circle
    int most_on_circle; // so many nodes are drawn on a circle all the same
};

#define PAR_DECLARE_KIND(name) extern const ParKind par_##name##_kind;
PAR_KINDS(PAR_DECLARE_KIND)

struct ParMachineState {
    int routers; // in the network's shape. Any other spare hangs on the router of a node.
    size_t link_capacity;
    int32_t *first_link; // of each router of a direct network; those of hanging spares come last
    uint32_t round;      // counts rounds and phases
    double *sender_free; // for each node
    double *barrier_free;
    int32_t *partition_of; // for each node, from 1; 0 if it is in none
    int partitions;
    ParDistances distances; // once `has_distances`
    bool has_distances;
    int dead_switches, spare_switches_used;
    void *workspace;       // of the kind's `deliver`: one block
    ParMemories *memories; // of rounds; NULL until there is one
};

// ---- Making a machine

// Reads a SPEC into `kind`, `preset`, `keys` and the size.
bool par_spec_parse(ParMachine *machine, const char *spec, ParRefusal *refusal);
// Makes a machine of which those are known. NULL if its kind refuses the size.
ParMachine *par_machine_make(ParMachine plan, ParRefusal *refusal);

void par_add_link(ParMachine *machine, int from, int to);
// Moves all links of one place to another.
void par_rewire(ParMachine *machine, int old, int new);

// Every stage has the same number of switches. Spare ones come after the last.
static inline int par_switches_per_stage(const ParMachine *machine) {
    return (machine->switches - machine->keys.spare_switches) / machine->stages;
}

static inline int par_switch_place(const ParMachine *machine, int stage, int index) {
    return machine->nodes + machine->keys.spares + stage * par_switches_per_stage(machine) + index;
}

// The router on which a spare's hangs, or else the router itself.
static inline int par_anchor(const ParMachine *machine, int place) {
    return place < machine->state->routers ? place : machine->nodes - 1 - place % machine->nodes;
}

// In a direct network: the link that a message takes from one place towards another.
int par_next_link(const ParMachine *machine, int at, int to);

// The coordinates of a node of a grid, and the reverse.
void par_coordinates(int rank, const int *extents, int node, int *coordinates);
int par_node_number(int rank, const int *extents, const int *coordinates);

// The e for which base^e is n, or -1.
int par_exponent(int base, int n);

// ---- Plumbing

// Gives false.
__attribute__((format(printf, 2, 3))) bool par_refuse(ParRefusal *refusal, const char *format, ...);

// Reads digits and moves past them. False if there are none. A huge number becomes INT64_MAX.
bool par_read_number(const char **text, int64_t *number);
// Reads up to three numbers with an x between them, and gives how many. Each is at most INT_MAX.
int par_read_extents(const char **text, int *extents);

// These end the process if there is no memory. A new block is zeroed.
__attribute__((malloc, returns_nonnull)) void *par_zeroed_block(size_t count, size_t size);
__attribute__((returns_nonnull)) void *par_resized_block(void *block, size_t count, size_t size);
// Gives a block that has room for an item at that index.
static inline void *par_with_room(void *block, size_t index, size_t *capacity, size_t size) {
    if (index < *capacity)
        return block;
    *capacity = 2 * index + 16;
    return par_resized_block(block, *capacity, size);
}

#define PAR_BLOCK(T, count) ((T *)par_zeroed_block(count, sizeof(T)))
#define PAR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A well-mixed function of a counter (Steele, Lea and Flood's SplitMix64).
static inline uint64_t par_scramble(uint64_t counter) {
    uint64_t bits = (counter + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}
