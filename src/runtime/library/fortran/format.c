#include "runtime/library/fortran/format.h"

#include "runtime/library/fortran.h"

#include <ctype.h>
#include <stdlib.h>

// ---- Characters

typedef struct {
    Format *format;
    const char *text;
    size_t length, at;
    size_t group; // the innermost that is open
    int depth;
    const char *problem;
    size_t problem_at;
} Parser;

enum { END_OF_FORMAT = -1 };

static void complain(Parser *parser, const char *problem) {
    if (parser->problem)
        return;
    parser->problem = problem;
    parser->problem_at = parser->at;
}

// Outside texts, blanks and the case of letters mean nothing.
static int peek(Parser *parser) {
    while (parser->at < parser->length && isspace((unsigned char)parser->text[parser->at]))
        parser->at++;
    return parser->at < parser->length ? toupper((unsigned char)parser->text[parser->at])
                                       : END_OF_FORMAT;
}

static bool takes(Parser *parser, const char *word) {
    size_t start = parser->at;
    for (; *word; word++, parser->at++)
        if (peek(parser) != *word) {
            parser->at = start;
            return false;
        }
    return true;
}

static int32_t optional_number(Parser *parser) {
    if (!isdigit(peek(parser)))
        return EDIT_ABSENT;
    int32_t value = 0;
    for (; isdigit(peek(parser)); parser->at++) {
        value = value * 10 + (peek(parser) - '0');
        if (value > EDIT_LARGEST_NUMBER) {
            complain(parser, "a number is too large");
            value = 1;
        }
    }
    return value;
}

static int32_t number(Parser *parser, const char *problem) {
    int32_t value = optional_number(parser);
    if (value == EDIT_ABSENT)
        complain(parser, problem);
    return value;
}

// ---- Descriptors

static size_t edit_count(const Format *format) {
    return format->edits.length / sizeof(Edit);
}

static Edit *edit_at(const Format *format, size_t index) {
    return (Edit *)format->edits.bytes + index;
}

static void add(Parser *parser, Edit edit) {
    edit.repeat = edit.repeat > 0 ? edit.repeat : 1;
    par_io_append(&parser->format->edits, &edit, sizeof edit);
    if (parser->format->edits.is_spoilt || parser->format->texts.is_spoilt)
        complain(parser, "out of memory");
}

static void add_text_since(Parser *parser, size_t start) {
    size_t length = parser->format->texts.length - start;
    add(parser, (Edit){EDIT_TEXT, .width = (int32_t)length, .link = start});
}

static void parse_quoted(Parser *parser) {
    size_t start = parser->format->texts.length;
    char quote = parser->text[parser->at++];
    while (parser->at < parser->length) {
        char character = parser->text[parser->at++];
        if (character == quote) {
            if (parser->at == parser->length || parser->text[parser->at] != quote) {
                add_text_since(parser, start);
                return;
            }
            parser->at++;
        }
        par_io_append_char(&parser->format->texts, character);
    }
    complain(parser, "a text has no closing quote");
}

static void parse_hollerith(Parser *parser, int32_t count) {
    if (count == EDIT_ABSENT || (size_t)count > parser->length - parser->at) {
        complain(parser, "H needs a count, and then as many characters");
        return;
    }
    size_t start = parser->format->texts.length;
    par_io_append(&parser->format->texts, parser->text + parser->at, (size_t)count);
    parser->at += (size_t)count;
    add_text_since(parser, start);
}

static void parse_sizes(Parser *parser, Edit *edit) {
    bool is_real = edit->kind >= EDIT_F && edit->kind <= EDIT_G;
    edit->digits = edit->exponent = EDIT_ABSENT;
    edit->width = edit->kind >= EDIT_L ? optional_number(parser)
                                       : number(parser, "a field needs a width, as in I5 or F8.3");
    if (edit->kind >= EDIT_L && edit->width == 0)
        complain(parser, "the width of an A or L field must be positive");
    if (edit->kind < EDIT_L && takes(parser, "."))
        edit->digits = number(parser, "a number must follow the point");
    else if (is_real && !(edit->kind == EDIT_G && edit->width == 0))
        complain(parser, "a real field needs a number of digits, as in F8.3");
    size_t end = parser->at;
    if (is_real && edit->kind != EDIT_F && takes(parser, "E"))
        edit->exponent = optional_number(parser);
    if (edit->exponent == EDIT_ABSENT)
        parser->at = end;
}

static bool parse_field(Parser *parser, int32_t count) {
    static const struct {
        const char *name;
        EditKind kind;
    } fields[] = {{"I", EDIT_I}, {"B", EDIT_B},   {"O", EDIT_O},   {"Z", EDIT_Z},
                  {"F", EDIT_F}, {"ES", EDIT_ES}, {"EN", EDIT_EN}, {"E", EDIT_E},
                  {"D", EDIT_D}, {"G", EDIT_G},   {"L", EDIT_L},   {"A", EDIT_A}};
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++)
        if (takes(parser, fields[k].name)) {
            Edit edit = {fields[k].kind, .repeat = count};
            parse_sizes(parser, &edit);
            add(parser, edit);
            return true;
        }
    return false;
}

