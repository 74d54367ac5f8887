// Building a group's tree of steps. For steps.c, collective.c and group_call.c.
#pragma once

#include "lower/sync/group.h"

// A place in the tree, where the next node goes.
typedef struct {
    Group *group;
    Node *parent;
    size_t arm;
    const Scope *scope;
    Node *level, *loop;
    bool all_active; // no process of the group is masked here
} Builder;

// Adds a step just as it is.
Node *add_step(Builder *builder, Runner runner, Stmt *stmt);
// Adds a statement with whatever it needs to have its lock-step meaning.
void add_stmt(Builder *builder, Stmt *stmt);
// Says that a step uses a place, although its statement does not show it.
void add_hidden_use(Node *step, const Expr *place, unsigned use);

// A new variable for each process of a level; for the whole group if the level is NULL.
Var *add_scratch(Builder *builder, Node *level, const char *name, const Type *type);
void pin_private(Group *group, const Expr *place);
Expr *family_of(Builder *builder);

void add_collective(Builder *builder, Stmt *stmt);
void add_colliding_store(Builder *builder, Stmt *stmt);
void add_group_call(Builder *builder, Stmt *stmt);
