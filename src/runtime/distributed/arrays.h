// Distributed arrays as compiled serial code sees them. Serial code runs on node 0, which borrows
// from the owners what it is about to use, and returns what it has changed before the next phase
// that needs the array. Any address may be passed; one that is in no such array is just returned.
#pragma once

#include "runtime/core/process.h"
#include "runtime/distributed/layout.h"

typedef enum {
    PAR_ZEROED = 1,
    PAR_FOLLOWS = 2, // a temporary: each element goes to the process that first stores it
} ParArrayFlags;

// Without a shape, the first phase that uses the array says what it is.
void *par_open_array(uint64_t bytes, const ParShape *shape, unsigned flags, ParSite site);
// Also takes what par_new gave.
void par_close_array(void *array);

static inline void par_close_array_variable(const void *variable) {
    par_close_array(*(void *const *)variable);
}

// On a pointer variable: closes its array on every way out of the scope.
#define PAR_SCOPED_ARRAY __attribute__((cleanup(par_close_array_variable)))

// Gives a global variable its present value on all hosts.
void par_publish(const void *variable, size_t size);

// ---- Borrowing

typedef enum { PAR_TO_READ = 1, PAR_TO_STORE = 2, PAR_TO_UPDATE = 3 } ParPurpose;

// The bytes stay valid until the next phase, or until many others have been borrowed. Those that
// are only to be stored must all be stored before anything else is borrowed.
void *par_borrow(void *start, int64_t size, int64_t purpose);
// The whole array that an address leads into, and all arrays.
void *par_borrow_array(void *address, int64_t purpose);
void par_borrow_all(void);

enum { PAR_GRANULE_SHIFT = 16, PAR_RECENT_BITS = 8 };

// The numbers of granules that can be used as they are: to read, and to store.
extern uintptr_t par_recent_granules[2][1 << PAR_RECENT_BITS];

static inline uintptr_t *par_recent_granule(uintptr_t granule, bool to_store) {
    return &par_recent_granules[to_store][granule * 0x9E3779B97F4A7C15 >> (64 - PAR_RECENT_BITS)];
}

// par_borrow for a variable that is as aligned as it is large.
static inline void *par_borrow_scalar(void *place, int64_t size, int64_t purpose) {
    uintptr_t granule = (uintptr_t)place >> PAR_GRANULE_SHIFT;
    if (PAR_UNLIKELY(*par_recent_granule(granule, purpose != PAR_TO_READ) != granule))
        par_borrow(place, size, purpose);
    return place;
}
