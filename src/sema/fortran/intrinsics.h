// The intrinsic procedures, in tables. Their arguments are matched and checked before a handler
// sees them, and the handler of an elemental one sees only scalars.
#pragma once

#include "sema/fortran/values.h"

typedef struct Predefined Predefined;

typedef enum {
    FORM_ELEMENTAL,
    FORM_WHOLE,   // takes arrays as they are
    FORM_INQUIRY, // needs no value of its first argument, only its type and shape
    FORM_SUBROUTINE,
    FORM_SPECIAL, // reads the text of the call itself
} Form;

typedef struct {
    const Predefined *predefined;
    const char *name; // in capitals
    const AstExpr *ast;
    Value **args; // in the order of the parameters; NULL for one that is missing
    Actual **actuals;
    size_t count;
} Invocation;

// A parameter is `keyword:classes`, with the classes i, r, c, l, s (text), m (semaphore) or *
// (any). After them, ? makes it optional, [ an array, . a scalar, and & a variable. "..." repeats
// it.
struct Predefined {
    const char *name, *params;
    Form form;
    Value *(*handler)(Translator *t, const Invocation *call); // a subroutine's gives NULL
    int variant;        // these two tell apart those that share a handler
    const char *helper; // in the library
};

// Each ends with an entry that has no name.
extern const Predefined numeric_intrinsics[], inquiry_intrinsics[], text_intrinsics[],
    reducing_intrinsics[], reshaping_intrinsics[], system_functions[], intrinsic_subroutines[];

const Predefined *find_intrinsic(const char *name, bool is_function);
bool is_intrinsic_name(const char *name);
bool is_inquiry_name(const char *name);
Value *translate_intrinsic(Translator *t, const Predefined *predefined, const AstExpr *call);
Value *apply_intrinsic(Translator *t, const Predefined *predefined, Actuals actuals);
// A function of the program's that calls it, so that it can be an argument. NULL if it cannot.
Subprogram *intrinsic_as_procedure(Translator *t, const Entity *entity);

// ---- For the handlers

// The type with the kind that an optional argument gives. False after an error.
bool apply_kind(Translator *t, const Value *kind, DataType *type);
// An INTEGER of that optional kind.
Value *integer_result(Translator *t, Expr *number, const Value *kind);
// The axis that a DIM argument names, among `rank`; -1 after an error.
int axis_named(Translator *t, const Value *dim, int rank);
// The first arguments have one type and kind. They are converted if only their kinds differ.
bool unify_arguments(Translator *t, const Invocation *call, size_t count);
// Zero, false or blanks.
Value *neutral_value(Translator *t, const Value *like);
// A scalar temporary for values like this one.
Value *new_scalar(Translator *t, const Value *like);
Value *translate_collective(Translator *t, const Invocation *call);

// ---- combining.c. A mask may be NULL, and then selects all.

Expr *mask_at(Translator *t, const Value *mask, Expr *const *positions);
// Whole numbers, reals or truth values. Without any, the result is the operator's identity.
Expr *combine_elements(Translator *t, BinaryOp op, const Value *array, const Value *mask);
