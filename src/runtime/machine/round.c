#include "runtime/machine/round.h"

#include "runtime/machine/events.h"

#include <stdlib.h>

// ---- The rules of time

double par_spend_start_up(ParRound *round, int node, double ready) {
    double *free_at = &round->machine->state->sender_free[node];
    *free_at = par_later(ready, *free_at) + round->machine->keys.ts;
    return *free_at;
}

static void count_message(ParRound *round, int message, int number) {
    ParMachineLink *link = &round->machine->links[number];
    uint32_t now = round->machine->state->round;
    link->load = link->round == now ? link->load + 1 : 1;
    link->round = now;
    link->messages++;
    if ((int)link->load > round->result.max_link_load)
        round->result.max_link_load = (int)link->load;
    if (++round->transfers[message].hops > round->result.max_hops)
        round->result.max_hops = round->transfers[message].hops;
    if (!round->is_traced)
        return;
    round->steps =
        par_with_room(round->steps, round->step_count, &round->step_capacity, sizeof *round->steps);
    round->steps[round->step_count++] = (ParRouteStep){message, number};
}

double par_cross_link(ParRound *round, ParPiece piece, int number, double time) {
    const ParKeys *keys = &round->machine->keys;
    ParMachineLink *link = &round->machine->links[number];
    bool cuts = keys->switching == PAR_CUT_THROUGH;
    double start = par_later(time, link->free_at);
    double held = (cuts ? 0 : keys->th) + (double)piece.size * keys->tb;
    link->free_at = start + held;
    link->busy += held;
    link->bytes += piece.size;
    round->result.hops++;
    if (piece.is_first)
        count_message(round, piece.message, number);
    return cuts ? start + keys->th : link->free_at;
}

void par_note_arrival(ParRound *round, ParPiece piece, double time) {
    const ParKeys *keys = &round->machine->keys;
    ParTransfer *transfer = &round->transfers[piece.message];
    if (keys->switching == PAR_CUT_THROUGH)
        time += (double)piece.size * keys->tb;
    transfer->received += piece.is_relayed ? 0 : piece.size;
    transfer->arrival = par_later(transfer->arrival, time);
    round->result.end = par_later(round->result.end, time);
}

double par_set_switches(ParRound *round) {
    round->machine->state->round++;
    return round->result.end;
}

void par_send_over(ParRound *round, ParPiece piece, int sender, double ready, const int32_t *path) {
    ParTransfer *transfer = &round->transfers[piece.message];
    double time = par_spend_start_up(round, sender, par_later(ready, transfer->ready));
    if (sender == transfer->from)
        transfer->sent = time;
    for (int hop = 0; hop <= round->machine->stages; hop++)
        time = par_cross_link(round, piece, path[hop], time);
    par_note_arrival(round, piece, time);
}

// ---- Direct networks whose routers have room for any number of messages

void par_deliver_unbuffered(ParRound *round) {
    const ParMachine *machine = round->machine;
    ParEvents events = {0};
    for (int k = 0; k < round->count; k++) {
        int message = round->travelling[k];
        ParTransfer *transfer = &round->transfers[message];
        transfer->sent = par_spend_start_up(round, transfer->from, transfer->ready);
        par_add_event(&events, (ParEvent){transfer->sent, message, machine->place_of[transfer->to],
                                          machine->place_of[transfer->from]});
    }
    while (par_has_events(&events)) {
        ParEvent event = par_next_event(&events);
        int destination = event.what;
        ParPiece piece = par_whole_message(round, (int)event.order);
        int link = par_next_link(machine, event.where, destination);
        event.time = par_cross_link(round, piece, link, event.time);
        event.where = machine->links[link].to;
        if (event.where == destination)
            par_note_arrival(round, piece, event.time);
        else
            par_add_event(&events, event);
    }
    par_events_free(&events);
}

// ---- A whole round

// A switched network joins a node to itself as to any other.
static void select_travellers(ParRound *round, size_t count) {
    round->travelling = PAR_BLOCK(int32_t, count);
    for (size_t k = 0; k < count; k++) {
        ParTransfer *transfer = &round->transfers[k];
        transfer->sent = transfer->arrival = transfer->ready;
        transfer->hops = 0;
        bool leaves = transfer->size && transfer->from != transfer->to;
        bool travels = leaves || (transfer->size && round->machine->stages);
        transfer->received = travels ? 0 : transfer->size;
        if (travels)
            round->travelling[round->count++] = (int32_t)k;
        round->result.messages += leaves;
        round->result.bytes += leaves ? transfer->size : 0;
    }
}

static ParRoutes sorted_steps(const ParRound *round, size_t count) {
    ParRoutes routes = {count, PAR_BLOCK(size_t, count + 2), PAR_BLOCK(int32_t, round->step_count)};
    size_t *next = routes.first + 1; // each ends as the start of the following route
    for (size_t k = 0; k < count; k++)
        next[k + 1] = next[k] + round->transfers[k].hops;
    for (size_t k = 0; k < round->step_count; k++)
        routes.links[next[round->steps[k].message]++] = round->steps[k].link;
    return routes;
}

ParDelivery par_machine_trace(ParMachine *machine, ParTransfer *transfers, size_t count,
                              ParRoutes *routes) {
    ParRound round = {.machine = machine, .transfers = transfers, .is_traced = routes};
    select_travellers(&round, count);
    if (round.count) {
        machine->state->round++;
        round.result.rounds = 1;
        (machine->kind->deliver ? machine->kind->deliver : par_deliver_unbuffered)(&round);
    }
    if (routes)
        *routes = sorted_steps(&round, count);
    free(round.travelling);
    free(round.steps);
    return round.result;
}

ParDelivery par_machine_deliver(ParMachine *machine, ParTransfer *transfers, size_t count) {
    return par_machine_trace(machine, transfers, count, NULL);
}

void par_routes_free(ParRoutes *routes) {
    free(routes->first);
    free(routes->links);
}
