// Nets. A node is an asynchronous process, and the nodes of a part wait for each other at its
// meetings. Whoever comes last delivers the messages and wakes the rest.
#pragma once

#include "interp/machine.h"

// A net intrinsic, for a group of one. A name among the arguments is in `bytes`.
Value net_perform(const Group *one, const Expr *expr, const Value *arguments);
// REDUCE or SCAN over all nodes, given the value of the one that is running.
Value net_combine(const Group *one, const Expr *collective, Value value);

// Whether the process is a node, and not serial code or the child of a node.
bool net_is_node(const Process *process);
// The number of the processor that a node or its child runs on; -1 in serial code.
Wide net_processor(const Process *process);
