// What the files of this folder share.
#pragma once

#include "base/map.h"
#include "ir/build.h"
#include "ir/nodes.h"
#include "sema/net/net.h"

typedef struct {
    Var *var;         // as the neighbours see it
    Expr *low, *high; // numbers, or variables that NET sets
} Axis;

typedef struct {
    const char *name;
    Span span;
    Axis family; // without a variable if the direction is none
    bool is_defined;
    Body body;
} Direction;

struct Net {
    NetOrigin *origin;
    Proc *owner;  // NULL if it is global
    Proc *layout; // what NET calls
    Var *handle;
    VEC(Axis) axes;
    VEC(Direction) directions;
    Vars locals; // of the layout
    Var *target; // the coordinates of a neighbour
    bool is_broken;
};

typedef struct {
    Var *var;    // as the text of a part has it
    Var *handle; // NIL until the bounds are known
    const Type *written;
} NodeVariable;

// What lives as long as one call of a procedure.
typedef struct {
    Proc *proc;
    Vars vars;
    Body opening, closing;
    Map variables; // name -> NodeVariable
} Home;

struct Part {
    Proc *proc;
    Net *net; // NULL after an error
    PartOrigin *origin;
    Vars coordinates;
    Body setup;
    Stmt *forall; // once it is closed
    Part *outer;  // which is an error
};

// A SEND that waits for its RECEIVE.
typedef struct {
    const void *list;
    Span span;
    NetItems items;
    Stmt *block; // NULL if there is no such SEND
    bool is_good;
} OpenSend;

struct NetHint {
    Span place, net;
};

struct Nets {
    Arena *arena;
    Diagnostics *diagnostics;
    Program *program;
    NetHints *hints;
    bool is_second_run;
    Vars globals;
    VEC(Home *) homes;
    Map home_of;        // Proc -> Home
    Map node_variables; // Var -> NodeVariable
    VEC(Net *) nets;
    Map net_of;    // its handle -> Net
    Map spellings; // the name of a direction -> how it was first declared
    Net *latest;   // in a NET
    VEC(Part *) parts;
    Part *part; // that is being checked
    OpenSend send;
    Map type_names;
    Map copies;                 // the Var of an argument's copy -> whether a call stores to it
    VEC(const Type *) elements; // the different types that items have
};

#define NET_ERROR(nets, ...) (report_error((nets)->diagnostics, __VA_ARGS__), NULL)

static inline Expr *at_span(Span span, Expr *expr) {
    expr->span = span;
    return expr;
}

// A call of an intrinsic, which reports its errors at the span, as a statement that is no step.
#define NET_CALL(nets, span, ...)                                                                  \
    NEW((nets)->arena, Stmt, .kind = STMT_EVAL,                                                    \
        .value = at_span(span, expr_intrinsic((nets)->arena, __VA_ARGS__)))

// ---- net.c

Home *home_of(Nets *nets, Proc *proc);
// A variable for each call of the procedure; a global if that is NULL or a module's body.
Var *hidden_variable(Nets *nets, Proc *proc, const Module *module, const char *name,
                     const Type *type);
// An assignment that is no step.
Stmt *hidden_assignment(Nets *nets, Expr *target, Expr *value);
// A whole value in a whole type, with a check if it needs one.
Expr *whole_as(Nets *nets, const Type *type, Expr *value, const char *subject);
// The value, once it is known to lie in [low..high], which are copied.
Expr *checked_between(Nets *nets, CheckKind kind, Expr *value, const Expr *low, const Expr *high,
                      const char *subject);

// ---- declaration.c

// What stands for the name of a direction from here on. Where case does not matter, it may differ.
const char *spelling_of(const Nets *nets, const char *direction);
Direction *find_direction(const Net *net, const char *name);
bool net_is_visible(const Net *net, const Proc *proc);
// The number of a node whose coordinates are in range.
Expr *node_number(Nets *nets, const Net *net, Exprs coordinates);
// The same for coordinates that the user wrote.
Expr *checked_node_number(Nets *nets, const Net *net, Exprs coordinates, Span span);

// ---- current.c

// The net that is taken to be current where `what` stands.
Net *guess_current_net(Nets *nets, const Proc *proc, const char *what, Span span);
// False if it has added hints.
bool confirm_current_nets(Nets *nets);

// ---- messages.c

// Reports a SEND that still waits for its RECEIVE.
void abandon_send(Nets *nets);

// ---- pairing.c

// Whether two types that are no arrays are the same in a message.
bool same_element(const Type *a, const Type *b);
// The name by which the run-time system knows a type of elements.
const char *element_name(Nets *nets, const Type *type);
// Gives each item sent the element type in which it travels. False if no pairing fits; that is
// reported at `report_at` if that has a source.
bool pair_items(Nets *nets, const Net *net, NetItems sent, NetItems received, const Type **types,
                Span report_at);

// ---- rules.c and divergence.c

void check_net_rules(Nets *nets);
void warn_of_divergence(Nets *nets, const Part *part);
