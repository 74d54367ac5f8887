// The loops, and EXIT.
//
// A FOR counts with a fresh index, which its text sees under the control variable's name. The
// variable itself follows the index only where no other process can see it.
#pragma once

#include "sema/scope.h"

// WHILE, REPEAT and LOOP
void check_loop(Checker *c, const AstStmt *ast, Body *out);
void check_for(Checker *c, const AstStmt *ast, Body *out);
void check_exit(Checker *c, const AstStmt *ast, Body *out);

// Whether an EXIT in the statement names the label.
bool is_exited(Stmt *stmt, Label *label);
// Changes a statement into one that processes skip.
void restrict_to_serial_code(Checker *c, Stmt *stmt);
