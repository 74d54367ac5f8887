// The plan of an outermost FORALL on a machine with distributed memory: what its processes access.
// Serial code evaluates its expressions just before the FORALL; none of them can fail. The fields
// are those of runtime/distributed/phase.h, which says what they mean.
#pragma once

#include "ir/ir.h"

enum { MOST_DISTRIBUTED_INDICES = 4 };

// All are LONGINTs, and NULL where they do not apply.
typedef struct {
    Expr *stride, *low, *high;
    Expr *from, *to;
    Expr *by[MOST_DISTRIBUTED_INDICES];
    Expr *divisor, *modulus, *shift, *least, *most;
    bool truncates; // the modulus is that of a REM
} Subscript;

typedef enum {
    ROLE_GUIDES,
    ROLE_READS,
    ROLE_MAY_STORE,
    ROLE_STORES,
    ROLE_GATHERS,
    ROLE_PUTS,
    ROLE_POSTS,
    ROLE_ADDS,
    ROLE_INCLUDES,
    ROLE_EXCLUDES,
} Role;

typedef struct {
    Role role;
    Expr *base; // an ADDRESS
    size_t offset;
    Expr *size;   // NULL for the whole of the array that starts at the base
    Expr *extent; // the bytes from the base on, if the subscripts may claim more
    size_t unit;
    VEC(Subscript) subscripts;
    int claim, stage;
    size_t after_leader;
    Expr *stores;         // the handle of a post
    const Stmt *counting; // an INC or DEC
} Section;

struct Distribution {
    VEC(Section) sections;
    bool is_everywhere; // each host runs all the processes, which read only
    bool stays_home;    // node 0 runs them all, and the sections just say what it must borrow
};

typedef VEC(Expr **) ExprSlots;

// A copy whose expressions can be replaced, and the places of those.
Distribution *distribution_copy(Arena *arena, const Distribution *distribution);
ExprSlots distribution_exprs(Arena *arena, const Distribution *distribution);
// A copy with expressions of its own.
Distribution *distribution_clone(Arena *arena, const Distribution *distribution);
