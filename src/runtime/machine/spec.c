// Reads a SPEC: kind:size[,key=value]..., or a preset, which may have another size and more keys.
#include "runtime/machine/spec.h"

#include "runtime/machine/kind.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TIME 1e9
#define KEY(name) #name, offsetof(ParKeys, name)

const ParKeyInfo par_key_infos[] = {
    {KEY(ts), .is_time = true},
    {KEY(th), .is_time = true},
    {KEY(tb), .is_time = true},
    {KEY(op), .is_time = true, .is_for_programs = true},
    {KEY(tau), .is_time = true},
    {KEY(td), .is_time = true, .is_for_programs = true},
    {KEY(tr), .is_time = true, .is_for_programs = true},
    {KEY(switching), .choices = "store|cut"},
    {KEY(map), .choices = "auto|identity"},
    {KEY(spares), .most = 4096},
    {KEY(mode), .choices = "mimd|simd|samd", .is_for_programs = true},
    {KEY(merge), .choices = "no|yes", .is_for_programs = true},
    {KEY(disks), .most = PAR_MOST_NODES, .is_for_programs = true},
    {KEY(checkpoint), .least = 1, .most = 1000000000, .is_for_programs = true},
    {KEY(broadcast), .choices = "tree|network", .is_for_programs = true},
    {KEY(fuzzy), .choices = "no|yes", .is_for_programs = true},
    {KEY(chains), .least = 1, .most = 2},
    {KEY(k), .kind = "benes", .least = 2, .most = PAR_MOST_NODES},
    {KEY(spare_switches), .kind = "benes", .most = 256},
    {KEY(d), .kind = "debruijn", .least = 2, .most = 64},
    {KEY(buffer), .kind = "debruijn", .least = 2, .most = 1000000},
    {KEY(packet), .kind = "debruijn", .most = 1000000000},
    {KEY(spread), .kind = "dragon", .choices = "auto|always|never"},
    {0},
};

static const char DEFAULTS[] =
    ",ts=10,th=1,tb=0.01,op=0.01,tau=0.1,td=1,tr=1000,merge=yes,checkpoint=16,chains=2";

// docs/machines.md says which of these figures are the papers'.
static const struct {
    const char *name;
    const ParKind *kind;
    const char *size, *keys;
} presets[] = {
    {"saarbruecken", &par_benes_kind, "256", ",k=16,ts=30,th=1/12,tb=1/24,op=1"},
    {"triton1", &par_debruijn_kind, "256",
     ",spares=4,packet=506,ts=0,th=0.75,tb=0.125,op=1,mode=samd,disks=2,broadcast=network"},
    {"matisses", &par_mesh_kind, "8x8",
     ",switching=cut,ts=1,th=1,tb=0.1,op=0.05,tau=0.01,broadcast=network,fuzzy=yes"},
};

#define KIND_ADDRESS(name) &par_##name##_kind,
static const ParKind *const kinds[] = {PAR_KINDS(KIND_ADDRESS)};

// Part of a text.
typedef struct {
    const char *start;
    int length;
} Word;

// For "%.*s". A long word would push the reason out of a refusal.
#define SHOWN(word) (word).length < 60 ? (word).length : 60, (word).start

static Word word_before(const char *text, const char *stops) {
    return (Word){text, (int)strcspn(text, stops)};
}

static bool is_word(Word word, const char *text) {
    return strncmp(word.start, text, word.length) == 0 && !text[word.length];
}

static void append_name(ParRefusal *refusal, const char *name) {
    size_t used = strlen(refusal->text);
    snprintf(refusal->text + used, sizeof refusal->text - used, "%s %s",
             refusal->text[used - 1] == ':' ? "" : ",", name);
}

// ---- Keys

bool par_has_key(const ParMachine *machine, const ParKeyInfo *key) {
    return !key->kind || strcmp(key->kind, machine->kind->name) == 0;
}

// A decimal number, or a quotient of two.
static bool read_time(const ParKeyInfo *key, Word value, double *time, ParRefusal *refusal) {
    char *end;
    *time = strtod(value.start, &end);
    if (end != value.start && *end == '/')
        *time /= strtod(end + 1, &end);
    if (end != value.start + value.length ||
        (int)strspn(value.start, "0123456789.eE+-/") < value.length)
        return par_refuse(refusal, "%s takes a time in microseconds, not '%.*s'", key->name,
                          SHOWN(value));
    if (*time < 0)
        return par_refuse(refusal, "%s=%.*s: a time cannot be negative", key->name, SHOWN(value));
    *time += 0.0; // not -0
    return *time <= LONGEST_TIME ||
           par_refuse(refusal, "%s=%.*s: a time can be at most %.0f microseconds", key->name,
                      SHOWN(value), LONGEST_TIME);
}

static bool read_choice(const ParKeyInfo *key, Word value, int *choice, ParRefusal *refusal) {
    *choice = 0;
    for (const char *at = key->choices; *at; ++*choice) {
        Word name = word_before(at, "|");
        if (name.length == value.length && strncmp(at, value.start, name.length) == 0)
            return true;
        at += name.length + (at[name.length] == '|');
    }
    return par_refuse(refusal, "%s takes %s, not '%.*s'", key->name, key->choices, SHOWN(value));
}

