// The results as rows of text, for the terminal and for the page.
#pragma once

#include "driver/bench/bench.h"

typedef struct {
    const char *heading;
    bool is_number;
    Words cells; // one for each case
} Column;

typedef VEC(Column) Table;

// Leaves out the columns that have nothing to say.
Table table_of(const Bench *bench);
void print_table(Table table, FILE *out);

// Such as "12.3 ms", or a bare number if the program measures for itself.
const char *measurement_text(const Bench *bench, double time);
// A sentence on where the figures come from.
const char *method_text(const Bench *bench);
// Of a case that has failed, or whose output differs.
const char *trouble_text(const Bench *bench, const Case *one);
