// Fortran reserves no word, so the kind of a statement shows only in its outline.
#include "lexer/fortran_source.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *after_blanks(const char *text) {
    return text + strspn(text, " \n");
}

const char *after_identifier(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_' || *text == '$')
        text++;
    return text;
}

const char *after_keyword(const char *text, const char *keyword) {
    text = after_blanks(text);
    return strncasecmp(text, keyword, strlen(keyword)) == 0 ? text + strlen(keyword) : NULL;
}

const char *after_whole_word(const char *text, const char *word) {
    text = after_keyword(text, word);
    return text && after_identifier(text) == text ? text : NULL;
}

const char *after_item(const char *text) {
    size_t depth = 0;
    while (*text) {
        if (*text == '\'' || *text == '"')
            text = strchrnul(text + 1, *text);
        else if (*text == '(' || *text == '[')
            depth++;
        else if ((*text == ')' || *text == ']') && depth > 0)
            depth--;
        text += *text != '\0';
        if (depth == 0)
            break;
    }
    return text;
}

static const char *after_designator(const char *text) {
    text = after_blanks(after_identifier(after_blanks(text)));
    while (*text == '(' || *text == '[' || *text == '%')
        text = after_blanks(*text == '%' ? after_identifier(after_blanks(text + 1))
                                         : after_item(text));
    return text;
}

bool is_assignment_text(const char *text, bool has_nets) {
    if (!isalpha((unsigned char)*after_blanks(text)))
        return false;
    text = after_designator(text);
    if (has_nets && after_whole_word(text, "of"))
        text = after_designator(after_whole_word(text, "of"));
    text += *text == ':';
    if (*text != '=')
        return false;
    while (*text && *text != ',') // as in DO10I=1,5
        text = after_item(text);
    return *text == '\0';
}
