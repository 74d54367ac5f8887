// Which notation a file is written in, from its extension and its first words.
#pragma once

#include "base/diagnostics.h"

// The Fortran notation has three source forms.
typedef enum {
    NOTATION_MODULA,
    NOTATION_FIXED_FORM,
    NOTATION_FREE_FORM,
    NOTATION_PAR_FORM
} Notation;

Notation source_notation(const Source *source);
// Whether the name has the extension of either notation.
bool names_source(const char *path);
// Whether a file of this name can be in the Fortran notation.
bool may_name_fortran(const char *path);
// Reports a file that is empty, or is no text.
bool source_is_text(Diagnostics *diagnostics, const Source *source);
