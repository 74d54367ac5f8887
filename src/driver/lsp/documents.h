// The editor's open files, and the two ways of naming a place. The protocol has URIs, and counts
// UTF-16 units from 0; the compiler has paths, and counts bytes after any byte-order mark.
#pragma once

#include "base/source.h"

#include <jansson.h>

typedef struct {
    const char *uri;
    const Source *source;
    bool has_mark; // the editor's text starts with a byte-order mark, which takes one unit
} Document;

typedef VEC(Document) Documents;

// `text` is a JSON string.
Document document_from(Arena *arena, const char *uri, const json_t *text);
// NULL if the file is not open.
const Document *document_at(Documents documents, const char *path);

// A position past the end of its line or of the text means that end.
uint32_t offset_of(const Document *document, const json_t *position);
// The text after one of a notification's changes; NULL if that is malformed.
json_t *changed_text(Arena *arena, const json_t *text, const json_t *change);

const char *uri_of(Arena *arena, Documents documents, const Source *source);
json_t *protocol_range(Documents documents, Span span);
json_t *protocol_location(Arena *arena, Documents documents, Span span);
