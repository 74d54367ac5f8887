// FORALL. Each member of a group launches its own processes; all of those then form one lock-step
// group, or all run asynchronously.
#pragma once

#include "interp/machine.h"

void forall_execute(const Group *group, const Stmt *stmt);

// An asynchronous process that has not started. It can name all that its parent can.
Process forall_process(const Process *parent, Launch *launch, size_t position);
// A group of such processes, which borrows the members.
Group forall_group(const Group *starters, Process **members, size_t count);
void forall_bind_indices(const Group *group, size_t member);
