#include "driver/toolchain.h"

#include "driver/build_failure.h"
#include "driver/mpirun.h"
#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Sibling calls stay calls, so that endless recursion is reported and does not hang.
static const char COMMON_FLAGS[] =
    "-std=gnu11 -O3 -march=native -fno-math-errno -fno-trapping-math "
    "-fno-optimize-sibling-calls -fno-strict-aliasing -pipe"
    // gcc 12 may address an array from zero, and then drop the store as one through NULL.
    " -fno-delete-null-pointer-checks"
#ifdef __x86_64__
    " -mprefer-vector-width=512"
#endif
    ;
static const char EXACT_FLAGS[] = "-ffp-contract=off";
// Not -ffast-math, which would also do away with infinities and NaNs.
static const char FAST_MATH_FLAGS[] =
    "-ffp-contract=fast -fassociative-math -freciprocal-math -fno-signed-zeros";

static const char TRANSPORT_FLAGS[] = "-std=c11 -D_GNU_SOURCE -O2 -pipe -c";
// From these, the wrappers of Open MPI and MPICH learn which compiler to call.
static const char *const WRAPPED_COMPILER[] = {"OMPI_CC", "MPICH_CC"};

Words words_of(Arena *arena, const char *variable, const char *otherwise) {
    Words words = {0};
    const char *text = getenv(variable);
    append_split(arena, &words, text ? text : "");
    if (words.count == 0)
        append_split(arena, &words, otherwise);
    return words;
}

// CC may name a wrapper itself, as on many clusters.
static Status wrap_for_mpi(Toolchain *toolchain) {
    Arena *arena = toolchain->arena;
    const char *compiler = getenv("CC");
    if (strncmp(basename(toolchain->compiler.items[0]), "mpi", strlen("mpi")) != 0) {
        for (size_t k = 0; compiler && *compiler && k < COUNT_OF(WRAPPED_COMPILER); k++)
            setenv(WRAPPED_COMPILER[k], compiler, false);
        toolchain->compiler = words_of(arena, "MPICC", "mpicc");
    }
    if (!find_in_path(arena, toolchain->compiler.items[0]))
        return complain_of_no_mpi(toolchain->compiler.items[0], "is not found", "MPICC");
    glob_t found;
    if (glob(arena_format(arena, "%s/*.c", toolchain->installation->mpi), 0, NULL, &found) != 0)
        return complain("the installation lacks the sources in %s", toolchain->installation->mpi);
    for (size_t k = 0; k < found.gl_pathc; k++)
        PUSH(arena, &toolchain->transport, arena_format(arena, "%s", found.gl_pathv[k]));
    globfree(&found);
    return STATUS_SUCCESS;
}

Status find_toolchain(Arena *arena, const Options *options, const Installation *installation,
                      Toolchain *toolchain) {
    Words compiler = words_of(arena, "CC", "cc");
    if (!find_in_path(arena, compiler.items[0]))
        return complain("the C compiler '%s' is not found. Install gcc, or name another in CC; "
                        "'parc interp' needs none",
                        compiler.items[0]);
    *toolchain = (Toolchain){arena, options, installation, compiler,
                             .user_flags = words_of(arena, "CFLAGS", "")};
    return options->target == TARGET_MPI ? wrap_for_mpi(toolchain) : STATUS_SUCCESS;
}

static void append(Arena *arena, Words *words, Words more) {
    FOR_EACH (word, more)
        PUSH(arena, words, *word);
}

static void append_libraries(const Toolchain *toolchain, Words *words) {
    Arena *arena = toolchain->arena;
    FOR_EACH (folder, toolchain->options->library_folders) {
        char path[PATH_MAX];
        if (!realpath(*folder, path))
            continue;
        PUSH(arena, words, arena_format(arena, "-L%s", path));
        PUSH(arena, words, "-Xlinker"); // unlike -Wl, it does not split at commas
        PUSH(arena, words, arena_format(arena, "-rpath=%s", path));
    }
    FOR_EACH (library, toolchain->options->libraries)
        PUSH(arena, words, arena_format(arena, "-l%s", *library));
    append_split(arena, words, "-lm -pthread");
}

