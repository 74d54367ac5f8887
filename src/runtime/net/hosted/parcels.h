// Messages between hosts whose receivers know who will send, but not how much. An exchange has at
// most one parcel from each host to each other, and involves only those that send or expect one.
// An answer needs its own exchange: the end of a long parcel leaves only once all others have come.
#pragma once

#include "runtime/distributed/hosts.h"

// Adds a piece to the parcel for another host. Each piece is aligned for any number.
void par_pack(int host, const void *bytes, size_t size);
void par_expect_parcel(int host);

void par_post_parcels(ParTraffic traffic, ParSite site);
// The parcels that have come last until the next are posted.
void par_await_parcels(void);
// Posts them, and waits.
void par_carry_parcels(ParTraffic traffic, ParSite site);

// The next piece from a host.
const void *par_unpack(int host, size_t size);

// ---- Between the nodes of one host nothing has to move, but the simulator times it.

// Adds to the message from one node of the machine to another.
void par_tally_message(int from, int to, size_t size);
void par_start_tallied(ParTraffic traffic, ParSite site);
// Starts it, and waits for it.
void par_carry_tallied(ParTraffic traffic, ParSite site);
