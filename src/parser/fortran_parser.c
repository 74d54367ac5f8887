// Feeds statements to the grammar, and words its errors.
#include "parser/fortran_parser.h"

#include "parser/fortran.h"

#include "lexer/fortran.h"

#include <errno.h>
#include <string.h>

enum { INCLUDE_LIMIT = 1000, MOST_NAMED_TOKENS = 4 };

typedef struct {
    Diagnostics *diagnostics;
    Names *names;
    Sources *sources;
    Notation form;
    Lines lines;
    size_t includes;
    bool is_usable;
} FileParser;

AstExpr *parenthesised(LineParser *parser, Span span, AstExprs items) {
    Arena *arena = parser->base.arena;
    size_t at = 0;
    while (at < items.count && items.items[at]->kind != AST_KEYWORD)
        at++;
    size_t limits = items.count - at;
    if (at == 0 || limits < 2 || limits > 3)
        return NEW(arena, AstExpr, AST_TUPLE, span, .tuple = items);
    const AstExpr *control = items.items[at];
    return NEW(arena, AstExpr, AST_IMPLIED_DO, span,
               .implied = NEW(arena, AstImpliedDo, {items.items, at, at}, control->keyword.name,
                              control->keyword.value, items.items[at + 1],
                              limits == 3 ? items.items[at + 2] : NULL));
}

AstStmt *call_statement(LineParser *parser, Span span, AstExpr *designator) {
    Arena *arena = parser->base.arena;
    bool has_args = designator->kind == AST_CALL;
    AstExpr *call = NEW(arena, AstExpr, AST_CALL, designator->span,
                        .call.callee = has_args ? designator->call.callee : designator);
    AstExprs labels = {0};
    for (size_t k = 0; has_args && k < designator->call.args.count; k++) {
        AstExpr *arg = designator->call.args.items[k];
        if (arg->kind == AST_LITERAL && arg->literal.kind == LITERAL_LABEL)
            PUSH(arena, &labels,
                 NEW(arena, AstExpr, AST_WHOLE, arg->span, .number = arg->literal.bits));
        else
            PUSH(arena, &call->call.args, arg);
    }
    return labels.count > 0
               ? NEW(arena, AstStmt, AST_GOTO, span, .jump = {labels, call, JUMP_AFTER_CALL})
               : NEW(arena, AstStmt, AST_CALL_STMT, span, .call = call);
}

// ---- Errors

static bool expects(const char *const *expected, size_t count, const char *token) {
    for (size_t k = 0; k < count; k++)
        if (strcmp(expected[k], token) == 0)
            return true;
    return false;
}

// What would have done, in a few words; NULL if too much would.
static const char *expectation(Arena *arena, const char *const *expected, size_t count) {
    if (expects(expected, count, "a string") && expects(expected, count, "a name"))
        return "an expression";
    if (expects(expected, count, "')'") && count > MOST_NAMED_TOKENS)
        return "')'";
    const char *text = NULL;
    for (size_t k = 0; k < count && count <= MOST_NAMED_TOKENS; k++)
        text =
            !text ? expected[k]
                  : arena_format(arena, "%s%s%s", text, k + 1 < count ? ", " : " or ", expected[k]);
    return text;
}

void report_unexpected_in_line(LineParser *parser, const char *const *expected, size_t count) {
    const FortranLexer *lexer = &parser->lexer;
    Diagnostics *diagnostics = lexer->diagnostics;
    const char *text = lexer->statement->text.items;
    Span span = fortran_span(lexer);
    const char *wanted = expectation(diagnostics->arena, expected, count);
    const char *found =
        lexer->previous == F_END_OF_STATEMENT
            ? "the end of the statement"
            : arena_format(diagnostics->arena, "'%.40s'", span_text(diagnostics->arena, span));
    if (lexer->first == F_NAME && !is_assignment_text(text, lexer->reader->has_nets) &&
        !strchr(text, '=')) {
        span.start = lexer->statement->offsets.items[0];
        report_error(diagnostics, span, "this is no Fortran statement");
    } else if (wanted) {
        report_error(diagnostics, span, "expected %s, but found %s", wanted, found);
    } else {
        report_error(diagnostics, span, "%s is not expected here", found);
    }
    if (lexer->reader->form == NOTATION_PAR_FORM && (strstr(text, ":=") || strstr(text, "(*")))
        report_hint(diagnostics, "a .par file is read as Modula only if it starts with a "
                                 "(* comment *), 'MODULE name;', DEFINITION or IMPLEMENTATION");
    else if (lexer->previous == '=' && lexer->brackets.count > 0)
        report_hint(diagnostics, "equality is written == or .EQ.");
    else if (lexer->first == F_IF && lexer->previous == F_END_OF_STATEMENT &&
             !lexer->brackets.count)
        report_hint(diagnostics, "an IF with statements on the next lines needs THEN");
}

// ---- Statements

static bool unit_may_start(Lines lines) {
    if (lines.count == 0)
        return true;
    const Line *last = &LAST(lines);
    return last->kind == LINE_CONTAINS || last->kind == LINE_PROCEDURES ||
           (last->kind == LINE_END && last->construct <= END_ANY_UNIT) ||
           (last->kind == LINE_OPENING && last->construct == END_INTERFACE);
}

// Whether nothing else depends on a statement that starts like this.
static bool stands_alone(int first_token) {
    return first_token == F_NAME || first_token == F_CALL || first_token == F_COMMAND ||
           first_token == F_BARE_COMMAND || first_token == F_GOTO;
}

