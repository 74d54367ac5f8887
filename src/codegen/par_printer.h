// What the parts of the Par printer share. Procedures are printed first, into lines; the imports
// and types that they turn out to need are gathered on the way, and written before them.
#pragma once

#include "base/map.h"
#include "base/names.h"
#include "codegen/par.h"

#include <stdio.h>

// A line of text, or the place of a VAR section that is not complete yet.
typedef struct {
    int depth;
    const char *text; // in it, \n is a blank where the line may be broken, and \r a sure break
    const struct Frame *section;
    Span origin;
} ParLine;

typedef VEC(ParLine) ParLines;

// Something that has a VAR section.
typedef struct Frame {
    enum { FRAME_MODULE, FRAME_PROCEDURE, FRAME_FORALL } kind;
    const Type *result; // of a function
    struct Frame *outer;
    ParLines declarations; // without depths
    VEC(struct Holder *) spares;
} Frame;

typedef struct {
    const char *module;
    VEC(const char *) names; // imported with FROM
    bool is_named;           // some use is qualified
} ParImport;

typedef struct {
    Arena *arena;
    const Program *program;

    VEC(char) line; // being printed
    Span origin;    // of that
    Span statement; // the innermost one being printed that has a place in the source
    LineOrigins written;
    ParLines lines;
    int depth;
    Frame *frame;
    struct OpenLoop *loop; // the innermost LOOP of the listing

    Names names;
    Map spellings;               // variable, procedure, field or type -> its name in the listing
    Map holders;                 // name -> the Holder that has it here
    Map wanted;                  // the names of the program's locals, which others keep clear of
    Map homes;                   // variable -> the Frame that it is private to
    VEC(struct Holder *) locals; // in scope, the innermost last
    size_t serial;               // for names that clash again and again

    VEC(ParImport) imports;
    Map imported; // "Module.name" -> its spelling
    VEC(const char *) type_declarations;
    Map types_by_text; // definition -> name
    Map pointers;      // target type -> name
    VEC(struct PendingPointer *) pending_pointers;
    Map members; // enumeration -> the spellings of its members

    Map helper_names; // what a helper procedure is for -> its name
    ParLines helpers;
    Body string_settings; // assignments to the globals that stand for strings
} ParPrinter;

// ---- par_lines.c

// Adds to the current line. Formats: %s text, %w Wide, %e expression, %t type, %v variable.
void par_put(ParPrinter *p, const char *format, ...);
// Ends the current line, and gives its text; or adds it to the lines.
const char *par_take_line(ParPrinter *p);
void par_end_line(ParPrinter *p);
void par_write_lines(ParPrinter *p, ParLines lines, FILE *out);

// ---- par_names.c

void par_reserve_words(ParPrinter *p);
void par_reserve(ParPrinter *p, const char *name);
void par_want(ParPrinter *p, const char *name);
const char *par_intern(ParPrinter *p, const char *text);
// A legal name that nothing has here. The first keeps it for good.
const char *par_claim(ParPrinter *p, const char *name);
const char *par_free_name(ParPrinter *p, const char *name);

// Whether the listing imports what this module exports, or has to repeat it.
bool par_is_imported(const ParPrinter *p, const Module *module);
const char *par_import(ParPrinter *p, const char *module, const char *name);
const char *par_qualified(ParPrinter *p, const char *module, const char *name);

void par_name_global(ParPrinter *p, const Var *var);
// It may hide a global that `scope` does not use. With no scope, it hides nothing.
void par_name_local(ParPrinter *p, const Var *var, const Body *scope);
// Forgets all but the first `count` locals.
void par_leave_scope(ParPrinter *p, size_t count);

// A variable of the innermost frame that is free until it is given back: a FOR's, or a scratch one.
struct Holder *par_borrow(ParPrinter *p, const Var *var);
void par_give_back(struct Holder *spare);
// A BOOLEAN of the innermost frame that nothing else uses.
const char *par_new_flag(ParPrinter *p, const char *wish);
void par_leave_frame(ParPrinter *p);

const char *par_var_name(ParPrinter *p, const Var *var);
const char *par_proc_name(ParPrinter *p, const Proc *proc);
const char *par_field_name(ParPrinter *p, const Type *record, const Field *field);

// ---- par_types.c

// Declares the type, if need be. It must not be dynamic.
const char *par_type_name(ParPrinter *p, const Type *type);
const char *par_formal_type(ParPrinter *p, const Type *type);
void par_put_type(ParPrinter *p, const Type *type);
const char *par_ordinal(ParPrinter *p, const Type *type, Wide value);
// Whether the checker will take the two for one type.
bool par_same_type(ParPrinter *p, const Type *a, const Type *b);
// The type that the listing's subscripts of an array must have.
const Type *par_index_type(const Type *array);

// ---- par_adapt.c: the notation is stricter than the IR, and checks by itself

// An ordinal of the given type's kind.
Expr *par_as_ordinal(ParPrinter *p, Expr *expr, const Type *type);
Expr *par_as_subscript(ParPrinter *p, Expr *index, const Type *array);
// Fit to be assigned to, or passed as, that type.
Expr *par_as_value(ParPrinter *p, Expr *expr, const Type *type);
Expr *par_as_place(ParPrinter *p, Expr *expr, const Type *type);
// Fit to be the other operand of `model`.
Expr *par_as_operand(ParPrinter *p, Expr *expr, const Expr *model);

// ---- par_literals.c

void par_put_real(ParPrinter *p, double value, const Type *type);
// C escapes are decoded in the arguments of C functions.
void par_put_string(ParPrinter *p, const char *bytes, size_t length, bool with_escapes);

// ---- par_forall.c

void par_put_parallel(ParPrinter *p, const Stmt *stmt);
// A block of FOR loops that does the same.
Stmt *par_ordered_as_loops(ParPrinter *p, const Forall *forall);

// ---- par_exprs.c and par_stmts.c

void par_put_expr(ParPrinter *p, const Expr *expr);
const char *par_operator_constant(ParPrinter *p, BinaryOp op);
// Prints the body of the innermost frame: its VAR section, BEGIN if needed, and its statements.
void par_put_frame(ParPrinter *p, Body body);
