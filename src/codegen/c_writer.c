// Lines, positions and literals. Whatever the user wrote reaches the C file only through c_quote.
#include "codegen/c_printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Deeper code is not indented further, or the output would grow with the square of the depth.
enum { INDENT = 4, DEEPEST_INDENT = 24 };

static char *extend(Printer *p, Text *text, size_t length) {
    if (text->count + length >= text->capacity) {
        text->capacity = 2 * (text->count + length) + 1;
        char *items = arena_allocate(p->arena, text->capacity);
        text->items = text->count ? memcpy(items, text->items, text->count) : items;
    }
    text->count += length;
    return text->items + text->count - length;
}

static void append(Printer *p, Text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(extend(p, text, length), length + 1, format, args);
}

void c_append(Printer *p, Text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    append(p, text, format, args);
    va_end(args);
}

static void write_line(Printer *p, const char *ending, const char *format, va_list args) {
    Function *function = p->function;
    int depth = function->depth < DEEPEST_INDENT ? function->depth : DEEPEST_INDENT;
    c_append(p, &function->text, "%*s", INDENT * depth, "");
    append(p, &function->text, format, args);
    c_append(p, &function->text, "%s\n", ending);
    function->line++;
}

void c_line(Printer *p, const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(p, "", format, args);
    va_end(args);
}

void c_open(Printer *p, const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(p, " {", format, args);
    va_end(args);
    p->function->depth++;
}

void c_close(Printer *p) {
    p->function->depth--;
    c_line(p, "}");
}

void c_locate(Printer *p, Span span) {
    Function *function = p->function;
    if (!span.source)
        return;
    if (span_is_users(span))
        function->user_span = span;
    int line = span_position(span).line;
    if (span.source != function->source)
        c_append(p, &function->text, "#line %d %s\n", line, c_string(p, span.source->path));
    else if (line != function->line || p->program->marks_all_lines)
        c_append(p, &function->text, "#line %d\n", line);
    function->source = span.source;
    function->line = line;
}

Function *c_begin_function(Printer *p, Function *function) {
    Function *outer = p->function;
    p->function = function;
    return outer;
}

void c_end_function(Printer *p, Function *outer) {
    c_append(p, &p->definitions, "\n%s", p->function->text.items);
    p->function = outer;
}

// ---- Expressions

Code c_code(Printer *p, Binding binds, CWhole whole, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = arena_vformat(p->arena, format, args);
    va_end(args);
    return (Code){text, binds, whole};
}

const char *c_operand(Printer *p, Code code, Binding binds) {
    return code.binds >= binds ? code.text : arena_format(p->arena, "(%s)", code.text);
}

// Where C's precedences are hard to remember, there are more parentheses than it needs.
Code c_infix(Printer *p, Code left, const char *op, Code right, Binding binds) {
    Binding left_needs = binds;
    Binding right_needs = binds + 1;
    if (binds == BINDS_BITS)
        left_needs = right_needs = BINDS_PREFIX;
    else if (binds == BINDS_COMPARISON)
        left_needs = BINDS_SUM;
    else if (binds == BINDS_OR)
        right_needs = BINDS_BITS;
    if (binds == BINDS_OR && left.binds == BINDS_AND)
        left_needs = BINDS_BITS;
    CWhole whole = left.whole > right.whole ? left.whole : right.whole;
    bool is_truth = binds == BINDS_OR || binds == BINDS_AND || binds == BINDS_COMPARISON;
    return c_code(p, binds, is_truth ? C_INT32 : whole, "%s %s %s", c_operand(p, left, left_needs),
                  op, c_operand(p, right, right_needs));
}

const char *c_quote(Printer *p, const char *bytes, size_t length) {
    Text text = {0};
    c_append(p, &text, "\"");
    for (size_t k = 0; k < length; k++) {
        unsigned char c = (unsigned char)bytes[k];
        bool could_be_trigraph = c == '?' && k > 0 && bytes[k - 1] == '?';
        if (c == '"' || c == '\\' || could_be_trigraph)
            c_append(p, &text, "\\%c", c);
        else if (c == '\n')
            c_append(p, &text, "\\n");
        else if (c < ' ' || c > '~')
            c_append(p, &text, "\\%03o", c);
        else
            *extend(p, &text, 1) = (char)c;
    }
    c_append(p, &text, "\"");
    return text.items;
}

const char *c_string(Printer *p, const char *text) {
    return c_quote(p, text, strlen(text));
}

// ---- Sites

static const char *site_macro(Printer *p, const Source *source) {
    const char *name = map_get(&p->c_names, source);
    if (name)
        return name;
    name = ++p->source_count == 1 ? "AT" : arena_format(p->arena, "PAR_AT_%d", p->source_count);
    map_put(p->arena, &p->c_names, source, name);
    c_append(p, &p->sites, "#define %s(line, column) %s \":\" #line \":\" #column\n", name,
             c_string(p, source->path));
    return name;
}

// Code that lowering has made up, or has copied from the library, is blamed on the user's nearby.
const char *c_position(Printer *p, Span span) {
    if (!span_is_users(span))
        span = p->function->user_span;
    if (!span.source)
        return "NULL";
    Position position = span_position(span);
    return arena_format(p->arena, "%s(%d, %d)", site_macro(p, span.source), position.line,
                        position.column);
}

const char *c_site(Printer *p, Span span) {
    const Var *process = p->function->process;
    if (!process || !p->function->names_processes)
        return c_position(p, span);
    return arena_format(p->arena, "PAR_IN(%s, %s)", c_access(p, process).name, c_position(p, span));
}
