// The page of `parc sim --report`. Its size depends on the machine and the source, not on the run.
#pragma once

#include "driver/sim/summary.h"

// Each of these writes one part of the page, for a complete experiment.
void write_timeline(FILE *out, const Experiment *experiment, const Tenant *tenant);
void write_listing(FILE *out, const Tenant *tenant);

Status deliver_report(const Experiment *experiment, const char *path);
