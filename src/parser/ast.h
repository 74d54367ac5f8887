// The syntax tree: what a file says, in the order in which it says it, with no name looked up.
// Every node has its span. A tree is at most NESTING_LIMIT nodes deep, so passes may recurse.
#pragma once

#include "ir/ir.h"

#include <stdio.h>

// Each operator of a chain and each ELSIF counts as a level.
enum { NESTING_LIMIT = 12000 };

typedef struct {
    const char *text; // interned; NULL if the name is optional and missing
    Span span;
} Name;

typedef struct AstExpr AstExpr;
typedef struct AstType AstType;
typedef struct AstStmt AstStmt;
typedef struct AstDecl AstDecl;
// These three are in fortran_ast.h.
typedef struct AstImpliedDo AstImpliedDo;
typedef struct AstCommand AstCommand;
typedef struct AstSpec AstSpec;
typedef VEC(Name) NameList;
typedef VEC(AstExpr *) AstExprs;
typedef VEC(AstStmt *) AstBody;
typedef VEC(AstDecl *) AstDecls;

// ---- Expressions

typedef struct {
    const char *bytes;
    size_t length;
} Text;

// In a set or a CASE label, `value` or `value..last`. In an array constructor, `value BY repeat`.
typedef struct {
    AstExpr *value, *last, *repeat;
} AstElement;

typedef VEC(AstElement) AstElements;

typedef enum { AST_PLUS, AST_MINUS, AST_NOT } AstUnaryOp;
typedef enum { INFIX_POWER, INFIX_CONCATENATE, INFIX_EQV, INFIX_NEQV, INFIX_DEFINED } AstInfixOp;
typedef enum { LITERAL_REAL, LITERAL_LOGICAL, LITERAL_BITS, LITERAL_LABEL } AstLiteralKind;

typedef enum {
    AST_WHOLE,
    AST_REAL,
    AST_CHAR,
    AST_STRING,
    AST_NAME,
    AST_SELECT, // a field of a record, or a name in a module
    AST_INDEX,  // one subscript; a[i, j] is two nodes
    AST_DEREF,
    AST_CALL,
    AST_UNARY,
    AST_BINARY,
    AST_CONSTRUCTOR,
    AST_OPERATOR, // as the first argument of REDUCE and SCAN
    AST_TUPLE,    // coordinates; in Fortran also a COMPLEX number, or one value in parentheses
    AST_OF,
    AST_SECTION, // `low..high` as a subscript
    AST_ITEM,    // of a SEND or RECEIVE, which are calls
    AST_CHOICE,  // `IF c THEN a ELSE b`, among the neighbours of a net
    AST_INVALID, // stands for text with a syntax error
    // Only Fortran has these. Its subscripts are the arguments of an AST_CALL.
    AST_LITERAL, // whose value depends on its kind
    AST_KINDED,  // `literal_kind`
    AST_INFIX,
    AST_TRIPLET,
    AST_KEYWORD, // `name = value` as an argument
    AST_IMPLIED_DO,
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    Span span;
    union {
        Wide number; // of WHOLE and CHAR
        double real;
        Text string;
        const char *name;
        struct {
            AstExpr *base;
            Name name;
        } select;
        struct {
            AstExpr *base, *index;
        } index;
        AstExpr *pointer;
        struct {
            AstExpr *callee;
            AstExprs args;
        } call;
        struct {
            AstUnaryOp op;
            AstExpr *operand;
        } unary;
        struct {
            BinaryOp op;
            AstExpr *left, *right;
        } binary;
        struct {
            AstExpr *type; // NULL for a BITSET, or inside another constructor
            AstElements elements;
        } constructor;
        BinaryOp op;
        AstExprs tuple;
        struct {
            AstExpr *variable, *node; // OF ALL has the name ALL
        } of;
        struct {
            AstExpr *low, *high;
        } section;
        struct {
            Name along;
            AstExpr *direction; // a name; a call for a member of a family
            AstExpr *data;
        } item;
        struct {
            AstExpr *condition, *then, *otherwise;
        } choice;
        struct {
            AstLiteralKind kind;
            const char *text;
            uint64_t bits;
        } literal;
        struct {
            AstExpr *literal, *kind;
        } kinded;
        struct {
            AstInfixOp op;
            AstExpr *left, *right; // a defined operator may lack the left one
            const char *name;      // of that
        } infix;
        struct {
            AstExpr *low, *high, *step; // each may be NULL
            Name allocator;
        } triplet;
        struct {
            Name name;
            AstExpr *value;
        } keyword;
        AstImpliedDo *implied;
    };
};

// ---- Types

typedef struct AstField AstField;
typedef VEC(AstField *) AstFields;

typedef struct {
    AstElements labels; // none after ELSE
    AstFields fields;
} AstVariant;

typedef VEC(AstVariant) AstVariants;

// Fields of one type, or a variant part, whose tag is its only name or has none.
struct AstField {
    NameList names;
    AstType *type;
    AstVariants variants;
};

typedef struct {
    NameList names; // none in a procedure type
    AstType *type;
    bool by_reference;
} AstParam;

typedef struct {
    VEC(AstParam) params;
    AstType *result;
    bool result_is_optional; // a C function whose result may be dropped
    bool is_variadic;
} AstSignature;

typedef enum {
    AST_NAMED_TYPE,
    AST_SUBRANGE,
    AST_ENUMERATION,
    AST_ARRAY, // one dimension; further ones are in the element type
    AST_OPEN_ARRAY,
    AST_RECORD,
    AST_SET,
    AST_POINTER,
    AST_PROC_TYPE,
} AstTypeKind;