static void parse_statement(FileParser *file, const StatementReader *reader,
                            const SourceStatement *statement) {
    Diagnostics *diagnostics = file->diagnostics;
    LineParser parser = {
        .base = {.arena = diagnostics->arena, .diagnostics = diagnostics, .source = reader->source},
        .lexer = {diagnostics, file->names, reader, statement,
                  .unit_may_start = unit_may_start(file->lines)},
    };
    fortran_lex_init_extra(&parser.lexer, &parser.scanner);
    fortran__scan_bytes(statement->text.items, (int)statement->text.count, parser.scanner);
    bool failed = fortran_parse(&parser) != 0 || parser.base.gave_up;
    fortran_lex_destroy(parser.scanner);

    Line line = failed ? (Line){.kind = LINE_STATEMENTS} : parser.line;
    line.span =
        (Span){reader->source, statement->offsets.items[0], fortran_span(&parser.lexer).end};
    line.label = statement->label;
    line.label_span = statement->label_span;
    PUSH(diagnostics->arena, &file->lines, line);
    if (failed && (!stands_alone(parser.lexer.first) || !strpbrk(statement->text.items, "=(*")))
        file->is_usable = false;
}

static void join(Arena *arena, SourceStatement *whole, const SourceStatement *part) {
    for (size_t k = 0; k <= part->text.count; k++) {
        PUSH(arena, &whole->text, k < part->text.count ? part->text.items[k] : ' ');
        PUSH(arena, &whole->offsets, part->offsets.items[k - (k == part->text.count)]);
    }
    PUSH(arena, &whole->text, '\0');
    whole->text.count--;
}

static bool continues_net(const char *text) {
    return after_keyword(text, "dir") || after_keyword(text, "neighbo") ||
           after_keyword(text, "endef");
}

// Leaves the reader after ENDEF, or before the first statement that is no part of a DEFNET.
static void parse_net(FileParser *file, StatementReader *reader, SourceStatement *statement) {
    SourceStatement whole = {0};
    for (bool goes_on = true; goes_on;) {
        join(file->diagnostics->arena, &whole, statement);
        StatementReader before = *reader;
        goes_on = !strcasestr(statement->text.items, "endef") &&
                  read_statement(reader, statement) && continues_net(statement->text.items);
        *reader = goes_on ? *reader : before;
    }
    parse_statement(file, reader, &whole);
}

static void parse_lines(FileParser *file, const Source *source);

// `quoted` is the name of a file, which is looked for beside the one that includes it.
static void include(FileParser *file, const char *quoted, Span span) {
    Arena *arena = file->diagnostics->arena;
    const char *from = span.source->path;
    const char *slash = quoted[1] == '/' ? NULL : strrchr(from, '/');
    const char *path = arena_format(arena, "%.*s%.*s", slash ? (int)(slash + 1 - from) : 0, from,
                                    (int)(strchrnul(quoted + 1, *quoted) - quoted - 1), quoted + 1);
    const Source *source = ++file->includes > INCLUDE_LIMIT ? NULL : source_read(arena, path);
    if (source) {
        PUSH(arena, file->sources, source);
        parse_lines(file, source);
        return;
    }
    if (file->includes <= INCLUDE_LIMIT)
        report_error(file->diagnostics, span, "cannot read %s: %s", path, strerror(errno));
    else if (file->is_usable)
        report_error(file->diagnostics, span, "a file may use INCLUDE at most %d times",
                     INCLUDE_LIMIT);
    file->is_usable = false;
}

static void parse_lines(FileParser *file, const Source *source) {
    if (!source_is_text(file->diagnostics, source)) {
        file->is_usable = false;
        return;
    }
    StatementReader reader = statement_reader(file->diagnostics, source, file->form);
    SourceStatement statement = {0};
    for (size_t errors = file->diagnostics->errors;; errors = file->diagnostics->errors) {
        bool has_statement = read_statement(&reader, &statement);
        file->is_usable &= file->diagnostics->errors == errors && errors <= DIAGNOSTIC_LIMIT;
        if (!has_statement)
            return;
        const char *text = statement.text.items;
        const char *included = after_keyword(text, "include");
        if (included && (*after_blanks(included) == '\'' || *after_blanks(included) == '"'))
            include(file, after_blanks(included),
                    (Span){source, statement.offsets.items[0], LAST(statement.offsets) + 1});
        else if (after_keyword(text, "defnet") && !is_assignment_text(text, true))
            parse_net(file, &reader, &statement);
        else
            parse_statement(file, &reader, &statement);
    }
}

bool parse_fortran(Diagnostics *diagnostics, Names *names, const Source *source, Sources *sources,
                   AstUnits *units) {
    FileParser file = {diagnostics, names, sources, source_notation(source), .is_usable = true};
    parse_lines(&file, source);
    if (!file.is_usable)
        return false;
    uint32_t end = (uint32_t)source->length;
    Span last = file.lines.count ? LAST(file.lines).span : (Span){source, end, end};
    PUSH(diagnostics->arena, &file.lines, (Line){.kind = LINE_END_OF_FILE, .span = last});
    size_t errors = diagnostics->errors;
    AstUnits found = nest_lines(diagnostics, file.lines, file.form == NOTATION_PAR_FORM);
    FOR_EACH (unit, found)
        PUSH(diagnostics->arena, units, *unit);
    return diagnostics->errors == errors;
}
