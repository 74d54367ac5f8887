// The types of the IR. A type is never changed once it is in use, and two types are the same
// when they are one object. Layout follows C's, so records can be handed to C functions.
#pragma once

#include "base/source.h"
#include "base/wide.h"

typedef struct Type Type;
typedef struct Expr Expr;

typedef struct Module {
    const char *name;
    bool in_library; // part of the standard library
    bool is_foreign; // DEFINITION MODULE FOR "C"
} Module;

typedef enum {
    TYPE_WHOLE, // the first four are the ordinal types; a subrange has the kind of its base
    TYPE_BOOLEAN,
    TYPE_CHAR,
    TYPE_ENUM,
    TYPE_REAL,
    TYPE_SET,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_POINTER,
    TYPE_PROC,
    TYPE_SEMAPHORE,
    TYPE_RAW, // SYSTEM's BYTE and WORD: bits that can only be copied, compared and cast
} TypeKind;

typedef enum {
    ALLOCATOR_NONE,
    ALLOCATOR_LOCAL,
    ALLOCATOR_SPREAD,
    ALLOCATOR_CYCLE,
    ALLOCATOR_RANDOM,
    ALLOCATOR_SBLOCK,
    ALLOCATOR_CBLOCK,
} Allocator;

typedef struct {
    const char *name; // unique in its record
    const Type *type;
    size_t offset;
    bool in_variant; // so it may share bytes with other fields
} Field;

// A record's shape: each member is a field, or else a choice of member lists that overlap.
// The tag of a variant part is an ordinary field before it.
typedef struct RecordMember RecordMember;
typedef VEC(RecordMember) RecordMembers;
struct RecordMember {
    Field *field;
    VEC(RecordMembers) variants;
};

typedef struct {
    const Type *type;
    bool by_reference;
} ParamType;

typedef VEC(ParamType) ParamTypes;

struct Type {
    TypeKind kind;
    const char *name;          // NULL if it has none
    const Module *exported_by; // set if a definition module declares it under that name
    size_t size, align;        // in bytes; the size means nothing if the type is dynamic
    union {
        struct {
            Wide low, high;
            const Type *base;          // of a subrange, which is stored like it; else NULL
            VEC(const char *) members; // of an enumeration that is no subrange
        } ordinal;
        struct {
            const Type *element; // element e is bit (e - low) of an array of 32-bit words
        } set;
        // One dimension; further ones are in the element type, and the stride is its size.
        // The bounds are LONGINT numbers or, in a dynamic type, expressions that cannot fail,
        // have no effect, and keep their value for as long as the array is in use.
        struct {
            Expr *low, *high;
            const Type *index; // the ordinal type that the source's subscripts have
            const Type *element;
            Allocator allocator;
            // A dimension of an open array parameter. It runs from 0 to a VAR_BOUND in the
            // parameter's own type, and has no upper bound (NULL) in a procedure type.
            bool is_open;
        } array;
        struct {
            RecordMembers members;
            VEC(const Field *) fields; // all of them, variants' too, in the order of the text
        } record;
        struct {
            const Type *target; // NULL for ADDRESS
        } pointer;
        struct {
            ParamTypes params;
            const Type *result; // NULL if there is none
            bool is_variadic;
        } proc;
    };
};

extern const Type type_integer, type_cardinal, type_longint, type_longcard, type_boolean, type_char,
    type_real, type_shortreal, type_bitset, type_address, type_semaphore, type_byte, type_word;

const Type *type_subrange(Arena *arena, const Type *base, Wide low, Wide high);
const Type *type_set(Arena *arena, const Type *element);
// These two compute size, alignment and offsets. A size that overflows becomes SIZE_MAX.
Type *type_array(Arena *arena, Expr *low, Expr *high, const Type *element);
Type *type_record(Arena *arena, RecordMembers members);

bool type_is_ordinal(const Type *type);
bool type_is_aggregate(const Type *type); // an array or a record
bool type_is_open(const Type *type);      // an array that takes its bounds from an argument
bool type_has_variants(const Type *record);
// An array whose size is known only at run time. No record or pointer holds one.
bool type_is_dynamic(const Type *type);
// The type that a subrange is cut from; any other type itself.
const Type *type_base(const Type *type);
// The type of an array's elements, through all dimensions; any other type itself.
const Type *type_innermost(const Type *type);
// Whether a new variable is all zero bytes: not so if it holds a subrange without zero.
bool type_starts_as_zero(const Type *type);
// The number of elements of an array whose bounds are numbers.
Wide type_length(const Type *array);
// Same parameter and result types; open arrays are compared by their elements.
bool type_same_signature(const Type *a, const Type *b);

bool type_has_allocator(const Type *type); // in any dimension of an array
const char *allocator_name(Allocator allocator);
