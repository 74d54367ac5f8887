// The visits that many searches share, for the fields of a `Search`.
#pragma once

#include "ir/ir.h"

// These ignore their context.
bool finds_forall(Stmt *stmt, void *context);
bool finds_jump(Stmt *stmt, void *context); // an EXIT or a RETURN
bool finds_call(Expr *expr, void *context); // of a procedure, and not of an intrinsic

bool finds_exit_from(Stmt *stmt, void *label);
bool finds_use_of(Expr *expr, void *var);
