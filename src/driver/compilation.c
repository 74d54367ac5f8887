#include "driver/compilation.h"

#include "codegen/c.h"
#include "codegen/par.h"
#include "driver/toolchain.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "lexer/notation.h"
#include "lower/lower.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool wants_colour(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !is_set("NO_COLOR") && terminal &&
           strcmp(terminal, "dumb") != 0;
}

void flush_diagnostics(Compilation *c) {
    diagnostics_print(&c->diagnostics, stderr, wants_colour());
    c->diagnostics = (Diagnostics){.arena = c->arena};
}

static void verify_after(const Program *program, const char *pass) {
    const char *problem = is_set("PARC_VERIFY") ? verify_program(program) : NULL;
    if (problem)
        exit(complain("internal error: the IR is unsound after %s: %s", pass, problem));
}

// ---- The stages

static Status read_file(Arena *arena, const char *path, const Source **source) {
    *source = source_read(arena, path);
    if (*source)
        return STATUS_SUCCESS;
    if (errno == EFBIG)
        return complain("'%s' is larger than the limit of %d MiB", path, SOURCE_SIZE_LIMIT >> 20);
    return complain("cannot read '%s': %s", path, strerror(errno));
}

Status read_sources(Compilation *c) {
    Status status = read_file(c->arena, c->options.file, &c->source);
    FOR_EACH (path, c->options.more_files) {
        const Source *source = c->source;
        if (!status && source_notation(source) != NOTATION_MODULA)
            status = read_file(c->arena, *path, &source);
        if (!status && source_notation(source) == NOTATION_MODULA)
            status = complain("a Modula program takes one file, so '%s' is too much; its modules "
                              "are found by their names",
                              *path);
        PUSH(c->arena, &c->options.sema.more_files, source);
    }
    return status;
}

Status check_sources(Compilation *c) {
    Status status = c->source ? STATUS_SUCCESS : read_sources(c);
    if (status)
        return status;
    SemaOptions *sema = &c->options.sema;
    sema->library_folder = c->installation.stdlib;
    c->program = check_program(&c->diagnostics, c->source, sema);
    status = c->program ? STATUS_SUCCESS : STATUS_REJECTED;
    flush_diagnostics(c);
    FOR_EACH (override, sema->overrides)
        if (override->problem)
            status = complain("-D %s=%s: %s", override->name, override->value, override->problem);
    if (!status)
        verify_after(c->program, "the checker");
    return status;
}

void lower_to_stage(Compilation *c, Stage stage) {
    LowerOptions options = {.keep_barriers = c->options.keep_barriers,
                            .unchecked = c->options.unchecked,
                            .after_pass = verify_after};
    c->program->target = c->options.target;
    if (c->stage < STAGE_ASYNC && stage >= STAGE_ASYNC)
        lower_to_async(c->program, &options, &c->report);
    if (c->stage < STAGE_C && stage >= STAGE_C)
        lower_for_c(c->program, &options, &c->report);
    if (c->stage < stage)
        c->stage = stage;
}

Bytes text_of_stage(Compilation *c, Stage stage) {
    static void (*const printers[])(const Program *, FILE *) = {
        [STAGE_IR] = print_ir, [STAGE_ASYNC] = print_par, [STAGE_C] = print_c};
    lower_to_stage(c, stage);
    Draft draft;
    printers[stage](c->program, draft_open(&draft));
    return draft_close(c->arena, &draft);
}

// The checker has just looked for the modules, so the key holds the files that count today.
static const char *cache_entry_for(const Compilation *c, const Toolchain *toolchain) {
    CacheKey key;
    key_start(&key);
    key_add_file(&key, c->installation.executable);
    key_add_toolchain(&key, toolchain);
    const Options *options = &c->options;
    int switches[] = {options->keep_barriers, options->unchecked, (int)options->target};
    key_add_bytes(&key, switches, sizeof(switches));
    FOR_EACH (override, c->options.sema.overrides) {
        key_add_text(&key, override->name);
        key_add_text(&key, override->value);
    }
    FOR_EACH (source, c->program->sources) {
        key_add_text(&key, (*source)->path);
        key_add_bytes(&key, (*source)->text, (*source)->length);
    }
    return cache_entry(c->arena, &key);
}

Status compile(Compilation *c, Executable *executable) {
    Toolchain toolchain;
    Status status = find_toolchain(c->arena, &c->options, &c->installation, &toolchain);
    if (status)
        return status;
    const char *entry = cache_entry_for(c, &toolchain);
    if (entry && cache_load(c->arena, entry, executable))
        return STATUS_SUCCESS;
    status =
        compile_c(&toolchain, text_of_stage(c, STAGE_C), c->program, &c->diagnostics, executable);
    flush_diagnostics(c);
    if (!status && entry) {
        cache_store(c->arena, entry, executable->bytes);
        cache_load(c->arena, entry, executable); // so that gdb and perf find a file by that name
    }
    return status;
}
