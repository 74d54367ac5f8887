#include "runtime/sim/counts.h"

#include "runtime/core/memory.h"
#include "runtime/sim/ledger.h"

typedef struct {
    uint64_t seen;     // the counter's value at the last note
    uint64_t *by_node; // NULL until a node uses it
    bool is_noted, has_twin;
} Notes;

static const uint64_t *counters;
static int32_t counter_count;
static Notes *notes;

void par_open_counters(const uint64_t *all, int64_t count) {
    counters = all;
    counter_count = (int32_t)count;
    notes = par_new((uint64_t)count * sizeof *notes, NULL);
}

void par_declare_twins(int64_t first) {
    notes[first].has_twin = true;
}

const uint64_t *par_counters(int32_t *count) {
    *count = counter_count;
    return counters;
}

// If the program kept the sum itself, each of its counts would have to wait for the one before.
PAR_HOT uint64_t par_take_operations(void) {
    static uint64_t taken;
    uint64_t sum = 0;
    for (int32_t k = 0; k < counter_count; k++)
        sum += counters[k];
    uint64_t fresh = sum - taken;
    taken = sum;
    return fresh;
}

// ---- SIMD mode

void par_note_operations(int node) {
    for (int32_t k = 0; k < counter_count; k++) {
        Notes *note = &notes[k];
        uint64_t fresh = counters[k] - note->seen;
        if (fresh == 0)
            continue;
        note->seen = counters[k];
        if (node == PAR_NO_NODE)
            continue;
        if (!note->by_node)
            note->by_node = par_new((uint64_t)par_machine->nodes * sizeof(uint64_t), NULL);
        note->by_node[node] += fresh;
        note->is_noted = true;
    }
}

static void pour(Notes *from, Notes *into) {
    for (int node = 0; node < par_machine->nodes; node++) {
        into->by_node[node] += from->by_node[node];
        from->by_node[node] = 0;
    }
    from->is_noted = false;
}

static uint64_t take_most(Notes *note) {
    uint64_t most = 0;
    for (int node = 0; node < par_machine->nodes; node++) {
        most = note->by_node[node] > most ? note->by_node[node] : most;
        note->by_node[node] = 0;
    }
    note->is_noted = false;
    return most;
}

uint64_t par_take_simd_operations(bool merges_twins) {
    uint64_t turns = 0;
    for (Notes *note = notes; note < notes + counter_count; note++) {
        if (!note->is_noted)
            continue;
        if (merges_twins && note->has_twin && note[1].is_noted)
            pour(note + 1, note);
        turns += take_most(note);
    }
    return turns;
}
