// Source files, and places in them.
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

enum { SOURCE_SIZE_LIMIT = 64 * 1024 * 1024 };

typedef struct {
    const char *path; // as the user wrote it
    const char *text; // without a byte-order mark; two zero bytes follow it, as flex wants
    size_t length;
    bool in_library;  // part of the standard library
    bool has_accents; // or other characters beyond ASCII, so columns must be counted
    VEC(uint32_t) line_starts;
} Source;

typedef VEC(const Source *) Sources;

// The bytes [start, end) of a source. Code that the compiler made up has no source.
typedef struct {
    const Source *source;
    uint32_t start, end;
} Span;

// Both count from 1. A column counts characters, so a tab or an accented letter is one.
typedef struct {
    int line, column;
} Position;

Source *source_from_text(Arena *arena, const char *path, const char *text, size_t length);
// NULL, with errno set, if the file cannot be read; EFBIG past SOURCE_SIZE_LIMIT.
Source *source_read(Arena *arena, const char *path);

// Whether the user wrote it, and neither the library nor the compiler.
static inline bool span_is_users(Span span) {
    return span.source && !span.source->in_library;
}

// Line 0 for a span without a source.
Position span_position(Span span);
Span span_join(Span first, Span last);
// The whole line on which a span starts, without its line ending.
Span span_line(Span span);
// The span's text on one line, with each run of white space as one blank.
const char *span_text(Arena *arena, Span span);
