// The part of `parc explain` on allocators: which processor owns which element.
#pragma once

#include "ir/ir.h"

#include <jansson.h>
#include <stdio.h>

// An array, under the name of a variable or of the pointer to it.
typedef struct {
    const Var *var;
    const Type *type;
} NamedArray;

typedef struct {
    const Program *program;
    VEC(NamedArray) arrays; // those of the user's that have allocators
    int processors;
} Ownership;

// Of a program that is not lowered yet.
Ownership ownership_of(const Program *program, int processors);
// That of each dimension, in the order of the source; NULL if none has one.
const char *allocators_text(const Program *program, const Type *type);

void explain_owners_as_text(const Ownership *ownership, FILE *out);
// An array with an object for each array.
json_t *explain_owners_as_json(const Ownership *ownership);
