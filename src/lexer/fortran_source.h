// Cuts a Fortran file into statements: the three source forms end here. Comments and continuation
// marks are dropped, and so are the blanks of fixed form.
#pragma once

#include "base/diagnostics.h"
#include "lexer/notation.h"

enum { LARGEST_LABEL = 99999 };

typedef struct {
    int label; // 0 if it has none
    Span label_span;
    VEC(char) text; // followed by a zero; a line break is left where a .par statement goes on
    VEC(uint32_t) offsets; // in the source, of each character
} SourceStatement;

typedef struct {
    Diagnostics *diagnostics;
    const Source *source;
    Notation form;
    bool has_nets; // so OF is a word
    uint32_t at;
    bool is_inside_line; // after a semicolon
} StatementReader;

StatementReader statement_reader(Diagnostics *diagnostics, const Source *source, Notation form);
// False at the end of the file. The statement's storage is used again.
bool read_statement(StatementReader *reader, SourceStatement *statement);

// ---- Looking ahead in a statement's text

// These match in either case, and give what follows the match, or NULL.
const char *after_keyword(const char *text, const char *keyword);
const char *after_whole_word(const char *text, const char *word);
// These give the text itself if there is nothing to skip.
const char *after_blanks(const char *text);
const char *after_identifier(const char *text);
// A string, or parentheses with all that they hold, or else one character.
const char *after_item(const char *text);
// Whether the statement that starts here assigns, whatever keyword it seems to start with.
bool is_assignment_text(const char *text, bool has_nets);
