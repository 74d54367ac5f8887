// The page of `parc bench --report`: a chart for each thing that varies, the table, and the
// conditions. It needs no script.
#include "driver/bench/chart.h"
#include "driver/bench/table.h"
#include "driver/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_IN_ONE_CHART = 4 };

typedef enum { PLOT_TIME, PLOT_SPEED_UP, PLOT_EFFICIENCY } Quantity;

// Simulated times are of another world than the host's, so the two share no chart.
typedef struct {
    Quantity quantity;
    const Sweep *along; // NULL for the number of processors
    bool is_simulated;
} Plot;

typedef VEC(Chart) Charts;

// ---- Points

// NAN unless the constant has a number as its value.
static double x_of(const Bench *bench, Plot plot, const Case *one) {
    if (!plot.along)
        return one->platform->processors;
    const char *text = one->written.items[plot.along - bench->sweeps.items];
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;
    return end && end != text && !*end ? value : NAN;
}

static Point point_of(const Bench *bench, Plot plot, const Case *one) {
    const Figures *figures = &one->figures;
    Point point = {x_of(bench, plot, one), figures->median, figures->least, figures->most, NULL};
    if (plot.quantity != PLOT_TIME)
        point.y = point.low = point.high =
            plot.quantity == PLOT_SPEED_UP ? figures->speed_up : 100 * figures->efficiency;
    const char *value = plot.quantity == PLOT_TIME ? measurement_text(bench, point.y)
                                                   : arena_format(bench->arena, "%.3g", point.y);
    point.tip = arena_format(bench->arena, "%s: %s", case_name(bench, one), value);
    return point;
}

// The constants that vary, but not along the axis.
static const char *other_constants(const Bench *bench, Plot plot, const Case *one) {
    Words values = {0};
    for (size_t k = 0; k < bench->sweeps.count; k++) {
        const Sweep *sweep = &bench->sweeps.items[k];
        bool varies = sweep != plot.along && sweep->values.count > 1;
        PUSH(bench->arena, &values, varies ? one->written.items[k] : NULL);
    }
    return setting_text(bench, values);
}

static Line *line_in(Arena *arena, Charts *charts, const char *title, const char *label) {
    size_t k = 0;
    while (k < charts->count && strcmp(charts->items[k].title, title) != 0)
        k++;
    if (k == charts->count)
        PUSH(arena, charts, (Chart){.title = title});
    Chart *chart = &charts->items[k];
    FOR_EACH (line, chart->lines)
        if (strcmp(line->label, label) == 0)
            return line;
    PUSH(arena, &chart->lines, (Line){.label = label});
    return &LAST(chart->lines);
}

// A line is one side on one family of platforms. What else varies makes more lines, or more charts.
static Charts gather(const Bench *bench, Plot plot, bool in_one) {
    Arena *arena = bench->arena;
    Charts charts = {0};
    FOR_EACH (one, bench->cases) {
        const Platform *platform = one->platform;
        if (isnan(one->figures.median) || (platform->machine != NULL) != plot.is_simulated)
            continue;
        Point point = point_of(bench, plot, one);
        if (!isfinite(point.x) || !isfinite(point.y))
            continue;
        const char *rest = other_constants(bench, plot, one);
        const char *where = plot.along && in_one ? platform->name : platform->family;
        if (plot.along && !in_one)
            rest = joined(arena, rest, ", ", arena_format(arena, "p=%d", platform->processors));
        const char *who = joined(arena, one->side->label, ", ", where);
        Line *line = in_one ? line_in(arena, &charts, "", joined(arena, who, ", ", rest))
                            : line_in(arena, &charts, rest, who);
        PUSH(arena, &line->points, point);
    }
    return charts;
}

// ---- Charts

// From the fewest processors, where every speed-up is 1.
static void add_ideal(Arena *arena, Chart *chart) {
    Line ideal = {.label = "ideal", .is_ideal = true};
    double fewest = INFINITY;
    FOR_EACH (line, chart->lines)
        FOR_EACH (point, line->points) {
            fewest = fmin(fewest, point->x);
            PUSH(arena, &ideal.points, *point);
        }
    FOR_EACH (point, ideal.points)
        point->y = point->low = point->high = point->x / fewest;
    PUSH(arena, &chart->lines, ideal);
}

// Changes seconds into the unit that suits the chart, and gives its name.
static const char *rescale(Chart *chart) {
    double longest = 0;
    FOR_EACH (line, chart->lines)
        FOR_EACH (point, line->points)
            longest = fmax(longest, point->high);
    double factor = longest >= 10 ? 1 : longest >= 0.01 ? 1e3 : 1e6;
    FOR_EACH (line, chart->lines)
        FOR_EACH (point, line->points)
            *point = (Point){point->x, point->y * factor, point->low * factor, point->high * factor,
                             point->tip};
    return factor == 1 ? "s" : factor == 1e3 ? "ms" : "µs";
}

