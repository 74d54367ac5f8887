#include "sema/files.h"

#include "parser/parser.h"
#include "sema/hints.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// ---- Paths

// With its slash, or empty.
static const char *folder_of(Checker *c, const char *path) {
    const char *slash = strrchr(path, '/');
    return arena_string(c->arena, path, slash ? (size_t)(slash + 1 - path) : 0);
}

static const char *as_folder(Checker *c, const char *path) {
    size_t length = strlen(path);
    return length == 0 || path[length - 1] == '/' ? path : arena_format(c->arena, "%s/", path);
}

// Interned, so that two paths to one file give one key.
static const char *identity_of(Checker *c, const char *path) {
    char resolved[PATH_MAX];
    const char *text = realpath(path, resolved) ? resolved : path;
    return intern(c->arena, &c->names, text, strlen(text));
}

static const Source *unsaved_text(Checker *c, const char *path) {
    FOR_EACH (source, c->options->unsaved)
        if (identity_of(c, (*source)->path) == identity_of(c, path))
            return *source;
    return NULL;
}

typedef struct {
    const char *spellings[2];
} Extension;

static const Extension PAR = {{"par", "PAR"}}, DEF = {{"def", "DEF"}}, MOD = {{"mod", "MOD"}};

static const char *existing_file(Checker *c, const char *folder, const char *name,
                                 Extension extension) {
    for (size_t k = 0; k < COUNT_OF(extension.spellings); k++) {
        const char *path = arena_format(c->arena, "%s%s.%s", folder, name, extension.spellings[k]);
        struct stat status;
        if (unsaved_text(c, path) || (stat(path, &status) == 0 && S_ISREG(status.st_mode)))
            return path;
    }
    return NULL;
}

// ---- Files

static Source *read_source(Checker *c, const char *path) {
    const Source *unsaved = unsaved_text(c, path);
    return unsaved ? arena_copy(c->arena, unsaved, sizeof *unsaved) : source_read(c->arena, path);
}

static AstModules read_modules(Checker *c, const char *path, Span wanted_at) {
    Source *source = read_source(c, path);
    if (!source) {
        report_error(c->diagnostics, wanted_at, "cannot read %s: %s", path, strerror(errno));
        return (AstModules){0};
    }
    const char *library = c->options->library_folder;
    source->in_library =
        library && identity_of(c, arena_format(c->arena, "%s.", folder_of(c, path))) ==
                       identity_of(c, library);
    PUSH(c->arena, &c->program->sources, source);
    return parse_source(c->diagnostics, &c->names, source);
}

static bool is_part(Checker *c, const AstModule *module, AstModuleKind kind, const char *name) {
    if (module->kind == kind && module->name.text == name)
        return true;
    report_error(c->diagnostics, module->name.span, "expected %s MODULE %s here",
                 kind == AST_DEFINITION ? "DEFINITION" : "IMPLEMENTATION", name);
    return false;
}

static const AstModule *read_part(Checker *c, const char *path, AstModuleKind kind, Name name) {
    AstModules modules = read_modules(c, path, name.span);
    if (modules.count > 1)
        return ERROR(c, modules.items[1]->name.span, "this file may hold one module only");
    return modules.count && is_part(c, modules.items[0], kind, name.text) ? modules.items[0] : NULL;
}

static bool needs_implementation(const AstModule *definition) {
    FOR_EACH (decl, definition->block.decls)
        if ((*decl)->kind == AST_PROC || ((*decl)->kind == AST_TYPE && !(*decl)->type))
            return !definition->language.text;
    return false;
}

static const AstModule *find_implementation(Checker *c, const AstModule *definition) {
    Name name = definition->name;
    const char *path = existing_file(c, folder_of(c, name.span.source->path), name.text, MOD);
    if (path && !definition->language.text)
        return read_part(c, path, AST_IMPLEMENTATION, name);
    if (needs_implementation(definition)) {
        report_error(c->diagnostics, name.span, "the module %s has no implementation", name.text);
        report_hint(c->diagnostics,
                    "write IMPLEMENTATION MODULE %s in %s.mod, or after the "
                    "definition in %s.par",
                    name.text, name.text, name.text);
    }
    return NULL;
}

// ---- Units

static Unit *unit_new(Checker *c, const char *name, const char *path) {
    Unit *unit = NEW(c->arena, Unit, .module = NEW(c->arena, Module, .name = name));
    map_put(c->arena, &c->unit_of_path, identity_of(c, path), unit);
    PUSH(c->arena, &c->units, unit);
    return unit;
}

