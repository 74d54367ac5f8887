#include "driver/trace_page.h"

#include "driver/page_sources.h"

static json_t *texts_as_json(Texts texts) {
    json_t *list = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(list, string_as_json(*text));
    return list;
}

static json_t *axes_as_json(Axes axes) {
    json_t *list = json_array();
    FOR_EACH (axis, axes)
        json_array_append_new(list, json_pack("{s:s?, s:I, s:o}", "name", axis->name, "length",
                                              (json_int_t)axis->length, "labels",
                                              texts_as_json(axis->labels)));
    return list;
}

static json_t *teams_as_json(const Recording *recording) {
    json_t *list = json_array();
    FOR_EACH (each, recording->teams) {
        const Team *team = *each;
        json_array_append_new(list, json_pack("{s:s, s:o, s:b, s:i}", "parent", team->parent,
                                              "axes", axes_as_json(team->axes), "anonymous",
                                              team->is_anonymous, "count", team->count));
    }
    return list;
}

static json_t *variables_as_json(const Program *program, const Recording *recording) {
    json_t *list = json_array();
    FOR_EACH (each, recording->variables) {
        const ShownVariable *shown = *each;
        json_array_append_new(
            list,
            json_pack("{s:s, s:[i, i], s:s, s:s, s:o, s:i, s:i, s:I, s:I}", "name", shown->name,
                      "declaration", source_number(program, shown->declaration.source),
                      (int)shown->declaration.start, "procedure", shown->procedure, "process",
                      shown->process, "axes", axes_as_json(shown->axes), "count", shown->cell_count,
                      "columns", shown->columns, "from", (json_int_t)shown->first_frame, "until",
                      (json_int_t)wide_min(shown->end_frame, recording->frames.count)));
    }
    return list;
}

static json_t *uses_as_json(const CellUse *uses, size_t count) {
    json_t *list = json_array();
    for (size_t k = 0; k < count; k++)
        json_array_append_new(list, json_pack("[i, i]", uses[k].cell, uses[k].process));
    return list;
}

// It has the output that the frames before it have not.
static json_t *frame_as_json(const Program *program, const Frame *frame, Bytes output) {
    json_t *processes = json_array();
    FOR_EACH (process, frame->processes)
        json_array_append_new(processes, json_integer(*process));
    json_t *changes = json_array();
    FOR_EACH (change, frame->changes)
        json_array_append_new(changes, json_pack("[i, s]", change->cell, change->text));
    json_t *messages = json_array();
    FOR_EACH (message, frame->messages)
        json_array_append_new(
            messages, json_pack("{s:o, s:s, s:o}", "place", span_as_json(program, message->span),
                                "kind", message->kind, "text", string_as_json(message->text)));
    return json_pack("{s:o, s:I, s:I, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "place",
                     span_as_json(program, frame->span), "step", (json_int_t)frame->step, "active",
                     (json_int_t)frame->active, "folded", frame->is_folded, "processes", processes,
                     "reads", uses_as_json(frame->reads.items, frame->reads.count), "stores",
                     uses_as_json(frame->stores.items, frame->stores.count), "changes", changes,
                     "messages", messages, "output", bytes_as_json(output.data, output.size));
}

static json_t *frames_as_json(const Program *program, const Recording *recording) {
    const char *output = recording->output.count ? recording->output.items : "";
    json_t *list = json_array();
    size_t start = 0;
    FOR_EACH (frame, recording->frames) {
        size_t end = (*frame)->output;
        while (end < recording->output.count && (output[end] & 0xC0) == 0x80)
            end++; // a character may be written a byte at a time
        json_array_append_new(list,
                              frame_as_json(program, *frame, (Bytes){output + start, end - start}));
        start = end;
    }
    return list;
}

Status deliver_trace_page(Compilation *c, const Recording *recording, const char *path) {
    const Program *program = c->program;
    json_t *data = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:b, s:b}", "sources", sources_as_json(program), "teams",
        teams_as_json(recording), "variables", variables_as_json(program, recording), "cells",
        texts_as_json(recording->cells), "frames", frames_as_json(program, recording), "cut",
        recording->is_cut, "outputCut", recording->output_is_cut);
    const char *title = arena_format(c->arena, "A run of %s", c->options.file);
    return deliver_page(c, path, (Page){"trace", title, .data = data});
}
