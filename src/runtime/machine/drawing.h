// A picture of a machine, as one <svg> element that needs no style sheet. It can be a file of its
// own or part of a page, where it shrinks to the width that it is given.
#pragma once

#include "runtime/machine/machine.h"

#include <stdio.h>

enum { PAR_MOST_DRAWN_LINKS = 50000 };

// Links show the `messages` that they have carried, and name their `bytes` too when pointed at; a
// caller may fill in both from a run elsewhere. Routes may be NULL. The machine must have at most
// PAR_MOST_DRAWN_LINKS links.
void par_machine_draw(FILE *out, const ParMachine *machine, const ParRoutes *routes);
