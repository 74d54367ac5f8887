// Turns facts about whole-number expressions into a question for the solver.
//
// A question may concern two runs of the code, its two sides. They share the region's invariants,
// and each has its own indices. What is not affine becomes an unknown, so "impossible" is always
// true, and "possible" may be caution.
#pragma once

#include "lower/analysis/region.h"

typedef struct Question Question;

// The loops in `shared` are at the same iteration on both sides. If the sides are `simultaneous`,
// they also agree in whatever is not private.
Question *question_begin(const Region *region, const Scope *shared, bool simultaneous);

// Side 0's `left - left_base` is side 1's `right - right_base`. The bases may be NULL.
void assume_equal(Question *question, const Expr *left, const Expr *left_base, const Expr *right,
                  const Expr *right_base);
// The sides differ in at least one of the indices, or agree in all of them.
void assume_different(Question *question, Vars indices);
void assume_same(Question *question, Vars indices);
// On side 0, the value is below `low` or above `high`. False if that is too vague to be refuted.
bool assume_outside(Question *question, const Expr *value, const Expr *low, const Expr *high);
// The side has got to this point: its indices are in range, and its conditions hold.
void assume_reached(Question *question, int side, const Scope *scope);

// Whether the assumptions may all hold. Ends the question.
bool question_is_possible(Question *question);
