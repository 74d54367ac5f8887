// The text of one output field. Each function appends it to a buffer.
#pragma once

#include "runtime/library/fortran/format.h"

// What the control descriptors have set.
typedef struct {
    int32_t scale;
    bool shows_plus, blanks_are_zeros;
} EditModes;

// For I, B, O, Z and G.
void par_io_edit_integer(IoBuffer *field, const Edit *edit, EditModes modes, int64_t x, int kind);
// For F, E, D, ES, EN and G. False if the scale factor leaves no digit, or asks for too many.
bool par_io_edit_real(IoBuffer *field, const Edit *edit, EditModes modes, double x, int kind);

// As list-directed output shows them, without the separator.
void par_io_list_integer(IoBuffer *field, int64_t x, int kind);
void par_io_list_real(IoBuffer *field, double x, int kind);
void par_io_list_complex(IoBuffer *field, double re, double im, int kind);
