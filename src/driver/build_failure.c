#include "driver/build_failure.h"

#include "driver/mpirun.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What stands before the name in the messages of GNU ld, gold, lld and mold.
static const char *const MISSING_LIBRARY[] = {"cannot find -l", "unable to find library -l",
                                              "library not found: ", NULL};
static const char *const MISSING_SYMBOL[] = {"undefined reference to `", "undefined reference to '",
                                             "undefined symbol: ", NULL};

static Words names_after(Arena *arena, const char *messages, const char *const *phrases) {
    Words names = {0};
    for (; *phrases; phrases++)
        for (const char *at = messages; (at = strstr(at, *phrases));) {
            at += strlen(*phrases);
            PUSH(arena, &names, arena_string(arena, at, strcspn(at, "':\n")));
        }
    return names;
}

static void report_if_missing(Diagnostics *diagnostics, Words missing, const char *what,
                              const char *name, Span span) {
    FOR_EACH (symbol, missing)
        if (strcmp(*symbol, name) == 0) {
            report_error(diagnostics, span, "no library has the C %s '%s'", what, name);
            report_hint(diagnostics, "check its spelling, or name its library with -l");
            return;
        }
}

static bool report_missing_symbols(const char *messages, const Program *program,
                                   Diagnostics *diagnostics) {
    Words missing = names_after(program->arena, messages, MISSING_SYMBOL);
    FOR_EACH (proc, program->procs)
        if ((*proc)->foreign)
            report_if_missing(diagnostics, missing, "function", (*proc)->name, (*proc)->span);
    FOR_EACH (var, program->globals)
        if ((*var)->module && (*var)->module->is_foreign)
            report_if_missing(diagnostics, missing, "variable", (*var)->name, (*var)->span);
    return diagnostics->errors > 0;
}

Status report_known_failure(const FailedBuild *build, const Program *program,
                            Diagnostics *diagnostics) {
    Words libraries = names_after(program->arena, build->messages, MISSING_LIBRARY);
    if (libraries.count > 0)
        return complain("the library '%s' of -l%s is not found; -L names a folder to look in",
                        libraries.items[0], libraries.items[0]);
    if (report_missing_symbols(build->messages, program, diagnostics))
        return STATUS_REJECTED;

    static const int shortages[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t k = 0; k < COUNT_OF(shortages); k++)
        if (strstr(build->messages, strerror(shortages[k])))
            return complain("cannot work in %s: %s; TMPDIR can name another folder",
                            temporary_folder(), strerror(shortages[k]));
    if (strstr(build->messages, "out of memory") || strstr(build->messages, strerror(ENOMEM)))
        return complain("the C compiler ran out of memory");
    return STATUS_SUCCESS;
}

// Gives the end of a sentence.
static const char *write_log(Arena *arena, const FailedBuild *build) {
    char *path = arena_format(arena, "%s/parc-XXXXXX.log", temporary_folder());
    int descriptor = mkstemps(path, strlen(".log"));
    FILE *log = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (log) {
        FOR_EACH (word, build->command)
            fprintf(log, "%s ", *word);
        fprintf(log, "\n\n%s\n", build->messages);
        fwrite(build->text.data, 1, build->text.size, log);
        if (fclose(log) == 0)
            return arena_format(arena, "details are in %s", path);
        unlink(path);
    }
    return arena_format(arena, "no log could be written to %s", temporary_folder());
}

Status report_broken_compiler(Arena *arena, const FailedBuild *build) {
    return complain("the C compiler '%s' cannot build even an empty program. Check CC and CFLAGS, "
                    "and that the C library's headers are installed; %s",
                    build->command.items[0], write_log(arena, build));
}

Status report_broken_mpi(Arena *arena, const FailedBuild *build) {
    const char *fault = arena_format(arena, "cannot compile for MPI (%s)", write_log(arena, build));
    return complain_of_no_mpi(build->command.items[0], fault, "MPICC");
}

Status report_parc_bug(Arena *arena, const FailedBuild *build) {
    return complain("internal error: the generated C does not compile. This is a bug in parc, and "
                    "'parc interp' can still run the program; %s",
                    write_log(arena, build));
}
