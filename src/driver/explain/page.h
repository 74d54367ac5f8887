// The page of `parc explain --report`: source, lowered program and C, linked line to line, with
// each FORALL's dependence graph and barriers. pages/explain.js draws it.
#pragma once

#include "driver/compilation.h"
#include "driver/explain/owners.h"

// Takes the program as it was checked, and lowers it.
Status deliver_explain_page(Compilation *c, const Ownership *ownership, const char *path);
