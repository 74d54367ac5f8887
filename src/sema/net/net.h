// Nets and parallel parts, for the checker of any notation. The notation resolves names and checks
// expressions; these functions apply the rules for nets and make the IR. That is ordinary IR
// around the net intrinsics of ir/intrinsic.h, in which a parallel part is a FORALL IN PARALLEL.
//
// Names are interned. A function that returns NULL has reported an error, and each accepts NULL
// for an operand that had one. `proc` is the procedure or module body that is being checked.
#pragma once

#include "base/diagnostics.h"
#include "ir/ir.h"

typedef struct Nets Nets;
typedef struct Net Net;
typedef struct Part Part;

// Which net is current at a place is guessed from the text, and confirmed when the whole program
// is there. These are the corrections, for a second run of the checker. They start as zero.
typedef VEC(struct NetHint *) NetHints;

Nets *nets_new(Diagnostics *diagnostics, Program *program, NetHints *hints);
// Once the program has all its procedures and globals, also after errors. Applies the rules that
// follow calls. False if a guess was wrong: then drop the program and its diagnostics, and check
// it again with the same hints. That happens at most once.
bool nets_finish(Nets *nets);

// What messages call a type, where the notation does not use the IR's name.
void net_name_type(Nets *nets, const Type *type, const char *name);
// The array is a copy of an argument, and will be copied back. That counts as a store to the
// argument only if the call stores to the copy.
void net_note_copy(Nets *nets, const Expr *array);

// ---- DEFNET, in the order of its text

// `name = low:high`, with whole bounds.
typedef struct {
    const char *name;
    Span span;
    Expr *low, *high;
} NetRange;

// `owner` is NULL for a net that lives as long as the program.
Net *net_declare(Nets *nets, Proc *owner, const Module *module, const char *name, Span span);
// The procedure, nested in the owner, in which the net's expressions are evaluated. Statements
// that have to run before the bounds of the next coordinate or family go at the end of its body.
Proc *net_procedure(const Net *net);
// These two return the constant that neighbours may use: the coordinate, or the family's subscript.
Var *net_add_coordinate(Nets *nets, Net *net, NetRange range);
Var *net_add_direction(Nets *nets, Net *net, const char *name, Span span, const NetRange *family);
// Says that the neighbour in a direction has these coordinates.
Stmt *net_link(Nets *nets, Net *net, const char *direction, Exprs coordinates, Span span);
// The statements that find one node's neighbour. They run one link, or none for NIL.
void net_define(Nets *nets, Net *net, const char *direction, Span span, Body body);
void net_complete(Nets *nets, Net *net);

// ---- Serial statements. Inside a FORALL or a part they are refused by nets_finish.

void net_make_current(Nets *nets, Net *net, Span span, Body *out);

// `net(coordinates)`
typedef struct {
    Net *net;
    Exprs coordinates;
    Span span;
} NetNode;

void net_identify(Nets *nets, Proc *proc, NetNode node, NetNode former, Span span, Body *out);

// ---- Parallel parts

// `begin` and `end` are the two keywords. Never NULL.
Part *net_open_part(Nets *nets, Proc *proc, Span begin, Span end);
// INTEGER constants, to be entered under their names. None if no net is current.
Vars net_coordinates(const Part *part);
// Declares a node variable of the part's procedure, or finds the one that has this name and type.
// The bounds in a dynamic type may be any serial LONGINT expressions: the result's type has what
// they were at the first PARBEGIN. The notation uses the result like a local variable in the text
// of any later part, but declares it in no block.
Var *net_add_variable(Nets *nets, Part *part, const char *name, const Type *type, Span span);
// REDUCE and SCAN in the body are EXPR_COLLECTIVEs. No EXIT or RETURN may leave it. A FOR whose
// control variable is serial stores to that as little as one in a FORALL does.
void net_close_part(Nets *nets, Part *part, Body body, Body *out);

// ---- OF

// A designator for one node's variable, to which subscripts and fields can be applied.
Expr *net_place(Nets *nets, Proc *proc, Var *variable, Exprs coordinates, Span span);

// OF ALL: a FOR over the nodes, whose body the notation fills, and the variable of each in turn.
// The subscripts and the value are evaluated before it.
typedef struct {
    Stmt *loop; // NULL after an error
    Expr *place;
} NetSweep;

NetSweep net_sweep(Nets *nets, Proc *proc, Var *variable, Span span);

// ---- SEND and RECEIVE, in a part or in any procedure

// A name among the directions of the nets. It is not looked up in any scope.
typedef struct {
    const char *name;
    Span span;
    Expr *subscript; // of a family; else NULL
} NetDirection;

// `direction: data`. For a section that is not contiguous, `data` is a piece of it, and stands in
// loops that visit the pieces in storage order. Nothing of it runs if the item is skipped.
typedef struct {
    NetDirection direction;
    bool is_along;
    Expr *data; // any value to send; a designator to receive into
    Vars vars;  // temporaries of the rest
    Body setup; // runs first
    Body loops; // FORs and IFs with empty bodies, the outermost first
    Stmt *hole; // an empty block in `setup` for the transfer; NULL if that comes after it
} NetItem;

typedef VEC(NetItem) NetItems;

// `array[low..high]` as the item's data, inside its loops so far. It may be empty, and is checked
// otherwise. The bounds are LONGINT numbers or variables.
Expr *net_section(Nets *nets, NetItem *item, Expr *array, Expr *low, Expr *high, const char *name);

// `list` is any address that stands for the statement list. The statement that a SEND appends is
// filled in at its RECEIVE, so it must not be copied before that.
void net_send(Nets *nets, Proc *proc, const void *list, NetItems items, Span span, Body *out);
void net_receive(Nets *nets, Proc *proc, const void *list, NetItems items, Span span, Body *out);
// RECEIVED(direction), an INTEGER.
Expr *net_received(Nets *nets, Proc *proc, NetDirection direction, Span span);
