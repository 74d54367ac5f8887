// All that follows from a phase's description: the processes of each node, and the pieces that must
// travel. Every host works its part out for itself. Routes are kept, so a time loop pays once.
#pragma once

#include "runtime/distributed/sections.h"
#include "runtime/distributed/traffic.h"

// The processes at the positions [from, to), and how many of their list stand before them.
typedef struct {
    uint64_t from, to, before;
} ParSpan;

typedef PAR_LIST(ParSpan) ParSpans;

static inline uint64_t par_processes_in(const ParSpans *spans) {
    return spans->count ? PAR_LAST(*spans).before + PAR_LAST(*spans).to - PAR_LAST(*spans).from : 0;
}

// The processes of a node, each list in order. The inner ones need nothing from other nodes.
typedef struct {
    int node;
    ParSpans inner, outer;
} ParCrew;

// Its accesses follow it, then the hashes of their layouts, and then all their subscripts.
typedef struct {
    ParRange ranges[PAR_MOST_INDICES];
    ParLayout placement;
    int64_t access_count;
    int64_t is_ordered; // there are to be no inner processes
} ParDescription;

typedef struct {
    ParDescription *description;
    size_t description_size;
    ParAccess *accesses;
    ParBlock **blocks;       // for each access
    const int32_t *nodes;    // for each place of the placement
    PAR_LIST(ParCrew) crews; // of this host's nodes that have processes
    // The kind of a piece is the number of its access; in a fetch, the first of its block.
    ParPieces fetches, returns;
    uint64_t largest_crew;         // on any host
    bool has_fetches, has_returns; // on any host
    uint64_t *fetched_versions;
} ParRoute;

// On the first host: the description of a phase. It lasts until the next call.
const ParDescription *par_describe(const ParPhase *phase, ParBlock *const *blocks,
                                   const ParLayout *placement, size_t *size);

// On the first host: the slot that has the route for a description, or else that is to get it.
int par_find_route(ParRoutes **routes, const ParDescription *description, size_t size,
                   bool *is_new);
// The route in a slot, after working it out if a description is given.
ParRoute *par_route(ParRoutes **routes, int slot, const ParDescription *description, size_t size);
