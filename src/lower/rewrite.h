// Copies IR while replacing variables: the tool behind inlining, lifting and expansion.
#pragma once

#include "base/map.h"
#include "ir/ir.h"

typedef struct {
    Arena *arena;
    bool renames;  // the copy declares variables of its own
    Span moved_to; // if it has a source, library code in the copy is said to stand here
    Map replacements, labels;
} Rewriter;

// An array may be replaced by one of the same shape with other bounds; subscripts are adjusted.
void rewrite_as(Rewriter *rewriter, const Var *var, Expr *replacement);
// Replaces an open array parameter, and the variables that hold its bounds.
void rewrite_array_as(Rewriter *rewriter, const Var *param, Expr *array);

const Type *rewrite_type(Rewriter *rewriter, const Type *type);
Expr *rewrite_expr(Rewriter *rewriter, const Expr *expr);
Stmt *rewrite_stmt(Rewriter *rewriter, const Stmt *stmt);
Body rewrite_body(Rewriter *rewriter, Body body);

// A copy with variables and labels of its own.
Stmt *clone_stmt(Arena *arena, const Stmt *stmt);
