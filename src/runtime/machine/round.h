// One round of messages on its way: the rules of time that all kinds of network share.
#pragma once

#include "runtime/machine/kind.h"

typedef struct {
    int32_t message, link;
} ParRouteStep;

struct ParRound {
    ParMachine *machine;
    ParTransfer *transfers;
    int32_t *travelling; // the transfers that need the network, in order
    int count;           // of those
    ParDelivery result;
    bool is_traced;
    ParRouteStep *steps;
    size_t step_count, step_capacity;
};

// All of a message, or one of the packets or pieces that it travels in.
typedef struct {
    int32_t message;
    bool is_first;   // it stands for the message in loads, hops and routes
    bool is_relayed; // it is on its way to a node that will send it on
    uint64_t size;
} ParPiece;

static inline ParPiece par_whole_message(const ParRound *round, int message) {
    return (ParPiece){message, .is_first = true, .size = round->transfers[message].size};
}

// A node spends ts on a piece as soon as it can. Gives when it is done.
double par_spend_start_up(ParRound *round, int node, double ready);

// A piece takes the link of that number as soon as that is free. Gives when it can ask for the
// next.
double par_cross_link(ParRound *round, ParPiece piece, int number, double time);
// It has crossed its last link, and is there once its last byte has followed.
void par_note_arrival(ParRound *round, ParPiece piece, double time);

// ---- Switched networks

// Sets the switches anew, so that loads count from 0. Gives when: once all so far has arrived.
double par_set_switches(ParRound *round);
// Sends a piece over a path that is set for it.
void par_send_over(ParRound *round, ParPiece piece, int sender, double ready, const int32_t *path);

// ---- Ways to deliver in a direct network

void par_deliver_unbuffered(ParRound *round);
void par_deliver_buffered(ParRound *round);
// Calls one of those, unless it remembers how the same round went before.
void par_deliver_or_repeat(ParRound *round, void (*deliver)(ParRound *round));
void par_forget_rounds(ParMemories *memories);
