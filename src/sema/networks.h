// Nets in the Modula notation: its names and scopes, on top of the rules in sema/net.
#pragma once

#include "sema/builtins.h"
#include "sema/designators.h"

// ---- networks.c

Net *check_net(Checker *c, const AstDecl *decl);
// False if the assignment is not `NET := name`.
bool check_net_statement(Checker *c, const AstStmt *ast, Body *out);
void check_identify(Checker *c, const AstStmt *ast, Body *out);
// One expression, or the members of a tuple.
Exprs check_coordinates(Checker *c, const AstExpr *ast);
Expr *check_tuple_comparison(Checker *c, const AstExpr *ast);

// SEND, RECEIVE and RECEIVED
extern const Builtin net_builtins[];

// ---- parts.c

void check_part(Checker *c, const AstStmt *ast, Body *out);
// "a FORALL" or "a parallel part"
const char *describe_enclosure(const Enclosure *enclosure);

// ---- sections.c

// `low..high` in a designator. Both are LONGINT numbers or variables.
typedef struct {
    Var *index;
    Expr *low, *high;
} SectionRange;

// A designator that may have sections and an OF.
typedef struct {
    Pins pins;                // what has to be evaluated once, if it has ranges or is OF ALL
    VEC(SectionRange) ranges; // the outermost first
    Expr *element;            // in terms of their indices; NULL after an error
    Stmt *sweep;              // the loop of OF ALL
} Section;

// `role` is NULL if any value will do, and otherwise says what needs a variable.
Section check_section(Checker *c, const AstExpr *ast, const char *role);
// A FOR over the range, with an empty body.
Stmt *range_loop(Checker *c, SectionRange range);
Expr *check_of(Checker *c, const AstExpr *ast);
// False if it is a plain assignment: one with no OF ALL, and no section on either side of an OF.
bool check_node_assignment(Checker *c, const AstStmt *ast, Body *out);
