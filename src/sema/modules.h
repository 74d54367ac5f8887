// Separate and local modules: imports, exports, and the order in which bodies run.
#pragma once

#include "sema/scope.h"

// Checks a unit and all that it imports, and makes the program's main procedure.
void check_units(Checker *c, Unit *first);

// What a module of the standard library exports under a name, for a program in another notation.
const Symbol *support_symbol(Checker *c, const char *module, const char *name);

// A local module is checked in three steps, each of which is taken for a whole block at a time.
void enter_local_module(Checker *c, const AstModule *module);
void import_into_local_module(Checker *c, const AstModule *module);
// The scope inside it; NULL if its name was taken already.
Scope *local_module_scope(Checker *c, const AstModule *module);

void check_end_name(Checker *c, Name name, Name end_name);
