// Guesses at what was meant by a name that is unknown. Each adds a hint to the latest report, if
// it has a good one.
#pragma once

#include "sema/scope.h"

void hint_at_undeclared(Checker *c, const char *name);
void hint_at_export(Checker *c, const Scope *exports, const char *name);
void hint_at_field(Checker *c, const Type *record, const char *name);
void hint_at_nearest(Checker *c, NameList known, const char *name);
void hint_at_module(Checker *c, const char *name);
