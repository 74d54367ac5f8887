// Vector loops that read rows of arrays at many offsets, as a stencil in a tile does. Left to
// itself, gcc keeps a pointer for each offset, and runs out of registers. So such a loop counts
// from zero, and reaches each row through one pointer whose origin the C compiler cannot see.
#pragma once

#include "codegen/c_printer.h"

// Declares the pointers, and returns the loop that uses them; or else returns the loop itself.
const Stmt *c_anchor_rows(Printer *p, const Stmt *loop);
