// Which notation a file is written in, from its extension and its first words.
#pragma once

#include "base/source.h"

typedef enum { NOTATION_MODULA, NOTATION_FORTRAN } Notation;

Notation source_notation(const Source *source);
