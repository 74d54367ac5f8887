// Where the nodes of a net run, and what a host knows about its own.
//
// Each host has the whole crowd. The nodes of other hosts are *ghosts* in it: they never run, but
// what they send is put into their outboxes, so a RECEIVE is the same as on threads.
#pragma once

#include "runtime/distributed/hosts.h"
#include "runtime/distributed/list.h"
#include "runtime/net/crowd.h"

typedef PAR_LIST(int32_t) ParNumbers;

// Where one link crosses to other hosts.
typedef struct {
    ParNumbers senders; // own nodes whose neighbour is a ghost, in order
    ParNumbers ghosts;  // whose neighbour is an own node, in order
    uint64_t named_by;  // the number of the last SEND that named the link
} ParBorder;

// What a node is to a host. One on the rim may receive from a ghost.
enum { PAR_GHOST = 0, PAR_INNER = 1, PAR_ON_RIM = 2, PAR_OWN = PAR_INNER | PAR_ON_RIM };

// The messages of the latest SEND.
typedef struct {
    bool are_in_flight;
    uint64_t number;
    int turn;         // of the outboxes
    ParNumbers links; // that it has named, in order
} ParRounds;

typedef struct ParHosting {
    int32_t *homes;     // for each processor
    uint64_t placement; // tells these homes from all others; only on the first host
    bool is_shared;     // the hosts have divided the nodes; otherwise the first runs them all
    uint8_t *roles;     // for each node
    unsigned all_roles;
    ParNumbers nodes;   // that run here, in order
    ParNumbers members; // the hosts that have nodes, but for the first
    bool first_has_nodes;
    ParBorder *borders; // for each link
    // The running part
    ParSite site;
    bool stays_home;
    PAR_LIST(ParNodeVariable *) variables; // only the first host lists them
    unsigned running;                      // the roles of the nodes that the next phase runs
    int32_t point;                         // where it starts
    ParRounds rounds;
    bool may_have_output; // on some host
    size_t *reported;     // for each own node, how much of its output the first host has
    int64_t tile[][2];    // for each coordinate, its least and greatest value among the own nodes
} ParHosting;

static inline int par_home_of(const ParNet *net, int64_t node) {
    return net->hosting->homes[par_processor_of(net, node)];
}

// ---- twins.c. On the first host, an object is its own twin.

void par_set_twin(void *handle, void *twin);
// Returns the twin.
void *par_forget_twin(void *handle);

// An order is written and read piece by piece. Each is aligned for any number.
void par_write_piece(ParText *order, const void *bytes, size_t size);
const void *par_skip(const char **next, size_t size);
void *par_read_copy(const char **next, size_t size);
void par_write_net(ParText *order, const ParNet *net);
ParNet *par_read_net(const char **next);

// ---- placement.c

// Chooses a home for each processor. Only the first host does.
int32_t *par_place_processors(const ParNet *net);

// ---- hosting.c

// Places the processors, unless that has been done.
ParHosting *par_hosting_of(ParNet *net);

// ---- exchange.c

typedef struct {
    int32_t point;
    bool has_offers;
} ParMeeting;

// Where the lowest own node waits.
ParMeeting par_own_meeting(const ParNet *net);
// With the stamps, offers and output of all nodes at hand.
ParMeeting par_conclude_meeting(const ParNet *net, bool has_offers);

// ---- assembly.c

// The first host calls this, and each other that has nodes.
ParMeeting par_assemble(const ParNet *net);

// ---- rounds.c

// All nodes have carried out the same SEND.
void par_start_rounds(const ParNet *net);
// Afterwards, whatever the own nodes may receive is in the outboxes.
void par_finish_rounds(const ParNet *net);
