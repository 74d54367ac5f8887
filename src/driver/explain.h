// `parc explain`: what lowering did to each FORALL of the source, and why.
#pragma once

#include "lower/report.h"

#include <stdio.h>

void explain_as_text(const Program *program, Report *report, FILE *out);
void explain_as_json(const Program *program, Report *report, FILE *out);
// A Graphviz graph: each FORALL's phases, joined by the dependences that keep them apart.
void explain_as_dot(const Program *program, Report *report, FILE *out);
