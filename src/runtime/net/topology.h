// A net as NET lays it out: its nodes, who is whose neighbour, and where each node runs. Only
// serial code writes it.
#pragma once

#include "runtime/core/text.h"
#include "runtime/net/net.h"

#include <string.h>

typedef struct {
    const char *name;
    int64_t low, high;
} ParCoordinate;

// An entry of DIR. It has a link for each subscript, or just one.
typedef struct {
    const char *name;
    bool is_family;
    int64_t low, high;
    int32_t first_link;
} ParDirection;

typedef struct {
    int32_t *to, *from; // for each node: its neighbour, and whose neighbour it is; or PAR_NOBODY
    int32_t direction;
    int32_t opposite; // the link on which the neighbour answers, or PAR_NOBODY
} ParLink;

struct ParNet {
    const char *name;
    ParSite site; // of the NET
    int64_t count;
    ParCoordinate *coordinates;
    ParDirection *directions;
    ParLink *links;
    int32_t rank, direction_count, link_count;
    // NULL until the first IDENTIFY. Then each node's processor, and each processor's node.
    int32_t *processors, *holders;
    int64_t processor_count;
    struct ParCrowd *crowd;     // the nodes; NULL until the first part
    struct ParHosting *hosting; // with distributed memory: where they run
};

static inline int64_t par_processor_of(const ParNet *net, int64_t node) {
    return net->processors ? net->processors[node] : node;
}

// Each of these three stops the program if the answer is no, or if there is none.
void par_require_serial(const char *statement, ParSite site);
void par_require_net(const ParNet *net, ParSite site);
int32_t par_search_link(const ParNet *net, const char *direction, int64_t subscript, ParSite site);

// The C compiler gives equal constants one address, so names are rarely compared.
static inline int32_t par_find_link(const ParNet *net, const char *direction, int64_t subscript,
                                    ParSite site) {
    const ParDirection *entry = net->directions;
    for (int32_t left = net->direction_count; left > 0; left--, entry++)
        if (entry->name == direction && entry->low <= subscript && subscript <= entry->high)
            return entry->first_link + (int32_t)(subscript - entry->low);
    return par_search_link(net, direction, subscript, site);
}

// Once all neighbours are known.
void par_find_opposites(ParNet *net);

// For messages: "3" or "(1, 2)", and "Left" or "Dim(2)".
const char *par_node_name(const ParNet *net, int64_t node);
const char *par_link_name(const ParNet *net, int32_t link);

// A message, in memory that is never freed.
__attribute__((cold, format(printf, 1, 2))) const char *par_message(const char *format, ...);
