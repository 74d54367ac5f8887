// `parc explain --dot`
#include "driver/explain/foralls.h"

static void print_escaped(const char *text, FILE *out) {
    for (; *text; text++)
        fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
}

static void print_cluster(Arena *arena, size_t number, const ForallReport *entry, FILE *out) {
    fprintf(out, "  subgraph cluster_%zu {\n    label = \"line %d: ", number,
            span_position(entry->origin->span).line);
    print_escaped(span_text(arena, entry->origin->span), out);
    fputs("\";\n", out);
    for (size_t k = 0; k <= entry->barriers.count; k++)
        fprintf(out, "    p%zu_%zu [label = \"phase %zu\"];\n", number, k, k + 1);
    for (size_t k = 0; k < entry->barriers.count; k++) {
        const Reason *reason = &entry->barriers.items[k];
        fprintf(out, "    p%zu_%zu -> p%zu_%zu [label = \" %s ", number, k, number, k + 1,
                reason_name(reason->kind));
        print_escaped(reason->variable, out);
        fprintf(out, "\\n line %d to %d\"];\n", span_position(reason->from).line,
                span_position(reason->to).line);
    }
    fputs("  }\n", out);
}

void explain_as_dot(const Program *program, Report *report, FILE *out) {
    fputs("digraph barriers {\n  node [shape = box];\n", out);
    for (size_t k = 0; k < program->foralls.count; k++) {
        const ForallReport *entry = report_for(program->arena, report, program->foralls.items[k]);
        if (!entry->part_of)
            print_cluster(program->arena, k, entry, out);
    }
    fputs("}\n", out);
}
