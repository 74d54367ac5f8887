// What --races, --model, --cost, --trace and --report see of a run. The interpreter reports each
// event here, and this passes it to those that the options ask for. None of them changes a result.
#pragma once

#include "interp/machine.h"

typedef enum {
    ACCESS_READ,
    ACCESS_STORE,
    ACCESS_ADD, // INC or DEC
    ACCESS_INCLUDE,
    ACCESS_EXCLUDE,
} AccessKind;

// "reads", "stores to" and the like.
const char *access_verb(AccessKind kind);

void observe_begin(const Group *serial);
// Prints the totals. True if a race or a violation of the model was found.
bool observe_finish(Machine *machine);

// These six are only for a group that is_observed. A store is reported between the start and the
// end of its step, when the places hold the new values. A test is a whole step that stores nothing.
void observe_statement(const Group *group);
void observe_step(const Group *group, const Stmt *stmt, Span span);
void observe_step_end(const Group *group, const Stmt *stmt, Span span);
void observe_test(const Group *group, const Stmt *stmt, Span span);
void observe_referents(const Group *group, const Expr *deref, const Value *places);
void observe_access(const Group *group, AccessKind kind, const Expr *designator,
                    const Value *places);
// The memory will be used for another variable. Only if the machine has an observer.
void observe_release(Machine *machine, Value place);

void observe_output(Machine *machine, const char *bytes, size_t count);
void observe_message(Machine *machine, Span span, const char *kind, const char *text);
void observe_failure(const Group *group, size_t member, Span span);

// A group splits, each of its subgroups starts, and they join. NULL if nobody cares.
typedef struct Split Split;
Split *observe_split(const Group *group);
void observe_subgroup(Split *split);
void observe_join(Split *split);

// Around an IN PARALLEL that starts processes.
void observe_parallel(const Group *starters, const Stmt *stmt);
void observe_parallel_end(const Group *starters);

// The life of its tasks. NULL if nobody cares.
typedef struct Fork Fork;
Fork *observe_fork(const Group *starters);
void observe_start(Fork *fork, Task *child);
void observe_switch(Fork *fork, Task *child, bool runs);
void observe_end(Fork *fork, Task *child);
void observe_fork_end(Fork *fork);

// `count` is the semaphore's, before the operation.
void observe_signal(Machine *machine, Task *task, const void *semaphore, int64_t count,
                    int64_t added);
void observe_wait(Machine *machine, Task *task, const void *semaphore, int64_t count);
