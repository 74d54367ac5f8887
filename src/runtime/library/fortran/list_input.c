// List-directed input: values between blanks, commas and the ends of records, with repeat counts,
// null values, and a slash that ends the statement.
#include "runtime/library/fortran/input.h"

#include <ctype.h>
#include <string.h>

enum { END_OF_RECORD = -1 };

static int peek(const IoStatement *statement) {
    return statement->at < statement->data.length
               ? (unsigned char)statement->data.bytes[statement->at]
               : END_OF_RECORD;
}

static bool is_comma(int character) {
    return character == ',' || character == ';';
}

static bool ends_value(int character) {
    return character == END_OF_RECORD || isspace(character) || is_comma(character) ||
           character == '/';
}

// Goes on to later records. False at the end of the file.
static bool skip_blanks(IoStatement *statement) {
    for (;;) {
        while (isspace(peek(statement)))
            statement->at++;
        if (peek(statement) != END_OF_RECORD)
            return true;
        if (!par_io_next_record(statement))
            return false;
    }
}

// ---- The text of a value, which is gathered in `field`

static void keep_character(IoStatement *statement) {
    par_io_append_char(&statement->field, statement->data.bytes[statement->at++]);
}

static int64_t take_repeat_count(IoStatement *statement) {
    size_t start = statement->at;
    int64_t count = 0;
    for (; isdigit(peek(statement)) && count <= EDIT_LARGEST_NUMBER; statement->at++)
        count = count * 10 + (peek(statement) - '0');
    if (count > 0 && peek(statement) == '*') {
        statement->at++;
        return count;
    }
    statement->at = start;
    return 1;
}

static void take_quoted(IoStatement *statement) {
    int quote = peek(statement);
    statement->at++;
    while (peek(statement) != END_OF_RECORD || par_io_next_record(statement)) {
        if (peek(statement) == quote) {
            statement->at++;
            if (peek(statement) != quote)
                return;
        }
        if (peek(statement) != END_OF_RECORD)
            keep_character(statement);
    }
}

static void take_parenthesised(IoStatement *statement) {
    for (int last = 0; last != ')' && skip_blanks(statement);) {
        last = peek(statement);
        keep_character(statement);
    }
}

// Finds the next value, which may be null, and how often it counts.
static void take_value(IoStatement *statement, ItemType type) {
    ListInput *list = &statement->list;
    if (skip_blanks(statement) && list->awaits_comma && is_comma(peek(statement))) {
        statement->at++;
        skip_blanks(statement);
    }
    list->has_ended = peek(statement) == '/';
    list->awaits_comma = true;
    list->repeats = take_repeat_count(statement);
    list->is_null = ends_value(peek(statement));
    statement->field.length = 0;
    if (type == ITEM_TEXT && (peek(statement) == '\'' || peek(statement) == '"'))
        take_quoted(statement);
    else if (type == ITEM_COMPLEX && peek(statement) == '(')
        take_parenthesised(statement);
    else
        while (!ends_value(peek(statement)))
            keep_character(statement);
}

// ---- Its meaning

// A field of an explicit format may be empty, or start with its exponent. A listed value may not.
static bool scan_real(IoText text, int kind, double *value) {
    size_t first = text.length > 0 && (text.bytes[0] == '+' || text.bytes[0] == '-');
    return first < text.length && !strchr("EeDdQq+-", text.bytes[first]) &&
           par_io_scan_real(text, (EditModes){0}, 0, kind, value);
}

static bool scan_complex(IoText text, IoItem *item) {
    const char *last = text.bytes + text.length - 1;
    const char *comma = memchr(text.bytes, ',', text.length);
    return comma && text.bytes[0] == '(' && *last == ')' &&
           scan_real((IoText){text.bytes + 1, (size_t)(comma - text.bytes - 1)}, item->kind,
                     &item->parts[0]) &&
           scan_real((IoText){comma + 1, (size_t)(last - comma - 1)}, item->kind, &item->parts[1]);
}

static bool scan_value(IoText text, IoItem *item) {
    switch (item->type) {
    case ITEM_INTEGER:
        return par_io_scan_integer(text, (EditModes){0}, 10, item->kind, &item->whole);
    case ITEM_LOGICAL: return par_io_scan_logical(text, &item->whole);
    case ITEM_REAL: return scan_real(text, item->kind, item->parts);
    case ITEM_COMPLEX: return scan_complex(text, item);
    case ITEM_TEXT: par_io_assign(item->text, item->length, text.bytes, text.length, ' '); break;
    }
    return true;
}

bool par_io_get_listed(IoStatement *statement, IoItem *item) {
    ListInput *list = &statement->list;
    if (list->repeats == 0 && !list->has_ended)
        take_value(statement, item->type);
    if (list->has_ended || !par_io_is_sound(statement))
        return false;
    list->repeats--;
    IoText text = {par_io_string(&statement->field), statement->field.length};
    return !list->is_null && (scan_value(text, item) || par_io_fail_value(statement, item, text));
}