Words compiler_flags(Arena *arena, const Options *options) {
    Words words = {0};
    append_split(arena, &words, COMMON_FLAGS);
    append_split(arena, &words, options->fast_math ? FAST_MATH_FLAGS : EXACT_FLAGS);
    return words;
}

static Words command_line(const Toolchain *toolchain, const char *source, Words objects,
                          const char *output) {
    Arena *arena = toolchain->arena;
    Words words = {0};
    append(arena, &words, toolchain->compiler);
    append(arena, &words, compiler_flags(arena, toolchain->options));
    if (toolchain->options->target != TARGET_THREADS) // code and globals have one address
        append_split(arena, &words, "-fno-pie -no-pie");
    PUSH(arena, &words, arena_format(arena, "-I%s", toolchain->installation->headers));
    PUSH(arena, &words, "-o");
    PUSH(arena, &words, output);
    PUSH(arena, &words, source);
    append(arena, &words, objects); // before the runtime, whose transport they replace
    PUSH(arena, &words, toolchain->installation->runtime);
    append_libraries(toolchain, &words);
    append(arena, &words, toolchain->user_flags);
    return words;
}

// The files that each -l might find outside the system's folders.
static void key_add_libraries(CacheKey *key, Arena *arena, Words command) {
    Words folders = {0};
    const char *listed = getenv("LIBRARY_PATH");
    for (char *rest = listed ? arena_format(arena, "%s", listed) : NULL; rest;)
        PUSH(arena, &folders, strsep(&rest, ":"));
    PUSH(arena, &folders, "/usr/local/lib");
    FOR_EACH (word, command)
        if (strncmp(*word, "-L", 2) == 0)
            PUSH(arena, &folders, *word + 2);
    FOR_EACH (word, command)
        if (strncmp(*word, "-l", 2) == 0)
            FOR_EACH (folder, folders) {
                key_add_file(key, arena_format(arena, "%s/lib%s.a", *folder, *word + 2));
                key_add_file(key, arena_format(arena, "%s/lib%s.so", *folder, *word + 2));
            }
}

static void key_add_command(CacheKey *key, const Toolchain *toolchain, Words command) {
    FOR_EACH (word, command) {
        key_add_text(key, *word);
        key_add_file(key, *word); // the runtime, and C files or objects in CFLAGS
    }
    FOR_EACH (word, toolchain->compiler) { // all of "ccache gcc"
        const char *path = find_in_path(toolchain->arena, *word);
        key_add_file(key, path ? path : "");
    }
    for (size_t k = 0; k < COUNT_OF(WRAPPED_COMPILER); k++)
        key_add_text(key, getenv(WRAPPED_COMPILER[k]));
}

void key_add_toolchain(CacheKey *key, const Toolchain *toolchain) {
    Words command = command_line(toolchain, "", toolchain->transport, "");
    key_add_command(key, toolchain, command);
    key_add_libraries(key, toolchain->arena, command);
    key_add_processor(key);
}

// A folder for one compilation. Interrupts wait until it has been removed.
typedef struct {
    const Toolchain *toolchain;
    const char *folder, *source, *output;
    Words objects;
    HeldInterrupts interrupts;
} Workshop;

// The objects of the MPI transport are the same for all programs, so the cache keeps them.
static bool make_transport_object(const Workshop *workshop, const char *source, const char *object,
                                  FailedBuild *attempt) {
    const Toolchain *toolchain = workshop->toolchain;
    Arena *arena = toolchain->arena;
    *attempt = (FailedBuild){.text = {"", 0}};
    Words *command = &attempt->command;
    append(arena, command, toolchain->compiler);
    append_split(arena, command, TRANSPORT_FLAGS);
    PUSH(arena, command, arena_format(arena, "-I%s", toolchain->installation->headers));
    PUSH(arena, command, source);
    CacheKey key;
    key_start(&key);
    key_add_command(&key, toolchain, *command);
    key_add_file(&key, toolchain->installation->runtime); // which stands for its headers
    const char *entry = cache_entry(arena, &key);

    Executable made;
    if (entry && cache_load(arena, entry, &made)) {
        close(made.descriptor);
        if (replace_file(arena, object, made.bytes, S_IRUSR | S_IWUSR))
            return true;
    }
    PUSH(arena, command, "-o");
    PUSH(arena, command, object);
    if (!run_tool(arena, *command, workshop->folder, &workshop->interrupts, &attempt->messages))
        return false;
    made.descriptor = open(object, O_RDONLY | O_CLOEXEC);
    if (entry && read_whole_file(arena, made.descriptor, &made.bytes))
        cache_store(arena, entry, made.bytes);
    close(made.descriptor);
    return true;
}

