// The keys of a SPEC, for those who list them.
#pragma once

#include "runtime/machine/machine.h"

typedef struct {
    const char *name;
    size_t offset;       // in ParKeys
    const char *kind;    // the only one that has it, or NULL
    bool is_time;        // a double; the others are ints
    const char *choices; // "a|b", whose places are the values; or NULL for a count
    int least, most;
    bool is_for_programs; // it changes nothing that `parc net` measures
} ParKeyInfo;

extern const ParKeyInfo par_key_infos[]; // up to one without a name

typedef struct {
    double number;
    char text[24];
} ParKeyValue;

bool par_has_key(const ParMachine *machine, const ParKeyInfo *key);
ParKeyValue par_key_value(const ParMachine *machine, const ParKeyInfo *key);
