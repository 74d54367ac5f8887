// The part of `parc explain` on distributed arrays: which processor owns which element.
#pragma once

#include "ir/ir.h"
#include "runtime/machine/machine.h"

#include <jansson.h>
#include <stdio.h>

// An array, under the name of a variable or of the pointer to it.
typedef struct {
    const Var *var;
    const Type *type;
} NamedArray;

typedef struct {
    const Program *program;
    VEC(NamedArray) arrays; // the user's
    int processors;
    const ParMachine *machine; // that has them, or NULL
} Ownership;

// Fills in the arrays. The program is not lowered yet.
void find_arrays(Ownership *ownership);
// That of each dimension, in the order of the source; NULL if none has one.
const char *allocators_text(const Program *program, const Type *type);

// These two leave out an array without allocators, unless lowering has distributed it.
void explain_owners_as_text(const Ownership *ownership, FILE *out);
// An array with an object for each array.
json_t *explain_owners_as_json(const Ownership *ownership);
