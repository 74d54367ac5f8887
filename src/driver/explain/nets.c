#include "driver/explain/nets.h"

#include "driver/json.h"

static int line_of(Span span) {
    return span_position(span).line;
}

// ---- Text

static void print_list(NetTexts texts, const char *separator, FILE *out) {
    FOR_EACH (text, texts)
        fprintf(out, "%s%s", text == texts.items ? "" : separator, *text);
}

static void print_meeting(const PartOrigin *part, const NetMeeting *meeting, FILE *out) {
    const Source *source = meeting->span.source;
    fprintf(out, "    line %d%s%s: %s", line_of(meeting->span),
            source == part->span.source ? "" : " of ",
            source == part->span.source ? "" : source->path, meeting->statement);
    size_t rounds = meeting->directions.count;
    if (rounds > 0)
        fprintf(out, ", %zu round%s: ", rounds, rounds == 1 ? "" : "s");
    print_list(meeting->directions, ", ", out);
    fputs(rounds > 0 ? "\n" : meeting->is_send ? ", a fuzzy barrier\n" : " over all nodes\n", out);
}

static void print_part(const PartOrigin *part, FILE *out) {
    fprintf(out, "  part from line %d to %d: ", line_of(part->span), line_of(part->end));
    if (part->obstacle)
        fprintf(out, "each node keeps a stack while it waits, because %s\n", part->obstacle);
    else
        fprintf(out, "%zu phase%s\n", part->phases, part->phases == 1 ? "" : "s");
    if (part->reason_to_stay)
        fprintf(out, "    under MPI one rank runs all nodes, because %s\n", part->reason_to_stay);
    FOR_EACH (meeting, part->meetings)
        print_meeting(part, *meeting, out);
}

void explain_nets_as_text(const Program *program, FILE *out) {
    FOR_EACH (each, program->nets) {
        const NetOrigin *net = *each;
        bool is_first = each == program->nets.items && program->foralls.count == 0;
        fprintf(out, "%s%s:%d: DEFNET %s(", is_first ? "" : "\n", net->span.source->path,
                line_of(net->span), net->name);
        print_list(net->coordinates, "; ", out);
        if (net->nodes < 0)
            fputs(")\n  as many nodes as NET finds; directions ", out);
        else
            fprintf(out, ")\n  %s node%s; directions ", wide_text(program->arena, net->nodes),
                    net->nodes == 1 ? "" : "s");
        print_list(net->directions, ", ", out);
        fputc('\n', out);
        FOR_EACH (part, program->parts)
            if ((*part)->net == net)
                print_part(*part, out);
    }
}

// ---- JSON

static json_t *list_as_json(NetTexts texts) {
    json_t *list = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(list, string_as_json(*text));
    return list;
}

static json_t *meeting_as_json(const NetMeeting *meeting) {
    return json_pack("{s:o, s:i, s:s, s:o}", "file", string_as_json(meeting->span.source->path),
                     "line", line_of(meeting->span), "statement", meeting->statement, "rounds",
                     list_as_json(meeting->directions));
}

static json_t *part_as_json(const PartOrigin *part) {
    json_t *meetings = json_array();
    FOR_EACH (meeting, part->meetings)
        json_array_append_new(meetings, meeting_as_json(*meeting));
    return json_pack("{s:o, s:i, s:o?, s:s?, s:s?, s:o}", "file",
                     string_as_json(part->span.source->path), "line", line_of(part->span), "phases",
                     part->obstacle ? NULL : json_integer((json_int_t)part->phases), "obstacle",
                     part->obstacle, "on_one_rank", part->reason_to_stay, "meetings", meetings);
}

json_t *explain_nets_as_json(const Program *program) {
    json_t *nets = json_array();
    FOR_EACH (each, program->nets) {
        const NetOrigin *net = *each;
        json_t *parts = json_array();
        FOR_EACH (part, program->parts)
            if ((*part)->net == net)
                json_array_append_new(parts, part_as_json(*part));
        json_array_append_new(
            nets, json_pack("{s:s, s:o, s:i, s:o?, s:o, s:o, s:o}", "name", net->name, "file",
                            string_as_json(net->span.source->path), "line", line_of(net->span),
                            "nodes", net->nodes < 0 ? NULL : json_integer((json_int_t)net->nodes),
                            "coordinates", list_as_json(net->coordinates), "directions",
                            list_as_json(net->directions), "parts", parts));
    }
    return nets;
}
