// A fuzzy barrier on a line of 16 nodes with tau = 1. Node 0 enters at 100, and the others at 0.
// Prints how long anybody waits: with no work between entering and leaving, with work until 200,
// and with no work if node 0 has withdrawn.
#include "runtime/machine/machine.h"

#include <stdio.h>

enum { NODES = 16 };

static double longest_wait(double first_enters, double work_ends) {
    ParRefusal refusal;
    ParMachine *machine = par_machine_open("line:16,tau=1", &refusal);
    double entered[NODES] = {first_enters};
    double ready[NODES];
    double left[NODES];
    for (int node = 0; node < NODES; node++)
        ready[node] = work_ends > entered[node] ? work_ends : entered[node];
    par_machine_fuzzy_barrier(machine, entered, ready, left);
    par_machine_close(machine);
    double longest = 0;
    for (int node = 0; node < NODES; node++)
        longest = left[node] - ready[node] > longest ? left[node] - ready[node] : longest;
    return longest;
}

int main(void) {
    printf("%g %g %g\n", longest_wait(100, 0), longest_wait(100, 200),
           longest_wait(PAR_WITHDRAWN, 0));
}
