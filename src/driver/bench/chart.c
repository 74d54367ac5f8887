#include "driver/bench/chart.h"

#include "driver/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 320, LEFT = 62, RIGHT = 18, TOP = 12, BOTTOM = 46 };
enum { COLOURS = 8, MOST_TICKS = 8, CHARACTER_WIDTH = 7, LOGARITHMIC_RANGE = 16 };

typedef struct {
    double low, high;
    bool is_logarithmic;
    double start, end; // in the picture
} Axis;

// ---- Axes

static double place_on(const Axis *axis, double value) {
    double share = axis->is_logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                        : (value - axis->low) / (axis->high - axis->low);
    return axis->start + share * (axis->end - axis->start);
}

static void widen(Axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

// The least of 1, 2, 5, 10, 20, ... and their tenths that is not below the value.
static double round_up(double value) {
    double power = pow(10, floor(log10(value)));
    double digit = value / power;
    return power * (digit <= 1.001 ? 1 : digit <= 2.001 ? 2 : digit <= 5.001 ? 5 : 10);
}

static double step_of(const Axis *linear) {
    return round_up(linear->high / MOST_TICKS);
}

// A linear y axis starts at 0, so that heights can be compared.
static void fit_axes(const Chart *chart, Axis *x, Axis *y) {
    *x = (Axis){INFINITY, -INFINITY, false, LEFT + 10, WIDTH - RIGHT - 10};
    *y = (Axis){INFINITY, -INFINITY, false, HEIGHT - BOTTOM, TOP};
    FOR_EACH (line, chart->lines)
        FOR_EACH (point, line->points) {
            widen(x, point->x);
            widen(y, point->low);
            widen(y, point->high);
        }
    x->is_logarithmic = x->low > 0 && x->high >= LOGARITHMIC_RANGE * x->low;
    y->is_logarithmic = y->low > 0 && y->high >= LOGARITHMIC_RANGE * y->low;
    if (y->is_logarithmic) {
        y->low /= 1.25;
        y->high *= 1.25;
    } else {
        y->low = 0;
        y->high = y->high > 0 ? y->high : 1;
        y->high = step_of(y) * ceil(y->high / step_of(y));
    }
}

static void write_y_tick(FILE *out, const Axis *y, double value) {
    double at = place_on(y, value);
    fprintf(
        out,
        "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text class=\"y\" x=\"%d\" y=\"%.1f\">%g</text>\n",
        LEFT, at, WIDTH - RIGHT, LEFT - 6, at + 4, value);
}

static void write_y_ticks(FILE *out, const Axis *y) {
    if (!y->is_logarithmic) {
        for (int k = 0; k <= lround(y->high / step_of(y)); k++)
            write_y_tick(out, y, k * step_of(y));
        return;
    }
    bool has_room = y->high / y->low < 1000;
    for (double value = round_up(y->low); value <= y->high; value = round_up(value * 1.5))
        if (has_room || fabs(remainder(log10(value), 1)) < 0.01)
            write_y_tick(out, y, value);
}

// The least x of any point beyond a value.
static double next_x(const Chart *chart, double after) {
    double next = INFINITY;
    FOR_EACH (line, chart->lines)
        FOR_EACH (point, line->points)
            next = point->x > after ? fmin(next, point->x) : next;
    return next;
}

// At the values that were measured, as far as there is room.
static void write_x_ticks(FILE *out, const Chart *chart, const Axis *x) {
    double free_from = 0;
    for (double value = x->low; isfinite(value); value = next_x(chart, value)) {
        char text[32];
        double reach = snprintf(text, sizeof text, "%.8g", value) * CHARACTER_WIDTH / 2.0 + 2;
        double at = place_on(x, value);
        if (at - reach < free_from)
            continue;
        free_from = at + reach;
        fprintf(out,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\">%s</text>\n", at,
                TOP, HEIGHT - BOTTOM + 4, at, HEIGHT - BOTTOM + 18, text);
    }
}

static void write_axis_names(FILE *out, const Chart *chart) {
    fprintf(out, "<text x=\"%d\" y=\"%d\">", (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 8);
    write_markup(out, chart->x_name);
    fprintf(out, "</text><text transform=\"rotate(-90)\" x=\"%d\" y=\"13\">",
            -(TOP + HEIGHT - BOTTOM) / 2);
    write_markup(out, chart->y_name);
    fprintf(out, "</text><path class=\"axis\" d=\"M%d %dV%dH%d\"/>\n", LEFT, TOP, HEIGHT - BOTTOM,
            WIDTH - RIGHT);
}

// ---- Lines

static void write_class(FILE *out, const Line *line, size_t number) {
    if (line->is_ideal)
        fputs("class=\"ideal\"", out);
    else
        fprintf(out, "class=\"line c%zu%s\"", number % COLOURS,
                number / COLOURS % 2 ? " dashed" : "");
}

static int by_x(const void *left, const void *right) {
    double a = ((const Point *)left)->x;
    double b = ((const Point *)right)->x;
    return (a > b) - (a < b);
}

static void write_line(FILE *out, Line *line, size_t number, const Axis *x, const Axis *y) {
    qsort(line->points.items, line->points.count, sizeof(Point), by_x);
    fputs("<g ", out);
    write_class(out, line, number);
    fputs("><polyline points=\"", out);
    FOR_EACH (point, line->points)
        fprintf(out, "%.1f,%.1f ", place_on(x, point->x), place_on(y, point->y));
    fputs("\"/>\n", out);
    for (size_t k = 0; k < line->points.count && !line->is_ideal; k++) {
        const Point *point = &line->points.items[k];
        double at = place_on(x, point->x);
        fprintf(out,
                "<path d=\"M%.1f %.1fV%.1f\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>",
                at, place_on(y, point->low), place_on(y, point->high), at, place_on(y, point->y));
        write_markup(out, point->tip);
        fputs("</title></circle>\n", out);
    }
    fputs("</g>\n", out);
}

static void write_legend(FILE *out, const Chart *chart) {
    fputs("<ul>", out);
    for (size_t k = 0; k < chart->lines.count; k++) {
        fputs("<li ", out);
        write_class(out, &chart->lines.items[k], k);
        fputc('>', out);
        write_markup(out, chart->lines.items[k].label);
        fputs("</li>", out);
    }
    fputs("</ul>", out);
}

void write_chart(FILE *out, Chart *chart) {
    Axis x;
    Axis y;
    fit_axes(chart, &x, &y);
    if (x.low >= x.high) // there is nothing to join
        return;
    fputs("<figure><figcaption>", out);
    write_markup(out, chart->title);
    fprintf(out, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\">\n", WIDTH, HEIGHT);
    write_y_ticks(out, &y);
    write_x_ticks(out, chart, &x);
    write_axis_names(out, chart);
    for (size_t k = 0; k < chart->lines.count; k++)
        write_line(out, &chart->lines.items[k], k, &x, &y);
    fputs("</svg>\n", out);
    write_legend(out, chart);
    fputs("</figure>\n", out);
}
