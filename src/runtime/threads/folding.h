// The arithmetic of REDUCE and SCAN, on one block of elements at a time.
#pragma once

#include "runtime/threads/collective.h"

enum { PAR_LANES = 32 };

// A partial result. A whole product that is too large stays too large until a zero comes.
typedef union {
    ParWide whole;
    double real; // also holds a float
} ParPartial;

size_t par_element_size(const ParCollective *collective);
bool par_combines_reals(const ParCollective *collective);

ParPartial par_identity(const ParCollective *collective);
ParPartial par_join(const ParCollective *collective, ParPartial left, ParPartial right);

ParPartial par_load(const ParCollective *collective, const void *element);
// Stops the program if a checked result does not fit.
void par_store(const ParCollective *collective, void *element, ParPartial result);

void par_fill_identity(const ParCollective *collective, void *elements, size_t count);
// The combination of up to a block of elements, in the order of REDUCE.
ParPartial par_fold(const ParCollective *collective, const void *elements, size_t count);

// The two passes of a SCAN. The first takes any number of blocks, and gives the total of each. The
// second turns one block's elements into results, given the combination of all earlier blocks.
void par_start_scan(const ParCollective *collective, void *elements, size_t count,
                    ParPartial *totals);
void par_finish_scan(const ParCollective *collective, void *elements, size_t count,
                     ParPartial carry);
