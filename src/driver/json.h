// What the driver adds to Jansson: strings of any bytes, since a path or a source need not be
// UTF-8, and documents as text.
#pragma once

#include "driver/files.h"

#include <jansson.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

// How many bytes the character at `text` has; 0 if it is no UTF-8.
size_t character_length(const char *text, size_t room);

// In these two, a byte that is no UTF-8 is replaced. NULL gives null.
json_t *string_as_json(const char *text);
json_t *bytes_as_json(const char *text, size_t length);

// Ends with a new line, and frees the document. The flags are those of json_dumps.
Bytes json_as_text(Arena *arena, json_t *document, size_t flags);
