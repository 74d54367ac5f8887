// A line chart as SVG, with its legend. bench.css has the colours.
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double x, y;
    double low, high; // of the whisker
    const char *tip;
} Point;

typedef struct {
    const char *label;
    VEC(Point) points;
    bool is_ideal; // drawn as a faint line
} Line;

typedef struct {
    const char *title, *x_name, *y_name;
    VEC(Line) lines;
} Chart;

// Joins the points in the order of x, and writes nothing if all have the same. An axis over a wide
// range is logarithmic.
void write_chart(FILE *out, Chart *chart);
