// Nets with distributed memory, as compiled code sees them. See ir/intrinsic.h.
//
// Every processor has a *home*, a node of the machine. Serial code knows nets and node variables
// by their addresses on the first host; the other hosts keep *twins* of them. A part is one order,
// in which each host takes its own nodes through all the phases.
#pragma once

#include "runtime/core/process.h"

typedef struct ParNet ParNet;
typedef struct ParNodeVariable ParNodeVariable;

// ---- twins.c

void *par_twin(void *handle);

// ---- hosting.c

void par_open_hosted_net(void **net, const char *name, ParSite site);
void par_close_hosted_net(ParNet *net);
void par_identify_hosted(ParNet *net, int64_t node, ParNet *former, int64_t former_node,
                         ParSite site);
void par_share_net(ParNet *net, bool stays_home);
bool par_join_part(ParNet *net, ParSite site);
void par_leave_part(void);
int64_t par_tile_edge(const ParNet *net, int64_t axis, bool is_high);
bool par_enter_hosted_node(ParNet *net, int64_t node);

// ---- exchange.c

int64_t par_exchange_hosted(ParNet *net, bool is_sure, bool may_print);
void par_meet_hosted(int64_t point, ParSite site);

// ---- spread.c

void par_close_hosted_variable(ParNodeVariable *variable);
void *par_locate_hosted(ParNodeVariable *variable, ParNet *net, int64_t node, const char *name,
                        ParSite site);
void par_lend(ParNodeVariable *variable, ParNet *net, bool has_value, ParSite site);

// ---- errands.c

void *par_reach(ParNodeVariable *variable, void *place, int64_t size, bool is_store, bool goes_on,
                ParSite site);
void par_end_errand(void);
void par_fetch_variable(ParNodeVariable *variable, ParNet *net, bool is_store, ParSite site);
