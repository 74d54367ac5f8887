#include "interp/linker.h"

#include "base/diagnostics.h"
#include "interp/message.h"
#include "interp/variables.h"
#include "ir/walk.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

static const char LIBRARY_PREFIX[] = "par_lib_"; // of the primitives that are linked into parc
enum { HIGHEST_LIBRARY_VERSION = 20 };

typedef struct Linker {
    const Group *serial;
    VEC(void *) libraries;
    Map functions; // Proc to its address
    Map seen;      // procedures and C variables
    VEC(const Proc *) to_search;
    Diagnostics diagnostics;
} Linker;

static void *open_library(const Machine *machine, const char *name) {
    Arena *arena = machine->arena;
    void *library = NULL;
    FOR_EACH (folder, machine->options->library_folders)
        if (!library)
            library = dlopen(arena_format(arena, "%s/lib%s.so", *folder, name), RTLD_LAZY);
    if (!library)
        library = dlopen(arena_format(arena, "lib%s.so", name), RTLD_LAZY);
    // A file such as libm.so is a script for the C linker, which leads to a numbered one.
    for (int version = HIGHEST_LIBRARY_VERSION; version >= 0 && !library; version--)
        library = dlopen(arena_format(arena, "lib%s.so.%d", name, version), RTLD_LAZY);
    return library;
}

static void open_libraries(Machine *machine) {
    Linker *linker = machine->linker;
    FOR_EACH (name, machine->options->libraries) {
        void *library = open_library(machine, *name);
        if (!library) {
            fprintf(stderr, "parc: cannot load the shared library lib%s.so, which -l %s asks for\n",
                    *name, *name);
            machine_stop(machine, STATUS_USAGE);
        }
        PUSH(machine->arena, &linker->libraries, library);
    }
    PUSH(machine->arena, &linker->libraries, dlopen(LIBC_SO, RTLD_LAZY));
    PUSH(machine->arena, &linker->libraries, dlopen(LIBM_SO, RTLD_LAZY));
}

// Only what a compiled program would be linked with counts, and not the rest of parc.
static void *find_symbol(Linker *linker, const char *name, const Module *module, Span span) {
    void *address = NULL;
    if (strncmp(name, LIBRARY_PREFIX, strlen(LIBRARY_PREFIX)) == 0)
        address = dlsym(RTLD_DEFAULT, name);
    FOR_EACH (library, linker->libraries)
        if (!address)
            address = dlsym(*library, name);
    if (!address) {
        report_error(&linker->diagnostics, span, "unknown C symbol %s, which module %s declares",
                     name, module->name);
        report_hint(&linker->diagnostics, "name the library that defines it with -l");
    }
    return address;
}

static bool is_new(Linker *linker, const void *key) {
    if (map_get(&linker->seen, key))
        return false;
    map_put(linker->diagnostics.arena, &linker->seen, key, key);
    return true;
}

static bool resolve_use(Expr *expr, void *context) {
    Linker *linker = context;
    Arena *arena = linker->diagnostics.arena;
    if (expr->kind == EXPR_PROC && is_new(linker, expr->proc)) {
        const Proc *proc = expr->proc;
        if (!proc->foreign)
            PUSH(arena, &linker->to_search, proc);
        else if (strcmp(proc->name, "par_write") != 0)
            map_put(arena, &linker->functions, proc,
                    find_symbol(linker, proc->name, proc->module, proc->span));
    }
    if (expr->kind == EXPR_VAR && variable_is_foreign(expr->var) && is_new(linker, expr->var)) {
        const Var *var = expr->var;
        void *address = find_symbol(linker, var->name, var->module, var->span);
        // If parc itself uses the variable, as it does stdout, the live copy is parc's.
        void *copy = dlsym(RTLD_DEFAULT, var->name);
        if (address)
            variable_add_global(linker->serial, var, copy ? copy : address);
    }
    return false;
}

void linker_resolve(const Group *serial) {
    Machine *machine = serial->machine;
    Linker *linker = machine->linker =
        NEW(machine->arena, Linker, .serial = serial, .diagnostics = {.arena = machine->arena});
    open_libraries(machine);
    Search search = {.expr = resolve_use, .context = linker};
    PUSH(machine->arena, &linker->to_search, machine->program->main);
    for (size_t k = 0; k < linker->to_search.count; k++)
        search_body(&search, linker->to_search.items[k]->body);
    if (linker->diagnostics.errors > 0) {
        diagnostics_print(&linker->diagnostics, stderr, machine->options->in_colour);
        machine_stop(machine, STATUS_REJECTED);
    }
}

void *linker_function(const Machine *machine, const Proc *proc) {
    return map_get(&machine->linker->functions, proc);
}
