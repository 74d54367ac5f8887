// Feeds tokens to the grammar. On the way it turns names into keywords where they are in their
// place, and supplies a missing separator where nothing else can be meant.
#include "parser/parser.h"

#include "lexer/modula.h"
#include "lexer/notation.h"

#include <ctype.h>
#include <string.h>

enum { TOKENS_TO_CONFIRM = 3 };

typedef struct {
    Parser parser;
    modula_pstate *state;
    int status;
} Feed;

Span extent_span(const Parser *parser, Extent extent) {
    return (Span){parser->source, extent.start, extent.end};
}

Span node_span(Parser *parser, Extent *extent) {
    if (++extent->height > NESTING_LIMIT)
        report_too_deep(parser, *extent);
    return extent_span(parser, *extent);
}

static void push(Feed *feed, Token token, const MODULA_STYPE *value) {
    Parser *parser = &feed->parser;
    Extent extent = {token.span.start, token.span.end, 0};
    parser->current = token;
    feed->status = modula_push_parse(feed->state, token.kind, value, &extent, parser);
    parser->previous = token;
}

static bool is_one_of(int kind, const int *kinds, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (kinds[k] == kind)
            return true;
    return false;
}

static bool ends_phrase(int kind) {
    static const int kinds[] = {TOKEN_NAME, TOKEN_WHOLE,  TOKEN_REAL, TOKEN_CHAR, TOKEN_STRING,
                                ')',        ']',          '}',        '^',        TOKEN_END,
                                TOKEN_EXIT, TOKEN_PAREND, TOKEN_ENDEF};
    return is_one_of(kind, kinds, COUNT_OF(kinds));
}

static bool starts_phrase(int kind) {
    static const int kinds[] = {TOKEN_IF,     TOKEN_CASE,   TOKEN_WHILE,     TOKEN_REPEAT,
                                TOKEN_LOOP,   TOKEN_FOR,    TOKEN_WITH,      TOKEN_FORALL,
                                TOKEN_RETURN, TOKEN_EXIT,   TOKEN_CONST,     TOKEN_TYPE,
                                TOKEN_VAR,    TOKEN_BEGIN,  TOKEN_PROCEDURE, TOKEN_FROM,
                                TOKEN_MODULE, TOKEN_DEFNET, TOKEN_PARBEGIN};
    return is_one_of(kind, kinds, COUNT_OF(kinds));
}

static bool starts_line(const Parser *parser, Token token) {
    for (uint32_t at = parser->previous.span.end; at < token.span.start; at++)
        if (parser->source->text[at] == '\n' || parser->source->text[at] == '\r')
            return true;
    return false;
}

// Whether a name comes next, and then '(' or ':'.
static bool precedes_named_item(Token token) {
    static const char blanks[] = " \t\r\n";
    const char *next = token.span.source->text + token.span.end;
    next += strspn(next, blanks);
    if (!isalpha((unsigned char)*next) && *next != '_')
        return false;
    while (isalnum((unsigned char)*next) || *next == '_' || *next == '.')
        next++;
    next += strspn(next, blanks);
    return *next == '(' || *next == ':';
}

static int contextual_kind(Feed *feed, Token token, const char *name) {
    static const struct {
        const char *name;
        int kind;
        bool starts_item;
    } words[] = {{"REM", TOKEN_REM, false},
                 {"FORWARD", TOKEN_FORWARD, false},
                 {"UNQUALIFIED", TOKEN_UNQUALIFIED, false},
                 {"ALONG", TOKEN_ALONG, true},
                 {"IDENTIFY", TOKEN_IDENTIFY, true}};
    int previous = feed->parser.previous.kind;
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (strcmp(name, words[k].name) == 0 &&
            (words[k].kind != TOKEN_REM || ends_phrase(previous)) &&
            (!words[k].starts_item || precedes_named_item(token)) &&
            modula_accepts(feed->state, words[k].kind))
            return words[k].kind;
    return TOKEN_NAME;
}

static void confirm_repair(Parser *parser) {
    if (parser->repair.name)
        report_error(parser->diagnostics, parser->repair.gap, "%s is missing here",
                     parser->repair.name);
    parser->repair = (Repair){0};
}

