// From the text of a Fortran file to syntax trees. An error costs the statement that holds it.
#pragma once

#include "base/diagnostics.h"
#include "base/names.h"
#include "parser/fortran_ast.h"

// Appends the file's program units. False if an error may have cost a declaration or a construct,
// so that the trees are no good for finding further ones. Files that it includes join `sources`.
bool parse_fortran(Diagnostics *diagnostics, Names *names, const Source *source, Sources *sources,
                   AstUnits *units);
