// Expressions. Translating one may emit statements, after which its Value is good until the open
// code is closed. An array stays a description of its elements until something traverses it.
#pragma once

#include "sema/fortran/entities.h"

typedef VEC(Value *) Values;

// ---- arrays.c

Value *scalar_value(Translator *t, DataType type, Expr *expr);
Value *variable_value(Translator *t, DataType type, Expr *designator);
Value *copy_value(Translator *t, const Value *value);
// The same elements, as something that is no variable and has no bounds of its own.
Value *as_result(Translator *t, const Value *value);
// A scalar that keeps its value while arrays change; an array itself.
Value *stable_value(Translator *t, Value *value);
// The position variable of an axis.
Expr *position(Translator *t, int axis);
Expr *extent_of(Translator *t, const Value *array, int axis);
Expr *size_of(Translator *t, const Value *array);
void bounds_of_value(Translator *t, const Value *array, Bounds *bounds);
// Whether it is known to have so few elements that a FORALL would not pay.
bool is_tiny(Translator *t, const Value *array);
// Whether it is a vector in a place where short ones are common, and the test for a short one.
bool may_be_short(Translator *t, const Value *array);
Expr *is_short(Translator *t, const Value *vector);
// Reports or checks that the shapes agree. A scalar agrees with any.
bool conform(Translator *t, const Value *a, const Value *b);
void learn_constant_counts(Value *array, const Value *conforming);

// Between these two, the operands are their elements, and so is the result. Some may be NULL.
typedef struct {
    Value *shape; // NULL if all are scalars
    Body *outer;
} Elementwise;

bool begin_elementwise(Translator *t, Elementwise *each, Value **operands, size_t count);
Value *end_elementwise(Translator *t, const Elementwise *each, Value *result);
// Starts a description of the elements of an array of that shape.
Elementwise begin_elements_of(Translator *t, const Value *shape);

// Emits the steps for the element at the positions, which are repeatable. A scalar is itself.
Value *element_at(Translator *t, const Value *array, Expr *const *positions);

// Loops over the positions of a shape, in storage order. Their body is the open code.
typedef struct {
    int rank;
    ForallIndex indices[MAX_RANK];
    Expr *positions[MAX_RANK];
    Body *outer;
} Traversal;

Traversal begin_traversal(Translator *t, const Value *shape);
void end_in_order(Translator *t, const Traversal *traversal);
// One that is IN SYNC stands for a statement of the user's, so `parc explain` tells of it.
void end_as_forall(Translator *t, const Traversal *traversal, ForallMode mode);
// In either way, for a body whose iterations do not meet.
void end_independently(Translator *t, const Traversal *traversal, const Value *shape);

// A temporary with the shape of `shape`. `length` is that of a text.
Value *new_array(Translator *t, DataType type, Expr *length, const Value *shape);
Value *materialise(Translator *t, const Value *value);
// An IR array of the value's rank. If that is a copy of a variable and `copy_back` is not NULL,
// the code that stores it back is added there.
Expr *contiguous_array(Translator *t, const Value *value, Body *copy_back);
// All `count` elements of an IR array of that rank, in one dimension.
Expr *flat_view(Translator *t, Expr *array, int rank, Expr *count);

// ---- expressions.c

Value *translate_expr(Translator *t, const AstExpr *ast);
// Each passes on a suitable value, and reports what `role` needs of any other.
Value *require_class(Translator *t, Value *value, TypeClass class, const char *role);
Value *require_scalar(Translator *t, Value *value, const char *role);
Expr *translate_scalar(Translator *t, const AstExpr *ast, TypeClass class, const char *role);
bool require_whole_constant(Translator *t, const Value *value, const char *role, Wide *number);
const char *describe_operand(Translator *t, const Value *value);

// ---- operators.c

Value *translate_unary(Translator *t, const AstExpr *ast);
Value *translate_binary(Translator *t, const AstExpr *ast);
Value *translate_infix(Translator *t, const AstExpr *ast);
// On scalars that suit the operator.
Value *combine_scalars(Translator *t, BinaryOp op, Value *left, Value *right);
DataType wider_type(DataType a, DataType b);
// A number of another numeric type; a whole one is not yet held to its kind.
Value *converted(Translator *t, Value *scalar, DataType type);
// The same, but one that has the type is not copied, and so may still be a variable.
Value *with_type(Translator *t, Value *scalar, DataType type);
// Whether an assignment can convert from one to the other.
bool is_assignable(DataType target, DataType value);
// A scalar of the same class as it is stored: held to the range of its kind.
Expr *stored_form(Translator *t, const Value *scalar, const char *subject);

// ---- complex.c: all on scalars, whose expressions may be made repeatable

