// Operations that the run-time system provides and the compiler must understand.
//
// Those from INTRINSIC_IN_FORALL on are what is left of lock-step and of nets. The built-in
// module Lockstep exports them, so that a program that is lowered for threads can be printed and
// compiled again.
#pragma once

#include "ir/type.h"

typedef enum {
    INTRINSIC_NEW,       // (): a fresh variable; the call's type is the pointer type
    INTRINSIC_ALLOCATE,  // (bytes): ADDRESS of zeroed memory
    INTRINSIC_FREE,      // (pointer) from either of the above; NIL does nothing
    INTRINSIC_WAIT,      // (VAR semaphore)
    INTRINSIC_SIGNAL,    // (VAR semaphore, count), with count >= 0
    INTRINSIC_HALT,      // (status): flushes the output and ends the program
    INTRINSIC_FAIL_WITH, // (VAR text that ends with 0C): a run-time error with that message

    INTRINSIC_IN_FORALL, // (): whether a process, and not serial code, is running

    // Ordered output. A parent opens a buffer for each of its children, a child selects its own
    // for the rest of its life, and the parent then appends them all, in order, to its output.
    INTRINSIC_OPEN_OUTPUT,   // (count): ADDRESS
    INTRINSIC_SELECT_OUTPUT, // (outputs, position), counted from 0
    INTRINSIC_CLOSE_OUTPUT,  // (outputs)

    // Stores that may collide. Posting stores nothing yet. On delivery the highest rank wins,
    // and among equal ranks, which only one process uses, the latest.
    INTRINSIC_OPEN_STORES, // (): ADDRESS
    INTRINSIC_POST,        // (stores, rank, VAR target, value of the target's type)
    INTRINSIC_DELIVER,     // (stores), which it also closes

    // REDUCE and SCAN in a list of processes: (op, VAR values, VAR families, VAR positions).
    // The op is the number of a BinaryOp; the arrays have an element for each process. Siblings
    // stand together, in order, and share a family ADDRESS; their LONGINT positions count from 0
    // in their FORALL. A NIL family marks an inactive process. Each active value is replaced by
    // its result, and every family is then NIL.
    INTRINSIC_REDUCE_FAMILIES,
    INTRINSIC_SCAN_FAMILIES,

    // Who a process is, for error messages: (VAR identity), an array of IDENTITY_WORDS LONGINTs.
    INTRINSIC_SAVE_IDENTITY,
    INTRINSIC_ASSUME_IDENTITY, // for the rest of the process's life

    // ---- Nets. A net and a node variable are ADDRESSes of the run-time system's descriptions.
    // Nodes have numbers from 0. A direction is a name and a subscript, 0 unless it is a family.

    // NET: these four, in this order. Their errors are reported at the first.
    INTRINSIC_OPEN_NET,       // (VAR net, name), which closes the old one
    INTRINSIC_ADD_COORDINATE, // (net, name, low, high)
    INTRINSIC_ADD_DIRECTION,  // (net, name, is a family, low, high)
    INTRINSIC_LINK,           // (net, direction, subscript, node, VAR the neighbour's coordinates)
    INTRINSIC_IDENTIFY,       // (net, node, former net, its node)
    INTRINSIC_CLOSE_NET,      // (net); NIL does nothing

    // Each processor has `count` elements, which start like the given one.
    INTRINSIC_OPEN_NODE_VARIABLE,  // (VAR element, its size, count): ADDRESS
    INTRINSIC_CLOSE_NODE_VARIABLE, // (variable); NIL does nothing
    INTRINSIC_LOCATE,              // (variable, net, node, name): where that node has it
    INTRINSIC_OWN,                 // (variable, name): where the running node has it

    // A part is BEGIN_PART and a FORALL IN PARALLEL, whose processes each enter their node first.
    // A process is then that node, and collects its output; its children are not.
    INTRINSIC_BEGIN_PART, // (net)
    INTRINSIC_ENTER_NODE, // (net, node)
    INTRINSIC_IN_NODE,    // (): BOOLEAN
    INTRINSIC_IN_PART,    // (): whether a node or one of its descendants is running
    // Waits until all nodes have come to a point, which must be the same. Point 0 ends the part.
    // Unless they have made offers, their output appears.
    INTRINSIC_MEET, // (point)
    // The same without waiting: each node arrives and ends its process, and serial code does the
    // rest. Another FORALL may then enter the nodes again.
    INTRINSIC_ARRIVE,   // (point)
    INTRINSIC_EXCHANGE, // (net): the point

    // With distributed memory, lowering makes a part into BEGIN_PART, SHARE_NET, a LEND for each of
    // its variables, and a FORALL with one process, which runs on each host or only on the first.
    INTRINSIC_SHARE_NET,  // (net, whether the first host is to run all nodes)
    INTRINSIC_LEND,       // (variable, net, whether its values matter)
    INTRINSIC_TWIN,       // (net or variable): this host's own description of it
    INTRINSIC_JOIN_PART,  // (net): whether this host takes part
    INTRINSIC_LEAVE_PART, // ()
    INTRINSIC_TILE_EDGE,  // (net, axis, is high): a bound on the coordinates of this host's nodes
    INTRINSIC_ENTER_HOSTED_NODE, // (net, node): FALSE if another host runs it
    // (net, all nodes are sure to have come to one point, some may have printed): the point. At -k
    // they have carried out the SEND whose RECEIVE is point k.
    INTRINSIC_EXCHANGE_HOSTED,

    // There, a place behind LOCATE is used through REACH, or in a FORALL after FETCH_VARIABLE.
    INTRINSIC_REACH,          // (variable, address, size, is a store, goes on): the address
    INTRINSIC_END_ERRAND,     // (): the places that went on were those of one OF
    INTRINSIC_FETCH_VARIABLE, // (variable, net, is a store)

    // REDUCE and SCAN over the nodes: an offer, a meeting, and then the result.
    INTRINSIC_OFFER,  // (op, is a scan, VAR value)
    INTRINSIC_ACCEPT, // (VAR result of the value's type)

    // A round: START_SEND {IF SENDING THEN {PUT} END}, a meeting, and
    // {IF RECEIVING THEN {GET} END_ITEM END} END_RECEIVE. Types of elements are compared by name.
    INTRINSIC_START_SEND,  // ()
    INTRINSIC_SENDING,     // (direction, subscript, type, size): FALSE if the item is skipped
    INTRINSIC_PUT,         // (VAR data, count of elements)
    INTRINSIC_RECEIVING,   // (direction, subscript, is ALONG, type): FALSE if the item is skipped
    INTRINSIC_GET,         // (VAR target, count): takes that many, or all that are left
    INTRINSIC_END_ITEM,    // (the target's name): none may be left
    INTRINSIC_END_RECEIVE, // (): no item may be left
    INTRINSIC_RECEIVED,    // (direction, subscript): LONGINT

    INTRINSIC_COUNT,
} Intrinsic;

enum { IDENTITY_WORDS = 8, END_OF_PART = 0 };

typedef struct {
    const char *name; // in module Lockstep; NULL if the language has its own spelling, or none
    // A letter for each parameter: w a whole number, a an ADDRESS or pointer, o an operator,
    // n a name, which is a string constant, v a value of any type, V a variable of any type.
    const char *params;
    const Type *result; // NULL if it has none, or if it varies
} IntrinsicInfo;

extern const IntrinsicInfo intrinsics[INTRINSIC_COUNT];

// All the net intrinsics but those that only ask where something is.
static inline bool intrinsic_acts_on_net(Intrinsic which) {
    return which >= INTRINSIC_OPEN_NET && which != INTRINSIC_LOCATE && which != INTRINSIC_IN_NODE &&
           which != INTRINSIC_IN_PART;
}