static void set_definition(Unit *unit, const AstModule *definition) {
    unit->definition = definition;
    unit->module->in_library = definition->name.span.source->in_library;
    unit->module->is_foreign = definition->language.text != NULL;
}

static void set_parts(Checker *c, Unit *unit, AstModules modules) {
    const char *name = unit->module->name;
    if (modules.count == 0 || !is_part(c, modules.items[0], AST_DEFINITION, name))
        return;
    set_definition(unit, modules.items[0]);
    if (modules.count == 1)
        unit->implementation = find_implementation(c, unit->definition);
    else if (unit->module->is_foreign)
        report_error(c->diagnostics, modules.items[1]->name.span,
                     "a module of C functions has no implementation");
    else if (is_part(c, modules.items[1], AST_IMPLEMENTATION, name))
        unit->implementation = modules.items[1];
}

// A program that happens to have the module's name does not hide the module.
static bool holds_program(Checker *c, const char *path) {
    const Source *source = read_source(c, path);
    return source && !memmem(source->text, source->length, "DEFINITION", strlen("DEFINITION"));
}

static const char *find_in(Checker *c, const char *folder, const char *name) {
    const char *path = existing_file(c, folder, name, PAR);
    const Unit *known = path ? map_get(&c->unit_of_path, identity_of(c, path)) : NULL;
    bool is_program =
        known ? known == c->units.items[0] && !known->definition : path && holds_program(c, path);
    return path && !is_program ? path : existing_file(c, folder, name, DEF);
}

static const char *find_definition(Checker *c, Name name) {
    const char *path = find_in(c, folder_of(c, name.span.source->path), name.text);
    FOR_EACH (folder, c->options->include_folders)
        path = path ? path : find_in(c, as_folder(c, *folder), name.text);
    if (!path && c->options->library_folder)
        path = find_in(c, as_folder(c, c->options->library_folder), name.text);
    if (path)
        return path;
    if (name.text == c->units.items[0]->module->name && !c->units.items[0]->definition)
        return ERROR(c, name.span, "%s is the program module, which cannot be imported", name.text);
    if (c->at.scope->beyond_wall)
        return ERROR(c, name.span, "'%s' is not declared around this local module", name.text);
    report_error(c->diagnostics, name.span, "cannot find the module %s", name.text);
    hint_at_module(c, name.text);
    return NULL;
}

Unit *load_unit(Checker *c, Name name) {
    const char *path = find_definition(c, name);
    if (!path)
        return NULL;
    Unit *unit = map_get(&c->unit_of_path, identity_of(c, path));
    if (!unit) {
        unit = unit_new(c, name.text, path);
        set_parts(c, unit, read_modules(c, path, name.span));
    }
    return unit;
}

static Unit *first_unit_from_implementation(Checker *c, const AstModule *implementation) {
    Name name = implementation->name;
    const char *path = existing_file(c, folder_of(c, name.span.source->path), name.text, DEF);
    if (!path)
        return ERROR(c, name.span, "cannot find the definition of this module, %s.def", name.text);
    const AstModule *definition = read_part(c, path, AST_DEFINITION, name);
    if (!definition)
        return NULL;
    Unit *unit = unit_new(c, name.text, path);
    set_definition(unit, definition);
    unit->implementation = implementation;
    return unit;
}

Unit *load_first_unit(Checker *c, const Source *source) {
    PUSH(c->arena, &c->program->sources, source);
    AstModules modules = parse_source(c->diagnostics, &c->names, source);
    if (modules.count == 0)
        return NULL;
    const AstModule *first = modules.items[0];
    if (first->kind != AST_PROGRAM && !c->options->accepts_module) {
        report_error(c->diagnostics, first->name.span, "%s is a module to import, not a program",
                     first->name.text);
        return HINT(c, "name the file of the program that imports it; 'parc check' takes any file");
    }
    if (first->kind != AST_DEFINITION && modules.count > 1)
        return ERROR(c, modules.items[1]->name.span,
                     "a second module needs a file of its own, unless it is the implementation "
                     "that follows its definition");
    if (first->kind == AST_IMPLEMENTATION)
        return first_unit_from_implementation(c, first);
    Unit *unit = unit_new(c, first->name.text, source->path);
    if (first->kind == AST_PROGRAM)
        unit->implementation = first;
    else
        set_parts(c, unit, modules);
    return unit;
}
