#include "driver/sim/simulation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The program's files get the numbers that they would have under `parc run`.
enum { HIGH_DESCRIPTOR = 100 };

static void silence(int descriptor) {
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nowhere, descriptor);
}

static _Noreturn void become_program(const Compilation *c, const Executable *executable,
                                     const Trial *trial, int descriptor) {
    Arena *arena = c->arena;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (trial->has_no_input)
        silence(STDIN_FILENO);
    if (trial->drops_output)
        silence(STDOUT_FILENO);
    const char *faults = "";
    FOR_EACH (fault, trial->faults)
        faults = arena_format(arena, "%s%s ", faults, *fault);
    int high = fcntl(descriptor, F_DUPFD, HIGH_DESCRIPTOR);
    setenv(PAR_RESULTS_VARIABLE, arena_format(arena, "%d", high < 0 ? dup(descriptor) : high),
           true);
    setenv(PAR_MACHINE_VARIABLE, trial->spec, true);
    setenv(PAR_FAULTS_VARIABLE, faults, true);
    setenv(PAR_RECTANGLE_VARIABLE, trial->rectangle ? trial->rectangle : "", true);
    _exit(start_program(arena, &c->options, executable));
}

// NULL if there are not so many bytes left.
static void *take(Arena *arena, Bytes *bytes, size_t count, size_t size) {
    if (count > bytes->size / size)
        return NULL;
    void *items = arena_copy(arena, bytes->data, count * size);
    *bytes = (Bytes){bytes->data + count * size, bytes->size - count * size};
    return items;
}

static Results read_results(Arena *arena, Bytes bytes) {
    ParLedger *ledger = take(arena, &bytes, 1, sizeof *ledger);
    if (!ledger)
        return (Results){0};
    Results results = {.ledger = ledger};
    results.links = take(arena, &bytes, (size_t)ledger->link_count, sizeof(ParMachineLink));
    results.counters = take(arena, &bytes, (size_t)ledger->counter_count, sizeof(uint64_t));
    bool is_whole = results.links && results.counters;
    for (int k = 0; k < ledger->site_count && is_whole; k++) {
        ledger->sites[k].site = take(arena, &bytes, strlen(bytes.data) + 1, 1);
        is_whole = ledger->sites[k].site;
    }
    return is_whole ? results : (Results){0};
}

int simulate(const Compilation *c, const Executable *executable, const Trial *trial,
             Results *results) {
    *results = (Results){0};
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    int descriptor = memfd_create("results", MFD_CLOEXEC);
    pid_t child = descriptor < 0 ? -1 : fork();
    if (child < 0)
        return complain("cannot start the simulation: %s", strerror(errno));
    if (child == 0)
        become_program(c, executable, trial, descriptor);
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
        ;
    Bytes bytes;
    if (lseek(descriptor, 0, SEEK_SET) == 0 && read_whole_file(c->arena, descriptor, &bytes))
        *results = read_results(c->arena, bytes);
    close(descriptor);
    if (WIFEXITED(ending))
        return WEXITSTATUS(ending);
    raise(WTERMSIG(ending)); // as under `parc run`, which becomes the program
    return complain("the simulation was stopped: %s", strsignal(WTERMSIG(ending)));
}
