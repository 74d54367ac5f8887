// The verifier's typing rules. Each looks at one node, whose children have been found sound, and
// gives the rule that it breaks, or NULL.
#pragma once

#include "ir/ir.h"

const char *verify_expr_types(const Expr *expr);
const char *verify_stmt_types(const Stmt *stmt, const Proc *proc);
