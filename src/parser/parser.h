// From the text of a file to syntax trees. Common slips are reported and put right, and other
// errors cost the statement or declaration that holds them, so that one run finds many.
#pragma once

#include "base/diagnostics.h"
#include "base/names.h"
#include "parser/ast.h"

// The modules of a file. If there are errors, the trees are still good for finding further ones;
// where they would not be, there are none.
AstModules parse_source(Diagnostics *diagnostics, Names *names, const Source *source);