// Asking the grammar is slow, so it is asked only where a new phrase follows an old one directly.
static void supply_separator(Feed *feed, Token next) {
    static const struct {
        int kind;
        const char *name;
    } separators[] = {{TOKEN_THEN, "THEN"}, {TOKEN_DO, "DO"}, {';', "';'"}};
    Parser *parser = &feed->parser;
    bool is_suspect =
        ends_phrase(parser->previous.kind) &&
        (starts_phrase(next.kind) || (next.kind == TOKEN_NAME && starts_line(parser, next)));
    if (!is_suspect || parser->is_skipping || miscased_keyword(parser->previous) ||
        miscased_keyword(next) || modula_accepts(feed->state, next.kind))
        return;
    for (size_t k = 0; k < COUNT_OF(separators); k++) {
        if (!modula_accepts(feed->state, separators[k].kind))
            continue;
        Span gap = {parser->source, parser->previous.span.end, parser->previous.span.end};
        confirm_repair(parser);
        push(feed, (Token){separators[k].kind, gap}, NULL);
        parser->repair = (Repair){separators[k].name, gap, TOKENS_TO_CONFIRM};
        return;
    }
}

static void feed_tokens(Feed *feed, Lexer *lexer, yyscan_t scanner) {
    Parser *parser = &feed->parser;
    size_t most_errors = parser->diagnostics->errors + DIAGNOSTIC_LIMIT;
    while (feed->status == YYPUSH_MORE && !parser->gave_up) {
        MODULA_STYPE value = {0};
        Token token = {modula_next_token(&value, scanner), lexer->span};
        if (token.kind == TOKEN_END_OF_FILE)
            token.span =
                (Span){parser->source, parser->previous.span.end, parser->previous.span.end};
        if (token.kind == TOKEN_NAME)
            token.kind = contextual_kind(feed, token, value.TOKEN_NAME.text);
        if (token.kind == TOKEN_OF && !modula_accepts(feed->state, TOKEN_OF) &&
            modula_accepts(feed->state, TOKEN_OF_NODE))
            token.kind = TOKEN_OF_NODE;
        parser->gave_up = lexer->failed || parser->diagnostics->errors > most_errors;
        if (parser->gave_up)
            return;
        if (token.kind == TOKEN_MODULA_error)
            parser->has_skipped = parser->is_skipping = true;
        supply_separator(feed, token);
        track_constructs(parser, token);
        push(feed, token, &value);
        parser->is_skipping &= token.kind != ';';
        if (parser->repair.name && --parser->repair.tokens_to_go == 0)
            confirm_repair(parser);
    }
}

static bool is_readable(Diagnostics *diagnostics, const Source *source) {
    if (!source_is_text(diagnostics, source))
        return false;
    if (source_notation(source) != NOTATION_MODULA) {
        report_error(diagnostics, (Span){source, 0, 0},
                     "a module in the Fortran notation cannot be imported");
        return false;
    }
    return true;
}

AstModules parse_source(Diagnostics *diagnostics, Names *names, const Source *source) {
    if (!is_readable(diagnostics, source))
        return (AstModules){0};
    Lexer lexer = {.diagnostics = diagnostics, .names = names, .span.source = source};
    Feed feed = {
        .parser = {.arena = diagnostics->arena, .diagnostics = diagnostics, .source = source},
        .state = modula_pstate_new(),
        .status = YYPUSH_MORE,
    };
    yyscan_t scanner;
    modula_lex_init_extra(&lexer, &scanner);
    // Flex writes into the text that it scans.
    size_t size = source->length + 2;
    modula__scan_buffer(arena_copy(diagnostics->arena, source->text, size), size, scanner);
    feed_tokens(&feed, &lexer, scanner);
    confirm_repair(&feed.parser);
    modula_lex_destroy(scanner);
    modula_pstate_delete(feed.state);

    bool is_usable = feed.status == 0 && !feed.parser.gave_up && !feed.parser.lost_declarations;
    return is_usable ? feed.parser.modules : (AstModules){0};
}
