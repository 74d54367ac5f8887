// FORALL, and the rules that the text of one must obey.
#pragma once

#include "sema/scope.h"

// `parent` is the FORALL in whose own statement list this one stands, if any.
void check_forall(Checker *c, const AstStmt *ast, Enclosure *parent, Body *out);

// The rules that depend on what procedures do, so they wait until all have been checked.
void check_parallel_rules(Checker *c);
