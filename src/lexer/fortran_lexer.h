// The state of the scanner in one Fortran statement, and the decisions that need to look ahead.
#pragma once

#include "base/names.h"
#include "lexer/fortran_source.h"
#include "parser/ast.h"

typedef struct {
    Diagnostics *diagnostics;
    Names *names;
    const StatementReader *reader;
    const SourceStatement *statement;
    bool unit_may_start;
    size_t start, end;     // of the latest match, in the statement's text
    int first, previous;   // tokens
    VEC(char) brackets;    // the open ones; `(/` counts as '['
    bool in_heading;       // of a function, before the word FUNCTION
    bool awaits_keyword;   // after the outermost parentheses
    bool names_directions; // a line break may stand for a comma
    bool failed;
} FortranLexer;

// Each of these reads the latest match.
Span fortran_span(const FortranLexer *lexer);
const char *fortran_rest(const FortranLexer *lexer);
// In lower case and without blanks.
Name fortran_name(FortranLexer *lexer);
Name fortran_operator_name(FortranLexer *lexer);
Wide fortran_whole(FortranLexer *lexer);
Wide fortran_based_whole(FortranLexer *lexer);
Text fortran_string(FortranLexer *lexer);
void fortran_bad_character(FortranLexer *lexer);
void fortran_refuse(FortranLexer *lexer, const char *what, const char *hint);

// Whether a function's heading starts here, and not a declaration such as REAL FUNCTIONS(3).
bool starts_function(const FortranLexer *lexer, const char *text);
// Whether `name:` starts here, and with `in_list` also `ALONG name(subscript):`.
bool starts_tag(const char *text, bool in_list);
// Whether the IF of a neighbour, which ends here, has its THEN.
bool neighbour_has_then(const char *text);
