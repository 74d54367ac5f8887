// The Par listing as lines: putting them together, and writing them indented and wrapped.
#include "codegen/par_printer.h"

#include <stdarg.h>
#include <string.h>

enum {
    LINE_WIDTH = 100,
    INDENT_LIMIT = 60, // deeper code is not indented further, or its size would be quadratic
    CONTINUATION = 4,
};

static void put_text(ParPrinter *p, const char *text) {
    for (; *text; text++)
        PUSH(p->arena, &p->line, *text);
}

void par_put(ParPrinter *p, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (p->line.count == 0)
        p->origin = p->statement;
    for (; *format; format++) {
        if (*format != '%') {
            PUSH(p->arena, &p->line, *format);
            continue;
        }
        switch (*++format) {
        case 's': put_text(p, va_arg(values, const char *)); break;
        case 'w': put_text(p, wide_text(p->arena, va_arg(values, Wide))); break;
        case 'e': par_put_expr(p, va_arg(values, const Expr *)); break;
        case 't': par_put_type(p, va_arg(values, const Type *)); break;
        case 'v': put_text(p, par_var_name(p, va_arg(values, const Var *))); break;
        }
    }
    va_end(values);
}

const char *par_take_line(ParPrinter *p) {
    const char *text = p->line.count ? arena_string(p->arena, p->line.items, p->line.count) : "";
    p->line.count = 0;
    return text;
}

void par_end_line(ParPrinter *p) {
    Span origin = p->line.count ? p->origin : (Span){0};
    PUSH(p->arena, &p->lines, (ParLine){p->depth, par_take_line(p), .origin = origin});
}

static void write_wrapped(ParPrinter *p, ParLine line, FILE *out) {
    const char *text = line.text;
    int indent = !*text ? 0 : 2 * line.depth < INDENT_LIMIT ? 2 * line.depth : INDENT_LIMIT;
    int column = fprintf(out, "%*s", indent, "");
    PUSH(p->arena, &p->written, line.origin);
    while (true) {
        size_t length = strcspn(text, "\n\r");
        fwrite(text, 1, length, out);
        column += (int)length;
        text += length;
        char gap = *text++;
        if (!gap)
            break;
        if (gap == '\n' && column + 1 + strcspn(text, "\n\r") <= LINE_WIDTH) {
            column += fprintf(out, " ");
        } else {
            column = fprintf(out, "\n%*s", indent + (gap == '\n' ? CONTINUATION : 0), "") - 1;
            PUSH(p->arena, &p->written, line.origin);
        }
    }
    fputc('\n', out);
}

static void write_section(ParPrinter *p, const Frame *frame, int depth, FILE *out) {
    FOR_EACH (declaration, frame->declarations) {
        const char *margin = declaration == frame->declarations.items ? "VAR" : "";
        const char *text = arena_format(p->arena, "%-4s%s;", margin, declaration->text);
        write_wrapped(p, (ParLine){depth, text, .origin = declaration->origin}, out);
    }
    if (frame->kind == FRAME_PROCEDURE ||
        (frame->kind == FRAME_FORALL && frame->declarations.count))
        write_wrapped(p, (ParLine){depth, .text = "BEGIN"}, out);
}

void par_write_lines(ParPrinter *p, ParLines lines, FILE *out) {
    FOR_EACH (line, lines)
        if (line->section)
            write_section(p, line->section, line->depth, out);
        else
            write_wrapped(p, *line, out);
}
