#include "driver/explain/page.h"

#include "codegen/par.h"
#include "driver/explain/foralls.h"
#include "driver/explain/nets.h"
#include "driver/page_sources.h"
#include "lower/graph.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 20000 }; // of source; a browser takes seconds for them and what they become

// ---- Listings: {text, origins}, with [file, line] or null for each line. The library is file -1.

static json_t *origin_as_json(int file, int line) {
    return line > 0 ? json_pack("[i, i]", file, line) : json_null();
}

static json_t *listing_as_json(Arena *arena, Draft *draft, json_t *origins) {
    Bytes text = draft_close(arena, draft);
    return json_pack("{s:o, s:o}", "text", bytes_as_json(text.data, text.size), "origins", origins);
}

static json_t *lowered_as_json(Compilation *c) {
    lower_to_stage(c, STAGE_ASYNC);
    Draft draft;
    LineOrigins spans = print_par_with_origins(c->program, draft_open(&draft));
    json_t *origins = json_array();
    FOR_EACH (span, spans)
        json_array_append_new(origins, origin_as_json(source_number(c->program, span->source),
                                                      span_position(*span).line));
    return listing_as_json(c->arena, &draft, origins);
}

// Undoes the C printer's quoting, whose octal escapes have three digits.
static int file_named(const Program *program, const char *quoted) {
    char *path = arena_allocate(program->arena, strcspn(quoted, "\n"));
    char *end = path;
    for (const char *at = quoted + 1; *at != '"'; at++) {
        if (*at != '\\') {
            *end++ = *at;
        } else if (*++at >= '0' && *at <= '7') {
            *end++ = (char)strtol(arena_string(program->arena, at, 3), NULL, 8);
            at += 2;
        } else {
            *end++ = (char)(*at == 'n' ? '\n' : *at);
        }
    }
    return source_number(program, &(Source){.path = path});
}

// The text goes without its #lines. Each holds up to the next, or to the end of its function.
static json_t *c_as_json(Compilation *c) {
    static const char DIRECTIVE[] = "#line ";
    c->program->marks_all_lines = true;
    Bytes text = text_of_stage(c, STAGE_C);
    Draft draft;
    FILE *out = draft_open(&draft);
    json_t *origins = json_array();
    int file = -1;
    int line = 0;
    for (const char *at = text.data; *at; at += strcspn(at, "\n") + 1) {
        if (strncmp(at, DIRECTIVE, strlen(DIRECTIVE)) == 0) {
            char *rest;
            line = (int)strtol(at + strlen(DIRECTIVE), &rest, 10);
            file = *rest == ' ' ? file_named(c->program, rest + 1) : file;
            continue;
        }
        fwrite(at, 1, strcspn(at, "\n") + 1, out);
        json_array_append_new(origins, origin_as_json(file, line));
        line = *at == '}' ? 0 : line;
    }
    return listing_as_json(c->arena, &draft, origins);
}

// ---- FORALLs

static json_t *graph_as_json(const Program *program, const Graph *graph) {
    json_t *accesses = json_array();
    FOR_EACH (access, graph->accesses)
        json_array_append_new(accesses,
                              json_pack("{s:o, s:b}", "place", span_as_json(program, access->span),
                                        "changes", access->changes));
    json_t *edges = json_array();
    FOR_EACH (edge, graph->edges)
        json_array_append_new(edges, json_pack("{s:i, s:i, s:s, s:b}", "from", (int)edge->from,
                                               "to", (int)edge->to, "kind", reason_name(edge->kind),
                                               "joins", edge->joins_processes));
    return json_pack("{s:o, s:o, s:I}", "accesses", accesses, "edges", edges, "leftOut",
                     (json_int_t)graph->left_out);
}

static json_t *draft_as_json(Arena *arena, Draft *draft) {
    return string_as_json(draft_close(arena, draft).data);
}

static json_t *forall_as_json(const Program *program, const ForallReport *entry,
                              const Graph *graph) {
    json_t *barriers = json_array();
    FOR_EACH (reason, entry->barriers)
        json_array_append_new(barriers,
                              json_pack("{s:s, s:o, s:o}", "kind", reason_name(reason->kind),
                                        "from", span_as_json(program, reason->from), "to",
                                        span_as_json(program, reason->to)));
    Draft draft;
    explain_forall(program, entry, draft_open(&draft));
    return json_pack("{s:o, s:o, s:o, s:o}", "place", span_as_json(program, entry->origin->span),
                     "text", draft_as_json(program->arena, &draft), "barriers", barriers, "graph",
                     graph_as_json(program, graph));
}

// Finding the graphs spoils a program, so they are found in a twin of it.
static json_t *foralls_as_json(Compilation *c) {
    Program *twin = check_program(&(Diagnostics){.arena = c->arena}, c->source, &c->options.sema);
    bool is_alike = twin && twin->foralls.count == c->program->foralls.count;
    const Graph *graphs = is_alike ? dependence_graphs(twin) : NULL; // or a file has just changed
    json_t *list = json_array();
    for (size_t k = 0; k < c->program->foralls.count; k++) {
        const ForallReport *entry = report_for(c->arena, &c->report, c->program->foralls.items[k]);
        json_array_append_new(list,
                              forall_as_json(c->program, entry, graphs ? &graphs[k] : &(Graph){0}));
    }
    return list;
}

static size_t count_lines(const Program *program) {
    size_t lines = 0;
    FOR_EACH (source, program->sources)
        for (size_t at = 0; at < (*source)->length && !(*source)->in_library; at++)
            lines += (*source)->text[at] == '\n';
    return lines;
}

Status deliver_explain_page(Compilation *c, const Ownership *ownership, const char *path) {
    size_t lines = count_lines(c->program);
    if (lines > MOST_LINES)
        return complain("a page holds %d lines of source, and the program has %zu", MOST_LINES,
                        lines);
    json_t *data = json_pack("{s:o}", "sources", sources_as_json(c->program));
    json_object_set_new(data, "lowered", lowered_as_json(c));
    json_object_set_new(data, "c", c_as_json(c));
    json_object_set_new(data, "foralls", foralls_as_json(c));
    json_object_set_new(data, "owners", explain_owners_as_json(ownership));
    Draft nets;
    explain_nets_as_text(c->program, draft_open(&nets));
    json_object_set_new(data, "nets", draft_as_json(c->arena, &nets));
    const char *title = arena_format(c->arena, "%s, explained", c->options.file);
    return deliver_page(c, path, (Page){"explain", title, .data = data});
}
