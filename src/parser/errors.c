// The wording of syntax errors, and the guesses at their causes.
#include "parser/modula.h"

#include <string.h>
#include <strings.h>

// An indentation is measured only this far, so that very long lines cost no time.
enum { INDENTATION_REACH = 200, MOST_NAMED = 4 };

const char *miscased_keyword(Token token) {
    static const char *const keywords[] = {
        "AND",   "ARRAY",  "BEGIN",     "BY",     "CASE", "CONST",   "DIV",    "DO",     "ELSE",
        "ELSIF", "END",    "FOR",       "FORALL", "FROM", "IF",      "IMPORT", "IN",     "LOOP",
        "MOD",   "MODULE", "NOT",       "OF",     "OR",   "POINTER", "RECORD", "REPEAT", "SET",
        "THEN",  "RETURN", "PROCEDURE", "TO",     "TYPE", "UNTIL",   "VAR",    "WHILE",  "WITH"};
    size_t length = token.span.end - token.span.start;
    for (size_t k = 0; token.kind == TOKEN_NAME && k < COUNT_OF(keywords); k++)
        if (strlen(keywords[k]) == length &&
            strncasecmp(token.span.source->text + token.span.start, keywords[k], length) == 0)
            return keywords[k];
    return NULL;
}

// The blanks before a token that is the first on its line; -1 for any other.
static int indentation(Token token) {
    const char *text = token.span.source->text;
    uint32_t at = token.span.start;
    while (at > 0 && token.span.start - at < INDENTATION_REACH && strchr(" \t", text[at - 1]))
        at--;
    return at == 0 || text[at - 1] == '\n' ? (int)(token.span.start - at) : -1;
}

static bool waits_for_end(int kind) {
    return kind == TOKEN_IF || kind == TOKEN_CASE || kind == TOKEN_WHILE || kind == TOKEN_LOOP ||
           kind == TOKEN_FOR || kind == TOKEN_FORALL || kind == TOKEN_WITH || kind == TOKEN_RECORD;
}

static bool precedes_statement(int kind) {
    return kind == ';' || kind == TOKEN_BEGIN || kind == TOKEN_THEN || kind == TOKEN_ELSE ||
           kind == TOKEN_DO || kind == TOKEN_REPEAT || kind == TOKEN_LOOP || kind == TOKEN_PARBEGIN;
}

void track_constructs(Parser *parser, Token token) {
    if (precedes_statement(parser->previous.kind))
        parser->statement_start = token;
    if (token.kind == TOKEN_DEFNET || token.kind == TOKEN_ENDEF)
        parser->is_in_net = token.kind == TOKEN_DEFNET;
    if (waits_for_end(token.kind) && parser->previous.kind != TOKEN_MODULE && !parser->is_in_net)
        PUSH(parser->arena, &parser->open, token);
    if (token.kind == TOKEN_BEGIN && parser->open.count == 0)
        parser->likely_unclosed = (Token){0};
    if (token.kind != TOKEN_END || parser->open.count == 0)
        return;
    Token opener = parser->open.items[--parser->open.count];
    int depth = indentation(token);
    bool is_unclosed = depth >= 0 && depth < indentation(opener);
    if (is_unclosed && !parser->likely_unclosed.kind)
        parser->likely_unclosed = opener;
}

void report_too_deep(Parser *parser, Extent extent) {
    if (parser->gave_up)
        return;
    report_error(parser->diagnostics, extent_span(parser, extent),
                 "this is nested too deeply: the limit is %d levels", NESTING_LIMIT);
    report_hint(parser->diagnostics, "each operator of a chain and each ELSIF counts as a level");
    parser->gave_up = true;
}

void report_slip(Parser *parser, Extent extent, const char *wanted, const char *purpose) {
    if (parser->is_skipping)
        return;
    Span span = extent_span(parser, extent);
    report_error(parser->diagnostics, span, "%s is written with '%s', not '%s'", purpose, wanted,
                 span_text(parser->arena, span));
}

void require_word(Parser *parser, Name name, const char *word) {
    if (strcmp(name.text, word) != 0)
        report_error(parser->diagnostics, name.span, "expected %s, but found '%s'", word,
                     name.text);
}

// ---- What was expected

typedef struct {
    const char *const *names;
    size_t count;
} Expected;

static bool expects(Expected expected, const char *name) {
    for (size_t k = 0; k < expected.count; k++)
        if (strcmp(expected.names[k], name) == 0)
            return true;
    return false;
}

// Operators and selectors could go on nearly everywhere, so naming them helps nobody.
static bool only_continues(const char *name) {
    static const char *const names[] = {"'+'",  "'-'",  "'*'",  "'/'", "'#'", "'<'", "'>'", "'<='",
                                        "'>='", "'=='", "'!='", "'^'", "'{'", "'['", "'('", "'.'",
                                        "'='",  "AND",  "OR",   "DIV", "MOD", "REM", "IN",  "'OF'"};
    return expects((Expected){names, COUNT_OF(names)}, name);
}

