// The libFuzzer target. It treats each input as the file named by FUZZ_FILE, whose extension
// chooses the notation. An input must be refused with an error, or give sound IR; with FUZZ_LOWERS
// set, the IR must stay sound all the way to C.
#include "codegen/c.h"
#include "codegen/par.h"
#include "ir/verify.h"
#include "lower/lower.h"
#include "sema/sema.h"

#include <stdlib.h>

static const char *file, *library;
static bool lowers;
static FILE *nowhere;

static _Noreturn void fail(const char *stage, const char *problem) {
    fprintf(stderr, "FAULT after %s: %s\n", stage, problem);
    abort();
}

static void verify_after(const Program *program, const char *pass) {
    const char *problem = verify_program(program);
    if (problem)
        fail(pass, problem);
}

// The input's length chooses the options, so that a saved input fails in the same way again.
static void lower_and_print(Program *program, size_t length) {
    static const Target targets[] = {TARGET_THREADS, TARGET_SIMULATOR, TARGET_MPI};
    program->target = targets[length % COUNT_OF(targets)];
    LowerOptions options = {.keep_barriers = length % 7 == 0, .after_pass = verify_after};
    Report report = {0};
    lower_to_async(program, &options, &report);
    print_par(program, nowhere);
    lower_for_c(program, &options, &report);
    print_c(program, nowhere);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer prescribes the parameters
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    file = getenv("FUZZ_FILE");
    library = getenv("FUZZ_LIBRARY");
    lowers = getenv("FUZZ_LOWERS");
    nowhere = fopen("/dev/null", "w");
    if (!file || !library)
        fail("starting", "FUZZ_FILE or FUZZ_LIBRARY is not set; use tests/fuzz/run");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    const Source *source = source_from_text(arena, file, (const char *)bytes, length);
    Program *program =
        check_program(&diagnostics, source, &(SemaOptions){.library_folder = library});
    diagnostics_print(&diagnostics, nowhere, false);
    if (!program && diagnostics.errors == 0)
        fail("the checker", "the input was refused without an error");
    if (program)
        verify_after(program, "the checker");
    if (program && lowers)
        lower_and_print(program, length);
    arena_destroy(arena);
    return 0;
}
