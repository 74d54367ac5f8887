// Self-contained HTML pages. Users' text stays text in all of them.
#pragma once

#include "driver/compilation.h"
#include "driver/json.h"

// These write text for HTML or SVG, between tags or in a quoted attribute.
void write_markup(FILE *out, const char *text);
void write_span(FILE *out, Span span);
// The tag may have attributes, as in `td class="number"`.
void write_element(FILE *out, const char *tag, const char *text);

// A page has page.css and NAME.css of src/driver/pages. If there is data, then page.js and NAME.js
// run with it as `DATA`.
typedef struct {
    const char *name, *title;
    const char *body; // as HTML; may be NULL
    json_t *data;
} Page;

// Frees the data.
Status deliver_page(const Compilation *c, const char *path, Page page);
