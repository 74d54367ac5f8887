// Boxes of cells in up to three dimensions, and copies between memory that holds them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Fewer dimensions are the last ones, after some of extent 1. Cells of a row follow each other.
enum { PAR_RANK = 3, PAR_ROW = PAR_RANK - 1 };

typedef struct {
    int64_t low[PAR_RANK], high[PAR_RANK];
} ParBox;

// Cells laid out in a box or, without one, packed in the order in which they are copied.
typedef struct {
    char *memory; // of packed cells: the next one
    int64_t size; // of a cell
    const ParBox *box;
    const int64_t *periods; // where one is not 0, positions wrap round to [0..period-1]
} ParCells;

static inline int64_t par_smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t par_larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t par_extent(const ParBox *box, int dimension) {
    return par_larger(box->high[dimension] - box->low[dimension] + 1, 0);
}

bool par_encloses(const ParBox *outer, const ParBox *inner);
// Copies the cells of a box, but for those in the hole, which may be NULL. If the sizes differ, one
// is 1, and the cells are whole numbers that fit it.
void par_copy_cells(ParCells *to, ParCells *from, ParBox box, const ParBox *hole);
// Whether all the whole numbers in a box lie in [0..top], where top + 1 is a power of two.
bool par_cells_are_small(const ParCells *cells, ParBox box, int64_t top);
