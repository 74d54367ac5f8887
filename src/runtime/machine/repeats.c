// A program that goes round a loop sends the same round again and again. On an idle network a round
// always takes the same course, so a heavy one is simulated once, and after that only moved in
// time.
#include "runtime/machine/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMORIES = 8,          // the latest different rounds
    FEWEST_PACKETS = 1024, // a lighter round is simulated in no time
    MOST_MESSAGES = 1 << 18,
};

typedef struct {
    double start;
    int count, spares_used;
    ParTransfer *transfers; // those that travelled
    ParMachineLink *gains;  // what each link carried in this round alone, and when it became free
    ParDelivery result;
} Memory;

struct ParMemories {
    Memory rounds[MEMORIES];
    int oldest;
};

static ParTransfer *traveller(const ParRound *round, int k) {
    return &round->transfers[round->travelling[k]];
}

// Looking at all links must cost less than the round itself.
static bool is_worth_remembering(const ParRound *round) {
    uint64_t longest = round->machine->keys.packet;
    uint64_t packets = round->count + (longest ? round->result.bytes / longest : 0);
    return !round->is_traced && round->count <= MOST_MESSAGES && packets >= FEWEST_PACKETS &&
           packets >= (uint64_t)round->machine->link_count;
}

static double start_of(const ParRound *round) {
    double start = INFINITY;
    for (int k = 0; k < round->count; k++)
        start = fmin(start, traveller(round, k)->ready);
    return start;
}

static bool is_idle(const ParMachine *machine, double time) {
    for (int link = 0; link < machine->link_count; link++)
        if (machine->links[link].free_at > time)
            return false;
    for (int node = 0; node < machine->nodes; node++)
        if (machine->state->sender_free[node] > time)
            return false;
    return true;
}

static bool repeats(const ParRound *round, double start, const Memory *memory) {
    if (memory->count != round->count || memory->spares_used != round->machine->spares_used)
        return false;
    for (int k = 0; k < round->count; k++) {
        const ParTransfer *now = traveller(round, k);
        const ParTransfer *then = &memory->transfers[k];
        if (now->from != then->from || now->to != then->to || now->size != then->size ||
            now->ready - start != then->ready - memory->start)
            return false;
    }
    return true;
}

static void replay(ParRound *round, double start, const Memory *memory) {
    ParMachine *machine = round->machine;
    for (int k = 0; k < round->count; k++) {
        ParTransfer *now = traveller(round, k);
        const ParTransfer *then = &memory->transfers[k];
        now->sent = machine->state->sender_free[now->from] = then->sent - memory->start + start;
        now->arrival = then->arrival - memory->start + start;
        now->received = then->received;
        now->hops = then->hops;
    }
    for (int k = 0; k < machine->link_count; k++) {
        ParMachineLink *link = &machine->links[k];
        const ParMachineLink *gain = &memory->gains[k];
        link->messages += gain->messages;
        link->bytes += gain->bytes;
        link->busy += gain->busy;
        if (gain->bytes)
            link->free_at = gain->free_at - memory->start + start;
    }
    round->result = memory->result;
    round->result.end = memory->result.end - memory->start + start;
}

static void deliver_and_remember(ParRound *round, double start, void (*deliver)(ParRound *round),
                                 Memory *memory) {
    const ParMachine *machine = round->machine;
    ParMachineLink *gains = par_resized_block(memory->gains, machine->link_count, sizeof *gains);
    memcpy(gains, machine->links, machine->link_count * sizeof *gains);
    deliver(round);
    for (int k = 0; k < machine->link_count; k++) {
        const ParMachineLink *link = &machine->links[k];
        gains[k] = (ParMachineLink){.messages = link->messages - gains[k].messages,
                                    .bytes = link->bytes - gains[k].bytes,
                                    .busy = link->busy - gains[k].busy,
                                    .free_at = link->free_at};
    }
    ParTransfer *transfers = par_resized_block(memory->transfers, round->count, sizeof *transfers);
    for (int k = 0; k < round->count; k++)
        transfers[k] = *traveller(round, k);
    *memory = (Memory){start, round->count, machine->spares_used, transfers, gains, round->result};
}

void par_deliver_or_repeat(ParRound *round, void (*deliver)(ParRound *round)) {
    ParMachineState *state = round->machine->state;
    double start = start_of(round);
    if (!is_worth_remembering(round) || !is_idle(round->machine, start)) {
        deliver(round);
        return;
    }
    if (!state->memories)
        state->memories = PAR_BLOCK(ParMemories, 1);
    ParMemories *memories = state->memories;
    for (int k = 0; k < MEMORIES; k++)
        if (repeats(round, start, &memories->rounds[k])) {
            replay(round, start, &memories->rounds[k]);
            return;
        }
    deliver_and_remember(round, start, deliver, &memories->rounds[memories->oldest]);
    memories->oldest = (memories->oldest + 1) % MEMORIES;
}

void par_forget_rounds(ParMemories *memories) {
    for (int k = 0; memories && k < MEMORIES; k++) {
        free(memories->rounds[k].transfers);
        free(memories->rounds[k].gains);
    }
    free(memories);
}
