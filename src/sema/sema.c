#include "sema/sema.h"

#include "lexer/notation.h"
#include "parser/fortran_parser.h"
#include "parser/parser.h"
#include "sema/builtins.h"
#include "sema/files.h"
#include "sema/fortran/fortran.h"
#include "sema/modules.h"
#include "sema/overrides.h"
#include "sema/parallel.h"

static bool check_modula(Checker *c, const Source *source) {
    Unit *first = load_first_unit(c, source);
    if (!first)
        return false;
    check_units(c, first);
    c->program->name = first->module->name;
    return true;
}

static bool check_fortran(Checker *c, const Source *source) {
    Sources files = {0};
    PUSH(c->arena, &files, source);
    FOR_EACH (file, c->options->more_files)
        PUSH(c->arena, &files, *file);
    return translate_fortran(c, files);
}

// NULL if the file is no program at all.
static Checker *run_checker(Diagnostics *diagnostics, const Source *source, SemaOptions *options,
                            NetHints *hints) {
    Arena *arena = diagnostics->arena;
    Checker *c = NEW(arena, Checker, .arena = arena, .diagnostics = diagnostics, .options = options,
                     .program = NEW(arena, Program, .arena = arena));
    if (options->mentions)
        *options->mentions = (Mentions){.checker = c};
    c->nets = nets_new(diagnostics, c->program, hints);
    predeclare(c);
    prepare_overrides(c);
    if (!(source_notation(source) == NOTATION_MODULA ? check_modula : check_fortran)(c, source))
        return NULL;
    check_parallel_rules(c);
    c->program->globals = c->globals.fixed;
    return c;
}

Program *check_program(Diagnostics *diagnostics, const Source *source, SemaOptions *options) {
    Diagnostics before = *diagnostics;
    NetHints hints = {0};
    Checker *c;
    while ((c = run_checker(diagnostics, source, options, &hints)) && !nets_finish(c->nets))
        *diagnostics = before;

    // An error may have hidden the constant that an override names.
    if (!c || diagnostics->errors > 0) {
        FOR_EACH (override, options->overrides)
            override->problem = NULL;
        return NULL;
    }
    return overrides_have_problem(c) ? NULL : c->program;
}

bool print_syntax_tree(Diagnostics *diagnostics, const Source *source, FILE *out) {
    AstModules modules = {0};
    AstUnits units = {0};
    if (source_notation(source) == NOTATION_MODULA)
        modules = parse_source(diagnostics, &(Names){0}, source);
    else
        parse_fortran(diagnostics, &(Names){0}, source, &(Sources){0}, &units);
    if (diagnostics->errors > 0)
        return false;
    FOR_EACH (module, modules)
        ast_print(*module, out);
    FOR_EACH (unit, units)
        ast_print_unit(*unit, out);
    return true;
}
