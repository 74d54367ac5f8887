// Fortran is parsed in two steps. The grammar turns each statement into a Line, so that an error
// costs one statement. Then the lines are nested into constructs and program units.
#pragma once

#include "lexer/fortran_lexer.h"
#include "parser/fortran_ast.h"
#include "parser/syntax.h"

// The first ones are in the order of AstUnitKind.
typedef enum {
    END_PROGRAM,
    END_MODULE,
    END_BLOCK_DATA,
    END_SUBROUTINE,
    END_FUNCTION,
    END_ANY_UNIT,
    END_INTERFACE,
    END_TYPE,
    END_IF,
    END_SELECT,
    END_DO,
    END_BLOCK,
    END_WHERE,
    END_FORALL,
    END_PARALLEL_PART,
    END_KIND_COUNT,
} EndKind;

typedef enum {
    LINE_STATEMENTS, // complete ones; none for CONTINUE
    LINE_OPENING,    // of a construct, a derived type or an interface block
    LINE_PART,       // ELSE IF, ELSE, ELSEWHERE or CASE
    LINE_END,
    LINE_HEADING,
    LINE_CONTAINS,
    LINE_PROCEDURES, // MODULE PROCEDURE
    LINE_END_OF_FILE,
} LineKind;

typedef struct {
    LineKind kind;
    Span span, label_span;
    int label;
    EndKind construct; // that the line opens, divides or ends
    Name name;         // of that construct
    int last_label;    // of a DO
    union {
        AstBody statements;
        AstStmt *opening;
        AstExprs conditions; // of a part; none for the one that takes the rest
        AstUnit *heading;
        NameList procedures;
    };
} Line;

typedef VEC(Line) Lines;

// What the grammar works on.
typedef struct {
    Parser base;
    FortranLexer lexer;
    void *scanner;
    Line line;
} LineParser;

// ---- fortran_parser.c

void report_unexpected_in_line(LineParser *parser, const char *const *expected, size_t count);
// `(items)`, which is an implied DO if an item assigns its variable.
AstExpr *parenthesised(LineParser *parser, Span span, AstExprs items);
AstStmt *call_statement(LineParser *parser, Span span, AstExpr *designator);

// ---- fortran_nesting.c

// The lines end with LINE_END_OF_FILE.
AstUnits nest_lines(Diagnostics *diagnostics, Lines lines, bool last_end_is_optional);
