// Operations that the run-time system provides and the compiler must understand.
//
// Those from INTRINSIC_IN_FORALL on are what is left of lock-step after lowering. The built-in
// module Lockstep exports them, so that a lowered program can be printed and compiled again.
#pragma once

#include "ir/type.h"

typedef enum {
    INTRINSIC_NEW,      // (): a fresh variable; the call's type is the pointer type
    INTRINSIC_ALLOCATE, // (bytes): ADDRESS of zeroed memory
    INTRINSIC_FREE,     // (pointer) from either of the above; NIL does nothing
    INTRINSIC_WAIT,     // (VAR semaphore)
    INTRINSIC_SIGNAL,   // (VAR semaphore, count), with count >= 0
    INTRINSIC_HALT,     // (status): flushes the output and ends the program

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

    INTRINSIC_COUNT,
} Intrinsic;

enum { IDENTITY_WORDS = 8 };

typedef struct {
    const char *name; // in module Lockstep; NULL if the language has its own spelling
    // A letter for each parameter: w a whole number, a an ADDRESS or pointer, o an operator,
    // v a value of any type, V a variable of any type.
    const char *params;
    const Type *result; // NULL if it has none, or if it varies
} IntrinsicInfo;

extern const IntrinsicInfo intrinsics[INTRINSIC_COUNT];
