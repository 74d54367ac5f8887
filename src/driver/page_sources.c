#include "driver/page_sources.h"

#include "lexer/notation.h"

#include <string.h>

enum { LONGEST_QUOTATION = 160 };

json_t *sources_as_json(const Program *program) {
    static const char *const notations[] = {[NOTATION_MODULA] = "modula",
                                            [NOTATION_FIXED_FORM] = "fixed",
                                            [NOTATION_FREE_FORM] = "fortran",
                                            [NOTATION_PAR_FORM] = "fortran"};
    json_t *list = json_array();
    FOR_EACH (each, program->sources) {
        const Source *source = *each;
        json_array_append_new(list, source->in_library
                                        ? json_null()
                                        : json_pack("{s:o, s:s, s:o}", "path",
                                                    string_as_json(source->path), "notation",
                                                    notations[source_notation(source)], "text",
                                                    bytes_as_json(source->text, source->length)));
    }
    return list;
}

// By path, since a file that is included twice is read twice.
int source_number(const Program *program, const Source *source) {
    for (size_t k = 0; source && k < program->sources.count; k++)
        if (strcmp(program->sources.items[k]->path, source->path) == 0)
            return program->sources.items[k]->in_library ? -1 : (int)k;
    return -1;
}

json_t *span_as_json(const Program *program, Span span) {
    int file = source_number(program, span.source);
    if (file < 0)
        return json_null();
    uint32_t line_end = span_line(span).end;
    span.end = (uint32_t)wide_min(wide_min(span.end, line_end), span.start + LONGEST_QUOTATION);
    return json_pack("{s:i, s:i, s:I, s:o}", "file", file, "line", span_position(span).line,
                     "start", (json_int_t)span.start, "text",
                     string_as_json(span_text(program->arena, span)));
}