Expr *complex_of(Translator *t, int kind, Expr *real, Expr *imaginary);
Expr *complex_part(Translator *t, Value *scalar, bool is_imaginary);
Expr *as_complex(Translator *t, Value *number, int kind);
// The conjugate, or the negative.
Value *mirrored(Translator *t, Value *number, bool negates_real);
// One of the numbers is complex.
Expr *combine_complex(Translator *t, BinaryOp op, int kind, Value *left, Value *right);
void store_complex(Translator *t, Expr *target, Value *number);

// ---- designators.c

// What a name or a component stands for; its allocation is not checked.
Storage *translate_storage(Translator *t, const AstExpr *ast);
// Whether translate_storage is the way to look at this text.
bool names_storage(Translator *t, const AstExpr *ast);
Value *whole_value(Translator *t, const Storage *storage, Span span);
// The same, where the storage is known to be there.
Value *unchecked_whole_value(Translator *t, const Storage *storage);
Expr *unchecked_element(Translator *t, const Storage *storage, Expr *const *subscripts);
Value *translate_selection(Translator *t, const AstExpr *ast);
Value *translate_variable(Translator *t, const AstExpr *ast, const char *role);
Value *require_changeable(Translator *t, Value *value, const char *role);
// How many values a triplet has; the bounds are repeatable.
Expr *triplet_count(Translator *t, Expr *low, Expr *high, Expr *step);

// ---- texts.c

Expr *string_expr(Translator *t, const char *bytes, size_t length);
Expr *text_length(Translator *t, const Value *text);
Expr *new_text(Translator *t, Expr *length);
// From a position that counts from 0. Nothing is checked.
Expr *text_piece(Translator *t, Expr *text, Expr *start, Expr *length);
Expr *first_character(Translator *t, Expr *text);
Value *translate_substring(Translator *t, Value *text, const AstExpr *call);
Value *concatenate_texts(Translator *t, const Value *left, const Value *right);
Expr *compare_texts(Translator *t, BinaryOp op, const Value *left, const Value *right);
// The scalar, cut or padded to that length.
Expr *fitted_text(Translator *t, const Value *text, Expr *length);
void store_text(Translator *t, Expr *target, const Value *text);

// ---- constructors.c

Value *translate_array_constructor(Translator *t, const AstExpr *ast);
Value *translate_structure(Translator *t, Entity *type, const AstExpr *call);
// A vector of scalars that are in their stored form.
Value *vector_of(Translator *t, DataType type, Exprs elements);

// ---- calls.c

// An argument. It is a procedure, or storage, whose value is made when it is needed, or a value.
typedef struct {
    Name keyword;
    const AstExpr *ast;
    Span span;
    Entity *procedure;
    Storage *storage;
    Value *value;
} Actual;

typedef VEC(Actual) Actuals;

// `name(arguments)`, where the name is no array.
Value *translate_function_call(Translator *t, Entity *entity, const AstExpr *call);
// Gives the number of the alternate return that is taken, if the subroutine has any.
Expr *translate_call_statement(Translator *t, const AstExpr *call);
// A user's operator or assignment for these operands; NULL without a message if there is none.
Entity *find_specific(Translator *t, const char *generic, Value **operands, size_t count);
Value *call_specific(Translator *t, Entity *specific, Value **operands, size_t count);
// NULL, without a message, if nothing of that name is defined.
Subprogram *procedure_of(Translator *t, Entity *entity);

// ---- interfaces.c

// The procedure as the argument for a dummy procedure, whose interface it fixes if it is the first.
Expr *pass_procedure(Translator *t, Entity *dummy, const Actual *actual);
bool awaits_procedures(const Subprogram *unit);

// ---- arguments.c

bool translate_actuals(Translator *t, AstExprs args, Actuals *actuals);
Value *actual_value(Translator *t, Actual *actual);
// Its type and shape, for which nothing is emitted. NULL for a procedure.
Value *actual_outline(Translator *t, const Actual *actual);
// Puts the actuals in the order of the names, with NULL for those that are missing. Without
// a `callee` for its messages it is silent.
Actual **match_actuals(Translator *t, Actuals actuals, const char *const *names, size_t count,
                       const char *callee);
// Adds the IR arguments for a dummy, and to `after` what has to follow the call.
bool pass_argument(Translator *t, Entity *dummy, Actual *actual, Exprs *args, Body *after);

// ---- assignments.c

void translate_assignment(Translator *t, const AstStmt *ast);
// False after an error.
bool emit_assignment(Translator *t, const Value *target, Value *value);
// Also allocates, as an assignment to a whole allocatable does.
bool emit_assignment_to(Translator *t, const Storage *target, Span span, Value *value);
bool check_assignable(Translator *t, const Value *target, const Value *value);
void store_scalar(Translator *t, const Value *target, Value *value);

// ---- networks.c

Value *translate_remote_read(Translator *t, const AstExpr *ast);
Value *translate_received(Translator *t, const AstExpr *call);
