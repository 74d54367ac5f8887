// Procedure declarations: headings, FORWARD, pragmas, parameters and bodies.
#pragma once

#include "sema/scope.h"

void enter_procedure(Checker *c, const AstDecl *decl);
bool resolve_procedure(Checker *c, Symbol *symbol);
void check_procedure_body(Checker *c, const AstDecl *decl);

// A function of one value parameter that the checker makes up; the caller adds its body.
Proc *helper_function(Checker *c, const char *name, const Type *param, const Type *result);
