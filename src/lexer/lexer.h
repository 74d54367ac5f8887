// The scanner's state, and the work of its actions. A malformed token is reported and then
// returned as the nearest good one, so that it causes no second error.
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "base/names.h"
#include "base/wide.h"

typedef struct {
    Diagnostics *diagnostics;
    Names *names;
    Span span;    // of the latest match
    Span opening; // of the comment or pragma that is being skipped
    int comment_depth;
    Map accented; // the names that have been reported for their accents
    bool failed;  // the rest of the file is lost
} Lexer;

// Each of these reads the latest match.
const char *lex_name(Lexer *lexer);
const char *lex_accented_name(Lexer *lexer);
// The digits in that base, less a letter at the end unless the base is 10.
Wide lex_whole(Lexer *lexer, int base);
Wide lex_character(Lexer *lexer);
double lex_real(Lexer *lexer);
void lex_bad_number(Lexer *lexer);
void lex_bad_character(Lexer *lexer);
