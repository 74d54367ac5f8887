#include "lexer/lexer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *match(const Lexer *lexer) {
    return lexer->span.source->text + lexer->span.start;
}

static size_t match_length(const Lexer *lexer) {
    return lexer->span.end - lexer->span.start;
}

static const char *match_text(const Lexer *lexer) {
    return arena_string(lexer->diagnostics->arena, match(lexer), match_length(lexer));
}

const char *lex_name(Lexer *lexer) {
    return intern(lexer->diagnostics->arena, lexer->names, match(lexer), match_length(lexer));
}

const char *lex_accented_name(Lexer *lexer) {
    const char *name = lex_name(lexer);
    if (!map_get(&lexer->accented, name)) {
        report_error(lexer->diagnostics, lexer->span,
                     "the name '%s' has an accent or another letter outside A to Z", name);
        map_put(lexer->diagnostics->arena, &lexer->accented, name, name);
    }
    return name;
}

Wide lex_whole(Lexer *lexer, int base) {
    const char *digits = match(lexer);
    size_t count = match_length(lexer) - (base != 10);
    Wide value = 0;
    for (size_t k = 0; k < count && value <= UINT64_MAX; k++)
        value = value * base + (digits[k] <= '9' ? digits[k] - '0' : digits[k] - 'A' + 10);
    if (value <= UINT64_MAX)
        return value;
    report_error(lexer->diagnostics, lexer->span, "this number is too large for 64 bits");
    return 1;
}

Wide lex_character(Lexer *lexer) {
    Wide code = lex_whole(lexer, 8);
    if (code > UINT8_MAX)
        report_error(lexer->diagnostics, lexer->span, "a character's code is at most 377C");
    return wide_min(code, UINT8_MAX);
}

double lex_real(Lexer *lexer) {
    double value = strtod(match_text(lexer), NULL);
    if (isinf(value))
        report_error(lexer->diagnostics, lexer->span, "this number is too large for a REAL");
    return value;
}

void lex_bad_number(Lexer *lexer) {
    const char *text = match_text(lexer);
    report_error(lexer->diagnostics, lexer->span, "'%.40s' is not a number", text);
    if (toupper(text[strspn(text, "0123456789")]) == 'E')
        report_hint(lexer->diagnostics, "a real number has a point, as in 1.0E6");
    else
        report_hint(lexer->diagnostics, "whole numbers look like 255, 0FFH (hex) or 377B (octal)");
}

void lex_bad_character(Lexer *lexer) {
    static const struct {
        const char *text, *hint;
    } look_alikes[] = {
        {"\xC2\xA0", "this is a no-break space; write a plain blank"},
        {"\xE2\x80\x98", "this is a typographic quote; write ' or \""},
        {"\xE2\x80\x99", "this is a typographic quote; write ' or \""},
        {"\xE2\x80\x9C", "this is a typographic quote; write ' or \""},
        {"\xE2\x80\x9D", "this is a typographic quote; write ' or \""},
        {"\xE2\x80\x93", "this is a dash; write -"},
        {"\xE2\x88\x92", "this is a typographic minus; write -"},
        {"\xEF\xBB\xBF", "this is a byte-order mark in the middle of the file"},
        {"%", "the remainder is written MOD"},
        {"!", "negation is written NOT"},
    };
    const char *text = match_text(lexer);
    unsigned char first = (unsigned char)text[0];
    if (text[1] == '\0' && !isgraph(first))
        report_error(lexer->diagnostics, lexer->span, "unexpected byte 0x%02X%s", first,
                     first > 127 ? ": the file is not UTF-8 text" : "");
    else
        report_error(lexer->diagnostics, lexer->span, "unexpected character '%s'", text);
    for (size_t k = 0; k < COUNT_OF(look_alikes); k++)
        if (strcmp(text, look_alikes[k].text) == 0)
            report_hint(lexer->diagnostics, "%s", look_alikes[k].hint);
}