static bool read_count(const ParKeyInfo *key, Word value, int *count, ParRefusal *refusal) {
    const char *at = value.start;
    int64_t number;
    if (!par_read_number(&at, &number) || at != value.start + value.length || number < key->least ||
        number > key->most)
        return par_refuse(refusal, "%s takes a whole number from %d to %d, not '%.*s'", key->name,
                          key->least, key->most, SHOWN(value));
    *count = (int)number;
    return true;
}

static bool refuse_key(const ParMachine *machine, Word name, ParRefusal *refusal) {
    par_refuse(refusal, "unknown key '%.*s'; the keys of %s are:", SHOWN(name),
               machine->kind->name);
    for (const ParKeyInfo *key = par_key_infos; key->name; key++)
        if (par_has_key(machine, key))
            append_name(refusal, key->name);
    return false;
}

static bool read_key(ParMachine *machine, const char *text, ParRefusal *refusal) {
    Word name = word_before(text, "=,");
    if (!name.length)
        return par_refuse(refusal, "key=value must follow each comma of a machine");
    const ParKeyInfo *key = par_key_infos;
    while (key->name && !is_word(name, key->name))
        key++;
    if (!key->name)
        return refuse_key(machine, name, refusal);
    if (!par_has_key(machine, key))
        return par_refuse(refusal, "the key '%s' is for %s, not for %s", key->name, key->kind,
                          machine->kind->name);
    if (text[name.length] != '=' || !word_before(text + name.length + 1, ",").length)
        return par_refuse(refusal, "the key '%s' needs a value: %s=...", key->name, key->name);
    Word value = word_before(text + name.length + 1, ",");
    void *field = (char *)&machine->keys + key->offset;
    return key->is_time   ? read_time(key, value, field, refusal)
           : key->choices ? read_choice(key, value, field, refusal)
                          : read_count(key, value, field, refusal);
}

// Each key follows a comma. Of two values for one key, the later holds.
static bool read_keys(ParMachine *machine, const char *text, ParRefusal *refusal) {
    for (; text && *text; text += 1 + strcspn(text + 1, ","))
        if (!read_key(machine, text + 1, refusal))
            return false;
    return true;
}

ParKeyValue par_key_value(const ParMachine *machine, const ParKeyInfo *key) {
    const void *field = (const char *)&machine->keys + key->offset;
    ParKeyValue value = {.number = key->is_time ? *(const double *)field : *(const int *)field};
    if (key->choices) {
        const char *name = key->choices;
        for (int skipped = 0; skipped < value.number; skipped++)
            name = strchr(name, '|') + 1;
        snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(name, "|"), name);
    } else {
        snprintf(value.text, sizeof value.text, key->is_time ? "%g" : "%.0f", value.number);
    }
    return value;
}

// ---- Kind and size

static bool read_size(ParMachine *machine, Word size, ParRefusal *refusal) {
    const ParKind *kind = machine->kind;
    bool has_axes = strchr(kind->example, 'x');
    const char *at = size.start;
    machine->rank = par_read_extents(&at, machine->extents);
    if (!size.length)
        return par_refuse(refusal, "%s needs a size, as in %s:%s", kind->name, kind->name,
                          kind->example);
    if (at != size.start + size.length || has_axes != (machine->rank > 1))
        return par_refuse(refusal, "the size of %s is %s, as in %s:%s, not '%.*s'", kind->name,
                          has_axes ? "two or three extents" : "a number of nodes", kind->name,
                          kind->example, SHOWN(size));
    double nodes = 1;
    for (int axis = 0; axis < machine->rank; axis++)
        nodes *= machine->extents[axis];
    if (nodes < 1 || nodes > PAR_MOST_NODES)
        return par_refuse(refusal, "the size of a machine is from 1 to %d nodes, not %.*s",
                          PAR_MOST_NODES, SHOWN(size));
    machine->nodes = (int)nodes;
    return true;
}

static bool refuse_kind(Word name, ParRefusal *refusal) {
    par_refuse(refusal, "unknown kind of machine '%.*s'; the kinds and presets are:", SHOWN(name));
    for (size_t k = 0; k < PAR_COUNT_OF(kinds); k++)
        append_name(refusal, kinds[k]->name);
    for (size_t k = 0; k < PAR_COUNT_OF(presets); k++)
        append_name(refusal, presets[k].name);
    return false;
}

bool par_spec_parse(ParMachine *machine, const char *spec, ParRefusal *refusal) {
    Word name = word_before(spec, ":,");
    Word size = {spec, 0};
    const char *preset_keys = NULL;
    for (size_t k = 0; k < PAR_COUNT_OF(kinds); k++)
        if (is_word(name, kinds[k]->name))
            machine->kind = kinds[k];
    for (size_t k = 0; k < PAR_COUNT_OF(presets); k++)
        if (is_word(name, presets[k].name)) {
            machine->kind = presets[k].kind;
            machine->preset = presets[k].name;
            size = word_before(presets[k].size, "");
            preset_keys = presets[k].keys;
        }
    if (!machine->kind)
        return refuse_kind(name, refusal);
    if (spec[name.length] == ':')
        size = word_before(spec + name.length + 1, ",");
    return read_size(machine, size, refusal) && read_keys(machine, DEFAULTS, refusal) &&
           read_keys(machine, machine->kind->defaults, refusal) &&
           read_keys(machine, preset_keys, refusal) &&
           read_keys(machine, strchr(spec, ','), refusal);
}
