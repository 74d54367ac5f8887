#include "base/source.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Source *source_from_text(Arena *arena, const char *path, const char *text, size_t length) {
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0) {
        text += mark;
        length -= mark;
    }
    char *copy = memcpy(arena_allocate(arena, length + 2), text, length);
    Source *source = NEW(arena, Source, .path = path, .text = copy, .length = length);
    PUSH(arena, &source->line_starts, 0);
    for (size_t at = 0; at < length; at++) {
        source->has_accents |= (unsigned char)copy[at] > 127;
        if (copy[at] == '\n' || (copy[at] == '\r' && copy[at + 1] != '\n'))
            PUSH(arena, &source->line_starts, (uint32_t)at + 1);
    }
    return source;
}

Source *source_read(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    // The size is not asked for, because the file may be a pipe.
    VEC(char) bytes = {0};
    do {
        bytes.items = vec_reserve(arena, bytes.items, bytes.count, &bytes.capacity, 1);
        bytes.count += fread(bytes.items + bytes.count, 1, bytes.capacity - bytes.count, file);
    } while (!feof(file) && !ferror(file) && bytes.count <= SOURCE_SIZE_LIMIT);

    int problem = ferror(file) ? errno : bytes.count > SOURCE_SIZE_LIMIT ? EFBIG : 0;
    fclose(file);
    errno = problem;
    return problem ? NULL : source_from_text(arena, path, bytes.items, bytes.count);
}

static size_t line_index(Span span) {
    size_t low = 0;
    size_t high = span.source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (span.source->line_starts.items[middle] <= span.start)
            low = middle;
        else
            high = middle;
    }
    return low;
}

Position span_position(Span span) {
    if (!span.source)
        return (Position){0, 0};
    size_t line = line_index(span);
    uint32_t at = span.source->line_starts.items[line];
    int column = (int)(span.start - at) + 1;
    for (; span.source->has_accents && at < span.start; at++)
        column -= (span.source->text[at] & 0xC0) == 0x80; // a UTF-8 continuation byte
    return (Position){(int)line + 1, column};
}

Span span_join(Span first, Span last) {
    return (Span){first.source, first.start, last.end};
}

Span span_line(Span span) {
    const Source *source = span.source;
    Span line = {source, source->line_starts.items[line_index(span)], 0};
    line.end = line.start;
    while (line.end < source->length && source->text[line.end] != '\n' &&
           source->text[line.end] != '\r')
        line.end++;
    return line;
}

const char *span_text(Arena *arena, Span span) {
    char *text = arena_allocate(arena, span.end - span.start + 1);
    size_t length = 0;
    for (uint32_t at = span.start; at < span.end; at++) {
        char c = span.source->text[at];
        if (!isspace((unsigned char)c))
            text[length++] = c;
        else if (length > 0 && text[length - 1] != ' ')
            text[length++] = ' ';
    }
    return text;
}
