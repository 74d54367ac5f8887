// Declarations of constants, types and variables. Each is resolved when it is first needed.
#pragma once

#include "sema/scope.h"

// Enters the names into the current scope, and resolves them all.
void check_declarations(Checker *c, AstDecls decls);
// The first half of that.
void enter_declarations(Checker *c, AstDecls decls);
// Makes the symbol SYMBOL_INVALID if it fails. A circular declaration is reported at `use`.
void resolve_symbol(Checker *c, Symbol *symbol, Span use);

// Checks the procedures and local modules of a block, and appends the modules' statements.
void check_nested_bodies(Checker *c, AstDecls decls, Body *out);
// Reports what a definition promises and its implementation lacks.
void check_implemented(Checker *c, const Unit *unit);

// Makes a new scope current, whose variables live in a frame of their own.
Frame *open_frame(Checker *c);
Var *add_variable(Checker *c, const char *name, const Type *type, Span span);
// The statements, inside the blocks that declare the frame's variables.
Body close_frame(Checker *c, const Frame *frame, Body body, Span span);
