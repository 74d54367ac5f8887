// Where the nodes wait for each other: a RECEIVE, a REDUCE, a SCAN, and the end of a part.
#include "runtime/core/memory.h"
#include "runtime/core/output.h"
#include "runtime/net/crowd.h"
#include "runtime/threads/folding.h"

#include <stdlib.h>

static void open_node(ParNet *net, int32_t number) {
    ParNode *node = par_node_of(net, number);
    node->net = net;
    node->names = net->crowd->names;
    node->stamp = &net->crowd->all_stamps[number];
    node->next_stamp = node->stamp + net->count;
    node->number = number;
    node->outbox = node->outboxes[0] = par_outbox_of(net, number, 0);
    node->outboxes[1] = par_outbox_of(net, number, 1);
    for (int32_t k = 0; k < net->link_count; k++) {
        const ParLink *link = &net->links[k];
        node->ports[k] = (ParPort){0, 0, link->to[number], link->from[number], link->opposite};
    }
}

static void gather_crowd(ParNet *net, ParSite site) {
    uint64_t count = (uint64_t)net->count;
    size_t size = sizeof(ParNode) + (size_t)net->link_count * sizeof(ParPort);
    ParCrowd *crowd = net->crowd = aligned_alloc(_Alignof(ParCrowd), sizeof *crowd);
    if (!crowd)
        par_fail_memory(site);
    *crowd = (ParCrowd){.stride = size + -size % PAR_CACHE_LINE,
                        .all_stamps = par_zeroed(2 * count * sizeof(ParStamp), site),
                        .offers = par_scratch(count * PAR_LARGEST_OFFER, site),
                        .results = par_scratch(count * PAR_LARGEST_OFFER, site)};
    crowd->stamps = crowd->all_stamps;
    crowd->outboxes = par_zeroed(2 * count * sizeof(ParOutbox), site);
    crowd->nodes = par_zeroed(count * crowd->stride, site);
    for (int32_t link = 0; link < net->link_count && link < PAR_NAMED_LINKS; link++) {
        const ParDirection *direction = &net->directions[net->links[link].direction];
        crowd->names[link] = direction->is_family ? NULL : direction->name;
    }
    par_find_opposites(net);
    for (int32_t number = 0; number < net->count; number++)
        open_node(net, number);
}

void par_dismiss_crowd(ParNet *net) {
    ParCrowd *crowd = net->crowd;
    if (!crowd)
        return;
    for (int64_t number = 0; number < net->count; number++) {
        free(par_node_of(net, number)->output.bytes);
        par_close_outbox(par_outbox_of(net, number, 0));
        par_close_outbox(par_outbox_of(net, number, 1));
    }
    par_release(crowd->nodes);
    par_release(crowd->outboxes);
    par_release(crowd->all_stamps);
    par_release(crowd->offers);
    par_release(crowd->results);
    free(crowd);
}

void par_begin_part(ParNet *net, ParSite site) {
    par_require_serial("PARBEGIN", site);
    par_require_net(net, site);
    if (!net->crowd)
        gather_crowd(net, site);
}

void par_enter_node(ParNet *net, int64_t node) {
    par_become_node(par_node_of(net, node));
}

void par_fail_as_no_node(const char *statement, ParSite site) {
    par_fail(par_message("%s %s", statement,
                         par_in_forall() ? "inside a FORALL" : "outside a parallel part"),
             site);
}

// ---- REDUCE and SCAN

void par_offer(const ParCollective *collective) {
    ParNode *node = par_running_node(collective->is_scan ? "SCAN" : "REDUCE", collective->site);
    ParCrowd *crowd = node->net->crowd;
    size_t size = par_element_size(collective);
    memcpy((char *)crowd->offers + (size_t)node->number * size, collective->target, size);
    node->has_offer = true;
    if (node->number == crowd->leader)
        crowd->collective = *collective;
}

void par_combine_offers(const ParNet *net) {
    ParCrowd *crowd = net->crowd;
    size_t count = (size_t)net->count;
    const ParCollective *collective = &crowd->collective;
    size_t size = par_element_size(collective);
    ParPartial total = par_identity(collective);
    for (size_t first = 0; first < count; first += PAR_BLOCK) {
        size_t length = count - first < PAR_BLOCK ? count - first : PAR_BLOCK;
        char *block = (char *)crowd->offers + first * size;
        ParPartial part;
        if (collective->is_scan) {
            block = memcpy((char *)crowd->results + first * size, block, length * size);
            par_start_scan(collective, block, length, &part);
            par_finish_scan(collective, block, length, total);
        } else {
            part = par_fold(collective, block, length);
        }
        total = par_join(collective, total, part);
    }
    if (!collective->is_scan)
        par_store(collective, crowd->results, total);
    crowd->result_size = size;
    crowd->result_stride = collective->is_scan ? size : 0;
}

void par_accept(void *result) {
    ParNode *node = par_self.node;
    const ParCrowd *crowd = node->net->crowd;
    memcpy(result, (char *)crowd->results + (size_t)node->number * crowd->result_stride,
           crowd->result_size);
    node->has_offer = false;
}

// ---- Meetings

// Relaxed: the meeting itself orders it.
void par_note_output(const ParNode *node) {
    atomic_store_explicit(&node->net->crowd->has_output, true, memory_order_relaxed);
}

// The caller may be the node that came last, so it steps out of that part.
void par_write_output(const ParNet *net) {
    if (!atomic_load_explicit(&net->crowd->has_output, memory_order_relaxed))
        return;
    atomic_store_explicit(&net->crowd->has_output, false, memory_order_relaxed);
    ParText *collected = par_self.collected, *line = par_self.line;
    par_self.collected = par_self.line = NULL;
    for (int64_t number = 0; number < net->count; number++) {
        ParText *output = &par_node_of(net, number)->output;
        par_write(output->bytes, (int64_t)output->length);
        output->length = 0;
    }
    par_self.collected = collected;
    par_self.line = line;
}

void par_check_meeting(const ParNet *net) {
    const ParStamp *stamps = net->crowd->stamps;
    if (memcmp(stamps, stamps + 1, (size_t)(net->count - 1) * sizeof *stamps) != 0) {
        par_write_output(net);
        par_fail_meeting(net);
    }
}

int64_t par_exchange(ParNet *net) {
    if (net->count == 0)
        return PAR_END_OF_PART;
    net->crowd->stamps = par_node_of(net, 0)->stamp;
    par_check_meeting(net);
    if (par_node_of(net, 0)->has_offer)
        par_combine_offers(net);
    else
        par_write_output(net);
    return net->crowd->stamps[0].point;
}

void par_wait_for_nodes(int64_t point, ParSite site, int64_t (*exchange)(ParNet *net)) {
    par_arrive_at(point, site);
    ParNet *net = par_self.node->net;
    ParCrowd *crowd = net->crowd;
    par_lock_scheduler();
    if (++crowd->arrived == net->count) {
        crowd->arrived = 0;
        exchange(net);
        while (crowd->waiting.first)
            par_unpark(&crowd->waiting);
    } else if (point != PAR_END_OF_PART) {
        par_park(&crowd->waiting, site);
        return;
    }
    par_unlock_scheduler();
}

void par_meet(int64_t point, ParSite site) {
    par_wait_for_nodes(point, site, par_exchange);
}
