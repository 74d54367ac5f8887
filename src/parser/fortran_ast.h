// The parts of the syntax tree that only the Fortran notation has. Names are in lower case.
// Declarations are statements here, because a .par file may mix the two.
#pragma once

#include "parser/ast.h"

typedef struct AstUnit AstUnit;
typedef VEC(AstUnit *) AstUnits;

// ---- Specifications

typedef enum {
    BASE_INTEGER,
    BASE_REAL,
    BASE_DOUBLE,
    BASE_COMPLEX,
    BASE_DOUBLE_COMPLEX,
    BASE_LOGICAL,
    BASE_CHARACTER,
    BASE_DERIVED,
    BASE_SEMAPHORE,
    BASE_PROCEDURE,
} BaseType;

typedef struct {
    BaseType base;
    Span span;
    AstExprs selectors; // between parentheses
    AstExpr *size;      // after a star; may be NULL
} AstTypeSpec;

// All but the name may be missing.
typedef struct {
    Name name;
    AstExprs dimensions;
    AstExpr *length, *initial;
    AstElements data; // an initial value between slashes
} AstEntity;

// The argument of `common` is the name of its block, if that has one.
typedef struct {
    Name word;
    AstExprs args;
} AstAttribute;

typedef struct {
    Name local, remote;
} AstRename;

typedef VEC(AstEntity) AstEntities;
typedef VEC(AstAttribute) AstAttributes;
typedef VEC(AstRename) AstRenames;
typedef VEC(AstSpec *) AstSpecs;

typedef enum {
    SPEC_ENTITIES, // a type declaration, or a statement such as DIMENSION that gives one attribute
    SPEC_IMPLICIT,
    SPEC_DATA,
    SPEC_USE,
    SPEC_TYPE,
    SPEC_INTERFACE,
    SPEC_NET,
} AstSpecKind;

struct AstSpec {
    AstSpecKind kind;
    Span span;
    union {
        struct {
            AstTypeSpec *type; // may be NULL
            AstAttributes attributes;
            AstEntities list;
        } entities;
        struct {
            AstTypeSpec *type; // NULL for NONE
            AstExprs letters;  // names and differences of names
        } implicit;
        struct {
            AstExprs objects;
            AstElements values;
        } data;
        struct {
            Name module;
            bool is_only;
            AstRenames names;
        } use;
        struct {
            Name name;
            AstAttributes attributes;
            AstSpecs components;
        } type;
        struct {
            Name name; // if it is generic
            AstUnits bodies;
            NameList procedures;
        } interface;
        struct {
            Name name;
            AstNet *definition;
        } net;
    };
};

// ---- Expressions and statements

// `(items, variable = from, to, step)`; the step may be NULL.
struct AstImpliedDo {
    AstExprs items;
    Name variable;
    AstExpr *from, *to, *step;
};

// An input or output statement, ALLOCATE, DEALLOCATE, STOP, SEND, RECEIVE, or FORMAT, whose item
// is its text.
struct AstCommand {
    Name word;
    AstExprs controls; // between the parentheses after the word
    AstExprs items;
};

// ---- Program units

typedef enum {
    UNIT_PROGRAM,
    UNIT_MODULE,
    UNIT_BLOCK_DATA,
    UNIT_SUBROUTINE,
    UNIT_FUNCTION,
} AstUnitKind;

struct AstUnit {
    AstUnitKind kind;
    Name name;        // always has a span, but a main program or BLOCK DATA may have no text
    NameList dummies; // a star, for an alternate return, has no text
    NameList prefixes;
    Name result;
    AstTypeSpec *type;
    AstBody body;
    AstUnits contained;
};

// Such as "SUBROUTINE".
const char *unit_keyword(AstUnitKind kind);

const char *infix_spelling(const AstExpr *expr);

void ast_print_unit(const AstUnit *unit, FILE *out);
