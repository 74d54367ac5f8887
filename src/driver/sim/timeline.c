// Draws a row for each node, in which time runs to the right. The height of a colour is the share
// that its activity has at that time.
#include "driver/sim/report.h"

#include <math.h>

// In the units of the picture
enum {
    WIDTH = 1100,
    LEFT = 76,
    RIGHT = 40,
    AXIS = 26,
    TALLEST_ROW = 24,
    ALL_ROWS = 768,
    LABEL = 14
};
enum { LEVELS = 8, TICKS = 8 }; // of a row's height; along the axis, at most

typedef struct {
    FILE *out;
    const Experiment *experiment;
    const Tenant *tenant;
    const ParTimeline *timeline;
    double time; // at the right edge
    int columns; // that the run has reached
    int row_height, height;
} Chart;

static double x_of(const Chart *chart, double time) {
    return LEFT + WIDTH * time / chart->time;
}

static int nodes_in(const Chart *chart, int row) {
    int each = chart->timeline->nodes_per_row;
    return (int)wide_min(each, chart->tenant->machine->nodes - row * each);
}

static const char *row_name(const Chart *chart, int row) {
    const Experiment *experiment = chart->experiment;
    int ends[] = {row * chart->timeline->nodes_per_row, 0};
    ends[1] = ends[0] + nodes_in(chart, row) - 1;
    for (size_t k = 0; k < COUNT_OF(ends) && experiment->is_cut; k++)
        ends[k] = par_node_in_whole(experiment->machine, chart->tenant->rectangle, ends[k]);
    return ends[0] == ends[1] ? arena_format(experiment->arena, "n%d", ends[0])
                              : arena_format(experiment->arena, "n%d–%d", ends[0], ends[1]);
}

// The outline of all activities up to one, a column wide and LEVELS high. What rounding leaves
// over goes to the next column, so that even a small share shows now and then.
static void write_outline(const Chart *chart, int row, ParActivity last) {
    const ParTimeline *timeline = chart->timeline;
    double run_time = chart->tenant->results.ledger->figures.time;
    fprintf(chart->out, "<path class=\"%s\" d=\"M0 0", activity_names[last]);
    long level = 0;
    double left_over = 0;
    for (int column = 0; column < chart->columns; column++) {
        double spent = 0;
        for (ParActivity activity = 0; activity <= last; activity++)
            spent += timeline->cells[row * timeline->columns + column][activity];
        double width = fmin(timeline->width, run_time - column * timeline->width);
        double exact = LEVELS * spent / (width * nodes_in(chart, row));
        long wanted = spent > 0 ? lround(fmin(fmax(exact + left_over, 0), LEVELS)) : 0;
        left_over += exact - (double)wanted;
        if (wanted != level)
            fprintf(chart->out, "H%dV%ld", column, wanted);
        level = wanted;
    }
    fprintf(chart->out, "H%.3fV0z\"/>", run_time / timeline->width);
}

static void write_row(const Chart *chart, int row) {
    FILE *out = chart->out;
    const ParTimeline *timeline = chart->timeline;
    ParFigures own = {.time = chart->tenant->results.ledger->figures.time};
    for (int column = 0; column < chart->columns; column++)
        for (ParActivity activity = 0; activity < PAR_ACTIVITIES; activity++)
            own.spent[activity] += timeline->cells[row * timeline->columns + column][activity];
    double height = chart->row_height * (chart->row_height > LEVELS ? 0.85 : 1);
    fprintf(out, "<g class=\"row\" transform=\"translate(%d %.2f) scale(%g %g)\"><title>%s", LEFT,
            row * chart->row_height + height, WIDTH * timeline->width / chart->time,
            -height / LEVELS, row_name(chart, row));
    for (ParActivity activity = 0; activity <= PAR_ACTIVITIES; activity++)
        fprintf(out, "%s %s %.1f%%", activity ? "," : ":", activity_names[activity],
                100 * share_of(&own, nodes_in(chart, row), activity));
    fprintf(out, "</title><rect class=\"waiting\" width=\"%.3f\" height=\"%d\"/>",
            own.time / timeline->width, LEVELS);
    write_outline(chart, row, PAR_COMMUNICATING);
    write_outline(chart, row, PAR_COMPUTING);
    fputs("</g>\n", out);
}

static void write_labels(const Chart *chart) {
    int every = 1;
    while (every * chart->row_height < LABEL)
        every *= 2;
    for (int row = 0; row < chart->timeline->rows; row += every)
        fprintf(chart->out, "<text class=\"node\" x=\"%d\" y=\"%.1f\">%s</text>\n", LEFT - 6,
                (row + 0.45) * chart->row_height, row_name(chart, row));
}

static void write_axis(const Chart *chart) {
    static const struct {
        double size;
        const char *name;
    } units[] = {{1e6, "s"}, {1e3, "ms"}, {1, "µs"}};
    double step = pow(10, floor(log10(chart->time / TICKS)));
    for (int k = 0; chart->time / step > TICKS; k++)
        step *= k == 1 ? 2.5 : 2;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && step < units[unit].size)
        unit++;
    for (int tick = 0; tick * step <= chart->time; tick++) {
        double x = x_of(chart, tick * step);
        fprintf(
            chart->out,
            "<path class=\"tick\" d=\"M%.1f %dv5\"/><text class=\"time\" x=\"%.1f\" y=\"%d\">%g "
            "%s</text>\n",
            x, chart->height, x, chart->height + LABEL, tick * step / units[unit].size,
            units[unit].name);
    }
}

static void write_restarts(const Chart *chart) {
    const ParLedger *ledger = chart->tenant->results.ledger;
    for (uint64_t k = 0; k < ledger->figures.totals[PAR_RESTARTS]; k++) {
        const ParRestart *restart = &ledger->restarts[k];
        double from = x_of(chart, restart->saved);
        fprintf(chart->out,
                "<rect class=\"lost\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"><title>lost because "
                "node %d died</title></rect>\n",
                from, x_of(chart, restart->resumed) - from, chart->height, restart->node);
    }
}

void write_timeline(FILE *out, const Experiment *experiment, const Tenant *tenant) {
    const ParLedger *ledger = tenant->results.ledger;
    const ParTimeline *timeline = &ledger->timeline;
    if (timeline->width == 0) {
        fputs("<p>No node spent any time computing or communicating.</p>\n", out);
        return;
    }
    Chart chart = {out, experiment, tenant, timeline, .time = experiment->figures.time};
    chart.columns = (int)fmin(ceil(ledger->figures.time / timeline->width), timeline->columns);
    chart.row_height = (int)wide_min(ALL_ROWS / timeline->rows, TALLEST_ROW);
    chart.height = chart.row_height * timeline->rows;
    fputs("<p class=\"legend\">", out);
    for (ParActivity activity = 0; activity <= PAR_ACTIVITIES; activity++)
        fprintf(out, "<span class=\"%s\"></span>%s ", activity_names[activity],
                activity_names[activity]);
    if (ledger->figures.totals[PAR_RESTARTS])
        fputs("<span class=\"lost\"></span>lost to a fault", out);
    fprintf(out, "</p>\n<svg class=\"timeline\" viewBox=\"0 -6 %d %d\">\n", LEFT + WIDTH + RIGHT,
            chart.height + AXIS + 6);
    for (int row = 0; row < timeline->rows; row++)
        write_row(&chart, row);
    write_restarts(&chart);
    write_labels(&chart);
    write_axis(&chart);
    fputs("</svg>\n", out);
}
