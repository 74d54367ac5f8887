#include "driver/bench/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *measurement_text(const Bench *bench, double time) {
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    if (bench->measure || time == 0)
        return arena_format(bench->arena, time < 1e4 ? "%.4g" : "%.0f", time);
    size_t unit = 0;
    for (; time < 0.99995 && unit + 1 < COUNT_OF(units); unit++)
        time *= 1000;
    return arena_format(bench->arena, time < 1e4 ? "%.4g %s" : "%.0f %s", time, units[unit]);
}

const char *method_text(const Bench *bench) {
    Arena *arena = bench->arena;
    const char *what =
        bench->measure ? arena_format(arena, "The program's own '%s'", bench->measure) : "Time";
    if (bench->platforms.items[0].machine)
        return arena_format(arena, "%s in one simulated run.", what);
    return arena_format(arena, "%s in %s, after %" PRId64 " to warm up%s.", what,
                        counted(arena, bench->repeats, "run"), bench->warmups,
                        LAST(bench->platforms).machine ? "; a simulation runs once" : "");
}

const char *trouble_text(const Bench *bench, const Case *one) {
    const char *name = case_name(bench, one);
    return one->failure
               ? arena_format(bench->arena, "%s failed: %s", name, one->failure)
               : arena_format(bench->arena, "the output of %s differs from %s", name, one->dissent);
}

// ---- Cells

static const char *number_cell(const Bench *bench, const char *form, double value) {
    return isnan(value) ? "" : arena_format(bench->arena, form, value);
}

static const char *count_cell(const Bench *bench, const Case *one, ParTotal total) {
    bool has_it = one->platform->machine && !isnan(one->figures.median);
    return has_it ? arena_format(bench->arena, "%" PRIu64, one->counted.totals[total]) : "";
}

static const char *remark(const Case *one) {
    return one->failure ? "failed" : one->dissent ? "output differs" : "";
}

static void add_row(const Bench *bench, const Case *one, Table *table) {
    const Figures *figures = &one->figures;
    const struct {
        const char *heading;
        bool is_number;
        const char *text;
    } cells[] = {
        {"program", false, bench->sides.count > 1 ? one->side->label : ""},
        {"constants", false, setting_text(bench, one->values)},
        {"on", false, one->platform->name},
        {"median", true, isnan(figures->median) ? "" : measurement_text(bench, figures->median)},
        {"spread", true,
         one->times.count > 1 ? number_cell(bench, "%.1f%%", 100 * figures->spread) : ""},
        {"speed-up", true, number_cell(bench, "%.2f", figures->speed_up)},
        {"efficiency", true, number_cell(bench, "%.0f%%", 100 * figures->efficiency)},
        {"serial share", true, number_cell(bench, "%.1f%%", 100 * figures->serial_share)},
        {"relative", true, number_cell(bench, "%.2f", figures->relative)},
        {"rounds", true, count_cell(bench, one, PAR_ROUNDS)},
        {"messages", true, count_cell(bench, one, PAR_MESSAGES)},
        {"remark", false, remark(one)},
    };
    for (size_t k = 0; k < COUNT_OF(cells); k++) {
        if (k == table->count)
            PUSH(bench->arena, table, (Column){cells[k].heading, cells[k].is_number, {0}});
        PUSH(bench->arena, &table->items[k].cells, cells[k].text);
    }
}

// ---- Columns

// In characters
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static int widest(Words cells) {
    int width = 0;
    FOR_EACH (cell, cells)
        width = width_of(*cell) > width ? width_of(*cell) : width;
    return width;
}

Table table_of(const Bench *bench) {
    Table all = {0};
    FOR_EACH (one, bench->cases)
        add_row(bench, one, &all);
    Table table = {0};
    FOR_EACH (column, all)
        if (widest(column->cells) > 0)
            PUSH(bench->arena, &table, *column);
    return table;
}

// Blanks are held back until something follows them. Row 0 has the headings.
static void print_row(Table table, size_t row, FILE *out) {
    int blanks = 0;
    FOR_EACH (column, table) {
        const char *text = row ? column->cells.items[row - 1] : column->heading;
        int width = widest(column->cells);
        int padding = (width > width_of(column->heading) ? width : width_of(column->heading)) -
                      width_of(text);
        blanks += column->is_number ? padding : 0;
        if (*text) {
            fprintf(out, "%*s%s", blanks, "", text);
            blanks = 0;
        }
        blanks += 2 + (column->is_number ? 0 : padding);
    }
    fputc('\n', out);
}

void print_table(Table table, FILE *out) {
    for (size_t row = 0; row <= table.items[0].cells.count; row++)
        print_row(table, row, out);
}
