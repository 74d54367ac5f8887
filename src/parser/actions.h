// What the actions of both grammars are written with. A grammar defines PHRASE_PARSER, its way to
// the Parser, before it includes this.
#pragma once

#include "parser/syntax.h"

// No level of nesting takes more entries than this on the parser's stack.
#define YYMAXDEPTH (16 * NESTING_LIMIT)

#define YYLLOC_DEFAULT(whole, parts, count)                                                        \
    do {                                                                                           \
        (whole) = (Extent){YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end, 0};                 \
        for (int k = (count); k > 0; k--) {                                                        \
            Extent part = YYRHSLOC(parts, k);                                                      \
            (whole).start = part.end > part.start ? part.start : (whole).start;                    \
            (whole).height = part.height > (whole).height ? part.height : (whole).height;          \
        }                                                                                          \
    } while (0)

#define MAKE(T, ...) NEW(PHRASE_PARSER->arena, T, __VA_ARGS__)
#define NODE(T, at, node_kind, ...)                                                                \
    MAKE(T, .kind = node_kind, .span = node_span(PHRASE_PARSER, &(at)), __VA_ARGS__)
#define EXPR(...) NODE(AstExpr, __VA_ARGS__)
#define STMT(...) NODE(AstStmt, __VA_ARGS__)
#define BINARY(at, op, left, right) EXPR(at, AST_BINARY, .binary = {op, left, right})
#define UNARY(at, op, operand) EXPR(at, AST_UNARY, .unary = {op, operand})

// Lists
#define EMPTY(list) ((list) = (__typeof__(list)){0})
#define ADD(list, ...) PUSH(PHRASE_PARSER->arena, &(list), __VA_ARGS__)
#define START(list, ...)                                                                           \
    EMPTY(list);                                                                                   \
    ADD(list, __VA_ARGS__)
#define EXTEND(list, earlier, ...)                                                                 \
    (list) = (earlier);                                                                            \
    ADD(list, __VA_ARGS__)
