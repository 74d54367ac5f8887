// The message for nodes that have not reached the same statement.
#include "runtime/core/failure.h"
#include "runtime/net/crowd.h"

#include <inttypes.h>

enum { PLACES_SHOWN = 8, NODES_SHOWN = 4 };

// The nodes that wait at one statement.
typedef struct {
    int32_t point;
    int64_t count;
    int64_t lowest[NODES_SHOWN];
} Place;

// In the order of their lowest nodes, but the end of the part comes last.
static size_t find_places(const ParNet *net, Place *places) {
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int64_t node = 0; node < net->count; node++) {
            int32_t point = net->crowd->stamps[node].point;
            size_t k = 0;
            while (k < count && places[k].point != point)
                k++;
            if ((point == 0) != pass || k == PLACES_SHOWN)
                continue;
            if (k == count)
                places[count++] = (Place){.point = point};
            if (places[k].count < NODES_SHOWN)
                places[k].lowest[places[k].count] = node;
            places[k].count++;
        }
    return count;
}

static void describe(ParText *text, const ParNet *net, const Place *place, bool is_first) {
    par_text_format(text, "%snode%s", is_first ? "" : "; ", place->count > 1 ? "s" : "");
    for (int64_t k = 0; k < place->count && k < NODES_SHOWN; k++)
        par_text_format(text, "%s %s",
                        k == 0                  ? ""
                        : k + 1 == place->count ? " and"
                                                : ",",
                        par_node_name(net, place->lowest[k]));
    if (place->count > NODES_SHOWN)
        par_text_format(text, " and %" PRId64 " more", place->count - NODES_SHOWN);
    par_text_format(text, " wait%s %s%s", place->count > 1 ? "" : "s",
                    is_first       ? "here"
                    : place->point ? "at "
                                   : "at the PAREND of ",
                    is_first ? "" : par_node_of(net, place->lowest[0])->waits_at);
}

static __attribute__((noreturn)) void fail_subscripts(const ParNet *net) {
    const ParStamp *stamps = net->crowd->stamps;
    int64_t other = 1;
    while (stamps[other].signature == stamps[0].signature)
        other++;
    const ParNode *first = par_node_of(net, 0);
    par_fail_plainly(par_message("the subscript of a direction must be the same on all nodes, but "
                                 "node %s sends to %s and node %s to %s",
                                 par_node_name(net, 0), par_sent_links(first),
                                 par_node_name(net, other),
                                 par_sent_links(par_node_of(net, other))),
                     first->sent_at ? first->sent_at : first->waits_at);
}

void par_fail_meeting(const ParNet *net) {
    Place places[PLACES_SHOWN];
    size_t count = find_places(net, places);
    if (count < 2)
        fail_subscripts(net);
    ParText text = {0};
    par_text_format(&text, "the nodes do not reach the same SEND, REDUCE or SCAN: ");
    for (size_t k = 0; k < count; k++)
        describe(&text, net, &places[k], k == 0);
    par_fail_plainly(text.bytes, par_node_of(net, places[0].lowest[0])->waits_at);
}
