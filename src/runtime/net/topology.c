#include "runtime/net/topology.h"

#include "runtime/core/arithmetic.h"
#include "runtime/core/memory.h"
#include "runtime/net/crowd.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *resized(const ParNet *net, void *items, int64_t count, size_t size) {
    void *block = count <= INT32_MAX ? reallocarray(items, (size_t)count + 1, size) : NULL;
    if (!block)
        par_fail_memory(net->site);
    return block;
}

static int32_t *table_of_nobody(const ParNet *net) {
    int32_t *table = resized(net, NULL, net->count, sizeof *table);
    for (int64_t node = 0; node < net->count; node++)
        table[node] = PAR_NOBODY;
    return table;
}

// ---- Names

const char *par_message(const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    if (vasprintf(&text, format, args) < 0)
        par_fail_memory(NULL);
    va_end(args);
    return text;
}

static const char *tuple_name(const int64_t *coordinates, int32_t rank) {
    ParText text = {0};
    for (int32_t k = 0; k < rank; k++)
        par_text_format(&text, "%s%" PRId64, k > 0 ? ", " : "", coordinates[k]);
    return rank > 1 ? par_message("(%s)", text.bytes) : text.bytes;
}

const char *par_node_name(const ParNet *net, int64_t node) {
    int64_t *coordinates = resized(net, NULL, net->rank, sizeof *coordinates);
    for (int32_t k = net->rank; k-- > 0;) {
        ParCoordinate range = net->coordinates[k];
        coordinates[k] = range.low + node % (range.high - range.low + 1);
        node /= range.high - range.low + 1;
    }
    const char *name = tuple_name(coordinates, net->rank);
    free(coordinates);
    return name;
}

const char *par_link_name(const ParNet *net, int32_t link) {
    const ParDirection *direction = &net->directions[net->links[link].direction];
    return direction->is_family ? par_message("%s(%" PRId64 ")", direction->name,
                                              direction->low + link - direction->first_link)
                                : direction->name;
}

static const char *heading(const ParNet *net) {
    ParText text = {0};
    for (int32_t k = 0; k < net->rank; k++) {
        ParCoordinate range = net->coordinates[k];
        par_text_format(&text, "%s%s = %" PRId64 ":%" PRId64, k > 0 ? "; " : "", range.name,
                        range.low, range.high);
    }
    return par_message("%s(%s)", net->name, text.bytes);
}

// ---- NET

void par_require_serial(const char *statement, ParSite site) {
    if (par_in_forall())
        par_fail(par_message("%s stands only in serial code", statement), site);
}

void par_require_net(const ParNet *net, ParSite site) {
    if (!net)
        par_fail("no NET has made this net current", site);
}

void par_open_net(void **net, const char *name, ParSite site) {
    par_require_serial("NET", site);
    par_close_net(*net);
    ParNet *fresh = *net = par_new(sizeof *fresh, site);
    *fresh = (ParNet){.name = name, .site = site, .count = 1, .processor_count = 1};
}

void par_close_net(ParNet *net) {
    if (!net)
        return;
    par_dismiss_crowd(net);
    for (int32_t link = 0; link < net->link_count; link++) {
        free(net->links[link].to);
        free(net->links[link].from);
    }
    free(net->links);
    free(net->directions);
    free(net->coordinates);
    free(net->processors);
    free(net->holders);
    par_free(net);
}

void par_add_coordinate(ParNet *net, const char *name, int64_t low, int64_t high) {
    net->coordinates = resized(net, net->coordinates, net->rank + 1, sizeof *net->coordinates);
    net->coordinates[net->rank++] = (ParCoordinate){name, low, high};
    uint64_t count = par_times((uint64_t)net->count, par_count(low, high));
    if (count > INT32_MAX)
        par_fail("a net cannot have more than MAX(INTEGER) nodes", net->site);
    net->processor_count = net->count = (int64_t)count;
}

void par_add_direction(ParNet *net, const char *name, bool is_family, int64_t low, int64_t high) {
    int32_t number = net->direction_count++;
    net->directions = resized(net, net->directions, number + 1, sizeof *net->directions);
    net->directions[number] = (ParDirection){name, is_family, low, high, net->link_count};
    int64_t end = net->link_count + (int64_t)par_count(low, high);
    net->links = resized(net, net->links, end, sizeof *net->links);
    while (net->link_count < end)
        net->links[net->link_count++] =
            (ParLink){table_of_nobody(net), table_of_nobody(net), number, PAR_NOBODY};
}

