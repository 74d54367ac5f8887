// A parallel part places its own nodes. Every host runs it, on a copy of the serial data that it
// reads.
#include "lower/distribute/plan.h"

const char *plan_part(Lowering *lowering, Stmt *forall) {
    (void)lowering;
    (void)forall;
    return "it is a parallel part";
}
