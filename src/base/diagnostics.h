// Errors and warnings about a program: collected in one run, then printed in the order of the
// text, each with its source line underlined.
#pragma once

#include "base/source.h"

#include <stdio.h>

// Errors past this many are counted and dropped, and so are warnings.
enum { DIAGNOSTIC_LIMIT = 100 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Severity severity;
    Span span;
    const char *text;
    const char *hint; // NULL if there is no likely fix
} Diagnostic;

typedef struct {
    Arena *arena;
    VEC(Diagnostic) list;
    size_t errors, warnings;
    bool dropped_latest;
} Diagnostics;

__attribute__((format(printf, 3, 4))) void report_error(Diagnostics *diagnostics, Span span,
                                                        const char *format, ...);
__attribute__((format(printf, 3, 4))) void report_warning(Diagnostics *diagnostics, Span span,
                                                          const char *format, ...);
// Adds a hint to the latest report.
__attribute__((format(printf, 2, 3))) void report_hint(Diagnostics *diagnostics, const char *format,
                                                       ...);

void diagnostics_print(Diagnostics *diagnostics, FILE *out, bool in_colour);