int32_t par_search_link(const ParNet *net, const char *direction, int64_t subscript, ParSite site) {
    for (int32_t k = 0; k < net->direction_count; k++) {
        const ParDirection *entry = &net->directions[k];
        if (strcmp(entry->name, direction) != 0)
            continue;
        if (subscript < entry->low || subscript > entry->high)
            par_fail_range(subscript, entry->low, entry->high, PAR_BAD_INDEX, direction, site);
        return entry->first_link + (int32_t)(subscript - entry->low);
    }
    par_fail(par_message("the current net %s has no direction %s", net->name, direction), site);
}

static int64_t node_at(const ParNet *net, const int64_t *coordinates) {
    int64_t node = 0;
    for (int32_t k = 0; k < net->rank; k++) {
        ParCoordinate range = net->coordinates[k];
        if (coordinates[k] < range.low || coordinates[k] > range.high)
            return PAR_NOBODY;
        node = node * (range.high - range.low + 1) + (coordinates[k] - range.low);
    }
    return node;
}

void par_link(ParNet *net, const char *direction, int64_t subscript, int64_t node,
              const int64_t *coordinates) {
    int32_t number = par_find_link(net, direction, subscript, net->site);
    const ParLink *link = &net->links[number];
    int64_t neighbour = node_at(net, coordinates);
    if (neighbour == PAR_NOBODY)
        par_fail(par_message("the neighbour of node %s in direction %s is %s, which is outside %s",
                             par_node_name(net, node), par_link_name(net, number),
                             tuple_name(coordinates, net->rank), heading(net)),
                 net->site);
    if (link->from[neighbour] != PAR_NOBODY)
        par_fail(par_message("nodes %s and %s have the same neighbour, %s, in direction %s",
                             par_node_name(net, link->from[neighbour]), par_node_name(net, node),
                             par_node_name(net, neighbour), par_link_name(net, number)),
                 net->site);
    link->to[node] = (int32_t)neighbour;
    link->from[neighbour] = (int32_t)node;
}

// ---- Opposites

static bool undoes(const ParNet *net, int32_t back, int32_t there) {
    for (int64_t node = 0; node < net->count; node++) {
        int32_t neighbour = net->links[there].to[node];
        if (neighbour != PAR_NOBODY && net->links[back].to[neighbour] != node)
            return false;
    }
    return true;
}

// The link with the same subscript in the direction that is declared beside this one's.
static int32_t partner_of(const ParNet *net, int32_t link) {
    int32_t number = net->links[link].direction;
    if ((number ^ 1) >= net->direction_count)
        return PAR_NOBODY;
    const ParDirection *own = &net->directions[number];
    const ParDirection *other = &net->directions[number ^ 1];
    int64_t subscript = own->low + link - own->first_link;
    if (own->is_family != other->is_family || subscript < other->low || subscript > other->high)
        return PAR_NOBODY;
    return other->first_link + (int32_t)(subscript - other->low);
}

void par_find_opposites(ParNet *net) {
    for (int32_t link = 0; link < net->link_count; link++) {
        int32_t partner = partner_of(net, link);
        if (partner != PAR_NOBODY && undoes(net, partner, link))
            net->links[link].opposite = partner;
        else if (undoes(net, link, link))
            net->links[link].opposite = link;
    }
}

// ---- IDENTIFY

static void make_room_for(ParNet *net, int64_t processor) {
    if (!net->processors) {
        net->processors = table_of_nobody(net);
        net->holders = table_of_nobody(net);
        for (int32_t node = 0; node < net->count; node++)
            net->processors[node] = net->holders[node] = node;
    }
    if (processor < net->processor_count)
        return;
    net->holders = resized(net, net->holders, processor + 1, sizeof *net->holders);
    while (net->processor_count <= processor)
        net->holders[net->processor_count++] = PAR_NOBODY;
}

void par_identify(ParNet *net, int64_t node, ParNet *former, int64_t former_node, ParSite site) {
    par_require_serial("IDENTIFY", site);
    par_require_net(net, site);
    par_require_net(former, site);
    int32_t wanted = (int32_t)par_processor_of(former, former_node);
    make_room_for(net, wanted);
    int32_t freed = net->processors[node];
    int32_t holder = net->holders[wanted];
    if (holder != PAR_NOBODY)
        net->processors[holder] = freed;
    net->holders[freed] = holder;
    net->processors[node] = wanted;
    net->holders[wanted] = (int32_t)node;
}
