#include "driver/lsp/documents.h"

#include "driver/files.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char FILE_SCHEME[] = "file:";

// ---- URIs and paths

// A text that has never been saved has another scheme, and is its own path.
static const char *path_of(Arena *arena, const char *uri) {
    if (strncasecmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) != 0)
        return arena_format(arena, "%s", uri);
    const char *from = uri + strlen(FILE_SCHEME);
    if (strncmp(from, "//", 2) == 0) // and the name of the host
        from = strchrnul(from + 2, '/');
    char *path = arena_allocate(arena, strlen(from) + 1);
    for (char *to = path; *from; to++)
        if (*from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 3;
        } else {
            *to = *from++;
        }
    return path;
}

const char *uri_of(Arena *arena, Documents documents, const Source *source) {
    const Document *open = document_at(documents, source->path);
    if (open)
        return open->uri;
    char absolute[PATH_MAX];
    const char *path = source->path;
    if ((*path != '/' || strstr(path, "/.")) && realpath(path, absolute))
        path = absolute;
    char *uri = arena_allocate(arena, sizeof FILE_SCHEME + 2 + 3 * strlen(path));
    char *end = uri + sprintf(uri, "%s//", FILE_SCHEME);
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        end += sprintf(end, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    return uri;
}

Document document_from(Arena *arena, const char *uri, const json_t *text) {
    size_t length = json_string_length(text);
    const Source *source =
        source_from_text(arena, path_of(arena, uri), json_string_value(text), length);
    return (Document){uri, source, .has_mark = source->length < length};
}

const Document *document_at(Documents documents, const char *path) {
    FOR_EACH (document, documents)
        if (strcmp(document->source->path, path) == 0)
            return document;
    FOR_EACH (document, documents)
        if (is_same_file(document->source->path, path))
            return document;
    return NULL;
}

// ---- Positions

// The UTF-16 units of the character that starts with this byte; 0 inside a character.
static int units_of(char byte) {
    return (byte & 0xC0) == 0x80 ? 0 : (byte & 0xF8) == 0xF0 ? 2 : 1;
}

uint32_t offset_of(const Document *document, const json_t *position) {
    const Source *source = document->source;
    json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t wanted = json_integer_value(json_object_get(position, "character"));
    if (line < 0 || (size_t)line >= source->line_starts.count)
        return line < 0 ? 0 : (uint32_t)source->length;
    Span rest = span_line((Span){source, source->line_starts.items[line], 0});
    for (json_int_t units = line == 0 && document->has_mark; rest.start < rest.end; rest.start++) {
        int more = units_of(source->text[rest.start]);
        if (more && units >= wanted)
            break;
        units += more;
    }
    return rest.start;
}

static json_t *position_of(const Source *source, uint32_t offset, bool has_mark) {
    int line = span_position((Span){source, offset, offset}).line - 1;
    int units = line == 0 && has_mark;
    for (uint32_t at = source->line_starts.items[line]; at < offset; at++)
        units += units_of(source->text[at]);
    return json_pack("{s:i, s:i}", "line", line, "character", units);
}

json_t *protocol_range(Documents documents, Span span) {
    const Document *open = document_at(documents, span.source->path);
    bool has_mark = open && open->has_mark;
    uint32_t end = span.end > span.start ? span.end : span.start;
    return json_pack("{s:o, s:o}", "start", position_of(span.source, span.start, has_mark), "end",
                     position_of(span.source, end, has_mark));
}

json_t *protocol_location(Arena *arena, Documents documents, Span span) {
    return json_pack("{s:s, s:o}", "uri", uri_of(arena, documents, span.source), "range",
                     protocol_range(documents, span));
}

// ---- Changes

json_t *changed_text(Arena *arena, const json_t *text, const json_t *change) {
    json_t *inserted = json_object_get(change, "text");
    const json_t *range = json_object_get(change, "range");
    if (!json_is_string(inserted))
        return NULL;
    if (!json_is_object(range))
        return json_incref(inserted);
    Document old = document_from(arena, "", text);
    const char *bytes = json_string_value(text);
    size_t length = json_string_length(text);
    size_t mark = length - old.source->length;
    size_t start = mark + offset_of(&old, json_object_get(range, "start"));
    size_t end = mark + offset_of(&old, json_object_get(range, "end"));
    if (end < start)
        return NULL;
    return json_pack("s%+%+%", bytes, start, json_string_value(inserted),
                     json_string_length(inserted), bytes + end, length - end);
}
