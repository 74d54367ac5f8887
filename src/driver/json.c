#include "driver/json.h"

#include "driver/deliver.h"

#include <stdlib.h>
#include <string.h>

size_t character_length(const char *text, size_t room) {
    if ((unsigned char)*text < 0x80)
        return 1;
    for (size_t length = 2; length <= 4 && length <= room; length++) {
        json_t *character = json_stringn(text, length); // Jansson takes nothing but UTF-8
        json_decref(character);
        if (character)
            return length;
    }
    return 0;
}

json_t *string_as_json(const char *text) {
    return text ? bytes_as_json(text, strlen(text)) : json_null();
}

json_t *bytes_as_json(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    if (string)
        return string;
    char *mended = malloc(length * strlen(REPLACEMENT_CHARACTER) + 1);
    if (!mended)
        exit(complain("out of memory"));
    char *end = mended;
    for (size_t at = 0; at < length;) {
        size_t size = character_length(text + at, length - at);
        end = size ? mempcpy(end, text + at, size) : stpcpy(end, REPLACEMENT_CHARACTER);
        at += size ? size : 1;
    }
    string = json_stringn(mended, (size_t)(end - mended));
    free(mended);
    return string;
}

Bytes json_as_text(Arena *arena, json_t *document, size_t flags) {
    Draft draft;
    json_dumpf(document, draft_open(&draft), flags);
    fputc('\n', draft.stream);
    json_decref(document);
    return draft_close(arena, &draft);
}
