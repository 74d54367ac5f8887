// Simulated machines: what a SPEC means, and how long messages, barriers and broadcasts take on it.
// The library serves simulated programs and parc alike, so it needs only libc and libm. Times are
// in µs, and the same on every host.
//
// A *node* is a processor, under the number that a program knows it by. A *place* is where a
// message can be: the routers of the nodes come first, then those of the spares, then the switches.
// Node k sits at place k until a spare takes its number. A *link* leads one way between two places.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAR_MOST_NODES = 65536, PAR_MOST_AXES = 16 };

// Why something was refused, as a message without a full stop.
typedef struct {
    char text[320];
} ParRefusal;

// ---- Describing

typedef enum { PAR_STORE_AND_FORWARD, PAR_CUT_THROUGH } ParSwitching;
typedef enum { PAR_MAP_AUTO, PAR_MAP_IDENTITY } ParMapping;
typedef enum { PAR_MIMD, PAR_SIMD, PAR_SAMD } ParMode; // SAMD may change between the other two
typedef enum { PAR_SPREAD_AUTO, PAR_SPREAD_ALWAYS, PAR_SPREAD_NEVER } ParSpreading;

// The values of a SPEC's keys. spec.c has the table of their names, ranges and defaults.
typedef struct {
    double ts, th, tb, op, tau;
    double td;     // per byte to or from a disk
    double tr;     // for a restart after a fault
    int switching; // a ParSwitching
    int map;       // a ParMapping
    int spares;
    int mode;              // a ParMode
    int merge;             // whether SIMD mode runs what two branches have in common only once
    int disks;             // every Nth node has one; 0 if only node 0 has
    int checkpoint;        // rounds between two of them
    int broadcast;         // whether broadcasts have a network of their own
    int fuzzy;             // whether barriers have an enter and a leave signal
    int chains;            // of the barrier network: one each way, or one and a return wire
    int k, spare_switches; // Benes
    int d, buffer, packet; // de Bruijn
    int spread;            // dragon: a ParSpreading
} ParKeys;

typedef struct {
    int32_t from, to;         // places
    uint64_t messages, bytes; // that it has carried
    double busy;              // for so long in all
    double free_at;
    uint32_t round, load; // the last round that used it, and its messages in that round
} ParMachineLink;

typedef struct ParKind ParKind;
typedef struct ParMachineState ParMachineState;

typedef struct {
    const ParKind *kind;
    const char *kind_name, *preset; // the preset is NULL if the SPEC names a kind
    ParKeys keys;
    int nodes;                        // without spares
    int rank, extents[PAR_MOST_AXES]; // of a grid or hypercube, last axis fastest; else rank is 0
    int stages, switches;             // 0 unless the network is switched
    int places, link_count;
    ParMachineLink *links;
    int32_t *place_of; // for each node and then each spare; a dead node gets its spare's number
    int32_t *node_at;  // the inverse
    bool *is_dead;     // for each place
    int spares_used;
    ParMachineState *state;
} ParMachine;

// NULL if the SPEC is refused.
ParMachine *par_machine_open(const char *spec, ParRefusal *refusal);
void par_machine_close(ParMachine *machine);

typedef struct {
    char text[24];
} ParPlaceName;

// "n5" or "s1.3"
ParPlaceName par_place_name(const ParMachine *machine, int place);

typedef struct {
    int diameter;
    double mean; // over ordered pairs of different nodes
} ParDistances;

// In hops, before any fault.
ParDistances par_machine_distances(const ParMachine *machine);
// The links between two nodes, if nothing makes a message take a detour.
int par_machine_hops(const ParMachine *machine, int from, int to);

// Chooses a different node for each point of a grid that has at most as many points as there are
// nodes. The last coordinate varies fastest, and point 0 gets node 0.
void par_machine_embed(const ParMachine *machine, int rank, const int *extents, int32_t *nodes);

typedef struct {
    int32_t from, to;
} ParPointPair;

// The same where it is known which points talk to each other, so that they need not be neighbours
// in the grid. There may be more points than nodes: the result is false unless the machine has an
// assignment of its own for them, as the dragon net has for a torus or mesh.
bool par_machine_embed_net(const ParMachine *machine, int rank, const int *extents,
                           const ParPointPair *pairs, size_t count, int32_t *nodes);

