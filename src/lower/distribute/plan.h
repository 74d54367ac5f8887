// What the files of this folder share.
#pragma once

#include "ir/distribution.h"
#include "lower/analysis/region.h"

// A call of a function that runtime/par.h declares. The arguments end with NULL.
#define RUNTIME(lowering, ...) in_header(runtime_call(lowering, __VA_ARGS__))
Expr *in_header(Expr *call);

// ---- serial.c

// Whether only serial code calls a procedure, and it follows the rules of serial code itself.
// Any other runs on what its caller has borrowed for it.
bool is_serial(const Lowering *lowering, const Proc *proc);

// ---- subscripts.c

// The FORALL that is being planned.
typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *forall;
    const Region *region;
} Phase;

// The value as a LONGINT that serial code can evaluate before the phase; NULL if it cannot.
Expr *known_beforehand(const Phase *phase, const Expr *value);

typedef enum { UNKNOWN, BOUNDED, EXACT } Knowledge;

// Fills in the values of a subscript, but not its dimension.
Knowledge describe_subscript(const Phase *phase, const Expr *value, const Scope *scope,
                             Subscript *subscript);
bool is_linear(const Subscript *subscript);

// ---- sections.c

typedef struct {
    Section section;
    Var *variable;       // that it selects from; NULL behind a pointer that owns nothing
    Knowledge knowledge; // the least of its subscripts'
    bool is_vague;       // it may be on any node, for all that the subscripts say
    int indices;         // how many of the FORALL's it moves with
} Described;

// False if a pointer leads there that only the process knows.
bool describe_place(const Phase *phase, const Expr *place, const Scope *scope,
                    Described *described);
// The variable that points to the memory that lowering names `owned`, if it is a global.
Var *owner_of(const Program *program, const Var *owned);
bool holds_pointers(const Type *type);

// ---- stages.c

// A read that may be gathered, as `value := place`.
typedef struct Gather {
    Stmt *stmt;
    int stage; // 0 if it cannot be after all
    size_t section;
    const struct Gather *leader; // an earlier one that wants the same elements of another array
} Gather;

typedef struct {
    VEC(Gather) gathers;
    VEC(const Expr *) shadowed; // shared places of which the stages keep a private copy
    Map stages;                 // of statements and labels
} Stages;

// Gives each of the wanted reads a statement of its own, where that is possible, and finds its
// stage. The phase's region is then new.
Stages find_stages(Phase *phase, const Map *wanted);
// Puts the stages before the body, which then takes its values from them.
void add_stages(const Phase *phase, const Stages *stages);

// ---- phases.c

// Fills in the FORALL's distribution, or gives the reason why it runs on node 0.
const char *plan_phase(Lowering *lowering, const Proc *proc, Stmt *forall);

// ---- claims.c

// Lets a phase that stores only to temporaries run where its neighbours in the list store.
void add_guides(Arena *arena, Body body);

// ---- parts.c

// The same as plan_phase for a parallel part.
const char *plan_part(Lowering *lowering, Stmt *forall);

// ---- arrays.c

// Sets Var.is_distributed on the variables that phases use, and on the parameters that may stand
// for them, and marks the allocations likewise.
void choose_distributed(Lowering *lowering);
bool may_be_distributed(const Lowering *lowering, const Expr *place);
