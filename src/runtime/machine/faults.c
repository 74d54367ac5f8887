// Dead nodes and dead switches.
#include "runtime/machine/kind.h"

#include <string.h>

// Moves past a word, if it is there.
static bool skip(const char **text, const char *word) {
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

static bool check_switch(const ParMachine *machine, const char *text, int64_t stage, int64_t index,
                         ParRefusal *refusal) {
    if (!machine->stages)
        return par_refuse(refusal, "%.60s: %s has no switches", text, machine->kind_name);
    if (!machine->kind->lose_switch)
        return par_refuse(refusal,
                          "%.60s: %s has only one path between two nodes, so no switch can fail",
                          text, machine->kind_name);
    if (stage >= machine->stages || index >= par_switches_per_stage(machine))
        return par_refuse(refusal, "%.60s: there is no such switch; the last is %d.%d", text,
                          machine->stages - 1, par_switches_per_stage(machine) - 1);
    return true;
}

bool par_fault_parse(const ParMachine *machine, const char *text, ParFault *fault,
                     ParRefusal *refusal) {
    const char *at = text;
    int64_t stage = 0;
    int64_t index = 0;
    int64_t round = 0;
    bool is_switch = skip(&at, "switch=");
    bool is_named = is_switch ? par_read_number(&at, &stage) && skip(&at, ".") : skip(&at, "node=");
    if (!is_named || !par_read_number(&at, &index) ||
        (skip(&at, "@") && !par_read_number(&at, &round)) || *at)
        return par_refuse(refusal,
                          "a fault is node=NUMBER or switch=STAGE.NUMBER, perhaps with @ROUND, "
                          "not '%.60s'",
                          text);
    if (is_switch && !check_switch(machine, text, stage, index, refusal))
        return false;
    if (!is_switch && index >= machine->nodes)
        return par_refuse(refusal, "%.60s: there is no such node; the last is %d", text,
                          machine->nodes - 1);
    *fault = (ParFault){is_switch, (int)stage, (int)index, round};
    return true;
}

// The two exchange their numbers. In a switched network the spare also takes over the port.
static bool replace_node(ParMachine *machine, int node, ParRefusal *refusal) {
    if (machine->spares_used == machine->keys.spares)
        return par_refuse(
            refusal, "node %d has failed, and there is no spare %s; spares=%d adds one", node,
            machine->spares_used ? "left" : "to replace it", machine->spares_used + 1);
    int spare = machine->nodes + machine->spares_used++;
    int dead = machine->place_of[node];
    machine->is_dead[dead] = true;
    machine->place_of[node] = spare;
    machine->node_at[spare] = node;
    machine->place_of[spare] = dead;
    machine->node_at[dead] = spare;
    if (machine->stages)
        par_rewire(machine, dead, spare);
    return true;
}

bool par_machine_fail(ParMachine *machine, ParFault fault, ParRefusal *refusal) {
    if (!fault.is_switch)
        return replace_node(machine, fault.index, refusal);
    return machine->is_dead[par_switch_place(machine, fault.stage, fault.index)] ||
           machine->kind->lose_switch(machine, fault.stage, fault.index, refusal);
}
