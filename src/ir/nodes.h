// The IR by which code reaches a node variable. The checker uses it for the user's, and lowering
// for the variables that it has to keep from one phase of a part to the next.
#pragma once

#include "ir/ir.h"

// How many elements an array has, through all dimensions; 1 for any other type.
Expr *innermost_count(Arena *arena, const Type *type);

// Makes a node variable of that type, and stores its description in `handle`.
Stmt *open_node_variable(Arena *arena, Var *handle, const Type *type, Span span);

// What stands around the statements of a node: these variables are declared, the loads come first
// and the saves last. Each load assigns one variable, and each save has one as its value.
typedef struct {
    Vars vars;
    Body loads, saves;
} NodeFrame;

// Makes `var` stand for the running node's variable. A scalar becomes a local copy, so that it can
// live in a register, and the result is NULL. Anything else is used where it lies, and the result
// is the designator to put in its place.
Expr *bind_node_variable(Arena *arena, NodeFrame *frame, Var *var, Var *handle, bool is_exposed,
                         Span span);
