// The state of the Fortran checker, which all files of this folder share.
//
// A function that translates something returns NULL once it has reported an error, and says nothing
// about an operand that is NULL already. Expressions are shared freely while a procedure is built,
// and copied apart at the end. Statements go to the code that is open (see code.h).
#pragma once

#include "parser/fortran_ast.h"
#include "sema/checker.h"
#include "sema/net/net.h"

enum { MAX_RANK = 7, LETTERS = 26 };

typedef struct Derived Derived;
typedef struct Entity Entity;
typedef struct Namespace Namespace;
typedef struct Subprogram Subprogram;
typedef struct Value Value;
typedef VEC(Entity *) Entities;
typedef VEC(Subprogram *) Subprograms;

// ---- Types

// The numeric ones come first, each wider than the one before.
typedef enum {
    CLASS_INTEGER,
    CLASS_REAL,
    CLASS_COMPLEX,
    CLASS_LOGICAL,
    CLASS_CHARACTER,
    CLASS_DERIVED,
    CLASS_SEMAPHORE,
} TypeClass;

// The length of a text is in the IR type of its array.
typedef struct {
    TypeClass class;
    int kind;
    Derived *derived;
} DataType;

struct Derived {
    const char *name;
    const Type *record;
    Namespace *components;
    Var *prototype;            // holds the default values, if there are any
    Proc *duplicate, *release; // set if it has allocatable parts
};

// ---- Variables and values

typedef struct {
    Expr *low, *high; // LONGINTs; no `high` in the last dimension of an assumed size
    Allocator allocator;
} Bounds;

// Where a variable or a component lies. An array is an IR array with its dimensions reversed.
typedef struct {
    const char *name;
    DataType type;
    Expr *base;
    int rank;
    Bounds bounds[MAX_RANK];
    // Of a dummy that is laid over its argument: how many elements that has, and the highest last
    // subscript that lies in it.
    Expr *room, *limit;
    // Of an allocatable: its address, each low bound and the number after each high bound, and
    // a deferred length. So when all are zero there is nothing.
    Exprs descriptor;
    Entity *entity;      // of the variable that it is, or is part of
    const Value *parent; // of a component
} Storage;

typedef struct {
    Expr *count;  // of elements; there are none if it is negative
    Expr *origin; // where a loop over them best starts: the first subscript, if the stride is 1
} Axis;

// The value of an expression. An array is not computed but described: `steps` and then `expr` give
// the element at the translator's position variables, which count from 0.
struct Value {
    DataType type;
    Span span;
    Expr *expr; // for a text a designator or string
    Body steps;
    int rank;
    Axis axes[MAX_RANK];
    bool is_variable, is_contiguous;
    bool is_bit_pattern;    // a constant such as Z'FF', whose top bit may become a sign
    Expr *array;            // an IR array of exactly these elements, if there is one at hand
    const Storage *storage; // that it is the whole of, or with `subscripts` an element of
    Expr **subscripts;      // unchecked
    Entity *entity;         // of the variable that it is part of
    Exprs constants;        // all elements, if they are known
    Span truncation;        // the division of constants in it that lost a remainder
};

// ---- Names

typedef enum {
    ENTITY_VARIABLE, // or an external function, of which only the type is declared
    ENTITY_CONSTANT,
    ENTITY_PROCEDURE,
    ENTITY_GENERIC,
    ENTITY_STATEMENT_FUNCTION,
    ENTITY_TYPE,
    ENTITY_NET,
    ENTITY_INVALID, // its error has been reported
} EntityKind;

typedef enum {
    IS_ALLOCATABLE = 1 << 0,
    IS_DUMMY = 1 << 1,
    IS_RESULT = 1 << 2,
    IS_IN = 1 << 3,
    IS_OUT = 1 << 4,
    IS_OPTIONAL = 1 << 5,
    IS_VALUE = 1 << 6,
    IS_SAVED = 1 << 7,
    IS_COMMON = 1 << 8,
    IS_INTRINSIC = 1 << 9,
    IS_PUBLIC = 1 << 10,
    IS_PRIVATE = 1 << 11,
    IS_LATE = 1 << 12, // its bounds are read where its declaration stands, among the statements
} Attribute;

typedef enum { STAGE_WAITING, STAGE_BUSY, STAGE_DONE } Progress;
typedef enum { CHANGE_UNKNOWN, CHANGE_POSSIBLE, CHANGE_NEVER } Changes;

