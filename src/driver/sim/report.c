#include "driver/sim/report.h"

#include "driver/page.h"
#include "runtime/machine/drawing.h"

static void write_summary(FILE *out, const Experiment *experiment) {
    fputs("<section id=\"summary\"><h2>Summary</h2>\n<div class=\"shares\">", out);
    for (ParActivity activity = 0; activity <= PAR_ACTIVITIES; activity++)
        fprintf(out, "<span class=\"%s\" title=\"%s\" style=\"width:%.2f%%\"></span>",
                activity_names[activity], activity_names[activity],
                100 * share_of(&experiment->figures, experiment->machine->nodes, activity));
    fputs("</div>\n<table>\n", out);
    Facts facts = facts_of(experiment);
    FOR_EACH (fact, facts) {
        fputs("<tr>", out);
        write_element(out, "th", fact->name);
        write_element(out, "td", fact->text);
        fputs("</tr>\n", out);
    }
    fputs("</table></section>\n", out);
}

static void write_network(FILE *out, const ParMachine *machine) {
    fputs("<section id=\"network\"><h2>Network and link loads</h2>\n", out);
    if (machine->link_count <= PAR_MOST_DRAWN_LINKS)
        par_machine_draw(out, machine, NULL);
    else
        fprintf(out, "<p>It has %d links, and at most %d are drawn.</p>\n", machine->link_count,
                PAR_MOST_DRAWN_LINKS);
    fputs("</section>\n", out);
}

static void write_heading(FILE *out, Arena *arena, const char *subject, const Tenant *tenant) {
    write_element(out, "h2",
                  tenant->trial.rectangle
                      ? arena_format(arena, "%s of %s on partition %s", subject,
                                     tenant->compilation->options.file, tenant->trial.rectangle)
                      : subject);
}

Status deliver_report(const Experiment *experiment, const char *path) {
    Arena *arena = experiment->arena;
    const Compilation *first = experiment->tenants.items[0].compilation;
    const char *title =
        arena_format(arena, "%s%s on %s", first->options.file,
                     experiment->tenants.count > 1 ? " and others" : "", experiment->spec);
    Draft draft;
    FILE *out = draft_open(&draft);
    write_element(out, "h1", title);
    fputs("\n<div class=\"overview\">\n", out);
    write_summary(out, experiment);
    write_network(out, experiment->machine);
    fputs("</div>\n", out);
    FOR_EACH (tenant, experiment->tenants) {
        write_heading(out, arena, "Timeline", tenant);
        write_timeline(out, experiment, tenant);
    }
    FOR_EACH (tenant, experiment->tenants) {
        write_heading(out, arena, "Cost of each line", tenant);
        write_listing(out, tenant);
    }
    return deliver_page(first, path, (Page){"sim", title, .body = draft_close(arena, &draft).data});
}
