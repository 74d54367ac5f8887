// Pages about a program's text: its files and places in them as the data for a script.
#pragma once

#include "driver/compilation.h"
#include "driver/page.h"

// For each source {path, notation, text}; null for one of the library.
json_t *sources_as_json(const Program *program);
// The place of a source in that list, or -1 if it is null there.
int source_number(const Program *program, const Source *source);
// {file, line, start, text}, with the text's first line; null if it is none of the user's.
json_t *span_as_json(const Program *program, Span span);
json_t *string_as_json(Arena *arena, const char *text);

// Writes a page that pages/NAME.js draws from the data, which it frees.
Status deliver_page(Compilation *c, const char *path, const char *name, const char *title,
                    json_t *data);
