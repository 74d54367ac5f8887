// The variables that a recording shows. Their memory is compared with a copy, so a change is seen
// whoever made it: the program, the library, a C function or a message.
#pragma once

#include "interp/machine.h"
#include "interp/recording.h"

typedef struct Watch Watch;
typedef VEC(int) Cells;

// Starts with the user's globals.
Watch *watch_create(const Group *serial, Recording *recording);

// Adds those variables of a group of one that are new.
void watch_bindings(Watch *watch, const Group *one);
// Adds an array that a group of one has reached through a pointer, if its end will be reported.
void watch_referent(Watch *watch, const Group *one, const Expr *deref, Value place);
void watch_release(Watch *watch, Value place);

// The shown cells that a place overlaps. They last until the next call.
Cells watch_cells_at(Watch *watch, Value place);
// These two add the new values to a frame.
void watch_compare_cell(Watch *watch, int cell, Frame *frame);
void watch_compare_all(Watch *watch, Frame *frame);

// Labels the first `most` values from `low` on.
Axis axis_of(Recording *recording, const Type *type, Wide low, Wide length, Wide most);
