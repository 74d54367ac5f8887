#include "driver/deliver.h"

#include "driver/mpirun.h"
#include "lexer/notation.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *draft_open(Draft *draft) {
    draft->stream = open_memstream(&draft->data, &draft->size);
    if (!draft->stream)
        exit(complain("out of memory"));
    return draft->stream;
}

Bytes draft_close(Arena *arena, Draft *draft) {
    if (ferror(draft->stream) || fclose(draft->stream) != 0)
        exit(complain("out of memory"));
    Bytes text = {arena_string(arena, draft->data, draft->size), draft->size};
    free(draft->data);
    return text;
}

static bool is_source(const char *path, const Options *options, const Program *program) {
    if (program)
        FOR_EACH (source, program->sources)
            if (is_same_file(path, (*source)->path))
                return true;
    FOR_EACH (file, options->more_files)
        if (is_same_file(path, *file))
            return true;
    return options->file && is_same_file(path, options->file);
}

// A listing is a source itself, and replaces the one made before.
static bool delivers_listing(const Options *options) {
    const char *stage = option_value(options, "stage");
    return stage && strcmp(stage, "async") == 0;
}

Status check_delivery(Arena *arena, const Options *options, const Program *program,
                      const char *path) {
    if (is_source(path, options, program))
        return complain("'%s' is a source of the program; name another file", path);
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return complain("cannot write '%s': %s", path, strerror(EISDIR));
    char target[PATH_MAX];
    if (exists && info.st_size > 0 && !delivers_listing(options) &&
        (names_source(path) || (realpath(path, target) && names_source(target))))
        return complain("'%s' is a source file; name another file", path);
    const char *slash = strrchr(path, '/');
    if (!exists && access(slash ? arena_string(arena, path, slash + 1 - path) : ".", W_OK) != 0)
        return complain("cannot write '%s': %s", path, strerror(errno));
    return STATUS_SUCCESS;
}

Status deliver_file(Arena *arena, const Options *options, const Program *program, const char *path,
                    Bytes bytes, mode_t mode) {
    Status status = check_delivery(arena, options, program, path);
    if (!status && !replace_file(arena, path, bytes, mode))
        return complain("cannot write '%s': %s", path, strerror(errno));
    return status;
}

Status deliver_text(Arena *arena, const Options *options, const Program *program, Bytes text) {
    if (options->output && strcmp(options->output, "-") != 0)
        return deliver_file(arena, options, program, options->output, text, 0666);
    if (fwrite(text.data, 1, text.size, stdout) != text.size || fflush(stdout) != 0)
        return complain("cannot write the output: %s", strerror(errno));
    return STATUS_SUCCESS;
}

// The file's name without its folder and extension.
static const char *default_output(Arena *arena, const char *file) {
    const char *name = basename(file);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_string(arena, name, dot - name) : name;
}

Status deliver_executable(const Options *options, const Program *program, Bytes executable) {
    Arena *arena = program->arena;
    const char *path = options->output ? options->output : default_output(arena, options->file);
    if (names_source(path))
        return complain("'%s' is the name of a source; name another file with -o", path);
    return deliver_file(arena, options, program, path, executable, 0777);
}

Words program_arguments(Arena *arena, const Options *options) {
    Words words = {0};
    PUSH(arena, &words, options->file);
    FOR_EACH (argument, options->arguments)
        PUSH(arena, &words, *argument);
    PUSH(arena, &words, NULL);
    words.count--;
    return words;
}

Status start_program(Arena *arena, const Options *options, const Executable *executable) {
    if (options->threads)
        setenv("PAR_THREADS", wide_text(arena, options->threads), true);
    if (options->stats)
        setenv("PAR_STATS", "1", true);
    if (options->target == TARGET_MPI)
        return run_on_ranks(arena, options, executable, program_arguments(arena, options));
    if (options->ranks)
        complain("note: --ranks has no effect without --target mpi");
    fexecve(executable->descriptor, (char **)program_arguments(arena, options).items, environ);
    return complain("cannot start the compiled program: %s", strerror(errno));
}
