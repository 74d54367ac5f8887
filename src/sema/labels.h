// The labels of a CASE statement or of a record's variant part.
#pragma once

#include "sema/types.h"

typedef struct {
    Range range;
    Span span;
} CaseLabel;

typedef struct {
    const Type *type; // of the selector; NULL if that had an error
    VEC(CaseLabel) all;
} LabelSet;

// The labels of one arm, which also join the set.
Ranges check_labels(Checker *c, LabelSet *set, AstElements labels);
void report_repeated_labels(Checker *c, LabelSet *set);
