// REDUCE and SCAN as compiled code sees them. Reals are combined in the order that the language
// fixes, by blocks of positions; whole numbers exactly, with only the results checked.
#pragma once

#include "runtime/core/process.h"

enum { PAR_BLOCK = 1024 };

// AND and OR are the minimum and maximum of truth values.
typedef enum { PAR_SUM, PAR_PRODUCT, PAR_MINIMUM, PAR_MAXIMUM } ParOperator;

typedef enum {
    PAR_INT64,
    PAR_UINT64,
    PAR_INT32,
    PAR_UINT32,
    PAR_UINT8,
    PAR_BOOLEAN,
    PAR_DOUBLE,
    PAR_FLOAT,
} ParElement;

// How the body fills its ParWork's parts.
typedef enum {
    PAR_SOME,   // a process that contributes stores its element; the rest hold the identity
    PAR_EVERY,  // every process stores its element
    PAR_FOLDED, // all are combined into the first element, which starts as the identity
} ParParts;

typedef struct {
    ParOperator op;
    ParElement element;
    void *target; // one element, or for a scan one for each process
    ParSite site;
    ParParts parts;
    bool is_scan;
    bool is_checked;
} ParCollective;

// Combines among siblings in a list of `count` processes, whose values are the target. Siblings
// stand together and share a family; NULL marks an inactive process. Leaves every family NULL.
void par_combine_families(const ParCollective *collective, void *families, const int64_t *positions,
                          uint64_t count);
