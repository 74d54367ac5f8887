// What the grammar's actions share with the code that feeds them tokens.
#pragma once

#include "lexer/lexer.h"
#include "parser/ast.h"

// The location of a phrase: its bytes, and the height of the tree that it makes.
typedef struct {
    uint32_t start, end, height;
} Extent;

typedef struct {
    int kind;
    Span span;
} Token;

// A separator that was missing. It is reported once the next few tokens have borne it out.
typedef struct {
    const char *name; // NULL if there is none
    Span gap;
    int tokens_to_go;
} Repair;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    AstModules modules;
    Token previous, current;
    Repair repair;
    Token statement_start;  // the first token after the latest ';' or keyword that opens a body
    VEC(Token) open;        // the keywords that wait for an END
    Token likely_unclosed;  // the first of them whose END is indented as if it were an outer one's
    bool is_in_net;         // where an IF has no END
    bool has_skipped;       // some text was passed over after an error
    bool is_skipping;       // and no ';' has come since
    bool lost_declarations; // so a name may seem undeclared
    bool gave_up;
} Parser;

// The span of a phrase that makes a node, which adds a level to its tree.
Span node_span(Parser *parser, Extent *extent);
Span extent_span(const Parser *parser, Extent extent);

void report_too_deep(Parser *parser, Extent extent);
// The current token is none of those named.
void report_unexpected(Parser *parser, const char *const *names, size_t count);
// The phrase should have been `wanted`, which does what `purpose` says.
void report_slip(Parser *parser, Extent extent, const char *wanted, const char *purpose);
// The name stands where only that word may.
void require_word(Parser *parser, Name name, const char *word);

// Follows keywords and their ENDs, to guess which one lacks its END if one does.
void track_constructs(Parser *parser, Token token);
// The keyword that a name would be in upper case, or NULL.
const char *miscased_keyword(Token token);
