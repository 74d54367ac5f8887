// Nets as compiled code sees them: one function for each net intrinsic of ir/intrinsic.h, which
// says what they do. Names are string constants. With distributed memory, hosted/hosted.h adds to
// these functions and stands in for some.
#pragma once

#include "runtime/net/hosted/hosted.h"
#include "runtime/net/messages.h"
#include "runtime/threads/collective.h"

// ---- topology.c

void par_open_net(void **net, const char *name, ParSite site);
void par_close_net(ParNet *net);
void par_add_coordinate(ParNet *net, const char *name, int64_t low, int64_t high);
void par_add_direction(ParNet *net, const char *name, bool is_family, int64_t low, int64_t high);
void par_link(ParNet *net, const char *direction, int64_t subscript, int64_t node,
              const int64_t *coordinates);
void par_identify(ParNet *net, int64_t node, ParNet *former, int64_t former_node, ParSite site);

// ---- variables.c

void *par_open_node_variable(const void *element, int64_t size, int64_t count, ParSite site);
void par_close_node_variable(ParNodeVariable *variable);
void *par_locate(ParNodeVariable *variable, const ParNet *net, int64_t node, const char *name,
                 ParSite site);
__attribute__((malloc)) void *par_find_own(ParNodeVariable *variable, const char *name,
                                           ParSite site);

// To the C compiler each result is a new object, so it knows that node variables do not overlap.
// The empty instruction lets the address escape, so it also knows that the stores there matter.
static inline void *par_own(ParNodeVariable *variable, const char *name, ParSite site) {
    void *address = par_find_own(variable, name, site);
    __asm__ volatile("" : : "r"(address) : "memory");
    return address;
}

// ---- meetings.c

void par_begin_part(ParNet *net, ParSite site);
void par_enter_node(ParNet *net, int64_t node);

static inline bool par_in_node(void) {
    return par_self.node != NULL;
}

// The node that is running, or whose descendant is; NULL if there is none.
static inline const struct ParNode *par_enclosing_node(void) {
    const ParProcess *process = &par_self;
    while (!process->node && process->job)
        process = &process->job->parent;
    return process->node;
}

static inline bool par_in_part(void) {
    return par_enclosing_node() != NULL;
}

// The collective's target is the node's value.
void par_offer(const ParCollective *collective);
void par_accept(void *result);
void par_meet(int64_t point, ParSite site);
int64_t par_exchange(ParNet *net);
