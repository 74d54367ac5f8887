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

Notation source_notation(const Source *source) {
    static const struct {
        const char *extension;
        Notation notation;
    } extensions[] = {
        {".mod", NOTATION_MODULA},  {".def", NOTATION_MODULA}, {".f90", NOTATION_FORTRAN},
        {".f95", NOTATION_FORTRAN}, {".f", NOTATION_FORTRAN},  {".for", NOTATION_FORTRAN},
    };
    const char *extension = strrchr(source->path, '.');
    for (size_t k = 0; extension && k < COUNT_OF(extensions); k++)
        if (strcasecmp(extension, extensions[k].extension) == 0)
            return extensions[k].notation;
    return starts_like_modula(source->text) ? NOTATION_MODULA : NOTATION_FORTRAN;
}
