// Names and what they stand for. All names of a block are entered before any is resolved, so the
// order of declarations does not matter. A look-up takes one hash for each scope around it.
#pragma once

#include "sema/checker.h"

typedef enum {
    SYMBOL_CONST,
    SYMBOL_TYPE,
    SYMBOL_VAR,
    SYMBOL_FIELD, // opened by WITH
    SYMBOL_PROC,
    SYMBOL_MODULE,
    SYMBOL_NET,
    SYMBOL_BUILTIN,
    SYMBOL_FELLOW_INDEX, // another index of the FORALL whose range is being checked
    SYMBOL_INVALID,      // its error has been reported
} SymbolKind;

typedef VEC(Symbol *) Symbols;

struct Symbol {
    SymbolKind kind;
    Name name;
    Scope *scope;           // that declares it
    const AstDecl *pending; // its declaration, until that is resolved
    bool is_resolving;
    union {
        Expr *value; // of a constant; the designator of a field
        struct {
            const Type *type;
            Symbols members; // of an enumeration, which are imported with it
        };
        struct {
            Var *var;
            Var *loop_index; // stands for the variable inside a FOR that it controls
            const Enclosure *loop_forall;
        };
        Routine *routine;
        struct {
            Scope *exports;
            Scope *inside; // of a local module
        };
        Net *net;
        const Builtin *builtin;
    };
};

struct Scope {
    Scope *outer;
    Unit *unit;
    Frame *frame;
    Map table;
    Symbols symbols;
    Scope *beyond_wall; // around a local module, whose `outer` skips it
    const Expr *record; // that a WITH opens
    bool is_unknown;    // a WITH with an error, which might declare any name
};

// A scope inside the current one, with the same unit and frame.
Scope *scope_new(Checker *c);
Symbol *symbol_new(Checker *c, SymbolKind kind, Name name);
// Enters a symbol under its name; a clash is reported at `span`.
void scope_enter(Checker *c, Scope *scope, Symbol *symbol, Span span);
// The same, with the members of an enumeration.
void scope_import(Checker *c, Scope *scope, Symbol *symbol, Span span);
// A new symbol in the current scope.
Symbol *declare(Checker *c, SymbolKind kind, Name name);

// These two report nothing, and their results may be unresolved.
Symbol *scope_own(const Scope *scope, const char *name);
Symbol *scope_find(Checker *c, const Scope *scope, const char *name);

Symbol *find_export(Checker *c, const Symbol *module, Name name);
// The resolved symbol that `name` or `Module.name` stands for, which is SYMBOL_INVALID after an
// error. NULL, without a message, for any other expression.
Symbol *named_symbol(Checker *c, const AstExpr *ast);
// Such as "a constant".
const char *describe_symbol(const Symbol *symbol);