// ---- Messages

static inline double par_later(double time, double other) {
    return time > other ? time : other;
}

typedef struct {
    int32_t from, to; // nodes
    uint64_t size;    // in bytes; an empty message costs nothing
    double ready;     // when the sender could begin
    // The results:
    double sent; // when the sender has spent ts, which it does for one message after the other
    double arrival;
    uint64_t received; // bytes
    int32_t hops;
} ParTransfer;

typedef struct {
    double end; // the last arrival, or 0 without messages
    int rounds; // 1, or as often as a Benes network had to be set; 0 without messages
    int phases; // that a dragon net went through
    int max_hops;
    int max_link_load;        // the most messages on one link in one round or phase
    uint64_t messages, bytes; // between different nodes
    uint64_t hops, detours;   // of all packets
} ParDelivery;

// Delivers the messages of one round. Links and senders stay busy into later calls. Where two
// messages want a link at the same time, the earlier in the array gets it. The cost of a call
// depends on its messages, not on the size of the machine.
ParDelivery par_machine_deliver(ParMachine *machine, ParTransfer *transfers, size_t count);

// The links that messages took. Those of message i are links[first[i]] up to links[first[i + 1]].
typedef struct {
    size_t count, *first;
    int32_t *links;
} ParRoutes;

// Also gives the routes: of a message that travels in pieces, that of the first.
ParDelivery par_machine_trace(ParMachine *machine, ParTransfer *transfers, size_t count,
                              ParRoutes *routes);
void par_routes_free(ParRoutes *routes);

// ---- Barriers and broadcasts. The arrays have a time for each node, and may be the same.

// In place of a node's time: it takes no part, and nobody waits for it. Its result is the same.
#define PAR_WITHDRAWN (-1.0)

// A barrier or a global OR: from when each node gives its signal, finds when it knows the result.
void par_machine_global_or(const ParMachine *machine, const double *signalled, double *known);
// Each node signals at `entered` and works on until `ready`. It has `left` once it also knows that
// all have entered. It can enter the next fuzzy barrier when it knows that all have left this one.
void par_machine_fuzzy_barrier(ParMachine *machine, const double *entered, const double *ready,
                               double *left);
// Over the broadcast network, which takes no round and no message, or else as a tree of messages.
ParDelivery par_machine_broadcast(ParMachine *machine, int from, uint64_t size, double ready,
                                  double *arrivals);

// ---- Faults

typedef struct {
    bool is_switch;
    int stage, index; // of the switch; `index` is also the number of the node
    int64_t round;    // 0 if none is named
} ParFault;

// Reads "node=5" or "switch=1.3", perhaps with "@ROUND", and checks that the machine has that part.
bool par_fault_parse(const ParMachine *machine, const char *text, ParFault *fault,
                     ParRefusal *refusal);
// A spare takes a node's number; routes avoid a switch. Refuses if the machine cannot go on.
bool par_machine_fail(ParMachine *machine, ParFault fault, ParRefusal *refusal);

// ---- Partitions of a line or mesh

typedef struct {
    int corner[3], extents[3]; // as many as the machine has axes
} ParRectangle;

// Reads "2x4@0x4": the extents, and the coordinates of the first corner, which default to 0.
bool par_rectangle_parse(const ParMachine *whole, const char *text, ParRectangle *rectangle,
                         ParRefusal *refusal);
// Cuts the whole into so many rectangles of nearly one size.
bool par_machine_divide(const ParMachine *whole, int count, ParRectangle *rectangles,
                        ParRefusal *refusal);
// A rectangle as a machine of its own, without spares, so that nothing can cross the cut. NULL if
// it overlaps one that was cut out before.
ParMachine *par_machine_cut(ParMachine *whole, ParRectangle rectangle, ParRefusal *refusal);
// What a node and a link of that machine are in the whole.
int par_node_in_whole(const ParMachine *whole, ParRectangle rectangle, int node);
int par_link_in_whole(const ParMachine *whole, ParRectangle rectangle, const ParMachineLink *link);
