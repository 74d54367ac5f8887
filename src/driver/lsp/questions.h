// What the server can tell about an open file. Each answer starts from the texts as they are now,
// and may take the time and memory of a whole compilation.
#pragma once

#include "driver/compilation.h"
#include "driver/lsp/documents.h"

typedef struct {
    Compilation *compilation; // has only its options
    Documents documents;
    const Document *document;
    uint32_t offset; // of the cursor
} Question;

typedef json_t *Answer(const Question *q);

// An object with the diagnostics of each URI: the file's own, and those of what it imports.
Answer answer_diagnostics;
Answer answer_hover, answer_definition, answer_outline;

// Fills in the compilation's diagnostics, and its program if there is no error.
void check_document(const Question *q, Mentions *mentions);
