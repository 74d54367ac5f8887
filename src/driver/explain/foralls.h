// `parc explain`: what lowering did to each FORALL of the source, and why.
#pragma once

#include "driver/explain/owners.h"
#include "lower/report.h"

#include <stdio.h>

void explain_as_text(const Program *program, Report *report, FILE *out);
json_t *explain_as_json(const Program *program, Report *report, const Ownership *ownership);
// A Graphviz graph: each FORALL's phases, joined by the dependences that keep them apart.
void explain_as_dot(const Program *program, Report *report, FILE *out);

// The text under one FORALL's heading. A point is indented by two blanks, and its details by four.
void explain_forall(const Program *program, const ForallReport *entry, FILE *out);
const char *reason_name(ReasonKind kind);
