#include "sema/hints.h"

#include "parser/parser.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// These bound the time that a hint takes.
enum { LONGEST_COMPARED = 48, MOST_COMPARED = 4000 };

// The search for the known name that is nearest to an unknown one.
typedef struct {
    const char *wanted, *best;
    size_t distance, compared;
} Guess;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// How many letters must be added, dropped, changed or swapped, whatever their case.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows >= LONGEST_COMPARED || columns >= LONGEST_COMPARED)
        return SIZE_MAX;
    size_t cost[LONGEST_COMPARED][LONGEST_COMPARED];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            bool differ = toupper((unsigned char)a[i - 1]) != toupper((unsigned char)b[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

static Guess guess_for(const char *wanted) {
    return (Guess){.wanted = wanted, .distance = least(strlen(wanted) / 3, 2) + 1};
}

static void consider(Guess *guess, const char *known) {
    size_t distance = edit_distance(guess->wanted, known);
    guess->compared++;
    if (distance < guess->distance) {
        guess->best = known;
        guess->distance = distance;
    }
}

static void consider_fields(Guess *guess, const Type *record) {
    for (size_t k = 0; k < record->record.fields.count && guess->compared < MOST_COMPARED; k++)
        consider(guess, record->record.fields.items[k]->name);
}

static void consider_scope(Guess *guess, const Scope *scope) {
    if (scope->record)
        consider_fields(guess, scope->record->type);
    for (size_t k = 0; k < scope->symbols.count && guess->compared < MOST_COMPARED; k++)
        if (scope->symbols.items[k]->kind != SYMBOL_INVALID)
            consider(guess, scope->symbols.items[k]->name.text);
}

static void offer(Checker *c, Guess guess) {
    if (guess.best)
        report_hint(c->diagnostics, "did you mean '%s'?", guess.best);
}

// ---- The standard library

static void read_library(Checker *c) {
    const char *folder = c->options->library_folder;
    struct dirent **entries;
    int count =
        c->library_definitions.count || !folder ? -1 : scandir(folder, &entries, NULL, alphasort);
    for (int k = 0; k < count; k++) {
        const Source *source =
            source_read(c->arena, arena_format(c->arena, "%s/%s", folder, entries[k]->d_name));
        Diagnostics ignored = {.arena = c->arena};
        AstModules modules = source ? parse_source(&ignored, &c->names, source) : (AstModules){0};
        if (modules.count > 0 && modules.items[0]->kind == AST_DEFINITION)
            PUSH(c->arena, &c->library_definitions, modules.items[0]);
        free(entries[k]);
    }
    if (count >= 0)
        free(entries);
}

static bool defines(const AstModule *module, const char *name) {
    FOR_EACH (decl, module->block.decls)
        FOR_EACH (declared, (*decl)->names)
            if (declared->text == name)
                return true;
    return false;
}

// Several modules of the library may have a name; the classic ones are offered first.
static bool is_classic(const char *module) {
    static const char *const modules[] = {"InOut",   "RealInOut", "MathLib0",
                                          "Storage", "Strings",   "Bits"};
    for (size_t k = 0; k < COUNT_OF(modules); k++)
        if (strcmp(module, modules[k]) == 0)
            return true;
    return false;
}

// The module from which a name can be imported. One that is in use already is the likeliest.
static const char *module_defining(Checker *c, const char *name) {
    const Symbol *system = map_get(&c->built_in_modules, intern(c->arena, &c->names, "SYSTEM", 6));
    if (scope_own(system->exports, name))
        return system->name.text;
    FOR_EACH (unit, c->at.scope->unit->imports)
        if ((*unit)->definition && defines((*unit)->definition, name))
            return (*unit)->module->name;
    read_library(c);
    const char *found = NULL;
    FOR_EACH (module, c->library_definitions)
        if (defines(*module, name) &&
            (!found || (is_classic((*module)->name.text) && !is_classic(found))))
            found = (*module)->name.text;
    return found;
}

static bool is_module(Checker *c, const char *name) {
    read_library(c);
    FOR_EACH (module, c->library_definitions)
        if ((*module)->name.text == name)
            return true;
    FOR_EACH (unit, c->at.scope->unit->imports)
        if ((*unit)->module->name == name)
            return true;
    return map_get(&c->built_in_modules, name);
}

static bool is_beyond_wall(Checker *c, const char *name) {
    for (const Scope *scope = c->at.scope; scope; scope = scope->outer)
        if (scope->beyond_wall)
            return scope_find(c, scope->beyond_wall, name);
    return false;
}

// ---- The hints

void hint_at_undeclared(Checker *c, const char *name) {
    if (c->diagnostics->dropped_latest)
        return;
    Guess guess = guess_for(name);
    for (const Scope *scope = c->at.scope; scope; scope = scope->outer)
        consider_scope(&guess, scope);
    const char *module = guess.distance == 0 ? NULL : module_defining(c, name);
    if (is_beyond_wall(c, name))
        report_hint(c->diagnostics, "a local module sees only what it imports: add IMPORT %s;",
                    name);
    else if (module)
        report_hint(c->diagnostics, "add FROM %s IMPORT %s;", module, name);
    else if (is_module(c, name))
        report_hint(c->diagnostics, "add IMPORT %s;", name);
    else
        offer(c, guess);
}

void hint_at_export(Checker *c, const Scope *exports, const char *name) {
    if (c->diagnostics->dropped_latest)
        return;
    Guess guess = guess_for(name);
    consider_scope(&guess, exports);
    const char *module = guess.distance == 0 ? NULL : module_defining(c, name);
    if (module)
        report_hint(c->diagnostics, "the module %s does", module);
    else
        offer(c, guess);
}

void hint_at_field(Checker *c, const Type *record, const char *name) {
    if (c->diagnostics->dropped_latest)
        return;
    Guess guess = guess_for(name);
    consider_fields(&guess, record);
    offer(c, guess);
}

void hint_at_nearest(Checker *c, NameList known, const char *name) {
    Guess guess = guess_for(name);
    FOR_EACH (other, known)
        consider(&guess, other->text);
    offer(c, guess);
}

void hint_at_module(Checker *c, const char *name) {
    if (c->diagnostics->dropped_latest)
        return;
    Guess guess = guess_for(name);
    read_library(c);
    consider(&guess, "SYSTEM");
    FOR_EACH (module, c->library_definitions)
        consider(&guess, (*module)->name.text);
    if (guess.best)
        offer(c, guess);
    else
        report_hint(c->diagnostics,
                    "it is looked for as %s.par, or %s.def with %s.mod: beside this file, in the "
                    "-I folders and in the standard library",
                    name, name, name);
}
