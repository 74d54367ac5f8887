// The checker of the Fortran notation. It takes the whole program at once, so every call is checked
// against the procedure itself, and it makes the same IR as the checker of the Modula notation.
#pragma once

#include "sema/checker.h"

// Fills the checker's program from the files, or reports errors. Besides its own types the checker
// uses `c` for arithmetic, for the library modules under Fortran, and for the parallel rules.
// False if the files could not even be parsed.
bool translate_fortran(Checker *c, Sources files);