static void write_plot(FILE *out, const Bench *bench, Plot plot) {
    static const char *const titles[] = {
        [PLOT_TIME] = "Time", [PLOT_SPEED_UP] = "Speed-up", [PLOT_EFFICIENCY] = "Efficiency"};
    Arena *arena = bench->arena;
    Charts charts = gather(bench, plot, true);
    Charts apart = gather(bench, plot, false);
    if (charts.count && charts.items[0].lines.count > LINES_IN_ONE_CHART &&
        apart.items[0].lines.count > 1)
        charts = apart;
    FOR_EACH (chart, charts) {
        chart->x_name = plot.along ? plot.along->name : plot.is_simulated ? "nodes" : "processors";
        chart->y_name = plot.quantity == PLOT_SPEED_UP     ? "speed-up"
                        : plot.quantity == PLOT_EFFICIENCY ? "efficiency (%)"
                        : bench->measure                   ? bench->measure
                                         : arena_format(arena, "time (%s)", rescale(chart));
        const char *title = arena_format(arena, "%s against %s%s", titles[plot.quantity],
                                         chart->x_name, plot.is_simulated ? ", simulated" : "");
        chart->title = joined(arena, title, ", ", chart->title);
        if (plot.quantity == PLOT_SPEED_UP)
            add_ideal(arena, chart);
        write_chart(out, chart);
    }
}

static void write_plots(FILE *out, const Bench *bench) {
    fputs("<div class=\"charts\">\n", out);
    for (int is_simulated = 0; is_simulated <= 1; is_simulated++) {
        for (Quantity quantity = PLOT_TIME; quantity <= PLOT_EFFICIENCY; quantity++)
            write_plot(out, bench, (Plot){quantity, NULL, is_simulated});
        FOR_EACH (sweep, bench->sweeps)
            write_plot(out, bench, (Plot){PLOT_TIME, sweep, is_simulated});
    }
    fputs("</div>\n", out);
}

// ---- Tables

// Its length is the median, against the longest of its kind with the same constants.
static void write_bar(FILE *out, const Bench *bench, const Case *one) {
    double longest = 0;
    FOR_EACH (other, bench->cases)
        if (other->combination == one->combination &&
            !other->platform->machine == !one->platform->machine)
            longest = fmax(longest, other->figures.median);
    double share = one->figures.median / longest;
    fprintf(out,
            "<td><svg class=\"bar\" width=\"160\" height=\"10\"><rect width=\"%.1f%%\" "
            "height=\"10\"/></svg></td>",
            isnan(share) ? 0 : 100 * share);
}

static void write_results(FILE *out, const Bench *bench) {
    Table table = table_of(bench);
    fputs("<h2>Results</h2>\n<table id=\"results\">\n<tr>", out);
    FOR_EACH (column, table)
        write_element(out, column->is_number ? "th class=\"number\"" : "th", column->heading);
    fputs("<th></th></tr>\n", out);
    for (size_t k = 0; k < bench->cases.count; k++) {
        const Case *one = &bench->cases.items[k];
        fputs(one->failure || one->dissent ? "<tr class=\"wrong\">" : "<tr>", out);
        FOR_EACH (column, table)
            write_element(out, column->is_number ? "td class=\"number\"" : "td",
                          column->cells.items[k]);
        write_bar(out, bench, one);
        fputs("</tr>\n", out);
    }
    fputs("</table>\n<p class=\"faint\">", out);
    write_markup(out, method_text(bench));
    fputs(" A whisker reaches from the fastest run to the slowest.</p>\n", out);
    FOR_EACH (one, bench->cases)
        if (one->failure || one->dissent)
            write_element(out, "pre", trouble_text(bench, one));
}

static void write_conditions(FILE *out, const Bench *bench, json_t *conditions) {
    fputs("<h2>Conditions</h2>\n<table>\n", out);
    const char *name;
    json_t *value;
    json_object_foreach(conditions, name, value) {
        fputs("<tr>", out);
        write_element(out, "th", name);
        write_element(out, "td",
                      json_is_string(value)
                          ? json_string_value(value)
                          : arena_format(bench->arena, "%lld", json_integer_value(value)));
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

Status deliver_bench_report(const Bench *bench, json_t *conditions, const char *path) {
    const char *title = "";
    FOR_EACH (side, bench->sides)
        if (!strstr(title, basename(side->file)))
            title = joined(bench->arena, title, ", ", basename(side->file));
    title = arena_format(bench->arena, "Benchmark of %s", title);
    Draft draft;
    FILE *out = draft_open(&draft);
    write_element(out, "h1", title);
    write_plots(out, bench);
    write_results(out, bench);
    write_conditions(out, bench, conditions);
    const char *body = draft_close(bench->arena, &draft).data;
    return deliver_page(bench->compilation, path, (Page){"bench", title, .body = body});
}
