// The part of `parc explain` on nets: each net, its parallel parts, and their rounds.
#pragma once

#include "ir/ir.h"

#include <jansson.h>
#include <stdio.h>

// Prints nothing for a program without nets.
void explain_nets_as_text(const Program *program, FILE *out);
// An array with an object for each net.
json_t *explain_nets_as_json(const Program *program);
