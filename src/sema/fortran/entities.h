// Names and what they stand for. All declarations of a unit are gathered first, because one name
// may get its attributes from several; its type and storage are worked out when they are needed.
#pragma once

#include "sema/fortran/code.h"

// ---- usage.c

Usage survey_unit(Translator *t, const AstUnit *unit);
// Whether the unit, or anything that it calls, may assign the variable.
bool may_change(Translator *t, Entity *variable);
bool is_called(const Subprogram *unit, const char *name);
// Whether a procedure other than `user` may name the variable.
bool is_used_elsewhere(Translator *t, const Entity *variable, const Subprogram *user);
// Whether parallel parts assign a name, and nothing else does.
bool is_assigned_by_nodes_alone(Translator *t, Subprogram *unit, const char *name);
const AstStmt *labelled_statement(const Subprogram *unit, int label);
// Whether a visit returns true. Parents come first; `enters` may be NULL, or keep a visit out.
typedef bool AstVisit(const AstExpr *ast, void *context);
bool search_ast(const AstExpr *ast, AstVisit *visit, AstVisit *enters, void *context);
// The name from which a designator selects; NULL for any other expression.
const AstExpr *root_name(const AstExpr *ast);
bool is_word(const AstExpr *ast, const char *word);

// ---- names.c

const char *interned(Translator *t, const char *text);
const char *spelled(Translator *t, Span span);
Namespace *new_namespace(Translator *t, SpaceKind kind);
// The entity that the namespace itself declares under the name, which is made if there is none.
Entity *own_entity(Translator *t, Namespace *space, Name name);
void enter_entity(Translator *t, Namespace *space, Name name, Entity *entity);
// An index or a dummy that hides `outer`, which may be NULL, and has the type declared for that.
Entity *namesake_in(Translator *t, Namespace *space, Name name, Entity *outer);
Entity *find_entity(const Namespace *space, const char *name);
// The same from the current place. NULL for an expression that is no name.
Entity *find_named(Translator *t, const AstExpr *ast);
// The same, where an unknown name declares a variable.
Entity *entity_named(Translator *t, Name name);
// Goes to where an entity is declared, with that place's entry code open. Returns the way back.
Situation visit_home(Translator *t, Namespace *home);
const char *describe_entity(const Entity *entity);
void use_module(Translator *t, const AstSpec *use);

// ---- declarations.c

Subprogram *new_subprogram(Translator *t, const AstUnit *ast, Subprogram *host);
// One that the compiler supplies. NULL if there have been too many errors to go on.
Subprogram *subprogram_from_text(Translator *t, const char *text);
void declare_unit(Translator *t, Subprogram *unit);
// Into the current namespace; also those in branches and loops.
void gather_declarations(Translator *t, AstBody body);
void gather_entities(Translator *t, const AstSpec *spec);
bool has_prefix(const Subprogram *unit, const char *prefix);

// ---- types.c

extern const DataType default_integer, default_real, default_logical, default_character;

bool is_numeric(DataType type);
bool same_data_type(DataType a, DataType b);
const char *describe_data_type(Translator *t, DataType type);
// `length` matters for CHARACTER alone.
const Type *ir_type(Translator *t, DataType type, Expr *length);
// False after an error.
bool check_kind(Translator *t, const Value *kind, DataType *type);
bool translate_type_spec(Translator *t, const AstTypeSpec *spec, DataType *type);
bool resolve_type(Translator *t, Entity *entity);
// What gives a CHARACTER entity its length; NULL for 1. It may be a star or a colon.
const AstExpr *declared_length(const Entity *entity);
const AstExpr *length_in_spec(const AstTypeSpec *spec);
bool is_star(const AstExpr *ast);

// ---- derived.c

Derived *resolve_derived(Translator *t, Entity *entity);
// Gives a new variable, or all of its elements, the default values of its type.
void emit_default_values(Translator *t, const Value *variable);
// After a copy of its bytes, gives a variable allocatable parts of its own; frees those parts.
void emit_duplicate(Translator *t, const Value *variable);
void emit_release(Translator *t, const Value *variable);
bool has_allocatable_parts(DataType type);
Storage *component_storage(Translator *t, const Value *parent, Entity *component);

// ---- shapes.c

typedef enum { SHAPE_SCALAR, SHAPE_EXPLICIT, SHAPE_ASSUMED_SIZE, SHAPE_OPEN } ShapeKind;

ShapeKind shape_kind(const Entity *entity);
bool has_deferred_length(const Entity *entity);
// Whether the text of its bounds and length names no variable.
bool has_constant_size(const Entity *entity);
bool evaluate_dimension(Translator *t, const AstExpr *ast, bool has_high, Bounds *bounds);
// Evaluates them; the bounds that the declaration leaves open stay NULL.
bool evaluate_bounds(Translator *t, const Entity *entity, Bounds *bounds);
Expr *evaluate_length(Translator *t, const Entity *entity);
// These fill in the bounds, and give the IR type that would hold it; the second a constant one.
const Type *explicit_layout(Translator *t, Entity *entity, Storage *storage);
const Type *fixed_layout(Translator *t, Entity *entity, Storage *storage);
void *report_variable_size(Translator *t, const Entity *entity);

// ---- parameters.c

Value *evaluate_constant(Translator *t, Entity *entity);

// ---- variables.c

Storage *storage_of(Translator *t, Entity *variable);
Value *constant_of(Translator *t, Entity *constant);
// Brings all that the namespace declares to life.
void lay_out_namespace(Translator *t, Namespace *space);
// The code, between what starts and ends the namespace's variables.
Body within_namespace(Translator *t, Namespace *space, Body body, Body last);
void allocate_late_arrays(Translator *t, const AstSpec *spec);

// ---- dummies.c

// Makes the unit's procedure, once. False if its interface has an error.
bool resolve_interface(Translator *t, Subprogram *unit);
Storage *dummy_storage(Translator *t, Entity *dummy);
// Whether the caller has passed something for it.
Expr *is_given(Translator *t, const Entity *dummy);
bool is_by_value(const Entity *dummy);
// Whether the function leaves its result in a descriptor, which the caller passes last.
bool returns_descriptor(const Subprogram *function);

// ---- common.c

void lay_out_common_blocks(Translator *t);

// ---- data.c

void translate_data(Translator *t, const AstSpec *data);

// ---- allocation.c

size_t descriptor_size(const Entity *entity);
const Type *descriptor_part_type(size_t part);
const char *descriptor_part_name(Translator *t, const char *name, size_t part);
// Fills in the bounds and the base. Without a `length`, a text has it in the descriptor.
void describe_allocatable(Translator *t, Storage *storage, Exprs descriptor, Expr *length);
Expr *is_allocated(Translator *t, const Storage *storage);
void emit_allocate(Translator *t, const Storage *storage, const Bounds *bounds, Expr *length);
// It need not be allocated.
void emit_deallocate(Translator *t, const Storage *storage);
void translate_allocate(Translator *t, const AstCommand *command);
void translate_deallocate(Translator *t, const AstCommand *command);
