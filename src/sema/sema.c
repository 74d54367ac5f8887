#include "sema/sema.h"

#include "parser/parser.h"
#include "sema/builtins.h"
#include "sema/files.h"
#include "sema/modules.h"
#include "sema/overrides.h"
#include "sema/parallel.h"

// NULL if the file is no program at all.
static Checker *run_checker(Diagnostics *diagnostics, const Source *source, SemaOptions *options,
                            NetHints *hints) {
    Arena *arena = diagnostics->arena;
    Checker *c = NEW(arena, Checker, .arena = arena, .diagnostics = diagnostics, .options = options,
                     .program = NEW(arena, Program, .arena = arena));
    c->nets = nets_new(diagnostics, c->program, hints);
    Unit *first = load_first_unit(c, source);
    if (!first)
        return NULL;
    predeclare(c);
    prepare_overrides(c);
    check_units(c, first);
    check_parallel_rules(c);
    c->program->name = first->module->name;
    c->program->globals = c->globals.fixed;
    return c;
}

Program *check_program(Diagnostics *diagnostics, const Source *source, SemaOptions *options) {
    Diagnostics before = *diagnostics;
    NetHints hints = {0};
    Checker *c;
    while ((c = run_checker(diagnostics, source, options, &hints)) && !nets_finish(c->nets))
        *diagnostics = before;
    if (!c)
        return NULL;

    // An error may have hidden the constant that an override names.
    if (diagnostics->errors > 0) {
        FOR_EACH (override, options->overrides)
            override->problem = NULL;
        return NULL;
    }
    return overrides_have_problem(c) ? NULL : c->program;
}

bool print_syntax_tree(Diagnostics *diagnostics, const Source *source, FILE *out) {
    AstModules modules = parse_source(diagnostics, &(Names){0}, source);
    if (diagnostics->errors > 0)
        return false;
    FOR_EACH (module, modules)
        ast_print(*module, out);
    return true;
}
