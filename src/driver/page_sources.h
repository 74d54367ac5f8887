// Pages about a program's text: its files and places in them as the data for a script.
#pragma once

#include "driver/page.h"

// For each source {path, notation, text}; null for one of the library.
json_t *sources_as_json(const Program *program);
// The place of a source in that list, or -1 if it is null there.
int source_number(const Program *program, const Source *source);
// {file, line, start, text}, with the text's first line; null if it is none of the user's.
json_t *span_as_json(const Program *program, Span span);
