#include "lexer/notation.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *after_space(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static const char *after_name(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_' || (unsigned char)*text > 127)
        text++;
    return text;
}

static bool starts_with_word(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0 && after_name(text) == text + strlen(word);
}

static bool starts_comment(const char *text) {
    return text[0] == '(' && text[1] == '*';
}

// Fortran has modules too, but no semicolon, priority or comment follows their names.
static bool starts_like_modula(const char *text) {
    text = after_space(text);
    if (!starts_with_word(text, "MODULE"))
        return starts_comment(text) || starts_with_word(text, "DEFINITION") ||
               starts_with_word(text, "IMPLEMENTATION");
    text = after_space(after_name(after_space(after_name(text))));
    return *text == ';' || *text == '[' || starts_comment(text);
}

static const struct {
    const char *extension;
    Notation notation;
} extensions[] = {
    {".mod", NOTATION_MODULA},    {".def", NOTATION_MODULA},   {".f90", NOTATION_FREE_FORM},
    {".f95", NOTATION_FREE_FORM}, {".f", NOTATION_FIXED_FORM}, {".for", NOTATION_FIXED_FORM},
    {".par", NOTATION_PAR_FORM},
};

// NULL if the extension is unknown.
static const Notation *notation_by_name(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t k = 0; extension && k < COUNT_OF(extensions); k++)
        if (strcasecmp(extension, extensions[k].extension) == 0)
            return &extensions[k].notation;
    return NULL;
}

Notation source_notation(const Source *source) {
    const Notation *named = notation_by_name(source->path);
    if (named && *named != NOTATION_PAR_FORM)
        return *named;
    return starts_like_modula(source->text) ? NOTATION_MODULA : NOTATION_PAR_FORM;
}

bool names_source(const char *path) {
    return notation_by_name(path);
}

bool may_name_fortran(const char *path) {
    return notation_by_name(path) && *notation_by_name(path) != NOTATION_MODULA;
}

bool source_is_text(Diagnostics *diagnostics, const Source *source) {
    Span start = {source, 0, 0};
    if (memchr(source->text, '\0', source->length)) {
        report_error(diagnostics, start, "this file is not UTF-8 text: it holds zero bytes");
        report_hint(diagnostics, "if it is UTF-16, save it as UTF-8");
        return false;
    }
    if (source->text[strspn(source->text, " \t\r\n\f\v")] == '\0') {
        report_error(diagnostics, start, "this file is empty");
        return false;
    }
    return true;
}