static const char *either(Arena *arena, Expected expected) {
    const char *text = expected.names[0];
    for (size_t k = 1; k < expected.count; k++)
        text = arena_format(arena, "%s%s%s", text, k + 1 < expected.count ? ", " : " or ",
                            expected.names[k]);
    return text;
}

static const char *describe_expected(Arena *arena, Expected expected) {
    static const struct {
        const char *first_token, *phrase;
    } phrases[] = {{"WHILE", "a statement"},
                   {"a whole number", "an expression"},
                   {"RECORD", "a type"},
                   {"IMPLEMENTATION", "MODULE"},
                   {"CONST", "a declaration"}};
    for (size_t k = 0; k < COUNT_OF(phrases); k++)
        if (expects(expected, phrases[k].first_token))
            return phrases[k].phrase;
    bool is_after_operand = expects(expected, "DIV") || expects(expected, "'^'");
    const char *kept[MOST_NAMED];
    size_t count = 0;
    for (size_t k = 0; k < expected.count && count < MOST_NAMED; k++)
        if (expected.count <= 2 || !is_after_operand || !only_continues(expected.names[k]))
            kept[count++] = expected.names[k];
    if (is_after_operand && expects(expected, "';'"))
        return expects(expected, "':='")     ? "':=' or ';'"
               : expects(expected, "UNTIL")  ? "';' or UNTIL"
               : expects(expected, "PAREND") ? "';' or PAREND"
               : expects(expected, "END")    ? "';' or END"
                                             : "';'";
    return count ? either(arena, (Expected){kept, count}) : "something else";
}

// ---- Likely causes

// A name such as `to` or `end` is fine, so it is taken for a keyword only where that fits better.
static Token miscased_culprit(const Parser *parser, Expected expected) {
    Token first = parser->statement_start;
    const char *after_first = parser->source->text + first.span.end;
    const char *keyword = miscased_keyword(parser->current);
    if (miscased_keyword(first) && first.span.start < parser->current.span.start &&
        !strchr(":[.^,", after_first[strspn(after_first, " \t")]))
        return first;
    if (keyword && expects(expected, keyword))
        return parser->current;
    return parser->current.kind == TOKEN_NAME ? parser->previous : (Token){0};
}

// Once the ENDs no longer match, every further error would follow from this one.
static bool misplaces_end(const Parser *parser, Expected expected) {
    int kind = parser->current.kind;
    bool divides_text = kind == TOKEN_PROCEDURE || kind == TOKEN_BEGIN || kind == TOKEN_ELSE ||
                        kind == TOKEN_ELSIF || kind == TOKEN_UNTIL || kind == TOKEN_END ||
                        kind == TOKEN_PAREND || kind == '|';
    return parser->previous.kind == TOKEN_END || kind == TOKEN_END_OF_FILE ||
           (divides_text && expects(expected, "';'"));
}

// Likewise once statements are read as declarations, or variables as types or constants.
static bool is_in_wrong_part(const Parser *parser, Expected expected) {
    int kind = parser->current.kind;
    if (expects(expected, "CONST"))
        return true;
    if (parser->previous.span.start != parser->statement_start.span.start ||
        expects(expected, "'^'"))
        return false;
    return expects(expected, "':'")
               ? kind == TOKEN_BECOMES || kind == '(' || kind == '[' || kind == '.' || kind == '^'
               : expects(expected, "'='") && (kind == ':' || kind == ',');
}

static void hint_at_structure(Parser *parser) {
    Token opener = parser->likely_unclosed;
    if (!opener.kind && parser->open.count > 0)
        opener = LAST(parser->open);
    if (opener.kind)
        report_hint(parser->diagnostics, "the %s on line %d may lack its END",
                    span_text(parser->arena, opener.span), span_position(opener.span).line);
    else if (parser->previous.kind == TOKEN_END && parser->current.kind == TOKEN_NAME)
        report_hint(parser->diagnostics, "a statement before this lacks its END");
    else if (parser->previous.kind == TOKEN_END)
        report_hint(parser->diagnostics, "the END of a procedure or module is followed by its "
                                         "name; or there is one END too many");
}

enum { ANY = -1 };

static const char COMPARISONS[] =
    "AND and OR bind tighter than comparisons: write (a < b) AND (b < c)";
static const char RANGES[] = "a range is written [low..high]";
static const char SHORTHANDS[] = "write INC(x), DEC(x, n) or x := x + y";
static const char RESERVED[] = "this is a reserved word, and cannot be a name";

