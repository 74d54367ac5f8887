// What the two halves of the syntax tree's printer share.
#pragma once

#include "parser/fortran_ast.h"

typedef struct {
    FILE *out;
    int depth;
} AstPrinter;

// ---- print.c

// Starts a line, and returns the printer for its children.
AstPrinter ast_print_line(AstPrinter p, const char *word);
// These two print nothing for what is missing.
void ast_print_name(AstPrinter p, Name name);
void ast_print_expr(AstPrinter p, const AstExpr *expr);
void ast_print_elements(AstPrinter p, AstElements elements);
void ast_print_body(AstPrinter p, AstBody body);
void ast_print_net(AstPrinter p, const AstNet *net);

// ---- fortran_print.c

void ast_print_fortran_expr(AstPrinter p, const AstExpr *expr);
// `p` is the printer for its children.
void ast_print_fortran_stmt(AstPrinter p, const AstStmt *stmt);
