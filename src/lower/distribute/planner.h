// The state of planning one FORALL, which phases.c, sending.c and claims.c share.
#pragma once

#include "lower/distribute/plan.h"

// An access to shared data.
typedef struct {
    const Access *access;
    Described described;
    Stmt *stmt; // whose target it is, if any
    bool is_sent;
    size_t section; // of one that is sent
} Use;

typedef struct {
    Phase phase;
    const Proc *proc;
    Footprint footprint;
    Map targets; // places to their statements
    VEC(Use) uses;
    Stages stages;
    Distribution *distribution;
} Planner;

static inline bool is_post(const Stmt *stmt) {
    return stmt && is_intrinsic(stmt_call(stmt), INTRINSIC_POST);
}

static inline Expr *handle_of(const Stmt *post) {
    return post->value->intrinsic.args.items[0];
}

// To a REDUCE or SCAN of this very FORALL.
static inline bool is_own_contribution(const Use *use) {
    return use->stmt && use->stmt->kind == STMT_CONTRIBUTE && scope_level(use->access->scope) == 1;
}

// ---- sending.c

// Sets Use.is_sent. Gives an obstacle, or NULL.
const char *choose_sent(Planner *planner);
Section section_of_sent(Arena *arena, const Use *use);
// Rewrites the statement, once the use has its section.
void send_to_owner(const Planner *planner, const Use *use);

// ---- claims.c

// How good a home for the processes an access is; 0 if it is none.
int claim_of(const Planner *planner, const Use *use);
// Whether the processes run where the access is, as far as this FORALL alone can tell.
bool is_at_home(const Planner *planner, const Use *use);