// A slip is known by the token before it, the token found, and one that was expected.
static const struct {
    int previous, found;
    const char *expected, *fix;
} slips[] = {
    {ANY, '<', "AND", COMPARISONS},
    {ANY, '>', "AND", COMPARISONS},
    {ANY, '=', "AND", COMPARISONS},
    {ANY, '#', "AND", COMPARISONS},
    {ANY, TOKEN_LESS_EQUAL, "AND", COMPARISONS},
    {ANY, TOKEN_GREATER_EQUAL, "AND", COMPARISONS},
    {ANY, TOKEN_BECOMES, "THEN", "a comparison is written with '='"},
    {ANY, TOKEN_BECOMES, "DO", "a comparison is written with '='"},
    {ANY, '/', "WHILE", "a comment is written (* like this *)"},
    {'/', '/', "NOT", "a comment is written (* like this *)"},
    {'*', '*', "NOT", "there is no power operator"},
    {ANY, '+', "':='", SHORTHANDS},
    {ANY, '-', "':='", SHORTHANDS},
    {':', TOKEN_WHOLE, "'['", RANGES},
    {TOKEN_ARRAY, TOKEN_WHOLE, "'['", RANGES},
    {ANY, ']', "'..'", RANGES},
    {TOKEN_NAME, TOKEN_IN, "':'", "write FORALL i : [low..high] IN SYNC, or IN PARALLEL"},
    {TOKEN_NAME, TOKEN_DO, "WHILE", "no DO follows SYNC or PARALLEL"},
    {TOKEN_DO, TOKEN_BEGIN, "WHILE", "a statement list needs no BEGIN"},
    {TOKEN_THEN, TOKEN_BEGIN, "WHILE", "a statement list needs no BEGIN"},
    {';', TOKEN_WHOLE, "'|'", "the arms of a CASE are separated by '|'"},
    {';', TOKEN_STRING, "'|'", "the arms of a CASE are separated by '|'"},
    {TOKEN_NAME, ',', "')'", "parameters of different types are separated by ';'"},
    {TOKEN_NAME, ':', "'('", "a function without parameters is written PROCEDURE F(): T"},
    {TOKEN_NAME, TOKEN_BECOMES, "':'", "the statements start with BEGIN"},
    {TOKEN_NAME, '(', "':'", "the statements start with BEGIN"},
    {TOKEN_NAME, ':', "'='", "variables are declared after VAR, and before BEGIN"},
    {TOKEN_ARRAY, '[', "OF", "a parameter is an open array, ARRAY OF T, or has a named type"},
    {TOKEN_ARRAY, TOKEN_OF, "'['", "only a parameter can be an open array"},
    {';', TOKEN_FROM, "CONST", "imports come before all declarations"},
    {';', TOKEN_IMPORT, "CONST", "imports come before all declarations"},
    {';', TOKEN_VAR, "WHILE", "declarations come before BEGIN"},
};

static bool precedes_new_name(int kind) {
    return kind == TOKEN_CONST || kind == TOKEN_TYPE || kind == TOKEN_VAR || kind == ',' ||
           kind == TOKEN_PROCEDURE;
}

static const char *likely_fix(const Parser *parser, Expected expected) {
    int previous = parser->previous.kind;
    int found = parser->current.kind;
    for (size_t k = 0; k < COUNT_OF(slips); k++)
        if ((slips[k].previous == ANY || slips[k].previous == previous) &&
            slips[k].found == found && expects(expected, slips[k].expected))
            return slips[k].fix;
    bool is_keyword = found >= TOKEN_AND && found <= TOKEN_WITH;
    return is_keyword && precedes_new_name(previous) && expects(expected, "a name") ? RESERVED
                                                                                    : NULL;
}

void report_unexpected(Parser *parser, const char *const *names, size_t count) {
    Expected expected = {names, count};
    Token found = parser->current;
    bool breaks_structure = misplaces_end(parser, expected) || is_in_wrong_part(parser, expected);
    parser->repair = (Repair){0};
    bool is_consequence = parser->gave_up || (parser->has_skipped && breaks_structure);
    parser->gave_up |= breaks_structure;
    parser->has_skipped = parser->is_skipping = true;
    if (is_consequence)
        return;
    const char *text =
        found.kind == TOKEN_END_OF_FILE ? "the end of the file"
        : found.kind == TOKEN_STRING
            ? "a string"
            : arena_format(parser->arena, "'%.40s'", span_text(parser->arena, found.span));
    report_error(parser->diagnostics, found.span, "expected %s, but found %s",
                 describe_expected(parser->arena, expected), text);
    Token culprit = miscased_culprit(parser, expected);
    const char *fix = likely_fix(parser, expected);
    if (miscased_keyword(culprit)) {
        report_hint(parser->diagnostics, "keywords are in upper case: write %s for '%s'",
                    miscased_keyword(culprit), span_text(parser->arena, culprit.span));
        parser->gave_up = true;
    } else if (fix) {
        report_hint(parser->diagnostics, "%s", fix);
    } else if (misplaces_end(parser, expected)) {
        hint_at_structure(parser);
    }
}