// Those that take no count before them.
static bool parse_control(Parser *parser) {
    static const struct {
        const char *name;
        EditKind kind;
        int32_t value; // of a tab: the sign of the number after it
        bool is_tab;
    } controls[] = {
        {"TL", EDIT_MOVE, -1, true},   {"TR", EDIT_MOVE, 1, true},
        {"T", EDIT_TAB, 1, true},      {"SP", EDIT_SIGN, 1, false},
        {"SS", EDIT_SIGN, 0, false},   {"S", EDIT_SIGN, 0, false},
        {"BN", EDIT_BLANKS, 0, false}, {"BZ", EDIT_BLANKS, 1, false},
        {":", EDIT_COLON, 0, false},   {"$", EDIT_NO_ADVANCE, 0, false},
    };
    for (size_t k = 0; k < sizeof controls / sizeof *controls; k++)
        if (takes(parser, controls[k].name)) {
            int32_t factor = controls[k].is_tab ? number(parser, "a tab needs a column") : 1;
            add(parser, (Edit){controls[k].kind, .width = controls[k].value * factor});
            return true;
        }
    return false;
}

static void open_group(Parser *parser, int64_t repeat) {
    size_t index = edit_count(parser->format);
    if (parser->depth++ <= 1)
        parser->format->reversion = index;
    add(parser, (Edit){EDIT_OPEN, .repeat = repeat, .link = parser->group});
    parser->group = index;
}

static void close_group(Parser *parser) {
    const Edit *open = edit_at(parser->format, parser->group);
    bool ends = open->repeat != INT64_MAX;
    for (size_t k = parser->group; k < edit_count(parser->format) && !ends; k++)
        ends = par_io_transfers(edit_at(parser->format, k));
    if (!ends)
        complain(parser, "a group that repeats without limit needs a field");
    size_t outer = open->link;
    add(parser, (Edit){EDIT_CLOSE, .link = parser->group});
    parser->group = outer;
    parser->depth--;
}

static void parse_counted(Parser *parser) {
    bool is_negative = takes(parser, "-");
    bool is_signed = is_negative || takes(parser, "+");
    int32_t count = optional_number(parser);
    if (count != EDIT_ABSENT && takes(parser, "P"))
        add(parser, (Edit){EDIT_SCALE, .width = is_negative ? -count : count});
    else if (is_signed || count == 0)
        complain(parser, "a count must be positive");
    else if (takes(parser, "("))
        open_group(parser, count);
    else if (takes(parser, "/"))
        add(parser, (Edit){EDIT_NEXT_RECORD, .repeat = count});
    else if (takes(parser, "X"))
        add(parser, (Edit){EDIT_MOVE, .width = count == EDIT_ABSENT ? 1 : count});
    else if (takes(parser, "H"))
        parse_hollerith(parser, count);
    else if (!parse_field(parser, count))
        complain(parser, "an edit descriptor is expected");
}

static void parse_item(Parser *parser) {
    int next = peek(parser);
    if (next == END_OF_FORMAT)
        complain(parser, "a closing parenthesis is missing");
    else if (next == '\'' || next == '"')
        parse_quoted(parser);
    else if (takes(parser, ")"))
        close_group(parser);
    else if (takes(parser, "*("))
        open_group(parser, INT64_MAX);
    else if (!takes(parser, ",") && !parse_control(parser))
        parse_counted(parser);
}

const char *par_io_parse_format(Format *format, const char *text, size_t length, size_t *at) {
    Parser parser = {format, text, .length = length};
    if (takes(&parser, "("))
        open_group(&parser, 1);
    else
        complain(&parser, "an opening parenthesis is missing");
    while (parser.depth > 0 && !parser.problem)
        parse_item(&parser);
    *at = parser.problem_at;
    return parser.problem;
}

void par_io_free_format(Format *format) {
    free(format->edits.bytes);
    free(format->texts.bytes);
}

const char *par_lib_format_problem(const char *text, int64_t length, int64_t *at) {
    Format format = {0};
    size_t offset;
    const char *problem = par_io_parse_format(&format, text, (size_t)length, &offset);
    par_io_free_format(&format);
    *at = (int64_t)offset;
    return problem;
}

// ---- Stepping

// Counts one use, and says whether it was the last.
static bool is_used_up(Edit *edit) {
    if (++edit->done < edit->repeat)
        return false;
    edit->done = 0;
    return true;
}

static const Edit *revert(Format *format) {
    static const Edit next_record = {.kind = EDIT_NEXT_RECORD};
    if (!format->has_transferred)
        return NULL;
    format->has_transferred = false;
    format->next = format->reversion;
    return &next_record;
}

const Edit *par_io_next_edit(Format *format, bool has_item) {
    while (format->next < edit_count(format)) {
        Edit *edit = edit_at(format, format->next);
        if (!has_item && (par_io_transfers(edit) || edit->kind == EDIT_COLON))
            return NULL;
        if (edit->kind < EDIT_COLON) {
            format->has_transferred |= par_io_transfers(edit);
            format->next += is_used_up(edit);
            return edit;
        }
        bool repeats = edit->kind == EDIT_CLOSE && !is_used_up(edit_at(format, edit->link));
        format->next = (repeats ? edit->link : format->next) + 1;
    }
    return has_item ? revert(format) : NULL;
}
