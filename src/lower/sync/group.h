// A lock-step FORALL on its way to phases. The stages, each a file of this folder:
//
//   inline.c     calls stand alone, and most are replaced by their bodies
//   loops.c      decides which loops need barriers
//   uniform.c    gives the whole group one copy of the variables that steer those
//   steps.c      cuts the body into a tree of steps (with collective.c and group_call.c)
//   schedule.c   gives each step a time (with timing.c and ledger.c)
//   phases.c     writes the code for each time
//   temporary.c  turns the values that cross a barrier into arrays
//   barriers.c   tidies the result, and finds the reason for each barrier
//
// Odd times are phases, in which all processes run. Even times are the gaps between them, in which
// the code around the FORALL runs alone. So the barriers are the ends of the phases.
#pragma once

#include "lower/analysis/dependence.h"

typedef struct Node Node;
typedef VEC(Node *) Nodes;
typedef struct Part Part;
typedef struct GroupProc GroupProc;

typedef enum {
    NODE_STEP,
    NODE_LOOP,   // runs in a gap, and has times of its own inside
    NODE_BRANCH, // IF or CASE
    NODE_BLOCK,  // variables that need code where they begin or end
    NODE_LEVEL,  // the FORALL, or one nested in it
} NodeKind;

typedef enum {
    RUN_PARALLEL, // by each process, in a phase
    RUN_ORDERED,  // by one process after another, in a gap
    RUN_ONCE,     // in a gap, whoever is active
} Runner;

// Who a process is, as expressions that it can evaluate.
typedef struct {
    Expr *position; // among its siblings, from 0
    Expr *rank;     // in the whole group, from 0; NULL under a ragged level
    Expr *family;   // an ADDRESS that siblings share; NULL until it is needed
    Expr *outputs;  // its parent's buffers; NULL if it does not print
    Expr *identity; // in a group procedure: the process that it stands for
} Member;

// A dependence that needs a barrier, some time after `from`.
typedef struct {
    int from;
    Reason reason;
} Cut;

typedef struct {
    int end;               // the latest time
    VEC(const Cut *) cuts; // by time: the one that starts closest before it and reaches past it
} Timeline;

struct Node {
    NodeKind kind;
    Stmt *stmt; // of a node with children, only the head counts
    const Scope *scope;
    Node *parent;
    size_t arm; // of the parent
    VEC(Nodes) arms;

    // The times at which a step or loop runs, or at which processes enter any other node.
    // With none, `first` is above `last`.
    int first, last;
    bool prints;
    Nodes early; // steps that evaluate parts of this one's expressions ahead of it
    VEC(Part *) parts;
    Stmt *on_entry, *on_exit; // empty blocks for temporary.c to fill

    union {
        struct {
            Runner runner;
            bool is_whole;        // its operands cannot be evaluated ahead of it
            bool is_described;    // `footprint` is all that it does, its operands apart
            bool needs_processes; // it runs once, but uses private variables
            bool is_phase;        // it runs once, and sets all workers to work
            bool is_patient;      // it runs once, and as late as its dependences allow
            int reach;            // of a private assignment: the latest time that is worth taking
            Footprint footprint;  // what it does that its statement does not show
        } step;
        struct {
            Footprint footprint;
            Reason reason; // why it has barriers
            Timeline timeline;
        } loop;
        struct {
            bool is_uniform; // all processes take one arm, so gaps follow it too
        } branch;
        struct {
            bool is_ragged;  // its bounds differ between parents, or over time
            bool is_uniform; // it is not ragged, and all its parents are active
            Member member;
        } level;
    };
};

// A variable that belongs to the processes of a level, or with no level to the whole group.
typedef struct {
    Var *var;
    Node *level;
    Node *block; // NULL if it needs no code where it begins
    Node *loop;  // the innermost one with barriers that it is declared in
    Stmt *definition;
    bool is_pinned;       // its address is used, so it must stay in one place
    VEC(Expr **) in_rows; // these name the array of all the siblings' copies
} Private;

typedef struct {
    Lowering *lowering;
    bool keeps_barriers;
    Map group_procs; // from the ordinary procedure
    VEC(Proc *) new_procs;
} Lockstep;

typedef struct {
    Lockstep *lockstep;
    Arena *arena;
    Stmt *forall;
    Region *region;
    const Member *listed; // in a group procedure: where its members' facts are

    Map loop_reasons; // from each loop that needs barriers
    Body preamble;    // evaluates bounds, before the temporaries exist
    Vars bounds;
    VEC(Private *) privates; // bounds come before the variables that they shape
    Map private_of;
    Nodes roots;
    Timeline timeline;
    VEC(GroupProc *) callees;
    ForallReport report;
} Group;

// One FORALL of the result, or another place where the group waits for itself.
typedef struct {
    Stmt *stmt;
    const Node *loop; // the innermost around it
    int time;
    const Node *step; // if it stands in a gap
    Map blocks; // from a level or block node to the statement that declares its variables here
} Phase;

typedef struct {
    Body body;
    VEC(Phase *) phases;
    Map optional; // branches that are there only for the code of a node's entry or exit
} Phased;

void find_barrier_loops(Group *group);
void share_uniform_variables(Group *group);
void build_steps(Group *group);
void schedule_steps(Group *group);
Phased write_phases(Group *group);
// Returns the finished code, and completes the report.
Body add_temporaries(Group *group, Phased *phased);
// Removes what has turned out empty, and reports the barriers that are left.
void settle_phases(Group *group, Phased *phased);

// The whole way, for a FORALL that may be changed in place.
Body lower_group(Group *group);

Node *new_node(Arena *arena, NodeKind kind, Stmt *stmt, const Scope *scope);
Node *enclosing(const Node *node, NodeKind kind);
Private *add_private(Group *group, Var *var, Node *level, Node *loop);
Reason reason_for(Arena *arena, const Access *from, const Access *to);
