// The state of a running program.
//
// Everything is run by a group: the processes that take the same steps together. Serial code is a
// group of one, and so is an asynchronous process. A task is what runs independently: serial code
// or one asynchronous process, each with the lock-step groups that it starts.
#pragma once

#include "base/map.h"
#include "interp/coroutine.h"
#include "interp/interp.h"

#include <setjmp.h>

typedef struct Task Task;
typedef struct Launch Launch;
typedef VEC(char) OutputText;

// The type of the expression that gave a value says which member holds it.
typedef union {
    Wide whole; // any ordinal, a BYTE or a WORD
    double real;
    void *pointer; // a procedure value is its Proc
    // The place that a designator names; or a copy, in the pool, of a value that is not a scalar.
    struct {
        char *bytes;
        size_t size;
    };
} Value;

// One variable that a process can name. Following `outer` gives all the others but the globals.
typedef struct Binding {
    const Var *var;
    struct Binding *outer;
    const Proc *proc; // that declares it
    Task *owner;      // the task that made the variable, and so outlives all who share it
    Value place;
} Binding;

// A process, in a form that can outlive it. Serial code has no launch.
typedef struct {
    Launch *launch;
    size_t position;
} Identity;

typedef struct {
    const Stmt *stmt;
    size_t position;
    Value value;
} Contribution;

// One FORALL as one parent started it.
struct Launch {
    const Stmt *stmt;
    Identity parent;
    size_t count; // of processes
    bool is_kept; // an identity that outlives the FORALL refers to it
    VEC(Contribution) contributions;
    OutputText unfinished; // the last lines of its asynchronous processes
    struct {
        Wide low, count;
    } ranges[]; // one for each index
};

typedef struct {
    Launch *launch;
    size_t position;   // among the processes of the launch
    Identity identity; // for messages: the two above, unless it has assumed another
    Binding *bindings;
    const void *leaving; // the Label that it exits, or the Proc that it returns from
    Value result;        // of the function that it returns from
    bool collects;       // its output goes straight to `sink`, and not a line at a time
    OutputText *sink;    // NULL for standard output
    struct Node *node;   // of a net: the one that it is, or that started it
    OutputText text;     // a lock-step process's sink; an asynchronous one's unfinished line
} Process;

typedef enum {
    STATUS_SUCCESS,
    STATUS_REJECTED,
    STATUS_USAGE,
    STATUS_ERROR,
    STATUS_VIOLATION
} Status;

typedef struct Machine {
    const Program *program;
    const InterpOptions *options;
    Pool pool;
    Arena *arena;
    Map globals;        // Var to Binding
    Map strings;        // EXPR_STRING to its padded bytes
    Map contributors;   // FORALL statement to the Body of its STMT_CONTRIBUTEs
    Map excesses;       // address to what its total has beyond its range
    size_t local_bytes; // in all parameters and local variables
    const char *stack_base;
    Span latest; // the user's statement that started last, for faults that have no other place
    sigjmp_buf escape; // ends the run
    int status;

    Task *serial;
    Task *waiting; // all tasks that wait for a semaphore, the latest first
    int turn_left; // how long the running task may go on before the others get a turn
    FrameStore frames;
    struct Heap *heap;
    struct Linker *linker;
    struct ForeignCalls *foreign;
    struct Observer *observer;   // NULL if no option looks at the run
    struct Rehearsal *rehearsal; // NULL unless this is one
} Machine;

typedef struct Group {
    Machine *machine;
    Task *task;
    Process **members; // in index order
    size_t count, capacity;
    const Proc *proc;         // that it is running
    const Expr *library_call; // in the library: the user's call that led there
    unsigned calls;           // how many are nested
    bool in_lock_step;
    bool is_observed;
    bool is_hidden; // inside a library call, which counts as one step
} Group;

static inline void machine_note_place(const Group *group, Span span) {
    if (!group->library_call && span.source)
        group->machine->latest = span;
}

// ---- Groups. Each function that makes one copies everything but the members from another.

// Has room for so many members, and none yet.
static inline Group group_with_room(const Group *like, size_t capacity) {
    Group group = *like;
    group.members = pool_take(&like->machine->pool, capacity * sizeof(Process *));
    group.count = 0;
    group.capacity = capacity;
    return group;
}

static inline Group group_copy(const Group *group) {
    Group copy = group_with_room(group, group->count);
    for (; copy.count < group->count; copy.count++)
        copy.members[copy.count] = group->members[copy.count];
    return copy;
}

// The members whose key is the wanted one.
static inline Group group_where(const Group *group, const Value *keys, Wide wanted) {
    Group part = group_with_room(group, group->count);
    for (size_t k = 0; k < group->count; k++)
        if (keys[k].whole == wanted)
            part.members[part.count++] = group->members[k];
    return part;
}

static inline void group_free(const Group *group) {
    pool_give(&group->machine->pool, group->members, group->capacity * sizeof(Process *));
}

// Member k alone. It borrows from the group, and is not freed.
static inline Group group_of_one(const Group *group, size_t k) {
    Group one = *group;
    one.members += k;
    one.count = 1;
    return one;
}

static inline bool group_is_serial(const Group *group) {
    return !group->members[0]->launch;
}

static inline bool proc_in_library(const Proc *proc) {
    return proc && proc->module && proc->module->in_library;
}
