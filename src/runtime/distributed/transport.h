// What a machine with distributed memory must provide. Everything above this interface is the same
// for the simulator (runtime/sim) and for MPI (runtime/mpi); a program is linked with one of them.
//
// A *node* owns data and runs processes. A *host* is an operating-system process: it has one node
// under MPI, and all of them in the simulator. Nodes of one host share its memory, so a message
// between two of them has a size but need have no bytes. The host of node 0 runs the serial code,
// and gives orders to the others, which do nothing else. Only worker 0 of a host calls a transport.
#pragma once

#include "runtime/core/process.h"

typedef struct {
    int nodes;       // of the machine
    int first, last; // those of this host
    int threads;     // how many workers suit it, unless PAR_THREADS says otherwise
    bool is_timed;   // the simulator, which has one worker whatever PAR_THREADS says
} ParHost;

// Called once, by the first thread, which makes no other call.
ParHost par_transport_open(void);

// ---- Orders. They take no simulated time, as scalar serial code could run on every node.

// Sends bytes from the first host to all others, without waiting for them.
void par_transport_order(const void *bytes, size_t size);
// On another host: the next order, aligned for any type, and valid until the next call. It does not
// return if the program has ended.
void *par_transport_await(size_t *size);
// On the first host: waits until all hosts have carried out all orders. If one has failed, the
// program ends here, with that error.
void par_transport_join(void);

// ---- Messages. All hosts make these calls in the same order, even with no message.

typedef struct {
    int from, to; // two different nodes
    size_t size;  // not 0
    void *bytes;  // may be NULL if this host has both nodes
} ParMessage;

// For qsort: by receiver, and then by sender.
static inline int par_by_receiver(const void *left, const void *right) {
    const ParMessage *a = left;
    const ParMessage *b = right;
    return a->to != b->to ? a->to - b->to : a->from - b->from;
}

// The room for so many bytes, after which any type is aligned again.
static inline size_t par_aligned_size(size_t size) {
    return size + -size % _Alignof(max_align_t);
}

typedef enum {
    PAR_ROUND,     // nodes exchange data, and all wait until the last message has arrived
    PAR_DIRECTION, // one direction of a SEND: a round, even with no message
    PAR_ERRAND,    // serial code fetches or stores; it is no round
} ParTraffic;

// Starts the messages that this host sends or receives: at most one for a pair of nodes. Their
// bytes stay in use until the next `finish`. Rounds that are started before it follow one another,
// and the work that is done meanwhile overlaps them. A PAR_ROUND with no message is not counted.
void par_transport_start(const ParMessage *messages, size_t count, ParTraffic traffic,
                         ParSite site);
void par_transport_finish(void);

// A whole round whose receivers do not know what will come. Takes the messages that this host
// sends, and gives those that it receives, ordered by receiver and then by sender. They last until
// the next call; between nodes of one host they point to the sender's bytes.
const ParMessage *par_transport_swap(const ParMessage *messages, size_t *count, ParSite site);

// ---- What only the simulator needs to know

// The work from here on is that of a node of this host. The first such call or round after serial
// code begins a phase, on all nodes at once.
void par_transport_enter(int node);
// The phase has ended on all nodes, and serial code goes on, on node 0.
void par_transport_barrier(ParSite site);
// All nodes enter a fuzzy barrier, which the next `finish` leaves.
void par_transport_arrive(ParSite site);
// Each node writes so many bytes of a file to the nearest disk, or reads them from there.
void par_transport_disks(const uint64_t *sizes, bool is_writing, ParSite site);
// The next order carries so many bytes that only node 0 can know: a result, or a table.
void par_transport_broadcast(size_t size, ParSite site);
// All nodes learn whether any of them says yes.
void par_transport_global_or(ParSite site);

// Chooses a node for each place of a grid, so that neighbours are close. The last coordinate varies
// fastest, the ends of each axis count as neighbours, and there are at most as many places as
// nodes. Place 0 gets node 0. Every host gets the same answer, without communication.
void par_transport_embed(int rank, const int *extents, int32_t *nodes);
// The same for a net, of which it is known which pairs of places talk to each other. There may be
// more places than nodes. False if the machine has no better answer than the grid alone gives.
bool par_transport_embed_net(int rank, const int *extents, const int32_t (*pairs)[2], size_t count,
                             int32_t *nodes);
