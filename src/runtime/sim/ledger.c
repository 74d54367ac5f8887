#include "runtime/sim/ledger.h"

#include "runtime/sim/counts.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

ParMachine *par_machine;
ParLedger par_ledger;

static int divide_up(int count, int by) {
    return (count + by - 1) / by;
}

void par_open_ledger(void) {
    par_ledger.link_count = par_machine->link_count;
    ParTimeline *timeline = &par_ledger.timeline;
    timeline->nodes_per_row = divide_up(par_machine->nodes, PAR_TIMELINE_ROWS);
    timeline->rows = divide_up(par_machine->nodes, timeline->nodes_per_row);
    timeline->columns = PAR_TIMELINE_COLUMNS;
    while (timeline->rows * timeline->columns > PAR_TIMELINE_CELLS)
        timeline->columns /= 2;
}

// ---- The timeline

static void double_width(ParTimeline *timeline) {
    for (int row = 0; row < timeline->rows; row++) {
        double(*cells)[PAR_ACTIVITIES] = &timeline->cells[row * timeline->columns];
        int half = timeline->columns / 2;
        for (int column = 0; column < half; column++)
            for (int k = 0; k < PAR_ACTIVITIES; k++)
                cells[column][k] = cells[2 * column][k] + cells[2 * column + 1][k];
        memset(cells + half, 0, (size_t)half * sizeof *cells);
    }
    timeline->width *= 2;
}

void par_spend(int node, ParActivity activity, double from, double until) {
    if (until <= from)
        return;
    par_ledger.figures.spent[activity] += until - from;
    ParTimeline *timeline = &par_ledger.timeline;
    if (timeline->width == 0)
        timeline->width = fmax(ldexp(1, ilogb(until)) / timeline->columns, DBL_MIN);
    while (until > timeline->width * timeline->columns)
        double_width(timeline);
    double(*cells)[PAR_ACTIVITIES] =
        &timeline->cells[node / timeline->nodes_per_row * timeline->columns];
    for (int column = (int)(from / timeline->width); from < until; column++) {
        double end = (column + 1) * timeline->width; // exact, as the width is a power of two
        cells[column][activity] += (end < until ? end : until) - from;
        from = end;
    }
}

// ---- Sites

// Programs go round loops, so the search starts where the last one ended.
ParSiteCost *par_site_cost(ParSite site) {
    static ParSiteCost unlisted;
    static int latest;
    site = site ? site : par_self.library_call;
    int count = par_ledger.site_count;
    for (int tried = 0; tried < count; tried++, latest = (latest + 1) % count)
        if (par_ledger.sites[latest].site == site)
            return &par_ledger.sites[latest];
    if (!site || count == PAR_MOST_SITES)
        return &unlisted;
    latest = par_ledger.site_count++;
    par_ledger.sites[latest].site = site;
    return &par_ledger.sites[latest];
}

bool par_write_results(int descriptor) {
    FILE *out = fdopen(descriptor, "w");
    if (!out)
        return false;
    const uint64_t *counters = par_counters(&par_ledger.counter_count);
    fwrite(&par_ledger, sizeof par_ledger, 1, out);
    fwrite(par_machine->links, sizeof(ParMachineLink), (size_t)par_machine->link_count, out);
    fwrite(counters, sizeof *counters, (size_t)par_ledger.counter_count, out);
    for (int k = 0; k < par_ledger.site_count; k++)
        fwrite(par_ledger.sites[k].site, strlen(par_ledger.sites[k].site) + 1, 1, out);
    return !ferror(out) && fclose(out) == 0;
}
