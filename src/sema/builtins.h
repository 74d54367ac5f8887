// The names that need no declaration: the standard types and procedures, and the modules SYSTEM
// and Lockstep, which have no file.
#pragma once

#include "sema/scope.h"

// A call of a built-in procedure that has an acceptable number of arguments.
typedef struct {
    const Builtin *builtin;
    AstExpr **args;
    size_t count;
    Span span;
} BuiltinCall;

// It has one of the two handlers.
struct Builtin {
    const char *name;
    size_t fewest, most; // arguments
    Expr *(*function)(Checker *c, BuiltinCall call);
    void (*procedure)(Checker *c, BuiltinCall call, Body *out);
    int variant;      // tells apart those that share a handler
    const Type *type; // of the result, for conversions
};

// Each ends with an entry that has no name.
extern const Builtin standard_functions[], standard_procedures[], system_builtins[],
    lockstep_builtins[];

// The Lockstep procedure for a named intrinsic.
const Builtin *intrinsic_builtin(Checker *c, Intrinsic which);

void predeclare(Checker *c);
Expr *call_builtin_function(Checker *c, const Builtin *builtin, const AstExpr *call);
void call_builtin_procedure(Checker *c, const Builtin *builtin, const AstExpr *call, Body *out);

// "the argument of ABS", or "argument 2 of INC", for messages.
const char *argument_role(Checker *c, BuiltinCall call, size_t k);
// The type that an argument names or has. The argument is not evaluated.
const Type *type_of_argument(Checker *c, const AstExpr *ast);
// Whether REDUCE can combine values of the type with the operator.
bool can_combine(BinaryOp op, const Type *type);
// SIZE, and SYSTEM's TSIZE.
Expr *size_function(Checker *c, BuiltinCall call);
