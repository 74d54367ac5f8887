// The state of one run of the checker, which all files of this folder share.
//
// A function that checks something returns NULL once it has reported an error, and says nothing
// about an operand that is NULL already. So each mistake is reported once.
#pragma once

#include "base/map.h"
#include "base/names.h"
#include "ir/build.h"
#include "parser/ast.h"
#include "sema/net/net.h"
#include "sema/sema.h"

typedef struct Builtin Builtin;
typedef struct Symbol Symbol;
typedef struct Scope Scope;
typedef struct Unit Unit;
typedef struct Routine Routine;
typedef struct Enclosure Enclosure;
typedef struct Frame Frame;

// A module with a file of its own, or the program module.
struct Unit {
    Module *module;
    const AstModule *definition, *implementation; // either may be NULL
    Scope *interface;                             // all that the definition sees
    Symbol *symbol;                               // NULL until the definition is checked
    Unit *first_importer;
    VEC(Unit *) imports;
    Proc *initialiser; // NULL if there is nothing to do
    bool is_initialised;
};

// A procedure, or the body of a unit.
struct Routine {
    Proc *proc;
    const AstDecl *heading;    // its first declaration; NULL for the body of a unit
    const AstDecl *definition; // the one with the statements
    const Type *signature;     // as the latter has it
    const Frame *frame;        // of its own declarations
    VEC(Proc *) adapters;      // that pass it off as of another procedure type
    Symbol *sibling;           // takes the calls whose whole arguments only it can hold
    bool has_forall;           // in its text, nested procedures included
    Scope *node_scope;         // its node variables; NULL before its first parallel part
    Body control_stores;       // by which FORs of nested procedures set its variables
};

// A FORALL or a parallel part that is being checked, or has been.
struct Enclosure {
    Stmt *stmt;
    Part *part;        // NULL for a FORALL
    Enclosure *parent; // the FORALL in whose own statement list this one stands, if any
    // Assignments that are errors unless this FORALL reaches a WAIT: those to a shared scalar of a
    // value that differs by process, and those of an inner FORALL of one that differs by row.
    Body slips, row_slips;
};

// The variables that come to life together.
struct Frame {
    Routine *routine; // NULL for the globals
    Enclosure *forall;
    Vars fixed, dynamic;
    Body setup; // computes the bounds of the dynamic ones
};

// Where in the program the checker is. It is saved and restored as a whole.
typedef struct {
    Scope *scope;
    Routine *routine;
    Enclosure *forall;      // the innermost in this routine
    const void *statements; // stands for the statement list
    Label *loop;            // the innermost LOOP in this routine
    Label *local_module;    // what RETURN leaves in the body of a local module
    bool loop_is_outside;   // of the innermost FORALL
    bool is_repeated;       // under a loop of the innermost FORALL
    bool needs_constant;
    bool is_dead; // behind a constant condition that is false
} Context;

typedef struct Checker {
    Arena *arena;
    Diagnostics *diagnostics;
    SemaOptions *options;
    Program *program;
    Nets *nets;
    Names names;
    Context at;
    size_t depth; // of expressions, types and declarations that wait for another declaration

    Scope *predeclared;
    Map built_in_modules; // name -> Symbol
    VEC(Unit *) units;    // the first is that of the file which was asked for
    Map unit_of_path;
    VEC(const AstModule *) library_definitions; // read only to find a hint
    Frame globals;

    Map type_of_text;     // AstType -> a pointer to the Type or to NULL; checked once only
    Map field_tables;     // record -> Map from names to Fields
    Map variant_parts;    // first variant of a RecordMember -> VariantPart
    Map awaited_targets;  // pointer type -> AwaitedTarget
    VEC(Type *) pointers; // those whose targets may still be awaited
    Map opaque_types;     // Type -> Opaque
    Map contents;         // array or record -> Contents

    Map routines;        // a procedure's Proc, Symbol or AstDecl -> Routine
    Map frames;          // local Var -> Frame
    Map constant_values; // the Var that holds an array or record constant -> its value
    Body constant_setup;
    Proc *length; // what LENGTH calls, once it is needed

    VEC(Enclosure *) foralls; // inner ones first
    Exprs calls_in_foralls;   // of library procedures and C functions, in the user's code
    Exprs calls_in_parts;
} Checker;

#define ERROR(c, ...) (report_error((c)->diagnostics, __VA_ARGS__), NULL)
#define HINT(c, ...) (report_hint((c)->diagnostics, __VA_ARGS__), NULL)

// The thing may be NULL.
static inline void mention(Checker *c, Span span, MentionKind kind, const void *thing) {
    if (c->options->mentions && thing)
        PUSH(c->arena, &c->options->mentions->list, (Mention){span, kind, thing});
}

static inline Expr *placed(Expr *expr, Span span) {
    if (expr)
        expr->span = span;
    return expr;
}

// The span of a statement that stands for nothing in the text, and so counts as no step.
#define MADE_UP ((Span){0})

static inline Stmt *append(Checker *c, Body *body, Stmt *stmt, Span span) {
    stmt->span = span;
    PUSH(c->arena, body, stmt);
    return stmt;
}
