#include "driver/page.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// ---- Text

static void write_escaped(FILE *out, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t size = character_length(text + at, length - at);
        unsigned char first = (unsigned char)text[at];
        if (size == 0 || (first < ' ' && first != '\t' && first != '\n' && first != '\r'))
            fputs(REPLACEMENT_CHARACTER, out);
        else if (strchr("<>&\"'", first))
            fprintf(out, "&#%d;", first);
        else
            fwrite(text + at, 1, size, out);
        at += size ? size : 1;
    }
}

void write_markup(FILE *out, const char *text) {
    write_escaped(out, text, strlen(text));
}

void write_span(FILE *out, Span span) {
    write_escaped(out, span.source->text + span.start, span.end - span.start);
}

void write_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    write_markup(out, text);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

// ---- Pages

static Status copy_part(const Compilation *c, FILE *out, const char *name, const char *extension) {
    const char *path = arena_format(c->arena, "%s/%s.%s", c->installation.pages, name, extension);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Bytes bytes;
    if (descriptor < 0 || !read_whole_file(c->arena, descriptor, &bytes))
        return complain("cannot read its own file %s: %s", path, strerror(errno));
    close(descriptor);
    fwrite(bytes.data, 1, bytes.size, out);
    return STATUS_SUCCESS;
}

static Status copy_parts(const Compilation *c, FILE *out, const Page *page, const char *extension) {
    Status status = copy_part(c, out, "page", extension);
    return status ? status : copy_part(c, out, page->name, extension);
}

static Status write_head(const Compilation *c, FILE *out, const Page *page) {
    fputs("<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          out);
    write_element(out, "title", page->title);
    fputs("\n<style>\n", out);
    Status status = copy_parts(c, out, page, "css");
    fputs("</style>\n</head>\n", out);
    return status;
}

// JSON has "<" only inside strings, where an escape keeps it from ending the script.
static int write_script_text(const char *text, size_t length, void *out) {
    for (size_t k = 0; k < length; k++)
        if (text[k] == '<')
            fputs("\\u003c", out);
        else
            putc(text[k], out);
    return 0;
}

static Status write_script(const Compilation *c, FILE *out, const Page *page) {
    fputs("<script>\n\"use strict\";\nconst DATA = ", out);
    json_dump_callback(page->data, write_script_text, out, JSON_COMPACT);
    fputs(";\n", out);
    Status status = copy_parts(c, out, page, "js");
    fputs("</script>\n", out);
    return status;
}

Status deliver_page(const Compilation *c, const char *path, Page page) {
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n", out);
    Status status = write_head(c, out, &page);
    fprintf(out, "<body>\n%s", page.body ? page.body : "");
    if (!status && page.data)
        status = write_script(c, out, &page);
    fputs("</body>\n</html>\n", out);
    json_decref(page.data);
    Bytes text = draft_close(c->arena, &draft);
    return status ? status : deliver_file(c->arena, &c->options, c->program, path, text, 0666);
}
