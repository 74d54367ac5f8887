// The whole C file: sites, types, declarations, definitions, and main.
#include "codegen/c.h"

#include "codegen/c_printer.h"

// A static name that is also a C symbol in use would capture the references to it.
static void reserve_foreign_symbols(Printer *p) {
    FOR_EACH (proc, p->program->procs)
        if ((*proc)->foreign != FOREIGN_NO)
            c_reserve_name(p, (*proc)->name);
    FOR_EACH (var, p->program->globals)
        if ((*var)->module && (*var)->module->is_foreign)
            c_reserve_name(p, (*var)->name);
}

static void print_section(const Text *text, FILE *out) {
    if (text->count)
        fprintf(out, "%s%s", *text->items == '\n' ? "" : "\n", text->items);
}

void print_c(const Program *program, FILE *out) {
    Printer printer = {.arena = program->arena,
                       .program = program,
                       .function = NEW_ARRAY(program->arena, Function, 1)};
    Printer *p = &printer;
    reserve_foreign_symbols(p);
    c_declare_globals(p);
    FOR_EACH (proc, program->procs)
        c_declare_proc(p, *proc);
    FOR_EACH (proc, program->procs)
        c_define_proc(p, *proc);

    fprintf(out, "// Made by parc.\n#include \"runtime/par.h\"\n");
    print_section(&p->sites, out);
    print_section(&p->types, out);
    print_section(&p->declarations, out);
    fprintf(out, "\nint main(int par_argc, char **par_argv) {\n");
    fprintf(out, "    %s(%s, %s, par_argc, par_argv);\n}\n",
            program->target == TARGET_THREADS ? "par_run" : "par_run_distributed",
            (const char *)map_get(&p->c_names, program->main),
            c_string(p, program->sources.count ? program->sources.items[0]->path : program->name));
    print_section(&p->definitions, out);
}
