#include "lexer/fortran_source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MARK_COLUMN = 6, LAST_COLUMN = 72 };

// The statement that is being put together.
typedef struct {
    StatementReader *reader;
    SourceStatement *statement;
    const char *text; // of the source
    char quote;       // of the string that is open
    long verbatim;    // how many characters of a Hollerith text are still to come
    size_t depth;
    uint32_t outermost_opening;
    bool is_format;
} Gathering;

StatementReader statement_reader(Diagnostics *diagnostics, const Source *source, Notation form) {
    return (StatementReader){diagnostics, source, form,
                             .has_nets = strcasestr(source->text, "defnet") != NULL};
}

// ---- Characters

static bool ends_line(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

static bool is_blank(char character) {
    return character && strchr(" \t\f\v\x1A", character);
}

static uint32_t skip_blanks(const Gathering *g, uint32_t at) {
    while (is_blank(g->text[at]))
        at++;
    return at;
}

static uint32_t end_of_line(const Gathering *g, uint32_t at) {
    return at + (uint32_t)strcspn(g->text + at, "\r\n");
}

static uint32_t next_line(const Gathering *g, uint32_t at) {
    at = end_of_line(g, at);
    at += g->text[at] == '\r';
    return at + (g->text[at] == '\n');
}

static Span span_at(const Gathering *g, uint32_t start, uint32_t end) {
    return (Span){g->reader->source, start, end};
}

static void add(Gathering *g, char character, uint32_t at) {
    Arena *arena = g->reader->diagnostics->arena;
    SourceStatement *statement = g->statement;
    PUSH(arena, &statement->offsets, at);
    PUSH(arena, &statement->text, character);
    PUSH(arena, &statement->text, '\0');
    statement->text.count--;
}

// The n of an `nH` in a FORMAT, if the digits so far are one.
static long hollerith_count(const Gathering *g) {
    const char *end = g->statement->text.items + g->statement->text.count;
    const char *digits = end;
    while (isdigit((unsigned char)digits[-1]))
        digits--;
    return digits == end ? 0 : strtol(digits, NULL, 10);
}

static bool is_in_text(const Gathering *g) {
    return g->quote || g->verbatim > 0;
}

static void take(Gathering *g, uint32_t at) {
    char character = g->text[at];
    SourceStatement *statement = g->statement;
    if (g->verbatim > 0) {
        g->verbatim--;
    } else if (g->quote) {
        g->quote = character == g->quote ? '\0' : g->quote;
    } else if (character == '\'' || character == '"') {
        g->quote = character;
    } else if (character == '(' || character == '[') {
        if (g->depth++ == 0) {
            const char *rest =
                statement->text.count ? after_keyword(statement->text.items, "format") : NULL;
            g->is_format = statement->label && rest && !*after_blanks(rest);
            g->outermost_opening = at;
        }
    } else if (character == ')' || character == ']') {
        g->depth -= g->depth > 0;
    } else if (g->is_format && g->depth > 0 && toupper((unsigned char)character) == 'H') {
        g->verbatim = hollerith_count(g);
    } else if (is_blank(character)) {
        if (statement->text.count == 0 || LAST(statement->text) == ' ')
            return;
        character = ' ';
    }
    add(g, character, at);
}

static void set_label(Gathering *g, long label, uint32_t start, uint32_t end) {
    g->statement->label_span = span_at(g, start, end);
    if (label < 1 || label > LARGEST_LABEL)
        report_error(g->reader->diagnostics, g->statement->label_span,
                     "a label is a number from 1 to %d", LARGEST_LABEL);
    else
        g->statement->label = (int)label;
}

// ---- Free form

static bool starts_comment(const Gathering *g, uint32_t at) {
    return g->text[at] == '!' ||
           (g->reader->form == NOTATION_PAR_FORM && g->text[at] == '/' && g->text[at + 1] == '*');
}

static uint32_t skip_comment(const Gathering *g, uint32_t at) {
    if (g->text[at] == '!')
        return end_of_line(g, at);
    for (at += 2; !ends_line(g->text[at]); at++)
        if (g->text[at] == '*' && g->text[at + 1] == '/')
            return at + 2;
    return at;
}

static uint32_t skip_blanks_and_comments(const Gathering *g, uint32_t at) {
    for (at = skip_blanks(g, at); starts_comment(g, at);)
        at = skip_blanks(g, skip_comment(g, at));
    return at;
}

// The first character of a statement, from `at` on.
static uint32_t skip_empty_lines(const Gathering *g, uint32_t at) {
    for (at = skip_blanks_and_comments(g, at); g->text[at] && ends_line(g->text[at]);)
        at = skip_blanks_and_comments(g, next_line(g, at));
    return at;
}

static uint32_t after_continuation(Gathering *g, uint32_t mark) {
    uint32_t at = skip_empty_lines(g, next_line(g, mark));
    if (g->text[at] == '&')
        return at + 1;
    if (!g->text[at])
        report_error(g->reader->diagnostics, span_at(g, mark, mark + 1),
                     "the file ends where this '&' promises another line");
    else if (!is_in_text(g))
        add(g, ' ', mark);
    return at;
}

static bool ends_with(const char *start, const char *end, const char *suffix) {
    size_t length = strlen(suffix);
    return (size_t)(end - start) >= length && strncasecmp(end - length, suffix, length) == 0;
}

static const char *before_blanks(const char *start, const char *end) {
    while (end > start && (end[-1] == ' ' || end[-1] == '\n'))
        end--;
    return end;
}

static bool ends_in_operator(const Gathering *g) {
    static const char *const operators[] = {
        "+",    "-",    "=",    "<",    ">",    ",", ".and.", ".or.",   ".not.", ".eq.",
        ".ne.", ".lt.", ".le.", ".gt.", ".ge.", "≠", "≤",     ".neqv.", ".eqv.", "≥"};
    const char *start = g->statement->text.items;
    const char *end = before_blanks(start, start + g->statement->text.count);
    for (size_t k = 0; k < COUNT_OF(operators); k++)
        if (ends_with(start, end, operators[k]))
            return true;
    if (ends_with(start, end, "/")) // which also closes values and the names of COMMON blocks
        return !(after_whole_word(start, "data") || after_whole_word(start, "save") ||
                 !(memchr(start, '=', end - start) || strcasestr(start, "print") ||
                   strcasestr(start, "write"))) ||
               is_assignment_text(start, g->reader->has_nets);
    if (!ends_with(start, end, "*"))
        return false;
    const char *word_end = before_blanks(start, end - 1);
    const char *word = word_end;
    while (word > start && after_identifier(word - 1) == word_end)
        word--;
    return !after_whole_word(word, "print") && !after_whole_word(word, "read");
}

static bool goes_on(const Gathering *g) {
    return g->reader->form == NOTATION_PAR_FORM && g->statement->text.count > 0 && !is_in_text(g) &&
           (g->depth > 0 || ends_in_operator(g));
}

static uint32_t take_free_label(Gathering *g, uint32_t at) {
    if (!isdigit((unsigned char)g->text[at]))
        return at;
    char *end;
    long label = strtol(g->text + at, &end, 10);
    set_label(g, label, at, (uint32_t)(end - g->text));
    return (uint32_t)(end - g->text);
}

static void gather_free(Gathering *g) {
    uint32_t at = take_free_label(g, skip_empty_lines(g, g->reader->at));
    while (g->text[at]) {
        char character = g->text[at];
        if (character == '&' &&
            ends_line(g->text[is_in_text(g) ? skip_blanks(g, at + 1)
                                            : skip_blanks_and_comments(g, at + 1)])) {
            at = after_continuation(g, at);
        } else if (ends_line(character)) {
            if (!goes_on(g))
                break;
            add(g, '\n', at);
            at = skip_empty_lines(g, at);
        } else if (!is_in_text(g) && starts_comment(g, at)) {
            add(g, ' ', at);
            at = skip_comment(g, at);
        } else if (!is_in_text(g) && character == ';' && g->depth == 0) {
            at++;
            break;
        } else {
            take(g, at++);
        }
    }
    // A parenthesis that never closes would take the rest of the file with it.
    if (g->depth > 0 && g->reader->form == NOTATION_PAR_FORM && !g->text[at]) {
        at = next_line(g, g->outermost_opening);
        while (g->statement->text.count > 0 && LAST(g->statement->offsets) >= at) {
            g->statement->offsets.count--;
            g->statement->text.items[--g->statement->text.count] = '\0';
        }
    }
    g->reader->at = at;
}

// ---- Fixed form

typedef struct {
    uint32_t start, label_end, field, end; // the statement field is [field, end)
    int missing;                           // columns up to the last one
    bool is_comment, continues;
} FixedLine;

static FixedLine fixed_line(const Gathering *g, uint32_t start) {
    const char *text = g->text;
    FixedLine line = {.start = start};
    uint32_t at = start;
    while (at < start + MARK_COLUMN - 1 && text[at] != '\t' && !ends_line(text[at]))
        at++;
    line.label_end = at;
    if (text[at] == '\t') { // it stands for the rest of the first columns
        line.continues = text[++at] >= '1' && text[at] <= '9';
        at += line.continues;
    } else if (!ends_line(text[at])) {
        line.continues = !is_blank(text[at]) && text[at] != '0';
        at++;
    }
    line.field = at;
    for (line.missing = LAST_COLUMN - MARK_COLUMN; line.missing > 0 && !ends_line(text[at]);
         line.missing--)
        for (at++; (text[at] & 0xC0) == 0x80;)
            at++;
    line.end = at;
    uint32_t first = skip_blanks(g, start);
    line.is_comment = first >= line.end || strchr("Cc*", text[start]) ||
                      (text[first] == '!' && !(line.continues && first == line.field - 1));
    return line;
}

static FixedLine next_fixed_line(const Gathering *g, uint32_t start) {
    FixedLine line = fixed_line(g, start);
    while (line.is_comment && g->text[line.start])
        line = fixed_line(g, next_line(g, line.start));
    return line;
}

static bool take_fixed_label(Gathering *g, FixedLine line) {
    long label = -1;
    for (uint32_t at = line.start; at < line.label_end; at++) {
        if (isdigit((unsigned char)g->text[at])) {
            label = 10 * (label < 0 ? 0 : label) + g->text[at] - '0';
        } else if (!is_blank(g->text[at])) {
            report_error(g->reader->diagnostics, span_at(g, at, at + 1),
                         "in fixed form the first five columns hold only a label");
            report_hint(g->reader->diagnostics,
                        g->text[at] == '#'
                            ? "the C preprocessor is not supported"
                            : "start in column 7, or name the file .f90 for free form");
            return false;
        }
    }
    if (label >= 0)
        set_label(g, label, skip_blanks(g, line.start), line.label_end);
    return true;
}

// Par's own words stand between operands, so the blanks around them do count.
static bool is_par_word(const Gathering *g, uint32_t at) {
    static const char *const allocators[] = {"local",  "spread", "cycle",
                                             "random", "sblock", "cblock"};
    static const char *const net_words[] = {"of", "along", "if", "then", "else"};
    for (size_t k = 0; k < COUNT_OF(allocators) && g->depth == 1; k++) {
        const char *rest = after_whole_word(g->text + at, allocators[k]);
        if (rest && (*after_blanks(rest) == ',' || *after_blanks(rest) == ')'))
            return true;
    }
    for (size_t k = 0; k < (g->depth ? COUNT_OF(net_words) : 1) && g->reader->has_nets; k++)
        if (after_whole_word(g->text + at, net_words[k]))
            return true;
    return false;
}

static void warn_of_lost_text(const Gathering *g, FixedLine line) {
    uint32_t end = end_of_line(g, line.end);
    for (uint32_t at = line.end; at < end && g->text[at] != '!'; at++)
        if (strchr("()=,+*/'\"", g->text[at])) {
            report_warning(g->reader->diagnostics, span_at(g, line.end, end),
                           "fixed form ignores all that follows column %d", LAST_COLUMN);
            return;
        }
}

// False if a semicolon ends the statement.
static bool take_field(Gathering *g, FixedLine line, uint32_t from) {
    bool keeps_blank = false;
    for (uint32_t at = from; at < line.end; at++) {
        char character = g->text[at];
        if (!is_in_text(g) && character == '!')
            return true;
        if (!is_in_text(g) && character == ';' && g->depth == 0) {
            g->reader->at = at + 1;
            return false;
        }
        if (!is_in_text(g) && isalpha((unsigned char)character) &&
            after_identifier(g->text + at - 1) == g->text + at - 1 && is_par_word(g, at)) {
            keeps_blank = true;
            add(g, ' ', at);
        }
        if (is_in_text(g) || !is_blank(character) || keeps_blank)
            take(g, at);
        keeps_blank &= isalpha((unsigned char)character) != 0;
    }
    for (int k = 0; k < line.missing && is_in_text(g); k++) {
        g->verbatim -= g->verbatim > 0;
        add(g, ' ', line.end);
    }
    warn_of_lost_text(g, line);
    return true;
}

static void gather_fixed(Gathering *g) {
    StatementReader *reader = g->reader;
    uint32_t start = reader->at;
    while (reader->is_inside_line && !ends_line(g->text[start - 1]) && --start > 0)
        continue;
    FixedLine line = next_fixed_line(g, start);
    uint32_t from = reader->is_inside_line ? reader->at : line.field;
    if (!reader->is_inside_line && !take_fixed_label(g, line)) {
        reader->at = next_line(g, line.start);
        return;
    }
    if (!reader->is_inside_line && line.continues)
        report_error(reader->diagnostics, span_at(g, line.field - 1, line.field),
                     "this continuation line has no statement to continue");
    do {
        reader->is_inside_line = !take_field(g, line, from);
        if (reader->is_inside_line)
            return;
        line = next_fixed_line(g, next_line(g, line.start));
        from = line.field;
    } while (line.continues && skip_blanks(g, line.start) == line.field - 1);
    reader->at = line.start;
}

bool read_statement(StatementReader *reader, SourceStatement *statement) {
    while (reader->at < reader->source->length && reader->diagnostics->errors <= DIAGNOSTIC_LIMIT) {
        statement->label = 0;
        statement->text.count = statement->offsets.count = 0;
        Gathering g = {reader, statement, reader->source->text, .quote = '\0'};
        if (reader->form == NOTATION_FIXED_FORM)
            gather_fixed(&g);
        else
            gather_free(&g);
        if (statement->text.count > 0 && *after_blanks(statement->text.items))
            return true;
        if (statement->label)
            report_error(reader->diagnostics, statement->label_span, "this label has no statement");
    }
    return false;
}
