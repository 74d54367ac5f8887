// Self-contained HTML pages. A page has the style sheets and scripts that it names, which are
// files of src/driver/pages, and its data as JSON. Users' text stays text in all of it.
#pragma once

#include "driver/installation.h"

#include <jansson.h>
#include <stdio.h>

// Writes text for HTML or SVG, between tags or in a quoted attribute.
void write_markup(FILE *out, const char *text, size_t length);
// A JSON string of any bytes. Those that are no UTF-8 are replaced.
json_t *json_text(Arena *arena, const char *text, size_t length);

// Everything up to the content of <body>, with page.css and NAME.css.
Status page_begin(Arena *arena, const Installation *installation, FILE *out, const char *name,
                  const char *title);
// The rest. If there is data, which it frees, then page.js and NAME.js run with it as `DATA`.
Status page_end(Arena *arena, const Installation *installation, FILE *out, const char *name,
                json_t *data);
