#include "driver/page.h"

#include "driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

// How many bytes the character at `text` has; 0 if it is no UTF-8, which Jansson can tell.
static size_t character_length(const char *text, size_t room) {
    if ((unsigned char)*text < 0x80)
        return 1;
    for (size_t length = 2; length <= 4 && length <= room; length++) {
        json_t *character = json_stringn(text, length);
        json_decref(character);
        if (character)
            return length;
    }
    return 0;
}

void write_markup(FILE *out, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t size = character_length(text + at, length - at);
        unsigned char first = (unsigned char)text[at];
        if (size == 0 || (first < ' ' && first != '\t' && first != '\n' && first != '\r'))
            fputs(REPLACEMENT, out);
        else if (strchr("<>&\"'", first))
            fprintf(out, "&#%d;", first);
        else
            fwrite(text + at, 1, size, out);
        at += size ? size : 1;
    }
}

json_t *json_text(Arena *arena, const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    if (string)
        return string;
    char *mended = arena_allocate(arena, length * strlen(REPLACEMENT));
    char *end = mended;
    for (size_t at = 0; at < length;) {
        size_t size = character_length(text + at, length - at);
        end = size ? mempcpy(end, text + at, size) : mempcpy(end, REPLACEMENT, strlen(REPLACEMENT));
        at += size ? size : 1;
    }
    return json_stringn(mended, (size_t)(end - mended));
}

static Status copy_part(Arena *arena, const Installation *installation, FILE *out, const char *name,
                        const char *extension) {
    const char *path = arena_format(arena, "%s/%s.%s", installation->pages, name, extension);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    Bytes bytes;
    if (descriptor < 0 || !read_whole_file(arena, descriptor, &bytes))
        return complain("cannot read its own file %s: %s", path, strerror(errno));
    close(descriptor);
    fwrite(bytes.data, 1, bytes.size, out);
    return STATUS_SUCCESS;
}

static Status copy_parts(Arena *arena, const Installation *installation, FILE *out,
                         const char *name, const char *extension) {
    Status status = copy_part(arena, installation, out, "page", extension);
    return status ? status : copy_part(arena, installation, out, name, extension);
}

Status page_begin(Arena *arena, const Installation *installation, FILE *out, const char *name,
                  const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          out);
    write_markup(out, title, strlen(title));
    fputs("</title>\n<style>\n", out);
    Status status = copy_parts(arena, installation, out, name, "css");
    fputs("</style>\n</head>\n<body>\n", out);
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

Status page_end(Arena *arena, const Installation *installation, FILE *out, const char *name,
                json_t *data) {
    Status status = STATUS_SUCCESS;
    if (data) {
        fputs("<script>\n\"use strict\";\nconst DATA = ", out);
        json_dump_callback(data, write_script_text, out, JSON_COMPACT);
        json_decref(data);
        fputs(";\n", out);
        status = copy_parts(arena, installation, out, name, "js");
        fputs("</script>\n", out);
    }
    fputs("</body>\n</html>\n", out);
    return status;
}
