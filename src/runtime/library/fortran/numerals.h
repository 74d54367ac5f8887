// The value of one input field, whose blanks are ignored unless the modes make them zeros.
// Each function is false if the text is no value of its type.
#pragma once

#include "runtime/library/fortran/fields.h"

typedef struct {
    const char *bytes;
    size_t length;
} IoText;

// It must fit the kind. In any base but 10, the digits are a pattern of bits.
bool par_io_scan_integer(IoText text, EditModes modes, unsigned base, int kind, int64_t *value);
// Without a point, the last `places` digits are the fraction. The value is rounded to the kind.
bool par_io_scan_real(IoText text, EditModes modes, int places, int kind, double *value);
bool par_io_scan_logical(IoText text, int64_t *value);
