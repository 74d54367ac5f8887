// The parc command. Each subcommand is a stretch of one pipeline:
//
//   source -> check -> interpret
//                   -> lower to async -> lower for threads -> print C -> C compiler -> run
#include "codegen/c.h"
#include "codegen/par.h"
#include "driver/deliver.h"
#include "driver/explain.h"
#include "driver/stack.h"
#include "driver/toolchain.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "lexer/notation.h"
#include "lower/lower.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char VERSION[] = "0.1.0";

typedef struct {
    Arena *arena;
    Options options;
    Installation installation;
    Diagnostics diagnostics;
    const Source *source;
    Program *program;
    Report report;
} Compilation;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool wants_colour(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !is_set("NO_COLOR") && terminal &&
           strcmp(terminal, "dumb") != 0;
}

static void flush_diagnostics(Compilation *c) {
    diagnostics_print(&c->diagnostics, stderr, wants_colour());
    c->diagnostics = (Diagnostics){.arena = c->arena};
}

static void verify_after(const Program *program, const char *pass) {
    const char *problem = is_set("PARC_VERIFY") ? verify_program(program) : NULL;
    if (problem)
        exit(complain("internal error: the IR is unsound after %s: %s", pass, problem));
}

// ---- The stages

static Status check(Compilation *c) {
    SemaOptions *sema = &c->options.sema;
    sema->library_folder = c->installation.stdlib;
    sema->accepts_module = c->options.command == COMMAND_CHECK;
    c->program = check_program(&c->diagnostics, c->source, sema);
    Status status = c->program ? STATUS_SUCCESS : STATUS_REJECTED;
    flush_diagnostics(c);
    FOR_EACH (override, sema->overrides)
        if (override->problem)
            status = complain("-D %s=%s: %s", override->name, override->value, override->problem);
    if (!status)
        verify_after(c->program, "the checker");
    return status;
}

static void lower(Compilation *c, Stage stage) {
    LowerOptions options = {.keep_barriers = c->options.keep_barriers,
                            .unchecked = c->options.unchecked,
                            .after_pass = verify_after};
    if (stage >= STAGE_ASYNC)
        lower_to_async(c->program, &options, &c->report);
    if (stage >= STAGE_C)
        lower_for_threads(c->program, &options, &c->report);
}

static Bytes text_of_stage(Compilation *c, Stage stage) {
    static void (*const printers[])(const Program *, FILE *) = {
        [STAGE_IR] = print_ir, [STAGE_ASYNC] = print_par, [STAGE_C] = print_c};
    lower(c, stage);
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
    bool switches[] = {c->options.keep_barriers, c->options.unchecked};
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

static Status compile(Compilation *c, Executable *executable) {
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

// ---- The commands

static Status run_or_build(Compilation *c) {
    Executable executable;
    Status status = compile(c, &executable);
    if (status)
        return status;
    return c->options.command == COMMAND_RUN
               ? start_program(c->arena, &c->options, &executable)
               : deliver_executable(&c->options, c->program, executable.bytes);
}

static Status emit_syntax_tree(Compilation *c) {
    Draft draft;
    bool is_sound = print_syntax_tree(&c->diagnostics, c->source, draft_open(&draft));
    FOR_EACH (file, c->options.sema.more_files)
        is_sound &= print_syntax_tree(&c->diagnostics, *file, draft.stream);
    Bytes text = draft_close(c->arena, &draft);
    flush_diagnostics(c);
    return is_sound ? deliver_text(c->arena, &c->options, NULL, text) : STATUS_REJECTED;
}

static Status explain(Compilation *c) {
    static void (*const printers[])(const Program *, Report *, FILE *) = {
        [FORMAT_TEXT] = explain_as_text,
        [FORMAT_JSON] = explain_as_json,
        [FORMAT_DOT] = explain_as_dot,
    };
    c->report.counts_sync_points = true;
    lower(c, STAGE_C);
    Draft draft;
    printers[c->options.format](c->program, &c->report, draft_open(&draft));
    return deliver_text(c->arena, &c->options, c->program, draft_close(c->arena, &draft));
}

static int interp(Compilation *c) {
    const Options *given = &c->options;
    Words arguments = program_arguments(c->arena, given);
    InterpOptions options = {.races = given->races,
                             .cost = given->cost,
                             .trace = given->trace,
                             .model = given->model,
                             .argument_count = (int)arguments.count,
                             .arguments = (char **)arguments.items,
                             .in_colour = wants_colour()};
    FOR_EACH (library, given->libraries)
        PUSH(c->arena, &options.libraries, *library);
    FOR_EACH (folder, given->library_folders)
        PUSH(c->arena, &options.library_folders, *folder);
    return interpret(c->program, &options);
}

static Status read_file(Arena *arena, const char *path, const Source **source) {
    *source = source_read(arena, path);
    if (*source)
        return STATUS_SUCCESS;
    if (errno == EFBIG)
        return complain("'%s' is larger than the limit of %d MiB", path, SOURCE_SIZE_LIMIT >> 20);
    return complain("cannot read '%s': %s", path, strerror(errno));
}

static Status read_files(Compilation *c) {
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

static int carry_out(void *compilation) {
    Compilation *c = compilation;
    const Options *options = &c->options;
    Status status = read_files(c);
    if (status)
        return status;
    if (options->stage == STAGE_AST)
        return emit_syntax_tree(c);
    status = check(c);
    if (status)
        return status;
    switch (options->command) {
    case COMMAND_RUN:
    case COMMAND_BUILD: return run_or_build(c);
    case COMMAND_EMIT:
        return deliver_text(c->arena, options, c->program, text_of_stage(c, options->stage));
    case COMMAND_EXPLAIN: return explain(c);
    case COMMAND_INTERP: return interp(c);
    case COMMAND_CHECK:
    case COMMAND_NONE: break;
    }
    return STATUS_SUCCESS;
}

int main(int argc, char **argv) {
    Arena *arena = arena_create();
    Compilation c = {.arena = arena, .diagnostics = {.arena = arena}};
    int status = parse_options(arena, argc, argv, &c.options);
    if (status)
        return status;
    if (c.options.wants_help) {
        print_help(c.options.command, stdout);
    } else if (c.options.wants_version) {
        printf("parc %s\n", VERSION);
    } else {
        signal(SIGXFSZ, SIG_IGN); // a write past the size limit then fails like any other
        status = find_installation(arena, &c.installation);
        size_t stack = c.options.command == COMMAND_INTERP ? INTERP_STACK_SIZE
                                                           : affordable_stack(INTERP_STACK_SIZE);
        if (!status)
            status = call_on_stack(stack, carry_out, &c);
    }
    arena_destroy(arena);
    return status;
}
