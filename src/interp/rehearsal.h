// Other schedules, for --races.
//
// Without semaphores, one run shows every race. With them, which SIGNAL a WAIT follows depends on
// the schedule, and a lock can put two accesses in order by luck. So a FORALL that may wait is
// first rehearsed under several other schedules, each in a copy of the interpreter (a child process
// of the system) that prints nothing but the races it finds. A race in a rehearsal is a race of a
// real run.
#pragma once

#include "interp/machine.h"

// A zeroed record has seen no FORALL.
typedef struct {
    Map foralls;
} Rehearsals;

// Returns in each copy, with machine->rehearsal set, and then in the original, once they have
// ended. The result says whether the FORALL may wait.
bool rehearse(Rehearsals *rehearsals, Machine *machine, const Stmt *forall);
_Noreturn void rehearsal_end(void);

// The choices of a rehearsal's schedule: which of `count` processes is the n-th to start; whether
// to start one rather than go on with one; whether to give up the turn at a semaphore.
size_t rehearsal_nth(const Machine *machine, size_t n, size_t count);
bool rehearsal_starts_first(Machine *machine);
bool rehearsal_yields(Machine *machine);

// Whether a C function is to be called. One that only prints is not, and one whose effect could
// be seen outside, or whose result is unknown without that, ends the rehearsal.
bool rehearsal_allows(Machine *machine, const Proc *function);
