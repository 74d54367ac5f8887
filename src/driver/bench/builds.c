// Compiles each different program once. Only the executables are kept, since the time that a run
// takes to start grows with the memory of the process that starts it.
#include "driver/bench/bench.h"
#include "driver/bench/progress.h"
#include "lexer/notation.h"

#include <string.h>
#include <unistd.h>

Options options_for_case(const Bench *bench, const Case *one) {
    Options options = bench->compilation->options;
    options.file = one->side->file;
    options.keep_barriers = one->side->keep_barriers;
    options.unchecked = one->side->unchecked;
    options.target = one->platform->target;
    options.threads = one->platform->threads;
    options.ranks = one->platform->ranks;
    for (size_t k = 0; k < one->values.count; k++)
        if (one->values.items[k])
            PUSH(bench->arena, &options.sema.overrides,
                 (Override){.name = bench->sweeps.items[k].name, .value = one->values.items[k]});
    return options;
}

static Compilation start_compilation(const Bench *bench, Options options) {
    Arena *arena = arena_create();
    const Source *source = bench->parts.count ? source_read(arena, options.file) : NULL;
    if (source && source_notation(source) != NOTATION_MODULA)
        options.more_files = bench->parts;
    options.sema.library_folder = bench->compilation->installation.stdlib;
    return (Compilation){
        arena, options, bench->compilation->installation, {.arena = arena}, .stage = STAGE_AST};
}

static Program *check_silently(Compilation *c) {
    return check_program(&(Diagnostics){.arena = c->arena}, c->source, &c->options.sema);
}

bool lacks_constant(const Bench *bench, const char *file, const char *name) {
    Options options = bench->compilation->options;
    options.file = file;
    PUSH(bench->arena, &options.sema.overrides, (Override){.name = name, .value = "1"});
    Compilation c = start_compilation(bench, options);
    if (access(file, R_OK) == 0 && !read_sources(&c))
        check_silently(&c);
    const char *problem = c.options.sema.overrides.items[0].problem;
    bool lacks = problem && strstr(problem, "has no top-level constant");
    arena_destroy(c.arena);
    return lacks;
}

static bool was_read(const Bench *bench, const char *path) {
    FOR_EACH (known, bench->sources)
        if (strcmp(*known, path) == 0)
            return true;
    return false;
}

// A program's warnings are shown at its first build only.
static Status check_case(Bench *bench, Compilation *c) {
    Status status = read_sources(c);
    if (!status && was_read(bench, c->options.file))
        c->program = check_silently(c);
    if (!status && !c->program)
        status = check_sources(c);
    if (!status)
        FOR_EACH (source, c->program->sources)
            if (!was_read(bench, (*source)->path))
                PUSH(bench->arena, &bench->sources,
                     arena_format(bench->arena, "%s", (*source)->path));
    return status;
}

static Status build_case(Bench *bench, Case *one, size_t number) {
    Compilation c = start_compilation(bench, options_for_case(bench, one));
    clear_progress();
    Status status = check_case(bench, &c);
    if (!status) {
        show_progress(number, bench->cases.count, "compiling", case_name(bench, one));
        status = compile(&c, &one->executable);
        one->executable.bytes = (Bytes){0};
    }
    arena_destroy(c.arena);
    return status;
}

static bool have_one_executable(const Case *a, const Case *b) {
    return a->side == b->side && a->platform->target == b->platform->target &&
           have_same_constants(a, b);
}

Status build_cases(Bench *bench) {
    Status status = STATUS_SUCCESS;
    for (size_t k = 0; k < bench->cases.count && !status; k++) {
        Case *one = &bench->cases.items[k];
        const Case *first = bench->cases.items;
        while (!have_one_executable(first, one))
            first++;
        if (first != one)
            one->executable = first->executable;
        else if (!one->side->command.count)
            status = build_case(bench, one, k);
    }
    clear_progress();
    return status;
}
