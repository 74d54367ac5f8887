// A machine's places and links, and the ways through a direct network.
#include "runtime/machine/round.h"

#include <stdio.h>
#include <stdlib.h>

// ---- Links

void par_add_link(ParMachine *machine, int from, int to) {
    machine->links = par_with_room(machine->links, machine->link_count,
                                   &machine->state->link_capacity, sizeof *machine->links);
    machine->links[machine->link_count++] = (ParMachineLink){.from = from, .to = to};
}

void par_rewire(ParMachine *machine, int old, int new) {
    for (int k = 0; k < machine->link_count; k++) {
        ParMachineLink *link = &machine->links[k];
        link->from = link->from == old ? new : link->from;
        link->to = link->to == old ? new : link->to;
    }
}

static void index_links(ParMachine *machine) {
    ParMachineState *state = machine->state;
    state->first_link = PAR_BLOCK(int32_t, state->routers + 1);
    for (int k = 0; k < machine->link_count; k++)
        state->first_link[machine->links[k].from + 1]++;
    for (int router = 0; router < state->routers; router++)
        state->first_link[router + 1] += state->first_link[router];
}

// Such a spare lengthens no route while it stands by.
static void hang_spares(ParMachine *machine) {
    for (int spare = machine->state->routers; spare < machine->places; spare++) {
        par_add_link(machine, par_anchor(machine, spare), spare);
        par_add_link(machine, spare, par_anchor(machine, spare));
    }
}

static int link_to_spare(const ParMachineState *state, int spare) {
    return state->first_link[state->routers] + 2 * (spare - state->routers);
}

int par_next_link(const ParMachine *machine, int at, int to) {
    const ParMachineState *state = machine->state;
    if (at >= state->routers)
        return link_to_spare(state, at) + 1;
    int anchor = par_anchor(machine, to);
    if (at == anchor)
        return link_to_spare(state, to);
    int next = machine->kind->next(machine, at, anchor);
    for (int link = state->first_link[at]; link < state->first_link[at + 1]; link++)
        if (machine->links[link].to == next)
            return link;
    fprintf(stderr, "%s routes from %d to %d, but has no such link\n", machine->kind_name, at,
            next);
    abort();
}

// ---- Opening and closing

ParMachine *par_machine_make(ParMachine plan, ParRefusal *refusal) {
    const ParKind *kind = plan.kind;
    if (!kind->shape)
        plan.rank = 0;
    else if (!kind->shape(&plan, refusal))
        return NULL;
    int processors = plan.nodes + plan.keys.spares;
    ParMachine *machine = PAR_BLOCK(ParMachine, 1);
    *machine = plan;
    machine->kind_name = kind->name;
    machine->places = processors + machine->switches;
    machine->is_dead = PAR_BLOCK(bool, machine->places);
    machine->place_of = PAR_BLOCK(int32_t, processors);
    machine->node_at = PAR_BLOCK(int32_t, processors);
    for (int node = 0; node < processors; node++)
        machine->place_of[node] = machine->node_at[node] = node;
    machine->state = PAR_BLOCK(ParMachineState, 1);
    *machine->state = (ParMachineState){
        .routers = kind->has_spare_routers ? processors : machine->nodes,
        .sender_free = PAR_BLOCK(double, machine->nodes),
        .barrier_free = PAR_BLOCK(double, machine->nodes),
        .partition_of = PAR_BLOCK(int32_t, machine->nodes),
    };
    kind->wire(machine);
    if (!machine->stages) {
        index_links(machine);
        hang_spares(machine);
    }
    return machine;
}

ParMachine *par_machine_open(const char *spec, ParRefusal *refusal) {
    ParMachine plan = {0};
    return par_spec_parse(&plan, spec, refusal) ? par_machine_make(plan, refusal) : NULL;
}

void par_machine_close(ParMachine *machine) {
    ParMachineState *state = machine->state;
    par_forget_rounds(state->memories);
    void *blocks[] = {state->first_link,
                      state->sender_free,
                      state->barrier_free,
                      state->partition_of,
                      state->workspace,
                      state,
                      machine->links,
                      machine->is_dead,
                      machine->place_of,
                      machine->node_at,
                      machine};
    for (size_t k = 0; k < PAR_COUNT_OF(blocks); k++)
        free(blocks[k]);
}

ParPlaceName par_place_name(const ParMachine *machine, int place) {
    ParPlaceName name;
    int number = place - machine->nodes - machine->keys.spares;
    if (number < 0) {
        snprintf(name.text, sizeof name.text, "n%d", machine->node_at[place]);
        return name;
    }
    int height = par_switches_per_stage(machine);
    int spare = number - machine->stages * height;
    snprintf(name.text, sizeof name.text, "s%d.%d",
             spare < 0 ? number / height : machine->stages / 2,
             spare < 0 ? number % height : height + spare);
    return name;
}

// ---- Distances

static int hops_between_routers(const ParMachine *machine, int from, int to) {
    if (machine->kind->hops)
        return machine->kind->hops(machine, from, to);
    int hops = 0;
    for (int at = from; at != to; at = machine->kind->next(machine, at, to))
        hops++;
    return hops;
}

int par_machine_hops(const ParMachine *machine, int from, int to) {
    if (machine->stages)
        return machine->stages + 1;
    if (from == to)
        return 0;
    int start = machine->place_of[from];
    int end = machine->place_of[to];
    int routers = machine->state->routers;
    return (start >= routers) + (end >= routers) +
           hops_between_routers(machine, par_anchor(machine, start), par_anchor(machine, end));
}

static ParDistances measure(const ParMachine *machine) {
    if (machine->nodes == 1)
        return (ParDistances){0, 0};
    if (machine->stages)
        return (ParDistances){machine->stages + 1, machine->stages + 1};
    if (machine->kind->distances)
        return machine->kind->distances(machine);
    int diameter = 0;
    double sum = 0;
    for (int from = 0; from < machine->nodes; from++)
        for (int to = 0; to < machine->nodes; to++) {
            int hops = hops_between_routers(machine, from, to);
            diameter = hops > diameter ? hops : diameter;
            sum += hops;
        }
    return (ParDistances){diameter, sum / machine->nodes / (machine->nodes - 1)};
}

ParDistances par_machine_distances(const ParMachine *machine) {
    ParMachineState *state = machine->state;
    if (!state->has_distances)
        state->distances = measure(machine);
    state->has_distances = true;
    return state->distances;
}