struct AstType {
    AstTypeKind kind;
    Span span;
    union {
        AstExpr *name;
        struct {
            AstExpr *base; // may be NULL
            AstExpr *low, *high;
        } subrange;
        NameList members;
        struct {
            AstType *index, *element;
            Name allocator;
        } array;
        AstType *element; // of OPEN_ARRAY, SET and POINTER
        AstFields fields;
        AstSignature *signature;
    };
};

// ---- Statements

typedef struct {
    AstElements labels;
    AstBody body;
} AstArm;

typedef VEC(AstArm) AstArms;

typedef struct {
    Name name;
    AstType *range;
} AstIndex;

typedef VEC(AstIndex) AstIndices;

typedef struct {
    AstDecls decls;
    AstBody body;
} AstBlock;

typedef enum {
    AST_ASSIGN,
    AST_CALL_STMT,
    AST_IF, // ELSIF is an IF that stands alone after ELSE
    AST_CASE,
    AST_WHILE,
    AST_REPEAT,
    AST_LOOP,
    AST_FOR,
    AST_WITH,
    AST_BLOCK,
    AST_EXIT,
    AST_RETURN,
    AST_FORALL,
    AST_PART, // PARBEGIN ... PAREND; `NET := n` is an assignment
    AST_IDENTIFY,
    // Only Fortran has these.
    AST_LABEL, // of the statement after it
    AST_GOTO,  // also a computed one, and an arithmetic IF
    AST_LEAVE, // EXIT and CYCLE
    AST_WHERE, // a branch
    AST_SWEEP, // FORALL and DO CONCURRENT
    AST_COMMAND,
    AST_SPECIFICATION,
} AstStmtKind;

// The last is a CALL with alternate returns, whose labels are taken out of its arguments.
typedef enum { JUMP_BY_NUMBER, JUMP_BY_SIGN, JUMP_AFTER_CALL } AstJumpKind;
typedef enum { SWEEP_FORALL, SWEEP_SYNC, SWEEP_PARALLEL, SWEEP_CONCURRENT } AstSweepKind;

struct AstStmt {
    AstStmtKind kind;
    Span span;
    union {
        struct {
            AstExpr *target, *value;
        } assign;       // also the two sides of IDENTIFY
        AstExpr *call;  // an AST_CALL, also where the text has no parentheses
        AstExpr *value; // of RETURN; may be NULL
        struct {
            AstExpr *condition;
            AstBody then, otherwise;
        } branch;
        struct {
            AstExpr *selector;
            AstArms arms;
            AstBody *otherwise; // NULL without ELSE
        } select;
        struct {
            AstExpr *condition; // NULL in a LOOP
            AstBody body;
        } loop;
        struct {
            AstExpr *control, *from, *to;
            AstExpr *step; // may be NULL
            AstBody body;
        } count;
        struct {
            AstExpr *record;
            AstBody body;
        } with;
        AstBlock block;
        struct {
            AstIndices indices;
            Name mode;
            AstBlock block;
        } forall;
        struct {
            AstBlock block;
            Span begin, end; // the keywords
        } part;
        struct {
            int number;
            bool is_repeated; // for an outer loop that ends on the same statement
        } label;
        struct {
            AstExprs labels;
            AstExpr *selector; // may be NULL
            AstJumpKind kind;
        } jump;
        bool is_cycle;
        struct {
            AstSweepKind kind;
            AstExprs header; // keywords with triplets, and perhaps a mask
            AstBody body;
        } sweep;
        AstCommand *command;
        AstSpec *spec;
    };
    Name construct; // in Fortran: its name, or that of the one which EXIT or CYCLE means
};

// ---- Declarations

// `<* word argument *>`
typedef struct {
    Name word, argument;
} AstPragma;

typedef VEC(AstPragma) AstPragmas;

typedef struct {
    AstSignature *signature;
    AstPragmas pragmas;
    AstBlock *block; // NULL in a definition module, and for FORWARD
    Name end_name;
} AstProc;

// `FROM module IMPORT names`, or `IMPORT names`
typedef struct {
    Name module;
    NameList names;
} AstImport;

typedef VEC(AstImport) AstImports;

typedef struct {
    NameList names;
    bool is_qualified;
} AstExports;

typedef enum { AST_PROGRAM, AST_DEFINITION, AST_IMPLEMENTATION, AST_LOCAL } AstModuleKind;

typedef struct {
    AstModuleKind kind;
    Name name, end_name;
    Name language; // after DEFINITION MODULE FOR
    AstImports imports;
    AstExports exports;
    AstBlock block;
} AstModule;

typedef VEC(AstModule *) AstModules;

// `name = low:high`
typedef struct {
    Name name;
    AstExpr *low, *high;
} AstNetRange;

typedef VEC(AstNetRange) AstNetRanges;

typedef struct {
    Name name;
    AstNetRange family; // without a name if the direction is none
} AstDirection;

typedef VEC(AstDirection) AstDirections;

typedef struct {
    AstNetRanges coordinates;
    AstDirections directions;
    NameList second_names;
    AstExprs neighbours; // items
} AstNet;

typedef enum { AST_CONST, AST_TYPE, AST_VAR, AST_PROC, AST_MODULE, AST_NET } AstDeclKind;

struct AstDecl {
    AstDeclKind kind;
    NameList names; // only variables come several at a time
    union {
        AstExpr *value;
        AstType *type; // NULL for an opaque type
        AstProc *proc;
        AstModule *module;
        AstNet *net;
    };
};

// As the Modula notation writes it.
const char *operator_spelling(BinaryOp op);

void ast_print(const AstModule *module, FILE *out);
