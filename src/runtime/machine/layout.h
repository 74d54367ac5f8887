// Where a machine's places and links are in its picture, in pixels. A switched network is drawn
// from left to right, so each of its nodes appears twice: as a sender and as a receiver.
#pragma once

#include "runtime/machine/kind.h"

typedef struct {
    ParPosition start, bend, end; // a quadratic curve
} ParCurve;

typedef struct {
    double width, height;
    double radius; // of a node
    double switch_width, switch_height;
    double receiver_shift; // from a sender to its second appearance
    ParPosition *places;
    ParPosition *outwards; // for each router: a direction in which there is room, or 0
    ParCurve *links;
} ParLayout;

ParLayout par_lay_out(const ParMachine *machine);
// The same curve, further to its right.
ParCurve par_curve_beside(ParCurve curve, double gap);
void par_layout_free(ParLayout *layout);
