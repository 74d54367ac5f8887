#include "driver/process.h"

#include "driver/status.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_STEPS = 200, GRACE_STEP = 5000 }; // of so many microseconds

static bool is_executable(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

const char *find_in_path(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_executable(name) ? name : NULL;
    const char *list = getenv("PATH");
    char *rest = arena_format(arena, "%s", list ? list : "/bin:/usr/bin");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = arena_format(arena, "%s/%s", *folder ? folder : ".", name);
        if (is_executable(path))
            return path;
    }
    return NULL;
}

static bool sets(const char *entry, const char *prefix) {
    return strncmp(entry, prefix, strlen(prefix)) == 0;
}

static Words tool_environment(Arena *arena, const char *folder) {
    Words entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!sets(*entry, "LC_ALL=") && !sets(*entry, "TMPDIR="))
            PUSH(arena, &entries, *entry);
    if (!getenv("PATH")) // the C compiler looks for its assembler there
        PUSH(arena, &entries, "PATH=/bin:/usr/bin");
    PUSH(arena, &entries, "LC_ALL=C");
    PUSH(arena, &entries, arena_format(arena, "TMPDIR=%s", folder));
    PUSH(arena, &entries, NULL);
    return entries;
}

// Gives an errno value. The child leads a process group, so that one signal ends all it starts.
static int spawn(Words command, Words environment, int log, const sigset_t *mask, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    int problem = posix_spawnp(child, command.items[0], &actions, &attributes,
                               (char **)command.items, (char **)environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

// What has to be blocked before a child starts, so that `await` misses none of it.
static sigset_t block_events(const HeldInterrupts *interrupts) {
    sigset_t events = interrupts->held;
    sigaddset(&events, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &events, NULL);
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    return events;
}

// The child may have things to clear away, as mpirun has, and gets a little time for that.
static void stop_group(pid_t child, int *ending) {
    kill(-child, SIGTERM);
    pid_t ended = 0;
    for (int k = 0; k < GRACE_STEPS && !(ended = waitpid(child, ending, WNOHANG)); k++)
        usleep(GRACE_STEP);
    kill(-child, SIGKILL);
    if (!ended)
        waitpid(child, ending, 0);
}

// Gives the child's ending as waitpid does, and never 0 after an interrupt.
static int await(pid_t child, const sigset_t *events) {
    int ending = 0;
    while (waitpid(child, &ending, WNOHANG) == 0) {
        int event = sigwaitinfo(events, NULL);
        if (event > 0 && event != SIGCHLD) {
            stop_group(child, &ending);
            raise(event);
            return W_EXITCODE(0, event);
        }
    }
    return ending;
}

bool run_tool(Arena *arena, Words command, const char *folder, const HeldInterrupts *interrupts,
              const char **messages) {
    sigset_t events = block_events(interrupts);
    PUSH(arena, &command, NULL);
    int log = memfd_create("messages", MFD_CLOEXEC); // in memory, so a full disk can be reported
    pid_t child = 0;
    int problem = log < 0 ? errno
                          : spawn(command, tool_environment(arena, folder), log,
                                  &interrupts->mask_before, &child);
    bool succeeded = !problem && await(child, &events) == 0;
    Bytes printed;
    *messages = problem                                 ? strerror(problem)
                : read_whole_file(arena, log, &printed) ? printed.data
                                                        : strerror(errno);
    close(log);
    return succeeded;
}

int run_apart(int (*function)(void *context), void *context, const int streams[3],
              const HeldInterrupts *interrupts) {
    sigset_t events = block_events(interrupts);
    pid_t child = fork();
    if (child < 0)
        return -1;
    setpgid(child, child); // in both, as either may come first
    if (child > 0)
        return await(child, &events);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (int k = 0; k < 3; k++)
        if (dup2(streams[k], k) < 0)
            _exit(complain("cannot set up a run: %s", strerror(errno)));
    pthread_sigmask(SIG_SETMASK, &interrupts->mask_before, NULL);
    _exit(function(context));
}

bool call_apart(Arena *arena, void (*function)(void *context, int descriptor), void *context,
                unsigned seconds, Bytes *written) {
    signal(SIGCHLD, SIG_DFL);
    int file = memfd_create("answer", MFD_CLOEXEC);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(seconds);
        function(context, file);
        _exit(0);
    }
    int status = 0;
    bool has_returned = child > 0 && waitpid(child, &status, 0) == child && status == 0 &&
                        read_whole_file(arena, file, written);
    close(file);
    return has_returned;
}
