// From the text of a type to a Type, and what the checker knows of types beyond the IR.
#pragma once

#include "sema/scope.h"

enum { SET_LIMIT = 65536 };
#define TYPE_SIZE_LIMIT (INT64_C(1) << 40)

typedef struct {
    const Symbol *symbol;
    const AstDecl *completion; // in the implementation
    const Type *real;          // once that is checked
} Opaque;

typedef VEC(Range) Ranges;

typedef struct {
    const Type *tag_type;
    bool has_tag_field;
    VEC(Ranges) labels; // of each variant; none for ELSE
} VariantPart;

// What an array or record is made of.
typedef struct {
    size_t depth;
    bool has_semaphore;
} Contents;

// ---- types.c

// A type of fixed size.
const Type *check_type(Checker *c, const AstType *ast);
// Where variables are local, this one may be an array with bounds computed at run time.
const Type *check_variable_type(Checker *c, const AstType *ast);
const Type *check_type_name(Checker *c, const AstExpr *name);
// The type that an argument names; NULL without a message if it is an expression.
const Type *as_type_name(Checker *c, const AstExpr *ast);
// The bounds of a range, as compatible ordinals that need not be constant.
bool check_bounds(Checker *c, const AstType *range, Expr **low, Expr **high);

// Adds a part to the contents of an array or record; then the whole is held to the limits.
void add_contents(const Checker *c, Contents *contents, const Type *part);
const Type *finish_aggregate(Checker *c, const Type *type, Contents contents, Span span);
bool holds_semaphore(const Checker *c, const Type *type);

// Never NULL, but a parameter or result with an error has no type; then it is not "whole".
const Type *check_signature(Checker *c, const AstSignature *ast);
bool signature_is_whole(const AstSignature *ast, const Type *type);

// Declares the members of all enumerations in a type. Returns them if it is one itself.
Symbols declare_enumerations(Checker *c, const AstType *ast);

// ---- records.c

const Type *check_record(Checker *c, const AstType *ast);
const Field *find_field(const Checker *c, const Type *record, const char *name);

// ---- pointers.c: a target is resolved late, because it may hold the pointer

const Type *check_pointer(Checker *c, const AstType *ast);
void resolve_pointers(Checker *c);
const Type *opaque_type(Checker *c, const Symbol *symbol);
void complete_opaque_type(Checker *c, const Type *type);
// The real type of an opaque one inside its own module; any other type itself.
const Type *revealed(const Checker *c, const Type *type);
bool is_address(const Checker *c, const Type *type);
// What the pointer leads to; an error if its type is opaque here.
const Type *pointer_target(Checker *c, const Type *pointer, Span span);

// ---- compatibility.c

// Whether a variable of one can be a VAR argument of the other.
bool same_type(Checker *c, const Type *a, const Type *b);
// Whether two arrays have equal elements and, as far as is known before the run, equal lengths.
bool same_shape(Checker *c, const Type *a, const Type *b);
bool same_signature(Checker *c, const Type *a, const Type *b);
// Whether both are whole, or are cut from one other ordinal type.
bool same_ordinal_family(const Type *a, const Type *b);
const char *describe_type(Checker *c, const Type *type);
const char *describe_ordinal(Checker *c, const Type *type, Wide value);
