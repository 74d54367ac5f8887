// Finds and parses the files of a module.
#pragma once

#include "sema/checker.h"

// The unit of the file that the user named.
Unit *load_first_unit(Checker *c, const Source *source);
// The unit that an import names; the same one for every path to its file. Both its parts are NULL
// if they could not be read.
Unit *load_unit(Checker *c, Name name);
