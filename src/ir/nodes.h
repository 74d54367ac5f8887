// The IR by which code reaches a node variable. The checker uses it for the user's, and lowering
// for the variables that it has to keep from one phase of a part to the next.
#pragma once

#include "ir/ir.h"

// The type of an array's elements, through all dimensions; any other type itself.
const Type *innermost_type(const Type *type);
// How many of those it has.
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
