// Procedure declarations: headings, FORWARD, pragmas, parameters and bodies.
#pragma once

#include "sema/scope.h"

void enter_procedure(Checker *c, const AstDecl *decl);
bool resolve_procedure(Checker *c, Symbol *symbol);
void check_procedure_body(Checker *c, const AstDecl *decl);

Var *add_parameter(Checker *c, Proc *proc, ParamType param, Name name);
