// Shows the user's sources, with what each line has computed and sent.
#include "driver/page.h"
#include "driver/sim/report.h"
#include "lower/count/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double operations;
    ParSiteCost traffic;
} LineCost;

typedef struct {
    Arena *arena;
    Sources sources; // the user's
    Map lines;       // from each of them to an array, from line 1 on
    LineCost most, elsewhere;
} Listing;

static int line_count(const Source *source) {
    uint32_t last = source->length ? (uint32_t)source->length - 1 : 0;
    return span_position((Span){source, last, last}).line;
}

static LineCost *cost_at(Listing *listing, const Source *source, long line) {
    LineCost *lines = source ? map_get(&listing->lines, source) : NULL;
    return lines && line >= 1 && line <= line_count(source) ? &lines[line - 1]
                                                            : &listing->elsewhere;
}

// A counter's operations are shared among its lines as those of each tick are.
static void add_operations(Listing *listing, const Counting *counting, const Results *results) {
    double *ticks = NEW_ARRAY(listing->arena, double, (size_t)results->ledger->counter_count);
    FOR_EACH (part, counting->spans)
        ticks[part->counter] += (double)part->operations;
    FOR_EACH (part, counting->spans)
        cost_at(listing, part->span.source, span_position(part->span).line)->operations +=
            (double)results->counters[part->counter] / ticks[part->counter] *
            (double)part->operations;
    listing->elsewhere.operations += (double)results->counters[0];
}

static LineCost *cost_at_site(Listing *listing, const char *site) {
    FOR_EACH (source, listing->sources) {
        size_t length = strlen((*source)->path);
        if (strncmp(site, (*source)->path, length) == 0 && site[length] == ':')
            return cost_at(listing, *source, strtol(site + length + 1, NULL, 10));
    }
    return &listing->elsewhere;
}

static void add_traffic(Listing *listing, const ParLedger *ledger) {
    for (const ParSiteCost *site = ledger->sites; site < ledger->sites + ledger->site_count;
         site++) {
        ParSiteCost *sum = &cost_at_site(listing, site->site)->traffic;
        sum->rounds += site->rounds;
        sum->messages += site->messages;
        sum->bytes += site->bytes;
        sum->barriers += site->barriers;
        sum->time += site->time;
    }
}

static void note_most(Listing *listing, const LineCost *cost) {
    listing->most.operations = fmax(listing->most.operations, cost->operations);
    listing->most.traffic.time = fmax(listing->most.traffic.time, cost->traffic.time);
}

// ---- The table

static void write_bar(FILE *out, ParActivity activity, double value, double most,
                      const char *text) {
    if (value > 0)
        fprintf(out, "<td class=\"number bar of-%s\" style=\"--part:%.0f%%\">%s</td>",
                activity_names[activity], 100 * value / most, text);
    else
        fputs("<td></td>", out);
}

static void write_costs(FILE *out, const Listing *listing, const LineCost *cost) {
    const ParSiteCost *traffic = &cost->traffic;
    fputs("<tr>", out);
    write_bar(out, PAR_COMPUTING, cost->operations, listing->most.operations,
              arena_format(listing->arena, "%.0f", cost->operations));
    write_bar(out, PAR_COMMUNICATING, traffic->time, listing->most.traffic.time,
              time_text(listing->arena, traffic->time));
    const uint64_t counts[] = {traffic->rounds, traffic->messages, traffic->bytes,
                               traffic->barriers};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        if (counts[k])
            fprintf(out, "<td class=\"number\">%" PRIu64 "</td>", counts[k]);
        else
            fputs("<td></td>", out);
    }
}

static void write_source(FILE *out, Listing *listing, const Source *source) {
    fputs("<tr><th class=\"number\">operations</th><th class=\"number\">network time</th>"
          "<th class=\"number\">rounds</th><th class=\"number\">messages</th>"
          "<th class=\"number\">bytes</th><th class=\"number\">barriers</th><th></th><th>",
          out);
    write_markup(out, source->path);
    fputs("</th></tr>\n", out);
    for (int line = 1, count = line_count(source); line <= count; line++) {
        write_costs(out, listing, cost_at(listing, source, line));
        uint32_t start = source->line_starts.items[line - 1];
        fprintf(out, "<td class=\"number faint\">%d</td><td><code>", line);
        write_span(out, span_line((Span){source, start, start}));
        fputs("</code></td></tr>\n", out);
    }
}

void write_listing(FILE *out, const Tenant *tenant) {
    Compilation *c = tenant->compilation;
    lower_to_stage(c, STAGE_C); // the executable may have come from the cache
    Listing listing = {.arena = c->arena};
    FOR_EACH (source, c->program->sources) {
        if ((*source)->in_library)
            continue;
        PUSH(c->arena, &listing.sources, *source);
        map_put(c->arena, &listing.lines, *source,
                NEW_ARRAY(c->arena, LineCost, (size_t)line_count(*source)));
    }
    add_operations(&listing, c->report.counting, &tenant->results);
    add_traffic(&listing, tenant->results.ledger);
    note_most(&listing, &listing.elsewhere);
    FOR_EACH (source, listing.sources)
        for (int line = line_count(*source); line > 0; line--)
            note_most(&listing, cost_at(&listing, *source, line));

    fputs("<table class=\"listing\">\n", out);
    FOR_EACH (source, listing.sources)
        write_source(out, &listing, *source);
    const LineCost *rest = &listing.elsewhere;
    if (rest->operations > 0 || rest->traffic.messages || rest->traffic.barriers) {
        write_costs(out, &listing, rest);
        fputs("<td></td><td class=\"faint\">in the library, for no line</td></tr>\n", out);
    }
    fputs("</table>\n", out);
}