struct Entity {
    EntityKind kind;
    Name name;
    const char *spelling; // as the user wrote it
    Namespace *home;
    unsigned attributes;
    // As declared; each may be missing.
    const AstTypeSpec *type_spec;
    AstExprs dimensions;
    const AstExpr *length, *initial;
    const AstSpec *spec;     // that defines a type or net, or gives an array its bounds
    const AstStmt *function; // the definition of a statement function

    Progress typing, layout;
    DataType type;
    Storage *storage;
    Value *value; // of a constant; also what a variable stands for in a loop that it controls
    const void *value_region;  // of that loop
    VEC(const Field *) fields; // of a component: itself, or its descriptor
    Vars params;               // of a dummy or result
    Var *presence;             // of an optional dummy
    Changes changes;
    Subprogram *procedure; // for a dummy procedure, one whose interface all its arguments have
    Entities fellows;      // dummy procedures that have to share that interface
    Entities specifics;    // of a generic name
    Net *net;
};

typedef struct {
    const AstTypeSpec *spec; // NULL for the standard rule
    Namespace *home;
    bool is_none;
} ImplicitRule;

typedef enum { SPACE_UNIT, SPACE_CONSTRUCT, SPACE_PART, SPACE_COUNTERS, SPACE_TYPE } SpaceKind;

struct Namespace {
    SpaceKind kind;
    Namespace *outer;
    Subprogram *owner;
    const void *region; // see Situation
    Map table;
    Entities entities; // its own
    NameList names;    // those too that USE brings in
    ImplicitRule implicit[LETTERS];
    Body entry, exit; // open code that brings its variables to life; what ends them
    VEC(const AstSpec *) data, commons;
    Map access; // name -> IS_PUBLIC or IS_PRIVATE, where that is stated
    bool saves_all, is_private, is_sequence;
    bool is_incomplete; // a module that it uses is missing
};

// ---- Program units

// What the text of a unit does, found before any name is looked up.
typedef struct {
    Map names;  // -> NameUse
    Map labels; // -> the statement after it, or the label itself
    bool has_processes, has_nets;
} Usage;

struct Subprogram {
    const AstUnit *ast;
    const char *name;
    Subprogram *host;
    Subprograms contained;
    Namespace *space;
    Usage usage;
    Progress declaring, signing, translating;
    bool is_interface, is_queued;
    Entities dummies;
    Entity *result;
    bool has_alternate_returns;
    Expr *chosen_return; // their number, which the subroutine returns as a function would
    Proc *proc;          // NULL if its interface has an error
    Body body, last;     // its statements, and the RETURN of a function
    Label *end;          // what RETURN leaves
    Map labels;          // those that can be reached from here -> LabelSite
    Namespace *nodes;    // the node variables of its parts so far
};

// ---- The translator

typedef struct Construct Construct;

// Where in the program the translator is. It is saved and restored as a whole.
typedef struct {
    Namespace *space;
    Body *code;
    Span span;            // of the statement
    const void *region;   // the innermost FORALL or parallel part, which no jump may leave
    const AstStmt *sweep; // the innermost FORALL or DO CONCURRENT
    Enclosure *forall;    // the same, for the parallel rules
    Part *part;
    Construct *construct;
    const void *list;           // of statements
    bool is_direct;             // in the innermost FORALL's own statement list
    bool in_lockstep;           // some FORALL around it is IN SYNC
    const AstExpr *remote_name; // the first name before OF, and the node's variable that it means
    Storage *remote;
    bool is_sequential; // array operations must not be FORALLs
    bool freezes;       // a call may change variables before the expression is used again
} Situation;

typedef struct Translator {
    Arena *arena;
    Diagnostics *diagnostics;
    Checker *checker;
    Program *program;
    Nets *nets;
    const Module *module;
    Situation at;

    Subprograms units, queue; // all, hosts first; those that are called and not yet translated
    Map globals;              // name -> the Subprogram of a module or external procedure
    Map passed_names;         // that stand alone as an argument somewhere
    Map sequence_types;       // name -> Derived
    Map bad_types;            // AstTypeSpecs that have had their message
    Map fixed;                // Vars that keep their first value
    Map outputs;              // argument -> the dummy, which may change it
    Map counters;             // Vars that some DO counts with
    Map library, wrappers;    // name -> Symbol; name of an intrinsic -> Subprogram that calls it
    bool has_lockstep, has_processes;
    bool is_partial;           // there is no main program, so procedures may be missing too
    size_t expansions, copies; // of statement functions and of IR nodes, in this statement

    Body startup; // gives globals their first values
    Var *positions[MAX_RANK];
    const Type *small_integers[2];
} Translator;