static Status make_transport(Workshop *workshop, const Program *program, Diagnostics *diagnostics) {
    Arena *arena = workshop->toolchain->arena;
    FOR_EACH (source, workshop->toolchain->transport) {
        const char *object = arena_format(arena, "%s/%s.o", workshop->folder, basename(*source));
        PUSH(arena, &workshop->objects, object);
        FailedBuild attempt;
        if (make_transport_object(workshop, *source, object, &attempt))
            continue;
        if (is_interrupted(&workshop->interrupts))
            return STATUS_USAGE;
        Status status = report_known_failure(&attempt, program, diagnostics);
        return status ? status : report_broken_mpi(arena, &attempt);
    }
    return STATUS_SUCCESS;
}

static bool try_compiling(const Workshop *workshop, Bytes text, FailedBuild *attempt) {
    Arena *arena = workshop->toolchain->arena;
    attempt->text = text;
    attempt->command =
        command_line(workshop->toolchain, workshop->source, workshop->objects, workshop->output);
    if (!replace_file(arena, workshop->source, text, S_IRUSR | S_IWUSR)) {
        attempt->messages = strerror(errno);
        return false;
    }
    return run_tool(arena, attempt->command, workshop->folder, &workshop->interrupts,
                    &attempt->messages) &&
           access(workshop->output, F_OK) == 0;
}

static Status compile_in(const Workshop *workshop, Bytes text, const Program *program,
                         Diagnostics *diagnostics, Executable *executable) {
    Arena *arena = workshop->toolchain->arena;
    FailedBuild attempt;
    if (try_compiling(workshop, text, &attempt)) {
        executable->descriptor = open(workshop->output, O_RDONLY | O_CLOEXEC);
        if (!read_whole_file(arena, executable->descriptor, &executable->bytes))
            return complain("cannot read what the C compiler made: %s", strerror(errno));
        return STATUS_SUCCESS;
    }
    if (is_interrupted(&workshop->interrupts))
        return STATUS_USAGE;
    Status status = report_known_failure(&attempt, program, diagnostics);
    if (status)
        return status;
    static const char EMPTY[] = "#include <stdio.h>\nint main(void) { return 0; }\n";
    FailedBuild probe;
    if (!try_compiling(workshop, (Bytes){EMPTY, strlen(EMPTY)}, &probe))
        return report_broken_compiler(arena, &probe);
    return report_parc_bug(arena, &attempt);
}

Status compile_c(const Toolchain *toolchain, Bytes text, const Program *program,
                 Diagnostics *diagnostics, Executable *executable) {
    Arena *arena = toolchain->arena;
    Workshop workshop = {.toolchain = toolchain, .interrupts = hold_interrupts()};
    workshop.folder = mkdtemp(arena_format(arena, "%s/parc-XXXXXX", temporary_folder()));
    Status status;
    if (workshop.folder) {
        workshop.source = arena_format(arena, "%s/program.c", workshop.folder);
        workshop.output = arena_format(arena, "%s/program", workshop.folder);
        status = make_transport(&workshop, program, diagnostics);
        if (!status)
            status = compile_in(&workshop, text, program, diagnostics, executable);
        remove_folder(workshop.folder);
    } else {
        status = complain("cannot work in %s: %s; TMPDIR can name another folder",
                          temporary_folder(), strerror(errno));
    }
    release_interrupts(&workshop.interrupts);
    return status;
}
