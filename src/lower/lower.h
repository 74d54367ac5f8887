// The passes, from checked IR to IR that the C printer can print as it stands.
#pragma once

#include "lower/report.h"

typedef struct {
    bool keep_barriers; // --no-elim
    bool unchecked;
    // Called after each pass, if it is not NULL.
    void (*after_pass)(const Program *program, const char *pass);
} LowerOptions;

// Leaves no IN SYNC, no REDUCE or SCAN, no nested procedure and no EXPR_AGGREGATE. What is left
// can be written in the Modula notation.
void lower_to_async(Program *program, const LowerOptions *options, Report *report);

// Goes on from there, and fills in every Plan field. Afterwards:
// - only what `main` can reach is left;
// - the order in which C evaluates operands cannot change a result;
// - a call with an aggregate result is the whole value of an assignment to a local variable that
//   the call cannot reach;
// - an aggregate value parameter may be passed by address, as any copy it needs is in the body;
// - the bounds of a FORALL, and the end of a FOR, are numbers or variables that the body leaves
//   alone, so they may be evaluated again.
void lower_for_c(Program *program, const LowerOptions *options, Report *report);
