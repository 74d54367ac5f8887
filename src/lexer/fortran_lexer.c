#include "lexer/fortran_lexer.h"

#include "lexer/lexer.h"

#include <ctype.h>
#include <string.h>

static const char *match(const FortranLexer *lexer) {
    return lexer->statement->text.items + lexer->start;
}

const char *fortran_rest(const FortranLexer *lexer) {
    return lexer->statement->text.items + lexer->end;
}

Span fortran_span(const FortranLexer *lexer) {
    const uint32_t *offsets = lexer->statement->offsets.items;
    size_t last = lexer->end;
    while (last > 1 && strchr(" \n", lexer->statement->text.items[last - 1]))
        last--;
    uint32_t end = offsets[last - 1] + 1;
    return (Span){lexer->reader->source, lexer->start < last ? offsets[lexer->start] : end, end};
}

static char *squeezed(const FortranLexer *lexer) {
    char *text = arena_allocate(lexer->diagnostics->arena, lexer->end - lexer->start + 1);
    char *next = text;
    for (const char *at = match(lexer); at < fortran_rest(lexer); at++)
        if (!isspace((unsigned char)*at))
            *next++ = (char)tolower((unsigned char)*at);
    return text;
}

static Name name_with(FortranLexer *lexer, const char *text) {
    return (Name){intern(lexer->diagnostics->arena, lexer->names, text, strlen(text)),
                  fortran_span(lexer)};
}

Name fortran_name(FortranLexer *lexer) {
    return name_with(lexer, squeezed(lexer));
}

Name fortran_operator_name(FortranLexer *lexer) {
    static const char *const synonyms[][2] = {
        {"operator(.eq.)", "operator(==)"}, {"operator(.ne.)", "operator(/=)"},
        {"operator(.lt.)", "operator(<)"},  {"operator(.le.)", "operator(<=)"},
        {"operator(.gt.)", "operator(>)"},  {"operator(.ge.)", "operator(>=)"},
    };
    const char *text = squeezed(lexer);
    for (size_t k = 0; k < COUNT_OF(synonyms); k++)
        if (strcmp(text, synonyms[k][0]) == 0)
            text = synonyms[k][1];
    return name_with(lexer, text);
}

static Wide number_in_base(FortranLexer *lexer, const char *digits, int base) {
    Wide value = 0;
    for (; digits < fortran_rest(lexer) && isxdigit((unsigned char)*digits); digits++) {
        int digit = isdigit((unsigned char)*digits) ? *digits - '0' : tolower(*digits) - 'a' + 10;
        value = value * base + digit;
        if (value > UINT64_MAX || digit >= base) {
            report_error(lexer->diagnostics, fortran_span(lexer),
                         digit >= base ? "this number has a digit that is too large for its base"
                                       : "this number is too large for 64 bits");
            return 1;
        }
    }
    return value;
}

Wide fortran_whole(FortranLexer *lexer) {
    return number_in_base(lexer, match(lexer) + strcspn(match(lexer), "0123456789"), 10);
}

Wide fortran_based_whole(FortranLexer *lexer) {
    int letter = tolower(match(lexer)[0]);
    return number_in_base(lexer, match(lexer) + 2, letter == 'b' ? 2 : letter == 'o' ? 8 : 16);
}

Text fortran_string(FortranLexer *lexer) {
    const char *quoted = match(lexer);
    char *bytes = arena_allocate(lexer->diagnostics->arena, lexer->end - lexer->start);
    size_t length = 0;
    for (const char *at = quoted + 1; at < fortran_rest(lexer) - 1; at += 1 + (*at == *quoted))
        bytes[length++] = *at;
    return (Text){bytes, length};
}

void fortran_bad_character(FortranLexer *lexer) {
    lexer->failed = true;
    if (*match(lexer) == '&') {
        report_error(lexer->diagnostics, fortran_span(lexer), "unexpected character '&'");
        report_hint(lexer->diagnostics,
                    lexer->reader->form == NOTATION_FIXED_FORM
                        ? "in fixed form a mark in column 6 continues the line before"
                        : "to continue a line, end it with '&'");
    } else if (*match(lexer) == '\'' || *match(lexer) == '"') {
        report_error(lexer->diagnostics, fortran_span(lexer), "this string has no closing quote");
    } else {
        lex_bad_character(&(Lexer){.diagnostics = lexer->diagnostics, .span = fortran_span(lexer)});
    }
}

void fortran_refuse(FortranLexer *lexer, const char *what, const char *hint) {
    lexer->failed = true;
    if (!what) {
        char *word = squeezed(lexer);
        for (char *at = word; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        what = word;
    }
    report_error(lexer->diagnostics, fortran_span(lexer), "%s is not supported", what);
    if (hint)
        report_hint(lexer->diagnostics, "%s", hint);
}

bool starts_function(const FortranLexer *lexer, const char *text) {
    bool is_fixed = lexer->reader->form == NOTATION_FIXED_FORM;
    if (is_fixed && !lexer->unit_may_start)
        return false;
    for (; *text && *text != ',' && *text != ':'; text = after_item(text)) {
        const char *name = *text == ' ' ? NULL : after_keyword(text, "function");
        if (!name || (!is_fixed && *name != ' ') || !isalpha((unsigned char)*after_blanks(name)))
            continue;
        const char *rest = after_blanks(after_identifier(after_blanks(name)));
        return *rest == '*' || (*rest == '(' && !isdigit((unsigned char)*after_blanks(rest + 1)));
    }
    return false;
}

bool starts_tag(const char *text, bool in_list) {
    const char *along = in_list ? after_whole_word(text, "along") : NULL;
    text = after_blanks(along && isalpha((unsigned char)*after_blanks(along)) ? along : text);
    if (!isalpha((unsigned char)*text))
        return false;
    text = after_blanks(after_identifier(text));
    if (in_list && *text == '(')
        text = after_blanks(after_item(text));
    return text[0] == ':' && text[1] != ':' && text[1] != '=';
}

bool neighbour_has_then(const char *text) {
    while (*text && !after_whole_word(text, "else") && !after_whole_word(text, "if")) {
        if (after_whole_word(text, "then"))
            return true;
        text = after_identifier(text) > text ? after_identifier(text) : after_item(text);
    }
    return false;
}
