#include "base/diagnostics.h"

#include <stdarg.h>
#include <string.h>

// Of a long line, this many bytes are shown on each side of the place.
enum { EXCERPT_REACH = 120 };

typedef struct {
    const char *place, *severity[2], *hint, *plain;
} Palette;

static const Palette colours = {"\033[1m", {"\033[1;31m", "\033[1;35m"}, "\033[1;36m", "\033[0m"};
static const Palette no_colours = {"", {"", ""}, "", ""};

static void report(Diagnostics *diagnostics, Severity severity, Span span, const char *format,
                   va_list arguments) {
    size_t *count = severity == SEVERITY_ERROR ? &diagnostics->errors : &diagnostics->warnings;
    diagnostics->dropped_latest = ++*count > DIAGNOSTIC_LIMIT;
    if (diagnostics->dropped_latest)
        return;
    const char *text = arena_vformat(diagnostics->arena, format, arguments);
    PUSH(diagnostics->arena, &diagnostics->list, (Diagnostic){severity, span, text, NULL});
}

void report_error(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
}

void report_warning(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
}

void report_hint(Diagnostics *diagnostics, const char *format, ...) {
    if (diagnostics->dropped_latest)
        return;
    va_list arguments;
    va_start(arguments, format);
    LAST(diagnostics->list).hint = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
}

static bool comes_before(const Diagnostic *a, const Diagnostic *b) {
    if (a->span.source == b->span.source)
        return a->span.start < b->span.start;
    return a->span.source && b->span.source &&
           strcmp(a->span.source->path, b->span.source->path) < 0;
}

// Stable, so that reports about one place keep their order.
static void sort_by_place(Diagnostic *list, size_t count) {
    for (size_t k = 1; k < count; k++) {
        Diagnostic moved = list[k];
        size_t at = k;
        for (; at > 0 && comes_before(&moved, &list[at - 1]); at--)
            list[at] = list[at - 1];
        list[at] = moved;
    }
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

// Control characters in a user's text must not reach the terminal.
static void print_text(const char *text, size_t length, FILE *out) {
    for (size_t k = 0; k < length; k++)
        fputc((unsigned char)text[k] < ' ' && text[k] != '\t' ? ' ' : text[k], out);
}

static Span excerpt_around(Span span) {
    Span shown = span_line(span);
    const char *text = span.source->text;
    if (span.start - shown.start > EXCERPT_REACH)
        for (shown.start = span.start - EXCERPT_REACH;
             shown.start < span.start && continues_character(text[shown.start]);)
            shown.start++;
    if (shown.end > span.start + EXCERPT_REACH)
        for (shown.end = span.start + EXCERPT_REACH;
             shown.end > span.start && continues_character(text[shown.end]);)
            shown.end--;
    return shown;
}

// The underline repeats the line's tabs, so it is right for every tab width.
static void print_excerpt(const Diagnostic *diagnostic, const Palette *palette, FILE *out) {
    Span span = diagnostic->span;
    Span shown = excerpt_around(span);
    const char *text = span.source->text;
    fprintf(out, "%5d | ", span_position(span).line);
    print_text(text + shown.start, shown.end - shown.start, out);
    fputs("\n      | ", out);
    for (uint32_t at = shown.start; at < span.start; at++)
        if (!continues_character(text[at]))
            fputc(text[at] == '\t' ? '\t' : ' ', out);
    fprintf(out, "%s^", palette->severity[diagnostic->severity]);
    for (uint32_t at = span.start + 1; at < span.end && at < shown.end; at++)
        if (!continues_character(text[at]))
            fputc(text[at] == '\t' ? '\t' : '~', out);
    fprintf(out, "%s\n", palette->plain);
}

static void print_one(const Diagnostic *diagnostic, const Palette *palette, FILE *out) {
    const Source *source = diagnostic->span.source;
    Position position = span_position(diagnostic->span);
    if (source)
        fprintf(out, "%s%s:%d:%d:%s ", palette->place, source->path, position.line, position.column,
                palette->plain);
    fprintf(out, "%s%s:%s ", palette->severity[diagnostic->severity],
            diagnostic->severity == SEVERITY_ERROR ? "error" : "warning", palette->plain);
    print_text(diagnostic->text, strlen(diagnostic->text), out);
    fputc('\n', out);
    if (source)
        print_excerpt(diagnostic, palette, out);
    if (diagnostic->hint)
        fprintf(out, "      %shint:%s %s\n", palette->hint, palette->plain, diagnostic->hint);
}

void diagnostics_print(Diagnostics *diagnostics, FILE *out, bool in_colour) {
    sort_by_place(diagnostics->list.items, diagnostics->list.count);
    FOR_EACH (diagnostic, diagnostics->list)
        print_one(diagnostic, in_colour ? &colours : &no_colours, out);
    if (diagnostics->errors > DIAGNOSTIC_LIMIT)
        fprintf(out, "too many errors: only the first %d are shown\n", DIAGNOSTIC_LIMIT);
}
